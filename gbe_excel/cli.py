"""The command line: arguments in, one pipeline run per source, an exit status out."""

import argparse
import errno
import io
import json
import os
import shlex
import signal
import sys
from collections.abc import Callable, Sequence
from dataclasses import fields
from functools import partial
from typing import Any, NoReturn

from gbe_excel import __version__, terminal
from gbe_excel.errors import GbeError, InputError
from gbe_excel.options import Options
from gbe_excel.pipeline import run

DONE, FAILED, BAD_INPUT = 0, 1, 2


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message[:1].upper()}{message[1:]}. See {self.prog} --help.")


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="gbe-excel",
        usage="%(prog)s SOURCE... [options]",
        description="Fill the blanks of a ratings table with the Global Baseline Estimate, as live Excel "
        "formulas. The result is a new workbook beside the source.",
        allow_abbrev=False,
    )
    parser.add_argument(
        "sources", nargs="*", metavar="SOURCE", help="a workbook, a CSV file or an http(s) URL"
    )
    for option in fields(Options):
        flags = [*(["-o"] if option.name == "output" else []), "--" + option.name.replace("_", "-")]
        parser.add_argument(*flags, default=argparse.SUPPRESS, **option.metadata)
    parser.add_argument("--json", action="store_true", help="print one JSON line per source")
    shortcut = parser.add_mutually_exclusive_group()
    shortcut.add_argument("--install-shortcut", action="store_true", help="add the desktop icon")
    shortcut.add_argument("--remove-shortcut", action="store_true", help="remove the desktop icon")
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a legacy console or pipe cannot show every name
    # Starting NumPy's thread pool takes a fifth of a small run, and the models' small matrices gain nothing.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that drafts are removed then, too
    try:
        return _attempt(partial(_run_all, arguments))
    except KeyboardInterrupt:
        terminal.show_failure("Stopped. No partial file was left behind.")
        return FAILED


def _attempt(action: Callable[[], int], prefix: str = "") -> int:
    try:
        return action()
    except GbeError as error:
        terminal.show_failure(f"{prefix}{error}")
        return BAD_INPUT if isinstance(error, InputError) else FAILED
    except MemoryError:
        terminal.show_failure(f"{prefix}There is not enough memory for this file.")
    except Exception as error:
        terminal.show_failure(f"{prefix}Unexpected failure ({type(error).__name__}: {error}).")
    return FAILED


def _run_all(arguments: Sequence[str] | None) -> int:
    parser = build_parser()
    given = vars(parser.parse_intermixed_args(arguments))
    sources, as_json = given.pop("sources"), given.pop("json")
    install, remove = given.pop("install_shortcut"), given.pop("remove_shortcut")
    options = Options(**given)
    if install or remove:
        from gbe_excel.desktop import shortcuts

        terminal.show_shortcuts(shortcuts.install() if install else shortcuts.remove(), install)
    elif not sources:
        parser.error("name a ratings file")
    if options.combine and sources:
        return _attempt(partial(_run_one, sources, options, as_json))
    if len(sources) > 1 and (options.export or (options.output and not options.output_folder)):
        parser.error("with several sources, --output must be a folder and --export cannot be used")

    statuses = [
        _attempt(partial(_run_one, source, options, as_json), terminal.source_prefix(source))
        for source in sources
    ]
    return FAILED if FAILED in statuses else max(statuses, default=DONE)


def _questions(error: InputError) -> dict[str, Any]:
    """What `--dry-run --json` prints for a source that cannot be read as it stands."""
    questions = [
        {
            "message": problem.message,
            "choices": [
                {"label": choice.label, "args": shlex.split(choice.flags)} for choice in problem.choices
            ],
        }
        for problem in error.problems
        if problem.choices
    ]
    errors = [problem.message for problem in error.problems if not problem.choices]
    return {"questions": questions} | ({"errors": errors} if errors else {})


def _run_one(source: Any, options: Options, as_json: bool) -> int:
    try:
        with terminal.progress_bar() as progress:
            report = run(source, options, progress)
    except InputError as error:
        if as_json and options.dry_run:
            print(json.dumps(_questions(error)), flush=True)
        raise
    try:
        if as_json:
            print(json.dumps(report.as_dict()), flush=True)
        else:
            terminal.show_report(report)
    except OSError as error:
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # the second is how Windows says it
            raise
        # Whoever was reading has had enough, but the file is saved and other sources may be waiting.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return DONE

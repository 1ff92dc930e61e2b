"""The command line: arguments in, one pipeline run per source, an exit status out."""

import argparse
import atexit
import errno
import gc
import io
import json
import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import fields
from functools import partial
from typing import Any, NoReturn

from gbe_excel import __version__, prompts, terminal
from gbe_excel.errors import GbeError, InputError, as_arguments
from gbe_excel.options import Options
from gbe_excel.pipeline import Report, run

DONE, FAILED, BAD_INPUT = 0, 1, 2

_DESCRIPTION = """\
Fill the blanks of a ratings table with the Global Baseline Estimate, as live
Excel formulas. A SOURCE is a workbook, a CSV file or an http(s) link, and the
result is a new workbook beside it."""
_EXAMPLES = """\
examples:
  gbe-excel ratings.xlsx --open
  gbe-excel club.xlsx --keep-workbook
  gbe-excel ann.csv bo.csv --combine
  gbe-excel scores.csv --columns Judge Entry "Idea+Build" --dry-run"""
_GROUPS = {
    "the result": "output force open keep_workbook update like export",
    "what it shows": "nouns anonymous explain top damping baseline_only",
    "where the ratings are (worked out unless given)": "sheet range header_row layout columns names ignore "
    "include combine encoding",
    "what the ratings mean (worked out unless given)": "scale missing word reverse repeats rescale",
    "running": "dry_run no_input",
}
_STOPPING_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message[:1].upper()}{message[1:]}. See {self.prog} --help.")


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="gbe-excel",
        usage="%(prog)s SOURCE... [options]",
        description=_DESCRIPTION,
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
        add_help=False,
    )
    parser.add_argument("sources", nargs="*", metavar="SOURCE", help=argparse.SUPPRESS)
    declared = {option.name: option.metadata for option in fields(Options)}
    for title, names in _GROUPS.items():
        group = parser.add_argument_group(title)
        for name in names.split():
            _add_option(group, name, dict(declared.pop(name)))
    for name, declaration in declared.items():
        _add_option(group, name, dict(declaration))
    group.add_argument("--json", action="store_true", help="print one JSON line per source")
    shortcut = group.add_mutually_exclusive_group()
    shortcut.add_argument("--install-shortcut", action="store_true", help="add the desktop icon")
    shortcut.add_argument("--remove-shortcut", action="store_true", help="remove the desktop icon")
    group.add_argument(
        "--version", action="version", version=f"%(prog)s {__version__}", help="print the version"
    )
    group.add_argument("-h", "--help", action="help", help="print this help")
    return parser


def _add_option(group: "argparse._ArgumentGroup", name: str, declaration: dict[str, Any]) -> None:
    flag = name.replace("_", "-")
    group.add_argument(*["-o"] * (name == "output"), f"--{flag}", default=argparse.SUPPRESS, **declaration)
    if declaration.get("action") == "store_true":  # an answer, or the user, may take a switch back
        hidden = {"default": argparse.SUPPRESS, "help": argparse.SUPPRESS}
        group.add_argument(f"--no-{flag}", dest=name, action="store_false", **hidden)  # type: ignore[arg-type]


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a legacy console or pipe cannot show every name
    # Starting NumPy's thread pool takes a fifth of a small run, and the models' small matrices gain nothing.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Looking for cycles among the imported modules, above all on the way out, takes a tenth of a small run.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    # Once it has freed a block this large, glibc reuses the memory of arrays instead of mapping it afresh.
    bytes(31 << 20)
    for number in _STOPPING_SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, _stop)
    try:
        return _attempt(partial(_run_all, arguments))
    except KeyboardInterrupt:
        terminal.show_failure("Stopped. No partial file was left behind.")
        return FAILED


def _stop(*_: object) -> NoReturn:
    """As Ctrl-C does, so that drafts are removed. A closing terminal signals twice."""
    for number in _STOPPING_SIGNALS:
        signal.signal(number, signal.SIG_IGN)
    raise KeyboardInterrupt


def _attempt(action: Callable[[], int], source: str = "") -> int:
    try:
        return action()
    except GbeError as error:
        terminal.show_failure(str(error), source)
        return BAD_INPUT if isinstance(error, InputError) else FAILED
    except MemoryError:
        terminal.show_failure("There is not enough memory for this file.", source)
    except Exception as error:
        terminal.show_failure(f"Unexpected failure ({type(error).__name__}: {error}).", source)
    return FAILED


def _run_all(arguments: Sequence[str] | None) -> int:
    parser = build_parser()
    given = vars(parser.parse_intermixed_args(arguments))
    sources, as_json = given.pop("sources"), given.pop("json")
    install, remove = given.pop("install_shortcut"), given.pop("remove_shortcut")
    options = Options(**given)
    if install or remove:
        _change_shortcuts(install)
    elif not sources:
        parser.error("name a ratings file")
    runs = [sources] if options.combine and sources else [[source] for source in sources]
    if len(runs) > 1 and (options.export or (options.output and not options.output_folder)):
        parser.error("with several sources, --output must be a folder and --export cannot be used")

    statuses = [
        _attempt(partial(_run_one, parts, options, as_json), parts[0] if len(parts) == 1 else "")
        for parts in runs
    ]
    return FAILED if FAILED in statuses else max(statuses, default=DONE)


def _change_shortcuts(install: bool) -> None:
    from gbe_excel.desktop import shortcuts

    paths = shortcuts.install() if install else shortcuts.remove()
    lines = [f"{'Added' if install else 'Removed'} {path}" for path in paths]
    terminal.say("\n".join(lines) or "There was no shortcut to remove.")


def _run_one(sources: list[str], given: Options, as_json: bool) -> int:
    try:
        report, options = _run_asking(sources, given, not (as_json or given.no_input) and prompts.can_ask())
    except InputError as error:
        if as_json and given.dry_run:
            with _reader_may_leave():
                print(json.dumps(_questions(error)), flush=True)
        raise
    with _reader_may_leave():
        if as_json:
            print(json.dumps(report.as_dict()), flush=True)
        else:
            terminal.show_report(report, options)
        if options != given:
            usual = vars(Options())
            chosen = {name: value for name, value in vars(options).items() if value != usual[name]}
            chosen.pop("dry_run", None)
            terminal.show_command(sources, as_arguments(chosen))
    return DONE


def _run_asking(sources: list[str], options: Options, may_ask: bool) -> tuple[Report, Options]:
    """The report, and the options that it took."""
    while True:
        try:
            with terminal.progress_bar() as progress:
                return run(sources, options, progress), options
        except InputError as error:
            named = ", ".join(map(terminal.public_name, sources))
            answered = prompts.answered(options, error.problems, named) if may_ask else options
            if answered == options:
                raise
            options = answered


def _questions(error: InputError) -> dict[str, Any]:
    """What `--dry-run --json` prints for a source that cannot be read as it stands."""
    questions = [
        {
            "message": problem.message,
            "choices": [{"label": choice.label, "args": choice.args} for choice in problem.choices],
        }
        for problem in error.problems
        if problem.choices
    ]
    further = {
        "errors": [problem.message for problem in error.problems if not problem.choices],
        "unknown_words": [word for problem in error.problems for word in problem.unknown_words],
    }
    return {"questions": questions} | {key: items for key, items in further.items() if items}


@contextmanager
def _reader_may_leave() -> Iterator[None]:
    """A pipe's reader may have had enough, but the file is saved and other sources may be waiting."""
    try:
        yield
    except OSError as error:
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # the second is how Windows says it
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())

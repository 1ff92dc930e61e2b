"""What the command line prints. Text from a source is shown as text, never as control codes."""

from __future__ import annotations

import os
import re
import shutil
import sys
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import zip_longest
from typing import TYPE_CHECKING, TextIO

from gbe_excel.core.nouns import Noun

if TYPE_CHECKING:
    from gbe_excel.options import Options
    from gbe_excel.output.digest import Digest
    from gbe_excel.pipeline import Progress, Report

MOST_NOTES_SHOWN, MOST_NOTES_IN_DRY_RUN = 8, 40
BOLD, DIM, UNDERLINED, YELLOW, GREEN = "1", "2", "4", "33", "1;32"

_BAR_LENGTH, _SHORTEST_NAME = 20, 12
_CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_LINK = re.compile(r"\b[A-Za-z][\w+.-]+://[^\s\"'“”]+")
_PLAIN_SIGNS = str.maketrans({"μ": "mu", "−": "-", "×": "x", "“": '"', "”": '"', "–": "-", "…": "..."})


def say(text: str = "", style: str = "", stream: TextIO | None = None) -> None:
    stream = stream or sys.stdout
    text = _printable(text, stream)
    # The old Windows console would show the codes.
    has_colors = "WT_SESSION" in os.environ if os.name == "nt" else os.environ.get("TERM") != "dumb"
    if style and stream.isatty() and has_colors and not os.environ.get("NO_COLOR"):
        text = f"\x1b[{style}m{text}\x1b[0m"
    print(text, file=stream, flush=True)


def say_wrapped(text: str, style: str = "", mark: str = "") -> None:
    """At a terminal, lines break between words and stay clear of the mark."""
    if not sys.stdout.isatty():
        return say(mark + text, style)
    from textwrap import wrap

    width = max(shutil.get_terminal_size().columns - len(mark) - 1, 20)
    lines = [part for line in text.splitlines() for part in wrap(line, width, break_on_hyphens=False)]
    return say(mark + f"\n{' ' * len(mark)}".join(lines), style)


def _printable(text: str, stream: TextIO) -> str:
    text = _CONTROLS.sub(lambda control: repr(control[0])[1:-1], text)
    return text if (stream.encoding or "").lower().startswith("utf") else text.translate(_PLAIN_SIGNS)


def public_name(source: str) -> str:
    """A link loses its credentials and tokens, since messages get pasted."""
    if not _LINK.match(source.strip()):
        return source
    from gbe_excel.reading.sources.links import without_secrets

    return without_secrets(source)


def show_failure(message: str, source: str = "") -> None:
    message = _LINK.sub(lambda link: public_name(link[0]), message)
    with suppress(OSError):  # the terminal may be gone
        say(f"{public_name(source)}: {message}" if source else message, stream=sys.stderr)


@contextmanager
def progress_bar() -> Iterator[Progress | None]:
    """One line that is written over, and wiped at the end."""
    shown = ""

    def show(line: str) -> None:
        nonlocal shown
        if line != shown:
            print(f"\r{line:{len(shown)}}\r", end="", file=sys.stderr, flush=True)
        shown = line

    def advance(step: str, share: float) -> None:
        line = f"[{'#' * round(share * _BAR_LENGTH):{_BAR_LENGTH}}] {share:4.0%}  {step}"
        show(line[: shutil.get_terminal_size().columns - 1])

    try:
        yield advance if sys.stderr.isatty() else None
    finally:
        with suppress(OSError):
            show("")


def show_report(report: Report, options: Options) -> None:
    from gbe_excel.output.digest import digest

    _show_reading(report)
    if report.output is None:
        say("\nThis was a dry run: nothing was written.")
        return
    answers = digest(report)
    say_wrapped(answers.example, BOLD)
    say(f"\n{answers.title}", BOLD)
    header, *rows = _table_lines(answers)
    say(header, UNDERLINED)
    say("\n".join(rows))
    for remark in answers.remarks:
        say_wrapped(remark, DIM)
    say()
    provenance = report.provenance
    is_kept = options.keep_workbook or provenance.whole_sheet is not None
    if provenance.leaves_something_out and not (is_kept or options.anonymous or options.combine):
        say("To keep the columns and sheets that were skipped, add --keep-workbook.")
    for path in filter(None, (report.output, report.export)):
        say(f"Saved {path}", GREEN)
    if report.backup:
        say(f"The previous file is now {report.backup}")


def _show_reading(report: Report) -> None:
    from gbe_excel.core.numerals import as_displayed

    ratings, provenance, nouns = report.model.ratings, report.provenance, report.provenance.nouns
    say_wrapped(f"{provenance.name}: {provenance.description}")
    notes = sorted(provenance.notes, key=lambda note: not note.matters)
    most, rest = MOST_NOTES_IN_DRY_RUN, "which --json lists"
    if report.output:
        notes, most, rest = [note for note in notes if note.matters], MOST_NOTES_SHOWN, "on the Notes sheet"
    for note in notes[:most]:
        advice = (
            " For another encoding, add its name, as in --encoding cp1251." if note.kind == "Encoding" else ""
        )
        say_wrapped(f"{note}{advice}", *((YELLOW, "  ! ") if note.matters else ("", "  - ")))
    if len(notes) > most:
        say(f"    And {len(notes) - most:,} more, {rest}.")
    for line in report.shortened:
        say_wrapped(line, YELLOW, "  ! ")
    if len(ratings.critics) == 1:
        say_wrapped("To compare with other people, name their files too and add --combine.", YELLOW, "  ! ")
    counts = f"{nouns.critic.counted(len(ratings.critics))} × {nouns.movie.counted(len(ratings.movies))}"
    mean = as_displayed(report.model.mean, 6)
    say_wrapped(f"\n{counts}, {Noun.parse('rating').counted(len(ratings))}. Global mean μ = {mean}")


def _table_lines(answers: Digest) -> list[str]:
    headings = answers.columns
    rows = [[heading.title for heading in headings], *answers.rows]
    texts = [[_printable(" ".join(text.split()), sys.stdout) for text in row] for row in rows]
    # The last text of a short row spans the columns after it, and widens none.
    bounded = [row if len(row) == len(headings) else row[:-1] for row in texts]
    widths = [max(map(_width, column)) for column in zip_longest(*bounded, fillvalue="")]
    room = shutil.get_terminal_size().columns - 2 * len(widths)
    while sys.stdout.isatty() and sum(widths) > room and max(widths) > _SHORTEST_NAME:
        widths[widths.index(max(widths))] -= 1
    lines = []
    for row, cells in zip(texts, bounded, strict=True):
        fitted = map(_fitted, cells, widths, (heading.is_numeric for heading in headings))
        lines.append("  ".join([*fitted, *row[len(cells) :]]).rstrip())
    return lines


def _fitted(text: str, width: int, is_numeric: bool) -> str:
    if _width(text) > width:
        text = text[:width]
        while _width(text) > width - len("..."):
            text = text[:-1]
        text += "..."
    padding = " " * (width - _width(text))
    return padding + text if is_numeric else text + padding


def _width(text: str) -> int:
    """East Asian letters and emoji take two places on the screen, and accents none."""
    letters = (letter for letter in text if not unicodedata.category(letter).startswith(("M", "Cf")))
    return sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in letters)


def show_command(sources: Sequence[str], arguments: Sequence[str]) -> None:
    from shlex import join
    from subprocess import list2cmdline

    words = ["gbe-excel", *(source if public_name(source) == source else "LINK" for source in sources)]
    say("Next time, these options give the same answers:")
    say("  " + (list2cmdline if os.name == "nt" else join)([*words, *arguments]), BOLD)

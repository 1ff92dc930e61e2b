"""The options, declared once for the command line, the window and Python."""

import math
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from gbe_excel.errors import InputError

LAYOUTS = ("wide", "transposed", "long")
MOST_PICKS = 50

FilePath = str | os.PathLike[str]


def is_url(source: object) -> bool:
    return isinstance(source, str) and source.lstrip().lower().startswith(("http://", "https://"))


def _option(default: Any, help: str, **argument: Any) -> Any:
    """A field whose metadata is what argparse needs to offer it."""
    return field(default_factory=lambda: default, metadata={"help": help, **argument})


@dataclass(frozen=True, kw_only=True)
class Options:
    """None means "work it out": from the source, from a workbook's saved settings, or by default."""

    output: FilePath | None = _option(None, "where to write (default: beside the source)", metavar="FILE")
    force: bool = _option(False, "replace an existing file; never the source", action="store_true")
    sheet: str | None = _option(None, "the sheet that holds the ratings", metavar="NAME")
    range: str | None = _option(
        None,
        "the table with its header; A1:G17,F,17 also keeps column F and row 17 from being skipped",
        metavar="A1:G17",
    )
    layout: str | None = _option(
        None, "critics in rows, critics in columns, or one rating a row", choices=LAYOUTS
    )
    columns: Sequence[str] | None = _option(
        None,
        "the three columns of a long table, by header or letter",
        nargs=3,
        metavar=("CRITIC", "MOVIE", "RATING"),
    )
    ignore: Sequence[str] = _option(
        (), "a column that is not a movie, by header or letter; repeatable", action="append", metavar="COLUMN"
    )
    scale: Sequence[float] | None = _option(
        None, "the lowest and highest rating (default: 1 5)", nargs=2, type=float, metavar=("LOW", "HIGH")
    )
    missing: Sequence[str] = _option(
        (), 'one more spelling of "not rated"; repeatable', action="append", metavar="TEXT"
    )
    word: Mapping[str, float] = _option(
        {}, "a rating written as words; repeatable", action="append", metavar="TEXT=NUMBER"
    )
    encoding: str | None = _option(
        None, "for a text file that is not UTF-8, UTF-16 or Windows-1252", metavar="NAME"
    )
    reverse: bool = _option(False, "the lowest number is the best: mirror the ratings", action="store_true")
    anonymous: bool = _option(False, "critics go by number everywhere in the result", action="store_true")
    combine: bool = _option(
        False, "make one table of all sources, or of the like-shaped sheets of one", action="store_true"
    )
    nouns: Sequence[str] | None = _option(
        None, "your own words, as: judge entry/entries", nargs=2, metavar=("CRITIC", "MOVIE")
    )
    keep_workbook: bool = _option(
        False, "the result is a copy of the source with the new sheets added", action="store_true"
    )
    like: FilePath | None = _option(
        None, "take the answers and settings of an earlier result as the defaults", metavar="RESULT"
    )
    update: bool = _option(
        False, "refresh a result under its own name, and keep a dated backup", action="store_true"
    )
    dry_run: bool = _option(False, "show how the source would be read; write nothing", action="store_true")
    no_input: bool = _option(False, "never ask at the terminal", action="store_true")
    explain: Sequence[str] | None = _option(
        None, "the pair to work through", nargs=2, metavar=("CRITIC", "MOVIE")
    )
    top: int | None = _option(None, "recommendations per critic (default: 3)", type=int, metavar="N")
    damping: Sequence[float] | None = _option(
        None,
        "starting values of the two damping cells (default: 0 0)",
        nargs=2,
        type=float,
        metavar=("CRITIC", "MOVIE"),
    )
    baseline_only: bool = _option(
        False, "skip the Accuracy, Personalized and Factors sheets", action="store_true"
    )
    export: FilePath | None = _option(None, "also write the whole Details table", metavar="FILE.csv")
    open: bool = _option(False, "open the result in the spreadsheet program", action="store_true")

    def __post_init__(self) -> None:
        for name in ("ignore", "missing"):
            given = getattr(self, name)
            items = [given] if isinstance(given, str | int | float) else given
            object.__setattr__(self, name, tuple(map(str, items)))
        object.__setattr__(self, "word", _word_scale(self.word))
        for name, length in (("columns", 3), ("explain", 2), ("nouns", 2)):
            if (given := getattr(self, name)) is not None:
                object.__setattr__(self, name, tuple(map(str, _exactly(length, name, given))))
        for name in ("scale", "damping"):
            if (given := getattr(self, name)) is not None:
                object.__setattr__(self, name, tuple(_number(name, x) for x in _exactly(2, name, given)))

        if self.layout not in (None, *LAYOUTS):
            raise InputError(f"The layout must be wide, transposed or long, not {self.layout!r}.")
        if self.scale and self.scale[0] >= self.scale[1]:
            raise InputError("The scale's lowest rating must be below its highest.")
        if self.damping and min(self.damping) < 0:
            raise InputError("Damping cannot be negative.")
        if self.top is not None and self.top not in range(1, MOST_PICKS + 1):
            raise InputError(f"Recommendations per critic must be from 1 to {MOST_PICKS}, not {self.top!r}.")

    @property
    def output_folder(self) -> Path | None:
        """`output` when it names a folder, in which the result then gets its usual name."""
        return Path(self.output) if self.output is not None and Path(self.output).is_dir() else None

    def answered(self, answer: Mapping[str, Any]) -> Self:
        """These options with a `Choice.options` applied; repeatable options add up."""
        merged = dict(answer)
        for name in ("ignore", "missing"):
            merged[name] = (*getattr(self, name), *answer.get(name, ()))
        merged["word"] = {**self.word, **answer.get("word", {})}
        return replace(self, **merged)


def _exactly(length: int, name: str, given: object) -> Sequence[object]:
    if not isinstance(given, tuple | list) or len(given) != length:
        raise InputError(f"{name.capitalize()} needs {length} values, not {given!r}.")
    return given


def _number(name: str, given: Any) -> float:
    try:
        number = float(given)
    except (TypeError, ValueError):
        number = math.nan
    if not math.isfinite(number):
        raise InputError(f"{name.capitalize()} needs a number, not {given!r}.")
    return number


def _word_scale(given: Mapping[str, float] | Sequence[str] | str) -> dict[str, float]:
    """Accepts a mapping, or "TEXT=NUMBER" as on the command line."""
    if isinstance(given, Mapping):
        return {str(text): _number(f"the word {text!r}", number) for text, number in given.items()}
    words = {}
    for item in [given] if isinstance(given, str) else given:
        text, _, number = item.rpartition("=")
        if not text:
            raise InputError(f"Write a word's rating as TEXT=NUMBER, not {item!r}.")
        words[text] = _number(f"the word {text!r}", number)
    return words

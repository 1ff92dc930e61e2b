"""The options, declared once for the command line, the window and Python."""

import math
import os
from argparse import BooleanOptionalAction
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from numbers import Real
from pathlib import Path
from typing import Any, Self

from gbe_excel.errors import REPEATABLE, InputError

LAYOUTS = ("wide", "transposed", "long", "ask")
REPEATS = ("newest", "last", "first", "average")
NO_COLUMN = "-"  # in `columns` and `names`
ANY_COLUMN = "?"  # in `columns`
MOST_PICKS = 50
LARGEST_NUMBER = 1e9  # of a rating or a setting
ENCODINGS = {
    "Western European": "cp1252",
    "Western European, from DOS": "cp850",
    "Western European, from an old Mac": "mac-roman",
    "Central European": "cp1250",
    "Cyrillic": "cp1251",
    "Greek": "cp1253",
    "Turkish": "cp1254",
    "Hebrew": "cp1255",
    "Arabic": "cp1256",
    "Baltic": "cp1257",
    "Thai": "cp874",
    "Japanese": "cp932",
    "Korean": "cp949",
    "Chinese, simplified": "gb18030",
    "Chinese, traditional": "cp950",
}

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
    header_row: int | None = _option(None, "the row of the headers; 0 for none", type=int, metavar="N")
    layout: str | None = _option(
        None, "critics in rows, critics in columns, one rating a row; or list every reading", choices=LAYOUTS
    )
    columns: Sequence[str] | None = _option(
        None,
        'a long table\'s columns, by header or letter; "A+B" joins names or adds up ratings; '
        "a critic of - is the file's owner; ? lists the candidates",
        action="extend",
        nargs=3,
        metavar=("CRITIC", "MOVIE", "RATING"),
    )
    names: str | None = _option(
        None, 'the column that names a grid\'s rows; "A+B" joins two; - for row numbers', metavar="COLUMN"
    )
    ignore: Sequence[str] = _option(
        (),
        "a column or row to skip, by its name, letter or number; repeatable",
        action="append",
        metavar="LINE",
    )
    include: Sequence[str] = _option(
        (),
        "a column or row to read as ratings, whatever it looks like; repeatable",
        action="append",
        metavar="LINE",
    )
    repeats: str | None = _option(
        None, "which of a critic's ratings of one movie counts (default: newest)", choices=REPEATS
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
    reverse: bool | None = _option(
        None, "the lowest number is the best: mirror the ratings", action=BooleanOptionalAction
    )
    anonymous: bool | None = _option(
        None, "critics go by number everywhere in the result", action="store_true"
    )
    combine: bool | None = _option(
        None, "make one table of all sources, or of the like-shaped sheets of one", action="store_true"
    )
    rescale: bool | None = _option(
        None, "convert combined sources from their own scales to the widest", action="store_true"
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
        for option in fields(self):
            if (given := getattr(self, option.name)) is not None or option.name in (*REPEATABLE, "word"):
                object.__setattr__(self, option.name, _checked(option.name, given, option.metadata))
        if self.scale and self.scale[0] >= self.scale[1]:
            raise InputError("The scale's lowest rating must be below its highest.")
        if self.damping and min(self.damping) < 0:
            raise InputError("Damping cannot be negative.")
        if self.top is not None and self.top not in range(1, MOST_PICKS + 1):
            raise InputError(f"Recommendations per critic must be from 1 to {MOST_PICKS}, not {self.top!r}.")
        if self.header_row is not None and self.header_row < 0:
            raise InputError("The header row cannot be negative.")
        if self.nouns and not all(0 < len(noun.partition("/")[0].strip()) <= 30 for noun in self.nouns):
            raise InputError("Each noun must have from 1 to 30 characters, as in: judge entry/entries.")
        if self.names is not None and self.layout == "long":
            raise InputError("Only a grid has one column of names. For a long table, give all three columns.")
        if self.anonymous and self.keep_workbook:
            raise InputError(
                "A copy of the workbook still holds the critics' names, so it cannot be anonymous. "
                "Ask for a separate workbook."
            )

    @property
    def output_folder(self) -> Path | None:
        """`output` when it names a folder, in which the result then gets its usual name."""
        return Path(self.output) if self.output is not None and Path(self.output).is_dir() else None

    def answered(self, answer: Mapping[str, Any]) -> Self:
        """These options with a `Choice.options` applied; repeatable options add up."""
        merged = dict(answer)
        for name in REPEATABLE:
            merged[name] = tuple(dict.fromkeys([*getattr(self, name), *answer.get(name, ())]))
        if self.columns and answer.get("columns"):
            merged["columns"] = (*self.columns, *answer["columns"])
        merged["word"] = {**self.word, **answer.get("word", {})}
        return replace(self, **merged)


def _checked(name: str, given: Any, argument: Mapping[str, Any]) -> object:
    """The value as the command line would have given it, by what the option declares."""

    def need(is_met: bool, what: str) -> None:
        if not is_met:
            raise InputError(f"The option {name} needs {what}, not {given!r:.60}.")

    given = () if given is None else given
    if name == "word":
        return _word_scale(given)
    if name in REPEATABLE or "nargs" in argument:
        is_one = isinstance(given, str | bytes | Mapping) or not isinstance(given, Iterable)
        items = [given] if is_one else list(given)
        while name == "columns" and len(items) > 5:  # given again, it wins wherever it names a column
            items[:6] = [
                old if new == ANY_COLUMN else new for old, new in zip(items[:3], items[3:6], strict=True)
            ]
        need(len(items) == argument.get("nargs", len(items)), f"{argument.get('nargs')} values")
        need(all(isinstance(item, str | Real) for item in items), "texts or numbers")
        return tuple(_number(name, item) if "type" in argument else str(item) for item in items)
    if "action" in argument:
        need(given in (True, False), "True or False")
        return bool(given)
    if "type" in argument:
        need(isinstance(given, Real) and not isinstance(given, bool) and given % 1 == 0, "a whole number")
        return int(given)
    if "choices" in argument:
        need(isinstance(given, str) and given in argument["choices"], " or ".join(argument["choices"]))
    is_path = name in ("output", "like", "export")
    need(isinstance(given, str | os.PathLike if is_path else str), "a path" if is_path else "text")
    return given


def _number(name: str, given: Any) -> float:
    try:
        number = float(given)
    except (TypeError, ValueError, OverflowError):
        number = math.nan
    if not abs(number) <= LARGEST_NUMBER:
        raise InputError(f"Give a number up to {LARGEST_NUMBER:,.0f} for {name}, not {given!r:.60}.")
    return number


def _word_scale(given: Mapping[str, float] | Sequence[str] | str) -> dict[str, float]:
    """Accepts a mapping, or "TEXT=NUMBER" as on the command line."""
    if isinstance(given, Mapping):
        return {str(text): _number(f"the word {text!r}", number) for text, number in given.items()}
    words = {}
    for item in given if isinstance(given, list | tuple) else [given]:
        text, _, number = str(item).rpartition("=")
        if not text:
            raise InputError(f"Write a word's rating as TEXT=NUMBER, not {item!r}.")
        words[text] = _number(f"the word {text!r}", number)
    return words

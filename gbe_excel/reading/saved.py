"""Recognises one of our own results, of any format, and reads what it keeps besides its ratings."""

import math
import re
from collections.abc import Iterator, Mapping
from contextlib import closing, suppress
from dataclasses import replace
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from gbe_excel.core import stored
from gbe_excel.core.provenance import Note
from gbe_excel.core.ratings import Scale
from gbe_excel.core.saved import Saved
from gbe_excel.errors import InputError, Problem
from gbe_excel.options import MOST_PICKS, FilePath, Options
from gbe_excel.reading import saved_format_1 as format_1
from gbe_excel.reading.sources.cells import Cells, address, corners_of
from gbe_excel.reading.sources.files import load
from gbe_excel.reading.sources.limits import Limits
from gbe_excel.reading.sources.sheets import Book

__all__ = ["Saved", "recognise", "saved_in"]

_REFERENCE = re.compile(r"(?:'(?P<quoted>(?:[^']|'')+)'|(?P<plain>[^'!]+))!(?P<cells>.*)")
_NUMBER_SETTINGS = {
    "lowest": "the lowest rating",
    "highest": "the highest rating",
    "critic_damping": "the damping of b_u",
    "movie_damping": "the damping of b_i",
    "fewest_to_recommend": "the fewest ratings to recommend",
    "few_below": "the limit for few ratings",
    "harshness_damping": "the damping of harshness",
}


class _Cell(NamedTuple):
    text: str
    sheet: str
    address: str


def saved_in(result: FilePath, options: Options) -> Saved | None:
    file = load(result, Limits.for_ratings(stored.MOST_LIST_ROWS))
    if not file.is_workbook:
        return None
    with closing(Book(file)) as book:
        return recognise(book, options)


def recognise(book: Book, options: Options) -> Saved | None:
    finder = _Finder(book)
    _refuse_newer(_number(book.properties.get(stored.FORMAT_PROPERTY, "")))
    marked = {key: sheet for key in stored.SHEET_KEYS if (sheet := finder.sheet(stored.sheet_mark(key)))}
    if marked:
        saved = _format_2(finder, marked, options)
    elif stored.FORMAT_PROPERTY in book.properties or book.defined_names.keys() >= format_1.SURE_NAMES:
        saved = _format_1(finder)
    else:
        return None
    if not saved.ratings_sheet and not saved.source_sheet:
        return None
    return _with_settings(saved, finder, options)


def _refuse_newer(version: float) -> None:
    if version > stored.FORMAT_VERSION:
        raise InputError("This workbook was written by a newer version of gbe_excel. Upgrade to read it.")


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan


class _Finder:
    """Cells by defined name. Each sheet is loaded once."""

    def __init__(self, book: Book) -> None:
        self.book = book
        self._loaded: dict[str, Cells] = {}

    def cells(self, sheet: str) -> Cells:
        if sheet not in self._loaded:
            self._loaded[sheet] = self.book.cells(sheet, Options())
        return self._loaded[sheet]

    def _target(self, name: str) -> tuple[str, str]:
        match = _REFERENCE.fullmatch(self.book.defined_names.get(name, ""))
        if not match:
            return "", ""
        return match["plain"] or match["quoted"].replace("''", "'"), match["cells"].replace("$", "")

    def sheet(self, name: str) -> str | None:
        sheet, _ = self._target(name)
        return sheet if sheet in self.book.sheets else None

    def extent(self, name: str) -> tuple[int, int]:
        """Its rows and columns; none if it is gone."""
        if not (corners := corners_of(self._target(name)[1])):
            return 0, 0
        top, left, bottom, right = corners
        return bottom - top + 1, right - left + 1

    def named(self, name: str) -> _Cell | None:
        """The text of all its cells, joined; None if the name or its cells were deleted."""
        sheet, span = self._target(name)
        if sheet not in self.book.sheets or not re.fullmatch(r"[A-Z]+\d+(:[A-Z]+\d+)?", span):
            return None
        cells = self.cells(sheet).within(span if ":" in span else f"{span}:{span}")
        return _Cell("".join(text for row in range(len(cells)) for text in cells.row_texts(row)), sheet, span)

    def beside(self, sheet: str, label: str) -> _Cell | None:
        cells = self.cells(sheet)
        for row, column in np.argwhere(cells.lexicon.values[cells.codes] == label):
            right = cells.take([row], cells.columns == cells.columns[column] + 1).row_texts(0)
            return _Cell("".join(right), sheet, address(cells.rows[row], cells.columns[column] + 1))
        return None


def _format_2(finder: _Finder, titles: dict[str, str], options: Options) -> Saved:
    source = finder.sheet(stored.sheet_mark(stored.SOURCE_KEY))
    record, notes = None, []
    if cell := finder.named(stored.RECORD_NAME):
        with suppress(ValueError):
            record = stored.Record.from_cells([cell.text])
    if record is None:
        text = "The record of earlier answers and words was deleted or typed over, so they were reset."
        notes.append(Note("Setting", text, matters=True))
        names = {name: name for name in finder.book.defined_names if finder.sheet(name) in titles.values()}
        shape = stored.LIST if "listed_critic" in names else stored.GRID
        record = stored.Record(2, shape, link=stored.BY_FORMULAS if source else "", names=names)
    _refuse_newer(record.version)
    if record.link and not source:
        text = "The sheet that the ratings came from is gone, so they were read from the result's own sheet."
        notes.append(Note("Sheet", text, matters=True))
    if record.answers.get("keep_workbook") and not record.link:
        titles.pop("original", None)  # it holds their whole table, so from now on it is theirs
    if options.sheet and options.sheet.casefold() == titles.get("ratings", "").casefold():
        source = None
    return Saved(record, titles, source, notes=tuple(notes))


def _format_1(finder: _Finder) -> Saved:
    book = finder.book
    titles = {key: sheet for key, name in format_1.ANCHORS.items() if (sheet := finder.sheet(name))}
    for key, title in format_1.TITLES.items():
        if title in book.sheets and title not in titles.values():
            titles.setdefault(key, title)
    titles |= dict(_renamed_format_1_sheets(finder, titles))
    is_list = (
        book.properties.get(stored.SHAPE_PROPERTY) == stored.LIST or "listed_critic" in book.defined_names
    )
    top = _number(book.properties.get(format_1.TOP_PROPERTY, ""))
    if math.isnan(top) and "recommendations" in titles:
        headers = finder.cells(titles["recommendations"]).lexicon.values.tolist()
        top = sum(bool(re.fullmatch(format_1.PICK_HEADER, str(text))) for text in headers)
    names = {name: name for name in format_1.NAMES & book.defined_names.keys()}
    top = int(top) if 1 <= top <= MOST_PICKS else stored.Settings.top
    record = stored.Record(1, stored.LIST if is_list else stored.GRID, top, names=names)
    slots = finder.extent("critics")[0], finder.extent("movies")[0]
    if all(slots) and finder.extent("ratings") == slots:  # so no line was inserted among the ratings
        record = replace(
            record, size=[count - room for count, room in zip(slots, format_1.ROOM, strict=True)]
        )
    return Saved(
        record,
        titles,
        tab_colours=format_1.TAB_COLOURS,
        chart_counts=format_1.CHART_COUNTS,
        plain_captions=format_1.PLAIN_CAPTIONS,
    )


def _renamed_format_1_sheets(finder: _Finder, known: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    for before, sheet in pairwise(finder.book.sheets):
        if sheet in known.values():
            continue
        if before == known.get("ratings") and "predictions" not in known:
            yield "predictions", sheet
            continue
        for key, opening in format_1.OPENINGS:
            with suppress(InputError):  # a sheet too large to load is none of these
                cells = finder.cells(sheet).trimmed() if key not in known else None
                if cells and cells.row_texts(0)[: len(opening)] == opening:
                    yield key, sheet


def _with_settings(saved: Saved, finder: _Finder, options: Options) -> Saved:
    is_format_1 = saved.record.version == 1

    def find(stem: str) -> _Cell | None:
        cell = finder.named(saved.record.names.get(stem, ""))
        key, label = format_1.LABELS.get(stem, ("", ""))
        return cell or (
            finder.beside(saved.titles[key], label) if is_format_1 and key in saved.titles else None
        )

    def text(stem: str) -> str:
        return cell.text if (cell := find(stem)) else ""

    def fault(stem: str, cell: _Cell, need: str) -> None:
        message = f"Sheet “{cell.sheet}”, cell {cell.address}: {_NUMBER_SETTINGS[stem]} must be {need}"
        problems.append(Problem(f"{message}, not “{cell.text}”.", (cell.address,)))

    notes, problems = list(saved.notes), list[Problem]()
    settings: dict[str, Any] = {"top": saved.record.top, "appeal_movie": text("appeal_movie")}
    if (order := text("ranking_order").strip().casefold()) in stored.RANKING_ORDERS:
        settings["ranking_order"] = order
    overruled = ["lowest", "highest"] * bool(options.scale) + ["harshness_damping"] * is_format_1
    overruled += ["critic_damping", "movie_damping"] * bool(options.damping)
    for stem in [stem for stem in _NUMBER_SETTINGS if stem not in overruled]:
        if not (cell := find(stem)):
            said = f"The cell for {_NUMBER_SETTINGS[stem]} is gone, so that setting was reset."
            notes.append(Note("Setting", said, matters=True))
        elif not math.isfinite(number := _number(cell.text)):
            fault(stem, cell, "a number")
        elif number < 0 and stem not in ("lowest", "highest"):
            fault(stem, cell, "0 or more")
        elif stem == "highest" and number <= settings.get("lowest", -math.inf):
            fault(stem, cell, "above the lowest")
        else:
            settings[stem] = number
    low, high = settings.pop("lowest", None), settings.pop("highest", None)
    return replace(
        saved,
        scale=None if low is None or high is None else Scale(low, high),
        settings=settings,
        pair=(text("chosen_critic"), text("chosen_movie")),
        notes=tuple(notes),
        problems=tuple(problems),
    )

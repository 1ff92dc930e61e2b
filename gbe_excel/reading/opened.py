"""A source, loaded once: its sheets as cells, and whether it is one of our results."""

import os
import time
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np

from gbe_excel.core.saved import Saved
from gbe_excel.core.stored import RATINGS_SHEET, WRITTEN_NAMES
from gbe_excel.errors import Choice, InputError, Problem
from gbe_excel.options import Options, is_url
from gbe_excel.reading.saved import recognise
from gbe_excel.reading.sources.cells import Cells
from gbe_excel.reading.sources.delimited import read_delimited
from gbe_excel.reading.sources.files import load
from gbe_excel.reading.sources.limits import Limits
from gbe_excel.reading.sources.sheets import Book
from gbe_excel.reading.values.spelling import Lexicon
from gbe_excel.reading.wording import MOST_NAMED, quoted

_MOST_KEPT = 30
_TOP_ROWS = 50
_SECONDS_A_DOWNLOAD_IS_KEPT = 120
_kept: dict[object, "Opened"] = {}


class Opened:
    def __init__(self, source: object, options: Options, limits: Limits, keep: bool) -> None:
        self.limits, self.name, self.file, self.book = limits, "DataFrame", None, None
        self.saved: Saved | None = None
        self._cells: dict[str | None, tuple[object, Cells]] = {}
        if not isinstance(source, str | os.PathLike):
            from gbe_excel.reading.sources.frames import read_frame

            self._cells[None] = _meanings(options), read_frame(source, options)
            return
        self.file = load(source, limits, all_tabs=bool(options.sheet or options.combine), keep=keep)
        self.name = self.file.name
        if self.file.is_workbook:
            self.book = Book(self.file)
        else:
            self._cells[None] = _meanings(options), read_delimited(self.file.data, options, limits)
            self.file = replace(self.file, data=b"")  # only a workbook is looked at again

    def release(self) -> None:
        """Lets go of a workbook that stayed on disk."""
        if self.book and self.file and self.file.path:
            self.book.close()

    @property
    def is_passed_on(self) -> bool:
        """The result is a workbook for other people's eyes, not a model in the caller's own program."""
        return self.limits.ratings is not None

    @property
    def their_sheets(self) -> list[str]:
        """The visible sheets that we did not write."""
        ours = self.saved.own_sheets if self.saved else ()
        return [sheet for sheet in (self.book.visible_sheets if self.book else ()) if sheet not in ours]

    @property
    def hidden_sheets(self) -> list[str]:
        return sorted(set(self.book.sheets) - set(self.book.visible_sheets)) if self.book else []

    @cached_property
    def written_names(self) -> set[str] | None:
        """The critics and movies that a result was written with, if it still tells."""
        if self.book and self.saved and (sheet := self.saved.titles.get("workings")):
            with suppress(InputError):
                cells = self.book.cells(sheet, Options())
                columns = np.nonzero(cells.lexicon.values[cells.codes[:_TOP_ROWS]] == WRITTEN_NAMES)[1]
                return {name for column in columns for name in cells.column_texts(column) if name} or None
        return None

    def sheet_called(self, name: str) -> str | None:
        """In any case or spacing."""
        sheets = self.book.sheets if self.book else ()
        return (
            name if name in sheets else next((s for s in sheets if _sheet_key(s) == _sheet_key(name)), None)
        )

    def sheets_to_try(self, options: Options) -> list[str | None]:
        if not self.book:
            return [None]
        if options.sheet and not self.sheet_called(options.sheet):
            choices = (Choice(f"Read {quoted(s)}", {"sheet": s}) for s in self.book.sheets[:MOST_NAMED])
            raise InputError(Problem(f"There is no sheet {quoted(options.sheet)}.", choices=tuple(choices)))
        if options.sheet:
            return [self.sheet_called(options.sheet)]
        if self.saved and not (self.saved.source_sheet and options.combine):
            return [self.saved.source_sheet or self.saved.ratings_sheet]
        sheets: list[str | None] = [*self.their_sheets]
        usual = self.sheet_called(RATINGS_SHEET)
        return [usual] if usual in sheets and not options.combine else sheets

    def cells(self, sheet: str | None, options: Options) -> Cells:
        if self.book and sheet is not None and sheet not in self._cells:
            self._cells[sheet] = _meanings(options), self.book.cells(sheet, options)
        meanings, cells = self._cells[sheet]
        if meanings != _meanings(options):
            cells = replace(cells, lexicon=Lexicon(cells.lexicon.values, options))
            self._cells[sheet] = _meanings(options), cells
        return cells


def _meanings(options: Options) -> object:
    """The options that change what a cell means."""
    return options.word, options.missing, max(100, *map(abs, options.scale or (0,)))


def _sheet_key(name: str) -> str:
    return "".join(filter(str.isalnum, name)).casefold() or name


def open_source(source: object, options: Options, limits: Limits, *, keep: bool) -> Opened:
    """What a preview `keep`s serves the next previews and the run, until the file changes."""
    key = None
    if is_url(source):
        key = source, int(time.time() / _SECONDS_A_DOWNLOAD_IS_KEPT), bool(options.sheet or options.combine)
    elif isinstance(source, str | os.PathLike) and (keep or _kept) and os.path.isfile(source):  # noqa: PTH113
        status = Path(source).stat()
        key = Path(source).absolute(), status.st_mtime_ns, status.st_size  # type: ignore[assignment]
    opened = _kept.pop((key, options.encoding, limits), None) or Opened(source, options, limits, keep)
    # A workbook that stays on disk is held open, which would keep Windows from replacing it.
    if keep and key and opened.file and not opened.file.path:
        _kept[key, options.encoding, limits] = opened
        for old in list(_kept)[:-_MOST_KEPT]:
            del _kept[old]
    opened.saved = recognise(opened.book, options) if opened.book else None
    return opened

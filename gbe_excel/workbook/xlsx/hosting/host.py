"""The workbook that takes our sheets: whether it can, and what in it is theirs."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from lxml import etree

from gbe_excel.core import stored
from gbe_excel.core.naming import Naming
from gbe_excel.core.saved import Saved
from gbe_excel.errors import InputError
from gbe_excel.workbook.xlsx.hosting.parts import CONTENT_TYPES, MAIN, ROOT, Element, Parts, Workbook

MOST_COPIED_BYTES = 500_000_000
_SUFFIXES = {
    "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml": ".xlsx",
    "application/vnd.ms-excel.sheet.macroEnabled.main+xml": ".xlsm",
}
_TRUE = ("1", "true")


@contextmanager
def damage_as_message() -> Iterator[None]:
    """The reader looks at one sheet only, so damage elsewhere shows up here first."""
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, etree.XMLSyntaxError, LookupError) as error:
        raise InputError(
            "A part of the workbook is damaged, so it cannot be copied. "
            "Open it in a spreadsheet program, save a copy, and use that."
        ) from error


def open_host(file: Path | bytes, saved: Saved | None) -> "Host | None":
    """None for anything but an xlsx or xlsm workbook."""
    stream = io.BytesIO(file) if isinstance(file, bytes) else file
    if not zipfile.is_zipfile(stream):
        return None
    archive = zipfile.ZipFile(stream)
    parts = Parts(archive.namelist(), archive.read)
    main = parts.linked(ROOT, "officeDocument") if parts.find(CONTENT_TYPES) else []
    suffix = _SUFFIXES.get(parts.content_type(main[0])) if main else None
    return Host(archive, parts, suffix, saved) if suffix else None


class Host(Workbook):
    def __init__(self, archive: zipfile.ZipFile, parts: Parts, suffix: str, saved: Saved | None) -> None:
        super().__init__(parts)
        self.archive, self.suffix, self.saved = archive, suffix, saved
        # Of an earlier result: the titles of our sheets by key, and our names by stem.
        self.old_titles = dict(saved.titles if saved else {})
        self.old_names = dict(saved.record.names if saved else {})
        for key, colour in saved.tab_colours.items() if saved else ():
            if key in self.old_titles and not self._tab_colour(self.old_titles[key]).endswith(colour):
                del self.old_titles[key]
        self.naming = self._naming()

    @property
    def edited_titles(self) -> dict[str, str]:
        """`old_titles`, once any program has saved the file since we wrote it."""
        return {} if self.archive.comment == stored.AS_WRITTEN else self.old_titles

    @property
    def their_sheets(self) -> dict[str, str]:
        return {title: part for title, part in self.sheets.items() if title not in self.old_titles.values()}

    @cached_property
    def their_names(self) -> list[Element]:
        """Those that are local to one of our sheets, such as its print area, go with the sheet."""
        ours = {name.casefold() for name in self.old_names.values()}
        places = {str(place) for place, title in enumerate(self.sheets) if title in self.their_sheets}

        def is_theirs(name: str, place: str | None) -> bool:
            return place in places if place else name not in ours and not name.startswith(stored.MARK_PREFIX)

        return [n for n in self.all_names if is_theirs(n.get("name", "").casefold(), n.get("localSheetId"))]

    @property
    def has_something_of_theirs(self) -> bool:
        return bool(self.their_sheets or self.their_names) or self.suffix == ".xlsm"

    def _naming(self) -> Naming:
        names = [name.get("name", "") for name in self.their_names]
        names += [table for part in self.their_sheets.values() for table in self.tables(part)]
        titles = frozenset(map(str.casefold, self.their_sheets))
        return Naming(titles, frozenset(map(str.casefold, names)), self.old_titles, self.old_names)

    def tables(self, sheet_part: str) -> list[str]:
        return [
            self.parts.tree(part).get("displayName", "") for part in self.parts.linked(sheet_part, "table")
        ]

    def obstacle(self) -> str | None:
        """Why no sheet can be added, and what to do about it."""
        if self.tree.tag != MAIN + "workbook":
            return (
                "The workbook is in the Strict Open XML format, which cannot take the new sheets. "
                "Save a copy as an ordinary Excel Workbook, and use that."
            )
        if self.parts.linked(ROOT, "origin"):
            return (
                "The workbook is digitally signed, and new sheets would break the signature. "
                "Save a copy without it, and use that."
            )
        if any(
            lock.get("lockStructure") in _TRUE for lock in self.tree.iterfind(MAIN + "workbookProtection")
        ):
            return (
                "The workbook's structure is protected, so no sheet may be added or replaced. "
                "Switch off Protect Workbook on Excel's Review tab, save it, and try again."
            )
        ours = {self.sheets[title] for title in self.old_titles.values()}
        if (
            sum(part.file_size for part in self.archive.infolist() if part.filename not in ours)
            > MOST_COPIED_BYTES
        ):
            return (
                f"The workbook is too large to copy: it unpacks to more than {MOST_COPIED_BYTES // 10**6} MB."
            )
        return None

    def cautions(self) -> Iterator[str]:
        """Their settings that change how our formulas behave."""
        for setting in self.tree.iterfind(MAIN + "calcPr"):
            if setting.get("calcMode") == "manual":
                yield "This workbook calculates only on request, so press F9 after changing a rating."
            if setting.get("fullPrecision") in ("0", "false"):
                yield "This workbook has “precision as displayed” on, which rounds the estimates."

    def sheet_properties(self, title: str) -> Element | None:
        """They come first, so a large sheet costs nothing."""
        with self.archive.open(self.sheets[title]) as file:
            for _, element in etree.iterparse(file, tag=("{*}sheetPr", "{*}row"), resolve_entities=False):
                return element if element.tag == MAIN + "sheetPr" else None
        return None

    def _tab_colour(self, title: str) -> str:
        properties = self.sheet_properties(title)
        colour = None if properties is None else properties.find("{*}tabColor")
        return "" if colour is None else colour.get("rgb", "").upper()

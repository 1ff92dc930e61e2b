"""A zipped workbook: where its parts are, and whether calamine may safely be given them.

calamine sets aside memory for every cell up to the farthest one, so the reach must be known beforehand.
"""

import posixpath
import re
import struct
import zipfile
from functools import cached_property
from xml.etree import ElementTree

from gbe_excel.core.sheet_xml import pieces
from gbe_excel.errors import InputError
from gbe_excel.reading.sources.glance import Glance, glance_at
from gbe_excel.reading.sources.limits import check_span, check_unpacked
from gbe_excel.reading.sources.survey import Survey, survey_ods, survey_xlsx

_XLSB_DIMENSION = b"\x94\x01\x10"
_BUILT_IN_FORMATS = {"9": "0%", "10": "0.00%"}
_LITERALS_IN_FORMAT = re.compile(r'"[^"]*"|[\\_*].|\[[^]]*]')


class Package:
    """Stands for an xls or xlsb file too, of which nothing can be found out beforehand."""

    suffixes: tuple[str, ...] = (".xlsb",)

    def __init__(self) -> None:
        self.defined_names: dict[str, str] = {}
        self.asks_to_be_calculated = False

    def glance(self, sheet: str) -> Glance:
        return Glance(may_be_far_flung=False)

    def survey(self, sheet: str) -> Survey:
        return Survey()


class _Ods(Package):
    suffixes = (".ods",)

    def __init__(self, archive: zipfile.ZipFile) -> None:
        super().__init__()
        if b"encryption-data" not in archive.read("META-INF/manifest.xml"):  # else calamine says so
            with archive.open("content.xml") as file:
                self._surveys, self.defined_names = survey_ods(file)

    def survey(self, sheet: str) -> Survey:
        return self._surveys.get(sheet, Survey())


class _Xlsx(Package):
    suffixes = (".xlsx", ".xlsm")

    def __init__(self, archive: zipfile.ZipFile, workbook_part: str) -> None:
        self._archive = archive
        self._entries = {entry.filename.lower(): entry for entry in archive.infolist()}
        folder, name = posixpath.split(workbook_part)
        links = self._tree(posixpath.join(folder, "_rels", f"{name}.rels"))
        parts = {
            link.get("Id"): posixpath.normpath(posixpath.join(folder, link.attrib["Target"])).lstrip("/")
            for link in links
        }
        self._style_parts = [
            parts[link.get("Id")] for link in links if link.get("Type", "").endswith("/styles")
        ]

        workbook = self._tree(workbook_part)
        self._sheet_parts = {
            sheet.get("name"): parts.get(link, "")
            for sheet in workbook.iterfind("{*}sheets/{*}sheet")
            for key, link in sheet.items()
            if key.endswith("}id")
        }
        self.defined_names = {
            name.attrib["name"]: name.text or ""
            for name in workbook.iterfind("{*}definedNames/{*}definedName")
            if "localSheetId" not in name.attrib
        }
        self.asks_to_be_calculated = any(
            settings.get("fullCalcOnLoad") in ("1", "true") for settings in workbook.iterfind("{*}calcPr")
        )

    def glance(self, sheet: str) -> Glance:
        return glance_at(pieces(self._archive, self._entry(self._sheet_parts[sheet])), self._percent_styles)

    def survey(self, sheet: str) -> Survey:
        with self._archive.open(self._entry(self._sheet_parts[sheet])) as file:
            return survey_xlsx(file, self._percent_styles)

    @cached_property
    def _percent_styles(self) -> set[str]:
        found = set()
        for styles in (self._tree(part) for part in self._style_parts if part.lower() in self._entries):
            formats = _BUILT_IN_FORMATS | {
                entry.get("numFmtId", ""): _LITERALS_IN_FORMAT.sub("", entry.get("formatCode", ""))
                for entry in styles.iterfind("{*}numFmts/{*}numFmt")
            }
            for index, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf")):
                if "%" in formats.get(style.get("numFmtId", ""), ""):
                    found.add(str(index))
        return found

    def _entry(self, part: str) -> zipfile.ZipInfo:
        entry = self._entries[part.lower()]
        check_unpacked(entry.file_size)
        return entry

    def _tree(self, part: str) -> ElementTree.Element:
        with self._archive.open(self._entry(part)) as file:
            return ElementTree.parse(file).getroot()


def open_package(archive: zipfile.ZipFile) -> Package:
    names = archive.namelist()
    workbooks = [name for name in names if re.search(r"workbook\.(xml|bin)$|^content\.xml$", name)]
    if not workbooks:
        raise InputError(
            "This is a zip archive or another program's document, not a workbook. "
            "Unpack it, or export the ratings as an Excel workbook or a CSV file."
        )
    # Sheets are checked as they are read: the large ones in our own workbooks never are.
    for name in names:
        if not re.search(r"worksheets/|media/|calcChain|pivotCache|Pictures/", name):
            check_unpacked(archive.getinfo(name).file_size)
        elif re.search(r"worksheets/[^/]*\.bin$", name):
            _check_xlsb(archive, name)
    if workbooks[0] == "content.xml":
        return _Ods(archive)
    return _Xlsx(archive, workbooks[0]) if workbooks[0].endswith(".xml") else Package()


def _check_xlsb(archive: zipfile.ZipFile, part: str) -> None:
    check_unpacked(archive.getinfo(part).file_size)
    with archive.open(part) as file:
        _, found, rest = file.read(1024).partition(_XLSB_DIMENSION)
    if found:
        top, bottom, left, right = struct.unpack_from("<4I", rest)
        check_span((bottom - top + 1) * (right - left + 1), bottom, right)

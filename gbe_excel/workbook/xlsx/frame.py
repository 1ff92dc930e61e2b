"""Everything but the cells, through XlsxWriter's public interface: styles, charts, rules and names."""

import io
import re
from collections.abc import Callable, Sequence
from typing import Any
from zipfile import ZipFile

from xlsxwriter import Workbook

from gbe_excel.workbook.xlsx.package import NO_CELLS, Package
from gbe_excel.workbook.xlsx.rows import Rows

_SHEET_DATA = re.compile(rb"<sheetData/>|<sheetData>.*</sheetData>", re.S)
_SPARE_ROW = 500  # of the first sheet
# Titles such as 1917 are text on purpose, and neighbouring formulas may differ. Excel heeds only one entry.
_IGNORED = b'numberStoredAsText="1" formula="1" formulaRange="1" twoDigitTextYear="1" emptyCellReference="1"'


class Checked:
    """An XlsxWriter object whose methods raise where they would return a negative number."""

    def __init__(self, target: Any) -> None:
        self._target = target

    def __getattr__(self, name: str) -> Callable[..., Any]:
        def call(*arguments: Any, **keywords: Any) -> Any:
            result = getattr(self._target, name)(*arguments, **keywords)
            if isinstance(result, int) and result < 0:
                raise RuntimeError(f"XlsxWriter refused {name} with code {result}")
            return result

        return call


class Frame:
    def __init__(self) -> None:
        self._file = io.BytesIO()
        self.xlsx = Checked(Workbook(self._file, {"in_memory": True}))
        self._hidden: list[str] = []

    def define_hidden(self, name: str, ref: str) -> None:
        self.xlsx.define_name(name, ref)
        self._hidden.append(name)

    def close(self, rows: Sequence[Rows], formats: Sequence[Any]) -> Package:
        """`rows` has an item for each sheet, and their styles are places in `formats`."""
        sheets = [Checked(sheet) for sheet in self.xlsx.worksheets()]
        # XlsxWriter numbers the styles that it sees in use, so each stands on a row that is then taken out.
        for column, cell_format in enumerate(formats):
            sheets[0].write_blank(_SPARE_ROW, column, None, cell_format)
        for sheet in sheets:
            sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
        self.xlsx.close()

        with ZipFile(self._file) as archive:
            parts = {name: archive.read(name) for name in archive.namelist()}
        by_part = {f"xl/worksheets/sheet{number}.xml": cells for number, cells in enumerate(rows, 1)}
        found = re.findall(
            rb'<c r="[A-Z]+%d"(?: s="(\d+)")?/>' % (_SPARE_ROW + 1), parts[next(iter(by_part))]
        )
        if len(found) != len(formats):
            raise RuntimeError(f"XlsxWriter numbered {len(found)} of {len(formats)} styles")
        for name, cells in by_part.items():
            parts[name] = _without_cells(parts[name], cells)
        parts["xl/styles.xml"] = _with_outright_fonts(parts["xl/styles.xml"])
        for name in self._hidden:
            tag = f'<definedName name="{name}"'.encode()
            parts["xl/workbook.xml"] = parts["xl/workbook.xml"].replace(tag, tag + b' hidden="1"')
        return Package(parts, by_part, [int(style or 0) for style in found])


def _without_cells(sheet: bytes, rows: Rows) -> bytes:
    sheet = _SHEET_DATA.sub(NO_CELLS, sheet).replace(b'numberStoredAsText="1"', _IGNORED)
    return re.sub(rb'<dimension ref="[^"]*"', f'<dimension ref="{rows.extent}"'.encode(), sheet)


def _with_outright_fonts(styles: bytes) -> bytes:
    """Conditional fonts state bold and italic either way; XlsxWriter can only switch them on."""
    before, tag, conditional = styles.partition(b"<dxfs")
    outright = re.sub(
        b"<font>(<b/>)?(<i/>)?",
        lambda font: b'<font><b val="%d"/><i val="%d"/>' % (bool(font[1]), bool(font[2])),
        conditional,
    )
    return before + tag + outright

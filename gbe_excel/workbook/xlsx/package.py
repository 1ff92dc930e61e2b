"""An xlsx file before it is zipped: small parts in memory, and our cells still to be written."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

from isal import isal_zlib

from gbe_excel.core.stored import AS_WRITTEN
from gbe_excel.workbook.xlsx.rows import Rows

NO_CELLS = b"<sheetData/>"
_BANDS_IN_WAITING = 4


@dataclass(frozen=True)
class Package:
    parts: dict[str, bytes]  # a whole workbook by part name; each of our sheets holds NO_CELLS
    rows: Mapping[str, Rows]  # by part name
    style_ids: Sequence[int]  # for each style of our cells, its place among the `cellXfs` in `parts`


def write_package(target: IO[bytes], package: Package, progress: Callable[[float], None]) -> None:
    if missing := package.rows.keys() - package.parts.keys():
        raise RuntimeError(f"The cells of {sorted(missing)} have no sheet to go on")
    total, written = sum(map(len, package.rows.values())), 0

    def pieces(name: str) -> Iterator[bytes | memoryview]:
        nonlocal written
        before, slot, after = package.parts[name].partition(NO_CELLS)
        if not slot:
            raise RuntimeError(f"{name} has no place for its cells")
        yield before + b"<sheetData>"
        for band, cells in package.rows[name](package.style_ids):
            yield band
            written += cells
            progress(written / total)
        yield b"</sheetData>" + after

    with ZipFile(target, "w", ZIP_DEFLATED, compresslevel=1) as archive, ThreadPoolExecutor(1) as compressor:
        archive.comment = AS_WRITTEN
        for name, part in package.parts.items():
            with archive.open(name, "w") as entry:
                _compress(entry, pieces(name) if name in package.rows else [part], compressor)


def _compress(entry: IO[bytes], pieces: Iterable[bytes | memoryview], compressor: ThreadPoolExecutor) -> None:
    """Compressing releases the interpreter, so a second thread does it while the first makes the XML."""
    # ISA-L gives the same format several times faster. Should zipfile rename this, it keeps to zlib.
    entry._compressor = isal_zlib.compressobj(1, ZIP_DEFLATED, -isal_zlib.MAX_WBITS)  # type: ignore[attr-defined]
    waiting: list[Future[int]] = []
    try:
        for piece in pieces:
            waiting.append(compressor.submit(entry.write, piece))
            if len(waiting) > _BANDS_IN_WAITING:
                waiting.pop(0).result()
    finally:
        for pending in waiting:
            pending.result()

"""An xlsx file before it is zipped: small parts in memory, and our cells still to be written."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

from isal import isal_zlib

from gbe_excel.core.stored import AS_WRITTEN
from gbe_excel.workbook.xlsx.rows import Band, Rows

NO_CELLS = b"<sheetData/>"
_BANDS_AHEAD = 4


@dataclass(frozen=True)
class Package:
    parts: dict[str, bytes]  # a whole workbook by part name; each of our sheets holds NO_CELLS
    rows: Mapping[str, Rows]  # by part name
    style_ids: Sequence[int]  # for each style of our cells, its place among the `cellXfs` in `parts`


def write_package(target: IO[bytes], package: Package, progress: Callable[[float], None]) -> None:
    if missing := package.rows.keys() - package.parts.keys():
        raise RuntimeError(f"The cells of {sorted(missing)} have no sheet to go on")
    total, written = sum(map(len, package.rows.values())), 0
    with ZipFile(target, "w", ZIP_DEFLATED, compresslevel=1) as archive, ThreadPoolExecutor(1) as pool:
        archive.comment = AS_WRITTEN
        for name, part in package.parts.items():
            with _entry(archive, name) as entry:
                if name not in package.rows:
                    entry.write(part)
                    continue
                before, slot, after = part.partition(NO_CELLS)
                if not slot:
                    raise RuntimeError(f"{name} has no place for its cells")
                entry.write(before + b"<sheetData>")
                for xml, cells in _made_ahead(package.rows[name].bands(package.style_ids), pool):
                    entry.write(xml)
                    written += cells
                    progress(written / total)
                entry.write(b"</sheetData>" + after)


def _entry(archive: ZipFile, name: str) -> IO[bytes]:
    entry = archive.open(name, "w")
    # ISA-L gives the same format several times faster. Should zipfile rename this, it keeps to zlib.
    entry._compressor = isal_zlib.compressobj(1, ZIP_DEFLATED, -isal_zlib.MAX_WBITS)  # type: ignore[attr-defined]
    return entry


def _made_ahead(bands: Iterable[Band], pool: ThreadPoolExecutor) -> Iterator[tuple[memoryview, int]]:
    """NumPy and the compressor release the interpreter, so the next bands are made while one is zipped."""
    ahead: deque[Future[list[tuple[memoryview, int]]]] = deque()
    for band in bands:
        ahead.append(pool.submit(list, band))
        if len(ahead) > _BANDS_AHEAD:
            yield from ahead.popleft().result()
    while ahead:
        yield from ahead.popleft().result()

"""Past its limits the reader refuses, in a process that may not use more than 1 GB."""

import subprocess
import sys
import zipfile

import pytest

from gbe_excel.errors import InputError
from gbe_excel.options import Options
from gbe_excel.reading import read
from gbe_excel.reading.sources.cells import address
from tests.reading.files import RATINGS, edit_part, long, wide, write_book
from tests.reading.formats import write_ods, write_xlsb

SHEET = "xl/worksheets/sheet1.xml"
CAPPED_READ = """
import os, sys
os.environ["OPENBLAS_NUM_THREADS"] = "1"
if sys.platform == "linux":
    import resource
    resource.setrlimit(resource.RLIMIT_AS, (10**9, 10**9))
from gbe_excel.errors import InputError
from gbe_excel.options import Options
from gbe_excel.reading import read
from gbe_excel.core.stored import MOST_LIST_ROWS
try:
    print(len(read(sys.argv[1], Options(), MOST_LIST_ROWS).ratings), "ratings")
except InputError as error:
    print(error)
"""


def large_file(path, start=b"", size=201_000_000):
    with path.open("wb") as file:
        file.write(start)
        file.truncate(size)


def large_workbook(path):
    write_book(path, {"Answers": wide()})
    with zipfile.ZipFile(path, "a") as archive, archive.open("xl/worksheets/sheet9.xml", "w") as file:
        for _ in range(450):
            file.write(bytes(10**6))


def with_part(path, part, piece, count):
    with zipfile.ZipFile(write_book(path.with_suffix(".xlsx"), {"Answers": wide()})) as source:
        parts = {name: source.read(name) for name in source.namelist() if name != part}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
        with archive.open(part, "w") as file:
            for _ in range(count):
                file.write(piece)


def with_rows(path, rows):
    edit_part(write_book(path, {"Answers": wide()}), SHEET, b"</sheetData>", rows.encode() + b"</sheetData>")


def diagonal(path):
    with_rows(
        path,
        "".join(f'<row r="{n + 1}"><c r="{address(n, n)}"><v>1</v></c></row>' for n in range(20, 16_000)),
    )


def far_ods(path):
    gap = '<table:table-row table:number-rows-repeated="999990"><table:table-cell/></table:table-row>'
    stray = '<table:table-cell table:number-columns-repeated="89"/>'
    stray += '<table:table-cell office:value-type="float" office:value="1"/>'
    write_ods(path, wide(), f"{gap}<table:table-row>{stray}</table:table-row>")


CASES = {
    "file": (large_file, "200 MB"),
    "workbook file": (lambda path: large_file(path, b"PK\3\4", 601_000_000), "600 MB"),
    "damaged large workbook": (lambda path: large_file(path, b"PK\3\4", 599_000_000), "damaged"),
    "large workbook": (large_workbook, "24 ratings"),
    "lines": (lambda path: path.write_bytes(b"1,2,3\n" * 3_000_000), "gbe_excel.fit"),
    "text cells": (lambda path: path.write_bytes((b"1," * 4_000 + b"\n") * 8_000), "30,000,000 cells"),
    "ragged text": (
        lambda path: path.write_bytes(b"sep=,\n" + b"1," * 50_000 + b"\n1" * 50_000),
        "30,000,000 cells",
    ),
    "ratings": (
        lambda path: path.write_bytes(b"Up," * 999 + b"Her\n" + (b"1,2," * 499 + b"4,5\n") * 1_100),
        "gbe_excel.fit",
    ),
    "unpacked": (lambda path: with_part(path, "xl/sharedStrings.xml", b" " * 10**6, 501), "500 MB"),
    "sheet cells": (
        lambda path: with_part(path, SHEET, b"<row>" + b"<c><v>1</v></c>" * 10**4 + b"</row>", 601),
        "6,000,000 filled cells",
    ),
    "diagonal": (diagonal, "10,000,000 cells"),
    "far cell in ods": (far_ods, "CL1000000"),
    "far cell in xlsb": (lambda path: write_xlsb(path, wide(), last=(999_999, 89)), "CL1000000"),
    "far cell in a row with no number": (
        lambda path: with_rows(path, "<row><c r='CL1000000'><v>1</v></c></row>"),
        "24 ratings",
    ),
    "far cell in xlsx": (
        lambda path: with_rows(path, '<row r="1000000"><c r="CL1000000"><v>1</v></c></row>'),
        "24 ratings",
    ),
}


@pytest.mark.parametrize(("write", "said"), CASES.values(), ids=CASES)
def test_a_source_past_a_limit(tmp_path, write, said):
    write(tmp_path / "source")
    command = [sys.executable, "-c", CAPPED_READ, tmp_path / "source"]
    assert said in subprocess.run(command, capture_output=True, text=True, check=True, timeout=120).stdout
    (tmp_path / "source").unlink()


@pytest.mark.parametrize("rows", [wide(), long()])
def test_the_most_ratings_that_a_workbook_takes(files, rows):
    assert len(read(files.save(rows), Options(), len(RATINGS)).ratings) == len(RATINGS)
    with pytest.raises(InputError, match=r"more than 23 ratings.*gbe_excel\.fit"):
        read(files.save(rows), Options(), len(RATINGS) - 1)

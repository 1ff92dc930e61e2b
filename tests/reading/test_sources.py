"""File formats, sheets, and files that cannot be read."""

import subprocess
import sys
import zipfile

import openpyxl
import pytest

from gbe_excel.reading.sources import sheets
from tests.reading.files import (
    CRITICS,
    EMAILS,
    RATINGS,
    csv_text,
    edit_part,
    everything_passed_on,
    long,
    ratings_of,
    renamed,
    wide,
    with_cell,
    with_column,
    write_book,
)
from tests.reading.formats import write_ods, write_xls, write_xlsb

SHEET = "xl/worksheets/sheet1.xml"
OTHER = [["Critic", "Up", "Her"], ["Ivo", 1, 2], ["Jo", 3, 4]]


@pytest.mark.parametrize("separator", [",", ";", "\t", "|"])
@pytest.mark.parametrize("declared", [False, True])
def test_separators(text, separator, declared):
    rows = [["Film night, March"], *with_cell(wide("{},0".format), "A2", "Ines; or I, perhaps")]
    content = f"sep={separator}\r\n" * declared + csv_text(rows, separator)
    assert text.ratings(content) == renamed(["Ines; or I, perhaps", *CRITICS[1:]])


@pytest.mark.parametrize("line_end", ["\n", "\r", "\r\n", "\r\r\n", ",\n", " \n"])
def test_line_ends(text, line_end):
    assert text.ratings(csv_text(wide()).replace("\r\n", line_end)) == RATINGS


def test_spaces_after_separators_and_short_rows(text):
    content = 'Critic, "Hail, Caesar", Up\nInes, 4\nBao, , 5\n'
    assert text.ratings(content) == {("Ines", "Hail, Caesar"): 4, ("Bao", "Up"): 5}


def test_r_writes_no_header_above_row_names(text):
    assert text.ratings(csv_text(wide(unrated="NA")).removeprefix("Critic,")) == RATINGS


def test_a_row_with_a_field_too_many_is_not_read_askew(text):
    assert "no header" in str(text.refusal(csv_text(wide()).replace("Farid,4,", "Farid,4,5,")))


def test_a_quotation_mark_that_is_never_closed(text):
    assert text.refusal(csv_text(wide()).replace("Dara", '"Dara')).problems[0].cells == ("A5",)


def test_a_comment_may_have_several_lines(text):
    assert (
        text.ratings(with_column(wide(), "Comments", ["One, two\nthree, four, five, six, seven, eight"]))
        == RATINGS
    )


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        *((encoding, "Zoë Müller") for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        *(("utf-8", name) for name in ("José", "Пётр", "小林", "Ana 🎬✅", "O’Neil", "Ñ", "x€", "Ærø")),
        *(("cp1252", name) for name in ("José", "O’Neil", "Åsa Øre")),
    ],
)
def test_encodings(text, encoding, name):
    assert text.ratings(csv_text(with_cell(wide(), "A2", name)).encode(encoding)) == renamed(
        [name, *CRITICS[1:]]
    )


def test_a_short_utf8_file_is_not_taken_for_windows_1252(text):
    assert text.read(with_cell(wide()[:3], "A3", "xLéon")).ratings.critics == ["Ines", "xLéon"]


def test_a_named_encoding(text):
    content = csv_text(with_cell(wide(), "A2", "Пётр")).encode("cp1251")
    assert text.read(content, encoding="cp1251").ratings.critics[0] == "Пётр"
    assert "not in the encoding" in str(text.refusal(content, encoding="utf-8"))
    assert "no text encoding" in str(text.refusal(content, encoding="klingon"))


@pytest.mark.parametrize("write", [write_ods, write_xls, write_xlsb])
def test_other_workbook_formats(book, write):
    path = book.folder / f"ratings.{write.__name__.removeprefix('write_')}"
    write(path, [["Film night"], [], *wide()])
    assert book.ratings(path) == RATINGS


@pytest.mark.parametrize("name", ["ratings.xlsm", "RATINGS.XLS", "ratings.csv", "ratings"])
def test_content_counts_rather_than_the_extension(book, name):
    reading = book.read(write_book(book.folder / name, {"Answers": wide()}))
    assert (ratings_of(reading), reading.provenance.name) == (RATINGS, name)


def test_text_saved_as_xlsx(book):
    assert book.ratings(csv_text(wide())) == RATINGS


@pytest.mark.parametrize(
    "before",
    [
        [],
        [["Collected in March."]],
        [["Score", "Meaning"], [1, "Bad"], [2, "Weak"], [3, "Fine"], [4, "Nice"], [5, "Superb"]],
        [["movie_id", "title", "year"], [1, "Up", 2009], [2, "Her", 2013]],
        [["Movie", "Average", "Votes"], ["Up", 3.5, 4], ["Her", 4, 5]],
        [["Movie", "1 star", "2 stars", "3 stars"], ["Up", 3, 1, 4], ["Her", 2, 2, 4]],
        [["Setting", "Value"], ["Lowest", 1], ["Highest", 5]],
    ],
    ids=["empty", "read me", "legend", "movies", "averages", "tally", "settings"],
)
def test_the_first_sheet_with_ratings(book, before):
    reading = book.read(
        write_book(book.folder / "a.xlsx", {"First": before, "Answers": wide(), "Active": [["Ask Ivo"]]})
    )
    assert ratings_of(reading) == RATINGS
    assert (reading.provenance.sheet, reading.provenance.visible_sheets) == (
        "Answers",
        ("First", "Answers", "Active"),
    )
    assert "Ivo" not in everything_passed_on(reading)


def test_the_sheet_called_movieratings_comes_first(book):
    path = write_book(book.folder / "a.xlsx", {"Old": OTHER, "movie ratings": wide()})
    assert book.ratings(path) == RATINGS
    assert book.read(path, sheet="OLD").ratings.critics == ["Ivo", "Jo"]
    assert [choice.options for choice in book.refusal(path, sheet="New").problems[0].choices] == [
        {"sheet": "Old"},
        {"sheet": "movie ratings"},
    ]


def test_a_hidden_sheet_is_read_only_when_asked_for(book):
    path = write_book(
        book.folder / "a.xlsx", {"MovieRatings": OTHER, "Answers": wide()}, hidden=["MovieRatings"]
    )
    assert book.ratings(path) == RATINGS
    path = write_book(book.folder / "b.xlsx", {"Raw": wide(), "Cover": [["Hello"]]}, hidden=["Raw"])
    assert book.ratings(path, **book.refusal(path).problems[-1].choices[0].options) == RATINGS


def test_a_faulty_sheet_is_not_passed_over(book):
    path = write_book(book.folder / "a.xlsx", {"Answers": with_cell(wide(), "B2", 44), "Old": OTHER})
    assert {"sheet": "Answers"} in [choice.options for choice in book.refusal(path).problems[0].choices]
    assert book.refusal(path, sheet="Answers").problems[0].cells == ("B2",)


@pytest.mark.parametrize("cell", ["XFD1048576", "Z1000000", "A1048576", "XFD3", "AAA20000"])
def test_a_far_stray_cell(book, cell):
    workbook = openpyxl.Workbook()
    for row in wide():
        workbook.active.append(row)
    workbook.active[cell] = "x"
    workbook.save(book.folder / "stray.xlsx")
    reading = book.read(book.folder / "stray.xlsx")
    assert (ratings_of(reading), reading.ratings.critics) == (RATINGS, CRITICS)
    assert [note.cell for note in reading.provenance.notes] == [cell]


def test_a_formula_counts_by_its_stored_value(book):
    assert book.ratings(with_cell(with_cell(wide(), "B2", ("=2+2", 4)), "C2", ("=NA()", "#N/A"))) == RATINGS


def test_a_formula_that_gives_an_empty_text_is_blank(book):
    path = book.save(with_cell(wide(), "C2", ('=""', "blank")))
    assert book.ratings(edit_part(path, SHEET, b"<v>blank</v>", b"<v></v>")) == RATINGS


@pytest.mark.parametrize("stored", [b"<v>0</v>", b"<v></v>", b"<v/>", b""])
@pytest.mark.parametrize("cell", ["C3", "E9"])
def test_a_formula_without_a_stored_value(book, stored, cell):
    path = edit_part(book.save(with_cell(wide(), cell, ("=2+2", 0))), SHEET, b"<v>0</v>", stored)
    (problem,) = book.refusal(path).problems
    assert problem.cells == (cell,)
    assert "formula with no stored value" in problem.message


def test_a_formula_without_a_stored_value_in_an_ods_file(book):
    row = '<table:table-row><table:table-cell/><table:table-cell table:formula="of:=2+2"/></table:table-row>'
    assert book.refusal(write_ods(book.folder / "a.ods", wide(), row)).problems[0].cells == ("B10",)


def test_uncalculated_averages_do_no_harm(book):
    rows = with_column(wide(), "Average", [("=AVERAGE(B2:E2)", "")])
    assert book.ratings([*rows, ["Average", *[("=AVERAGE(B2:B9)", "")] * 4]]) == RATINGS


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (b"", "empty"),
        (b" \r\n", "empty"),
        (b"\xef\xbb\xbf\n<!DOCTYPE html><html>", "web page"),
        (b"<table><tr><td>4</td></tr></table>", "web page"),
        (b'[{"critic": "Ines"}]', "JSON"),
        (b"%PDF-1.7", "PDF"),
        (b"version https://git-lfs.github.com/spec/v1", "pointer"),
        (b"PK\x03\x04 and then nothing", "damaged"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), "damaged"),
        (
            b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + "EncryptedPackage".encode("utf-16-le") + bytes(600),
            "password",
        ),
        (bytes(range(256)) * 4, "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_table(book, content, said):
    assert said in str(book.refusal(content))


def test_a_workbook_cut_short_or_broken_inside(book):
    assert "damaged" in str(book.refusal(book.save(wide()).read_bytes()[:-300]))
    assert "damaged" in str(book.refusal(edit_part(book.save(wide()), SHEET, rb'<row r="5".*', b"")))


def test_an_archive(book):
    with zipfile.ZipFile(book.folder / "a.zip", "w") as archive:
        archive.writestr("ratings.csv", csv_text(wide()))
    assert "Unpack" in str(book.refusal(book.folder / "a.zip"))


def test_a_panic_in_a_library_is_a_message(book, monkeypatch):
    class PanicException(BaseException):
        pass

    class Panicking:
        @staticmethod
        def from_object(file):
            raise PanicException

    monkeypatch.setattr(sheets, "CalamineWorkbook", Panicking)
    assert "damaged" in str(book.refusal(wide()))


def test_paths_that_are_no_file(book):
    assert "no such file" in str(book.refusal(book.folder / "absent.xlsx"))
    assert "folder" in str(book.refusal(book.folder))
    (book.folder / "~$a.xlsx").write_bytes(bytes(165))
    assert "lock file" in str(book.refusal(book.folder / "~$a.xlsx"))


def test_a_plain_grid_needs_no_original(files):
    provenance = files.read(wide()).provenance
    assert (provenance.original, provenance.notes) == (None, ())


def test_original_keeps_names_and_ratings_at_their_addresses(files):
    rows = with_cell(with_column(wide(unrated="NA"), "Email", EMAILS, 1), "A2", "007")
    reading = files.read([["secret title"], [], *rows, [], ["secret footnote"]])
    original = reading.provenance.original
    assert (original.rows.tolist(), original.columns.tolist()) == (list(range(2, 11)), [0, 2, 3, 4, 5])
    assert original.values[:2].tolist() == [wide()[0], ["007", 4.0, "NA", 3.0, 5.0]]
    assert "secret" not in everything_passed_on(reading)
    assert files.folder.name not in everything_passed_on(reading)


def test_notes_are_bounded(text):
    notes = text.read([*long(), *[["Ines", "Frozen", 4]] * 500], repeats="last").provenance.notes
    assert len(notes) == 201
    assert notes[-1].text == "Repeated rating: and 300 more."


def test_ordinary_files_import_nothing_heavy(book, text):
    paths = [str(book.save(with_cell(wide(), "B2", ("=2+2", 4)))), str(text.save(long()))]
    code = f"""
import sys
from gbe_excel.options import Options
from gbe_excel.reading import read
for path in {paths!r}:
    read(path, Options(), 100)
print(sorted({{"pandas", "openpyxl", "scipy", "ssl", "urllib.request"}} & set(sys.modules)))
"""
    assert (
        subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
        == "[]\n"
    )

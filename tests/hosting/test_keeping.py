"""`keep_workbook`: a copy of their workbook, with our sheets after theirs."""

import csv

import openpyxl
import pytest
from openpyxl.workbook.protection import WorkbookProtection

from gbe_excel import InputError
from tests.engines import LibreOffice, cell_values, differences, needs_libreoffice, recalculate
from tests.hosting.hosts import (
    CLUB,
    LISTS,
    augment,
    edit,
    faults,
    keep,
    named,
    notes_of,
    openpyxl_host,
    parts,
    plain_host,
    ratings_of,
    repack,
    replace_in,
    titles,
    xlsxwriter_host,
)


def libreoffice_host(path):
    return LibreOffice(path.parent).convert([xlsxwriter_host(path)], "xlsx")[0]


@pytest.fixture(
    scope="module",
    params=[
        (xlsxwriter_host, ".xlsx"),
        (xlsxwriter_host, ".xlsm"),
        (openpyxl_host, ".xlsx"),
        pytest.param((libreoffice_host, ".xlsx"), marks=needs_libreoffice),
    ],
    ids=["XlsxWriter", "macro", "openpyxl", "LibreOffice"],
)
def hosted(request, tmp_path_factory):
    make, suffix = request.param
    host = make(tmp_path_factory.mktemp("host") / f"Club{suffix}")
    return host, keep(host, baseline_only=False).output


@pytest.fixture
def host(tmp_path):
    return plain_host(tmp_path / "Club.xlsx")


def test_their_parts_stay_byte_for_byte_also_after_a_refresh(hosted):
    host, result = hosted
    for path in (result, augment(result).output):
        theirs, now = parts(host), parts(path)
        assert {name for name in theirs if theirs[name] != now.get(name)} == LISTS
        assert path.suffix == host.suffix


def test_our_sheets_come_after_theirs(hosted):
    host, result = hosted
    theirs = titles(host)
    assert titles(result)[: len(theirs)] == theirs
    assert titles(result)[len(theirs)].startswith("Summary")


def test_the_validator_finds_nothing_new(hosted):
    host, result = hosted
    assert faults(result) <= faults(host)


def test_no_sheets_are_selected_as_a_group(hosted):
    book = openpyxl.load_workbook(hosted[1])
    assert [sheet for sheet in book.worksheets if sheet.sheet_view.tabSelected] in ([], [book.active])


def test_our_cells_and_rules_look_as_in_a_separate_workbook(tmp_path):
    def looks(path):
        sheet = openpyxl.load_workbook(path)["Predictions"]
        cells = [
            (cell.font.name, cell.font.b, cell.font.color.rgb, cell.fill.fgColor.rgb, cell.number_format)
            for row in sheet["A1:D4"]
            for cell in row
        ]
        rules = [rule.dxf for ranges in sheet.conditional_formatting for rule in ranges.rules]
        return cells, [(rule.fill, rule.numFmt and rule.numFmt.formatCode) for rule in rules]

    host = xlsxwriter_host(tmp_path / "Club.xlsx")
    assert looks(keep(host).output) == looks(augment(host).output)


def test_taken_titles_and_names_stay_theirs(tmp_path):
    report = keep(xlsxwriter_host(tmp_path / "Club.xlsx"))
    book = openpyxl.load_workbook(report.output, data_only=True)
    assert {"summary", "Summary (2)", "Notes", "Notes (2)"} <= set(book.sheetnames)
    assert (named(book, "MU").value, named(book, "mu_2").value) == (7, pytest.approx(report.model.mean))
    assert {"ratings_2", "lowest_2"} <= book.defined_names.keys()
    assert not {"mu", "ratings"} & book.defined_names.keys()
    assert (book["Films"].print_area, list(book["Notes"].defined_names)) == ("'Films'!$A$1:$H$7", ["lowest"])


@needs_libreoffice
def test_a_recalculation_gives_the_stored_values(tmp_path):
    hosts = xlsxwriter_host(tmp_path / "a.xlsx"), openpyxl_host(tmp_path / "b.xlsx")
    results = [keep(host).output for host in hosts]
    for result, values in zip(results, recalculate("libreoffice", results, tmp_path), strict=True):
        assert differences(cell_values(result), values) == []


def test_a_host_with_its_own_movie_ratings(sample):
    report = keep(sample)
    assert titles(report.output)[:4] == ["MovieRatings", "Summary", "MovieRatings (2)", "Predictions"]
    assert cell_values(report.output)["Predictions"][10, 6] == pytest.approx(2.279859, abs=5e-7)


def test_the_default_carries_no_private_column(host):
    assert not any(b"projector" in part for part in parts(augment(host).output).values())


def test_a_host_without_styles(host):
    replace_in(host, "xl/_rels/workbook.xml.rels", rb"<Relationship [^>]*styles.xml\"/>", b"")
    replace_in(host, "[Content_Types].xml", rb"<Override PartName=\"/xl/styles.xml[^>]*>", b"")
    result = keep(repack(host, lambda found: found.pop("xl/styles.xml"))).output
    assert faults(result) <= faults(host)


def test_columns_keep_their_width_beside_a_small_default_font(host):
    def width(path):
        return openpyxl.load_workbook(path)["Predictions"].column_dimensions["A"].width

    usual = width(keep(host).output)
    replace_in(host, "xl/styles.xml", rb'<sz val="11"/>', b'<sz val="8"/>')
    assert width(keep(host).output) == pytest.approx(usual * 11 / 8)


def test_a_workbook_that_calculates_on_request_gets_a_note(host):
    replace_in(host, "xl/workbook.xml", b"<calcPr ", b'<calcPr calcMode="manual" ')
    assert ["F9" in note for note in notes_of(keep(host), "Calculation")] == [True]


def test_a_text_file_comes_along_as_values_and_stays_through_refreshes(tmp_path):
    source = tmp_path / "Club.csv"
    with source.open("w", newline="") as file:
        csv.writer(file).writerows(CLUB)
    report = keep(source)
    assert any("came along as values" in text for text in report.shortened)
    for _ in range(3):
        assert {"The projector broke", 1984} <= set(cell_values(report.output)["Original"].values())
        assert "Original (2)" not in titles(report.output)
        report = augment(report.output)


def _signed(host):
    origin = b"http://schemas.openxmlformats.org/package/2006/relationships/digital-signature/origin"
    link = b'<Relationship Id="rId9" Type="%b" Target="_xmlsignatures/origin.sigs"/>' % origin
    repack(host, lambda found: found.update({"_xmlsignatures/origin.sigs": b""}))
    return replace_in(host, "_rels/.rels", b"(?=</Relationships>)", link)


def _protected(host):
    return edit(host, lambda book: setattr(book, "security", WorkbookProtection(lockStructure=True)))


def _strict(host):
    def change(found):
        for name, part in found.items():
            for usual, strict in [
                (b"spreadsheetml/2006/main", b"spreadsheetml/main"),
                (b"officeDocument/2006/relationships", b"officeDocument/relationships"),
            ]:
                part = part.replace(b"schemas.openxmlformats.org/" + usual, b"purl.oclc.org/ooxml/" + strict)
            found[name] = part

    return repack(host, change)


@pytest.mark.parametrize(
    ("make", "cause"), [(_signed, "signed"), (_protected, "protected"), (_strict, "Strict")]
)
def test_a_workbook_that_may_not_take_sheets_is_refused_this_option_alone(host, make, cause):
    expected = ratings_of(augment(host))
    with pytest.raises(InputError, match=cause):
        keep(make(host))
    assert ratings_of(augment(host)) == expected


def test_a_damaged_part_is_named_as_the_cause(host):
    with pytest.raises(InputError, match="damaged"):
        keep(replace_in(host, "xl/styles.xml", b"</styleSheet>", b""))


def test_macros_need_their_own_ending(tmp_path):
    with pytest.raises(InputError, match=r"must end in \.xlsm"):
        keep(xlsxwriter_host(tmp_path / "Club.xlsm"), output=tmp_path / "out.xlsx")


def test_it_cannot_be_anonymous(host):
    with pytest.raises(InputError, match=r"(?i)anonymous"):
        keep(host, anonymous=True)

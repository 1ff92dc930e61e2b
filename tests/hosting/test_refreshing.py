"""Running on a result rebuilds our sheets, and keeps or lists all that is theirs."""

import re
import shutil
import zipfile
from pathlib import Path

import openpyxl
import pytest
from openpyxl.chart import BarChart, Reference
from openpyxl.comments import Comment
from openpyxl.styles import Font
from openpyxl.workbook.defined_name import DefinedName

from gbe_excel import InputError, pipeline
from gbe_excel.core import sheet_xml
from gbe_excel.options import Options
from gbe_excel.reading.sources import files
from gbe_excel.workbook.shapes import grid
from gbe_excel.workbook.xlsx.hosting import typed
from tests.engines import LibreOffice, cell_values, needs_libreoffice, recalculate
from tests.hosting.hosts import (
    CLUB,
    FILMS,
    MEMBERS,
    augment,
    edit,
    faults,
    keep,
    named,
    notes_of,
    parts,
    plain_host,
    ratings_of,
    repack,
    replace_in,
    titles,
    xlsxwriter_host,
)

STORED = Path(__file__).parents[1] / "stored"
OPEN_FILES = Path("/proc/self/fd")
LONG = [
    ["Critic", "Movie", "Rating"],
    *(
        [name, row[0], rating]
        for row in FILMS
        for name, rating in zip(MEMBERS, row[2:], strict=False)
        if rating
    ),
]


@pytest.fixture
def result(sample):
    return augment(sample).output


@pytest.fixture
def format_1(tmp_path):
    return Path(shutil.copy(STORED / "format-1-grid.xlsx", tmp_path))


def add_sheet(*formulas, title="Mine", place=None):
    def change(book):
        sheet = book.create_sheet(title, place)
        for formula in formulas:
            sheet.append([formula])

    return change


def test_their_sheets_names_and_formulas_stay_and_follow(result, tmp_path):
    def change(book):
        add_sheet("=mu", "=Predictions!F10", "=twice", place=2)(book)
        book.defined_names["twice"] = DefinedName("twice", attr_text="2*mu")
        book["Mine"].print_area = "A1:B5"
        book["Biases"].title = "Leanings"
        book.defined_names.update(
            {
                name: DefinedName(
                    name,
                    attr_text=item.attr_text.replace("'Biases'!", "Biases!").replace("Biases!", "Leanings!"),
                )
                for name, item in book.defined_names.items()
            }
        )
        book["MovieRatings"]["F10"] = 3

    before = titles(edit(result, change))
    report = augment(result)
    assert (titles(report.output), report.provenance.notes) == (before, ())
    assert parts(report.output)["xl/worksheets/sheet3.xml"] == parts(result)["xl/worksheets/sheet3.xml"]
    assert openpyxl.load_workbook(report.output)["Mine"].print_area == "'Mine'!$A$1:$B$5"
    assert faults(report.output) <= faults(result)
    (values,) = recalculate("formualizer", [report.output], tmp_path)
    assert [values["Mine"][row, 1] for row in (1, 2)] == pytest.approx([report.model.mean, 3])


def test_ten_refreshes_leave_no_pile(tmp_path):
    def inventory(path):
        found = parts(path)
        return sorted(found), found["xl/styles.xml"], found["xl/workbook.xml"].count(b"<"), titles(path)

    path = first = keep(xlsxwriter_host(tmp_path / "Club.xlsm")).output
    for _ in range(10):
        path = augment(path).output
    assert inventory(path) == inventory(first)
    assert path.name == "Club_predictions (11).xlsm"


def test_nor_do_refreshes_between_saves(tmp_path):
    def looks(path):
        sheet = openpyxl.load_workbook(path)["Films"]
        rule = next(iter(sheet.conditional_formatting)).rules[0]
        return [cell.font.sz for cell in sheet[1][:3]], sheet["B2"].font.name, rule.dxf.fill.bgColor.rgb

    path, sizes = keep(xlsxwriter_host(tmp_path / "Club.xlsx")).output, []
    for column in range(3):
        edit(path, lambda book, at=column: setattr(book["Films"].cell(1, at + 1), "font", Font(sz=20 + at)))
        path = augment(path).output
        styles = parts(path)["xl/styles.xml"]
        sizes.append([styles.count(tag) for tag in (b"<xf ", b"<font>", b"<dxf>")])
    assert all(last - earlier <= 1 for earlier, last in zip(sizes[1], sizes[2], strict=True))
    assert looks(path) == ([20, 21, 22], "Georgia", "FF00FF00")


@needs_libreoffice
def test_a_save_alone_gives_nothing_to_report(sample, tmp_path, monkeypatch):
    monkeypatch.setattr(grid, "MOST_ROOM", 15)  # more room than movies, as there usually is
    results = [
        augment(sample, baseline_only=False).output,
        keep(xlsxwriter_host(tmp_path / "Club.xlsx")).output,
        keep(plain_host(tmp_path / "Long.xlsx", LONG)).output,
        *(Path(shutil.copy(path, tmp_path)) for path in STORED.glob("*.xlsx")),
    ]
    saved = [
        *LibreOffice(tmp_path).convert(results, "xlsx"),
        *(edit(path, lambda _: None) for path in results),
    ]
    for path in saved:
        report = augment(path)
        assert notes_of(report) + notes_of(report, "Your formula") + notes_of(report, "Setting") == [], path


def test_what_was_put_on_our_sheets_is_listed_with_its_text(result):
    def change(book):
        book["MovieRatings"]["B3"].comment = Comment("Saw only half", "Ines")
        book["Summary"]["Z2"] = "Ask Dan"
        book["Biases"]["AZ9"] = "=mu*2"
        book["Predictions"]["F10"] = 4.5
        chart = BarChart()
        chart.add_data(Reference(book["Predictions"], 2, 2, 2, 9))
        book["Predictions"].add_chart(chart, "P2")

    report = augment(edit(result, change))
    found = {note.partition(": ")[0]: note for note in notes_of(report)}
    expected = {
        "MovieRatings!B3": "Saw only half",
        "Summary!Z2": "Ask Dan",
        "Biases!AZ9": "=mu*2",
        "Predictions!F10": "4.5",
        "Predictions": "chart",
    }
    assert found.keys() == expected.keys()
    on_notes = "\n".join(map(str, cell_values(report.output)["Notes"].values()))
    assert all(text in found[place] and text in on_notes for place, text in expected.items())


def test_a_notes_column_beside_the_ratings_survives(result):
    def change(book):
        sheet = book["MovieRatings"]
        sheet["H1"], sheet["H2"], sheet["H10"] = "Notes", "Joined in May", "Likes westerns"

    path = edit(result, change)
    for _ in range(2):
        report = augment(path)
        path = report.output
        cells = cell_values(path)["MovieRatings"]
        assert [cells[row, 1] for (row, _), text in cells.items() if text == "Likes westerns"] == ["Param"]
        assert len(report.model.ratings.movies) == 6


def test_a_sheet_that_goes_away_stays_as_values_while_they_use_it(sample):
    path = edit(augment(sample, baseline_only=False).output, add_sheet("=Accuracy!A1"))
    before = faults(path)
    for _ in range(2):
        report = augment(path)
        path = report.output
        assert ["Mine!A1" in note for note in notes_of(report, "Your formula")] == [True]
        assert cell_values(path)["Accuracy"][1, 1] == "Accuracy"
        assert faults(path) <= before
    assert [title for title in titles(augment(path, baseline_only=False).output) if "Acc" in title] == [
        "Accuracy"
    ]
    assert "Accuracy" not in titles(augment(edit(path, lambda book: book.remove(book["Mine"]))).output)


def test_format_1_keeps_their_sheets_and_says_what_moved(format_1):
    def change(book):
        add_sheet("=Biases!P7", "=SUM(movie_before)", "=Predictions!B2", "=mu")(book)
        add_sheet("My own copy", title="Original")(book)

    report = augment(edit(format_1, change))
    assert [note.rpartition("by ")[2] for note in notes_of(report, "Your formula")] == [
        "Mine!A1.",
        "Mine!A2.",
    ]
    assert cell_values(report.output)["Original"] == {(1, 1): "My own copy"}
    book = openpyxl.load_workbook(report.output)
    assert "Ranking" in book.sheetnames
    assert book.custom_doc_props["gbe_excel format"].value == "2"
    assert faults(report.output) <= faults(format_1)


def test_the_calculation_chain_goes_with_our_old_sheets(tmp_path):
    path = keep(plain_host(tmp_path / "Club.xlsx")).output
    kind = b"http://schemas.openxmlformats.org/officeDocument/2006/relationships/calcChain"
    link = b'<Relationship Id="chain" Type="%b" Target="calcChain.xml"/>' % kind
    repack(path, lambda found: found.update({"xl/calcChain.xml": b"<calcChain/>"}))
    replace_in(path, "xl/_rels/workbook.xml.rels", b"(?=</Relationships>)", link)
    assert not any(b"calcChain" in name.encode() + part for name, part in parts(augment(path).output).items())


def test_macros_still_find_our_sheets_by_their_code_names(tmp_path):
    path = keep(plain_host(tmp_path / "Club.xlsx")).output
    edit(path, lambda book: setattr(book["Biases"].sheet_properties, "codeName", "Sheet7"))
    assert openpyxl.load_workbook(augment(path).output)["Biases"].sheet_properties.codeName == "Sheet7"


@pytest.mark.parametrize(
    "respell",
    [
        lambda xml: xml,
        lambda xml: re.sub(rb'( s="\d+")( t="\w+")', rb"\2\1", xml),
        lambda xml: re.sub(rb"<(/?)(?=\w+[ />])", rb"<\1x:", xml).replace(b"xmlns=", b"xmlns:x=", 1),
        lambda xml: xml.replace(b"><", b">\n  <"),
    ],
    ids=["usual", "type first", "prefixed", "indented"],
)
def test_typing_is_found_at_any_depth_and_in_any_spelling(result, monkeypatch, respell):
    def change(book):
        book["Workings"]["A900"] = "Deep down"
        book["Biases"]["A9"] = "Left in May"
        predictions = book["Predictions"]
        predictions["F10"], predictions["F10"].font = 4.5, Font(sz=30)  # now alone in its style

    def respell_sheets(found):
        found.update({name: respell(xml) for name, xml in found.items() if "worksheets/sheet" in name})

    monkeypatch.setattr(sheet_xml, "PIECE_BYTES", 700)
    repack(edit(result, change), respell_sheets)
    assert [note.partition(" was typed")[0] for note in notes_of(augment(result))] == [
        "Predictions!F10: “4.5”",
        "Biases!A9: “Left in May”",
        "Workings!A900: “Deep down”",
    ]


@pytest.mark.parametrize("is_done", [False, True])
def test_it_is_listed_once_however_long_the_search_takes(result, monkeypatch, is_done):
    monkeypatch.setattr(typed.Typing, "is_done", is_done)
    output = augment(edit(result, lambda book: book["Summary"].cell(2, 26, "Ask Dan"))).output
    assert list(cell_values(output)["Notes"].values()).count("Summary!Z2") == 1


def test_a_sheet_that_is_not_searched_is_named(result, monkeypatch):
    monkeypatch.setattr(typed, "MOST_SEARCHED_BYTES", 0)
    assert notes_of(augment(edit(result, lambda _: None)))[0].startswith("Summary: This sheet is too large")


def test_a_damaged_sheet_of_ours_is_not_passed_over(result):
    with zipfile.ZipFile(edit(result, lambda _: None)) as archive:
        entry = archive.getinfo("xl/worksheets/sheet3.xml")
    data = bytearray(result.read_bytes())
    data[entry.header_offset + entry.compress_size // 2] ^= 0xFF
    result.write_bytes(data)
    with pytest.raises(InputError, match="damaged"):
        augment(result)


@pytest.mark.skipif(not OPEN_FILES.exists(), reason="needs Linux's list of open files")
@pytest.mark.parametrize("name", ["Large.xlsx", "Misnamed.xls"])
def test_a_workbook_that_is_read_from_disk_is_closed_again(result, monkeypatch, name):
    monkeypatch.setattr(files, "_MOST_ZIP_BYTES_IN_MEMORY", 0)
    path, held = edit(result, lambda _: None).rename(result.with_name(name)), []

    def progress(step, share):
        if share == 1:
            held.append(path in [link.resolve() for link in OPEN_FILES.iterdir()])

    pipeline.run(path, Options(baseline_only=True, like=path), progress)
    assert held and not any(held)


def test_a_rating_typed_over_a_link_is_not_lost_in_silence(tmp_path):
    first = keep(plain_host(tmp_path / "Club.xlsx"))
    report = augment(edit(first.output, lambda book: book["MovieRatings"].cell(4, 2, 2.5)))
    assert ratings_of(report) == ratings_of(first)
    assert notes_of(report) == [
        "MovieRatings!B4: “2.5” was typed here, but only “Films” is read. Type it there."
    ]


def test_nor_is_one_typed_on_our_copy_of_a_long_table(tmp_path):
    path = keep(plain_host(tmp_path / "Club.xlsx", LONG)).output
    report = augment(edit(path, lambda book: book["Films"].cell(2, 3, 1)))
    assert (ratings_of(report)["Ines", "Harvest Moon"], notes_of(report)) == (1, [])
    report = augment(edit(report.output, lambda book: book["MovieRatings"].cell(2, 2, 2.5)))
    assert ["Ines, Harvest Moon: 2.5" in note for note in notes_of(report)] == [True]


def test_their_sheet_is_read_with_the_earlier_answers(tmp_path):
    rows = [[0 if cell is None else cell for cell in row[:7]] for row in CLUB]
    first = keep(
        plain_host(tmp_path / "Club.xlsx", rows), missing="0", ignore="Marek", nouns=("member", "film")
    )

    def change(book):
        book["Films"].insert_cols(3)
        for row, value in enumerate(["Nadia", 3, 0, 0, 0, 4, 0], 1):
            book["Films"].cell(row, 3, value)

    report = augment(edit(first.output, change))
    assert ratings_of(report) == ratings_of(first) | {
        ("Nadia", "Harvest Moon"): 3,
        ("Nadia", "Paper Boats"): 4,
    }
    assert report.provenance.nouns.critic.one == "member"


def test_an_anonymous_refresh_leaves_no_name_behind(result, format_1):
    def change(book):
        add_sheet("Nothing private", "=mu")(book)
        book["Predictions"]["B2"].comment = Comment("Nobody and Param disagree", "")

    for path, name in (result, b"Param"), (format_1, b"Nobody"):
        output = augment(edit(path, change), anonymous=True).output
        assert [part for part, xml in parts(output).items() if name in xml] == []
        assert cell_values(output)["Mine"][1, 1] == "Nothing private"


def test_an_anonymous_refresh_refuses_to_carry_a_name_on_their_sheet(result):
    with pytest.raises(InputError, match=r"“Mine”.*“Param”"):
        augment(edit(result, add_sheet("Ask Param about it")), anonymous=True)


def test_an_anonymous_refresh_quotes_no_remark(result):
    def change(book):
        book["Predictions"]["B2"].comment = Comment("param@example.org asked", "")
        book["Summary"]["A40"] = "Our treasurer is the harsh one"

    report = augment(edit(result, change), anonymous=True)
    found = b"".join(parts(report.output).values())
    assert (b"example.org" in found, b"treasurer" in found) == (False, False)
    assert {"Predictions!B2", "Summary!A40"} <= {*cell_values(report.output)["Notes"].values()}


def test_an_anonymous_refresh_knows_a_critic_by_part_of_the_name(result):
    def saying(text):
        def change(book):
            book["MovieRatings"]["A2"], book["MovieRatings"]["A3"] = "Judge Ines Abara", "Judge Bao"
            add_sheet(text)(book)

        return change

    augment(edit(result, saying("Judge briefing at six")), anonymous=True)
    with pytest.raises(InputError, match="“Abara”"):
        augment(edit(result, saying("Abara left early")), anonymous=True)


def test_the_anonymous_version_of_a_kept_workbook_stands_alone(tmp_path):
    path = keep(plain_host(tmp_path / "Club.xlsx")).output
    found = b"".join(parts(augment(path, anonymous=True).output).values())
    assert (b"Kemal" in found, b"projector" in found) == (False, False)
    with pytest.raises(InputError, match="in place"):
        augment(path, anonymous=True, update=True)


def test_settings_typed_into_a_kept_workbook_come_back_under_their_other_names(tmp_path):
    path = keep(xlsxwriter_host(tmp_path / "Club.xlsx")).output
    report = augment(edit(path, lambda book: setattr(named(book, "lowest_2"), "value", 0)))
    assert report.model.ratings.scale == (0, 5)

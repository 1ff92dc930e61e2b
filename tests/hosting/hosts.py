"""Workbooks as people keep them, and ways to edit and look into a result."""

import io
import re
import zipfile

import openpyxl
import xlsxwriter
from openpyxl.chart import BarChart, Reference
from openpyxl.comments import Comment
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.table import Table
from openxml_audit import OpenXmlValidator
from PIL import Image
from python_calamine import CalamineWorkbook

from gbe_excel.options import Options
from gbe_excel.pipeline import run

MEMBERS = ["Ines", "Joao", "Kemal", "Lucia", "Marek"]
HEADER = ["Film", "Year", *MEMBERS, "Comments"]
FILMS = [
    ["Harvest Moon", 1984, 4, 5, None, 3, 4, "The projector broke"],
    ["The Quiet Floor", 2008, 2, None, 1, 2, 3, "Nobody stayed for tea"],
    ["Seven Lemons", 1993, None, 4, 4, 5, None, None],
    ["Salt and Thunder", 1971, 3, 3, 2, None, 4, "Too loud at the end"],
    ["Paper Boats", 2019, 5, None, 3, 4, 5, None],
    ["A Long Winter", 2003, 1, 2, None, 1, 2, "Never again, please"],
]
CLUB = [HEADER, *FILMS]
LISTS = {"[Content_Types].xml", "xl/_rels/workbook.xml.rels", "xl/workbook.xml", "xl/styles.xml"}


def augment(source, **options):
    return run(source, Options(**{"baseline_only": True, **options}))


def keep(source, **options):
    return augment(source, keep_workbook=True, **options)


def plain_host(path, rows=CLUB, title="Films"):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet(title)
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
    return path


def xlsxwriter_host(path):
    """It takes the titles Summary and Notes, the name `mu`, and `ratings` for a table; .xlsm adds a macro."""
    picture = io.BytesIO()
    Image.new("RGB", (20, 20), "red").save(picture, "PNG")
    with xlsxwriter.Workbook(path, {"default_format_properties": {"font_name": "Georgia"}}) as book:
        films, summary, notes = map(book.add_worksheet, ["Films", "summary", "Notes"])
        columns = [{"header": header} for header in HEADER]
        films.add_table(
            0, 0, len(FILMS), len(HEADER) - 1, {"data": FILMS, "columns": columns, "name": "Ratings"}
        )
        films.write_comment("C2", "She saw it twice")
        high = book.add_format({"bg_color": "#00FF00", "num_format": '0" stars"'})
        films.conditional_format("C2:G7", {"type": "cell", "criteria": ">", "value": 4, "format": high})
        films.print_area("A1:H7")
        summary.write_formula("B2", "=MU*2", book.add_format({"num_format": "0.0000"}), 14)
        summary.write("A1", 7)
        summary.insert_image("D2", "logo.png", {"image_data": picture})
        summary.add_sparkline("A5", {"range": "Films!C2:C7"})
        notes.insert_textbox("A1", "House rules")
        book.define_name("MU", "=summary!$A$1")
        book.define_name("Notes!lowest", "=Notes!$A$9")
        chart = book.add_chart({"type": "column"})
        chart.add_series({"values": "=Films!$C$2:$C$7"})
        book.add_chartsheet("Chart").set_chart(chart)
        if path.suffix == ".xlsm":
            book.add_vba_project(io.BytesIO(b"\xd0\xcf\x11\xe0 stands in for a macro"), is_stream=True)
    return path


def openpyxl_host(path):
    book = openpyxl.Workbook()
    films = book.active
    films.title = "Ines's films"
    for row in CLUB:
        films.append(row)
    films.add_table(Table(displayName="critics", ref="A1:H7"))
    films["C2"].comment = Comment("She saw it twice", "Ines")
    chart = BarChart()
    chart.add_data(Reference(films, 3, 1, 3, 7))
    book.create_sheet("Predictions").add_chart(chart, "B2")
    book.defined_names["b_u"] = DefinedName("b_u", attr_text="Predictions!$A$1")
    book.save(path)
    return path


def parts(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def repack(path, change):
    """Saves the parts as `change` leaves them."""
    found = parts(path)
    change(found)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, part in found.items():
            archive.writestr(name, part)
    return path


def replace_in(path, part, pattern, replacement):
    def change(found):
        found[part], count = re.subn(pattern, replacement, found[part])
        assert count

    return repack(path, change)


def edit(path, change):
    """Saves the workbook through openpyxl, which drops every stored value of a formula."""
    book = openpyxl.load_workbook(path)
    change(book)
    book.save(path)
    return path


def named(book, name):
    ((title, address),) = book.defined_names[name].destinations
    return book[title.replace("''", "'")][address.replace("$", "")]


def titles(path):
    return CalamineWorkbook.from_path(path).sheet_names


def faults(path):
    return {(error.part_uri, error.description) for error in OpenXmlValidator().validate(path).errors}


def ratings_of(report):
    ratings = report.model.ratings
    rows = zip(ratings.critic_codes, ratings.movie_codes, ratings.values, strict=True)
    return {(ratings.critics[critic], ratings.movies[movie]): value for critic, movie, value in rows}


def notes_of(report, kind="Not carried over"):
    return [str(note) for note in report.provenance.notes if note.kind == kind]

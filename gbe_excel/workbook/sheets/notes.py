"""Notes: everything that the reader assumed, skipped or doubts, each with its source cell."""

from gbe_excel.core.provenance import Note
from gbe_excel.workbook import page, theme
from gbe_excel.workbook.addresses import Table
from gbe_excel.workbook.sheets.declaration import BACK, Declaration
from gbe_excel.workbook.workings import Workings
from gbe_excel.workbook.writer import Column, Sheet

TEXT_WIDTH = 660
NOTHING = Note("Nothing to report", "No row or column was skipped, and no value was converted or doubted.")


def write(sheet: Sheet, workings: Workings) -> None:
    provenance = workings.content.provenance
    workings.heading(
        sheet, "Notes", "How the source was read. These lines are a record: they do not follow later edits."
    )
    notes = [Note("Source", workings.content.source), *(provenance.notes or [NOTHING])]
    kinds, cells = [note.kind for note in notes], [note.cell for note in notes]
    row = theme.LEFT | theme.RULE | theme.WRAP
    columns = {
        "kind": Column("Kind", None, kinds, row | theme.BOLD, theme.fitting_width(kinds)),
        "cell": Column("Source cell", None, [cell or "–" for cell in cells], row, theme.fitting_width(cells)),
        "text": Column("Note", None, [note.text for note in notes], row, TEXT_WIDTH),
        "matters": Column(
            "Could change the result", None, ["yes" if note.matters else "no" for note in notes], row, 170
        ),
    }
    table = Table(sheet.at(3), tuple(columns), len(notes))
    pixels = sheet.table(table, columns)
    for down, note in enumerate(notes):
        sheet.height(table.body.cell(down), theme.wrapped_height(note.text, TEXT_WIDTH))
    sheet.highlight(
        table["matters"], f'{table.here["matters"]}="yes"', theme.BOLD | {"font_color": theme.AMBER}
    )
    page.set_up(sheet, sheet.at(0).sized(table.body.row + len(notes), len(columns)), pixels, table.header)


SHEET = Declaration("notes", "What was assumed or skipped in reading the source.", BACK, write)

"""How the sheets know that what the tool fixed has gone stale: figures that any edit changes."""

from gbe_excel.core.stored import WRITTEN_NAMES
from gbe_excel.workbook.desk import TEXT, Desk
from gbe_excel.workbook.formulas import FAIL_MARK, PASS_MARK
from gbe_excel.workbook.live import Live, when
from gbe_excel.workbook.shapes.shape import Shape

_CURRENT = f"{PASS_MARK} Up to date: nothing that these figures rest on has changed since the run."
_STALE = f"{FAIL_MARK} Out of date: ratings, names or settings were edited. Run the tool on this file again."


def is_unedited(shape: Shape, desk: Desk) -> Live:
    """1 until a name or a rating is changed or moved."""
    ratings = shape.content.ratings
    figures = {
        "Number of ratings": Live("COUNT(ratings)", len(ratings)),
        "Their sum": Live("SUM(ratings)", ratings.values.sum()),
        "Their sum, weighted by place": shape.sum_by_place(desk),
    }
    for side in shape.content.sides:
        if typed := shape.typed_names(side):
            kept = desk.own_cells(side, WRITTEN_NAMES, None, side.names, style=TEXT).sized(len(side))
            figures[f"{{{side.key.capitalize()}s}} renamed"] = Live(
                f'SUM(--({kept.local}<>{typed}&""))', 0, True
            )
    table = desk.small_table(("label", "then", "now"), len(figures))
    for right, title in enumerate(("Has anything been edited?", "At the run", "Now")):
        desk.title(table.header.cell(0, right), title)
    for down, (label, figure) in enumerate(figures.items()):
        desk.line(table.body.cell(down), label, figure.value, figure)
    then, now = table["then"].local, table["now"].local
    is_same = f"SUM(--(({now}-{then})^2>({then}^2+10^6)/10^22))=0"
    return desk.figure(
        "1 if nothing has been edited", Live(f"IFERROR(IF({is_same},1,0),0)", 1, True), "is_unedited"
    )


def status(desk: Desk, subject: str, unedited: Live, unchanged: Live | None = None) -> Live:
    """The line above fixed values. `unchanged` tells of the settings that they rest on."""
    tests = [
        unedited,
        *([desk.figure(f"{subject}: 1 if the settings are as they were", unchanged)] if unchanged else []),
    ]
    is_current = Live(
        f"IFERROR({'*'.join(test.formula for test in tests)},0)", all(test.value for test in tests)
    )
    return desk.figure(subject, when(is_current, _CURRENT, _STALE))

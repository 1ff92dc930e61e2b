"""The checks that only a grid allows.

Their array formulas use operators on ranges rather than functions, which some programs do not apply cell by
cell. They compare cells that may hold empty text, and never do sums with them.
"""

import numpy as np

from gbe_excel.workbook.addresses import Area
from gbe_excel.workbook.content import Side
from gbe_excel.workbook.desk import Check, Desk
from gbe_excel.workbook.live import Live, when
from gbe_excel.workbook.shapes.shape import RUN_AGAIN, UNDO, Shape
from gbe_excel.workbook.writer import Column

# Only while Predictions has no inserted row or column does its every cell face the same one of the ratings.
IS_ALIGNED = "AND(ROWS(predictions)=ROWS(ratings),COLUMNS(predictions)=COLUMNS(ratings))"
SUMMARY_NAMES = '{"Average","Avg","Mean","Median","Total","Sum","Count"}'


def worked_out_lines(shape: Shape, desk: Desk) -> Check:
    """An average or a count that is typed in the room would pass for ratings."""
    verdicts = [_worked_out(shape, desk, side).local for side in shape.content.sides]
    return Check(
        "No average or count was added as ratings",
        Live(f"SUM({','.join(verdicts)})", 0),
        0,
        f"An average, total or count on {{Source}} is being counted as ratings. Clear it, or {RUN_AGAIN}",
    )


def _worked_out(shape: Shape, desk: Desk, side: Side) -> Area:
    """A line that holds its rows' averages leaves them unchanged, so it agrees with those on Biases."""
    other, grid = shape.content.other(side), shape.ratings
    average, rated = (desk.copy(other, key).local for key in ("average", "rated"))
    room = shape.slots[side.key] - len(side)
    if side is shape.content.critics:
        lines = [grid.cell(down).sized(1, grid.width).ref for down in range(len(side), grid.height)]
        average, rated = f"TRANSPOSE({average})", f"TRANSPOSE({rated})"
    else:
        lines = grid.beyond(len(side)).column_refs
    table = desk.small_table(("name", "count", "shared", "averages", "counts", "needed", "verdict"), room)
    at, counts = table.here, table["count"].cells_down
    slack = "(highest-lowest)/79"  # an average of 1 to 5 may be rounded to one decimal

    def each(title: str, formula: str) -> Column:
        cells = [f"IF({count}<2,0,{formula.format(line)})" for line, count in zip(lines, counts, strict=True)]
        return Column(title, cells, [0] * room, is_array=True)

    shared = f'({{0}}<>"")*({rated}>1)'
    # A few whole numbers may agree by chance, so more of those are needed than of figures such as 3.67.
    is_plain = "ROUND(2*SUM({0}),6)=ROUND(2*SUM({0}),0)"
    agreeing = f"MAX({at['averages']},{at['counts']})"
    is_proven = f"AND({at['needed']}>0,{agreeing}>=MAX({at['needed']},0.8*{at['shared']}))"
    new = shape.biases[side.key]
    desk.write(
        table,
        {
            "name": Column(f"New {{{side.key}}}", new["name"].below(len(side)).there, []),
            "count": Column("Rated", f"N({new['rated'].below(len(side)).there})", [0] * room),
            "shared": each("Shared", f"SUM({shared})"),
            "averages": each(
                "Averages", f"SUM({shared}*({{0}}>{average}-{slack})*({{0}}<{average}+{slack}))"
            ),
            "counts": each("Counts", f"SUM({shared}*({{0}}={rated}-1))"),
            "needed": each(
                "Needed", f"IF(MAX({{0}})=MIN({{0}}),0,IF({is_plain},MAX(3,{other.key}_count/2),2))"
            ),
            "verdict": Column(
                "Worked out",
                f"IF(OR({is_proven},SUM(--({at['name']}={SUMMARY_NAMES}))>0),1,0)",
                [0] * room,
                is_array=True,
            ),
        },
    )
    return table["verdict"]


def second_calculation(shape: Shape, desk: Desk) -> list[Check]:
    """Every cell of Predictions again; by their sum once a row or column was inserted there."""
    content, grid, shown = shape.content, shape.ratings, shape.predictions
    (critic, movie), (critic_bias, movie_bias) = (
        [desk.copy(side, key).local for side in content.sides] for key in ("number", "bias")
    )
    raw, tiny = f"(mu+{critic_bias}+TRANSPOSE({movie_bias}))", "(highest-lowest)/10^9"
    is_blank = np.isnan(shape.shown_ratings)
    again = content.ratings.mean + content.critics.bias[:, None] + content.movies.bias
    scale, aligned = (
        content.ratings.scale,
        desk.figure("1 while {Predictions} is as large as the ratings", Live(f"IF({IS_ALIGNED},1,0)", 1)),
    )
    is_right = np.abs(shape.shown_predictions - scale.limit(again)) < (scale.high - scale.low) / 1e9

    def if_aligned(label: str, cell_by_cell: Live, otherwise: str) -> str:
        chosen = when(aligned, cell_by_cell, Live(otherwise, None))
        return desk.figure(label, Live(chosen.formula, chosen.value, is_array=True)).formula

    # At an end of the scale, the raw estimate may lie anywhere beyond it.
    high_enough = f"((predictions>{raw}-{tiny})+(predictions=highest)>0)"
    agrees = f"{high_enough}*((predictions<{raw}+{tiny})+(predictions=lowest)>0)"
    limited = f"IF({raw}>highest,highest,IF({raw}<lowest,lowest,{raw}))"
    total = desk.figure(
        "After an insertion on {Predictions}: the sum of the estimates",
        Live(
            f'IF({aligned.formula},"",SUM((ratings="")*({critic}>0)*TRANSPOSE({movie}>0)*{limited}))',
            "",
            True,
        ),
    )
    is_sum_right = f"ABS(SUM(predictions)-SUM(ratings)-{total.formula})<COUNT(predictions)*{tiny}"
    by_sum = desk.figure(
        "After an insertion on {Predictions}: its cells, if their sum is right",
        Live(f'IF({total.formula}="","",IF({is_sum_right},COUNT(predictions),0))', ""),
    )
    carried, filled = len(content.ratings), int((is_blank & is_right).sum())
    right = [
        if_aligned(
            "Ratings that {Predictions} shows", Live('SUM((ratings<>"")*(predictions=ratings))', carried), "0"
        ),
        if_aligned(
            "Estimates that a second calculation gives too",
            Live(f'SUM((ratings="")*{agrees})', filled),
            by_sum.formula,
        ),
    ]
    misnamed = (
        f'SUM(({typed.ref}<>"")*({typed.ref}<>" ")*({typed.ref}&""<>{named.ref}))'
        for typed, named in ((grid.left, shown.left), (grid.above, shown.above))
    )
    wrong_names = [
        if_aligned("Names that differ on {Predictions}", Live(count, 0), "0") for count in misnamed
    ]
    off_scale = "(MAX(predictions)>highest)-(MIN(predictions)<lowest)"
    return [
        Check(
            "{Predictions} matches a second calculation",
            Live(f"{'+'.join(right)}-{'-'.join(wrong_names)}-{off_scale}", carried + filled),
            Live("critic_count*movie_count", is_blank.size),
            f"A cell was cut and pasted, or was typed over or deleted on {{Predictions}}. {UNDO}",
        )
    ]

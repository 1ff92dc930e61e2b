"""The waterfall on Explain: μ, a step for each bias, and where they end."""

from gbe_excel.workbook import charts, theme
from gbe_excel.workbook.addresses import Area
from gbe_excel.workbook.desk import TEXT
from gbe_excel.workbook.live import Live, fixed, joined, signed, when
from gbe_excel.workbook.workings import Workings
from gbe_excel.workbook.writer import Sheet

SIZE = (340, 350)
BARS = {"mu": "Mean", "b_u": "{Critic}", "b_i": "{Movie}", "raw": "Estimate"}
# Stacked columns grow away from 0, so a step that crosses it has a part on each side.
SERIES = {
    "Gap": None,
    "Level": theme.NAVY,
    "Up +": theme.TEAL,
    "Up −": theme.TEAL,
    "Down +": theme.RUST,
    "Down −": theme.RUST,
}
HEADERS = ("Chart of the steps", "From", "To", *SERIES)


def write(sheet: Sheet, workings: Workings, corner: Area) -> None:
    example, desk = workings.example, workings.desk
    feed = desk.small_table(HEADERS, len(BARS))
    cells = {title: feed[title] for title in HEADERS}
    rows: list[dict[str, Live]] = []
    for down, (key, wording) in enumerate(BARS.items()):
        title, step, is_bias = workings.content.say(wording), example.step(key), key.startswith("b_")
        label = joined(title + " ", signed(step, 2, gap="") if is_bias else fixed(step, 2))
        row = {"Chart of the steps": when(example.is_found, label, title)}
        start, end = (cells[title].cell(down).first for title in ("From", "To"))
        if is_bias:
            row["From"] = Live(cells["To"].cell(down - 1).first, rows[-1]["To"].value)
            row["To"] = Live(f"{start}+N({step.formula})", row["From"].value + step.value)
            row |= _floating(Live(start, row["From"].value), Live(end, row["To"].value))
        else:
            row |= {"To": Live(f"N({step.formula})", step.value), "Level": Live(end, step.value)}
        rows.append(row)

    for title, column in cells.items():
        desk.title(column.above, title)
        for down, row in enumerate(rows):
            desk.sheet.put(column.cell(down), row.get(title, 0), TEXT)

    drawn = {
        title: (cells[title], [row[title].value if title in row else 0 for row in rows]) for title in HEADERS
    }
    charts.draw(
        sheet,
        corner,
        SIZE,
        {"type": "column", "subtype": "stacked"},
        [
            charts.series(title, drawn["Chart of the steps"], drawn[title], colour)
            for title, colour in SERIES.items()
        ],
        title="From the mean to the textbook estimate",
        axis="Rating",
        alt_text="Waterfall chart of the steps in the table: the global mean, the two biases and their sum.",
    )


def _floating(start: Live, end: Live) -> dict[str, Live]:
    """The parts of a bar that runs from `start` to `end`."""
    both, (low, high) = f"{start.formula},{end.formula}", sorted((start.value, end.value))
    parts = {"Gap": Live(f"MAX(MIN({both}),0)+MIN(MAX({both}),0)", max(low, 0) + min(high, 0))}
    for direction, bottom, top in (("Up", start, end), ("Down", end, start)):
        above = max(top.value - max(bottom.value, 0), 0)
        below = min(bottom.value - min(top.value, 0), 0)
        parts[f"{direction} +"] = Live(f"MAX({top.formula}-MAX({bottom.formula},0),0)", above)
        parts[f"{direction} −"] = Live(f"MIN({bottom.formula}-MIN({top.formula},0),0)", below)
    return parts

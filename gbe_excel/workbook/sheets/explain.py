"""Explain: any one estimate, built up line by line, as a sentence and as a chart."""

from xlsxwriter.utility import xl_rowcol_to_cell

from gbe_excel.workbook import formulas, page, theme
from gbe_excel.workbook.addresses import Area
from gbe_excel.workbook.live import Live, counted, exceeds, fixed, is_negative, joined, size_of, when
from gbe_excel.workbook.sheets import explain_chart, factors
from gbe_excel.workbook.sheets.declaration import FRONT, Declaration
from gbe_excel.workbook.workings import Workings
from gbe_excel.workbook.workings.example import Chosen
from gbe_excel.workbook.writer import Sheet

LABELS = {
    "mu": "Global mean μ",
    "b_u": "+ {Critic} bias b_u",
    "b_i": "+ {Movie} bias b_i",
    "taste": "+ Taste",
    "raw": "= Raw estimate",
    "estimate": "Limited to the scale",
    "range": "80% range",
    "rating": "Actual rating",
}
NUMBERS = dict.fromkeys(("b_u", "b_i", "taste"), theme.EXACT_BIAS) | {"rating": theme.RIGHT}
EMPHASIS = {"raw": theme.BOLD | {"top": 1, "top_color": theme.NAVY}, "estimate": theme.ESTIMATED | theme.BOLD}
LABEL_WIDTH, NUMBER_WIDTH, CELL_WIDTH, REASON_WIDTH = 160, 100, 130, 270


def write(sheet: Sheet, workings: Workings) -> None:
    content, example = workings.content, workings.example
    workings.heading(
        sheet, "Explain", "Pick from the two lists, or type the names, to see that estimate step by step."
    )
    widths = [LABEL_WIDTH, *[NUMBER_WIDTH] * (2 if content.taste_model else 1), CELL_WIDTH, REASON_WIDTH]
    for column, pixels in enumerate([*widths, theme.GAP_PIXELS, explain_chart.SIZE[0] + 4]):
        sheet.width(sheet.at(0, column), pixels)
    for row, chosen in enumerate((example.critic, example.movie), 3):
        _write_choice(sheet, workings, sheet.at(row, 1).sized(1, len(widths) - 1), chosen)

    sheet.put(
        sheet.at(5, 1),
        joined(*(_doubt(workings, chosen) for chosen in (example.critic, example.movie))),
        theme.ALERT | theme.LEFT,
    )
    sentence = when(example.is_found, _sentence(workings))
    page.paragraph(sheet, sheet.at(6).sized(1, len(widths)), sentence, theme.CALLOUT, sum(widths), lines=3)
    sheet.put(sheet.at(7), when(example.is_found, _caution(workings)), theme.CAUTION)
    _write_steps(sheet, workings)
    explain_chart.write(sheet, workings, sheet.at(3, len(widths) + 1))
    printed = sheet.at(0).sized(example.cells["rating"].row + 2, len(widths) + 2)
    page.set_up(sheet, printed, sum(widths) + theme.GAP_PIXELS + explain_chart.SIZE[0], is_one_page=True)


def _write_choice(sheet: Sheet, workings: Workings, cell: Area, chosen: Chosen) -> None:
    key = chosen.side.key
    article = "an" if chosen.side.noun.one.lower().startswith(tuple("aeio")) else "a"
    sheet.put(cell.left, f"Choose {article} {chosen.side.noun.one}", theme.LEFT | theme.BOLD)
    # A text cell keeps 007 and =1+1 as they are picked.
    sheet.put(cell, chosen.name.value, theme.INPUT | theme.LEFT | theme.BOLD | theme.AS_TYPED)
    sheet.height(cell, 26)
    sheet.book.define(chosen.name.formula, cell.cell())
    sheet.book.define(f"{key}_choices", workings.example.choices(chosen.side))
    # Excel's own list check reads * and ~ as wildcards, so the line below does the checking.
    sheet.validate(cell.cell(), validate="list", source=f"={key}_choices", show_error=False)


def _doubt(workings: Workings, chosen: Chosen) -> Live:
    noun, name = chosen.side.noun, chosen.name
    namesakes = Live(f"SUMPRODUCT(--EXACT({chosen.side.key}s,{name.formula}))", 1)
    repeated = when(exceeds(namesakes, 1), f"Several {noun.many} have this name; this is the first. ")
    doubt = when(
        Live(f'{chosen.place.formula}=""', False),
        f"No {noun.one} has this name. Pick one from the list. ",
        repeated,
    )
    return workings.desk.figure(f"Explain: a doubt about the {{{chosen.side.key}}}", doubt)


def _write_steps(sheet: Sheet, workings: Workings) -> None:
    content, example = workings.content, workings.example

    def if_found(figures: dict[str, Live]) -> dict[str, Live]:
        return {key: when(example.is_found, figure) for key, figure in figures.items()}

    numbers, reasons = (
        {"Textbook" if content.taste_model else "Value": if_found(example.steps)},
        if_found(_reasons(workings)),
    )
    if content.taste_model:
        numbers["Personalized"], more = factors.steps(workings)
        reasons |= more
    texts = {
        "Textbook cell" if content.taste_model else "Cell": if_found(_addresses(workings)),
        "Where it comes from": reasons,
    }

    header = example.cells["mu"].cell(-1)
    sheet.put(header.left, "Step", theme.HEADER | theme.LEFT)
    for right, title in enumerate([*numbers, *texts]):
        sheet.put(
            header.cell(0, right), title, theme.HEADER | (theme.RIGHT if title in numbers else theme.LEFT)
        )
    for key, cell in example.cells.items():
        row = theme.RULE | EMPHASIS.get(key, {})
        plain = row | theme.LEFT | theme.MUTED | theme.WRAP | {"bold": False, "italic": False}
        sheet.put(cell.left, content.say(LABELS[key]), row | theme.LEFT)
        for right, (title, figures) in enumerate((numbers | texts).items()):
            style = row | NUMBERS.get(key, theme.EXACT) if title in numbers else plain
            sheet.put(cell.cell(0, right), figures.get(key, ""), style)
        sheet.height(
            cell, max(theme.wrapped_height(reasons[key].value, REASON_WIDTH), 44 if "b_" in key else 26)
        )


def _addresses(workings: Workings) -> dict[str, Live]:
    """The cells that hold each term, wherever they are by now."""
    shape, example, desk = workings.shape, workings.example, workings.desk

    def address(row: str, column: str, cell: Area) -> Live:
        return joined(
            f"{cell.sheet}!", Live(f"ADDRESS({row},{column},4)", xl_rowcol_to_cell(cell.row, cell.column))
        )

    found = {"mu": address("ROW(mu)", "COLUMN(mu)", shape.biases["critic"].header.cell(-2, 3))}
    for chosen in (example.critic, example.movie):
        cell = f"INDEX({chosen.side.symbol},{chosen.place.formula})"
        biases = shape.biases[chosen.side.key]["bias"]
        found[chosen.side.symbol] = address(f"ROW({cell})", f"COLUMN({cell})", biases.cell(chosen.code))
    if shape.follows_edits:
        grid, cells = shape.predictions, []
        for chosen, names in ((example.critic, grid.left), (example.movie, grid.above)):
            place = Live(formulas.place_among(names.ref, chosen.name.formula), chosen.code + 1, is_array=True)
            label = f"Explain: the {{{chosen.side.key}}}'s place on {{Predictions}}"
            cells.append(f"INDEX({names.ref},{desk.figure(label, place).formula})")
        shown = address(
            f"ROW({cells[0]})", f"COLUMN({cells[1]})", grid.cell(example.critic.code, example.movie.code)
        )
        found |= {"estimate": when(example.is_rated, "", shown), "rating": when(example.is_rated, shown)}
    return found


def _reasons(workings: Workings) -> dict[str, Live]:
    content, example = workings.content, workings.example
    scale = joined(content.setting("lowest"), " to ", content.setting("highest"), ".")
    return {
        "mu": joined("The average of ", counted(Live("rating_count", len(content.ratings))), "."),
        "b_u": _bias_reason(workings, example.critic),
        "b_i": _bias_reason(workings, example.movie),
        "raw": joined("The sum of the lines above."),
        "estimate": joined(
            when(example.is_limited, "Moved onto the scale of ", "Already on the scale of "), scale
        ),
        "rating": joined(""),
    }


def _bias_reason(workings: Workings, chosen: Chosen) -> Live:
    rated, side, damping = chosen.rated, chosen.side, workings.content.setting(f"{chosen.side.key}_damping")
    weight = when(exceeds(damping, 0), joined(", times ", rated, "/(", rated, "+", damping, ")"))
    average = joined("The average of ", fixed(chosen.average, 3), " over ", counted(rated))
    reason = joined(average, ", minus μ", workings.example.text(f"the weight of {side.symbol}", weight), ".")
    return when(exceeds(rated, 0), reason, "With no ratings, the bias is 0.")


def _sentence(workings: Workings) -> Live:
    example, say = workings.example, workings.content.say

    def offset(key: str, opening: str, closing: str) -> Live:
        bias = example.step(key)
        direction = when(is_negative(bias), " below", " above")
        return example.text(key, joined(say(opening), fixed(size_of(bias), 2), direction, closing))

    critic, movie = example.critic.name, example.movie.name
    rated = joined(" gave ", movie, " a rating of ", example.step("rating"))
    return joined(
        example.text(
            "the pair", joined(critic, when(example.is_rated, rated, joined(" has not rated ", movie)))
        ),
        ". Ratings average ",
        fixed(example.step("mu"), 2),
        offset("b_u", " overall. This {critic} rates ", " that"),
        offset("b_i", " and this {movie} is rated ", " it"),
        ", so the textbook estimate is ",
        fixed(example.step("raw"), 2),
        example.limit,
        ".",
    )


def _caution(workings: Workings) -> Live:
    example, few = workings.example, workings.content.settings.few_below

    def caution(chosen: Chosen) -> Live:
        is_few = Live(formulas.is_few(chosen.rated.formula), chosen.rated.value < few)
        said = joined(f"Take care: this {chosen.side.noun.one} has only ", counted(chosen.rated), ". ")
        return example.text(f"few ratings behind {chosen.side.symbol}", when(is_few, said))

    return joined(caution(example.critic), caution(example.movie))


SHEET = Declaration("explain", "Any one estimate, step by step.", FRONT, write)

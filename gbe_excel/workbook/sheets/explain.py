"""Explain: any one estimate, built up line by line, as a sentence and as a chart."""

import numpy as np
from xlsxwriter.utility import xl_rowcol_to_cell

from gbe_excel.core.stored import EXPLAIN_LABELS
from gbe_excel.workbook import page, theme
from gbe_excel.workbook.example import Chosen, Example
from gbe_excel.workbook.layout import PREDICTIONS, Layout
from gbe_excel.workbook.live import Live, counted, fixed, is_negative, joined, limited, size_of, when
from gbe_excel.workbook.sheets import explain_chart, explain_personalized
from gbe_excel.workbook.writer import Sheet

LABELS = {
    "mu": "Global mean μ",
    "b_u": "+ Critic bias b_u",
    "b_i": "+ Movie bias b_i",
    "taste": "+ Taste",
    "raw": "= Raw estimate",
    "estimate": "Limited to the scale",
    "range": "80% range",
    "rating": "Actual rating",
}
LABEL_WIDTH, PERSONALIZED_WIDTH, REASON_WIDTH = 150, 110, 430


def write(sheet: Sheet, layout: Layout) -> None:
    example = Example(layout)
    page.heading(
        sheet, "Explain", "Pick from the two lists, or type the names, to see that estimate step by step."
    )
    name_width = max(theme.fitting_width(side.names, 150, 300) for side in layout.content.sides)
    widths = [LABEL_WIDTH, name_width, *([PERSONALIZED_WIDTH] if layout.has_models else []), REASON_WIDTH]
    for column, pixels in enumerate([*widths, theme.GAP_PIXELS]):
        sheet.width(sheet.at(0, column), pixels)

    for label, chosen in zip(EXPLAIN_LABELS, (example.critic, example.movie), strict=True):
        _write_choice(sheet, layout, label, chosen)
    first = layout.steps["mu"]
    sheet.height(first.cell(-4), 10)
    sentence = when(example.is_found, _sentence(example))
    sheet.put(first.cell(-3, -1).sized(1, len(widths)), sentence, theme.CALLOUT)
    sheet.height(first.cell(-3), max(theme.wrapped_height(sentence.value, sum(widths), 12) + 8, 72))
    sheet.put(first.cell(-2, -1), when(example.is_found, _caution(layout, example)), theme.CAUTION)
    _write_steps(sheet, layout, example)

    corner = sheet.at(layout.chosen["critic"].row, len(widths) + 1)
    printed = explain_chart.write(sheet, layout, example, corner)
    page.set_up(sheet, printed, sum(widths) + explain_chart.SIZE[0])


def _write_choice(sheet: Sheet, layout: Layout, label: str, chosen: Chosen) -> None:
    noun = chosen.side.noun
    cell, lookups = layout.chosen[noun], layout.lookups[noun]
    sheet.put(cell.cell(0, -1), label, theme.LEFT | theme.BOLD)
    # A text cell keeps 007 and =1+1 as they are picked.
    sheet.put(cell, chosen.name.value, theme.INPUT | theme.LEFT | theme.BOLD | theme.AS_TYPED)
    sheet.height(cell, 26)
    # Excel's own list check reads * and ~ as wildcards, so the cell beside does the checking.
    sheet.validate(cell, validate="list", source=f"={noun}_choices", show_error=False)
    is_named = f"EXACT({noun}s,{cell.local})"
    repeated = f'IF(SUMPRODUCT(--{is_named})>1,"Several {noun}s have this name; this is the first.","")'
    doubt = f'IF({lookups["number"].local}="","No {noun} has this name. Pick one from the list.",{repeated})'
    sheet.put(cell.cell(0, 1), Live(doubt, ""), theme.ALERT | theme.LEFT)

    number = _place_among(f"{noun}s", cell.local)
    found = {"number": ("no. on Biases", Live(number, chosen.number.value, is_array=True))}
    place = lookups["number"].local
    for key, title, figure in (("rated", "ratings", chosen.rated), ("total", "total", chosen.total)):
        found[key] = title, Live(f'IF({place}="","",INDEX({noun}_{key},{place}))', figure.value)
    if layout.has_models:
        fitted = _place_among(f"fitted_{noun}s", cell.local)
        found["fitted"] = "no. on Factors", Live(fitted, chosen.number.value, is_array=True)
    for key, (title, figure) in found.items():
        sheet.put(lookups[key].cell(0, -1), f"{chosen.side.title} {title}", theme.LEFT | theme.MUTED)
        sheet.put(lookups[key], figure, theme.RIGHT | theme.MUTED)


def _place_among(names: str, name: str) -> str:
    """The one place where a name becomes a position. Neither comparison knows wildcards."""
    # Multiplying by {1} gives MATCH an array even when there is only one name.
    exactly, in_any_case = (
        f"MATCH(1,{test}*{{1}},0)" for test in (f"EXACT({names},{name})", f'({names}={name}&"")')
    )
    return f'IF({name}="","",IFERROR({exactly},IFERROR({in_any_case},"")))'


def _write_steps(sheet: Sheet, layout: Layout, example: Example) -> None:
    steps = layout.steps
    at = {key: cell.local for key, cell in steps.items()}
    critic, movie = (layout.lookups[noun]["number"].local for noun in ("critic", "movie"))
    if layout.is_list:
        pair = f"listed_critic,{critic},listed_movie,{movie}"
        rating = f'IFERROR(AVERAGEIFS(ratings,{pair}),"not rated")'
    else:
        cell = f"INDEX(ratings,{critic},{movie})"
        rating = f'IF(ISNUMBER({cell}),{cell},"not rated")'
    formulas = {
        "mu": "mu",
        "b_u": f"INDEX(b_u,{critic})",
        "b_i": f"INDEX(b_i,{movie})",
        "raw": f"{at['mu']}+{at['b_u']}+{at['b_i']}",
        "estimate": limited(at["raw"]),
        "rating": rating,
    }
    textbook = {
        key: when(example.is_found, Live(text, example.step(key).value)) for key, text in formulas.items()
    }
    columns = {"Textbook" if layout.has_models else "Value": textbook}
    reasons = {key: when(example.is_found, reason) for key, reason in _reasons(layout, example).items()}
    if layout.has_models:
        columns["Personalized"], more_reasons = explain_personalized.steps(layout, example)
        reasons |= more_reasons

    header = steps["mu"].cell(-1)
    sheet.put(header.cell(0, -1), "Step", theme.HEADER | theme.LEFT)
    for right, title in enumerate(columns):
        sheet.put(header.cell(0, right), title, theme.HEADER | theme.RIGHT)
    sheet.put(header.cell(0, len(columns)), "Where it comes from", theme.HEADER | theme.LEFT)
    numbers = {
        "b_u": theme.EXACT_BIAS,
        "b_i": theme.EXACT_BIAS,
        "taste": theme.EXACT_BIAS,
        "rating": theme.RIGHT,
    }
    emphasis = {
        "raw": theme.BOLD | {"top": 1, "top_color": theme.NAVY},
        "estimate": theme.ESTIMATED | theme.BOLD,
    }
    for key, step in steps.items():
        row = theme.RULE | emphasis.get(key, {})
        sheet.put(step.cell(0, -1), LABELS[key], row | theme.LEFT)
        for right, figures in enumerate(columns.values()):
            sheet.put(step.cell(0, right), figures.get(key, ""), row | numbers.get(key, theme.EXACT))
        plain = theme.LEFT | theme.MUTED | theme.WRAP | {"bold": False, "italic": False}
        sheet.put(step.cell(0, len(columns)), reasons[key], row | plain)
        sheet.height(step, max(theme.wrapped_height(reasons[key].value, REASON_WIDTH), 26))
    sheet.put(layout.lookups["critic"]["number"].cell(-1, -1), "Workings", theme.QUIET_HEADER | theme.LEFT)
    sheet.put(layout.lookups["critic"]["number"].cell(-1), "", theme.QUIET_HEADER)


def _reasons(layout: Layout, example: Example) -> dict[str, Live]:
    ratings = layout.content.ratings
    scale = joined(Live("lowest", ratings.scale.low), " to ", Live("highest", ratings.scale.high), ".")
    shown: Live | str = ""
    if not layout.is_list:
        address = Live(
            f"ADDRESS({example.critic.number.formula}+1,{example.movie.number.formula}+1,4)",
            xl_rowcol_to_cell(example.critic.number.value, example.movie.number.value),
        )
        shown = joined(
            f"{PREDICTIONS}!", address, when(example.is_rated, " shows it", " shows the estimate"), "."
        )
    return {
        "mu": joined("The average of ", counted(Live("rating_count", len(ratings)), "rating"), "."),
        "b_u": _bias_reason(example.critic),
        "b_i": _bias_reason(example.movie),
        "raw": joined("The sum of the lines above. Picks are ranked by it."),
        "estimate": joined(
            when(example.is_limited, "Moved onto the scale of ", "Already on the scale of "), scale
        ),
        "rating": joined(shown),
    }


def _bias_reason(chosen: Chosen) -> Live:
    rated, damping = chosen.rated, Live(f"{chosen.side.noun}_damping", chosen.side.damping)
    average = Live(f"{chosen.total.formula}/{rated.formula}", chosen.total.value / max(rated.value, 1))
    weight = joined(", times ", rated, "/(", rated, "+", damping, ")")
    return when(
        Live(f"{rated.formula}=0", rated.value == 0),
        f"This {chosen.side.noun} has no ratings, so the bias is 0.",
        joined(
            f"The {chosen.side.noun}'s average of ",
            fixed(average, 3),
            " over ",
            counted(rated, "rating"),
            ", minus μ",
            when(Live(f"{damping.formula}>0", damping.value > 0), weight),
            ".",
        ),
    )


def _sentence(example: Example) -> Live:
    def offset(key: str) -> Live:
        bias = example.step(key)
        return joined(fixed(size_of(bias), 2), when(is_negative(bias), " below", " above"))

    critic, movie = example.critic.name, example.movie.name
    return joined(
        critic,
        when(
            example.is_rated,
            joined(" gave ", movie, " a rating of ", example.step("rating")),
            joined(" has not rated ", movie),
        ),
        ". Ratings average ",
        fixed(example.step("mu"), 2),
        " overall. This critic rates ",
        offset("b_u"),
        " that and this movie is rated ",
        offset("b_i"),
        " it, so the estimate is ",
        fixed(example.step("raw"), 2),
        when(example.is_limited, joined(", limited to ", example.step("estimate"))),
        ".",
    )


def _caution(layout: Layout, example: Example) -> Live:
    critic, movie = example.critic, example.movie
    is_few = Live(
        f"MIN({critic.rated.formula},{movie.rated.formula})<few_below",
        layout.content.rests_on_few(np.array(critic.code), np.array(movie.code)),
    )
    counts = joined(critic.rated, " by this critic and ", movie.rated, " for this movie.")
    return when(is_few, joined("Take care: this rests on few ratings, ", counts))

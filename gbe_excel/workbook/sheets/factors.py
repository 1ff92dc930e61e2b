"""Factors: the fitted values behind the personalized estimate, and how Explain reads them."""

import numpy as np

from gbe_excel.workbook import formulas, page, theme
from gbe_excel.workbook.addresses import Table
from gbe_excel.workbook.live import Live, fixed, joined, when
from gbe_excel.workbook.sheets.declaration import BACK, Declaration
from gbe_excel.workbook.workings import Workings
from gbe_excel.workbook.writer import Column, Sheet


def write(sheet: Sheet, workings: Workings) -> None:
    content, model = workings.content, workings.content.taste_model
    assert model
    workings.heading(
        sheet,
        "Factors",
        "Fitted values, which do not follow edits. A pair's taste is the sum of {critic} × {movie} taste.",
    )
    page.status_line(sheet, sheet.at(3), workings.fit_status)
    table = Table(sheet.at(5), ("label", "value"), 2)
    figures = {
        "fitted_mu": ("Mean μ", model.mean),
        "range_multiplier": ("80% range multiplier", model.range_multiplier),
    }
    labels, values = zip(*figures.values(), strict=True)
    columns = {
        "label": Column("Figure", None, labels, width=170),
        "value": Column("Value", None, values, theme.FINE),
    }
    pixels = sheet.table(table, columns)
    for down, name in enumerate(figures):
        sheet.book.define(name, table["value"].cell(down))
    for side, bias, variance, tastes in (
        (content.critics, model.critic_bias, model.critic_variance, model.critic_factors),
        (content.movies, model.movie_bias, model.movie_variance, model.movie_factors),
    ):
        columns = {
            "name": Column(side.noun.title, None, side.names, width=theme.fitting_width(side.names)),
            "bias": Column("Bias", None, bias, theme.BIAS),
            "variance": Column("Variance", None, variance, theme.FINE, 80),
            **{
                f"taste {n}": Column(f"Taste {n}", None, taste, theme.BIAS, 76)
                for n, taste in enumerate(tastes.T, 1)
            },
        }
        sheet.width(table.next_header, theme.GAP_PIXELS)
        table = table.beside(tuple(columns), len(side))
        pixels += sheet.table(table, columns) + theme.GAP_PIXELS
        sheet.book.define(f"fitted_{side.key}s", table["name"])
        sheet.book.define(f"fitted_{side.key}_bias", table["bias"])
        sheet.book.define(f"{side.key}_variance", table["variance"])
        sheet.book.define(f"{side.key}_taste", table["taste 1"].sized(len(side), tastes.shape[1]))
    printed = sheet.at(0).sized(table.body.row + max(2, *map(len, content.sides)), table.next_header.column)
    page.set_up(sheet, printed, pixels, sheet.at(table.header.row))


def steps(workings: Workings) -> tuple[dict[str, Live], dict[str, Live]]:
    """Explain's personalized figures by step, and the reasons for those that the textbook estimate lacks.

    All are empty once this sheet is deleted, since no name is found on it then.
    """
    content, example, model = workings.content, workings.example, workings.content.taste_model
    assert model
    critic, movie = (
        workings.desk.figure(
            f"Explain: the {{{chosen.side.key}}}'s place on {{Factors}}",
            Live(
                formulas.place_among(f"fitted_{chosen.side.key}s", chosen.name.formula), chosen.code + 1, True
            ),
        ).formula
        for chosen in (example.critic, example.movie)
    )
    at = {key: cell.cell(0, 1).local for key, cell in example.cells.items()}
    pair = np.array([example.critic.code]), np.array([example.movie.code])
    raw, (low, high) = model.estimate(*pair), model.interval(*pair)
    is_fitted = Live(f"COUNT({critic},{movie})=2", True)
    deviation = f"SQRT(INDEX(critic_variance,{critic})+INDEX(movie_variance,{movie}))"
    reach = Live(
        f"range_multiplier*{deviation}",
        model.range_multiplier
        * np.sqrt(model.critic_variance[pair[0][0]] + model.movie_variance[pair[1][0]]),
    )
    reach = workings.desk.figure("Explain: the reach of the 80% range", when(is_fitted, reach))
    ends = (
        fixed(Live(formulas.limited(f"{at['raw']}{sign}{reach.formula}"), end[0]), 2)
        for sign, end in (("-", low), ("+", high))
    )
    figures = {
        "mu": Live("fitted_mu", model.mean),
        "b_u": Live(f"INDEX(fitted_critic_bias,{critic})", model.critic_bias[pair[0][0]]),
        "b_i": Live(f"INDEX(fitted_movie_bias,{movie})", model.movie_bias[pair[1][0]]),
        "taste": Live(
            f"SUMPRODUCT(INDEX(critic_taste,{critic},0),INDEX(movie_taste,{movie},0))", model.taste(*pair)[0]
        ),
        "raw": Live(f"{formulas.raw_estimate(at['b_u'], at['b_i'], at['mu'])}+{at['taste']}", raw[0]),
        "estimate": Live(formulas.limited(at["raw"]), model.ratings.scale.limit(raw)[0]),
        "range": joined(next(ends), " to ", next(ends)),
    }
    suits = content.say("How well the two suit each other, from {Factors}.")
    reasons = {
        "taste": when(
            is_fitted,
            when(workings.is_unedited, suits, "Out of date: the ratings changed after the fit."),
            content.say("This pair is not on {Factors}. Run the tool again to add it."),
        ),
        "range": when(is_fitted, "About four in five such ratings fall in it."),
    }
    return {key: when(is_fitted, figure) for key, figure in figures.items()}, reasons


SHEET = Declaration(
    "factors",
    "The fitted numbers behind {Personalized}.",
    BACK,
    write,
    lambda shape: shape.content.taste_model,
)

"""Details: one row per pair, to filter and sort."""

import numpy as np

from gbe_excel.core.ratings import Floats
from gbe_excel.output.pairs import TITLES, pair_columns
from gbe_excel.workbook import page, theme
from gbe_excel.workbook.layout import MOST_DETAILS_ROWS, Layout
from gbe_excel.workbook.live import limited
from gbe_excel.workbook.writer import Column, Sheet


def write(sheet: Sheet, layout: Layout) -> None:
    if not layout.has_details:
        _point_to_export(sheet)
        return
    content, table = layout.content, layout.details
    tables = [(table, _pair_columns(layout), theme.HEADER)]
    if layout.has_left_out:
        tables.append((layout.left_out, _left_out_columns(layout), theme.QUIET_HEADER))
    tables.append((layout.pairs, _position_columns(layout), theme.QUIET_HEADER))
    for part, columns, header in tables:
        sheet.table(part, columns, header | theme.ABOVE_FILTER)
    sheet.filter(table.header.sized(table.height + 1, sum(len(part.keys) for part, _, _ in tables)))

    # Spreadsheet programs sort a formula's empty text above every number.
    advice = "Filter this column first, so that the empty rows kept for new names do not sort to the top."
    sheet.validate(
        table["status"].cell(-1), validate="any", input_title="Before sorting", input_message=advice
    )
    status = table.here["status"]
    is_limited = f"ROUND({table.here['raw']}-{table.here['estimate']},10)<>0"
    sheet.highlight(table["estimate"], f'IF({status}="Predicted",{is_limited})', theme.LIMITED | theme.RULE)
    sheet.highlight(table["estimate"], f'{status}="Predicted"', theme.ESTIMATED | theme.RULE)
    sheet.rule_rows(table)
    printed = table.header.sized(len(content.critics) * len(content.movies) + 1, len(table.keys))
    pixels = sum(column.width for column in tables[0][1].values())
    page.set_up(sheet, printed, pixels, table.header.cell(0, 2))


def _point_to_export(sheet: Sheet) -> None:
    page.heading(
        sheet, "Details", f"This sheet is left out when it would need more than {MOST_DETAILS_ROWS:,} rows."
    )
    sheet.put(
        sheet.at(3), "For every pair at any size, run:  gbe-excel FILE --export details.csv", theme.LEAD
    )
    sheet.width(sheet.at(0), page.PORTRAIT_PIXELS)
    page.set_up(sheet, sheet.at(0).sized(4), page.PORTRAIT_PIXELS)


def _position_columns(layout: Layout) -> dict[str, Column]:
    """Each row carries its own pair number and reads only its own row, which is what makes sorting safe."""
    content, at = layout.content, layout.pairs.here
    pairs = np.arange(len(content.critics) * len(content.movies))
    critics, movies = np.divmod(pairs, len(content.movies))
    numbers = [f'IF({n}>critic_count*movie_count,"",{n})' for n in range(1, layout.pairs.height + 1)]
    # The last place with k names above it holds name k + 1, whatever gaps were left on MovieRatings.
    critic = f"MATCH(INT(({at['pair']}-1)/movie_count),critic_before,1)"
    movie = f"MATCH(MOD({at['pair']}-1,movie_count),movie_before,1)"
    return {
        "pair": Column("Pair no.", numbers, pairs + 1, theme.SERIAL),
        "critic": Column("Critic no.", _in_use(layout, critic), critics + 1, theme.SERIAL),
        "movie": Column("Movie no.", _in_use(layout, movie), movies + 1, theme.SERIAL),
    }


def _in_use(layout: Layout, formula: str) -> str:
    return f'IF({layout.pairs.here["pair"]}="","",{formula})'


def _pair_columns(layout: Layout) -> dict[str, Column]:
    content, at = layout.content, layout.details.here
    critic, movie = layout.pairs.here["critic"], layout.pairs.here["movie"]
    rating = f"INDEX(ratings,{critic},{movie})"
    is_few = f"MIN(INDEX(critic_rated,{critic}),INDEX(movie_rated,{movie}))<few_below"
    described = {
        "critic": (f"INDEX(critics,{critic})", theme.LEFT, theme.fitting_width(content.critics.names)),
        "movie": (f"INDEX(movies,{movie})", theme.LEFT, theme.fitting_width(content.movies.names)),
        "status": (f'IF({at["rating"]}="","Predicted","Rated")', theme.LEFT, 90),
        "rating": (f'IF(ISNUMBER({rating}),{rating},"")', theme.AS_GIVEN, 70),
        "mu": ("mu", theme.FINE, 76),
        "b_u": (f"INDEX(b_u,{critic})", theme.BIAS, 84),
        "b_i": (f"INDEX(b_i,{movie})", theme.BIAS, 84),
        "raw": (f"{at['mu']}+{at['b_u']}+{at['b_i']}", theme.FINE, 84),
        "estimate": (limited(at["raw"]), theme.FINE, 84),
        "flag": (f'IF({is_few},"few","")', theme.CAUTION, 70),
    }
    values = pair_columns(content.model, content.settings, 0, len(content.critics))
    pairs = len(content.critics), len(content.movies)
    return {
        key: Column(
            TITLES[key], _in_use(layout, formula), np.broadcast_to(values[key], pairs).ravel(), style, width
        )
        for key, (formula, style, width) in described.items()
    }


def _left_out_columns(layout: Layout) -> dict[str, Column]:
    """What the other ratings alone would have estimated for each rating."""
    content, ratings = layout.content, layout.content.ratings
    at, rating = layout.left_out.here, layout.details.here["rating"]
    left_out = content.model.leave_one_out()

    def column(title: str, formula: str, per_rating: Floats, style: theme.Style) -> Column:
        values = np.full(len(content.critics) * len(content.movies), np.nan)
        values[ratings.critic_codes * len(content.movies) + ratings.movie_codes] = per_rating
        return Column(
            title, f'IF(OR({rating}="",rating_count<2),"",{formula})', values, style | theme.MUTED, 104
        )

    def bias(noun: str) -> str:
        number = layout.pairs.here[noun]
        others = f"(INDEX({noun}_rated,{number})-1)"
        surplus = f"INDEX({noun}_total,{number})-{rating}-{others}*{at['mu']}"
        return f"IF({others}=0,0,({surplus})/({others}+{noun}_damping))"

    return {
        "mu": column(
            "μ without this rating", f"(mu*rating_count-{rating})/(rating_count-1)", left_out.mean, theme.FINE
        ),
        "b_u": column("b_u without this rating", bias("critic"), left_out.critic_bias, theme.BIAS),
        "b_i": column("b_i without this rating", bias("movie"), left_out.movie_bias, theme.BIAS),
        "estimate": column(
            "Estimate without it",
            limited(f"{at['mu']}+{at['b_u']}+{at['b_i']}"),
            left_out.estimate,
            theme.FINE,
        ),
        "miss": column(
            "Its miss",
            f"ABS({rating}-{at['estimate']})",
            np.abs(ratings.values - left_out.estimate),
            theme.FINE,
        ),
        "mean_miss": column(
            "Miss of μ alone", f"ABS({rating}-{at['mu']})", np.abs(ratings.values - left_out.mean), theme.FINE
        ),
    }

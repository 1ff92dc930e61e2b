"""Details: one row per pair, to filter and sort. No other sheet reads it."""

import numpy as np

from gbe_excel.output.pairs import pair_columns
from gbe_excel.workbook import formulas, page, theme
from gbe_excel.workbook.addresses import Table
from gbe_excel.workbook.content import Side
from gbe_excel.workbook.live import Live, quoted
from gbe_excel.workbook.sheets.declaration import BACK, Declaration
from gbe_excel.workbook.workings import Workings
from gbe_excel.workbook.writer import Column, Sheet

KEYS = ("critic", "movie", "status", "rating", "mu", "b_u", "b_i", "raw", "estimate", "flag")


def write(sheet: Sheet, workings: Workings) -> None:
    content, shape = workings.content, workings.shape
    table = Table(sheet.at(0), KEYS, shape.ratings.height * shape.ratings.width)
    numbers = table.beside(("pair", "critic", "movie"), gap=0)
    pixels = sheet.table(table, _pair_columns(workings, table, numbers), theme.HEADER | theme.ABOVE_FILTER)
    sheet.table(numbers, _number_columns(workings, numbers), theme.QUIET_HEADER | theme.ABOVE_FILTER)
    sheet.book.define("details_raw", table["raw"])
    sheet.filter(table.header.sized(table.height + 1, numbers.next_header.column))
    sheet.height(table.header, theme.FILTER_HEADER_PIXELS)

    # Spreadsheet programs sort a formula's empty text above every number.
    advice = "Filter this column first, so that the empty rows kept for new names do not sort to the top."
    sheet.validate(table["status"].above, validate="any", input_title="Before sorting", input_message=advice)
    at = table.here
    is_limited = f'IF({at["status"]}="Predicted",{formulas.is_limited(at["raw"], at["estimate"])})'
    sheet.highlight(table["estimate"], is_limited, theme.LIMITED | theme.RULE)
    sheet.highlight(table["estimate"], f'{at["status"]}="Predicted"', theme.ESTIMATED | theme.RULE)
    sheet.rule_rows(table.body, table["critic"])
    sheet.highlight(numbers["pair"], f'{at["critic"]}=""', theme.UNSEEN)
    printed = table.header.sized(len(content.critics) * len(content.movies) + 1, len(KEYS))
    page.set_up(sheet, printed, pixels, table.header.cell(0, 2))


def _number_columns(workings: Workings, numbers: Table) -> dict[str, Column]:
    """Each row carries its own pair number and reads only its own row, which is what makes sorting safe."""
    content, desk, pair = workings.content, workings.desk, numbers["pair"].here
    critics, movies = np.divmod(np.arange(len(content.critics) * len(content.movies)), len(content.movies))

    def names_above(side: Side) -> str:
        """The last place with k names above it holds name k + 1, whatever gaps there are."""
        above, number = desk.next_column(side).above, desk.copy(side, "number").above
        running = Live(f"N({above.here})+(N({number.here})>0)", side.numbers - 1)
        desk.sheet.book.define(
            name := f"{side.key}s_above", desk.column(side, "Names above", running, len(side))
        )
        return name

    found = f"MATCH(INT(({pair}-1)/movie_count),{names_above(content.critics)},1)"
    critic = f'IF({pair}>critic_count*movie_count,"",{found})'
    movie = f"MATCH(MOD({pair}-1,movie_count),{names_above(content.movies)},1)"
    return {
        "pair": Column("Pair no.", None, np.arange(1, numbers.height + 1), theme.SERIAL),
        "critic": Column(content.say("{Critic} no."), critic, critics + 1, theme.SERIAL),
        "movie": Column(
            content.say("{Movie} no."),
            formulas.unless_empty(numbers["critic"].here, movie),
            movies + 1,
            theme.SERIAL,
        ),
    }


def _pair_columns(workings: Workings, table: Table, numbers: Table) -> dict[str, Column]:
    content, at, (critics, movies) = workings.content, table.here, workings.content.sides
    critic, movie = numbers["critic"].here, numbers["movie"].here

    def of(side: Side, key: str) -> str:
        return f"INDEX({workings.desk.by_number(side, key)},{numbers[side.key].here})"

    whose = np.array(["", f"few: {critics.noun.one}", f"few: {movies.noun.one}", "few: both"], object)
    is_few = (formulas.is_few(of(side, "rated")) for side in content.sides)
    flag = "CHOOSE(1+({})+2*({}),".format(*is_few) + ",".join(map(quoted, whose)) + ")"
    values = pair_columns(content.model, content.settings, 0, len(critics))
    few = content.settings.few_below
    values["flag"] = whose[(critics.counts < few)[:, None] + 2 * (movies.counts < few)]
    described = {
        "critic": ("{Critic}", of(critics, "name"), theme.LEFT, theme.fitting_width(critics.names)),
        "movie": ("{Movie}", of(movies, "name"), theme.LEFT, theme.fitting_width(movies.names)),
        "status": ("Rated or predicted", f'IF({at["rating"]}="","Predicted","Rated")', theme.LEFT, 90),
        "rating": ("Rating", workings.shape.rating_at(critic, movie, '""'), content.rating_style, 70),
        "mu": ("μ", "mu", theme.FINE, 70),
        "b_u": ("{Critic} bias b_u", of(critics, "bias"), theme.BIAS, 84),
        "b_i": ("{Movie} bias b_i", of(movies, "bias"), theme.BIAS, 84),
        "raw": ("Raw estimate", formulas.raw_estimate(at["b_u"], at["b_i"], at["mu"]), theme.FINE, 84),
        "estimate": ("Limited estimate", formulas.limited(at["raw"]), theme.FINE, 84),
        "flag": ("Few ratings", flag, theme.CAUTION, theme.fitting_width(whose, 90)),
    }
    pairs = len(critics), len(movies)
    return {
        key: Column(
            content.say(title),
            formulas.unless_empty(critic, formula),
            np.broadcast_to(values[key], pairs).ravel(),
            style,
            width,
        )
        for key, (title, formula, style, width) in described.items()
    }


SHEET = Declaration(
    "details", "Every pair on its own row, to filter and sort.", BACK, write, lambda shape: shape.has_details
)

"""The appeal on Ranking: one movie's ratings, each with its critic's correction."""

import numpy as np

from gbe_excel.workbook import formulas, theme
from gbe_excel.workbook.addresses import Area, Table
from gbe_excel.workbook.live import Live, fixed, is_number, joined, when
from gbe_excel.workbook.workings import Workings
from gbe_excel.workbook.writer import Column, Sheet


def write(sheet: Sheet, workings: Workings, header: Area) -> Table:
    content, desk, standings = workings.content, workings.desk, workings.standings
    (critics, movies), ratings, passes = content.sides, content.ratings, standings.passes
    assert passes
    saved = content.settings.appeal_movie
    movie = ratings.movies.index(saved) if saved in ratings.movies else standings.best.value or 0
    table = Table(header, ("name", "rating", "correction", "result"), workings.shape.slots["critic"])
    choice = header.cell(-2, 1).sized(1, 3)
    sheet.put(choice.left, content.say("Appeal: which {movie}?"), theme.CAPTION | theme.LEFT)
    sheet.put(choice, movies.names[movie], theme.INPUT | theme.LEFT | theme.BOLD | theme.AS_TYPED)
    sheet.validate(choice.cell(), validate="list", source="=movie_choices", show_error=False)
    sheet.book.define("appeal_movie", choice.cell())

    found = formulas.place_among(passes.movie["name"].local, "appeal_movie")
    number = desk.figure("Appeal: the {movie}'s no.", Live(found, movie + 1, is_array=True))
    who = Live(number.formula, movie)
    mean, score = (standings.figure(f"the appeal's {key}", movies, key, who) for key in ("mean", "score"))
    said = joined(
        "The ratings average ", fixed(mean, 3), "; corrected, ", fixed(score, 3), ", which is the score."
    )
    sheet.put(
        header.cell(-1), when(is_number(score), said, "There are no ratings under this name."), theme.LEFT
    )

    is_rated = ratings.movie_codes == movie
    raters, given = ratings.critic_codes[is_rated], ratings.values[is_rated]
    so_far, cell = (
        desk.next_column(critics),
        f"INDEX(ratings,ROW()-ROW({desk.next_column(critics).above.local}),{number.formula})",
    )
    running = Live(
        f"N({so_far.above.here})+ISNUMBER({cell})", np.cumsum(np.isin(critics.numbers - 1, raters))
    )
    desk.column(critics, "Appeal: ratings so far", running, len(raters))
    nth = f'IFERROR(MATCH(ROW()-ROW({so_far.above.local}),{so_far.local},0),"")'
    rater = Live(desk.column(critics, "Appeal: no. on each row", Live(nth, raters + 1)).there, raters)

    at, correction = table.here, -content.ranking.harshness[raters]
    name, harshness = standings.of(critics, "name", rater), passes.critic["harshness"].ref

    def column(title: str, formula: str, values: np.ndarray, style: theme.Style) -> Column:
        return Column(title, formulas.unless_empty(rater.formula, formula), values, style, 90)

    sheet.table(
        table,
        {
            "name": Column(
                critics.noun.title, name.formula, name.value, *sheet.name_look(critics.names, 260, 170)
            ),
            "rating": column(
                "Rating", f"INDEX(ratings,{rater.formula},{number.formula})", given, content.rating_style
            ),
            "correction": column(
                "Correction", f"-INDEX({harshness},{rater.formula})", correction, theme.BIAS
            ),
            "result": column(
                "Corrected", f"{at['rating']}+{at['correction']}", given + correction, theme.FINE | theme.BOLD
            ),
        },
    )
    sheet.rule_rows(table.body, table["name"])
    return table

"""The ranking as live formulas, column by column. `models.ranking` has the method and gives the values."""

import numpy as np

from gbe_excel.core.ratings import Flags, Floats
from gbe_excel.models.picks import SCORE_STEPS
from gbe_excel.models.ranking import FEWEST_TO_AGREE
from gbe_excel.workbook import formulas
from gbe_excel.workbook.addresses import Area
from gbe_excel.workbook.desk import WHOLE, Desk
from gbe_excel.workbook.live import Live
from gbe_excel.workbook.shapes.shape import Shape


class Passes:
    """`movie` and `critic` hold the columns, by key."""

    def __init__(self, shape: Shape, desk: Desk) -> None:
        self._grid, self._desk, self._content = shape.ratings, desk, shape.content
        self._ranking, (self._critics, self._movies) = shape.content.ranking, shape.content.sides
        self.movie = {key: desk.copy(self._movies, key) for key in ("number", "name", "rated", "average")}
        self.critic = {key: desk.copy(self._critics, key) for key in ("number", "name", "rated", "total")}
        self._write_passes()
        self._write_places()
        self._write_margins()
        self._write_agreement()

    def _by_movie(self, title: str, formula: str, values: Floats, unused: float | str = "") -> Area:
        """`{0}` in the formula is the movie's own ratings."""
        rows = range(self._grid.width)
        cells = [
            formula.format(column, **{key: area.cell(row).here for key, area in self.movie.items()})
            for row, column in zip(rows, self._grid.column_refs, strict=True)
        ]
        return self._desk.own_cells(self._movies, title, cells, values, unused)

    def _write_passes(self) -> None:
        ranking, score = self._ranking, self.movie["average"]
        rated, total = self.critic["rated"].here, self.critic["total"].here
        for number, (harshness_values, scores) in enumerate(
            zip(ranking.harshness_passes, ranking.score_passes, strict=True), 1
        ):
            expected = f'SUM(({self._grid.first_row}<>"")*TRANSPOSE({score.local}))'
            formula = f"IF({rated}=0,0,({total}-{expected})/({rated}+harshness_damping))"
            harshness = self._desk.column(
                self._critics, f"Harshness, pass {number}", Live(formula, harshness_values, True), 0
            )
            corrected = f'IF({{rated}}=0,0,{{average}}-SUMPRODUCT(({{0}}<>"")*{harshness.local})/{{rated}})'
            score = self._by_movie(f"Score, pass {number}", corrected, np.nan_to_num(scores), 0)
        self.critic["harshness"], self.movie["pass"] = harshness, score
        for key, title, column, values in (
            ("score", "Score", score, ranking.score),
            ("mean", "Plain average", self.movie["average"], ranking.average),
        ):
            shown = Live(f'IF({self.movie["rated"].here}=0,"",{column.here})', values)
            self.movie[key] = self._desk.column(self._movies, title, shown)
        self.movie["spread"] = self._by_movie("Spread", 'IF({rated}<2,"",STDEV({0}))', ranking.spread)

    def _write_places(self) -> None:
        desk, ranking, movie, mean = self._desk, self._ranking, self.movie, self._content.ratings.mean
        allowed = Live(f"IF({movie['rated'].here}>=MAX(fewest_to_recommend,1),1,0)", ranking.is_placed)
        placed = movie["placed"] = desk.column(self._movies, "Has a place", allowed, 0)
        for key, less, values in (
            ("score", "-mu", ranking.score - mean),
            ("mean", "-mu", ranking.average - mean),
            ("spread", "", ranking.spread),
        ):
            steps = formulas.steps(movie[key].here + less, np.nan_to_num(values), self._content.ratings.scale)
            whole = Live(f'IF({movie[key].here}="",0,{steps.formula})', steps.value * ~np.isnan(values))
            movie[f"{key} steps"] = desk.column(self._movies, f"Whole steps of the {key}", whole, 0, WHOLE)
        severity = formulas.steps(
            "-" + self.critic["harshness"].here, -ranking.harshness, self._content.ratings.scale
        )
        self.critic["steps"] = desk.column(
            self._critics, "Whole steps of harshness", severity, SCORE_STEPS, WHOLE
        )

        def ahead(key: str) -> str:
            steps = movie[f"{key} steps"]
            return f"SUMPRODUCT({placed.local}*({steps.local}>{steps.here}))"

        place = Live(f'IF({placed.here}=1,1+{ahead("score")},"")', ranking.place)
        movie["place"] = desk.column(self._movies, "Place", place)
        gained = formulas.unless_empty(movie["place"].here, f"1+{ahead('mean')}-{movie['place'].here}")
        movie["gained"] = desk.column(
            self._movies, "Places gained", Live(gained, ranking.plain_place - ranking.place)
        )

    def _write_margins(self) -> None:
        desk, ranking = self._desk, self._ranking
        n_u, total, h = (self.critic[key].local for key in ("rated", "total", "harshness"))
        n_i, average, s = (self.movie[key].local for key in ("rated", "average", "pass"))
        critics, movies = f'COUNTIF({n_u},">0")', f'COUNTIF({n_i},">0")'
        fitted = f"{movies}+SUMPRODUCT({n_u}/({n_u}+harshness_damping+({n_u}=0)))-1"
        freedom = desk.figure(
            "Ranking: degrees of freedom", Live(f"rating_count-({fitted})", ranking.freedom)
        )

        def if_measured(label: str, formula: str, value: float) -> str:
            guarded = f'IF(ROUND({freedom.formula},9)<2,"",{formula})'
            return desk.figure(f"Ranking: {label}", Live(guarded, value)).formula

        squares = f"SUMSQ(ratings)-2*SUMPRODUCT({h},{total})+SUMPRODUCT({n_u},{h}^2)-SUMPRODUCT({n_i},{s}^2)"
        noise = if_measured("variance of the noise", f"MAX({squares},0)/{freedom.formula}", ranking.noise)
        within = f"(SUMSQ(ratings)-SUMPRODUCT({n_i},{average}^2))/(rating_count-{movies})"
        corrected = f"SUMPRODUCT({n_i},({s}-{average})^2)/{movies}"
        left = f"({within}-{noise})*(1-rating_count/({critics}*{movies}))-{corrected}"
        doubt = if_measured(
            "variance of the harshness left in", f"MAX({left},0)", ranking.rating_variance - ranking.noise
        )
        rated = self.movie["rated"].here
        margin = f"(1.96+2.4/({freedom.formula}-1))*SQRT(({noise}+{doubt})/{rated})"
        self.movie["margin"] = desk.column(
            self._movies, "95% margin", Live(f'IF(OR({rated}=0,{noise}=""),"",{margin})', ranking.margin)
        )

    def _write_agreement(self) -> None:
        """Without critic u, a movie scores (count × score − u's rating + u's harshness) / (count − 1)."""
        desk, counts, rated = self._desk, self._movies.counts, self.movie["rated"].here
        shares = (counts > 1) / np.maximum(counts - 1, 1)
        share = desk.column(
            self._movies, "1 / (count − 1)", Live(f"IF({rated}<2,0,1/({rated}-1))", shares), 0
        )
        scaled = Live(
            f"{rated}*{self.movie['pass'].here}*{share.here}",
            counts * np.nan_to_num(self._ranking.score) * shares,
        )
        base = desk.column(self._movies, "Count × score / (count − 1)", scaled, 0)
        row, across = self._grid.first_row, f"TRANSPOSE({share.local})"
        is_shared, harshness = f'({row}<>"")*{across}', self.critic["harshness"].here
        own = f'IF({is_shared},{row},"")'
        others = f'IF({is_shared},TRANSPOSE({base.local})+({harshness}-{row})*{across},"")'
        tiny, agreement = f"(highest-lowest)/{SCORE_STEPS}", self._ranking.agreement
        enough = f'SUM(({row}<>"")*({across}>0))>={FEWEST_TO_AGREE}'
        varies = Live(f"IF({enough},IF(STDEVP({own})>{tiny},1,0),0)", self._have_varied_ratings(), True)
        own_vary = desk.column(self._critics, "Enough ratings, which vary", varies, 0)
        varies = Live(f"IF({own_vary.here}=1,IF(STDEVP({others})>{tiny},1,0),0)", ~np.isnan(agreement), True)
        both_vary = desk.column(self._critics, "So do the others' scores", varies, 0)
        correlation = Live(f'IF({both_vary.here}=1,CORREL({own},{others}),"")', agreement, True)
        self.critic["agreement"] = desk.column(self._critics, "Agreement", correlation)

    def _have_varied_ratings(self) -> Flags:
        """Of movies that others rated too, and enough of them to tell agreement by."""
        ratings = self._content.ratings
        grid = ratings.grid()[:, ratings.movie_counts > 1]
        width = np.fmax.reduce(grid, axis=1, initial=-np.inf) - np.fmin.reduce(grid, axis=1, initial=np.inf)
        return np.asarray((width > 0) & (np.isfinite(grid).sum(axis=1) >= FEWEST_TO_AGREE))

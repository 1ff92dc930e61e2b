"""The method worked in exact fractions, sharing no code with the product, and held against a workbook."""

import csv
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cache, cached_property
from statistics import mean, stdev

from gbe_excel.sample import SURVEY
from tests.engines import same


@dataclass
class Survey:
    """Names by position, with None for an unused row or column, and ratings by (critic, movie) position."""

    critics: list
    movies: list
    ratings: dict
    scale: tuple = (1, 5)
    damping: tuple = (0, 0)
    fewest: int = 0
    few_below: int = 3
    top: int = 3
    harshness_damping: float = 2
    order: str = "score"
    pair: tuple = field(default=(0, 0))

    @classmethod
    def sample(cls):
        header, *rows = csv.reader(SURVEY.splitlines())
        ratings = {(u, i): int(text) for u, row in enumerate(rows) for i, text in enumerate(row[1:]) if text}
        return cls([row[0] for row in rows], header[1:], ratings, pair=(8, 4))

    def places(self, axis):
        return [place for place, name in enumerate((self.critics, self.movies)[axis]) if name is not None]

    def given(self, axis, place):
        return [Fraction(str(rating)) for pair, rating in self.ratings.items() if pair[axis] == place]

    @cached_property
    def mean(self):
        return sum(Fraction(str(rating)) for rating in self.ratings.values()) / len(self.ratings)

    def bias(self, axis, place):
        given = self.given(axis, place)
        return (
            (sum(given) - len(given) * self.mean) / (len(given) + Fraction(self.damping[axis]))
            if given
            else 0
        )

    def raw(self, critic, movie):
        return self.mean + self.bias(0, critic) + self.bias(1, movie)

    def estimate(self, critic, movie):
        return min(max(self.raw(critic, movie), self.scale[0]), self.scale[1])

    def flag(self, critic, movie):
        by_critic, by_movie = (len(self.given(*line)) < self.few_below for line in enumerate((critic, movie)))
        return [None, "few: critic", "few: movie", "few: both"][by_critic + 2 * by_movie]

    def picks(self, critic):
        unseen = [i for i in self.places(1) if (critic, i) not in self.ratings]
        allowed = [i for i in unseen if len(self.given(1, i)) >= self.fewest]
        return sorted(allowed, key=lambda movie: -self.raw(critic, movie))[: self.top]

    def count(self, axis, place):
        count = len(self.given(axis, place))
        return f"{count} (few)" if count < self.few_below else count

    @property
    def passes(self):
        """Each critic's harshness and each rated movie's score, after five passes."""
        ratings = {pair: Fraction(str(rating)) for pair, rating in self.ratings.items()}
        harshness = dict.fromkeys(self.places(0), 0)
        for number in range(6):
            corrected = [(i, rating - harshness[u]) for (u, i), rating in ratings.items()]
            scores = {i: mean(r for j, r in corrected if j == i) for i in {i for _, i in ratings}}
            if number < 5:
                surplus = [(u, rating - scores[i]) for (u, i), rating in ratings.items()]
                harshness = {
                    u: sum(r for v, r in surplus if v == u)
                    / (len(self.given(0, u)) + Fraction(self.harshness_damping) or 1)
                    for u in harshness
                }
        return harshness, scores


def mismatches(sheets, survey, parts=None):
    """Every cell that differs from the reference, including cells that should be empty and are not."""
    wrong, survey = [], replace(survey)
    survey.given, survey.bias = cache(survey.given), cache(survey.bias)
    for part in parts or EXPECTED:
        name, is_covered, rows = EXPECTED[part](survey)
        wanted = {
            (row, column): float(value) if isinstance(value, Fraction) else value
            for (row, first), values in rows.items()
            for column, value in enumerate(values, first)
        }
        for cell in sorted(wanted.keys() | {cell for cell in sheets[name] if is_covered(*cell)}):
            if not same(wanted.get(cell), sheets[name].get(cell)):
                wrong.append((name, cell, wanted.get(cell), sheets[name].get(cell)))
    return wrong


def _summary(survey):
    critics, movies, count = len(survey.places(0)), len(survey.places(1)), len(survey.ratings)
    figures = [critics, movies, count, critics * movies - count, survey.mean]
    return "Summary", lambda *_: False, {(row, 8): [figure] for row, figure in enumerate(figures, 19)}


def _predictions(survey):
    rows = {(1, 2): survey.movies}
    for u in survey.places(0):
        cells = [survey.ratings.get((u, i), survey.estimate(u, i)) for i in range(len(survey.movies))]
        shown = [None if name is None else cell for name, cell in zip(survey.movies, cells, strict=True)]
        rows[u + 2, 1] = [survey.critics[u], *shown]
    return "Predictions", lambda row, column: (row, column) != (1, 1), rows


def _biases(survey):
    rows = {(4, 4): [survey.mean]}
    for axis, names in enumerate((survey.critics, survey.movies)):
        for place in survey.places(axis):
            given = survey.given(axis, place)
            rows[7 + place, 1 + 9 * axis] = [
                *(place + 1, names[place], len(given), len(survey.places(1 - axis)) - len(given), sum(given)),
                sum(given) / len(given) if given else None,
                survey.bias(axis, place),
                "few" if len(given) < survey.few_below else None,
            ]
    return "Biases", lambda row, column: row >= 7 and column not in (1, 10), rows


def _recommendations(survey):
    rows = {}
    for u in survey.places(0):
        row = rows[6 + u, 1] = [survey.critics[u], survey.count(0, u)]
        for i in survey.picks(u):
            row += [survey.movies[i], survey.estimate(u, i), survey.count(1, i)]
        if len(survey.given(0, u)) == len(survey.places(1)):
            row.append("Has rated everything")
        elif not survey.picks(u):
            row.append(f"The rest have under {survey.fewest} rating" + "s" * (survey.fewest != 1))
    return "Recommendations", lambda row, _: row >= 6, rows


def _ranking(survey):
    harshness, scores = survey.passes
    given = {i: survey.given(1, i) for i in survey.places(1)}
    averages = {i: mean(given[i]) for i in scores}
    spreads = {i: stdev(given[i]) for i in scores if len(given[i]) > 1}
    placed = [i for i in scores if len(given[i]) >= survey.fewest]
    counts = {i: len(given[i]) for i in given}
    by = {"score": scores, "average": averages, "spread": spreads, "count": counts}[survey.order]

    def place(i, figures):
        return 1 + sum(figures[j] > figures[i] for j in placed)

    rows = {}
    for row, i in enumerate(
        sorted(given, key=lambda i: (i not in placed, i not in scores, -by.get(i, -99))), 7
    ):
        rows[row, 1] = [place(i, scores) if i in placed else None, survey.movies[i], scores.get(i)]
        gained = place(i, averages) - place(i, scores) if i in placed else None
        rows[row, 5] = [averages.get(i), gained, counts[i], spreads.get(i)]
    for row, u in enumerate(sorted(harshness, key=lambda u: (not survey.given(0, u), harshness[u])), 7):
        rows[row, 12] = [survey.critics[u], len(survey.given(0, u)), harshness[u]]
    return "Ranking", lambda row, column: row >= 7 and column <= 14 and column != 4, rows


def _explain(survey):
    u, i = survey.pair
    steps = [survey.mean, survey.bias(0, u), survey.bias(1, i), survey.raw(u, i), survey.estimate(u, i)]
    steps.append(survey.ratings.get((u, i), "not rated"))
    rows = {(row, 2): [step] for row, step in enumerate(steps, 10)}
    for row, cell in ((10, "D4"), (11, f"G{u + 7}"), (12, f"P{i + 7}")):
        rows[row, 2].append(f"Biases!{cell}")
    return "Explain", lambda *_: False, {(4, 2): [survey.critics[u]], (5, 2): [survey.movies[i]], **rows}


def _details(survey):
    pairs = [(u, i) for u in survey.places(0) for i in survey.places(1)]
    rows = {
        (row, 1): [
            *(survey.critics[u], survey.movies[i], "Rated" if (u, i) in survey.ratings else "Predicted"),
            *(survey.ratings.get((u, i)), survey.mean, survey.bias(0, u), survey.bias(1, i)),
            *(survey.raw(u, i), survey.estimate(u, i), survey.flag(u, i)),
        ]
        for row, (u, i) in enumerate(pairs, 2)
    }
    return "Details", lambda row, column: row >= 2 and column <= 10, rows


EXPECTED = {
    "summary": _summary,
    "predictions": _predictions,
    "biases": _biases,
    "recommendations": _recommendations,
    "explain": _explain,
    "details": _details,
    "ranking": _ranking,
}


def overall_check(sheets):
    return sheets["Summary"][5, 1]

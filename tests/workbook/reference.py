"""The method worked in exact fractions, sharing no code with the product, and held against a workbook."""

import csv
import math
from dataclasses import dataclass, field
from fractions import Fraction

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

    @property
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
        return "few" if min(len(self.given(0, critic)), len(self.given(1, movie))) < self.few_below else None

    def picks(self, critic):
        unseen = [i for i in self.places(1) if (critic, i) not in self.ratings]
        allowed = [i for i in unseen if len(self.given(1, i)) >= self.fewest]
        return sorted(allowed, key=lambda movie: -self.raw(critic, movie))[: self.top]

    def left_out_misses(self):
        for pair, rating in self.ratings.items():
            others = {other: value for other, value in self.ratings.items() if other != pair}
            yield abs(
                rating - Survey(self.critics, self.movies, others, self.scale, self.damping).estimate(*pair)
            )


def mismatches(sheets, survey, parts=None):
    """Every cell that differs from the reference, including cells that should be empty and are not."""
    wrong = []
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
    return "Summary", lambda *_: False, {(row, 2): [figure] for row, figure in enumerate(figures, 9)}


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
    return "Biases", lambda row, column: row >= 7 and column <= 17, rows


def _recommendations(survey):
    rows = {}
    for u in survey.places(0):
        row = rows[6 + u, 1] = [survey.critics[u], len(survey.given(0, u))]
        for i in survey.picks(u):
            row += [survey.movies[i], survey.estimate(u, i), survey.raw(u, i)]
            row += [len(survey.given(1, i)), survey.flag(u, i)]
        if not survey.picks(u):
            row.append(
                "Has rated everything" if row[1] == len(survey.places(1)) else "Too few ratings to pick"
            )
    return "Recommendations", lambda row, column: row >= 6 and column <= 2 + 5 * survey.top, rows


def _explain(survey):
    u, i = survey.pair
    steps = [survey.mean, survey.bias(0, u), survey.bias(1, i), None, survey.raw(u, i), survey.estimate(u, i)]
    steps += [None, survey.ratings.get((u, i), "not rated")]
    rows = {(row, 2): [step] for row, step in enumerate(steps, 10)}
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
    return "Details", lambda row, column: row >= 2 and (column <= 10 or row > len(pairs) + 1), rows


def _accuracy(survey):
    if len(survey.ratings) < 2:
        return "Accuracy", lambda row, _: row >= 15, {}
    misses = list(survey.left_out_misses())
    errors = [math.sqrt(sum(miss**2 for miss in misses) / len(misses)), sum(misses) / len(misses)]
    return "Accuracy", lambda *_: False, {(17, 2): errors}


EXPECTED = {
    "summary": _summary,
    "predictions": _predictions,
    "biases": _biases,
    "recommendations": _recommendations,
    "explain": _explain,
    "details": _details,
    "accuracy": _accuracy,
}


def overall_check(sheets):
    return sheets["Summary"][5, 1]

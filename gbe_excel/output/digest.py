"""The answers of a run as plain text, for the terminal and the window to lay out."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from gbe_excel.core.numerals import as_displayed
from gbe_excel.models.picks import NO_MOVIE

if TYPE_CHECKING:
    from gbe_excel.pipeline import Report

_CONTENDERS_NAMED = 3


class Heading(NamedTuple):
    title: str
    is_numeric: bool = False


@dataclass(frozen=True)
class Digest:
    title: str
    columns: tuple[Heading, ...]
    rows: tuple[tuple[str, ...], ...]  # a row may end early; its last text then spans the rest
    remarks: tuple[str, ...]  # sentences to go below the rows
    example: str


def digest(report: Report, most: int = 20) -> Digest:
    """The ranking for a contest, or when nobody has a pick; otherwise the leading method's top picks."""
    if report.leads_with_ranking:
        return _ranking(report, most)
    model, ratings, nouns = report.model, report.model.ratings, report.provenance.nouns
    picks = report.leading.picks_of(np.arange(len(ratings.critics))[:most], 1, model.fewest)[:, 0]
    if (picks != NO_MOVIE).any() or (model.top_picks(1) != NO_MOVIE).any():
        return _picks(report, picks.tolist())
    is_full = len(ratings) == len(ratings.critics) * len(ratings.movies)
    why = "everything" if is_full else f"every {nouns.movie.one} with {_enough(report)}"
    return _ranking(report, most, f"No {nouns.critic.one} gets a pick: each has rated {why}.")


def _picks(report: Report, picks: list[int]) -> Digest:
    ratings, nouns = report.model.ratings, report.provenance.nouns
    method = "personalized" if report.leading is not report.model else "textbook"
    columns = (
        Heading(nouns.critic.title),
        Heading("Top pick"),
        Heading("Estimate", True),
        Heading("Raw", True),
        Heading("Few ratings"),
    )
    rows = tuple(
        (ratings.critics[critic], *_pick(report, critic, movie)) for critic, movie in enumerate(picks)
    )
    remarks = _more(
        len(ratings.critics) - len(rows), "Recommendations" if method == "textbook" else "Personalized"
    )
    if method == "personalized":
        remarks += ("This method predicted hidden ratings measurably better than the textbook estimate.",)
    return Digest(f"Top picks, by the {method} estimate", columns, rows, remarks, _worked_example(report))


def _pick(report: Report, critic: int, movie: int) -> tuple[str, ...]:
    ratings, nouns = report.model.ratings, report.provenance.nouns
    if movie == NO_MOVIE and ratings.critic_counts[critic] == len(ratings.movies):
        return ("(has rated everything)",)
    if movie == NO_MOVIE:
        return (f"(has rated every {nouns.movie.one} with {_enough(report)})",)
    raw = report.leading.estimate(np.array([critic]), np.array([movie]))
    counts = ((nouns.critic, ratings.critic_counts[critic]), (nouns.movie, ratings.movie_counts[movie]))
    few = ", ".join(f"{noun.one} has {count}" for noun, count in counts if count < report.settings.few_below)
    return ratings.movies[movie], _figure(ratings.scale.limit(raw)[0]), _figure(raw[0]), few


def _ranking(report: Report, most: int, *remarks: str) -> Digest:
    ratings, nouns, settings = report.model.ratings, report.provenance.nouns, report.settings
    ranking = report.model.ranked(settings.harshness_damping, settings.fewest_to_recommend)
    figures = {"Score": ranking.score, "Margin": ranking.margin, "Average": ranking.average}
    if np.isnan(ranking.margin).all():
        del figures["Margin"]
    columns = (
        Heading("Place", True),
        Heading(nouns.movie.title),
        *(Heading(title, True) for title in (*figures, "Ratings")),
    )
    shown = ranking.order[:most]
    rows = tuple(
        (
            _figure(ranking.place[movie], 0),
            ratings.movies[movie],
            *(_figure(values[movie]) for values in figures.values()),
            f"{ratings.movie_counts[movie]:,}",
        )
        for movie in shown.tolist()
    )
    remarks = (*_more(len(ratings.movies) - len(rows), "Ranking"), *remarks)
    if not ranking.is_placed[shown].all():
        remarks += (f"A place takes {_enough(report)}.",)
    if len(ranking.contenders) > 1 and len(ratings.critics) > 1:
        named = [ratings.movies[movie] for movie in ranking.contenders[:_CONTENDERS_NAMED]]
        others = len(ranking.contenders) - len(named)
        remarks += (f"Too close to call: {', '.join(named)}{f' and {others:,} more' if others else ''}.",)
    title = f"Ranking, corrected for harsh and generous {nouns.critic.many}"
    return Digest(
        title if len(ratings.critics) > 1 else "Ranking", columns, rows, remarks, _worked_example(report)
    )


def _worked_example(report: Report) -> str:
    model, ratings, (critic, movie) = report.model, report.model.ratings, report.example
    biases = model.critic_bias[ratings.critics.index(critic)], model.movie_bias[ratings.movies.index(movie)]
    terms = "".join(f" {'−' if bias < 0 else '+'} {as_displayed(abs(bias), 6)}" for bias in biases)
    raw = model.mean + biases[0] + biases[1]
    shown = min(max(raw, ratings.scale.low), ratings.scale.high)
    limit = f", limited to {shown:g}" if abs(raw - shown) > 1e-10 else ""
    worked = f"{as_displayed(model.mean, 6)}{terms} = {as_displayed(raw, 6)}"
    return f"{critic}, {movie}: μ + b_u + b_i = {worked}{limit}"


def _enough(report: Report) -> str:
    fewest = max(int(np.ceil(report.settings.fewest_to_recommend)), 1)
    return "a rating" if fewest == 1 else f"{fewest:,} or more ratings"


def _more(count: int, sheet: str) -> tuple[str, ...]:
    return (f"And {count:,} more, on the {sheet} sheet.",) if count else ()


def _figure(number: float, decimals: int = 2) -> str:
    return "" if np.isnan(number) else as_displayed(number, decimals)

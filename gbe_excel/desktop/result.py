"""What the window shows of a finished run: plain values, so that the model itself can be let go."""

from __future__ import annotations

import math
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from gbe_excel.core.provenance import Provenance
    from gbe_excel.models.base import Model
    from gbe_excel.pipeline import Report

PREVIEW_CRITICS, PREVIEW_MOVIES = 30, 24
MOST_NOTES = 6

Kind = Literal["rated", "estimate", "limited"]


class Cell(NamedTuple):
    text: str
    kind: Kind


@dataclass(frozen=True)
class Preview:
    """The top left corner of the filled grid."""

    corner: str
    critics: list[str]
    movies: list[str]
    rows: list[list[Cell]]
    all_critics: int
    all_movies: int


@dataclass(frozen=True)
class Result:
    output: Path
    whereabouts: str  # a sentence on where the output went and why
    figures: dict[str, str]
    provenance: Provenance
    notes: list[str]
    preview: Preview

    @classmethod
    def of(cls, report: Report, whereabouts: str) -> Result:
        ratings = report.model.ratings
        critics, movies = len(ratings.critics), len(ratings.movies)
        figures = {
            "Critics": f"{critics:,}",
            "Movies": f"{movies:,}",
            "Ratings": f"{len(ratings):,}",
            "Blanks": f"{critics * movies - len(ratings):,}",
            "Mean (μ)": _two_decimals(report.model.mean),
            "Scale": str(ratings.scale),
        }
        preview = _preview(report.model, report.provenance.critic_header)
        assert report.output  # the window makes no dry runs
        return cls(report.output, whereabouts, figures, report.provenance, _notes(report), preview)


def _notes(report: Report) -> list[str]:
    notes = [str(note) for note in report.provenance.notes if note.matters]
    if len(notes) > MOST_NOTES:
        notes[MOST_NOTES - 1 :] = [f"{len(notes) - MOST_NOTES + 1:,} more are on the workbook's Notes sheet."]
    return [*report.shortened, *notes]


def _preview(model: Model, corner: str) -> Preview:
    import numpy as np

    ratings = model.ratings
    given = ratings.grid(0, PREVIEW_CRITICS)[:, :PREVIEW_MOVIES]
    height, width = given.shape
    raw = model.estimate(np.arange(height)[:, None], np.arange(width))
    rows = [list(map(_cell, *row)) for row in zip(given, raw, ratings.scale.limit(raw), strict=True)]
    critics, movies = ratings.critics, ratings.movies
    return Preview(corner, critics[:height], movies[:width], rows, len(critics), len(movies))


def _cell(rating: float, raw: float, limited: float) -> Cell:
    if not math.isnan(rating):
        return Cell(f"{rating:g}", "rated")
    return Cell(_two_decimals(limited), "estimate" if math.isclose(raw, limited) else "limited")


def _two_decimals(number: float) -> str:
    from gbe_excel.core.numerals import as_displayed  # brings NumPy, which the window must not wait for

    return as_displayed(number, 2)

"""Seeded tables to test with, and the shortest way from one to a workbook."""

import random

import numpy as np

from gbe_excel.core.nouns import Nouns
from gbe_excel.core.provenance import Provenance
from gbe_excel.core.ratings import Ratings, Scale
from gbe_excel.core.stored import Settings
from gbe_excel.models.baseline import Baseline
from gbe_excel.models.evaluation import assess
from gbe_excel.workbook import build
from gbe_excel.workbook.content import Content
from gbe_excel.workbook.xlsx.package import write_package
from tests.workbook.reference import Survey

AWKWARD_NAMES = [
    *("MARSH", "M*A*S*H", ">Why?", "1917", "007", "7", "=1+1", "a~b", "TRUE", "#N/A", "Total Recall", "NA"),
    *('Say "Hi" & <go>', "O'Brien", "https://example.com/x", "{=A1}", "千と千尋の神隠し", "100%s", "B2", "?"),
    "Dr. Strangelove or: How I Learned to Stop Worrying and Love the Bomb",
]


def random_survey(seed, critics, movies, density=0.6, marks=(1, 2, 3, 4, 5), awkward=False, **settings):
    rng = random.Random(seed)
    names = [
        rng.sample(AWKWARD_NAMES, count) if awkward else [f"{noun} {n + 1}" for n in range(count)]
        for noun, count in (("Critic", critics), ("Movie", movies))
    ]
    pairs = [(u, i) for u in range(critics) for i in range(movies) if rng.random() < density] or [(0, 0)]
    pair = rng.randrange(critics), rng.randrange(movies)
    return Survey(*names, {pair: rng.choice(marks) for pair in pairs}, pair=pair, **settings)


def survey_with_taste(seed=5, critics=60, movies=24):
    """Two camps that like opposite halves of the movies."""
    survey = random_survey(seed, critics, movies, 0.7, marks=(0, 1))
    survey.ratings = {
        (u, i): noise + (4 if u % 2 == i % 2 else 1) for (u, i), noise in survey.ratings.items()
    }
    return survey


def content_of(survey, with_models=True, nouns=None, **more):
    grid = np.full((len(survey.critics), len(survey.movies)), np.nan)
    for pair, rating in survey.ratings.items():
        grid[pair] = rating
    ratings, nouns = (
        Ratings.from_grid(survey.critics, survey.movies, grid, Scale(*survey.scale)),
        nouns or Nouns(),
    )
    evaluation, personalized = assess(ratings, nouns) if with_models else (None, None)
    settings = Settings(
        *survey.damping, survey.fewest, survey.few_below, survey.top, survey.harshness_damping, survey.order
    )
    provenance = Provenance("survey.csv", "Made for a test.", "wide", nouns=nouns)
    return Content(
        Baseline(ratings, *survey.damping),
        settings,
        provenance,
        survey.pair,
        personalized,
        evaluation,
        **more,
    )


def save(content, path):
    with path.open("wb") as file:
        write_package(file, build(content), lambda share: None)
    return path


def write(survey, path, **more):
    return save(content_of(survey, **more), path)


SURVEYS = {
    "sample": Survey.sample(),
    "ties": random_survey(1, 9, 8, 0.4, marks=(4, 5), top=8),
    "empty critics and movies": random_survey(2, 10, 9, 0.1),
    "one row": random_survey(3, 1, 7),
    "one column": random_survey(4, 7, 1),
    "one rating": random_survey(5, 1, 1),
    "nothing to fill": random_survey(6, 4, 3, 1),
    "all ratings equal": random_survey(7, 5, 5, marks=(3,)),
    "awkward names": random_survey(8, 21, 21, 0.3, awkward=True),
    "decimals out of ten, damped": random_survey(
        9, 8, 6, marks=(0, 0.1, 3.3, 7.7, 9.9, 10), scale=(0, 10), damping=(2.5, 1), fewest=5, few_below=5
    ),
    "negative scale": random_survey(
        10, 6, 6, marks=(-10, -8, -3, 4), scale=(-10, 10), top=1, order="spread", harshness_damping=0
    ),
    "a critic who averages 0": Survey(
        ["Al", "Bo", "Cy"],
        ["Up", "Heat", "Jaws"],
        {(0, 0): -2, (0, 1): 2, (1, 0): 1, (2, 2): -1},
        scale=(-2, 2),
    ),
    "a score of 4.475": Survey(
        [f"C{u}" for u in range(40)], ["Up"], {(u, 0): 4 + (u < 19) for u in range(40)}
    ),
    "more names than a chart shows": random_survey(11, 45, 3),
    "every column of workings": random_survey(12, 3, 45),
}

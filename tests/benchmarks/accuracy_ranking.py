"""How near each way of ranking comes to the truth in simulated contests, and how honest our margins are."""

import numpy as np

from gbe_excel.models.baseline import Baseline
from gbe_excel.models.ranking import Ranking
from gbe_excel.models.regularized import Regularized
from tests.models.contests import PANELS, contest, coverage, rank_correlation

SEEDS = range(1000, 1300)
HARSHNESS = (0.2, 1.0)


def z_scores(ratings):
    grid = ratings.grid()[ratings.critic_counts > 0]
    centred = grid - np.nanmean(grid, axis=1, keepdims=True)
    return np.nanmean(centred / np.maximum(np.nanstd(centred, axis=1, keepdims=True), 1e-9), axis=0)


def minus_critic_bias(ratings):
    return np.nanmean(ratings.grid() - Baseline(ratings).critic_bias[:, None], axis=0)


METHODS = {
    "Plain average": lambda ratings: Baseline(ratings).movie_bias,
    "Average minus the textbook b_u": minus_critic_bias,
    "Average z-score": z_scores,
    "`regularized` b_i": lambda ratings: Regularized(ratings).movie_bias,
    "`ranking()`": lambda ratings: Ranking(ratings).score,
}


def ranking_rows():
    contests = [[contest(panels, seed, level) for seed in SEEDS for level in HARSHNESS] for panels in PANELS]

    def means(measure):
        return [np.mean([measure(ratings, merit) for ratings, merit in column]) for column in contests]

    for name, method in METHODS.items():
        correlations = means(lambda ratings, merit, method=method: rank_correlation(method(ratings), merit))
        yield name, [f"{correlation:.3f}" for correlation in correlations]
    shares = {
        "True scores inside the 95% margin": lambda ratings, merit: coverage(Ranking(ratings), merit),
        "True winner placed first": lambda ratings, merit: merit.argmax() == Ranking(ratings).order[0],
        "True winner too close to call, or first": lambda ratings, merit: (
            merit.argmax() in Ranking(ratings).contenders
        ),
    }
    for name, measure in shares.items():
        yield name, [f"{share:.1%}" for share in means(measure)]

"""How likely a critic is to choose a movie, so that picks are not all gems that they would never try.

    merit = the chance of choosing × the chance of liking

The first comes from a smoothed copy of the who-liked-what matrix, and the second from the estimate.
"""

import numpy as np

from gbe_excel.core.ratings import Codes, Floats, Ratings
from gbe_excel.models.picks import NO_MOVIE, Products, picks_by_own_order, usual_fewest
from gbe_excel.models.ranking import student_t
from gbe_excel.models.regularized import rating_unit
from gbe_excel.models.taste.algebra import column_sums, singular_vectors
from gbe_excel.models.taste.fit import Fit
from gbe_excel.models.taste.pairs import Pairs
from gbe_excel.models.taste.training import Rehearsal

_FEWEST_MOVIES = 50  # anyone can look through a shorter list, and needs to know only what they would like
_MOST_AXES, _NAMES_PER_AXIS, _POWER_ROUNDS = 128, 4, 6
_CRITIC_DISCOUNT, _MOVIE_DISCOUNT = 0.35, 0.15  # a rating counts each of its two counts to minus this power
# In standard deviations of the ratings:
_ENTHUSIASM_WIDTH = 0.65  # how gradually a rating turns from a mere choice into a liked one
_LIKED_ABOVE, _LIKING_WIDTH = 0.2, 0.2  # where, above μ, liking begins, and how gradually
_TRIED_PICKS, _TRIED_CRITICS = 10, 1_000
_KEPT_LEAD = 0.5  # how much of the best possible lead over μ weighed picks must keep


class Choosing:
    """`chances` are rough, and compare movies for one critic only. Thinly rated movies have none.

    A rating of movie j raises the chance of movie i in proportion to its strength × likeness_j · likeness_i.
    """

    def __init__(self, ratings: Ratings) -> None:
        self._ratings = ratings
        pairs = Pairs(ratings.critic_codes, ratings.movie_codes, (len(ratings.critics), len(ratings.movies)))
        critic_weights = (ratings.critic_counts + 1) ** -_CRITIC_DISCOUNT
        movie_weights = (ratings.movie_counts + 1) ** -_MOVIE_DISCOUNT
        standardized = (ratings.values - own_means(ratings)) / rating_unit(ratings)
        enthusiasm = (1 + np.tanh(standardized / (2 * _ENTHUSIASM_WIDTH))) / 2
        self.strengths: Floats = enthusiasm * critic_weights[pairs.rows] * movie_weights[pairs.columns]

        popular = np.flatnonzero(ratings.movie_counts >= usual_fewest(ratings))
        names = min(int(np.count_nonzero(ratings.critic_counts)), len(popular))
        matrix = pairs.matrix(self.strengths.astype(np.float32))[:, popular]
        axes = min(names // _NAMES_PER_AXIS + 1, _MOST_AXES)
        critics, movies = singular_vectors(matrix, axes, _POWER_ROUNDS)
        # An axis counts by as much as it stands out from the weakest one, which is taken for noise.
        sizes = np.sqrt(column_sums(np.square(movies)))
        shares = np.sqrt(np.maximum(1 - sizes[-1] / sizes, 0))
        self.likeness = np.zeros((len(ratings.movies), len(sizes)), np.float32)
        self.likeness[popular] = movies * (shares / sizes)
        self.chances = Products(critics * shares, self.likeness / movie_weights[:, None].astype(np.float32))

    def picks(self, fit: Fit, critics: Codes, n: int, fewest: float) -> Codes:
        ratings = self._ratings
        log_odds = fit.products(_liked_from(ratings), _LIKING_WIDTH * rating_unit(ratings))
        return picks_by_own_order(ratings, critics, log_odds, n, fewest, self.chances)


def choosing_helps(rehearsal: Rehearsal) -> bool:
    """Whether weighed picks find clearly more of the hidden liked ratings, and are surely still well liked.

    The second test is for assigned movies. A judge's room is easy to predict, but says nothing of liking.
    """
    known, hidden, fit = rehearsal.plain.ratings, rehearsal.hidden, rehearsal.fit
    if np.count_nonzero(known.movie_counts) < _FEWEST_MOVIES:
        return False
    critics = np.flatnonzero(hidden.critic_counts)
    critics = critics[:: -(-len(critics) // _TRIED_CRITICS)]
    asked = _TRIED_PICKS, usual_fewest(known)
    plain = _later_ratings(hidden, critics, picks_by_own_order(known, critics, fit.products(), *asked))
    weighed = _later_ratings(hidden, critics, Choosing(known).picks(fit, critics, *asked))
    more_hits = (weighed >= _liked_from(known)).sum(axis=1) - (plain >= _liked_from(known)).sum(axis=1)
    # How far above μ picks can hope to be rated: as far as the best tenth of the hidden ratings' estimates.
    estimates = np.sort(fit.estimate(hidden.critic_codes, hidden.movie_codes))
    best_lead = estimates[-len(estimates) // 10 :].mean() - known.mean
    leads = weighed[~np.isnan(weighed)] - known.mean
    return _is_surely_positive(more_hits) and _is_surely_positive(leads - _KEPT_LEAD * best_lead)


def _is_surely_positive(values: Floats) -> bool:
    """Whether the mean lies above 0 by more than its 95% margin."""
    count = len(values)
    return count > 2 and bool(values.mean() > student_t(count - 1) * values.std(ddof=1) / count**0.5)


def own_means(ratings: Ratings) -> Floats:
    """For each rating, the mean of its critic's ratings."""
    critics = ratings.critic_codes
    return np.bincount(critics, ratings.values)[critics] / ratings.critic_counts[critics]


def _liked_from(ratings: Ratings) -> float:
    return ratings.mean + _LIKED_ABOVE * rating_unit(ratings)


def _later_ratings(hidden: Ratings, critics: Codes, picks: Codes) -> Floats:
    """The hidden rating of each pick, and NaN where there is none."""
    width = len(hidden.movies)
    cells, wanted = hidden.critic_codes * width + hidden.movie_codes, critics[:, None] * width + picks
    rows = np.minimum(np.searchsorted(cells, wanted), len(cells) - 1)
    return np.where((cells[rows] == wanted) & (picks != NO_MOVIE), hidden.values[rows], np.nan)

from dataclasses import replace
from fractions import Fraction
from statistics import mean

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse, stats

from gbe_excel.core.nouns import Noun, Nouns
from gbe_excel.core.ratings import Scale
from gbe_excel.models import METHODS, fit_method
from gbe_excel.models.picks import usual_fewest
from gbe_excel.models.ranking import PASSES, Ranking, student_t
from tests.models.contests import PANELS, contest, coverage, rank_correlation
from tests.models.tables import BLANK, DEGENERATE, from_grid, planted, sample, seeded, small_tables

pytestmark = pytest.mark.filterwarnings("error")


def exact_scores(ratings, damping):
    cells = list(zip(ratings.critic_codes, ratings.movie_codes, map(Fraction, ratings.values), strict=True))
    harshness = dict.fromkeys(ratings.critic_codes, 0)
    for _ in range(PASSES + 1):
        scores = {i: mean(r - harshness[u] for u, j, r in cells if j == i) for i in set(ratings.movie_codes)}
        surpluses = {u: [r - scores[i] for v, i, r in cells if v == u] for u in harshness}
        harshness = {u: sum(surplus) / (len(surplus) + damping) for u, surplus in surpluses.items()}
    return scores


def test_the_samples_scores_are_near_their_limit():
    assert Ranking(sample()).score == pytest.approx([4.356, 4.438, 3.760, 3.855, 2.861, 4.175], abs=0.006)


@seeded
@given(small_tables(side=5), st.sampled_from([0, 2, 7]), st.integers(0, 3))
def test_scores_places_and_order_follow_exact_fractions(ratings, damping, fewest):
    ranking, scores = Ranking(ratings, damping, fewest), exact_scores(ratings, damping)
    placed = {movie: score for movie, score in scores.items() if ratings.movie_counts[movie] >= fewest}
    movies = range(len(ratings.movies))
    places = [1 + sum(s > placed[m] for s in placed.values()) if m in placed else np.nan for m in movies]
    np.testing.assert_allclose(ranking.score, [float(scores.get(movie, np.nan)) for movie in movies])
    np.testing.assert_array_equal(ranking.place, places)
    assert ranking.order.tolist() == sorted(movies, key=lambda m: (m not in placed, -scores.get(m, -99)))


def test_an_entry_that_drew_the_harsh_judge_overtakes():
    ranking = Ranking(from_grid([[4, BLANK, 1, 1, 1], [BLANK, 5, 5, 5, 5]]))
    assert ranking.plain_place.tolist() == [2, 1, 3, 3, 3]
    assert ranking.place.tolist() == [1, 2, 3, 3, 3]
    assert ranking.harshness[0] < 0 < ranking.harshness[1]


def test_rounding_error_breaks_no_tie():
    ranking = Ranking(from_grid([[0.1, 0.3, 0], [0.2, 0.2, 0], [0.3, 0.1, 0]], Scale(0, 1)))
    assert ranking.average[0] != ranking.average[1]
    assert ranking.place.tolist() == ranking.plain_place.tolist() == [1, 1, 3]


@pytest.mark.parametrize("method", METHODS)
def test_the_frame_obeys_the_models_settings(method):
    model = fit_method(sample(), method)
    model.fewest, model.harshness_damping = 10, 1e12
    frame = model.ranking()
    assert list(frame) == ["place", "movie", "score", "average", "ratings", "spread", "margin"]
    assert frame.place.tolist() == [1, 2, 3, 4, pd.NA, pd.NA]
    assert frame.movie.tolist()[3:] == ["Frozen", "Deadpool", "PitchPerfect2"]
    table = pd.DataFrame(model.ratings.grid(), columns=model.ratings.movies)[frame.movie]
    expected = np.column_stack([table.mean(), table.mean(), table.count(), table.std()])
    np.testing.assert_allclose(frame[["score", "average", "ratings", "spread"]], expected)


def test_agreement_leaves_the_critics_own_rating_out():
    ratings, _ = contest("random", seed=0)
    ranking, grid = Ranking(ratings), ratings.grid()
    corrected = pd.DataFrame(grid - ranking.harshness[:, None])
    expected = [pd.Series(row).corr(corrected.drop(judge).mean()) for judge, row in enumerate(grid)]
    assert ranking.agreement == pytest.approx(expected)


def test_agreement_needs_three_shared_ratings_that_vary():
    grid = [[1, 2, 5, BLANK], [1, 3, 4, BLANK], [3, 3, 3, BLANK], [BLANK, 1, 5, 2]]
    assert np.isnan(Ranking(from_grid(grid)).agreement).tolist() == [False, False, True, True]


@pytest.mark.parametrize("harshness", [0.2, 1.0])
@pytest.mark.parametrize("panels", PANELS)
def test_margins_hold_the_truth_about_95_times_in_100(panels, harshness):
    contests = (contest(panels, seed, harshness) for seed in range(60))
    assert 0.93 < np.mean([coverage(Ranking(ratings), merit) for ratings, merit in contests]) < 0.97


@pytest.mark.parametrize(("panels", "least_gain"), [("random", 0.02), ("rooms", 0), ("tracks", 0)])
def test_the_correction_beats_plain_averages(panels, least_gain):
    gains = []
    for ratings, merit in (contest(panels, seed) for seed in range(60)):
        ranking = Ranking(ratings)
        gains.append(rank_correlation(ranking.score, merit) - rank_correlation(ranking.average, merit))
    assert np.mean(gains) > least_gain


@pytest.mark.parametrize("freedom", [2, 3, 5, 9, 30, 1000])
def test_student_t_is_near_the_exact_quantile(freedom):
    assert student_t(freedom) == pytest.approx(stats.t.ppf(0.975, freedom), rel=0.015)


def test_leaders_are_too_close_to_call_until_one_stands_clear():
    assert Ranking(sample()).contenders.tolist() == [1, 0, 5, 3, 2]
    assert Ranking(from_grid([[3, 5, 1], [2, 5, 1], [3, 5, 2], [3, 5, 1]])).contenders.tolist() == [1]
    assert Ranking(from_grid([[5, 5, 1]] * 3)).contenders.tolist() == [0, 1]


def test_single_ratings_have_no_margin_and_rule_nobody_out():
    ranking = Ranking(from_grid([[5, 3, 1]]))
    assert np.isnan(ranking.margin).all()
    assert ranking.contenders.tolist() == [0, 1, 2]


@pytest.mark.parametrize("seed", range(10))
def test_groups_are_the_connected_components(seed):
    ratings, _ = planted(60, 80, filled=0.025, seed=seed)
    rated = sparse.csr_array(np.isfinite(ratings.grid()).astype(int))
    labels = sparse.csgraph.connected_components(rated.T @ rated)[1]
    expected = {frozenset(np.flatnonzero(labels == label)) for label in labels[ratings.movie_codes]}
    assert set(map(frozenset, Ranking(ratings).groups)) == expected


def test_groups_that_share_no_judge_are_named():
    ratings = from_grid([[1, 2, 3, 4, BLANK, BLANK], [BLANK] * 4 + [5, 4]])
    nouns = Nouns(Noun("judge", "judges"), Noun("entry", "entries"))
    assert Ranking(ratings).groups_warning(nouns) == (
        "The entries fall into 2 groups that share no judge, so places can be compared only within a group: "
        "(m3, m2, m1 and 1 more); (m4, m5)."
    )
    assert Ranking(DEGENERATE["nothing in common"]).groups_warning(nouns).endswith(") and 102 more.")
    assert Ranking(ratings, fewest=2).groups_warning(nouns) == Ranking(sample()).groups_warning(nouns) == ""


@pytest.mark.parametrize("name", DEGENERATE)
def test_degenerate_tables_place_every_rated_movie(name):
    ranking = Ranking(DEGENERATE[name])
    assert ranking.frame().place.notna().sum() == np.count_nonzero(ranking.ratings.movie_counts)
    assert ranking.place[ranking.contenders[0]] == 1
    assert not np.isinf([*ranking.margin, *ranking.agreement, *ranking.spread]).any()


def test_the_scale_changes_no_place():
    ratings, _ = contest("rooms", seed=1)
    moved = replace(ratings, values=ratings.values * 0.1 + 1000, scale=Scale(1000.1, 1001))
    assert Ranking(moved).place.tolist() == Ranking(ratings).place.tolist()
    assert Ranking(moved).margin == pytest.approx(Ranking(ratings).margin * 0.1)


@pytest.mark.parametrize(
    ("counts", "fewest"),
    [([0, 1, 1], 1), ([3, 5, 5, 5], 2), ([1] * 50 + [30, 45, 60], 15), ([200, 200], 20)],
    ids=["never an unrated movie", "a contest", "a long tail", "at most twenty"],
)
def test_the_usual_fewest_ratings(counts, fewest):
    grid = np.where(np.arange(max(counts))[:, None] < counts, 3, BLANK)
    assert usual_fewest(from_grid(grid)) == fewest

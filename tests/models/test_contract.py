"""What holds for every method."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from gbe_excel.core.ratings import Scale
from gbe_excel.errors import InputError
from gbe_excel.models import METHODS, fit_method
from tests.models.tables import BLANK, DEGENERATE, every_pair, from_grid, planted, sample

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(scope="module", params=METHODS)
def method(request):
    return request.param


@pytest.fixture(scope="module")
def model(method):
    return fit_method(planted(60, 40)[0], method)


def test_two_names_give_a_float_and_sequences_an_array(model):
    one = model.predict("c3", "m7")
    assert type(one) is float
    assert one == model.estimate(np.array(3), np.array(7))
    assert model.predict(["c3", "c4"], pd.Series(["m7", "m1"])).tolist() == [one, model.predict("c4", "m1")]
    assert model.predict("c3", np.array(["m7", "m7"])).tolist() == [one, one]
    assert model.predict(iter(["c3"]), "m7").tolist() == [one]
    assert model.predict([], []).shape == (0,)


def test_sequences_must_be_equally_long(model):
    with pytest.raises(InputError, match="2 critics and 3 movies"):
        model.predict(["c1", "c2"], ["m1", "m2", "m3"])


def test_predictions_are_limited_to_the_scale_unless_asked(method):
    ratings = replace(planted(60, 40)[0], scale=Scale(2.9, 3.1))
    model = fit_method(ratings, method)
    raw = model.predict("c0", ratings.movies, clip=False)
    assert raw.max() > 3.1
    assert model.predict("c0", ratings.movies).tolist() == raw.clip(2.9, 3.1).tolist()


def test_numeric_ids_find_their_text(method):
    ratings = replace(from_grid([[1, 5], [2, BLANK]]), critics=["9", "007"], movies=["1917", "2.5"])
    model = fit_method(ratings, method)
    assert model.predict(9, 1917) == model.predict(np.int64(9), 1917.0) == model.predict("9", "1917")
    assert model.movie_code(2.5) == model.critic_code("007") == 1
    with pytest.raises(InputError):
        model.critic_code(7)


def test_an_unknown_name_raises_and_suggests_near_ones(method):
    model = fit_method(sample(), method)
    with pytest.raises(InputError, match=r"no critic called 'param'\. Did you mean 'Param'"):
        model.predict("param", "Frozen")
    with pytest.raises(InputError, match=r"no movie called 'Star'\. Did you mean 'StarWarsForce'"):
        model.movie_code("Star")
    with pytest.raises(InputError, match=r"no critic called 'Zzz'\.$"):
        model.recommend("Zzz")


def test_an_unknown_name_can_count_as_bias_zero(model):
    estimates = model.predict(["?", "c2", "?", "c2"], ["m5", "?", "?", "m5"], strict=False)
    expected = model.mean + np.array([model.movie_bias[5], model.critic_bias[2], 0])
    assert estimates == pytest.approx([*expected, model.predict("c2", "m5")])


def test_a_name_without_ratings_is_like_an_unknown_one(method):
    model = fit_method(DEGENERATE["empty rows and columns"], method)
    assert model.predict("c0", "m5") == pytest.approx(model.predict("?", "m5", strict=False))
    assert model.predict("c5", "m0") == pytest.approx(model.predict("c5", "?", strict=False))


@pytest.mark.parametrize(("n", "fewest"), [(1, 0), (5, 30), (25, 0), (45, 0), (3, 1000)])
def test_picks_are_the_best_unrated_movies(model, n, fewest):
    ratings = model.ratings
    estimates = model.estimate(*every_pair(ratings))
    allowed = np.isnan(ratings.grid()) & (ratings.movie_counts >= fewest)
    for picks, row, open_to_critic in zip(model.top_picks(n, fewest), estimates, allowed, strict=True):
        best = [movie for movie in np.argsort(-row) if open_to_critic[movie]]
        assert picks.tolist() == (best + [-1] * n)[:n]


def test_recommend_lists_the_picks_of_one_several_or_all(model):
    everyone = model.recommend(n=2)
    assert everyone.movie.tolist() == [model.ratings.movies[code] for code in model.top_picks(2).ravel()]
    assert everyone["rank"].tolist() == [1, 2] * 60
    assert everyone.estimate.tolist() == pytest.approx(model.predict(everyone.critic, everyone.movie))
    assert model.recommend("c1", 2).equals(everyone[2:4].reset_index(drop=True))
    assert model.recommend(["c1", "c0"], 2).equals(everyone.iloc[[2, 3, 0, 1]].reset_index(drop=True))


def test_recommend_stops_when_no_movie_is_left(method):
    model = fit_method(sample(), method)
    assert model.recommend("Charley").empty
    assert len(model.recommend(n=10**12)) == 35


@pytest.mark.parametrize("n", [0, -1, 2.5, "3"])
def test_recommend_refuses_a_senseless_count(model, n):
    with pytest.raises(InputError, match="whole number"):
        model.recommend("c0", n)


def test_a_second_fit_is_identical(model, method):
    pairs = every_pair(model.ratings)
    assert np.array_equal(fit_method(model.ratings, method).estimate(*pairs), model.estimate(*pairs))


@pytest.mark.parametrize(("stretch", "shift"), [(25, -25), (0.001, 0), (3, -1000)])
def test_the_scale_makes_no_difference(model, method, stretch, shift):
    ratings, pairs = model.ratings, every_pair(model.ratings)
    scale = Scale(*(stretch * end + shift for end in ratings.scale))
    rescaled = fit_method(replace(ratings, values=stretch * ratings.values + shift, scale=scale), method)
    assert (rescaled.estimate(*pairs) - shift) / stretch == pytest.approx(model.estimate(*pairs), abs=0.01)


@pytest.mark.parametrize("name", DEGENERATE)
def test_degenerate_tables_give_finite_estimates(method, name):
    ratings = DEGENERATE[name]
    model = fit_method(ratings, method)
    assert model.mean == ratings.mean
    assert np.isfinite(model.estimate(*every_pair(ratings))).all()
    assert (model.top_picks(1, 0)[:, 0] >= 0).tolist() == (
        ratings.critic_counts < len(ratings.movies)
    ).tolist()


def test_an_unknown_method_is_refused():
    with pytest.raises(InputError, match="baseline, regularized, personalized"):
        fit_method(sample(), "svd")


def test_small_tables_need_neither_scipy_nor_pandas():
    script = """
import sys, numpy
from gbe_excel.models import METHODS, fit_method
from gbe_excel.core.ratings import Ratings, Scale
ratings = Ratings.from_grid([*"abcdefghij"], [*"qrstuvwxyz"], 1 + numpy.eye(10), Scale(1, 5))
for method in METHODS:
    fit_method(ratings, method).top_picks(3)
print(sorted({"scipy", "pandas"} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"


def test_picks_rest_on_evidence_unless_the_setting_is_lowered(method):
    grid = planted(60, 40)[0].grid()
    grid[:, :2] = BLANK
    grid[0, 1] = 16
    model = fit_method(from_grid(grid, Scale(-10, 16)), method)
    assert not {"m0", "m1"} & set(model.recommend(n=40).movie)
    model.fewest = 0
    assert {"m0", "m1"} <= set(model.recommend(n=40).movie)

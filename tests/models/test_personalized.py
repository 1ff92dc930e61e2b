from dataclasses import replace

import numpy as np
import pytest

from gbe_excel.models import personalized
from gbe_excel.models import picks as picking
from gbe_excel.models.personalized import Personalized
from gbe_excel.models.regularized import Regularized
from gbe_excel.models.taste import pairs
from gbe_excel.models.taste.compression import MOST_DIMENSIONS, compress
from tests.models.tables import BLANK, DEGENERATE, error_on_blanks, every_pair, from_grid, planted, sample

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(scope="module")
def model():
    return Personalized(planted()[0])


@pytest.fixture(scope="module")
def two_camps():
    """Even critics love even movies and dislike odd ones; odd critics the reverse."""
    random = np.random.default_rng(0)
    agree = np.add.outer(np.arange(80), np.arange(20)) % 2 == 0
    grid = np.where(agree, 4, 1) + random.integers(0, 2, agree.shape)
    return Personalized(from_grid(np.where(random.random(agree.shape) < 0.6, grid, BLANK)))


@pytest.mark.parametrize(
    ("critics", "movies", "filled", "share_left"),
    [
        (40, 20, 0.7, 0.6),
        (200, 60, 0.5, 0.35),
        (3000, 12, 0.6, 0.6),
        (30, 2000, 0.4, 0.5),
        (1500, 1000, 0.02, 0.4),
    ],
    ids=["small", "medium", "tall", "wide", "sparse"],
)
def test_planted_taste_is_recovered(critics, movies, filled, share_left):
    ratings, truth = planted(critics, movies, filled=filled)
    model = Personalized(ratings)
    assert error_on_blanks(model, truth) < share_left * error_on_blanks(model.regularized, truth)
    assert 2 <= model.critic_factors.shape[1] <= 5


def test_a_wide_table_is_fitted_as_well_as_a_tall_one():
    wide, truth = planted(40, 6000, filled=0.3, rank=3)
    tall = from_grid(wide.grid().T, wide.scale)
    assert error_on_blanks(Personalized(wide), truth) == pytest.approx(
        error_on_blanks(Personalized(tall), truth.T), rel=0.03
    )


def test_ratings_without_noise_do_not_unsettle_the_fit():
    random = np.random.default_rng(0)
    truth = np.tile(random.choice([1.0, 5.0], 400, p=[0.8, 0.2]), (4, 1))
    ratings = from_grid(np.where(random.random(truth.shape) < 0.7, truth, BLANK))
    assert Personalized(ratings).estimate(ratings.critic_codes, ratings.movie_codes) == pytest.approx(
        ratings.values, abs=0.5
    )


def test_the_choice_of_movies_reveals_taste():
    """Each critic rates four movies, mostly of their own genre: too few to learn from the ratings alone."""
    random = np.random.default_rng(0)
    own_genre = np.equal.outer(np.arange(3000) % 4, np.arange(80) % 4)
    truth = 3 + random.normal(0, 0.5, (4, 80))[np.arange(3000) % 4]
    rated = random.random(truth.shape) < np.where(own_genre, 0.15, 0.017)
    model = Personalized(from_grid(np.where(rated, random.normal(truth, 1), BLANK)))
    assert error_on_blanks(model, truth) < 0.75 * error_on_blanks(model.regularized, truth)


@pytest.mark.parametrize(("critics", "movies"), [(20, 10), (60, 30), (400, 60)])
def test_noise_is_not_mistaken_for_taste(critics, movies):
    tables = [planted(critics, movies, rank=0, noise=0.8, seed=seed) for seed in range(10)]
    fits = [(Personalized(ratings), truth) for ratings, truth in tables]
    assert sum(model.critic_factors.shape[1] > 0 for model, _ in fits) <= 1
    for model, truth in fits:
        assert error_on_blanks(model, truth) < 1.05 * error_on_blanks(model.regularized, truth)


def test_the_sample_falls_back_to_the_regularized_biases():
    ratings = sample()
    model, everything = Personalized(ratings), every_pair(ratings)
    assert (model.critic_factors.shape, model.movie_factors.shape) == ((16, 0), (6, 0))
    assert np.array_equal(model.estimate(*everything), Regularized(ratings).estimate(*everything))
    assert model.because_of(np.array([0, 8]), np.array([1, 3])).tolist() == [-1, -1]


def test_the_estimate_and_its_range_can_be_recomputed_from_the_fitted_numbers(model):
    everything = every_pair(model.ratings)
    estimates = model.mean + np.add.outer(model.critic_bias, model.movie_bias)
    estimates += model.critic_factors @ model.movie_factors.T
    reach = model.range_multiplier * np.sqrt(np.add.outer(model.critic_variance, model.movie_variance))
    np.testing.assert_allclose(model.estimate(*everything), estimates, rtol=0, atol=1e-12)
    np.testing.assert_allclose(
        model.interval(*everything), [estimates - reach, estimates + reach], atol=1e-12
    )


def test_taste_averages_zero_so_that_the_biases_keep_their_meaning(model):
    assert np.abs(model.critic_factors.mean(axis=0)).max() < 1e-4
    assert np.abs(model.movie_factors.mean(axis=0)).max() < 1e-4
    assert model.critic_factors.std(axis=0) == pytest.approx(1, abs=0.1)


@pytest.mark.parametrize("rank", [0, 2])
@pytest.mark.parametrize("stars", [False, True])
def test_ranges_cover_four_fifths_of_unseen_ratings(rank, stars):
    ratings, _ = planted(500, 100, rank=rank, noise=0.7)
    if stars:
        ratings = from_grid(ratings.grid().round().clip(1, 5))
    held = np.random.default_rng(0).random(len(ratings)) < 0.3
    hidden = ratings.subset(held)
    low, high = Personalized(ratings.subset(~held)).interval(hidden.critic_codes, hidden.movie_codes)
    assert 0.77 < np.mean((low <= hidden.values) & (hidden.values <= high)) < 0.83


def test_a_critic_with_few_ratings_gets_a_wider_range():
    grid = planted()[0].grid()
    grid[0, 4:] = BLANK
    variance = Personalized(from_grid(grid)).critic_variance
    assert variance[0] > 1.5 * np.median(variance)


@pytest.mark.parametrize("rank", [0, 2])
def test_one_five_star_rating_does_not_top_the_lists(rank):
    grid = planted(rank=rank, noise=0.1)[0].grid().clip(1, 5)
    cult_film = np.append(5, np.full(len(grid) - 1, BLANK))
    model = Personalized(from_grid(np.column_stack([cult_film, grid])))
    assert 0 not in model.top_picks(3)
    assert "m0" not in set(model.recommend("c1", n=100).movie)


def test_picks_and_their_reasons_come_from_the_critics_own_camp(two_camps):
    grid, critics = two_camps.ratings.grid(), np.arange(80)
    critics = critics[[np.isnan(grid[critic, critic % 2 :: 2]).any() for critic in critics]]
    picks = two_camps.top_picks(1)[critics, 0]
    reasons = two_camps.because_of(critics, picks)
    assert (picks % 2 == critics % 2).all()
    assert (reasons >= 0).all()
    assert (grid[critics, reasons] >= 4).all()


def test_nothing_explains_a_movie_of_the_other_camp(two_camps):
    assert two_camps.because_of(np.array([0, 1]), np.array([1, 0])).tolist() == [-1, -1]
    assert two_camps.because_of(np.array([], int), np.array([], int)).shape == (0,)


def test_working_in_blocks_changes_nothing(model, monkeypatch):
    picks, critics = model.top_picks(3), np.repeat(np.arange(200), 3)
    reasons = model.because_of(critics, picks.ravel())
    monkeypatch.setattr(picking, "_BLOCK_CELLS", 1)
    monkeypatch.setattr(personalized, "_BLOCK_RATINGS", 50)
    assert np.array_equal(model.top_picks(3), picks)
    assert np.array_equal(model.because_of(critics, picks.ravel()), reasons)


def test_sparse_and_dense_arithmetic_agree(model, monkeypatch):
    monkeypatch.setattr(pairs, "_ALWAYS_DENSE_CELLS", 0)
    monkeypatch.setattr(pairs, "_NEVER_DENSE_CELLS", 0)
    everything = every_pair(model.ratings)
    np.testing.assert_allclose(
        Personalized(model.ratings).estimate(*everything), model.estimate(*everything), atol=0.01
    )


@pytest.mark.parametrize(("rank", "kept", "tolerance"), [(3, 3, 1e-4), (50, MOST_DIMENSIONS, 0.05)])
def test_compression_keeps_the_products_in_few_dimensions(model, rank, kept, tolerance):
    random, ratings = np.random.default_rng(0), model.ratings
    critics = np.tile(random.normal(size=(200, rank)) * 0.9 ** np.arange(rank), 2).astype(np.float32)
    movies = random.normal(size=(60, 2 * rank)).astype(np.float32)
    few_critics, few_movies = compress(
        pairs.Pairs(ratings.critic_codes, ratings.movie_codes, (200, 60)), critics, movies, 0.001
    )
    products = critics @ movies.T
    assert few_critics.shape[1] == few_movies.shape[1] == kept
    assert (few_critics @ few_movies.T - products).std() < tolerance * products.std()


@pytest.mark.parametrize("name", DEGENERATE)
def test_degenerate_tables_give_ranges_on_the_scale(name):
    ratings = DEGENERATE[name]
    low, high = Personalized(ratings).interval(*every_pair(ratings))
    assert ((ratings.scale.low <= low) & (low <= high) & (high <= ratings.scale.high)).all()


def test_fitting_leaves_the_ratings_alone(model):
    values = model.ratings.values.copy()
    values.flags.writeable = False
    assert np.array_equal(Personalized(replace(model.ratings, values=values)).critic_bias, model.critic_bias)

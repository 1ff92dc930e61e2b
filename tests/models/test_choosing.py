import numpy as np
import pytest

from gbe_excel.models.personalized import Personalized
from gbe_excel.models.picks import picks_by_own_order
from tests.models.tables import BLANK, from_grid, planted

pytestmark = pytest.mark.filterwarnings("error")
CRITICS, MOVIES, GENRES = 500, 400, 5
OWN_GENRE = np.equal.outer(np.arange(CRITICS) % GENRES, np.arange(MOVIES) % GENRES)


def stars(chances, liking, seed=0):
    random = np.random.default_rng(seed)
    grid = random.normal(3.2 + liking + random.normal(0, 0.6, chances.shape[1]), 0.6).round().clip(1, 5)
    return np.where(random.random(chances.shape) < chances, grid, BLANK)


@pytest.fixture(scope="module")
def fans():
    """Critics keep to their own genre, and like it a little more. The first has rated nothing."""
    grid = stars(np.where(OWN_GENRE, 0.3, 0.01), 0.3 * OWN_GENRE)
    grid[0] = BLANK
    return Personalized(from_grid(grid))


def picks_by_estimate(model, n):
    return picks_by_own_order(model.ratings, np.arange(CRITICS), model._fit.products(), n, model.fewest)


def test_free_choice_gives_picks_that_would_be_chosen_and_liked(fans):
    critics, picks, plain = np.arange(CRITICS)[:, None], fans.top_picks(3), picks_by_estimate(fans, 3)
    assert fans.weighs_choice
    assert OWN_GENRE[critics, plain].mean() < 0.7 < 0.95 < OWN_GENRE[critics, picks].mean()
    assert fans.estimate(critics, picks).mean() > fans.mean + 0.6


def test_each_weighed_pick_names_a_liked_movie_of_its_genre(fans):
    critics, picks = np.arange(1, CRITICS), fans.top_picks(1)[1:, 0]
    reasons = fans.because_of(critics, picks)
    assert (reasons >= 0).all()
    assert (fans.ratings.grid()[critics, reasons] >= 4).all()
    assert np.mean(reasons % GENRES == picks % GENRES) > 0.95


def test_weighed_picks_are_unrated_distinct_and_obey_the_fewest_ratings(fans):
    ratings, fewest = fans.ratings, np.median(fans.ratings.movie_counts)
    allowed = np.isnan(ratings.grid()) & (ratings.movie_counts >= fewest)
    for picks, open_to_critic in zip(fans.top_picks(MOVIES, fewest), allowed, strict=True):
        assert sorted(picks[picks >= 0]) == np.flatnonzero(open_to_critic).tolist()


def test_a_critic_with_no_history_gets_the_best_estimates(fans):
    assert fans.top_picks(5)[0].tolist() == picks_by_estimate(fans, 5)[0].tolist()


def test_recommend_lists_the_weighed_picks(fans):
    assert fans.recommend("c7").movie.tolist() == [f"m{movie}" for movie in fans.top_picks(3)[7]]


@pytest.mark.parametrize("seed", range(4))
def test_assigned_rooms_are_not_taken_for_choice(seed):
    rooms = np.equal.outer(np.arange(60) % 12, np.arange(240) % 12)
    assert not Personalized(
        from_grid(stars(np.where(rooms, 0.8, 0.003), np.zeros(rooms.shape), seed))
    ).weighs_choice


@pytest.mark.parametrize("seed", range(4))
def test_movies_seen_at_random_are_not_taken_for_choice(seed):
    assert not Personalized(planted(300, 150, filled=0.2, seed=seed)[0]).weighs_choice


@pytest.mark.parametrize("movies", [25, 60])
def test_a_class_survey_with_blockbusters_goes_by_the_estimate(movies):
    chances = np.tile(np.geomspace(0.9, 0.1, movies), (120, 1))
    assert not Personalized(from_grid(stars(chances, np.zeros(chances.shape)))).weighs_choice

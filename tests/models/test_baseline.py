from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gbe_excel.core.ratings import Ratings, Scale
from gbe_excel.models import fit_method
from gbe_excel.models.baseline import Baseline
from gbe_excel.models.damping import CANDIDATES, best_damping, left_out_losses
from gbe_excel.models.picks import SCORE_STEPS, score_steps
from tests.models.tables import FIVE_STARS, from_grid, planted, sample, seeded, small_tables

pytestmark = pytest.mark.filterwarnings("error")
dampings = st.sampled_from(CANDIDATES)


def test_published_biases():
    model = Baseline(sample())
    assert len(model.ratings) == 61
    assert model.mean == pytest.approx(3.934426, abs=5e-7)
    assert model.ratings.movie_counts.tolist() == [11, 9, 11, 10, 7, 13]
    assert model.movie_bias == pytest.approx([0.338, 0.510, -0.207, -0.034, -1.220, 0.219], abs=5e-4)
    assert model.critic_bias[:8] == pytest.approx(
        [0.066, -0.434, 1.066, 0.732, -0.684, -0.434, -0.601, 0.066], abs=5e-4
    )
    assert model.critic_bias[8:] == pytest.approx(
        [-0.434, -0.268, 0.866, 0.066, 0.732, 0.066, -0.334, 1.066], abs=5e-4
    )


def test_published_estimates():
    model = fit_method(sample())
    assert model.predict("Param", "PitchPerfect2") == pytest.approx(2.279859, abs=5e-7)
    assert model.predict("Xingjia", "Deadpool", clip=False) == pytest.approx(5.510, abs=5e-4)
    assert model.predict("Xingjia", "Deadpool") == 5
    assert model.predict("Charley", "Deadpool") == pytest.approx(4.010, abs=5e-4)


def test_published_picks():
    picks = Baseline(sample()).recommend(n=1)
    assert ", ".join(
        f"{pick.critic} {pick.movie} {pick.raw_estimate:.2f}" for pick in picks.itertuples()
    ) == (
        "Burton Deadpool 4.51, Dan CaptainAmerica 5.34, Dieudonne JungleBook 4.63, Matt Deadpool 3.76, "
        "Mauricio Deadpool 4.01, Nathan Deadpool 4.51, Param JungleBook 3.47, Prashanth PitchPerfect2 3.58, "
        "Shipra Deadpool 4.51, Steve Deadpool 4.51, Vuthy StarWarsForce 3.82, Xingjia Deadpool 5.51"
    )


def test_damping_is_added_to_the_count():
    model = fit_method(from_grid([[5, 4], [2, 1]]), damping=(1, 2))
    assert model.critic_bias == pytest.approx([3 / 3, -3 / 3])
    assert model.movie_bias == pytest.approx([1 / 4, -1 / 4])


def test_leave_one_out_error_of_the_sample():
    assert np.sqrt(left_out_losses(sample())[0, 0]) == pytest.approx(1.003150, abs=5e-7)


@seeded
@given(small_tables(side=6, fewest=2), dampings, dampings)
def test_leave_one_out_equals_refitting(ratings, critic_damping, movie_damping):
    errors = []
    for row, (critic, movie) in enumerate(zip(ratings.critic_codes, ratings.movie_codes, strict=True)):
        refit = Baseline(ratings.subset(np.arange(len(ratings)) != row), critic_damping, movie_damping)
        errors.append(np.clip(refit.estimate(critic, movie), 1, 5) - ratings.values[row])
    loss = left_out_losses(ratings)[CANDIDATES.index(critic_damping), CANDIDATES.index(movie_damping)]
    assert loss == pytest.approx(np.mean(np.square(errors)))


def test_of_equally_good_dampings_the_least_is_chosen():
    assert best_damping(from_grid(np.full((4, 4), 3))) == (0, 0)


def test_best_damping_of_a_large_table_is_near_noise_over_spread():
    ratings, _ = planted(6000, 12, filled=0.4, rank=0, bias=0.5, noise=1)
    assert len(ratings) > 20_000
    assert best_damping(ratings)[0] in (3, 5, 7)


@seeded
@given(small_tables(), st.integers(0, 10), st.integers(0, 3))
def test_picks_follow_the_exact_bias_and_then_the_column(ratings, n, fewest):
    grid, counts = ratings.grid(), ratings.movie_counts
    mean = Fraction(int(ratings.values.sum()), len(ratings))
    totals = np.nansum(grid, axis=0).astype(int).tolist()
    averages = [
        Fraction(total, int(count)) if count else mean for total, count in zip(totals, counts, strict=True)
    ]
    order = sorted(np.flatnonzero(counts >= fewest), key=lambda movie: -averages[movie])
    expected = [([movie for movie in order if np.isnan(row[movie])] + [-1] * n)[:n] for row in grid]
    assert Baseline(ratings).top_picks(n, fewest).tolist() == expected


def test_picks_need_no_grid():
    codes = np.arange(200_000)  # forty billion pairs
    names = list(map(str, codes))
    picks = Baseline(
        Ratings(names, names, codes, codes, np.linspace(5, 1, len(codes)), FIVE_STARS)
    ).top_picks(2, 0)
    assert picks[[0, 1, 2, -1]].tolist() == [[1, 2], [0, 2], [0, 1], [0, 1]]


@pytest.mark.parametrize(
    ("bias", "steps"), [(0.25, 25_000_000), (-285 / 1024, -27_832_031), (1 / 512, 195_312)]
)
def test_rounding_error_moves_no_score_on_a_whole_or_half_step(bias, steps):
    biases = bias + np.array([-1e-14, 0, 1e-14])
    assert (score_steps(biases, Scale(0, 1)) - SCORE_STEPS).tolist() == [steps] * 3

from dataclasses import astuple, replace

import numpy as np
import pytest

from gbe_excel.core.nouns import Noun, Nouns
from gbe_excel.models import evaluation
from gbe_excel.models.baseline import Baseline
from gbe_excel.models.damping import best_damping
from gbe_excel.models.evaluation import assess
from gbe_excel.models.folds import check_sets
from gbe_excel.models.personalized import Personalized
from tests.models.tables import DEGENERATE, every_pair, from_grid, planted, sample

pytestmark = pytest.mark.filterwarnings("error")
CONTEST = Nouns(Noun("judge", "judges"), Noun("entry", "entries"))


def evaluate(ratings):
    return assess(ratings, CONTEST)[0]


def test_the_sample_is_cross_validated_and_its_estimates_are_called_rough():
    result = evaluate(sample())
    names = [score.method for score in result.scores]
    assert names == ["Global mean", "Textbook estimate", "Best damping", "Regularized"]
    assert result.held_out == 61
    assert "in 10 turns" in result.procedure
    assert result.verdict.startswith("Treat the estimates as rough.")
    assert f"off by {result.scores[1].rmse:.2f}" in result.summary
    assert result.best_damping == best_damping(sample())
    assert result == evaluate(sample())


def test_scores_equal_a_plain_recomputation():
    ratings, _ = planted(400, 60)
    (held,) = check_sets(len(ratings))
    known, hidden = ratings.subset(~held), ratings.subset(held)
    textbook_errors = Baseline(known).estimate(hidden.critic_codes, hidden.movie_codes) - hidden.values
    mean_errors = known.mean - hidden.values
    result = evaluate(ratings)
    mean, textbook = result.scores[:2]
    assert result.held_out == len(hidden)
    assert astuple(textbook)[1:] == pytest.approx([np.sqrt(np.mean(textbook_errors**2)), 0, 0])
    assert mean.gain == pytest.approx(textbook.rmse - np.sqrt(np.mean(mean_errors**2)))

    resamples = np.random.default_rng(0).integers(len(hidden), size=(1000, len(hidden)))
    gains = np.sqrt(np.mean(textbook_errors[resamples] ** 2, 1)) - np.sqrt(
        np.mean(mean_errors[resamples] ** 2, 1)
    )
    assert mean.gain_margin == pytest.approx(1.96 * gains.std(), rel=0.1)


def test_hidden_ratings_are_not_fitted():
    """Shuffled among themselves, they can be foreseen by no method that has not seen them."""
    ratings, _ = planted(400, 60)
    (held,) = check_sets(len(ratings))
    values = ratings.values.copy()
    values[held] = np.random.default_rng(0).permutation(values[held])
    scores = evaluate(replace(ratings, values=values)).scores
    assert min(scores, key=lambda score: score.rmse).method == "Global mean"


def test_the_stated_error_is_the_one_that_fresh_ratings_show():
    stated, fresh = [], []
    for seed in range(8):
        ratings, truth = planted(100, 40, filled=0.35, noise=0.8, seed=seed)
        result, model = assess(ratings, CONTEST)
        stated.append(result.scores[-1].rmse)
        misses = (model.estimate(*every_pair(ratings)) - truth)[np.isnan(ratings.grid())]
        fresh.append(np.sqrt(np.mean(misses**2) + 0.8**2))
    assert np.mean(fresh) < np.mean(stated) < 1.06 * np.mean(fresh)


@pytest.mark.parametrize(
    ("count", "turns", "size"), [(30, 10, 3), (500, 5, 100), (2500, 2, 500), (10**4, 1, 1000)]
)
def test_check_sets_never_overlap(count, turns, size):
    held = np.array(check_sets(count))
    assert held.sum(axis=1).tolist() == [size] * turns
    assert held.sum(axis=0).max() == 1


def test_real_taste_is_reported():
    result = evaluate(planted()[0])
    assert result.personalized_wins
    assert result.scores[-1].gain > 5 * result.scores[-1].gain_margin
    assert result.verdict.startswith("Trust the personalized estimates: judges here differ in taste.")
    assert f"off by {result.scores[-1].rmse:.2f}" in result.summary


def test_no_picks_are_praised_where_everything_is_rated():
    result = evaluate(planted(filled=1)[0])
    assert result.personalized_wins
    assert result.summary.startswith("There is no blank to fill.")


@pytest.mark.parametrize("seed", range(4))
def test_pure_noise_gives_no_claimed_gain(seed):
    result = evaluate(planted(150, 40, filled=0.3, rank=0, bias=0, noise=1, seed=seed)[0])
    assert "not clearly better than guessing" in result.verdict
    assert min(score.rmse for score in result.scores) > result.scores[0].rmse - 0.005


def test_thin_ratings_without_taste_call_for_damping():
    result = evaluate(planted(400, 300, filled=0.03, rank=0, noise=1)[0])
    advice = "judge damping to {:g} and entry damping to {:g}".format(*result.best_damping)
    assert advice in result.verdict
    assert advice in result.summary


def test_plentiful_ratings_without_taste_need_only_the_textbook():
    assert "will do" in evaluate(planted(300, 300, filled=0.95, rank=0, noise=1)[0]).verdict


def test_the_regularized_method_is_never_advised():
    errors = np.random.default_rng(0).normal(size=500) * np.array([[1.2], [1], [1], [0.5]])
    assert evaluation._choice(errors, 1) == evaluation.TEXTBOOK


def test_too_few_ratings_give_no_evaluation():
    assert evaluate(from_grid(np.full((3, 3), 4))) is None


@pytest.mark.parametrize("name", [name for name, ratings in DEGENERATE.items() if len(ratings) > 1])
def test_degenerate_tables_give_finite_scores_and_name_no_absent_method(name):
    result, model = assess(DEGENERATE[name], CONTEST)
    assert np.isfinite([astuple(score)[1:] for score in result.scores]).all()
    assert model.has_taste or "personalized" not in str(astuple(result)).lower()


@pytest.mark.parametrize("work", [lambda ratings, progress: assess(ratings, CONTEST, progress), Personalized])
def test_progress_rises_to_the_end_and_can_cancel(work):
    ratings, shares = planted(60, 30)[0], []
    work(ratings, shares.append)
    assert len(shares) > 10
    assert (np.diff([0, *shares]) > -1e-12).all()
    assert shares[-1] == pytest.approx(1)

    def cancel(share):
        if share > 0.3:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        work(ratings, cancel)


@pytest.mark.parametrize("seed", range(10))
def test_for_one_critic_no_method_differs_from_another(seed):
    marks = np.random.default_rng(seed).integers(1, 6, (1, 50)).astype(float)
    assert all(abs(score.gain) <= score.gain_margin < 1e-6 for score in evaluate(from_grid(marks)).scores)

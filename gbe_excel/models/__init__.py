"""The mathematics: one module per method, behind the interface of `base.Model`."""

from gbe_excel.core.ratings import Ratings
from gbe_excel.errors import InputError
from gbe_excel.models.base import Model

METHODS = ("baseline", "regularized", "personalized")


def fit_method(ratings: Ratings, method: str = "baseline", damping: tuple[float, float] = (0, 0)) -> Model:
    """Fit one of `METHODS`. Only the baseline takes `damping`: the others learn their own shrinkage."""
    if method == "baseline":
        from gbe_excel.models.baseline import Baseline

        return Baseline(ratings, *damping)
    if method == "regularized":
        from gbe_excel.models.regularized import Regularized

        return Regularized(ratings)
    if method == "personalized":
        from gbe_excel.models.personalized import Personalized

        return Personalized(ratings)
    raise InputError(f"There is no method called {method!r}. The methods are {', '.join(METHODS)}.")

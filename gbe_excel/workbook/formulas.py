"""The formulas that more than one sheet uses, each written once."""

import numpy as np

from gbe_excel.core.ratings import Codes, Floats, Scale
from gbe_excel.models.picks import SCORE_STEPS, STEP_OFFSET, score_steps
from gbe_excel.workbook.live import Live

PASS_MARK, FAIL_MARK = "✓", "✗"
CHECKS_PASS = f'LEFT(overall_check,1)="{PASS_MARK}"'


def raw_estimate(critic_bias: str, movie_bias: str, mean: str = "mu") -> str:
    return f"{mean}+{critic_bias}+{movie_bias}"


def limited(raw: str) -> str:
    """Kept on the scale: the middle one of three."""
    return f"MEDIAN(lowest,{raw},highest)"


def estimate(critic_bias: str, movie_bias: str) -> str:
    return limited(raw_estimate(critic_bias, movie_bias))


def is_limited(raw: str, shown: str) -> str:
    return f"ROUND({raw}-{shown},10)<>0"


def is_few(count: str) -> str:
    return f"{count}<few_below"


def unless_empty(cell: str, formula: str) -> str:
    """Nothing in unused room. No formula may do sums with that empty text: programs disagree on it."""
    return f'IF({cell}="","",{formula})'


def rating_or(cell: str, otherwise: str) -> str:
    return f"IF(ISNUMBER({cell}),{cell},{otherwise})"


def place_among(names: str, name: str) -> str:
    """An array formula, and the only way that a name becomes a position. It knows no wildcards."""
    # Multiplying by {1} gives MATCH an array even when there is only one name.
    exactly, in_any_case = (
        f"MATCH(1,{test}*{{1}},0)" for test in (f"EXACT({names},{name})", f'({names}={name}&"")')
    )
    return unless_empty(name, f'IFERROR({exactly},IFERROR({in_any_case},""))')


def steps(points: str, values: Floats, scale: Scale) -> Live:
    """Rating points as a whole number of tiny steps, so that float noise breaks no tie."""
    return Live(
        f"INT((1+({points})/(highest-lowest))*{SCORE_STEPS}+{STEP_OFFSET})", score_steps(values, scale)
    )


def _places(slots: int) -> int:
    return int(10 ** len(str(slots)))


def number_in(key: str, slots: int) -> str:
    """The number that a `sort_key` was made from. Unlike MATCH, this runs on several cores in LibreOffice."""
    return f"MOD(-{key},{_places(slots)})"


def sort_key(whole: Live, number: str, slots: int) -> Live:
    """Never ties and is never 0: it orders by a whole number from 0 up, and then by the earlier position."""
    places = _places(slots)
    numbers: Codes = np.arange(1, len(whole.value) + 1)
    return Live(f"({whole.formula}+1)*{places}-{number}", (whole.value + 1) * places - numbers)

"""The scale: 1 to 5, unless the ratings as a whole plainly use another."""

from typing import NamedTuple

import numpy as np

from gbe_excel.core.ratings import Flags, Floats, Scale
from gbe_excel.errors import Choice
from gbe_excel.reading.entries import Entries
from gbe_excel.reading.findings import counted, quoted

USUAL = Scale(1, 5)
_PLAIN_SHARE = 0.15
_LESSER_TOPS: dict[float, float] = {10: 7, 100: 20}  # ratings that stay this low may be out of either


class Judged(NamedTuple):
    scale: Scale
    question: str = ""  # about the numbers in `asked`, which are then not reported as strays
    choices: tuple[Choice, ...] = ()
    asked: tuple[float, ...] = ()


def scale_choice(low: float, high: float, label: str = "") -> Choice:
    return Choice(label or f"The scale is {Scale(low, high)}", {"scale": (float(low), float(high))})


def missing_choice(texts: list[str]) -> Choice:
    return Choice(f'{" or ".join(texts)} means "not rated"', {"missing": tuple(texts)})


def judge_scale(entries: Entries, numbers: Floats, distinct: Floats, stated_top: float) -> Judged:
    """`numbers` has a number or NaN for each entry; `distinct` has each number once, sorted."""
    total = int(np.count_nonzero(~np.isnan(numbers)))
    top = stated_top or USUAL.high
    if not stated_top:
        for floor, candidate, fewest_steps in ((5, 10, 2), (10, 100, 3)):
            steps = distinct[(distinct > floor) & (distinct <= candidate)]
            if len(steps) and _are_widespread(entries, (numbers > floor) & (numbers <= candidate), total):
                is_everything = not (distinct[distinct > 0] <= floor).any()
                top = candidate if len(steps) >= fewest_steps or is_everything else top

    within = distinct[(distinct > 0) & (distinct <= top)]
    highest = float(within.max(initial=0))
    low = 0.0 if top == 100 else USUAL.low
    if (within[within >= 1] % 1).any() and within[0] < low:
        low = 0.5 if within[0] >= 0.5 and not (within * 2 % 1).any() else 0.0
    scale = Scale(low, top)

    negative = distinct[distinct < 0]
    if len(negative) > 1 and _are_widespread(entries, numbers < 0, total):
        reach = float(np.ceil(np.abs(distinct[np.abs(distinct) <= top]).max(initial=1)))
        question = (
            f"The ratings run from {distinct[0]:g} to {highest:g}, as figures worked out from ratings do."
        )
        question += " Are they the ratings themselves?"
        return Judged(Scale(-reach, reach), question, (scale_choice(-reach, reach),))
    if codes := [code for code in (0.0, -1.0) if code in distinct]:
        return _ask_about_codes(codes, numbers, scale)
    if not stated_top and highest <= (lesser := _LESSER_TOPS.get(top, -1)):
        question = f"The highest rating is {highest:g}. What are the ratings out of?"
        return Judged(scale, question, (scale_choice(low, lesser), scale_choice(low, top)))
    if not stated_top and top == 100 and (small := _on_a_smaller_scale(entries, numbers)):
        question = (
            f"Most ratings are out of 100, but none of {quoted(small)} is above 10. "
            "If those are on another scale, convert them or leave them out."
        )
        return Judged(scale, question, (scale_choice(low, top, "All are out of 100"),))
    return Judged(scale)


def _on_a_smaller_scale(entries: Entries, numbers: Floats) -> str:
    """The first critic or movie with several ratings that are all tiny."""
    for codes, names in ((entries.critic_codes, entries.critics), (entries.movie_codes, entries.movies)):
        small, large = (
            np.bincount(codes[chosen], minlength=len(names)) for chosen in (numbers <= 10, numbers > 10)
        )
        if len(found := np.flatnonzero((small > 2) & (large == 0))):
            return names[int(found[0])]
    return ""


def _are_widespread(entries: Entries, marked: Flags, total: int) -> bool:
    """Not a few slips, and not one critic's or one movie's alone."""
    count = int(np.count_nonzero(marked))
    if count == total:
        return True
    sides = (entries.critic_codes, entries.critics), (entries.movie_codes, entries.movies)
    is_shared = (
        all(len(names) == 1 or np.ptp(codes[marked]) > 0 for codes, names in sides) if count else False
    )
    return count >= max(3, _PLAIN_SHARE * total) and is_shared


def _ask_about_codes(codes: list[float], numbers: Floats, scale: Scale) -> Judged:
    """0 and -1 are how many people write "not seen", and how others write "terrible"."""
    texts = [f"{code:g}" for code in codes]
    said, choices = " or ".join(texts), [missing_choice(texts)]
    if len(codes) > 1:
        both = {"missing": ("-1",), "scale": (0.0, float(scale.high))}
        choices.append(Choice('-1 means "not rated", and 0 is the lowest rating', both))
    choices.append(scale_choice(min(codes), scale.high, f"{min(codes):g} is the lowest rating"))
    cells = counted(int(np.isin(numbers, codes).sum()), "cell")
    question = f'Does {said} mean "not rated", or is it the lowest rating? It stands in {cells}'
    return Judged(scale, question, tuple(choices), tuple(codes))

"""Which columns of a long table could be the rating, and whether one of them plainly is."""

from gbe_excel.reading import vocabulary as v
from gbe_excel.reading.detect.headings import ID_TOPICS, Topic
from gbe_excel.reading.detect.keys import Keys
from gbe_excel.reading.detect.profile import Column, parts_of, usual_top
from gbe_excel.reading.values.scale import stated_in

# How plainly a header names the rating: "Total", "Food rating", "Rating", "Overall rating", "My rating".
_HINTED, NAMED, EXACT, _OVERALL, OWN = range(1, 6)
_WHOLE_WORDS = {"overall", "total", "liking"}


def weight_of(column: Column) -> int:
    """How plainly its header says that it is the rating."""
    said = column.heading
    if said.topic is not Topic.RATING or "global" in said.words:
        return NAMED if stated_in([column.header])[1] else _HINTED * bool(said.words & _WHOLE_WORDS)
    if not said.is_exact or "liking" in said.words:
        return NAMED
    return OWN if said.words & v.OWN_WORDS else _OVERALL if "overall" in said.words else EXACT


def score_columns(keys: Keys, *names: Column) -> list[Column]:
    """The columns that vary from row to row as ratings do, those headed so first."""

    def could_be(column: Column) -> bool:
        if column in names or (column.counts_up and column.distinct == column.filled > 5):
            return False
        if weight_of(column) >= NAMED:
            return column.is_rated or column.repeats or (column.rows < 9 and not column.is_dates)
        is_other = column.heading.says(Topic.DETAIL, Topic.SUMMARY, Topic.CRITIC) and not weight_of(column)
        is_other &= column.heading.words != {"rank"} or not column.repeats  # some sites call stars so
        is_other |= column.heading.topic in ID_TOPICS or bool(column.heading.words & v.SITE_WORDS)
        return column.is_rated and not is_other and column.filled > column.rows / 8

    def is_total(column: Column) -> bool:
        return column.high > 5 and len(scores) > 2 and keys.is_total(column)

    found = list(filter(could_be, keys.columns))
    if any(weight_of(c) >= NAMED and c.numbers and c.is_rated for c in found):  # then a review is no rating
        found = [c for c in found if c.is_rated and (c.numbers or weight_of(c) < NAMED)]
    recurring = [name for name in names if keys.recurs(name)]
    varying = [c for c in found if not any(keys.determines(name, c) for name in recurring)]
    headed = [column for column in found if weight_of(column) >= NAMED]
    # A session or a serving order goes equally often with each critic and with each movie.
    free = [
        c
        for c in varying
        if c in headed or not (recurring[1:] and all(keys.are_balanced(n, c) for n in names))
    ]
    scores = free or varying or headed
    if any(weight_of(column) >= NAMED for column in scores):
        scores = [c for c in scores if weight_of(c) or c.heading.topic not in (Topic.DETAIL, Topic.SUMMARY)]
    return sorted(
        scores, key=lambda c: (-weight_of(c), not is_total(c), not c.looks_rated, c.high > 10, c.distinct < 3)
    )


def on_its_scale(scores: list[Column]) -> list[Column]:
    return [
        column for column in scores[1:] if column.high > 1 and usual_top([column]) == usual_top(scores[:1])
    ]


def can_be_added(parts: list[Column]) -> bool:
    """As marks for several criteria can: given by hand, and of a like size."""
    are_marks = all(column.numbers and column.low >= 0 and not column.computed for column in parts)
    return are_marks and max(c.high for c in parts) <= 6 * min(c.high for c in parts)


def evident_scores(scores: list[Column]) -> list[Column]:
    """One alone, if its header leaves no doubt that it is the rating, or if it sums up all the others."""
    weight, alike = weight_of(scores[0]), on_its_scale(scores)
    rival = max(map(weight_of, scores[1:]), default=0)
    is_alone = rival < NAMED and (weight == EXACT or (weight == NAMED and not alike))
    is_alone |= rival < NAMED and scores[0].heading.words == {"overall"}
    # A score may be that of a game, beside what the players thought of it.
    stars = [c for c in scores[1:] if c.looks_rated and c.high <= 10 < scores[0].middle and c.is_whole]
    is_alone &= not (stars and "score" in scores[0].heading.words and not parts_of(scores[0], scores)[0])
    # "Rating" is the whole, where "Food rating" and "Service rating" are its aspects.
    aspects = [c for c in alike if scores[0].heading.words < c.heading.words and c.header[-1].isalpha()]
    is_alone |= rival < weight and len(aspects) == len(alike) > 1
    if is_alone or rival < weight >= _OVERALL:
        return scores[:1]
    ordered = sorted(scores, key=lambda column: column.position)
    return [c for c in (ordered[-1], ordered[0]) if len(parts_of(c, ordered)[0]) == len(scores) - 1][
        :1
    ] or scores

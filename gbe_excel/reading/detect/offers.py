"""Rival readings as the choices of one question. What a first round leaves out, a second opens."""

from gbe_excel.errors import Choice
from gbe_excel.reading.detect.blocks import blocks
from gbe_excel.reading.detect.grid import Grid
from gbe_excel.reading.detect.long import Long
from gbe_excel.reading.detect.profile import MOST_PARTS, Column
from gbe_excel.reading.detect.scores import can_be_added, evident_scores, weight_of
from gbe_excel.reading.detect.table import Table
from gbe_excel.reading.wording import quoted, some_of

_FIRST_ROUND = 9
_MOST_LONGS, _MOST_BLOCKS = 20, 8


def ways_to_score(long: Long) -> list[Long]:
    """By each score that may be the rating, and by their total."""
    evident = evident_scores(long.scores)
    ways = [[column] for column in evident]
    parts = [c for c in evident if not (c.heading.words & {"total", "overall"} or c.computed)]
    if 1 < len(parts) <= MOST_PARTS and can_be_added(parts):
        is_likeliest = len(parts) == len(evident) <= 6 and not any(map(weight_of, parts))
        ways.insert(
            0 if is_likeliest else min(len(ways), 3), sorted(parts, key=lambda column: column.position)
        )
    return [long._replace(scores=way) for way in ways]


def _choice(table: Table, long: Long, *, names_sides: bool) -> Choice:
    def shown(columns: list[Column]) -> str:
        return some_of((column.label for column in columns), most=4, joint=" + ")

    what = "the total, " * (len(long.scores) > 1) + (shown(long.scores) or "in another column")
    nouns, label = long.nouns(table), f"The rating is {what}"
    if not long.critic:
        label = f"One person rates {shown(long.movie)}. {label}"
    elif names_sides:
        first = long.critic[0]
        such = "" if first.is_private else f", such as {quoted(first.examples[0], 20)},"
        label = f"{nouns.critic.titles} in {shown([first])}{such} rate {shown(long.movie)}. {label}"
    return long.choice(label, table)


def long_choices(table: Table, longs: list[Long]) -> list[Choice]:
    """The likeliest gets most of the room. Scores that find none are left to a second round."""
    found: list[Long] = []
    for index, long in enumerate(longs):
        ways = ways_to_score(long)
        room = 3 if index else _FIRST_ROUND - 2 * len(longs[1:3])
        has_more = len(ways) > room or len(long.scores) > len(ways) > 1
        found += [
            *ways[: room if not index or len(ways) <= room else 1],
            *[long._replace(scores=[])] * has_more,
        ]
    return [_choice(table, long, names_sides=len(longs) > 1) for long in found]


def score_choices(table: Table, long: Long) -> list[Choice]:
    """Every column that could be the rating."""
    ways = [way.scores for way in ways_to_score(long)] if long.scores else []
    others = [c for c in table.columns if c.is_rated and c not in (*long.critic, *long.movie)]
    ways += [[column] for column in others if [column] not in ways]
    return [_choice(table, long._replace(scores=way), names_sides=False) for way in ways]


def every_choice(table: Table, longs: list[Long], grid: Grid) -> list[Choice]:
    """For `--layout ask`, which each choice replaces."""
    own = [long for long in longs if not long.critic][:1]
    longs = [*longs[:1], *own, *longs[1:]]  # each kind of reading gets room
    longs = [long for index, long in enumerate(longs) if long not in longs[:index]]
    ranked = (
        ((index + 1) * (rank + 1), way)
        for index, long in enumerate(longs[:_MOST_LONGS])
        for rank, way in enumerate(ways_to_score(long))
    )
    likeliest = [way for _, way in sorted(ranked, key=lambda item: item[0])[:_MOST_LONGS]]
    found = [_choice(table, long, names_sides=True) for long in likeliest]
    found = [Choice(choice.label, {**choice.options, "layout": "long"}) for choice in found]
    sets = blocks([column for column in table.columns if column.is_rated and column not in grid.named_by])
    turned = [
        grid.choices(block, both_ways=index < 4) for index, block in enumerate(sets) if block != grid.rated
    ]
    return [
        *grid.choices(both_ways=True),
        *[choice for some in turned for choice in some][:_MOST_BLOCKS],
        *found,
    ]

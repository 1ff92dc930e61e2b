"""Sets of like columns, which belong together whatever their headers mean."""

import re
from collections.abc import Iterator
from itertools import groupby

from gbe_excel.reading.detect.profile import Column, usual_top
from gbe_excel.reading.values.spelling import Kind

_PIECE = re.compile(r"[^\W\d_]+|\d+")
_MOST_COLUMNS, _MOST_PIECES = 400, 40


def _cuts(column: Column) -> Iterator[tuple[str, str]]:
    """Its header as a start and an end, in every way."""
    pieces = _PIECE.findall(column.header)[-_MOST_PIECES:]
    return ((" ".join(pieces[:cut]), " ".join(pieces[cut:])) for cut in range(1, len(pieces)))


def _unnumbered(column: Column) -> str:
    return re.sub(r"\d+", "#", column.header)


def numbered_series(columns: list[Column]) -> list[Column]:
    """The most columns whose headers differ only in a number: judge1_score, judge2_score …"""
    ordered = sorted((c for c in columns if "#" in _unnumbered(c)), key=_unnumbered)
    return max((list(run) for _, run in groupby(ordered, _unnumbered)), key=len, default=[])


def crossed(columns: list[Column]) -> list[list[Column]]:
    """Those of each criterion, where most headers put the same few to each thing: "Tea A - Aroma"."""
    found: list[list[list[Column]]] = []
    cuts = [(column, cut) for column in columns[:_MOST_COLUMNS] for cut in _cuts(column)]
    for side in (1, 0):
        things: dict[str, dict[str, Column]] = {}
        for column, cut in cuts:
            if not any(map(str.isdigit, cut[side])):
                things.setdefault(cut[side], {})[cut[1 - side]] = column
        # Two films may each have a sequel, so it takes three things where they are mere numbers.
        sets = [named for named in things.values() if len(named) > 1 + all(map(str.isdigit, named))]
        sets = sorted(sets, key=len, reverse=True)[:_MOST_PIECES]
        alike = ([o for o in sets if len(o.keys() & one) >= 0.75 * len(o | one)] for one in sets)
        most = max((some for some in alike if some[1:]), key=lambda some: sum(map(len, some)), default=[])
        criteria = [list(named.values()) for named in most]
        is_most = 2 * sum(map(len, criteria)) >= len(columns) > 0
        found += [criteria] if is_most and _are_answered_together(*criteria[:2]) else []
    return [block for criteria in sorted(found, key=len) for block in criteria]


def _are_answered_together(some: list[Column], others: list[Column]) -> bool:
    given, also = (
        c[0].sample.kinds[:, [column.position for column in c]] > Kind.UNRATED for c in (some, others)
    )
    return bool((abs(given.sum(axis=1) - also.sum(axis=1)) <= len(some) - len(others)).mean() > 0.7)


def blocks(columns: list[Column]) -> list[list[Column]]:
    """Those with like headers, those on one scale, those side by side, and all but one at an edge."""
    columns = columns[:_MOST_COLUMNS]
    groups: dict[object, list[Column]] = {}
    for index, column in enumerate(columns):
        halves = [(side, half) for cut in _cuts(column) for side, half in enumerate(cut)]
        for key in (_unnumbered(column), *halves, usual_top([column]), ("run", column.position - index)):
            groups.setdefault(key, []).append(column)
    largest = sorted((group for group in groups.values() if len(group) > 2), key=len, reverse=True)
    ordered = [numbered_series(columns), *crossed(columns), *largest[:60], columns[1:], columns[:-1]]
    return [list(block) for block in dict.fromkeys(map(tuple, ordered)) if len(block) > 1]

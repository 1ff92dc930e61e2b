"""Who is who in a long table: one code for each critic and movie, and one rating for each pair."""

import re
import warnings
from collections import Counter
from typing import NamedTuple

import numpy as np

from gbe_excel.core.nouns import Noun
from gbe_excel.core.provenance import Note
from gbe_excel.core.ratings import Codes, Floats
from gbe_excel.reading.lines import pick
from gbe_excel.reading.names import is_private, joined_texts, same_name_key
from gbe_excel.reading.plan import NameColumns, Plan
from gbe_excel.reading.sources.cells import Cells
from gbe_excel.reading.wording import notes_of_a_kind, quoted

NOBODY = -1
_MISSING_LABELS = ("", "NA", "NULL", "NaN", r"\N")
_DAY_AND_MONTH = re.compile(r"(\d\d?)([-/.])(\d\d?)\2")


class Named(NamedTuple):
    names: list[str]
    codes: Codes  # one for each row, or NOBODY
    first_rows: Codes  # one for each name
    keys: list[str]  # for each name, the year or author that it may be shown with
    notes: list[Note]


def _combinations(cells: Cells) -> tuple[Codes, Codes]:
    """A code for each row, by the first appearance of its values; and the rows of those appearances."""
    keys = cells.codes[:, 0].astype(np.intp)
    for column in cells.codes.T[1:]:
        keys = np.unique(keys << 32 | column, return_inverse=True)[1]
    first = np.full(keys.max() + 1, len(keys))
    first[keys[::-1]] = np.arange(len(keys))[::-1]
    first_rows = np.sort(first[first < len(keys)])
    first[keys[first_rows]] = np.arange(len(first_rows))
    return first[keys], first_rows


def identify(cells: Cells, plan: Plan, side: NameColumns, noun: Noun, *, is_secret: bool = False) -> Named:
    """Case and spacing make no new name, but another key does. The usual spelling is the one shown."""
    columns = pick(cells, plan.rows, [*side.names, *side.keys])
    spelling_of_row, rows = _combinations(columns)
    spelled = columns.take(rows, slice(len(side.names)))
    texts = spelled.column_texts(0) if plan.is_literal else joined_texts(spelled)
    keys = joined_texts(columns.take(rows, slice(len(side.names), None))) if side.keys else [""] * len(texts)
    if side.keys and not side.shows_key:
        texts = [key if text in _MISSING_LABELS else text for text, key in zip(texts, keys, strict=True)]
    identities: list[object] = list(texts if plan.is_literal else map(same_name_key, texts))

    if side.keys:
        keys_of: dict[object, dict[str, str]] = {}
        for name, key in zip(identities, keys, strict=True):
            if key not in _MISSING_LABELS:
                keys_of.setdefault(name, {}).setdefault(same_name_key(key), key)
        for index, name in enumerate(identities):
            known = keys_of.get(name, {}) if name else {}
            if len(known) > 1:
                identities[index] = name, same_name_key(keys[index])
                texts[index] += f" ({keys[index]})" * bool(side.shows_key and keys[index])
                keys[index] = ""
            elif known:
                keys[index] = next(iter(known.values()))

    code_of: dict[object, int] = {"": NOBODY}
    codes = np.array([code_of.setdefault(identity, len(code_of) - 1) for identity in identities])
    by_use = np.argsort(-np.bincount(spelling_of_row), kind="stable")
    by_use = by_use[codes[by_use] != NOBODY]
    usual = by_use[np.unique(codes[by_use], return_index=True)[1]]
    respelled = [
        (spelling, usual[codes[spelling]])
        for spelling in np.sort(np.setdiff1d(by_use, usual, assume_unique=True)).tolist()
        if not (is_secret or texts[spelling] == texts[usual[codes[spelling]]] or is_private(texts[spelling]))
    ]
    notes = (
        (
            f"{quoted(texts[one])} was read as the same {noun.one} as {quoted(texts[other])}.",
            spelled.address(one, 0),
        )
        for one, other in respelled
    )
    named = Named(
        [texts[spelling] for spelling in usual.tolist()],
        codes[spelling_of_row],
        rows[np.unique(codes, return_index=True)[1][int(NOBODY in codes) :]],
        [keys[spelling] if side.shows_key else "" for spelling in usual.tolist()],
        notes_of_a_kind("Same name", len(respelled), notes, matters=True),
    )
    return (
        named if side.order is None else _in_order(named, pick(cells, plan.rows, [side.order]).numbers[:, 0])
    )


def _in_order(named: Named, numbers: Floats) -> Named:
    """Names without a number come last, in the order in which they appear."""
    numbered = (numbers > 0) & (named.codes != NOBODY)
    places = np.full(len(named.names), np.inf)
    np.minimum.at(places, named.codes[numbered], numbers[numbered])
    order = np.argsort(places, kind="stable")
    codes = np.append(np.argsort(order), NOBODY)[named.codes]
    return named._replace(
        names=[named.names[i] for i in order.tolist()], codes=codes, first_rows=named.first_rows[order]
    )


def filled_down(named: Named) -> Named:
    is_named = named.codes != NOBODY
    return named._replace(codes=named.codes[np.maximum.accumulate(np.arange(len(is_named)) * is_named)])


def moments(dates: Cells, rows: Codes) -> list[Floats]:
    """For these rows of one column, numbers that sort by time: twice if 3/4 could be March or April."""
    import pandas as pd

    chosen = dates.take(rows)
    if not np.isnan(chosen.numbers).all():
        return [np.nan_to_num(chosen.numbers[:, 0])]
    orders: Counter[bool] = Counter()
    for match in filter(None, map(_DAY_AND_MONTH.match, dates.take(slice(100_000)).column_texts(0))):
        orders[True] += int(match[3]) <= 12
        orders[False] += int(match[1]) <= 12 and match[2] != "."
    day_first = [order for order, count in orders.items() if count == max(orders.values())] or [False]
    texts = [re.sub(r" GMT.*", "", text) for text in chosen.column_texts(0)]
    with warnings.catch_warnings(action="ignore"):
        parsed = [
            pd.to_datetime(texts, errors="coerce", dayfirst=way, utc=True, format="mixed")
            for way in day_first
        ]
    return [times.tz_localize(None).to_numpy().view(np.int64).astype(float) for times in parsed]

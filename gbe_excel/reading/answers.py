"""The options that repeat a reading, in a form that fits next month's export; and their use as defaults."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from gbe_excel.errors import REPEATABLE
from gbe_excel.options import NO_COLUMN, Options
from gbe_excel.reading.account import shown_header
from gbe_excel.reading.lines import ColumnFinder
from gbe_excel.reading.names import is_private, joined_texts
from gbe_excel.reading.parts import Part
from gbe_excel.reading.sources.cells import Cells, address, column_letters, lines_after

_ANSWERS = (
    *("sheet", "range", "header_row", "layout", "columns", "names", "ignore", "include", "repeats", "scale"),
    *("missing", "word", "encoding", "reverse", "anonymous", "combine", "rescale", "nouns"),
)
SHAPE = ("layout", "columns", "names", "range", "header_row", "repeats")
_LAST_COLUMN = "XFD"


def with_range_lines(options: Options) -> Options:
    """`A1:G17,F,17` is a range, and a column and a row to include."""
    rows, columns = lines_after(options.range or "")
    lines = [*(f"Column {column_letters(column)}" for column in columns), *(f"Row {row + 1}" for row in rows)]
    return (
        options.answered({"range": options.range.partition(",")[0], "include": lines})
        if options.range
        else options
    )


def answers_of(part: Part, options: Options) -> dict[str, Any]:
    answers = {name: given for name in _ANSWERS if (given := getattr(options, name)) not in (None, (), {})}
    plan, finder = part.plan, ColumnFinder(part.plan.headers)
    for name in {"ignore", "include"} & answers.keys():
        answers[name] = tuple(
            dict.fromkeys(key for line in answers[name] for key in _keys(part, line, finder))
        )
    if options.columns:
        found = (finder.find_joined(wanted) for wanted in options.columns)
        answers["columns"] = tuple("+".join(map(finder.key, numbers)) or NO_COLUMN for numbers in found)
    elif plan.layout != "long" and (options.layout or options.names):
        answers["names"] = "+".join(map(finder.key, plan.row_names.names)) or NO_COLUMN
    if plan.marking.is_zero_unrated:  # next month there may be too few zeros to show it
        answers["missing"] = (*options.missing, "0")
    if options.range:
        answers["range"] = _open_ended(part.cells, options.range)
    if options.anonymous:  # the sheet may be named after a critic
        answers.pop("sheet", None)
    return answers


def _keys(part: Part, line: str, finder: ColumnFinder) -> list[str]:
    """By header or name, unless that would give a critic away."""
    plan = part.plan
    if numbers := finder.find(line):
        return [finder.key(n) if shown_header(plan, n) else f"Column {column_letters(n)}" for n in numbers]
    side, names = part.rows_called(line)
    if not len(names):
        return [] if plan.is_anonymous or is_private(line) else [line]
    name = joined_texts(names)[0] if side.names else ""
    is_secret = is_private(name) or (plan.is_anonymous and side is plan.critics)
    is_telling = name and np.array_equal(part.rows_called(name)[1].rows, names.rows)
    return [name] if is_telling and not is_secret else [f"Row {row + 1}" for row in names.rows]


def _open_ended(cells: Cells, cell_range: str) -> str:
    """It leaves room to grow where it cut nothing off. A $ says that it cut off ratings on purpose."""
    filled, within = cells.trimmed(), cells.within(cell_range).trimmed()
    right = column_letters(within.columns[-1]) if within.columns[-1] < filled.columns[-1] else _LAST_COLUMN
    bottom = within.rows[-1] + 1 if within.rows[-1] < filled.rows[-1] else ""
    fixed = "$" if has_outgrown(cells, cell_range) else ""
    return f"{fixed}{address(within.rows[0], within.columns[0])}:{right}{bottom}"


def open_defaults(options: Options, defaults: Mapping[str, Any]) -> dict[str, Any]:
    """Those of the defaults that no explicit option overrules."""
    is_shaped = any(getattr(options, name) is not None for name in ("layout", "columns", "names"))
    given = {
        name: value
        for name, value in defaults.items()
        if name in _ANSWERS and getattr(options, name) is None and not (is_shaped and name in SHAPE[:3])
    }
    if options.rescale:
        given.pop("scale", None)
    given["keep_workbook"] = options.keep_workbook or (
        defaults.get("keep_workbook") and not options.anonymous
    )
    if given["keep_workbook"]:
        given.pop("anonymous", None)
    said = {*options.ignore, *options.include, *options.missing, *options.word}
    given |= {name: [text for text in defaults.get(name, ()) if text not in said] for name in REPEATABLE}
    words = {text: number for text, number in defaults.get("word", {}).items() if text not in said}
    return given | {"word": words, "keep_workbook": bool(given["keep_workbook"])}


def has_outgrown(cells: Cells, cell_range: str) -> bool:
    within = cells.within(cell_range).trimmed()
    below = cells.take(cells.rows == within.rows[-1] + 1)
    beside = cells.take(columns=cells.columns == within.columns[-1] + 1)
    return bool(below.rating_count() or beside.rating_count())

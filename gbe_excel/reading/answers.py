"""The options that repeat a reading, in a form that fits next month's export; and their use as defaults."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from gbe_excel.errors import REPEATABLE, InputError
from gbe_excel.options import NO_COLUMN, Options
from gbe_excel.reading.detect.table import Table, find_table
from gbe_excel.reading.lines import ColumnFinder, find_rows, pick
from gbe_excel.reading.names import is_private, joined_texts
from gbe_excel.reading.opened import Opened
from gbe_excel.reading.parts import Part
from gbe_excel.reading.sources.cells import Cells, address, column_letters, lines_after

_ANSWERS = (
    *("sheet", "range", "header_row", "layout", "columns", "names", "ignore", "include", "repeats", "scale"),
    *("missing", "word", "encoding", "reverse", "anonymous", "combine", "rescale", "nouns"),
)
_SHAPE = {"layout", "columns", "names"}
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
    answers = {
        name: getattr(options, name) for name in _ANSWERS if getattr(options, name) not in (None, (), {})
    }
    plan, cells, finder = part.plan, part.cells, ColumnFinder(part.plan.headers)
    row_names = (
        [list(range(len(plan.row_names.names)))] if plan.layout != "long" and plan.row_names.names else []
    )

    def joined(wanted: str) -> str:
        return "+".join(map(finder.key, finder.find_joined(wanted))) or wanted

    def lines(wanted: str) -> list[str]:
        """By header or name, unless that would give a critic away."""
        if numbers := finder.find(wanted):
            is_secret = is_private(plan.headers[numbers[0]]) or (
                options.anonymous and plan.layout == "transposed"
            )
            return [f"Column {column_letters(n)}" if is_secret else finder.key(n) for n in numbers]
        sides = [side.names for side in (plan.critics, plan.movies) if side.names]
        for names in sides:
            body = pick(cells, cells.rows, names)
            rows = find_rows(wanted, body, [list(range(len(names)))])
            shown = joined_texts(body.take(rows))
            if rows and (shown[0].casefold() == wanted.casefold() or row_names):
                is_secret = is_private(shown[0]) or (options.anonymous and names == plan.critics.names)
                is_telling = shown[0] and find_rows(shown[0], body, [list(range(len(names)))]) == rows
                return (
                    shown[:1] if is_telling and not is_secret else [f"Row {n + 1}" for n in body.rows[rows]]
                )
        return [wanted]

    for name in {"ignore", "include"} & answers.keys():
        answers[name] = tuple(dict.fromkeys(line for wanted in answers[name] for line in lines(wanted)))
    if options.columns:
        answers["columns"] = tuple(map(joined, options.columns))
    elif plan.layout != "long" and (options.layout or options.names):
        answers["names"] = "+".join(map(finder.key, plan.row_names.names)) or NO_COLUMN
    if options.range:
        answers["range"] = _open_ended(cells, options.range)
    if options.anonymous:  # a sheet may be named after its critic
        answers.pop("sheet" if len(part.found.ratings.critics) == 1 else "", None)
    return answers


def _open_ended(cells: Cells, cell_range: str) -> str:
    """Where the range cut nothing off, it leaves room to grow."""
    filled, within = cells.trimmed(), cells.within(cell_range).trimmed()
    right = column_letters(within.columns[-1]) if within.columns[-1] < filled.columns[-1] else _LAST_COLUMN
    bottom = within.rows[-1] + 1 if within.rows[-1] < filled.rows[-1] else ""
    return f"{address(within.rows[0], within.columns[0])}:{right}{bottom}"


def with_defaults(options: Options, defaults: Mapping[str, Any], source: Opened) -> tuple[Options, list[str]]:
    """Explicit options win. Also gives the names of the defaults that no longer fit, and were dropped."""
    is_shaped = any(getattr(options, name) is not None for name in _SHAPE)
    given = {
        name: value
        for name, value in defaults.items()
        if name in _ANSWERS and (name in (*REPEATABLE, "word") or getattr(options, name) is None)
        if not (is_shaped and name in _SHAPE)
    }
    keeps = bool(options.keep_workbook or (defaults.get("keep_workbook") and not options.anonymous))
    given.pop("anonymous" if keeps else "", None)
    given["word"] = {
        text: n for text, n in given.get("word", {}).items() if text not in (*options.missing, *options.word)
    }
    given["missing"] = [text for text in given.get("missing", ()) if text not in options.word]
    for name, contrary in (("ignore", options.include), ("include", options.ignore)):
        given[name] = [line for line in given.get(name, ()) if line not in contrary]
    options = replace(options, keep_workbook=keeps)
    if given.get("sheet") and not source.sheet_called(given["sheet"]):
        del given["sheet"]

    dropped = []
    if any(given.get(name) for name in ("range", "header_row", *_SHAPE, "ignore", "include", "repeats")):
        merged = options.answered(given)
        cells = _likeliest_cells(source, merged)
        if "range" in given and not _range_fits(cells, given["range"]):
            dropped.append("range")
            merged = replace(merged, range=None)
        table = _table(cells, merged)
        wanted = [given.get("names") or NO_COLUMN, *given.get("columns", ())]
        if not table or not all(name == NO_COLUMN or table.finder.find_joined(name) for name in wanted):
            dropped += sorted({*_SHAPE, "repeats", "header_row"} & given.keys())
        for name in ("ignore", "include"):
            given[name] = [line for line in given[name] if table and _has_line(table, line)]
    return options.answered({name: given[name] for name in given.keys() - dropped}), dropped


def _likeliest_cells(source: Opened, options: Options) -> Cells:
    """Of the sheets that may be read, the one with most of the columns that the options name."""
    wanted = [*(options.columns or ()), options.names or "", *options.ignore, *options.include]

    def known(cells: Cells) -> int:
        table = _table(cells, options)
        return sum(bool(table.finder.find_joined(name)) for name in wanted) if table else -1

    sheets = [source.cells(sheet, options) for sheet in source.sheets_to_try(options)[:5]]
    return max(sheets, key=known) if len(sheets) > 1 else sheets[0]


def _table(cells: Cells, options: Options) -> Table | None:
    try:
        return find_table(cells, options)
    except InputError:
        return None


def _has_line(table: Table, line: str) -> bool:
    texts = [[column.position] for column in table.columns[:20] if column.is_text or not column.position]
    return bool(table.find(line) or find_rows(line, table.body, texts))


def _range_fits(cells: Cells, cell_range: str) -> bool:
    """Not if the table has grown past it."""
    within = cells.within(cell_range).trimmed()
    if not len(within):
        return False
    below = cells.take(cells.rows == within.rows[-1] + 1)
    beside = cells.take(columns=cells.columns == within.columns[-1] + 1)
    return not (below.rating_count() or beside.rating_count())

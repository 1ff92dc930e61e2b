"""The plan for the ratings sheet of one of our own results, as its users have left it.

The names that we wrote are read as they stand. Lines that were added get the usual scrutiny.
"""

from dataclasses import replace

import numpy as np

from gbe_excel.core import stored
from gbe_excel.core.nouns import Noun, Nouns
from gbe_excel.core.provenance import Note
from gbe_excel.core.ratings import Codes
from gbe_excel.errors import InputError
from gbe_excel.options import Options
from gbe_excel.reading.detect.columns import judge_columns
from gbe_excel.reading.detect.grid import settle_grid
from gbe_excel.reading.detect.headings import Topic, heading
from gbe_excel.reading.detect.long import Long, summary_rows
from gbe_excel.reading.detect.profile import Column
from gbe_excel.reading.detect.rows import judge_rows
from gbe_excel.reading.detect.table import IGNORED, Table
from gbe_excel.reading.detect.usual import Usual
from gbe_excel.reading.detect.worked_out import WORKED_OUT, Finding
from gbe_excel.reading.opened import Opened
from gbe_excel.reading.plan import NO_RATINGS, NameColumns, NoRatingsError, Plan, Skip
from gbe_excel.reading.sources.cells import Cells
from gbe_excel.reading.values.marking import with_marking
from gbe_excel.reading.values.spelling import Kind
from gbe_excel.reading.wording import quoted

_LINES_EXAMINED = 200


def stored_plan(cells: Cells, options: Options, source: Opened) -> Plan | None:
    """None for any other sheet, and where the options say that it is no longer laid out as we left it."""
    is_overruled = options.range or options.layout or options.columns or options.names or options.header_row
    if not (saved := source.saved) or cells.sheet != saved.ratings_sheet or is_overruled:
        return None
    cells = cells.trimmed()
    if len(cells) < 2 or len(cells.columns) < 2:
        raise NoRatingsError(NO_RATINGS)
    nouns = Nouns(*map(Noun.parse, options.nouns)) if options.nouns else saved.record.nouns
    is_list = saved.shape == stored.LIST
    plan = _list(cells, options, nouns) if is_list else _grid(cells, options, nouns, saved.record, source)
    plan = replace(plan, is_literal=True, is_anonymous=bool(options.anonymous))
    # A result may hold places 1, 2, 3 or labels, but it was mirrored when it was made, if at all.
    return with_marking(plan, cells, replace(options, reverse=bool(options.reverse)))


def _table(cells: Cells, header: int, options: Options) -> Table:
    """Rows of ratings above the header are there because it was sorted in among them."""
    above = cells.take(slice(header))
    is_sorted_in = (above.kinds[:, 1:] == Kind.NUMBER).any()
    text = "Skipped text above the table."
    notes = [] if is_sorted_in else [Note("Skipped row", text, above.row_span(row)) for row in range(header)]
    body = cells.take(np.arange(len(cells)) != header if is_sorted_in else slice(header + 1, None))
    headers = cells.row_texts(header)
    used = np.array(headers, bool) | body.codes.any(axis=0)
    headers = [text for text, is_used in zip(headers, used, strict=True) if is_used]
    body = body if used.all() else body.take(columns=used)
    return Table(body, headers, (int(cells.rows[header]),), options, tuple(notes), is_literal=True)


def _text_counts(cells: Cells) -> Codes:
    """How many different texts each row holds."""
    is_text = np.array([isinstance(value, str) for value in cells.lexicon.values.tolist()])
    codes = np.sort(np.where(is_text[cells.codes], cells.codes, 0), axis=1)
    return np.asarray(np.count_nonzero(np.diff(codes, axis=1, prepend=0), axis=1))


def _standing(finding: Finding, name: str, source: Opened, index: int, written: int) -> Finding | None:
    """Ratings that we wrote stay, even if they happen to equal a count or the like."""
    if not finding.by_values:
        return finding if 0 < written <= index else None  # by its place, it was added
    if not name or finding.why == IGNORED.why:
        return finding
    if source.written_names:
        return None if name in source.written_names else finding
    if heading(name).says(Topic.SUMMARY, Topic.RATING) or 0 < written <= index:
        return finding
    return None if written else finding._replace(is_sure=finding.why.endswith("their average"))


def _grid(cells: Cells, options: Options, nouns: Nouns, record: stored.Record, source: Opened) -> Plan:
    # Names are stored as text and ratings as numbers, so the header and the names are where the text is.
    across = _text_counts(cells.take(columns=slice(40)))
    table = _table(cells, int((across >= 0.8 * across.max()).argmax()), options)
    down = _text_counts(table.body.take(slice(_LINES_EXAMINED), slice(20)).flipped())
    names = table.columns[int((down >= 0.8 * down.max()).argmax())]

    critics, movies = record.size
    usual, findings = Usual(table), dict[Column, Finding]()
    for column, finding in judge_columns(table, usual).items():
        # Format 1 took an empty column of notes for a movie.
        is_remarks = not column.filled and column.heading.says(Topic.DETAIL) and record.version == 1
        if is_remarks or (finding.by_values and not column.is_rated):
            findings[column] = finding
        elif found := _standing(finding, column.header, source, column.position - names.position - 1, movies):
            findings[column] = found
    findings |= dict.fromkeys(table.columns[: names.position], Finding("it stands left of the names"))
    rated = [c for c in table.columns if c is not names and not (c in findings and findings[c].is_sure)]
    if not rated:
        raise NoRatingsError(NO_RATINGS)
    row_findings = {
        row: found
        for row, finding in judge_rows(table, [names], rated, usual.top).items()
        if (found := _standing(finding, table.body.text(row, names.position), source, row, critics))
    }
    findings = {column: findings[column] for column in table.columns if column in findings}
    plan = settle_grid(table, "wide", [names], findings, row_findings, nouns, [], [])
    # Figures that were worked out would go stale as values. Whatever else is theirs comes along.
    side = [c for c, found in findings.items() if c is not names and not found.why.startswith(WORKED_OUT)]
    side = [
        c for c in side if c.number not in plan.ratings and not c.heading.says(Topic.SUMMARY, Topic.RATING)
    ]
    return replace(plan, side_columns=tuple(c.number for c in side if c not in table.ignored or c.is_text))


def _list(cells: Cells, options: Options, nouns: Nouns) -> Plan:
    needed = stored.LIST_HEADER[:3]
    codes = [np.flatnonzero(cells.lexicon.values == text) for text in needed]
    is_header = np.all([np.isin(cells.codes, code).any(axis=1) for code in codes], axis=0)
    if not is_header.any():
        remedy = f"Restore {', '.join(needed)} above those columns."
        raise InputError(f"Sheet {quoted(cells.sheet or '')} has lost its header. {remedy}")
    table = _table(cells, int(is_header.argmax()), options)
    by_header = {column.header: column for column in reversed(table.columns)}
    critic, movie, rating = (by_header[text] for text in needed)
    critic_order, movie_order = (
        by_header[h].number if h in by_header else None for h in stored.LIST_HEADER[3:]
    )
    theirs = [column for column in table.columns if column.header not in stored.LIST_HEADER and column.filled]
    skipped_rows = summary_rows(table, Long([critic], [movie], [rating]), by_values=True)
    return table.plan(
        skipped_rows | dict.fromkeys(table.find_rows(options.ignore, [[movie], [critic]]), IGNORED),
        layout="long",
        ratings={rating.number: rating.header},
        critics=NameColumns((critic.number,), order=critic_order),
        movies=NameColumns((movie.number,), order=movie_order),
        skipped_columns={column.number: Skip("it is no part of the list", True) for column in theirs},
        repeats=options.repeats or "last",
        nouns=nouns,
    )

"""The plan for a table with critics along one side and movies along the other."""

from collections.abc import Iterator
from typing import NamedTuple

from gbe_excel.core.nouns import Noun, Nouns
from gbe_excel.core.provenance import Note
from gbe_excel.errors import Choice, Problem
from gbe_excel.options import NO_COLUMN
from gbe_excel.reading.detect import refusals
from gbe_excel.reading.detect.columns import Usual, judge_columns
from gbe_excel.reading.detect.headings import nouns_in
from gbe_excel.reading.detect.profile import Column
from gbe_excel.reading.detect.rows import UNUSED, judge_rows, row_name
from gbe_excel.reading.detect.sides import likely_layouts, name_columns, reads_like_sentences, shared_noun
from gbe_excel.reading.detect.table import IGNORED, Table
from gbe_excel.reading.detect.worked_out import Finding
from gbe_excel.reading.lines import shortened
from gbe_excel.reading.names import is_private, joined_texts, same_name_key
from gbe_excel.reading.plan import NO_RATINGS, NameColumns, NoRatingsError, Plan, Skip
from gbe_excel.reading.wording import MOST_NAMED, a, listed, notes_of_a_kind, quoted

_MOST_GROUPS = 4


class _Doubt(NamedTuple):
    key: str  # as `ignore` and `include` take it
    name: str
    why: str
    question: str = ""  # of the form, if the column is part of one
    column: int = 0
    cell: str = ""


def plan_grid(table: Table, hides_addresses: bool) -> Plan:
    usual = Usual(table)
    findings = judge_columns(table, usual)
    rated = [column for column in table.columns if column not in findings or not findings[column].is_sure]
    spare = [column for column in findings if findings[column].is_sure and column not in table.ignored]
    first_rated = next((column.position for column in rated if column.filled), len(table.columns))
    named_by = name_columns(table, spare, first_rated, hides_addresses)
    rated = [column for column in rated if column not in named_by]
    if not table.body.codes[:, [column.position for column in rated]].any():
        raise NoRatingsError(
            f"{NO_RATINGS} No column holds numbers on a rating scale, stars or rating words."
        )
    refusals.refuse_unattributed(table, named_by, rated)

    asked = table.options.layout
    layouts = [asked] if asked else likely_layouts(table, named_by, spare, rated)
    nouns = _nouns(table, named_by, rated, layouts[0])
    questions = list(_layout_question(table, named_by, rated, layouts))
    questions += _criterion_question(table, [column for column in rated if column not in findings])
    if layouts[0] == "wide" and table.options.names is None and any(map(reads_like_sentences, named_by)):
        named_by = []
    row_findings = judge_rows(table, named_by, rated, usual.top)
    return settle_grid(table, layouts[0], named_by, findings, row_findings, nouns, questions, spare)


def settle_grid(
    table: Table,
    layout: str,
    named_by: list[Column],
    findings: dict[Column, Finding],
    row_findings: dict[int, Finding],
    nouns: Nouns,
    questions: list[Problem],
    spare: list[Column],
) -> Plan:
    """What is sure is skipped, and what is in doubt is asked about."""
    findings = {column: finding for column, finding in findings.items() if column not in named_by}
    down, across = (nouns.movie, nouns.critic) if layout == "transposed" else (nouns.critic, nouns.movie)
    column_doubts = [_column_doubt(table, c, f.why) for c, f in findings.items() if not f.is_sure]
    row_doubts = [_row_doubt(table, named_by, r, f.why) for r, f in row_findings.items() if not f.is_sure]
    notes = list(_repeated_addresses(table, spare)) if layout == "wide" else []
    if table.options.range:  # all that could be ratings in a chosen range are
        for _, name, why, *_ in column_doubts + row_doubts:
            text = f"Read {name.partition(' (')[0]}, since it lies in the chosen range, although {why}."
            notes.append(Note("Doubt", text, matters=True))
    else:
        questions = [*questions, *_ask(column_doubts, across), *_ask(row_doubts, down)]
    is_all_doubted = len(findings) + len(named_by) == len(table.columns)
    if table.options.range or is_all_doubted:
        findings = {column: found for column, found in findings.items() if found.is_sure}
        row_findings = {row: found for row, found in row_findings.items() if found.is_sure}

    rated = [column for column in table.columns if column not in findings and column not in named_by]
    if not rated or len(row_findings) == len(table.body):
        raise NoRatingsError(NO_RATINGS)

    def skip(column: Column) -> Skip:
        is_amid = rated[0].position < column.position < rated[-1].position and column.filled > 0
        is_close = not column.counts_up if column.is_rated else is_amid and not column.heading.is_exact
        return Skip(findings[column].why, is_close and column not in table.ignored)

    names = NameColumns(tuple(column.number for column in named_by))
    return table.plan(
        {row: Skip(f.why, f.why not in (IGNORED.why, UNUSED.why)) for row, f in row_findings.items()},
        notes,
        layout=layout,
        ratings={column.number: table.titles[column.position].text for column in rated},
        skipped_columns={column.number: skip(column) for column in findings},
        nouns=nouns,
        layout_questions=tuple(questions),
        **{"movies" if layout == "transposed" else "critics": names},
    )


def _nouns(table: Table, named_by: list[Column], rated: list[Column], layout: str) -> Nouns:
    titles = [table.titles[column.position] for column in rated[:60]]
    corner = [column.header for column in named_by if column.heading.is_exact]
    down = [*corner, shared_noun(named_by[0].examples if named_by else [])]
    across = [shared_noun([title.text for title in titles]), titles[0].question]
    critics, movies = (across, down) if layout == "transposed" else (down, across)
    return nouns_in(critics, movies, table.options.nouns)


def _layout_question(
    table: Table, named_by: list[Column], rated: list[Column], layouts: list[str]
) -> Iterator[Problem]:
    column = named_by[0] if named_by else None
    is_open = column is not None and table.options.names is None and len(named_by) == 1
    recurs = column is not None and is_open and 2 * column.distinct <= column.filled > 5
    if len(layouts) == 1 and (table.options.layout or not recurs):
        return
    is_no_name = column is not None and is_open and (recurs or reads_like_sentences(column))
    down = quoted(column.examples[0], 30) if column and column.examples else "the rows"
    across = quoted(table.titles[rated[0].position].text or rated[0].name, 30)
    choices = []
    for layout in ["wide", "transposed"] if recurs else layouts:
        nouns = _nouns(table, named_by, rated, layout)
        if layout == "transposed":
            choices.append(Choice(f"Each column, such as {across}, is {a(nouns.critic)}", {"layout": layout}))
        elif is_no_name or not column:
            by_row = {"layout": layout, "names": NO_COLUMN}
            choices.append(Choice(f"Each row is {a(nouns.critic)} without a name", by_row))
        if layout == "wide" and column:
            named = {"layout": layout} | ({"names": table.key(column)} if is_no_name else {})
            choices.append(Choice(f"Each row, such as {down}, is {a(nouns.critic)}", named))
    message = "Who gave the ratings: the rows, or the columns?"
    if column and recurs:
        message = f"The names in {column.name} come again and again. {message}"
    hint = "For one rating a row, name the columns with --columns CRITIC MOVIE RATING." if recurs else ""
    yield Problem(message, table.header_cells(*named_by), tuple(choices), hint=hint)


def _criterion_question(table: Table, rated: list[Column]) -> Iterator[Problem]:
    """Headers such as "Tea A - Aroma" put the same criteria to each thing, and only one is its rating."""
    by_criterion: dict[str, dict[str, Column]] = {}
    for column in rated:
        thing, dash, criterion = column.header.rpartition(" - ")
        if dash and column not in table.included:
            by_criterion.setdefault(criterion, {})[thing] = column
    crossed = [column for columns in by_criterion.values() for column in columns.values()]
    things = {frozenset(columns) for columns in by_criterion.values()}
    is_crossed = len(things) == 1 and len(crossed) > len(by_criterion) > 1
    if not is_crossed or 2 * len(crossed) < len(rated) or table.options.range:
        return
    choices = [
        Choice(
            f"The rating is {quoted(criterion, 30)}",
            {"ignore": tuple(table.key(column) for column in crossed if column not in columns.values())},
        )
        for criterion, columns in list(by_criterion.items())[:MOST_NAMED]
    ]
    choices.append(
        Choice("Each of these columns counts by itself", {"include": tuple(map(table.key, crossed))})
    )
    message = "Each thing was rated on several criteria. Which is the rating?"
    yield Problem(message, table.header_cells(*crossed[:MOST_NAMED]), tuple(choices))


def _column_doubt(table: Table, column: Column, why: str) -> _Doubt:
    question = table.titles[column.position].question
    return _Doubt(table.key(column), column.name, why, question, column.number, *table.header_cells(column))


def _row_doubt(table: Table, named_by: list[Column], row: int, why: str) -> _Doubt:
    name, number = row_name(table, named_by, row), table.body.rows[row] + 1
    is_telling = name and not table.find(name) and table.find_rows([name], [named_by]) == [row]
    key = name if is_telling and not is_private(name) else f"Row {number}"
    return _Doubt(key, f"row {number}", why, cell=table.body.address(row, 0))


def _ask(doubts: list[_Doubt], noun: Noun) -> Iterator[Problem]:
    """One question for all lines, however many. Those that belong together are offered together."""
    if not doubts:
        return
    groups: dict[object, list[_Doubt]] = {}
    for doubt in doubts:
        groups.setdefault(
            doubt.key if len(doubts) <= _MOST_GROUPS else (doubt.why, doubt.question), []
        ).append(doubt)

    def shown(some: list[_Doubt]) -> str:
        return listed([quoted(doubt.key, 30) for doubt in some], most=3)

    def keys(some: list[_Doubt]) -> tuple[str, ...]:
        return shortened([doubt.key for doubt in some], [doubt.column for doubt in some])

    choices = [Choice(f"Leave out {shown(doubts)}", {"ignore": keys(doubts)})]
    choices.append(Choice(f"Read {shown(doubts)} too", {"include": keys(doubts)}))
    for group in list(groups.values())[:_MOST_GROUPS] if len(groups) > 1 else ():
        answer = {"include": keys(group), "ignore": keys([doubt for doubt in doubts if doubt not in group])}
        choices.append(Choice(f"Of these, read only {shown(group)}", answer))
    sentences = []
    for group in list(groups.values())[: _MOST_GROUPS * 2]:
        names = [
            d.name if "(" in d.name or d.key.lower() == d.name else f"{d.name} ({quoted(d.key)})"
            for d in group
        ]
        what = f"is not {a(noun)}:" if len(names) == 1 else f"are not {noun.many}. As for each,"
        sentences.append(f"Perhaps {listed(names, most=3)} {what} {group[0].why}.")
    yield Problem("\n".join(sentences), tuple(doubt.cell for doubt in doubts[:MOST_NAMED]), tuple(choices))


def _repeated_addresses(table: Table, spare: list[Column]) -> Iterator[Note]:
    for column in [column for column in spare if column.is_private and "@" in column.examples[0]][:1]:
        first_with: dict[str, int] = {}
        pairs = [
            (first, row)
            for row, text in enumerate(joined_texts(table.body.take(columns=[column.position])))
            if "@" in text and (first := first_with.setdefault(same_name_key(text), row)) != row
        ]
        numbers = table.body.rows + 1
        texts = (
            (
                f"Rows {numbers[first]} and {numbers[row]} come from the same e-mail address. Both count.",
                table.body.address(row, column.position),
            )
            for first, row in pairs
        )
        yield from notes_of_a_kind("Repeated submission", len(pairs), texts, matters=True)

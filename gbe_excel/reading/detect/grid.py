"""The plan for a table with critics along one side and movies along the other."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from gbe_excel.core.nouns import Noun, Nouns
from gbe_excel.core.provenance import Note
from gbe_excel.errors import Choice, Problem
from gbe_excel.options import NO_COLUMN
from gbe_excel.reading.detect.blocks import crossed
from gbe_excel.reading.detect.columns import judge_columns
from gbe_excel.reading.detect.headings import nouns_in
from gbe_excel.reading.detect.keys import Keys
from gbe_excel.reading.detect.profile import Column
from gbe_excel.reading.detect.rows import UNUSED, judge_rows, row_name
from gbe_excel.reading.detect.sides import likely_layouts, name_columns, shared_noun
from gbe_excel.reading.detect.table import IGNORED, Table
from gbe_excel.reading.detect.titles import Title
from gbe_excel.reading.detect.usual import Usual
from gbe_excel.reading.detect.worked_out import Finding
from gbe_excel.reading.lines import shortened
from gbe_excel.reading.names import is_private, joined_texts, same_name_key
from gbe_excel.reading.plan import NO_RATINGS, NameColumns, NoRatingsError, Plan, Skip
from gbe_excel.reading.wording import MOST_NAMED, a, column_name, listed, notes_of_a_kind, quoted, some_of

_MOST_GROUPS = 4
_PART = Finding("it is one of several criteria, and the overall rating counts")
_APART = Finding("it is none of the criteria that were put to each thing", is_sure=False)
_BOTH_WAYS = ("wide", "transposed")


class _Doubt(NamedTuple):
    key: str  # as `ignore` and `include` take it
    name: str
    why: str
    question: str = ""  # of the form, if the column is part of one
    column: int = 0
    cell: str = ""


class Grid:
    """The table seen as a grid: its columns of ratings, those of names, and the rest."""

    def __init__(self, table: Table, keys: Keys, hides_addresses: bool) -> None:
        self.table, self.keys, self.usual = table, keys, Usual(table)
        self.findings = findings = judge_columns(table, self.usual)
        rated = [column for column in table.columns if column not in findings or not findings[column].is_sure]
        self.spare = [c for c in findings if findings[c].is_sure and c not in table.ignored]
        first_rated = next((column.position for column in rated if column.filled), len(table.columns))
        self.named_by = name_columns(table, self.spare, first_rated, hides_addresses)
        self.rated = [column for column in rated if column not in self.named_by]
        self.has_ratings = bool(table.body.codes[:, [column.position for column in self.rated]].any())
        is_open = len(self.named_by) == 1 and table.options.names is None
        self.recurring_names = [c for c in self.named_by if is_open and 2 * c.distinct <= c.filled > 5]
        self.has_sentences = is_open and self.named_by[0].reads_like_sentences

    @cached_property
    def layouts(self) -> list[str]:
        if self.table.options.layout in _BOTH_WAYS or not self.has_ratings:
            return [self.table.options.layout or "wide"]
        return likely_layouts(self.table, self.named_by, self.spare, self.rated)

    def plan(self) -> Plan:
        if not self.has_ratings:
            raise NoRatingsError(
                f"{NO_RATINGS} No column holds numbers on a rating scale, stars or rating words."
            )
        table, layout, questions = self.table, self.layouts[0], []
        if len(self.layouts) > 1:
            message = "Who gave the ratings: the rows, or the columns?"
            questions.append(Problem(message, table.header_cells(*self.named_by), tuple(self.choices())))
        findings = self.findings
        totals = [column for column in self.spare if column.numbers and column.heading.is_summary]
        criteria = [] if table.options.range else crossed([c for c in self.rated if c not in table.included])
        overall = [block for block in criteria if all("overall" in column.heading.words for column in block)]
        if criteria:
            findings = {c: found for c, found in findings.items() if c not in self.rated}
        if len(overall) == 1:
            rest = [c for c in self.rated if c not in (*overall[0], *table.included)]
            findings |= {c: _PART if any(c in block for block in criteria) else _APART for c in rest}
        elif criteria:
            questions.append(self._which_criterion(criteria, totals))
        named_by = [] if layout == "wide" and self.has_sentences else self.named_by
        if layout == "transposed" and table.options.names is None and not named_by:
            # A title gives nobody away, so it needs no evidence.
            texts = [c for c in self.spare if c.is_text and c.distinct == c.rows and not c.is_private]
            named_by = [c for c in texts if c.position < self.rated[0].position][:1]
        row_findings = judge_rows(table, named_by, self.rated, self.usual.top)
        nouns = self._nouns(layout)
        return settle_grid(table, layout, named_by, findings, row_findings, nouns, questions, self.spare)

    def _nouns(self, layout: str) -> Nouns:
        titles = [self.table.titles[column.position] for column in self.rated[:60]] or [Title("")]
        corner = [column.header for column in self.named_by if column.heading.is_exact]
        down = [*corner, shared_noun(self.named_by[0].examples if self.named_by else [])]
        across = [shared_noun([title.text for title in titles]), titles[0].question]
        critics, movies = (across, down) if layout == "transposed" else (down, across)
        return nouns_in(critics, movies, self.table.options.nouns)

    def _keys(self, columns: list[Column]) -> tuple[str, ...]:
        return shortened(list(map(self.table.key, columns)), [column.number for column in columns])

    def _only(self, block: list[Column]) -> dict[str, tuple[str, ...]]:
        """Both are named, since the evidence on a column changes with those beside it."""
        others = [c for c in self.table.columns if c.is_rated or c in self.rated]
        lines = {"ignore": [c for c in others if c not in (*block, *self.named_by)], "include": block}
        return {name: self._keys(columns) for name, columns in lines.items() if columns}

    def _which_criterion(self, criteria: list[list[Column]], totals: list[Column]) -> Problem:
        columns = [column for column in self.rated if any(column in block for block in criteria)]
        summed = [block for block in crossed([*columns, *totals]) if {*block} <= {*totals}]
        layout = {} if self.layouts[1:] else {"layout": self.layouts[0]}
        choices = [
            Choice(f"Only {_shown(block)}", {**layout, **self._only(block)})
            for block in [*summed, *criteria][:12]
        ]
        choices.append(Choice("Each of these columns counts by itself", {"include": self._keys(columns)}))
        message = "Each thing was rated on several criteria. Which is the rating?"
        return Problem(message, self.table.header_cells(*columns[:MOST_NAMED]), tuple(choices))

    def choices(self, block: list[Column] | None = None, *, both_ways: bool = False) -> list[Choice]:
        """To read the grid, or just a block of its columns; the likelier way round first."""
        if not (columns := block or self.rated):
            return []
        plain = next((column for column in columns if column not in self.findings), columns[0])
        both_ways |= not block and len(self.layouts) > 1
        names, found = self.named_by[:1], list[tuple[str, dict[str, str]]]()
        for layout in sorted(_BOTH_WAYS, key=lambda way: way != self.layouts[0])[: 1 + both_ways]:
            critic, told = a(self._nouns(layout).critic), {"layout": layout}
            if layout == "transposed":
                across = quoted(self.table.titles[plain.position].text or plain.name, 30)
                further = next(iter(self.keys.completing(*names)), []) if self.recurring_names else []
                told |= {"names": self.table.key(*names, *further)} if further else {}
                found.append((f"Each column, such as {across}, is {critic}", told))
                continue
            is_doubted = self.recurring_names or self.has_sentences
            if is_doubted or not names:
                found.append((f"Each row is {critic} without a name", told | {"names": NO_COLUMN}))
            if names and names[0].examples and not self.recurring_names:
                told |= {"names": self.table.key(*names)} if is_doubted else {}
                found.append((f"Each row, such as {quoted(names[0].examples[0], 30)}, is {critic}", told))
        only, lines = (f". Only {_shown(block)} count", self._only(block)) if block else ("", {})
        return [Choice(label + only, {**told, **lines}) for label, told in found]


def _shown(block: list[Column]) -> str:
    return some_of((column.label for column in block), most=2)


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
        joins_titles=layout == "wide" and bool(table.branches),
        is_far_fetched=is_all_doubted,
        layout_questions=tuple(questions),
        **{"movies" if layout == "transposed" else "critics": names},
    )


def _column_doubt(table: Table, column: Column, why: str) -> _Doubt:
    title, question = table.titles[column.position]
    name = column_name(column.number, title if question else column.header)
    return _Doubt(table.key(column), name, why, question, column.number, *table.header_cells(column))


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
        return some_of(doubt.key for doubt in some)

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
                f"Rows {numbers[first]} and {numbers[row]} come from the same e-mail address. "
                "Both count, unless you skip one.",
                table.body.address(row, column.position),
            )
            for first, row in pairs
        )
        yield from notes_of_a_kind("Repeated submission", len(pairs), texts, matters=True)

"""Which tables of a source are read: the sheet, and any further table of the same kind."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import PurePath

import numpy as np

from gbe_excel.core.provenance import Note
from gbe_excel.core.ratings import Ratings
from gbe_excel.core.stored import ENDING
from gbe_excel.errors import Choice, InputError, Problem
from gbe_excel.options import Options
from gbe_excel.reading.detect.headings import Topic, heading
from gbe_excel.reading.detect.planner import detect
from gbe_excel.reading.extract import Extracted, extract
from gbe_excel.reading.lines import ColumnFinder, find_rows, pick
from gbe_excel.reading.opened import Opened
from gbe_excel.reading.plan import NO_RATINGS, NameColumns, NoRatingsError, Plan
from gbe_excel.reading.sources.cells import Cells, address
from gbe_excel.reading.stored_plan import stored_plan
from gbe_excel.reading.values.spelling import is_computed
from gbe_excel.reading.wording import MOST_NAMED, listed, quoted

_MOST_FURTHER_TABLES = 100
_SHEETS_COMPARED = 20


@dataclass(eq=False)
class Part:
    """One table, read."""

    source: Opened
    cells: Cells
    plan: Plan
    found: Extracted
    owner: str  # its file or sheet, as a name for a critic
    notes: list[Note] = field(default_factory=list)
    questions: list[Problem] = field(default_factory=list)  # on what else is to be read
    other_sheets: list[str] = field(default_factory=list)  # passed over without a question

    @property
    def is_worked_out(self) -> bool:
        said = self.found.said
        is_mostly = 2 * said.counts[is_computed(said.numbers)].sum() > said.counts.sum()
        is_pivot = (
            2 * sum(heading(text).topic is Topic.SUMMARY for text in self.plan.ratings.values())
            > len(self.plan.ratings)
            > 1
        )
        return bool(is_mostly or is_pivot) and not (self.plan.layout == "long" and self.plan.layout_questions)

    def has_line(self, wanted: str) -> bool:
        return bool(ColumnFinder(self.plan.headers).find(wanted) or len(self.rows_called(wanted)[1]))

    def rows_called(self, wanted: str) -> tuple[NameColumns, Cells]:
        """The names in the rows that an option means, and the side that they belong to."""
        body = np.sort(np.append(self.plan.rows, list(self.plan.skipped_rows))).astype(np.intp)
        for side in (self.plan.movies, self.plan.critics):
            names = pick(self.cells, body, side.names)
            if side.names and (rows := find_rows(wanted, names, [list(range(len(side.names)))])):
                return side, names.take(rows)
        return side, names.take(find_rows(wanted, names, []))

    @property
    def is_slight(self) -> bool:
        """One column of small numbers may as well be a legend or settings."""
        ratings = self.found.ratings
        is_narrow = min(len(ratings.critics), len(ratings.movies)) < 2
        return self.is_worked_out or self.plan.is_far_fetched or is_narrow


def read_part(source: Opened, cells: Cells, options: Options, owner: str) -> Part:
    plan = stored_plan(cells, options, source) or detect(cells, options, is_passed_on=source.is_passed_on)
    found = extract(cells, plan, owner)
    source.limits.check_ratings(len(found.ratings))
    return Part(source, cells, plan, found, owner)


def read_parts(source: Opened, options: Options, *, is_alone: bool) -> list[Part]:
    """Several only where they are combined, or where a table goes on under another header."""
    stem = PurePath(source.name).stem if source.file else source.name
    stem = stem.partition(ENDING)[0] if source.saved else stem
    sheets = source.sheets_to_try(options)
    first = _first_with_ratings(source, sheets, options, stem)
    others = [sheet for sheet in sheets if sheet != first.cells.sheet]
    alike = list(_sheets_like(first, others if options.combine else others[:_SHEETS_COMPARED], options))
    if alike and options.combine:
        # Among several files, sheets with other titles are one person's years rather than a sheet a judge.
        titles = [set(part.found.ratings.movies) for part in (first, *alike)]
        if is_alone or all(_share(titles[0], other) > 1 / 3 for other in titles):
            first = read_part(source, first.cells, options, first.cells.sheet or stem)
        else:
            alike = [replace(part, owner=stem) for part in alike]
        by_sheet = {part.cells.sheet: part for part in (first, *alike)}
        parts = [by_sheet[sheet] for sheet in sheets if sheet in by_sheet]
        if unread := [sheet for sheet in sheets if sheet not in by_sheet]:
            text = f"{len(unread):,} of the {len(sheets):,} sheets were unlike the rest, and went unread"
            which = "" if options.anonymous else f": {listed([quoted(sheet or '') for sheet in unread])}"
            first.notes.append(Note("Sheet", f"{text}{which}.", matters=True))
        return [table for part in parts for table in _with_further_tables(part, options)]
    if alike and is_alone:
        names = [part.cells.sheet or "" for part in (first, *alike)]
        passed_over = [sheet for sheet in sheets[: sheets.index(names[0])] if sheet and sheet not in names]
        message = f"Sheets {listed(list(map(quoted, names)), most=4)} are alike. Which count?"
        question = which_sheet(message, names + passed_over)
        choices = (Choice("All of them, as one table", {"combine": True}),) * (options.combine is None)
        first.questions.append(replace(question, choices=(*choices, *question.choices)))
    elif others:
        which = "one" if options.anonymous else quoted(first.cells.sheet or "")
        text = f"Of {len(sheets)} sheets, only {which} was read: the first with ratings."
        first.notes.append(Note("Sheet", text, matters=True))
        set_aside = sheets[: sheets.index(first.cells.sheet)][1:]  # as slight; the first may still be meant
        first.other_sheets = [sheet for sheet in others if sheet and sheet not in set_aside]
    return _with_further_tables(first, options)


def which_sheet(message: str, sheets: list[str]) -> Problem:
    choices = (Choice(f"Only sheet {quoted(sheet)}", {"sheet": sheet}) for sheet in sheets[:MOST_NAMED])
    return Problem(message, choices=tuple(choices))


def _first_with_ratings(source: Opened, sheets: list[str | None], options: Options, owner: str) -> Part:
    refusals, parts = list[InputError](), list[Part]()
    for sheet in sheets:
        try:
            parts.append(read_part(source, source.cells(sheet, options), options, owner))
        except NoRatingsError as error:
            refusals.append(error)
        if parts and (not parts[-1].is_slight or len(parts) > _SHEETS_COMPARED):
            break
    if parts:
        return min(
            parts,
            key=lambda part: (
                part.plan.is_far_fetched,
                part.is_worked_out,
                part.is_slight,
                len(part.found.ratings) < 3,
            ),
        )
    problems = min(
        refusals, key=lambda error: NO_RATINGS in str(error), default=InputError(NO_RATINGS)
    ).problems
    if source.hidden_sheets and not options.sheet:
        problems += (which_sheet("Hidden sheets were not looked at.", source.hidden_sheets),)
    raise InputError(*problems)


def _sheets_like(first: Part, sheets: list[str | None], options: Options) -> Iterator[Part]:
    for sheet in sheets:
        try:
            other = read_part(first.source, first.source.cells(sheet, options), options, sheet or "")
        except InputError as error:
            # A column that was asked for may have been renamed on one judge's sheet, which must not drop out.
            unguided = replace(options, columns=None)
            if options.combine and options.columns and any(_sheets_like(first, [sheet], unguided)):
                raise InputError(f"On sheet {quoted(sheet or '')}: {error}") from None
            continue
        if _adds_to(first, other):
            yield other


def _share(some: set[str], others: set[str]) -> float:
    return len(some & others) / max(1, len(some), len(others))


def _adds_to(first: Part, other: Part) -> bool:
    """It is of the same shape, by its headers or its rows' names, and neither a copy nor worked out."""
    one, another = first.plan, other.plan
    is_alike = (
        _share(*({text.casefold() for text in plan.headers.values()} for plan in (one, another))) >= 0.5
    )
    if one.layout == another.layout != "long" and one.row_names.names and another.row_names.names:
        corners = {plan.headers[plan.row_names.names[0]] for plan in (one, another)}
        is_alike |= len(corners) == 1 and min(len(one.ratings), len(another.ratings)) > 1
    theirs_top, our_top = (part.found.ratings.values.max(initial=0) for part in (other, first))
    is_workings = theirs_top <= 1 < our_top and len(other.found.ratings) > 5  # correlations, shares or ticks
    is_lesser = other.is_worked_out > first.is_worked_out or another.is_far_fetched > one.is_far_fetched
    if not is_alike or is_workings or is_lesser:
        return False
    if len(first.found.ratings.critics) == 1 and first.owner != other.owner:
        return True
    ours, theirs = _by_pair(first.found.ratings), _by_pair(other.found.ratings)
    same = sum(theirs.get(pair) == value for pair, value in ours.items())
    return same < 0.9 * min(len(ours), len(theirs))


def _by_pair(ratings: Ratings) -> dict[frozenset[str], float]:
    """The first ratings, by names in either order, so that a table that was only turned is a copy too."""
    codes = (array[:20_000].tolist() for array in (ratings.critic_codes, ratings.movie_codes, ratings.values))
    return {
        frozenset((ratings.critics[c], ratings.movies[m])): value for c, m, value in zip(*codes, strict=True)
    }


def _tables_after(first: Part, options: Options) -> Iterator[Part]:
    """Those beside it, then the next below, those beside that, and so on."""
    cells, left, right = first.cells, min(first.plan.headers), max(first.plan.headers)
    columns = (cells.columns >= left) & ((cells.columns <= right + 20) | (first.plan.beside is not None))
    options, part = replace(options, layout=first.plan.layout, header_row=None), first
    with suppress(InputError):
        while True:
            rest = part.plan.rest
            rows = (cells.rows >= part.plan.first_row) & (cells.rows < (rest or np.inf))
            while part.plan.beside is not None:
                beside = cells.take(rows, cells.columns >= part.plan.beside)
                part = read_part(first.source, beside, options, first.owner)
                yield part
            if rest is None:
                return
            part = read_part(first.source, cells.take(cells.rows >= rest, columns), options, first.owner)
            yield part


def _with_further_tables(first: Part, options: Options) -> list[Part]:
    """New names under the same headers go on with the table. Any other table of its kind is a question."""
    parts, plan = [first], first.plan
    for other in islice(_tables_after(first, options), _MOST_FURTHER_TABLES):
        if not _adds_to(first, other) or (len(other.found.ratings) < 2 < len(other.plan.rows)):
            break
        has_same_headers = _share(set(plan.headers.values()), set(other.plan.headers.values())) > 0.8
        is_new = _by_pair(first.found.ratings).keys().isdisjoint(_by_pair(other.found.ratings))
        start = address(int(other.cells.rows[0]), min(other.plan.headers))
        if not (options.combine or (has_same_headers and is_new)):
            end = address(plan.rows[-1], max(plan.headers))
            own = f"{address(plan.first_row, min(plan.headers))}:{end}"
            choices = (
                Choice("Read all tables as one", {"combine": True}),
                Choice("Only the first", {"range": own}),
            )
            first.questions.append(
                Problem(f"More ratings stand from {start} on. Do they count?", (start,), choices)
            )
            break
        first.notes.append(Note("Header", "The table goes on under this further header.", start, True))
        parts.append(other)
    first.notes += _unread(first.cells.within(options.range) if options.range else first.cells, parts)
    return parts


def _unread(cells: Cells, parts: list[Part]) -> Iterator[Note]:
    last = parts[-1].plan
    rest = [part.plan.rest for part in parts if min(part.plan.headers) <= max(parts[0].plan.headers)][-1]
    for where, skipped in (
        ("beside", last.beside and cells.take(cells.rows >= last.first_row, cells.columns >= last.beside)),
        ("below", rest and cells.take(cells.rows >= rest)),
    ):
        if isinstance(skipped, Cells) and len(skipped := skipped.trimmed()):
            text = f"Skipped what stands {where} the table: notes, workings or a further table."
            yield Note("Skipped cells", text, skipped.span(), bool(np.isfinite(skipped.numbers).any()))

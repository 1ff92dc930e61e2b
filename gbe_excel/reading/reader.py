"""The way from sources to a `Reading`: open them, plan and extract each table, then ask or give account."""

import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from gbe_excel.core.provenance import Note, Provenance, stacked
from gbe_excel.core.ratings import Ratings
from gbe_excel.core.saved import Saved
from gbe_excel.errors import Choice, InputError, Problem
from gbe_excel.options import Options, is_url
from gbe_excel.reading import account
from gbe_excel.reading.answers import SHAPE, answers_of, has_outgrown, open_defaults, with_range_lines
from gbe_excel.reading.combine import combined, on_one_scale
from gbe_excel.reading.lines import ColumnFinder
from gbe_excel.reading.opened import Opened, open_source
from gbe_excel.reading.parts import Part, read_parts
from gbe_excel.reading.plan import NO_RATINGS
from gbe_excel.reading.sources.decoding import encoding_notes
from gbe_excel.reading.sources.files import Source
from gbe_excel.reading.sources.limits import Limits
from gbe_excel.reading.wording import counted, listed, quoted

_CHANGE_NO_COUNT = {"scale", "reverse", "rescale", "repeats"}
_MOST_CELLS_TRIED = 20_000_000  # over all choices of a question


@dataclass(frozen=True)
class Reading:
    ratings: Ratings
    provenance: Provenance
    marked: tuple[str, str] | None  # the critic and movie that the source itself asks about
    saved: Saved | None = None  # if the source is one of our results
    file: Source | None = None  # if it is a single file


def read(
    source: object,
    options: Options,
    most_ratings: int | None = None,
    defaults: Mapping[str, Any] | None = None,
) -> Reading:
    """Reads a path, a URL, a DataFrame or a list of them, or raises one InputError with all open problems.

    `most_ratings` says that the result is for a workbook: it is limited in size, keeps the cells as they
    were found, and names nobody by an e-mail address. `defaults` are the answers of an earlier result.
    """
    request = Request(source, options, most_ratings, defaults or {})
    attempt = request.attempt()
    if problems := request.problems(attempt):
        raise InputError(*problems)
    whole, first = attempt.whole, request.sources[0]
    is_single = len(request.sources) == 1
    return Reading(
        whole.found.ratings,
        request.provenance(attempt),
        whole.found.marked,
        first.saved if is_single else None,
        first.file if is_single else None,
    )


class Attempt:
    """The sources as read under one set of options, with the likeliest answer to each open question."""

    def __init__(self, sources: list[Opened], options: Options) -> None:
        self.parts = [part for source in sources for part in self._parts(source, options, len(sources) == 1)]
        if len(self.parts) > 1 and options.anonymous:  # names have to be matched before they are withheld
            named = Attempt(sources, replace(options, anonymous=False)).parts
            self.whole = combined(named, options)
        elif len(self.parts) > 1:
            self.whole = combined(on_one_scale(self.parts, options), options)
        else:
            self.whole = self.parts[0]
        everything = list(dict.fromkeys([*self.parts, self.whole]))
        self.layout_questions = self._once(
            everything, lambda part: [*part.questions, *part.plan.layout_questions]
        )
        self.value_problems = self._once(
            everything, lambda part: [*part.plan.value_questions, *part.found.faults * (part in self.parts)]
        )

    @staticmethod
    def _parts(source: Opened, options: Options, is_alone: bool) -> list[Part]:
        try:
            return read_parts(source, options, is_alone=is_alone)
        except InputError as error:
            if is_alone:
                raise
            raise InputError(*(_about(source.name, problem) for problem in error.problems)) from None

    def _once(self, parts: list[Part], problems_of: Callable[[Part], list[Problem]]) -> list[Problem]:
        """Parts that would be asked about the same options are asked as one."""
        found: dict[object, Problem] = {}
        for part in parts:
            for problem in problems_of(part):
                is_one_of_many = part is not self.whole and not self.is_one_sheet
                names = frozenset(name for choice in problem.choices for name in choice.options)
                adds_up = not names or names <= {"ignore", "include", "missing", "word"}
                key = repr(problem.choices or problem.message) if adds_up else "scale" in names or names
                found.setdefault(key, _about(self.place(part), problem) if is_one_of_many else problem)
        return list(found.values())

    @property
    def has_faults(self) -> bool:
        return any(part.found.faults for part in self.parts)

    @property
    def is_one_sheet(self) -> bool:
        return len({(part.source, part.cells.sheet) for part in self.parts}) == 1

    def place(self, part: Part) -> str:
        is_own_file = any(other.source is not part.source for other in self.parts)
        return part.source.name if is_own_file else part.cells.sheet or part.source.name

    @property
    def counts(self) -> str:
        ratings, nouns = self.whole.found.ratings, self.whole.plan.nouns
        critics, movies = nouns.critic.counted(len(ratings.critics)), nouns.movie.counted(len(ratings.movies))
        return f"{critics} × {movies}, {counted(len(ratings), 'rating')}"


def _about(name: str, problem: Problem) -> Problem:
    return replace(problem, message=f"In {quoted(name)}: {problem.message}")


class Request:
    """The opened sources, and the options in force once the defaults that fit have been taken."""

    def __init__(
        self,
        source: object,
        options: Options,
        most_ratings: int | None,
        defaults: Mapping[str, Any],
        *,
        keep: bool = False,
    ) -> None:
        given = list(source) if isinstance(source, list | tuple) else [source]
        if not given:
            raise InputError("No source was given.")
        limits = Limits.for_ratings(most_ratings)
        loading = replace(options, encoding=options.encoding or defaults.get("encoding"))
        self.sources = [self._open(item, loading, limits, keep, len(given) == 1) for item in given]
        self.saved = self.sources[0].saved if len(given) == 1 else None
        self.reads_ours = bool(self.saved) and self.sources[0].sheets_to_try(options) == [
            self.saved and self.saved.ratings_sheet
        ]
        if self.saved:
            defaults = self.saved.defaults if self.reads_ours else {**self.saved.defaults, **defaults}
        self._explicit = with_range_lines(options)
        self._defaults = open_defaults(self._explicit, defaults)
        if not self.sources[0].sheet_called(self._defaults.get("sheet", "")):
            self._defaults.pop("sheet", None)
        self.dropped: list[str] = []

    @property
    def options(self) -> Options:
        return self._explicit.answered({k: v for k, v in self._defaults.items() if k not in self.dropped})

    @staticmethod
    def _open(source: object, options: Options, limits: Limits, keep: bool, is_alone: bool) -> Opened:
        try:
            return open_source(source, options, limits, keep=keep)
        except InputError as error:
            if is_alone or not isinstance(source, str | os.PathLike) or is_url(source):
                raise
            raise InputError(*(_about(Path(source).name, problem) for problem in error.problems)) from None

    def attempt(self) -> Attempt:
        """Defaults that no longer fit are dropped, so that those things are judged or asked about again."""
        try:
            attempt = Attempt(self.sources, self.options)
        except InputError:
            if not self._drop(*SHAPE):
                raise
            return self.attempt()
        cell_range = self._defaults.get("range")
        if cell_range and "range" not in self.dropped and has_outgrown(attempt.parts[0].cells, cell_range):
            self._drop("range")
            return self.attempt()
        # A scale gives way if the ratings as a whole plainly use another, but not for a slip.
        if attempt.has_faults and not self.saved and self._drop("scale"):
            if not (other := Attempt(self.sources, self.options)).has_faults:
                return other
            self.dropped.remove("scale")
        for line in (*self._explicit.ignore, *self._explicit.include):
            if not any(
                ColumnFinder(p.plan.headers).find(line) or len(p.rows_called(line)[1]) for p in attempt.parts
            ):
                known = listed(
                    [quoted(header) for header in attempt.parts[0].plan.headers.values() if header]
                )
                raise InputError(
                    f"There is no column or row {quoted(line)}. The columns are {known or 'unnamed'}."
                )
        return attempt

    def _drop(self, *names: str) -> bool:
        found = [name for name in names if name in self._defaults and name not in self.dropped]
        self.dropped += found
        return bool(found)

    def problems(self, attempt: Attempt) -> list[Problem]:
        """Questions on the layout come first, since the values depend on their answers."""
        problems = [
            *(attempt.layout_questions or attempt.value_problems),
            *(self.saved.problems if self.saved else ()),
        ]
        if not problems and not len(attempt.whole.found.ratings):
            return [Problem(NO_RATINGS)]
        size = sum(part.cells.codes.size for part in attempt.parts)
        return [
            replace(problem, choices=tuple(self._tried(problem.choices)))
            if size * len(problem.choices) <= _MOST_CELLS_TRIED
            else problem
            for problem in problems
        ]

    def _tried(self, choices: tuple[Choice, ...], *, goes_deeper: bool = True) -> Iterator[Choice]:
        """Each choice with what it would give. One that leads nowhere is not offered."""
        for choice in choices:
            if choice.options.keys() <= _CHANGE_NO_COUNT:
                yield choice
                continue
            try:
                attempt = Attempt(self.sources, self.options.answered(choice.options))
            except InputError:
                continue
            if goes_deeper and "combine" in choice.options and attempt.layout_questions:
                further = attempt.layout_questions[-1].choices
                wholes = (
                    Choice(f"{choice.label}. {more.label}", {**choice.options, **more.options})
                    for more in further
                )
                yield from self._tried(tuple(wholes), goes_deeper=False)
            elif len(attempt.whole.found.ratings) or any(p.unknown_words for p in attempt.value_problems):
                yield replace(choice, label=f"{choice.label} ({attempt.counts})")

    def provenance(self, attempt: Attempt) -> Provenance:
        options, source, whole, first = self.options, self.sources[0], attempt.whole, attempt.parts[0]
        plan, ratings, is_combined = whole.plan, whole.found.ratings, len(attempt.parts) > 1
        is_named_after_critic = options.anonymous and any(
            part.plan.is_one_person or len(part.found.ratings.critics) == 1 for part in attempt.parts
        )
        notes, description = list(self.saved.notes if self.saved else ()), account.description(first)
        if self.dropped:
            text = f"What was said before of the {listed(self.dropped).replace('_', ' ')} no longer fits."
            notes.append(Note("Earlier answers", text, matters=True))
        for number, part in enumerate(attempt.parts, 1):
            where = f"table {number}" if options.anonymous else quoted(attempt.place(part))
            own = [
                *account.notes(part),
                *encoding_notes(part.cells.encoding, [*ratings.movies, *ratings.critics]),
            ]
            if is_combined and options.anonymous:  # the numbers of one part's critics are not the result's
                own = [note for note in own if note.kind != "Repeated rating"]
            notes += [account.placed(note, where) for note in own] if not attempt.is_one_sheet else own
        if is_combined:
            notes += [*whole.notes, *whole.found.notes]
            description = (
                f"Combined {counted(len(attempt.parts), 'table')}, the first as follows. {description}"
            )
        if len(ratings.critics) == 1:
            text = f"These are one {plan.nouns.critic.one}'s ratings, so there is nobody to compare with."
            notes.append(Note("One critic", text, matters=True))

        answers = answers_of(first, options)
        if self.saved and self.reads_ours:  # those given for the source that this result was made from
            answers = {
                **self.saved.record.answers,
                **{k: answers[k] for k in answers.keys() & {"nouns", "anonymous"}},
            }
        corner = (
            plan.headers[plan.critics.names[0]]
            if plan.layout == "wide" and len(plan.critics.names) == 1
            else ""
        )
        is_corner_apt = 0 < len(corner) <= 30 and not first.cells.headed and not options.nouns
        key = ColumnFinder(
            {column: account.shown_header(first.plan, column) for column in first.plan.headers}
        ).key
        is_one_sheet = attempt.is_one_sheet
        whole_sheet = (
            (first if is_one_sheet else whole).cells.trimmed().found() if options.keep_workbook else None
        )
        places: dict[str, range] = {}
        if options.keep_workbook and is_combined and len(self.sources) == 1 and source.book:
            sheets = {part.cells.sheet or "" for part in attempt.parts}
            found = {s: source.cells(s, options).trimmed().found() for s in source.book.sheets if s in sheets}
            whole_sheet, places = stacked(found)
        return Provenance(
            name="Combined" if len(self.sources) > 1 else "Ratings" if is_named_after_critic else source.name,
            description=description,
            layout=plan.layout,
            sheet=first.cells.sheet if is_one_sheet and not is_named_after_critic else None,
            visible_sheets=source.book.visible_sheets if source.book and not is_named_after_critic else (),
            headers=tuple(map(key, first.plan.ratings)),
            critic_header=corner if is_corner_apt else plan.nouns.critic.title,
            notes=tuple(notes),
            original=account.original(whole) if source.is_passed_on else None,
            nouns=plan.nouns,
            answers=answers,
            leaves_something_out=not self.reads_ours
            and (
                any(part.plan.skipped_columns for part in attempt.parts)
                or len(source.their_sheets) > len(attempt.parts)
            ),
            side_columns=tuple(account.side_columns(whole)),
            whole_sheet=whole_sheet,
            stacked_sheets=places,
            grid=account.source_grid(whole) if options.keep_workbook and not is_combined else None,
        )

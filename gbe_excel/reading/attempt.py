"""The sources as read under one set of options, with the likeliest answer to each open question."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from gbe_excel.errors import Choice, InputError, Problem
from gbe_excel.options import ANY_COLUMN, Options
from gbe_excel.reading.combine import combined
from gbe_excel.reading.opened import Opened
from gbe_excel.reading.parts import Part, read_parts, which_sheet
from gbe_excel.reading.plan import NO_RATINGS
from gbe_excel.reading.values.spelling import Kind
from gbe_excel.reading.wording import counted, quoted

_CHANGE_NO_COUNT = {"scale", "reverse", "rescale", "repeats"}
_ASK = {"layout": "ask"}
_PICK = {"columns": (ANY_COLUMN,) * 3}
_ADD_UP = {"ignore", "include", "missing", "word"}
_MOST_CELLS_TRIED = 20_000_000  # over all choices of a question


@contextmanager
def blaming(name: str) -> Iterator[None]:
    """Says which of several sources an error is about, if a name is given."""
    try:
        yield
    except InputError as error:
        raise InputError(*(_about(name, problem) for problem in error.problems)) from error.__cause__


def _about(name: str, problem: Problem) -> Problem:
    is_said = not name or problem.message.startswith(f"Sheet {quoted(name)}")
    return problem if is_said else replace(problem, message=f"In {quoted(name)}: {problem.message}")


class Attempt:
    def __init__(self, sources: list[Opened], options: Options) -> None:
        self.sources, self.options = sources, options
        self.parts = self._read(options)
        self.is_one_sheet = len({(part.source, part.cells.sheet) for part in self.parts}) == 1
        self.whole = self.parts[0]
        if len(self.parts) > 1:  # names have to be matched before they are withheld
            named = self._read(replace(options, anonymous=False)) if options.anonymous else self.parts
            self.whole = combined(named, options)

        everything = dict.fromkeys([*self.parts, self.whole])
        self.faults = self._once((part, fault) for part in self.parts for fault in part.found.faults)
        self.layout_questions = self._once(
            (part, asked) for part in everything for asked in (*part.questions, *part.plan.layout_questions)
        )
        self.value_questions = self._once((p, asked) for p in everything for asked in p.plan.value_questions)

    def _read(self, options: Options) -> list[Part]:
        parts, is_alone = [], len(self.sources) == 1
        for source in self.sources:
            with blaming("" if is_alone else source.name):
                parts += read_parts(source, options, is_alone=is_alone)
        return parts

    def place(self, part: Part) -> str:
        """What tells a part from the others; nothing if they share a sheet."""
        if self.is_one_sheet or part is self.whole:
            return ""
        return part.source.name if len(self.sources) > 1 else part.cells.sheet or ""

    def _once(self, problems: Iterable[tuple[Part, Problem]]) -> list[Problem]:
        """Questions that the same option would settle are asked as one."""
        found: dict[object, Problem] = {}
        for part, problem in problems:
            problem = _about(self.place(part), problem)
            names = frozenset(name for choice in problem.choices for name in choice.options)
            is_additive = names <= _ADD_UP or ANY_COLUMN in (self.options.columns or ())
            key = repr(problem.choices or problem.message) if is_additive else "scale" in names or names
            found.setdefault(key, problem)
        return list(found.values())

    def problems(self) -> list[Problem]:
        """Questions on the layout come first, since the values depend on their answers."""
        problems = self.layout_questions or [*self.value_questions, *self.faults]
        if not problems and not len(self.whole.found.ratings):
            return [Problem(NO_RATINGS)]
        if problems and (ways_out := self._ways_out()):
            problems = [replace(problems[0], choices=(*problems[0].choices, *ways_out)), *problems[1:]]
        most_choices = _MOST_CELLS_TRIED / sum(part.cells.codes.size for part in self.parts)
        return [
            replace(item, choices=tuple(self._tried(item.choices)))
            if len(item.choices) < most_choices
            else item
            for item in problems
        ]

    def _ways_out(self) -> list[Choice]:
        """Whatever stopped the run, the cause may be that another reading or sheet is the right one."""
        part, options = self.parts[0], self.options
        if options.layout or options.columns or part.plan.is_literal or len(self.sources) > 1:
            return []
        said = part.found.said
        is_off = (said.kinds > Kind.WORD) | (said.numbers > part.plan.marking.scale.high)
        is_unreadable = 5 * said.counts[is_off].sum() > said.counts.sum()
        is_unlike = is_unreadable or len(part.plan.marking.asked) > 2
        is_in_doubt = self.layout_questions or is_unlike or len(self.faults) > 1
        is_draft = self.faults and len(part.found.ratings) < 10
        sheets = which_sheet("", part.other_sheets).choices if is_in_doubt or is_draft else ()
        others = [Choice("The table is to be read in another way", _ASK)]
        if part.plan.layout == "long" or part.plan.skipped_columns:
            others.append(Choice("Each row holds one rating, and I will pick its columns", _PICK))
        return [*sheets, *others * bool(is_in_doubt or len(part.plan.skipped_columns) > 1)]

    def _next_choices(self, taken: Choice) -> tuple[Choice, ...]:
        """The choice of sheets leads to a question of its own, whose answers are offered with it."""
        if taken.options == {"combine": True} and len(self.parts) > 1 and self.whole.questions:
            return self.whole.questions[0].choices
        choices = self.layout_questions[0].choices if self.layout_questions else ()
        is_direction = len(choices) == 2 and all("layout" in choice.options for choice in choices)
        return choices if taken.options.keys() == {"sheet"} and is_direction else ()

    def _tried(self, choices: Iterable[Choice]) -> Iterator[Choice]:
        """Each choice with what it would give. One that leads nowhere is not offered."""
        for choice in choices:
            is_partial = choice.options == _ASK or ANY_COLUMN in choice.options.get("columns", ())[:2]
            if choice.options.keys() <= _CHANGE_NO_COUNT or is_partial:
                yield choice
                continue
            try:
                rival = Attempt(self.sources, self.options.answered(choice.options))
            except InputError:
                continue
            ratings, nouns = rival.whole.found.ratings, rival.whole.plan.nouns
            if further := rival._next_choices(choice):
                wholes = (
                    Choice(f"{choice.label}. {c.label}", {**choice.options, **c.options}) for c in further
                )
                yield from self._tried(wholes)
            elif len(ratings) or any(fault.unknown_words for fault in rival.faults):
                sides = nouns.critic.counted(len(ratings.critics)), nouns.movie.counted(len(ratings.movies))
                size = " × ".join(sides)
                given = counted(len(ratings), "rating") if len(ratings) else "in words"
                yield replace(choice, label=f"{choice.label} ({size}, {given})")

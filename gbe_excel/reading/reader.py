"""The way from sources to a `Reading`: open them, plan and extract each table, then ask or give account."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from gbe_excel.core.provenance import Note, Provenance
from gbe_excel.core.ratings import Ratings
from gbe_excel.core.saved import Saved
from gbe_excel.errors import InputError, Problem
from gbe_excel.options import Options, is_url
from gbe_excel.reading import account
from gbe_excel.reading.answers import SHAPE, answers_of, has_outgrown, open_defaults, with_range_lines
from gbe_excel.reading.attempt import Attempt, blaming
from gbe_excel.reading.opened import Opened, open_source
from gbe_excel.reading.sources.files import Source
from gbe_excel.reading.sources.limits import Limits
from gbe_excel.reading.values.numbers import sure_mark
from gbe_excel.reading.wording import listed, quoted


@dataclass(frozen=True)
class Reading:
    ratings: Ratings
    provenance: Provenance
    marked: tuple[str, str] | None  # the critic and movie that the source itself asks about
    explained: tuple[str, str] | None = None  # those that the options ask about, as the result calls them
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
    try:
        attempt = request.attempt()
        if problems := request.problems(attempt):
            raise InputError(*problems)
        found, file = attempt.whole.found, request.sources[0].file if len(request.sources) == 1 else None
        told, explained = (
            request.provenance(attempt),
            found.as_shown(*options.explain) if options.explain else None,
        )
        return Reading(found.ratings, told, found.marked, explained, request.saved, file)
    finally:
        for opened in request.sources:
            opened.release()


class Request:
    """The opened sources, and the options in force once the defaults that fit have been taken."""

    def __init__(
        self,
        source: object,
        options: Options,
        most_ratings: int | None,
        defaults: Mapping[str, Any],
        keep: bool = False,
    ) -> None:
        given = list(source) if isinstance(source, list | tuple) else [source]
        if not given:
            raise InputError("No source was given.")
        loading = replace(options, encoding=options.encoding or defaults.get("encoding"))
        self.sources: list[Opened] = []
        for item in given:
            is_file = isinstance(item, str | os.PathLike) and not is_url(item)
            with blaming(Path(str(item)).name if is_file and len(given) > 1 else ""):
                self.sources.append(open_source(item, loading, Limits.for_ratings(most_ratings), keep=keep))

        first = self.sources[0]
        self.saved = saved = first.saved if len(given) == 1 else None
        self.reads_ours = saved is not None and first.sheets_to_try(options) == [saved.ratings_sheet]
        if saved:
            defaults = saved.defaults if self.reads_ours else {**saved.defaults, **defaults}
        self._explicit = with_range_lines(options)
        self._defaults = open_defaults(self._explicit, defaults)
        if not first.sheet_called(self._defaults.get("sheet", "")):
            self._defaults.pop("sheet", None)
        self._dropped: list[str] = []
        self._mark = ""  # taken to mean "not rated" without a question

    @property
    def options(self) -> Options:
        return self._explicit.answered({k: v for k, v in self._defaults.items() if k not in self._dropped})

    def _drop(self, *names: str) -> bool:
        found = [name for name in names if name in self._defaults and name not in self._dropped]
        self._dropped += found
        return bool(found)

    def attempt(self) -> Attempt:
        """Defaults that no longer fit are dropped, so that those things are judged or asked about again."""
        try:
            attempt = Attempt(self.sources, self.options)
        except InputError:
            if self._drop(*SHAPE):
                return self.attempt()
            raise
        first, cell_range = attempt.parts[0], attempt.options.range
        is_open = (attempt.faults or attempt.value_questions) and not (
            self.saved or self._mark or attempt.options.scale
        )
        if mark := is_open and sure_mark(first.found.said, first.plan.marking.scale):
            self._explicit, self._mark = self._explicit.answered({"missing": [mark]}), mark
            return self.attempt()
        if (
            cell_range
            and "$" not in cell_range
            and has_outgrown(first.cells, cell_range)
            and self._drop("range")
        ):
            return self.attempt()
        # A scale gives way if the ratings as a whole plainly use another, but not for a slip.
        if attempt.faults and not self.saved and self._drop("scale"):
            if not (other := Attempt(self.sources, self.options)).faults:
                return other
            self._dropped.remove("scale")
        for line in (*self._explicit.ignore, *self._explicit.include):
            if not any(part.has_line(line) for part in attempt.parts):
                known = listed([quoted(text) for text in first.plan.headers.values() if text]) or "unnamed"
                raise InputError(f"There is no column or row {quoted(line)}. The columns are {known}.")
        return attempt

    def problems(self, attempt: Attempt) -> list[Problem]:
        return [*attempt.problems(), *(self.saved.problems if self.saved else ())]

    def provenance(self, attempt: Attempt) -> Provenance:
        told = account.provenance(attempt)
        notes = list(self.saved.notes if self.saved else ())
        if self._dropped:
            text = f"What was said before of the {listed(self._dropped).replace('_', ' ')} no longer fits."
            notes.append(Note("Earlier answers", text, matters=True))
        if self._mark:
            text = f'{quoted(self._mark)} is no step of the scale, and was taken to mean "not rated".'
            notes.append(Note("Conversion", text, matters=True))
        answers = answers_of(attempt.parts[0], attempt.options)
        if self.saved and self.reads_ours:  # those given for the source that this result was made from
            wording = {name: answers[name] for name in answers.keys() & {"nouns", "anonymous"}}
            earlier = dict(self.saved.record.answers)
            if answers.get("anonymous") and not earlier.get("anonymous"):  # any of these may be a name
                earlier = {name: earlier[name] for name in earlier.keys() - {"sheet", "ignore", "include"}}
            answers, told = earlier | wording, replace(told, leaves_something_out=False)
        return replace(told, notes=(*notes, *told.notes), answers=answers)

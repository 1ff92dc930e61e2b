"""Keeps what is the user's: their workbook under `keep_workbook`, and what they added to a result."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache

import numpy as np

from gbe_excel.core import stored
from gbe_excel.core.provenance import Note
from gbe_excel.core.ratings import Ratings
from gbe_excel.errors import Choice, InputError, Problem
from gbe_excel.options import Options
from gbe_excel.reading import Reading
from gbe_excel.workbook import build
from gbe_excel.workbook.content import Content
from gbe_excel.workbook.xlsx.hosting import leftovers, privacy
from gbe_excel.workbook.xlsx.hosting.graft import graft
from gbe_excel.workbook.xlsx.hosting.host import Host, damage_as_message, open_host
from gbe_excel.workbook.xlsx.hosting.parts import Workbook
from gbe_excel.workbook.xlsx.hosting.references import dependence
from gbe_excel.workbook.xlsx.hosting.typed import Typing
from gbe_excel.workbook.xlsx.package import Package

Reread = Callable[[Options], Ratings]  # gives the source's ratings under other options


def host_of(reading: Reading, options: Options) -> tuple[Host | None, tuple[str, ...]]:
    """The workbook to add our sheets to; or None, and what the result therefore leaves out."""
    saved, file, found = reading.saved, reading.file, reading.provenance
    is_linked = saved is not None and saved.source_sheet is not None
    if options.anonymous and is_linked:
        if options.update:
            message = "This result holds your own sheet, so it cannot be made anonymous in place."
            raise InputError(
                Problem(message, hint="Without --update, you get a separate, anonymous workbook.")
            )
        return None, ("An anonymous result is a separate workbook, without your own sheets.",)
    with damage_as_message():
        host = open_host(file.path or file.data, saved) if file else None
    if host and host.has_something_of_theirs and (obstacle := host.obstacle()):
        separate = Choice("Make a separate workbook", {"keep_workbook": False})
        raise InputError(Problem(obstacle, choices=() if saved else (separate,)))
    if host:
        return host, ()
    said = []
    if not saved or is_linked:
        said.append(
            "Only one .xlsx or .xlsm workbook can take new sheets, so the table came along as values."
        )
    ours = (found.sheet, *saved.own_sheets) if saved else found.visible_sheets
    if theirs := [f"“{title}”" for title in found.visible_sheets if title not in ours]:
        said.append(
            f"Only a result saved as .xlsx or .xlsm keeps your own sheets. Left out: {', '.join(theirs)}."
        )
    return None, tuple(said)


class Keeper:
    """Builds the result into its host. Made early, since the search of our old sheets runs meanwhile."""

    def __init__(self, host: Host, options: Options, reread: Reread) -> None:
        self._host, self._options, self._reread = host, options, reread
        with damage_as_message():
            self._typing = Typing(host, host.saved) if host.saved else None

    def build(self, content: Content) -> tuple[Package, Content]:
        """The whole result, and the content with a note for each thing that could not be carried."""
        host, frozen = self._host, list[str]()
        is_grafted, is_anonymous = host.has_something_of_theirs, content.record.answers.get("anonymous")

        @cache
        def names() -> re.Pattern[str]:
            named = self._reread(replace(self._options, anonymous=False))
            return privacy.name_pattern({*named.critics} - {*content.ratings.critics})

        def noting(notes: list[Note]) -> Content:
            if is_anonymous:
                notes = [replace(note, text=names().sub("…", note.text)) for note in notes]
            found = replace(content.provenance, notes=(*content.provenance.notes, *notes))
            return replace(content, provenance=found) if notes else content

        def left_over() -> Iterator[Note]:
            for note in leftovers.find(host, self._typing) if self._typing else ():
                yield privacy.unquoted(note) if is_anonymous else note

        with host.archive, damage_as_message():
            notes = [Note("Calculation", text, matters=True) for text in host.cautions() if is_grafted]
            notes += _typed_over_values(host, content, self._options, self._reread)
            added = left_over()
            # A search seldom finds anything, so one that is still running is not waited for.
            notes += added if self._typing and self._typing.is_done else ()
            package = build(content := noting(notes))
            if host.saved:
                new = Workbook.of(package)
                frozen, broken = dependence(host, host.saved, new)
                if notes := [*added, *leftovers.added_charts(host, host.saved, new), *broken]:
                    package = build(content := noting(notes))
            if is_grafted:
                package = graft(host, package, frozen)
                package = privacy.without_names(package, names()) if is_anonymous else package
        return package, content


def _typed_over_values(host: Host, content: Content, options: Options, reread: Reread) -> Iterator[Note]:
    """Their sheet is what counts. If our copy of it was edited too, says where the two disagree."""
    saved = host.saved
    if not saved or saved.record.link != stored.BY_VALUES or not host.edited_titles:
        return
    ours, theirs = saved.ratings_sheet, saved.source_sheet
    if not ours or not theirs:
        return
    try:
        copy = reread(Options(sheet=ours, scale=options.scale))
    except InputError as error:
        text = f"This sheet was edited, but only “{theirs}” is read. {error.problems[0].message}"
        yield Note(leftovers.KIND, text, ours, matters=True)
        return
    if stored.fingerprint(copy) == saved.record.fingerprint:
        return
    now = dict(_by_pair(content.ratings))
    advice = f"but only “{theirs}” is read. If it is right, type it there."
    found = [
        ("", f"{critic}, {movie}: {rating:g} stood here, {advice}")
        for (critic, movie), rating in _by_pair(copy)
        if not np.isclose(now.get((critic, movie), np.nan), rating)
    ]
    yield from leftovers.listed(ours, found)


def _by_pair(ratings: Ratings) -> Iterator[tuple[tuple[str, str], float]]:
    for critic, movie, value in zip(ratings.critic_codes, ratings.movie_codes, ratings.values, strict=True):
        yield (ratings.critics[critic], ratings.movies[movie]), value

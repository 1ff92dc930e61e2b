"""Settles what a run goes by: first the options, then an earlier result, then the data."""

from dataclasses import replace
from typing import Any

from gbe_excel.core import stored
from gbe_excel.core.provenance import Note, Provenance
from gbe_excel.core.ratings import Ratings
from gbe_excel.core.saved import Saved
from gbe_excel.errors import InputError
from gbe_excel.models.base import Model
from gbe_excel.models.picks import usual_fewest
from gbe_excel.models.ranking import Ranking
from gbe_excel.options import Options
from gbe_excel.reading import Reading
from gbe_excel.reading.saved import saved_in
from gbe_excel.sample import COURSE_EXAMPLE


def liked_result(options: Options) -> Saved | None:
    if options.like is None:
        return None
    try:
        saved = saved_in(options.like, options)
        if saved is None:
            raise InputError("It is not a result of gbe_excel.")
        if saved.problems:
            raise InputError(*saved.problems)
    except InputError as error:
        raise InputError(f"The earlier result cannot be used. {error.problems[0].message}") from error
    return saved


def settings(reading: Reading, like: Saved | None, options: Options) -> stored.Settings:
    values: dict[str, Any] = {"fewest_to_recommend": usual_fewest(reading.ratings)}
    for saved in filter(None, (reading.saved, like)):
        values |= saved.settings
    if options.top:
        values["top"] = options.top
    if options.damping:
        values["critic_damping"], values["movie_damping"] = options.damping
    return stored.Settings(**values)


def example(reading: Reading, like: Saved | None, options: Options, model: Model) -> tuple[int, int]:
    """The critic and movie that Explain opens on."""
    ratings = reading.ratings
    pairs = reading.saved and reading.saved.pair, reading.marked, like and like.pair, COURSE_EXAMPLE
    there = (pair for pair in pairs if pair and pair[0] in ratings.critics and pair[1] in ratings.movies)
    pair = reading.explained or next(there, None)
    return (model.critic_code(pair[0]), model.movie_code(pair[1])) if pair else ratings.first_blank()


def provenance(reading: Reading, like: Saved | None, options: Options, ranking: Ranking) -> Provenance:
    """The reader's, with the notes that only the settings give rise to."""
    notes = list(reading.provenance.notes)
    if like:
        notes += [Note("Setting", "Answers and settings were taken from an earlier result."), *like.notes]
    if warning := ranking.groups_warning(reading.provenance.nouns):
        notes.insert(0, Note("Separate groups", warning, matters=True))
    found = replace(reading.provenance, notes=tuple(notes))
    is_our_sheet = reading.saved is not None and found.sheet == reading.saved.ratings_sheet
    return replace(found, whole_sheet=None, grid=None) if is_our_sheet or options.anonymous else found


def record(ratings: Ratings, found: Provenance, top: int, is_linked: bool) -> stored.Record:
    answers = dict(found.answers)
    answers.pop("keep_workbook", None)
    if found.whole_sheet and not is_linked:
        answers["keep_workbook"] = True
    return stored.Record(
        top=top,
        nouns=found.nouns,
        answers=answers,
        size=(len(ratings.critics), len(ratings.movies)),
        fingerprint=stored.fingerprint(ratings) if is_linked else 0,
    )

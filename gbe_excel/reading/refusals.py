"""Tables that look like a grid of ratings but are something else."""

from enum import Enum, auto

import numpy as np

from gbe_excel.errors import Choice, Problem
from gbe_excel.reading.entries import Entries
from gbe_excel.reading.findings import NoRatingsError, quoted
from gbe_excel.reading.headers import Role, words_of
from gbe_excel.reading.profile import Column, sample
from gbe_excel.reading.request import Request
from gbe_excel.reading.sources.cells import Cells
from gbe_excel.reading.table import Table
from gbe_excel.reading.values.spelling import Kind
from gbe_excel.reading.vocabulary import NUMBER_WORDS, TALLY_WORDS

_MOST_STEPS = 14
_CRITICS_EXAMINED = 2_000
_NUMBERED_SCALES = [set(map(str, range(1, top + 1))) for top in (5, 10)]
_ONE_A_ROW = "Use a table with a row for each critic, or with a critic, a movie and a rating in each row."


class _Steps(Enum):
    """Whether a line of labels spells out the steps of a scale."""

    NO = auto()
    NUMBERED = auto()  # 1 to 5, as movies or critics may be numbered too
    YES = auto()


def _steps(labels: Cells) -> _Steps:
    if not 0 < labels.codes.size <= _MOST_STEPS:
        return _Steps.NO
    kinds = labels.kinds.ravel()
    if 2 * np.isin(kinds, (Kind.SPELLED, Kind.WORD)).sum() > max(4, len(kinds)):
        return _Steps.YES
    words = [words_of(labels.lexicon.text(code)) for code in labels.codes.ravel()]
    rests = [[word for word in label if word not in TALLY_WORDS] for label in words]
    numbers = {NUMBER_WORDS.get(rest[0], rest[0]) for rest in rests if len(rest) == 1} - {"0"}
    if {number for number in numbers if number.isdigit()} not in _NUMBERED_SCALES:
        return _Steps.NO
    return _Steps.YES if sum("star" in "".join(label) for label in words) > 2 else _Steps.NUMBERED


def refuse_tally(table: Table, columns: list[Column], named_by: list[Column], request: Request) -> None:
    """Counts of each answer, by movie, say nothing of who gave them."""
    counts = [column for column in columns if column.numbers and column not in named_by]
    if request.options.layout or not counts:
        return
    area = table.with_columns([column.position for column in counts])
    label = named_by[0] if named_by else columns[0]
    across, down = _steps(area.header_row), _steps(table.body.take(columns=[label.position]))
    is_by_movie = label.heading.role is Role.MOVIE
    is_likely = (down is _Steps.NUMBERED and label.heading.role is Role.RATING) or (
        across is _Steps.NUMBERED and (is_by_movie or _add_up(area.body, counts))
    )
    is_sure = across is _Steps.YES or (down is _Steps.YES and (not label.header or label.heading.is_exact))
    if is_sure or is_likely:
        choice = Choice("These are ratings, not counts", {"layout": "transposed" if is_by_movie else "wide"})
        message = "This is a tally: it counts how often each answer was given, but not by whom."
        remedy = "Export the individual responses instead."
        raise NoRatingsError(Problem(f"{message} {remedy}", choices=() if is_sure else (choice,)))


def _add_up(area: Cells, columns: list[Column]) -> bool:
    """Every movie has as many answers as the next, or a total of them."""
    sums = np.nansum(sample(area).numbers, axis=1)
    return any("total" in column.heading.words for column in columns) or (len(sums) > 2 and np.ptp(sums) == 0)


def refuse_unattributed(columns: list[Column], named_by: list[Column], rated: list[Column]) -> None:
    """Ratings that lack a critic, or whose movie changes from row to row within a column."""
    generic = [column for column in rated if column.heading.role is Role.RATING]
    is_named_once = not named_by[0].repeats if named_by else False
    is_like_long = sum(column.is_text and column.repeats for column in columns) > 1
    if len(rated) == 1 and not is_named_once and (rated[0].heading.says(Role.RATING) or is_like_long):
        raise NoRatingsError(
            Problem(
                f"There are ratings in {rated[0].name}, but no two columns say whose they are "
                f"and of which movie. {_ONE_A_ROW}",
                hint="If the table has such columns, name them with --columns CRITIC MOVIE RATING.",
            )
        )
    before = [columns[column.position - 1] for column in generic if column.position]
    if sum(column.is_text and column.heading.role is Role.MOVIE for column in before) > 1:
        raise NoRatingsError(
            f"Each row names its own movies, as in {quoted(before[0].header)}, so a column is not one movie. "
            f"{_ONE_A_ROW}"
        )


def question_rankings(entries: Entries, request: Request) -> None:
    """Places from first to last run the opposite way to ratings."""
    places = len(entries.movies)
    if request.options.scale or not 3 <= places <= 20:
        return
    examined = np.flatnonzero(entries.critic_codes < _CRITICS_EXAMINED)
    codes, lexicon = entries.codes[examined], entries.cells.lexicon
    given = np.full((_CRITICS_EXAMINED, places), np.nan)
    given[entries.critic_codes[examined], entries.movie_codes[examined]] = np.where(
        lexicon.kinds(codes) == Kind.UNRATED, np.nan, lexicon.number[codes]
    )
    answered = np.sort(given[np.isfinite(given).sum(axis=1) > 2], axis=1)
    is_in_place = (answered == np.arange(1, places + 1)) | np.isnan(answered)
    if len(answered) >= 5 and is_in_place.all(axis=1).mean() >= 0.9:
        reverse = {str(place): float(places + 1 - place) for place in range(1, places + 1)}
        scale = (1.0, float(places))
        request.findings.problems.append(
            Problem(
                "Each critic uses 1, 2, 3 and so on once each, as a ranking does. Which end is best?",
                choices=(
                    Choice("1 is best", {"word": reverse, "scale": scale}),
                    Choice(f"{places} is best", {"scale": scale}),
                ),
            )
        )

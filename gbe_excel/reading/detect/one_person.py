"""One person's export or log: titles and ratings, but nobody to say whose they are."""

from gbe_excel.reading import vocabulary as v
from gbe_excel.reading.detect.headings import Topic
from gbe_excel.reading.detect.keys import Keys, naming_columns, side_of
from gbe_excel.reading.detect.long import Long
from gbe_excel.reading.detect.profile import Column, usual_top
from gbe_excel.reading.detect.scores import NAMED, OWN, on_its_scale, score_columns, weight_of
from gbe_excel.reading.detect.sides import look_of
from gbe_excel.reading.detect.worked_out import Lines
from gbe_excel.reading.plan import NoRatingsError


def one_person(keys: Keys) -> Long | None:
    """A column of titles, and a column that is headed as the rating and is no summary of others."""
    names = [
        column
        for column in keys.columns
        if column.is_text and column.heading.topic in (Topic.MOVIE, Topic.NAME)
        if column.distinct > 0.6 * column.filled > column.rows / 4 and not column.heading.words & v.OWN_WORDS
    ]
    title = max(names, key=lambda c: (c.heading.is_exact, c.heading.topic is Topic.MOVIE), default=None)
    scores = [column for column in score_columns(keys, title) if column.is_rated] if title else []
    if not title or not scores or weight_of(scores[0]) < NAMED:
        return None
    score = scores[0]
    named = [column for column in keys.columns if column.is_rated and weight_of(column) >= NAMED]
    if weight_of(score) == NAMED and not (len(scores) == len(named) == 1 and _has_movie_details(keys)):
        return None
    if weight_of(score) < OWN:
        lines = [*on_its_scale(scores), score]
        cells = title.sample.take(columns=[column.position for column in lines])
        found = Lines(cells, usual_top(lines)).worked_out(lambda line: lines[line].heading, [len(lines) - 1])
        is_summary = any(finding.by_values for finding in found.values())
        if len(scores) > 1 and (is_summary or score.high > 2 * usual_top(scores[1:])):
            return None
        if 2 * score.fractions > score.filled and any("votes" in c.heading.words for c in keys.columns):
            raise NoRatingsError(
                f"The figures in {score.name} are averages of many votes, and do not say who gave which. "
                "Use the individual ratings instead."
            )
    return Long([], naming_columns(keys, title, None, is_movie=True), scores)


def nearly_a_row_each(keys: Keys, first: Column, second: Column, scores: list[Column]) -> Long | None:
    """In any language, names that hardly recur beside a few that do may be one person's titles."""
    few, many = sorted((first, second), key=keys.uniqueness)
    is_lopsided = keys.uniqueness(many) > 0.9 > 0.5 > keys.uniqueness(few) and many.rows > 20
    return Long([], [many], scores) if is_lopsided and many.is_text and side_of(many) >= 0 else None


def is_plainly_own(own: Long, keys: Keys) -> bool:
    is_catalogue = side_of(own.movie[0]) and keys.uniqueness(own.movie[0]) > 0.95 and _has_movie_details(keys)
    return weight_of(own.scores[0]) == OWN or bool(is_catalogue)


def grid_beside(own: Long, keys: Keys) -> str:
    """The layout of a grid that is as plausible as one person's export, if any is."""
    title, is_told = own.movie[0], weight_of(own.scores[0]) == OWN
    has_members = sum(column.heading.topic is Topic.NONE for column in on_its_scale(own.scores)) > 1
    if title.heading.topic is Topic.NAME and not _has_movie_details(keys):
        return "wide" if has_members or look_of(title.examples) < -0.3 else ""
    return "transposed" if has_members and not is_told else ""


def _has_movie_details(keys: Keys) -> bool:
    return any(column.heading.words & (v.MOVIE_DETAIL_WORDS | v.YEAR_WORDS) for column in keys.columns)

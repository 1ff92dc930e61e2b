"""One person's export or log: titles and ratings, but nobody to say whose they are."""

from gbe_excel.reading import vocabulary as v
from gbe_excel.reading.detect.headings import Topic
from gbe_excel.reading.detect.keys import Keys, naming_columns, side_of
from gbe_excel.reading.detect.long import Long
from gbe_excel.reading.detect.profile import Column, usual_top
from gbe_excel.reading.detect.scores import EXACT, NAMED, OWN, on_its_scale, score_columns, weight_of
from gbe_excel.reading.detect.sides import look_of
from gbe_excel.reading.detect.worked_out import Lines


def one_person(keys: Keys) -> Long | None:
    """A column of titles, and a column that is headed as the rating and is no summary of others."""
    names = [
        column
        for column in keys.columns
        if column.is_text and (column.heading.topic in (Topic.MOVIE, Topic.NAME) or _may_be_title(column))
        if column.distinct > 0.6 * column.filled > column.rows / 4 and not column.heading.words & v.OWN_WORDS
    ]
    title = max(names, key=lambda c: (c.heading.is_exact, side_of(c) > 0, bool(side_of(c))), default=None)
    scores = [column for column in score_columns(keys, title) if column.is_rated] if title else []
    if not title or not scores or weight_of(scores[0]) < NAMED:
        return None
    score = scores[0]
    named = [column for column in keys.columns if column.is_rated and weight_of(column) >= NAMED]
    if weight_of(score) == NAMED and not (len(scores) == len(named) == 1 and _has_movie_details(keys)):
        return None
    # People give whole stars. A second rating beside them, in tenths, is the site's average.
    stars = [c for c in scores[:2] if c.heading.is_exact and c.is_whole and c.distinct > 2 and c.high <= 10]
    if len(named) == 2 and stars and any(c.is_in_tenths and weight_of(c) == EXACT for c in named):
        scores = stars
    elif weight_of(score) < OWN:
        sparse = [c for c in keys.columns if c.is_rated and c.filled <= c.rows / 8 and c not in scores]
        lines = [*on_its_scale(scores), *sparse, score]
        cells = title.sample.take(columns=[column.position for column in lines])
        found = Lines(cells, usual_top(lines)).worked_out(lambda line: lines[line].heading, [len(lines) - 1])
        is_summary = any(finding.by_values for finding in found.values())
        if len(scores) > 1 and (is_summary or score.high > 2 * usual_top(scores[1:])):
            return None
    return Long([], naming_columns(keys, title, None, is_movie=True), scores)


def _may_be_title(column: Column) -> bool:
    """Under a header that says nothing: the first column, if it holds no people."""
    is_unsaid = column.heading.topic is Topic.NONE and not column.reads_like_sentences
    return column.position == 0 and is_unsaid and look_of(column.examples) > 0


def is_plainly_own(own: Long, keys: Keys) -> bool:
    is_catalogue = side_of(own.movie[0]) and keys.uniqueness(own.movie[0]) > 0.95 and _has_movie_details(keys)
    return weight_of(own.scores[0]) == OWN or bool(is_catalogue)


def may_be_grid(own: Long, keys: Keys) -> bool:
    """The other columns on one scale could be members, or the names be people's."""
    title = own.movie[0]
    alike = [column for column in on_its_scale(own.scores) if column.looks_rated]
    members = [c for c in own.scores[1:] if c.looks_rated and c.heading.topic in (Topic.NONE, Topic.CRITIC)]
    tops = [usual_top([column]) for column in members]
    has_members = sum(column in alike for column in members) > 1 or any(tops.count(top) > 2 for top in tops)
    if title.heading.topic is Topic.NAME and not _has_movie_details(keys):
        return has_members or look_of(title.examples) < -0.3
    if weight_of(own.scores[0]) == OWN:  # "My rating" may stand beside a friend's
        return any(weight_of(column) == NAMED and not column.is_in_tenths for column in alike)
    return has_members


def _has_movie_details(keys: Keys) -> bool:
    return any(column.heading.words & (v.MOVIE_DETAIL_WORDS | v.YEAR_WORDS) for column in keys.columns)

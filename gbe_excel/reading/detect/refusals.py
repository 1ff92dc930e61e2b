"""Tables that look like a grid of ratings but are something else."""

import re
from itertools import pairwise

import numpy as np

from gbe_excel.errors import Choice, Problem
from gbe_excel.reading.detect.blocks import crossed
from gbe_excel.reading.detect.grid import Grid
from gbe_excel.reading.detect.headings import CRITIC_TOPICS, Topic, words_of
from gbe_excel.reading.detect.keys import side_of
from gbe_excel.reading.detect.profile import Column
from gbe_excel.reading.detect.sides import look_of, shared_noun
from gbe_excel.reading.detect.table import Table
from gbe_excel.reading.plan import NoRatingsError
from gbe_excel.reading.values.scale import stated_in
from gbe_excel.reading.values.spelling import label_of
from gbe_excel.reading.vocabulary import CRITIC_WORDS, NUMBER_WORDS, SCALE_WORDS, TALLY_WORDS, plain
from gbe_excel.reading.wording import quoted

_MOST_STEPS = 14
_NUMBERED_SCALES = [set(map(str, range(1, top + 1))) for top in (5, 10)]
_STARS = re.compile(rf"(\d+|{'|'.join(NUMBER_WORDS)}) star( \w+)?")
ONE_A_ROW = "Use a table with a row for each critic, or with a critic, a movie and a rating in each row."
_TALLY = (
    "This is a tally: it counts how often each answer was given, but not by whom. "
    "Export the individual responses instead."
)


def _are_numbered_steps(labels: list[str]) -> bool:
    """1 to 5, as movies or critics may be numbered too."""
    rests = [[word for word in words_of(label) if word not in TALLY_WORDS] for label in labels[:_MOST_STEPS]]
    numbers = {NUMBER_WORDS.get(rest[0], rest[0]) for rest in rests if len(rest) == 1} - {"0"}
    return len(labels) <= _MOST_STEPS and {n for n in numbers if n.isdigit()} in _NUMBERED_SCALES


def _are_named_steps(labels: list[str]) -> bool:
    def is_step(text: str) -> bool:
        is_stars = "★" in text or _STARS.fullmatch(" ".join(words_of(text)))
        return bool(is_stars) or plain(text) in SCALE_WORDS or label_of(text) in SCALE_WORDS

    return len(labels) <= _MOST_STEPS and 2 * sum(map(is_step, labels)) > max(4, len(labels))


def refuse_tally(table: Table) -> None:
    """Counts of each answer, by movie or by question, say nothing of who gave them."""
    first, *rest = table.columns
    counts = [column for column in rest if column.numbers]
    if table.options.layout or table.options.columns or not counts:
        return
    across = [column.header for column in counts]
    is_by_movie = first.heading.topic is Topic.MOVIE
    has_critics = any(column.heading.topic in (*CRITIC_TOPICS, Topic.NAME) for column in table.columns)
    is_counted = not has_critics and any(
        c.heading.says(Topic.SUMMARY) and "count" in c.heading.words for c in counts
    )
    answers = [c for c in table.columns if c.is_rated and (c.words or c.heading.says(Topic.RATING))]
    lists_answers = (
        is_counted
        and len(answers) == 1
        and len(counts) <= 2
        and any(
            c.repeats and c.distinct < c.filled / 2 + 1 and c.position < counts[-1].position for c in answers
        )
    )
    is_down = first.distinct == first.filled and (not first.header or first.heading.is_exact)
    if _are_named_steps(across) or (is_down and _are_named_steps(first.examples)) or lists_answers:
        raise NoRatingsError(_TALLY)
    is_likely = is_down and first.heading.topic is Topic.RATING and _are_numbered_steps(first.examples)
    if is_likely or (_are_numbered_steps(across) and (is_by_movie or _add_up(counts))):
        choice = Choice("These are ratings, not counts", {"layout": "transposed" if is_by_movie else "wide"})
        raise NoRatingsError(Problem(_TALLY, choices=(choice,)))


def refuse_own_names(table: Table) -> None:
    """Title, rating, title, rating … Unlike comments, titles are never missing, and recur across columns."""
    pairs = [(one, other) for one, other in pairwise(table.columns) if one.is_text and other.is_rated]
    alike = [t for t, r in pairs if t.shared and t.filled >= r.filled and t.distinct > 0.6 * t.filled > 2]
    rated = [text for text, rating in pairs if rating.heading.topic is Topic.RATING and text.distinct > 1]
    headed, judges = ([c for c in rated if c.heading.topic is topic] for topic in (Topic.MOVIE, Topic.CRITIC))
    titles = headed if len(headed) > 1 else alike if len(alike) > max(2, len(pairs) / 2) else []
    names, noun = (judges, "critic") if len(judges) > 1 else (titles, "movie")
    if names and not (table.options.layout or table.options.columns):
        cause = f"Each row names its own {noun}s, as in {names[0].name}, so a column is not one {noun}."
        raise NoRatingsError(f"{cause} {ONE_A_ROW}")


def _add_up(columns: list[Column]) -> bool:
    """Every movie has as many answers as the next, or a total of them."""
    sums = np.nansum(columns[0].sample.numbers[:, [column.position for column in columns]], axis=1)
    return any("total" in column.heading.words for column in columns) or (len(sums) > 2 and np.ptp(sums) == 0)


def _are_criteria(grid: Grid) -> bool:
    """Nothing shows them to be people, and they state their scale or are added up."""
    headers = [column.header for column in grid.rated]
    are_people = look_of(headers) < 0 or shared_noun(headers) in CRITIC_WORDS or grid.usual.series
    if crossed(grid.rated):  # each has the same criteria, which is asked about
        return False
    is_added = any(grid.keys.is_total(column) for column in grid.spare[:40] if column.numbers)
    return not (are_people or grid.table.options.combine) and bool(stated_in(headers)[1] or is_added)


def why_no_grid(grid: Grid) -> str:
    """What speaks against the grid as a whole, if anything does."""
    columns, rated = grid.table.columns, grid.rated
    if not any(column.filled for column in rated):
        return "No block of columns looks like ratings." if any(c.looks_rated for c in grid.spare) else ""
    is_headed = rated[0].heading.says(Topic.RATING)
    has_critics = is_headed and any(side_of(c) < 0 and c.repeats for c in columns if c not in grid.named_by)
    has_things = any(column in grid.spare for column in grid.keys.unexplained(*grid.named_by))
    is_named_once = bool(grid.named_by) and not (grid.named_by[0].repeats or has_critics or has_things)
    is_like_long = sum(column.is_text and column.repeats for column in columns) > 1
    if len(rated) == 1 and not is_named_once and (is_headed or is_like_long or has_things):
        return f"There are ratings in {rated[0].name}, but no two columns say whose they are and of what."
    is_lone = len(rated) == 1 and not any(side_of(c) and c.heading.is_exact for c in grid.named_by)
    is_slight = is_lone or len(columns) - len(grid.table.ignored) > 5 * len(rated) < 15
    if is_slight or all(c.low == c.high == rated[0].high and c.filled > 5 for c in rated):
        return f"Hardly anything here looks like ratings, except perhaps {rated[0].name}."
    doubted = {column for column in rated if column in grid.findings}
    is_open = len(grid.layouts) > 1 or (doubted and not any(side_of(column) < 0 for column in grid.named_by))
    is_crowded = (
        min(len(grid.spare), len(rated)) > 3 and len(grid.table.body) > 10 and not grid.usual.question
    )
    if is_open and is_crowded and 2 * sum(c in doubted or not c.looks_rated for c in rated) >= len(rated):
        return "The columns of numbers are too unlike each other to be all ratings."
    if grid.layouts == ["transposed"] and _are_criteria(grid):
        return f"The columns, such as {quoted(rated[0].label)}, may be criteria rather than people."
    # In a form that first asks which course is meant, the other columns may be criteria, not movies.
    subjects = [c for c in grid.spare if side_of(c) == 2 and c.is_text and 1 < c.distinct <= c.filled / 3]
    subjects = [
        c
        for c in subjects
        if "team" not in c.heading.words and not grid.table.titles[rated[0].position].question
    ]
    if recurring := grid.recurring_names or subjects:
        return f"The names in {recurring[0].name} come again and again."
    return ""

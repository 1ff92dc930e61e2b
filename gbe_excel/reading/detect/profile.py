"""What each column holds, in the few figures that the evidence needs."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from gbe_excel.core.ratings import Flags
from gbe_excel.reading.detect.headings import Heading, heading
from gbe_excel.reading.names import is_private
from gbe_excel.reading.sources.cells import Cells
from gbe_excel.reading.values.spelling import Kind, is_computed, is_rating
from gbe_excel.reading.vocabulary import NAME_PARTICLES, ROW_DETAIL_WORDS, SUBJECT_WORDS, YES_OR_NO, plain
from gbe_excel.reading.wording import column_name

_SAMPLE_ROWS, _SAMPLE_CELLS = 1_000, 40_000
ENOUGH_ROWS = 20  # to call a column's range, fill or relation unusual
_LAST_ROWS = 10
_MOST_SHARED_WORDS = 1_000
_EXAMPLES = 60
MOST_PARTS = 12  # of a total
MOST_STEPS = 20  # of a scale in words, with its ways to say "not rated"


@dataclass(eq=False)
class Column:
    """Counts are over a sample of a tall table's rows; every cell is checked later, when it is read."""

    sample: Cells
    position: int
    number: int  # in the source
    header: str
    filled: int  # neither empty nor "not rated"
    unrated: int
    ratings: int
    words: int  # steps of a standard scale
    shared: int  # other words that several columns use
    texts: int
    dates: int
    numbers: int
    fractions: int
    computed: int
    distinct: int
    low: float  # NaN without numbers, as are the next two
    middle: float
    high: float
    counts_up: bool  # 1, 2, 3 …

    def __post_init__(self) -> None:
        # A subject is a person where it is a code, and a school subject where it is a word.
        is_subject = plain(self.header) in SUBJECT_WORDS and any(map(_is_code, self.examples[:3]))
        self.heading: Heading = heading("participant id" if is_subject else self.header)
        self.rows = len(self.sample)
        self.is_text = 2 * self.texts > self.filled
        self.is_dates = 2 * self.dates > self.filled
        self.is_rated = 2 * self.ratings >= self.filled > 0
        self.is_whole = self.numbers == self.filled > 0 == self.fractions
        self.has_shared_words = 2 * self.shared > self.filled and self.distinct <= MOST_STEPS
        self.repeats = 1 < self.distinct <= 0.8 * self.filled

    @property
    def name(self) -> str:
        return column_name(self.number, self.header)

    @property
    def label(self) -> str:
        return self.header or self.name

    @cached_property
    def examples(self) -> list[str]:
        """Its first few different values."""
        return list(dict.fromkeys(filter(None, self.sample.column_texts(self.position))))[:_EXAMPLES]

    @property
    def is_private(self) -> bool:
        return self.is_text and 2 * sum(map(is_private, self.examples)) > len(self.examples)

    @cached_property
    def reads_like_sentences(self) -> bool:
        small = [sum(w.islower() and w not in NAME_PARTICLES for w in text.split()) for text in self.examples]
        sentences = sum(
            count > 1 and text.count(" ") > 1 for count, text in zip(small, self.examples, strict=True)
        )
        return not self.heading.is_exact and 2 * sentences > len(small)

    def relation_to(self, others: list["Column"]) -> float:
        """How it rises and falls with their average, as people's ratings do; NaN over too few rows."""
        own = self.sample.numbers[:, self.position]
        theirs = self.sample.numbers[:, [column.position for column in others if column is not self]]
        counts = np.isfinite(theirs).sum(axis=1)
        rows = (counts > 0) & np.isfinite(own)
        if rows.sum() < ENOUGH_ROWS:
            return np.nan
        with np.errstate(all="ignore"):
            return float(
                np.nan_to_num(np.corrcoef(own[rows], (np.nansum(theirs, axis=1) / counts)[rows])[0, 1])
            )

    @property
    def is_sorted(self) -> bool:
        steps = np.diff(self.sample.numbers[:, self.position])
        return bool((steps >= 0).all() or (steps <= 0).all())

    @cached_property
    def looks_rated(self) -> bool:
        """People's ratings lie around the middle of a scale or above it, unlike counts and codes."""
        numbers = np.sort(self.sample.numbers[:, self.position])
        given = numbers[numbers > 0]
        is_varied = self.distinct > 2 and len(given) > 0 and not self.counts_up
        return bool(self.words or (is_varied and given[len(given) // 2] >= 0.4 * usual_top([self]) <= 40))

    @property
    def is_in_tenths(self) -> bool:
        """Mostly in finer steps than halves."""
        with np.errstate(invalid="ignore"):
            return bool(2 * (self.sample.numbers[:, self.position] % 0.5 > 0).sum() > self.filled)

    @property
    def is_years(self) -> bool:
        is_bounded = self.low >= 1850 or self.high <= 2100  # 0 or 9999 may stand for "unknown"
        return self.numbers > self.filled / 2 and 1850 <= self.middle <= 2100 and is_bounded


def _is_code(text: str) -> bool:
    return len(text) < 3 or text[-1].isdigit()


def _sample(body: Cells) -> Cells:
    """The first rows, which show runs and sequences, and others spread over the rest.

    Rows of totals or weights are left out, since they would make any column look off the scale.
    """
    half = max(20, min(_SAMPLE_ROWS, _SAMPLE_CELLS // max(1, len(body.columns))) // 2)
    if len(body) > 2 * half + _LAST_ROWS:
        spread = np.linspace(half, len(body) - 1 - _LAST_ROWS, half).astype(np.intp)
        rows = {*range(half), *spread.tolist()}
        unseen = body.codes[:, ~body.codes[sorted(rows)].any(axis=0)]  # a sparse column must not seem empty
        return body.take(sorted(rows.union((unseen != 0).argmax(axis=0).tolist()[:_SAMPLE_ROWS])))
    ends = {*range(len(body))[:3], *range(len(body))[-_LAST_ROWS:]}
    totals = [row for row in ends if _is_labelled_summary(body.take(columns=slice(20)), row)]
    return body.take(np.delete(np.arange(len(body)), totals)) if 0 < len(totals) < len(body) else body


def _is_labelled_summary(body: Cells, row: int) -> bool:
    """Unlike a status such as "Read", the label hardly recurs."""
    kinds = body.take([row]).kinds[0]
    is_rare = (body.codes == body.codes[row]).sum(axis=0) <= max(2, len(body) / 4)
    texts = np.flatnonzero(is_rare & ((kinds == Kind.TEXT) | (kinds == Kind.WORD)))
    is_among_words = np.count_nonzero(kinds == Kind.WORD) > 1
    labels = [heading(body.text(row, column)) for column in texts]
    return not is_among_words and any(label.is_summary or label.names(ROW_DETAIL_WORDS) for label in labels)


def shared_words(cells: Cells) -> Flags:
    """Texts that recur in several columns, as the words of a home-made scale do."""
    rows, columns = np.nonzero(cells.kinds == Kind.TEXT)
    codes = cells.codes[rows, columns]
    # By text rather than by code: a DataFrame's columns have codes of their own.
    columns_of: dict[str, set[int]] = {}
    pairs = set(zip(codes.tolist(), columns.tolist(), strict=True))
    for code, column in pairs:
        columns_of.setdefault(cells.lexicon.values[code], set()).add(column)
    words = [text for text, found in columns_of.items() if len(found) > 1]
    wanted = {text for text in words[:_MOST_SHARED_WORDS] if plain(text) not in YES_OR_NO}
    shared = np.zeros(cells.codes.shape, bool)
    if wanted:
        shared[rows, columns] = np.isin(
            codes, [code for code, _ in pairs if cells.lexicon.values[code] in wanted]
        )
    return shared


def profile(body: Cells, headers: list[str]) -> list[Column]:
    cells = _sample(body)
    kinds, numbers = cells.kinds, cells.numbers
    filled = kinds > Kind.UNRATED
    codes = np.sort(np.where(filled, cells.codes, 0), axis=0)
    ordered = np.sort(numbers, axis=0)
    count = np.count_nonzero(~np.isnan(numbers), axis=0)
    across, last = np.arange(len(headers)), np.maximum(count - 1, 0)
    first = cells.lexicon.number[cells.codes[:100]]
    figures = (
        filled.sum(axis=0),
        (kinds == Kind.UNRATED).sum(axis=0),
        is_rating(kinds).sum(axis=0),
        (kinds == Kind.WORD).sum(axis=0),
        shared_words(cells).sum(axis=0),
        (kinds == Kind.TEXT).sum(axis=0),
        (kinds == Kind.DATE).sum(axis=0),
        count,
        (numbers > np.floor(numbers)).sum(axis=0),
        is_computed(numbers).sum(axis=0),
        np.count_nonzero(np.diff(codes, axis=0, prepend=0), axis=0),
        ordered[0],
        ordered[last // 2, across],
        ordered[last, across],
        (first[1:] == first[:-1] + 1).sum(axis=0) >= max(1, 0.8 * (len(first) - 1)),
    )
    lines = zip(body.columns.tolist(), headers, *(figure.tolist() for figure in figures), strict=True)
    return [Column(cells, position, *line) for position, line in enumerate(lines)]


def usual_top(columns: list[Column]) -> float:
    """The highest rating that most columns go by: 5, 10 or 100, unless they plainly go higher."""
    rated = [column for column in columns if column.is_rated and column.high > 1]
    unlabelled = [c for c in rated if not (c.heading.is_exact or c.counts_up or "rank" in c.heading.words)]
    highs = sorted(column.high for column in unlabelled or rated)
    typical = highs[(len(highs) - 1) // 2] if highs else 5
    if 5 < typical <= 100 and all(column.middle <= 5 for column in unlabelled or rated):
        return 10
    return next((top for top in (5, 10, 100) if typical <= top), typical)


def parts_of(score: Column, columns: list[Column]) -> tuple[list[Column], bool]:
    """The columns just before or after it whose total it holds, or (with False) their average."""
    numbers, marks = score.sample.numbers, [c for c in columns if c.is_rated and c.numbers]
    own = numbers[:, score.position]
    before = [column for column in reversed(marks) if column.position < score.position][:MOST_PARTS]
    after = [column for column in marks if column.position > score.position][:MOST_PARTS]
    for side in (before, after) if score.distinct > 2 else ():
        totals = np.nancumsum(numbers[:, [column.position for column in side]], axis=1)
        for count, is_total in product(range(2, len(side) + 1), (True, False)):
            gaps = np.abs(own - totals[:, count - 1] / (1 if is_total else count))[~np.isnan(own)]
            is_mixed = is_total or score.fractions  # where all marks agree, any of them is their average
            if is_mixed and len(gaps) > 2 and (gaps < 0.051).mean() >= 0.9:
                return side[:count], is_total
    return [], False

"""From the text of the rating cells to numbers on a scale, or to a list of what is wrong with them."""

from collections.abc import Sequence

import numpy as np

from gbe_excel.core.ratings import Codes, Flags, Floats, Scale
from gbe_excel.errors import Choice, Problem
from gbe_excel.reading.entries import Entries
from gbe_excel.reading.findings import (
    MOST_NAMED,
    NO_RATINGS,
    Findings,
    NoRatingsError,
    counted,
    listed,
    quoted,
)
from gbe_excel.reading.values.scale import USUAL, Judged, judge_scale, missing_choice, scale_choice
from gbe_excel.reading.values.spelling import Kind, is_rating, plain
from gbe_excel.reading.vocabulary import WORD_SCALES

_MOST_UNKNOWN_WORDS = 20
_WORD_HINT = (
    'Give a word its number with --word "TEXT=NUMBER", or say that it means "not rated" with --missing TEXT.'
)
_NOT_NUMBERS = {
    Kind.DATE: "holding a date. A spreadsheet turns a rating such as 4/5 into a date: "
    "set the format to General and type the number alone",
    Kind.FORMULA: "holding a formula with no stored value. Open the file in a spreadsheet program, "
    "let it calculate, and save it",
    Kind.ERROR: "showing an error. Mend the formula, or clear the cell",
}


def _word_choice(numbers: dict[str, float]) -> Choice:
    ordered = dict(sorted(numbers.items(), key=lambda item: item[1]))
    return Choice(", ".join(f"{word} is {number:g}" for word, number in ordered.items()), {"word": ordered})


class Values:
    """Each distinct spelling is judged once; arrays here have one item for each spelling in use."""

    def __init__(self, entries: Entries, findings: Findings) -> None:
        self._entries, self._findings = entries, findings
        self._lexicon = lexicon = entries.cells.lexicon
        counts = np.bincount(entries.codes, minlength=1)
        self._codes = np.flatnonzero(counts).astype(np.int32)
        self._counts = counts[self._codes]
        self._spelling_of_entry = (np.cumsum(counts > 0, dtype=np.int32) - 1)[entries.codes]
        self._kinds = lexicon.kinds(self._codes)
        self._numbers = np.where(self._kinds == Kind.UNRATED, np.nan, lexicon.number[self._codes])
        if not (self._kinds > Kind.UNRATED).any():
            raise NoRatingsError(f'{NO_RATINGS} Every cell is empty or says "not rated".')

    @property
    def are_plain(self) -> bool:
        return bool((self._kinds == Kind.NUMBER).all())

    def first_marked(self) -> tuple[str, str] | None:
        marks = np.zeros(len(self._codes), bool)
        for spelling in np.flatnonzero(self._kinds == Kind.UNRATED):
            marks[spelling] = self._text(spelling) == "?"
        return self._entries.pair(marks[self._spelling_of_entry].argmax()) if marks.any() else None

    def read(self, scale: Scale | None) -> tuple[Floats, Scale]:
        """A number or NaN for each entry, and the scale. What is wrong goes to the findings."""
        self._read_words(scale)
        for kind, fault in _NOT_NUMBERS.items():
            self._report(self._kinds == kind, fault)
        numbers = self._numbers[self._spelling_of_entry]
        distinct = np.array(sorted(set(self._numbers[~np.isnan(self._numbers)].tolist())))
        out_of = self._lexicon.out_of[self._codes]
        judged = Judged(scale) if scale else judge_scale(self._entries, numbers, distinct, self._stated_top())
        is_asked = np.isin(self._numbers, judged.asked)
        if judged.question:
            entries = np.flatnonzero(is_asked[self._spelling_of_entry])
            cells = [self._entries.address(entry) for entry in entries[:MOST_NAMED]]
            message = f"{judged.question}: {listed(cells, len(entries))}." if cells else judged.question
            self._findings.problems.append(Problem(message, tuple(cells), judged.choices))
        low, high = judged.scale
        is_stray = (
            (self._numbers < low) | (self._numbers > high) | ((out_of > 0) & (out_of != high))
        ) & ~is_asked
        if is_stray.any():
            fault = f"off the scale of {judged.scale}. Correct or clear the value"
            self._report(is_stray, fault, self._stray_choices(is_stray, judged.scale))
        if not scale and judged.scale != USUAL:
            self._findings.note("Scale", f"The ratings were taken to run from {judged.scale}.", matters=True)
        self._note_conversions()
        return numbers, judged.scale

    def _text(self, spelling: int | np.intp) -> str:
        return self._lexicon.text(self._codes[spelling]).strip()

    def _stated_top(self) -> float:
        """What ratings such as 8/10 say they are out of, if a good part of all ratings say it."""
        out_of = self._lexicon.out_of[self._codes]
        uses = {top: self._counts[out_of == top].sum() for top in set(out_of[out_of > 0].tolist())}
        top = max(uses, key=uses.__getitem__, default=0)
        return float(top) if top and 3 * uses[top] >= self._counts[is_rating(self._kinds)].sum() else 0

    def _read_words(self, scale: Scale | None) -> None:
        is_word, is_unknown = self._kinds == Kind.WORD, self._kinds == Kind.TEXT
        words = [plain(self._text(spelling)) for spelling in np.flatnonzero(is_word)]
        readings = {
            tuple(steps[word] for word in words)
            for steps in WORD_SCALES
            if steps.keys() >= set(words) and len({steps[word] for word in words}) == len(set(words))
        }
        # One "good" among numbers is a slip, not a scale.
        is_worded = self._counts[is_word].sum() > self._counts[is_rating(self._kinds) & ~is_word].sum()
        # An unknown word in frequent use may be a step that shifts all the others.
        if not is_worded or 20 * self._counts[is_unknown].sum() > self._counts.sum():
            readings.clear()
        if len(readings) == 1 and scale in (None, USUAL):
            self._numbers[is_word] = readings.pop()
        else:
            is_unknown |= is_word
        if is_unknown.any():
            by_use = np.flatnonzero(is_unknown)[np.argsort(-self._counts[is_unknown], kind="stable")]
            unknown = {plain(text): text for text in map(self._text, by_use[:_MOST_UNKNOWN_WORDS])}
            choices = [_word_choice(dict(zip(words, reading, strict=True))) for reading in sorted(readings)]
            choices = choices if (is_word & is_unknown).any() else []
            if len(unknown) == 1 and self._counts[is_unknown].sum() > 1:
                choices.append(missing_choice(list(unknown.values())))
            texts = listed([quoted(text, 30) for text in unknown.values()])
            fault = f"holding text that is not a known rating: {texts}. Correct it, or say what it means"
            self._report(is_unknown, fault, choices, tuple(unknown.values()))

    def _stray_choices(self, is_stray: Flags, scale: Scale) -> list[Choice]:
        strays = sorted(set(self._numbers[is_stray].tolist()))
        if self._counts[is_stray].sum() < 3 and len(strays) == 1 and not scale.low > strays[0] > 0:
            return []
        choices = [missing_choice([f"{strays[0]:g}"])] if len(strays) == 1 else []
        if not self._lexicon.out_of[self._codes][is_stray].any() and np.isfinite(strays).all():
            highest = 10 if 7 < strays[-1] <= 10 else np.ceil(strays[-1])
            choices.append(scale_choice(min(scale.low, strays[0]), max(scale.high, highest)))
        return choices

    def _report(
        self, is_bad: Flags, fault: str, choices: Sequence[Choice] = (), words: tuple[str, ...] = ()
    ) -> None:
        if not is_bad.any():
            return
        entries, area = self._entries, self._entries.cells
        bad = np.flatnonzero(is_bad[self._spelling_of_entry])
        cells = [entries.address(entry) for entry in bad[:MOST_NAMED]]
        lines = [self._describe(entry) for entry in bad[:MOST_NAMED]]
        where = f"Sheet {quoted(area.sheet)}" if area.sheet else "The table"
        message = f"{where} has {counted(len(bad), 'cell')} {fault}.\n  " + listed(lines, len(bad), "\n  ")
        choices = (*choices, *self._column_choices(bad))
        self._findings.problems.append(
            Problem(message, tuple(cells), choices, words, hint=_WORD_HINT if words else "")
        )

    def _describe(self, entry: np.intp) -> str:
        critic, movie = map(quoted, self._entries.pair(entry))
        value = quoted(self._text(self._spelling_of_entry[entry]))
        return f"{self._entries.address(entry)} (critic {critic}, movie {movie}): {value}"

    def _column_choices(self, bad: Codes) -> list[Choice]:
        """Where the faults fill a good part of one or two columns, those may be no ratings at all."""
        entries = self._entries
        if entries.layout == "long":
            return []
        faults = np.bincount(entries.columns[bad], minlength=len(entries.headers))
        suspects = np.flatnonzero(
            (faults > 1) & (3 * faults >= np.bincount(entries.columns, minlength=len(faults)))
        )
        keys = tuple(entries.headers[column] for column in suspects)
        is_few = 0 < 2 * len(keys) <= len(faults) and faults[suspects].sum() > 0.8 * len(bad)
        return (
            [Choice(f"Leave out {listed([quoted(key, 30) for key in keys])}", {"ignore": keys})]
            if is_few
            else []
        )

    def _note_conversions(self) -> None:
        is_converted = self._kinds != Kind.NUMBER
        for spelling in np.flatnonzero(~is_converted)[:1000]:
            value = self._lexicon.values[self._codes[spelling]]
            # In a text file every number is text; only a decimal comma is news there.
            is_converted[spelling] = isinstance(value, str) and (
                bool(self._entries.cells.sheet) or "," in value
            )
        if not is_converted.any():
            return
        first = np.zeros(len(self._codes), np.intp)
        first[self._spelling_of_entry[::-1]] = np.arange(len(self._spelling_of_entry))[::-1]
        for kind, chosen in (
            ("Word", self._kinds == Kind.WORD),
            ("Conversion", is_converted & (self._kinds != Kind.WORD)),
        ):
            spellings = np.flatnonzero(chosen)
            notes = (
                (self._conversion(spelling), self._entries.address(first[spelling]))
                for spelling in spellings[np.argsort(self._numbers[spellings], kind="stable")]
            )
            self._findings.note_each(kind, len(spellings), notes, matters=kind == "Word")

    def _conversion(self, spelling: np.intp) -> str:
        number, count = self._numbers[spelling], int(self._counts[spelling])
        meaning = '"not rated"' if np.isnan(number) else f"the number {number:g}"
        others = f", here and in {counted(count - 1, 'more cell')}" if count > 1 else ""
        return f"{quoted(self._text(spelling))} was read as {meaning}{others}."

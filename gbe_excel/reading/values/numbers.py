"""From the cells of ratings to numbers, and what is wrong with those that give none."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from gbe_excel.core.provenance import Note
from gbe_excel.core.ratings import Flags, Floats, Scale
from gbe_excel.errors import Choice, Problem
from gbe_excel.reading.lines import ColumnFinder
from gbe_excel.reading.plan import Marking, Plan
from gbe_excel.reading.sources.cells import ALL, Cells
from gbe_excel.reading.values.spelling import Kind, step_word
from gbe_excel.reading.vocabulary import plain
from gbe_excel.reading.wording import MOST_NAMED, counted, listed, notes_of_a_kind, quoted, some_of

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


class Spellings:
    """The different things that the cells of ratings say. Each array has one item for each."""

    def __init__(self, area: Cells, marking: Marking) -> None:
        self.area, lexicon = area, area.lexicon
        uses = np.bincount(area.codes.ravel("K"), minlength=1)
        self.codes = (np.flatnonzero(uses[1:]) + 1).astype(np.int32)
        self.counts, self.kinds = uses[self.codes], lexicon.kinds(self.codes)
        self.numbers = np.where(self.kinds == Kind.UNRATED, np.nan, lexicon.number[self.codes])
        self.out_of = lexicon.out_of[self.codes]
        for spelling in np.flatnonzero(self.kinds == Kind.WORD):
            self.numbers[spelling] = marking.words.get(step_word(plain(self.text(spelling))), np.nan)
        if marking.is_zero_unrated:
            self.kinds[self.numbers == 0], self.numbers[self.numbers == 0] = Kind.UNRATED, np.nan

    def text(self, spelling: int | np.intp) -> str:
        return self.area.lexicon.text(self.codes[spelling]).strip()

    def texts(self, chosen: Flags) -> list[str]:
        return [self.text(spelling) for spelling in np.flatnonzero(chosen)]

    def cell_numbers(self, window: tuple[slice, slice] = (ALL, ALL)) -> Floats:
        by_code = np.full(self.codes.max(initial=0) + 1, np.nan)
        by_code[self.codes] = self.numbers
        return by_code[self.area.codes[window]]

    def cells(self, chosen: Flags) -> Flags:
        return np.isin(self.area.codes, self.codes[chosen])

    def addresses(self, chosen: Flags) -> tuple[str, ...]:
        return tuple(self.area.address(*cell) for cell in np.argwhere(self.cells(chosen))[:MOST_NAMED])


def missing_choice(*texts: str) -> Choice:
    return Choice(f'{" or ".join(text[:30] for text in texts)} means "not rated"', {"missing": texts})


def faults(
    said: Spellings, numbers: Floats, plan: Plan, pair_at: Callable[[int, int], tuple[str, str]]
) -> Iterator[Problem]:
    """`numbers` are the ratings: those of the cells, or the totals of a long table's rows."""
    area, (low, high) = said.area, plan.marking.scale
    is_total = numbers.shape != area.codes.shape

    def to_drop(chosen: Flags) -> list[Choice]:
        """A few slips may be left out, or one mark however often it comes, but no run of further steps."""
        texts = (
            tuple({plain(text): text for text in said.texts(chosen)}.values()) if chosen.sum() < 99 else ()
        )
        is_few = 0 < len(texts) <= MOST_NAMED and 5 * said.counts[chosen].sum() <= said.counts.sum()
        are_steps = np.isfinite(said.numbers[chosen]).sum() > 2 and said.counts[chosen].sum() > 2 * len(texts)
        return [missing_choice(*texts)] if (is_few and not are_steps) or len(texts) == 1 else []

    def problem(
        bad: Flags, fault: str, choices: Sequence[Choice] = (), words: tuple[str, ...] = ()
    ) -> Problem:
        found = np.argwhere(bad)
        cells, lines = [area.address(*cell) for cell in found[:MOST_NAMED]], []
        for address, (row, column) in zip(cells, found, strict=False):
            critic, movie = map(quoted, pair_at(row, column))
            text = area.text(row, column).strip() if bad.shape == area.codes.shape else f"{numbers[row, 0]:g}"
            pair = f"{plan.nouns.critic.one} {critic}, {plan.nouns.movie.one} {movie}"
            lines.append(f"{address} ({pair}): {quoted(text)}")
        where = f"Sheet {quoted(area.sheet)}" if area.sheet else "The table"
        message = f"{where} has {counted(len(found), 'cell')} {fault}.\n  "
        choices = (*choices, *_leaving_out(area, bad, plan))
        message += listed(lines, len(found), joint="\n  ")
        return Problem(message, tuple(cells), choices, words, hint=_WORD_HINT if words else "")

    is_unknown = np.isin(said.kinds, (Kind.TEXT, Kind.WORD)) & np.isnan(said.numbers)
    if is_unknown.any():
        by_use = np.flatnonzero(is_unknown)[np.argsort(-said.counts[is_unknown], kind="stable")]
        words = tuple({plain(text): text for text in map(said.text, by_use[:_MOST_UNKNOWN_WORDS])}.values())
        texts = some_of(words, MOST_NAMED)
        fault = f"holding text that is not a known rating: {texts}. Correct it, or say what it means"
        yield problem(said.cells(is_unknown), fault, to_drop(is_unknown), words)
    for kind, fault in _NOT_NUMBERS.items():
        if (is_kind := said.kinds == kind).any():
            yield problem(said.cells(is_kind), fault, to_drop(is_kind) * (kind != Kind.FORMULA))

    fault = f"off the scale of {plan.marking.scale}. Correct or clear the value"
    is_stray = (said.numbers < low) | (said.numbers > high) | ((said.out_of > 0) & (said.out_of != high))
    is_stray &= ~np.isin(said.numbers, plan.marking.asked)
    if (is_slip := said.numbers > plan.marking.highest_part).any():  # though the total may be on its scale
        top, choices = plan.marking.highest_part, to_drop(is_slip)
        if said.counts[is_slip].sum() > 2 or said.numbers[is_slip].max() <= 2 * top:
            reach = max(high, float(np.nansum(np.fmax.reduce(said.cell_numbers()))))
            choices.insert(0, Choice("The marks are right", {"scale": (low, reach)}))
        yield problem(said.cells(is_slip), f"above {top:g}, unlike most marks. Correct any slip", choices)
    elif is_total and not plan.marking.asked and (bad := (numbers < low) | (numbers > high)).any():
        yield problem(bad, f"starting a total that is {fault}")
    elif not is_total and is_stray.any():
        wider = Scale(
            float(min(low, np.nanmin(said.numbers))), float(max(high, np.ceil(np.nanmax(said.numbers))))
        )
        choices, is_usual = to_drop(is_stray), said.counts[is_stray].sum() > 9
        reach = high if is_usual else (high - low) / 2  # any further, it is surely a slip
        if wider != (low, high) and low - reach <= wider.low and wider.high <= high + reach:
            choices.insert(0 if is_usual else 1, Choice(f"The scale is {wider}", {"scale": tuple(wider)}))
        yield problem(said.cells(is_stray), fault, choices)


def _leaving_out(area: Cells, bad: Flags, plan: Plan) -> Iterator[Choice]:
    """Where the faults fill a good part of a few columns or rows, those may be no ratings at all."""
    for axis in (0, 1) if plan.layout != "long" else ():
        faulty, filled = bad.sum(axis=axis), np.count_nonzero(area.codes, axis=axis)
        lines = np.flatnonzero((faulty > 1) & (3 * faulty >= filled * (1 + axis)))
        if 0 < 2 * len(lines) <= len(faulty) and faulty[lines].sum() > 0.8 * bad.sum():
            if axis:
                keys = tuple(f"Row {number + 1}" for number in area.rows[lines])
            else:
                keys = tuple(map(ColumnFinder(plan.headers).key, area.columns[lines].tolist()))
            yield Choice(f"Leave out {some_of(keys)}", {"ignore": keys})
            return


def conversions(said: Spellings) -> list[Note]:
    area, is_converted = said.area, said.kinds != Kind.NUMBER
    for spelling in np.flatnonzero(~is_converted)[:1000]:
        value = area.lexicon.values[said.codes[spelling]]
        # In a text file every number is text; only a decimal comma is news there.
        is_converted[spelling] = isinstance(value, str) and (bool(area.sheet) or "," in value)

    def conversion(spelling: np.intp) -> tuple[str, str]:
        number, count = said.numbers[spelling], int(said.counts[spelling])
        meaning = '"not rated"' if np.isnan(number) else f"the number {number:g}"
        others = f", here and in {counted(count - 1, 'more cell')}" if count > 1 else ""
        first = divmod(int((area.codes == said.codes[spelling]).argmax()), len(area.columns))
        return f"{quoted(said.text(spelling))} was read as {meaning}{others}.", area.address(*first)

    notes, is_word = [], said.kinds == Kind.WORD
    for kind, chosen in (("Word", is_word), ("Conversion", is_converted & ~is_word)):
        spellings = np.flatnonzero(chosen)[np.argsort(said.numbers[chosen], kind="stable")]
        notes += notes_of_a_kind(kind, len(spellings), map(conversion, spellings), matters=kind == "Word")
    return notes


def sure_mark(said: Spellings, scale: Scale) -> str | None:
    """One phrase or code, all over the table, that is no step of the scale: it stands for "not rated"."""
    is_code = np.isin(said.numbers, (-1, -9, -99, -999, 999)) | ((said.numbers == 99) & (scale.high <= 10))
    is_mark, steps = is_code | (said.kinds == Kind.TEXT), said.numbers[np.isfinite(said.numbers) & ~is_code]
    if (
        is_mark.sum() != 1
        or said.counts[is_mark].sum() < 3
        or len(steps) < 3
        or steps.min() <= 0
        or steps.max() < 3
    ):
        return None
    (text,), cells = said.texts(is_mark), said.cells(is_mark)
    is_spread = cells.any(axis=1).sum() > 1 and cells.any(axis=0).sum() >= min(2, cells.shape[1])
    # Words may label an end of the scale, which is then missing among the numbers.
    is_phrase = " " in text and cells.sum() >= 10 and {1, scale.high} <= set(steps.tolist())
    return text if is_spread and (is_code.any() or is_phrase) else None

"""What one cell means: a rating, "not rated", or something else. Each spelling is worked out once."""

import datetime
import math
import re
from enum import Enum, IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gbe_excel.core.ratings import Objects
from gbe_excel.options import Options
from gbe_excel.reading import vocabulary
from gbe_excel.reading.vocabulary import plain

Kinds = NDArray[np.uint8]
CellCodes = NDArray[np.int32]


class Formula(Enum):
    """Stands in a cell whose formula was never calculated."""

    WITHOUT_VALUE = "=…"


class Kind(IntEnum):
    PENDING = 0
    EMPTY = 1
    UNRATED = 2
    NUMBER = 3
    SPELLED = 4  # "4/5", "4 - Good", stars, or a word that the user has explained
    WORD = 5  # a step of a standard scale; its number depends on the other words in the table
    LARGE = 6  # a number beyond any scale
    TEXT = 7
    DATE = 8
    ERROR = 9
    FORMULA = 10


Meaning = tuple[Kind, float, float]  # the kind, its number, and what the number is said to be out of
_TEXT: Meaning = (Kind.TEXT, math.nan, 0)
_UNRATED: Meaning = (Kind.UNRATED, math.nan, 0)
_LONGEST_RATING = 100

_NUMBER = r"(?P<number>[-+]?(?:\d+(?:[.,]\d*)?|[.,]\d+))"
_PLAIN = re.compile(_NUMBER + r"(?P<exponent>e[-+]?\d{1,3})?")
_UNIT = rf"(?: ?(?:stars?|star\(s\)|points?|pts?|\*|[{vocabulary.FULL_STARS}]+))?"
_MARKED = re.compile(
    rf"{_NUMBER}(?P<half> 1/2)?{_UNIT}(?: ?(?:/|out of|of) ?(?P<top>[1-9]\d*){_UNIT}|(?P<percent> ?%))?"
)
_LABELLED = re.compile(rf"\(?{_NUMBER}{_UNIT}(?P<mark> ?[-:=.,)(]+ ?| )(?P<label>[^\W\d]\D*?)\)?")
_LABEL_FIRST = re.compile(rf"(?P<label>\D+?)[ (:=-]+(?P<number>\d+){_UNIT}\)?")
_STARS = re.compile(rf"([{vocabulary.FULL_STARS}]*)( ?1/2)?([{vocabulary.EMPTY_STARS}]*)")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
_DATE = re.compile(
    rf"\d{{1,4}}([-/.])\d\d?\1\d{{1,4}}(?:[ t,].*)?|\d\d?:\d\d.*|\d\d?[-/ ]{_MONTH}(?:[-/ ]\d+)?|{_MONTH}-\d+"
)
_KNOWN_STARTS = tuple(
    {
        word[:4]
        for word in (*vocabulary.STEP_LABELS, *vocabulary.NOT_RATED, *vocabulary.DENIALS, "have", "sorry")
    }
)
_ERROR = re.compile(r"#(div/0|name\?|null|num|ref|value|spill|calc|error)")
_ALTERNATIVES = re.compile(r"/|(?<=\w) \(|\)$")
_ADVICE = re.compile(r"(dont|do not|never) (ever )?(watch|see)\b")  # a verdict, unlike "didn't watch"
_ELABORATED = re.compile(r"(\D+?)[!.] [^,;\d]+")  # with a comma, two boxes may have been ticked
_LETTERS = re.compile(r"[a-z]+")
_DIGIT = re.compile(r"\d")


def as_text(value: object) -> str:
    """A cell as a person would type it: 1917, not 1917.0."""
    if isinstance(value, str):
        return value
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() and abs(value) < 1e18 else f"{value:.15g}"
    return str(value.value if isinstance(value, Formula) else value)


def _says_not_rated(text: str) -> bool:
    if text in vocabulary.NOT_RATED or not text.strip("-_ "):
        return True
    parts = _ALTERNATIVES.split(text)
    if len(parts) > 1 and all(_says_not_rated(part.strip()) for part in parts):
        return True
    words = _LETTERS.findall(text)
    if vocabulary.DENIALS.isdisjoint(words) or "again" in words or _DIGIT.search(text) or _ADVICE.match(text):
        return False
    while words[0] in vocabulary.LEADING_WORDS:
        del words[0]
    rest = [word for word in words[1:] if word not in vocabulary.JOINING_WORDS]
    return words[0] in vocabulary.DENIALS and 0 < len(rest) < 10 and rest[0] in vocabulary.SEEING_VERBS


def step_word(text: str) -> str:
    """The "loved it" of "loved it! would watch again". The text is plain already."""
    return match[1] if (match := _ELABORATED.fullmatch(text)) else text


def _number(match: re.Match[str]) -> float:
    return float(match["number"].replace(",", ".") + (match.groupdict().get("exponent") or ""))


def _meaning_of_text(text: str) -> Meaning:
    if text[:4].isalpha() and not text.startswith(_KNOWN_STARTS):
        return _TEXT
    if step_word(text) in vocabulary.SCALE_WORDS:
        return Kind.WORD, math.nan, 0
    if match := _PLAIN.fullmatch(text):
        return Kind.NUMBER, _number(match), 0
    if _says_not_rated(text):
        return _UNRATED
    if _DATE.fullmatch(text):
        return Kind.DATE, math.nan, 0
    if _ERROR.fullmatch(text):
        return Kind.ERROR, math.nan, 0
    if match := _MARKED.fullmatch(text):
        top = 100 if match["percent"] else int(match["top"] or 0)
        return Kind.SPELLED, _number(match) + (0.5 if match["half"] else 0), top
    if not text.isascii() and (match := _STARS.fullmatch(text.replace(" ", ""))):
        return Kind.SPELLED, len(match[1]) + (0.5 if match[2] else 0), 0
    if match := _LABELLED.fullmatch(text) or _LABEL_FIRST.fullmatch(text):
        if _says_not_rated(match["label"]):  # "0 - Haven't seen it"
            return Kind.UNRATED, _number(match), 0
        # Without a mark between them, "12 Monkeys" and "2 hours" would be ratings.
        if match.groupdict().get("mark", "").strip() or match["label"] in vocabulary.STEP_LABELS:
            return Kind.SPELLED, _number(match), 0
    return _TEXT


def label_of(text: str) -> str:
    """The words of "4 - Good"."""
    match = _LABELLED.fullmatch(plain(text)) or _LABEL_FIRST.fullmatch(plain(text))
    return match["label"] if match else ""


class Lexicon:
    """The distinct values of a table, which its cells point to by code. Code 0 is the empty cell.

    Meanings are worked out on demand, so a million timestamps that nobody asks about cost nothing.
    """

    def __init__(self, values: Objects, options: Options) -> None:
        self.values = values
        self.kind: Kinds = np.zeros(len(values), np.uint8)
        self.kind[0] = Kind.EMPTY
        self.number = np.full(len(values), np.nan)
        self.out_of = np.zeros(len(values), np.float32)
        self._largest = max(100, *map(abs, options.scale or (0,)))
        self._taught: dict[str | float, float | None] = {
            self._key(text): number
            for text, number in (*options.word.items(), *((text, None) for text in options.missing))
        }

    def kinds(self, codes: CellCodes) -> Kinds:
        """The kind of each cell. `number` and `out_of` are then known for these codes too."""
        kinds = self.kind.take(codes)
        if not kinds.all():
            pending = np.flatnonzero(np.bincount(codes[kinds == Kind.PENDING]))
            meanings = map(self._meaning, self.values[pending].tolist())
            self.kind[pending], self.number[pending], self.out_of[pending] = zip(*meanings, strict=True)
            kinds = self.kind.take(codes)
        return kinds

    def text(self, code: int | np.integer[Any]) -> str:
        return as_text(self.values[code])

    def is_taught(self, code: int | np.integer[Any]) -> bool:
        return self._key(self.text(code)) in self._taught

    @staticmethod
    def _key(text: str) -> str | float:
        """A number stands for all its spellings: 0, 0.0 and "0,0"."""
        key = plain(text)
        return _number(match) if (match := _PLAIN.fullmatch(key)) else key

    def _meaning(self, value: object) -> Meaning:
        if type(value) is str and value.isascii() and value[:4].isalpha() and not self._taught:
            if not value.lower().startswith(_KNOWN_STARTS):  # most names end here
                return _TEXT
        elif isinstance(value, datetime.date | datetime.time | datetime.timedelta):
            return _UNRATED if str(value) in self._taught else (Kind.DATE, math.nan, 0)
        if isinstance(value, Formula):
            return Kind.FORMULA, math.nan, 0
        if isinstance(value, float | int):
            kind, number, out_of, text = Kind.NUMBER, float(value), 0.0, ""
        else:
            text = plain(str(value))
            kind, number, out_of = _meaning_of_text(text) if len(text) <= _LONGEST_RATING else _TEXT
        key = number if kind == Kind.NUMBER else text
        if key in self._taught:
            taught = self._taught[key]
            # An ID keeps its number even where that number means "not rated".
            return (Kind.UNRATED, number, 0) if taught is None else (Kind.SPELLED, taught, 0)
        if kind == Kind.NUMBER and not abs(number) <= self._largest:
            kind = Kind.LARGE
        return kind, number, out_of


def is_rating(kinds: Kinds) -> NDArray[np.bool_]:
    return (kinds >= Kind.NUMBER) & (kinds <= Kind.WORD)


def is_computed(numbers: NDArray[np.float64]) -> NDArray[np.bool_]:
    """People give 3.5 or 3.25 or 3.7; only arithmetic gives 3.67."""
    with np.errstate(all="ignore"):
        return (np.abs(numbers * 20 - np.round(numbers * 20)) > 1e-6) & np.isfinite(numbers)


def is_answer(kinds: Kinds) -> NDArray[np.bool_]:
    """A rating, or a way to say that there is none."""
    return (kinds >= Kind.UNRATED) & (kinds <= Kind.WORD)

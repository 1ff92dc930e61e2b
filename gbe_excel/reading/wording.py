"""Pieces of the reader's sentences."""

from collections.abc import Iterable, Sequence
from itertools import islice

from gbe_excel.core.nouns import Noun
from gbe_excel.core.provenance import Note
from gbe_excel.reading.sources.cells import column_letters

MOST_NOTES_OF_A_KIND = 200
MOST_NAMED = 10


def quoted(text: str, longest: int = 60) -> str:
    return f'"{text}"' if len(text) <= longest else f'"{text[: longest - 1]}…"'


def shared_start(texts: list[str]) -> str:
    """Of all but a few, which may hold a slip."""
    ordered, few = sorted(texts) or [""], len(texts) // 10
    first, last = ordered[few], ordered[-1 - few]
    return next((first[:length] for length in range(len(first)) if first[length] != last[length]), first)


def some_of(given: Iterable[str], most: int = 3, joint: str = ", ") -> str:
    """Long texts that start alike are quoted by the part that differs."""
    texts = list(given)
    shared = shared_start(texts[:most]).rpartition(" ")[0] if len(set(texts[:most])) > 1 else ""
    shown = [f"…{text[len(shared) + 1 :]}" for text in texts[:most]] if len(shared) > 15 else texts[:most]
    return listed([quoted(text, 30) for text in shown], len(texts), most, joint)


def counted(count: int, noun: str) -> str:
    return Noun.parse(noun).counted(count)


def a(noun: Noun) -> str:
    is_vowel = noun.one[0].lower() in "aeio"
    return f"{'an' if is_vowel else 'a'} {noun.one}"


def listed(items: Sequence[str], total: int | None = None, most: int = MOST_NAMED, joint: str = ", ") -> str:
    """The first items, then a count of the rest."""
    shown = list(items[:most])
    rest = (len(items) if total is None else total) - len(shown)
    return joint.join(shown) + f"{joint.lstrip(', +') or ' '}and {rest:,} more" * bool(rest)


def column_name(number: int, header: str) -> str:
    return f"column {column_letters(number)}" + (f" ({quoted(header)})" if header else "")


def notes_of_a_kind(
    kind: str, count: int, texts_and_cells: Iterable[tuple[str, str]], *, matters: bool = False
) -> list[Note]:
    """Takes no more of `texts_and_cells` than will be shown, so pass a generator."""
    notes = [Note(kind, text, cell, matters) for text, cell in islice(texts_and_cells, MOST_NOTES_OF_A_KIND)]
    if count > len(notes):
        notes.append(Note(kind, f"{kind}: and {count - len(notes):,} more.", matters=matters))
    return notes

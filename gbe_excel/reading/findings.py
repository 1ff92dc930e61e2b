"""What is learnt while one table is read: notes for the result, and problems that stop it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice

from gbe_excel.core.provenance import Note
from gbe_excel.errors import InputError, Problem

MOST_NOTES_OF_A_KIND = 200
MOST_NAMED = 10
NO_RATINGS = "There are no ratings here."


class NoRatingsError(InputError):
    """These cells hold no ratings, so another sheet may."""


class Findings:
    """Problems are gathered rather than raised, so that a file's faults are reported in one go."""

    def __init__(self) -> None:
        self.problems: list[Problem] = []
        self.counts: Counter[str] = Counter()
        self._notes: list[Note] = []

    def note(self, kind: str, text: str, cell: str = "", *, matters: bool = False) -> None:
        self.note_each(kind, 1, [(text, cell)], matters=matters)

    def note_each(
        self, kind: str, count: int, texts_and_cells: Iterable[tuple[str, str]], *, matters: bool = False
    ) -> None:
        """Takes no more of `texts_and_cells` than will be shown, so pass a generator."""
        room = max(0, MOST_NOTES_OF_A_KIND - self.counts[kind])
        self._notes += [Note(kind, text, cell, matters) for text, cell in islice(texts_and_cells, room)]
        self.counts[kind] += count

    @property
    def notes(self) -> tuple[Note, ...]:
        mattering = {note.kind for note in self._notes if note.matters}
        more = [
            Note(kind, f"{kind}: and {count - MOST_NOTES_OF_A_KIND:,} more.", matters=kind in mattering)
            for kind, count in self.counts.items()
            if count > MOST_NOTES_OF_A_KIND
        ]
        return (*self._notes, *more)

    def stop_on_problems(self) -> None:
        if self.problems:
            raise InputError(*self.problems)


def quoted(text: str, longest: int = 60) -> str:
    return f'"{text}"' if len(text) <= longest else f'"{text[: longest - 1]}…"'


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")


def listed(items: Sequence[str], total: int | None = None, separator: str = ", ") -> str:
    """The first ten items, then a count of the rest."""
    shown = list(items[:MOST_NAMED])
    rest = (len(items) if total is None else total) - len(shown)
    return separator.join([*shown, f"and {rest:,} more"] if rest else shown)

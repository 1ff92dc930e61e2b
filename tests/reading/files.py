"""A small survey, and the means to dress it up, save it and read it back."""

import csv
import io
import re
import zipfile
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pytest
import xlsxwriter

from gbe_excel.core.stored import MOST_LIST_ROWS
from gbe_excel.errors import InputError, Problem
from gbe_excel.options import Options
from gbe_excel.reading import Reading, read

Rows = Sequence[Sequence[Any]]

MOVIES = ["Frozen", "Dune", "Barbie", "Jaws"]
SURVEY: dict[str, list[int | None]] = {
    "Ines": [4, None, 3, 5],
    "Bao": [2, 5, None, 4],
    "Cyrus": [None, 4, 4, 1],
    "Dara": [5, 3, 2, None],
    "Emeka": [3, None, None, 4],
    "Farid": [4, 4, 5, 2],
    "Gita": [None, 2, 1, 3],
    "Hugo": [1, 5, 4, None],
}
CRITICS = list(SURVEY)
RATINGS = {
    (critic, movie): rating
    for critic, ratings in SURVEY.items()
    for movie, rating in zip(MOVIES, ratings, strict=True)
    if rating
}
WAYS_OUT = {"layout": "ask"}, {"columns": ("?", "?", "?")}
TIMES = [f"3/2/2026 9:0{minute}:00" for minute in range(len(CRITICS))]
EMAILS = [f"secret{number}@example.org" for number in range(len(CRITICS))]


def wide(
    spell: Callable[[int], Any] = int, unrated: Any = None, corner: str | None = "Critic"
) -> list[list[Any]]:
    body = [[name, *(spell(value) if value else unrated for value in row)] for name, row in SURVEY.items()]
    return [[corner, *MOVIES], *body]


def transposed(corner: str | None = "Title") -> list[list[Any]]:
    return [list(row) for row in zip(*wide(corner=corner), strict=True)]


def long(header: Sequence[str] = ("Critic", "Movie", "Rating")) -> list[list[Any]]:
    return [list(header), *([*pair, rating] for pair, rating in RATINGS.items())]


def with_column(rows: Rows, header: Any, values: Sequence[Any], at: int = 1000) -> list[list[Any]]:
    """`values` are repeated as often as needed."""
    column = [header, *(values[index % len(values)] for index in range(len(rows) - 1))]
    return [[*row[:at], value, *row[at:]] for row, value in zip(rows, column, strict=True)]


def with_cell(rows: Rows, cell: str, value: Any) -> list[list[Any]]:
    changed = [list(row) for row in rows]
    changed[int(cell[1:]) - 1][ord(cell[0]) - ord("A")] = value
    return changed


def csv_text(rows: Rows, separator: str = ",") -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


def write_book(
    path: Path, sheets: dict[str, Rows], hidden: Sequence[str] = (), properties: Any = None
) -> Path:
    """The last visible sheet is left active. A tuple is a formula and its stored value."""
    options = {"strings_to_formulas": False, "strings_to_urls": False, "default_date_format": "d/m/yy"}
    with xlsxwriter.Workbook(path, {**options, "in_memory": True}) as book:
        for name, value in (properties or {}).items():
            book.set_custom_property(name, value)
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            if name in hidden:
                sheet.hide()
            else:
                sheet.activate()
            for row, values in enumerate(rows):
                for column, value in enumerate(values):
                    if isinstance(value, tuple):
                        sheet.write_formula(row, column, value[0], None, value[1])
                    else:
                        sheet.write(row, column, value)
    return path


def edit_part(path: Path, part: str, pattern: bytes, replacement: bytes) -> Path:
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    parts[part], count = re.subn(pattern, replacement, parts[part])
    assert count
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return path


class Files:
    """Saves rows, text or bytes in a folder and reads them as the workbook command would."""

    def __init__(self, folder: Path, suffix: str = ".csv") -> None:
        self.folder, self.suffix = folder, suffix

    def save(self, content: Rows | str | bytes | Path) -> Path:
        if isinstance(content, Path):
            return content
        path = self.folder / f"ratings{self.suffix}"
        if not isinstance(content, str | bytes):
            if self.suffix == ".xlsx":
                return write_book(path, {"Answers": content})
            content = csv_text(content)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def read(self, content: Rows | str | bytes | Path, **options: Any) -> Reading:
        return read(self.save(content), Options(**options), MOST_LIST_ROWS)

    def ratings(self, content: Rows | str | bytes | Path, **options: Any) -> dict[tuple[str, str], float]:
        return ratings_of(self.read(content, **options))

    def refusal(self, content: Rows | str | bytes | Path, **options: Any) -> InputError:
        with pytest.raises(InputError) as caught:
            self.read(content, **options)
        for problem in caught.value.problems:
            assert "--" not in problem.message
        return caught.value

    def problems(self, content: Rows | str | bytes | Path, **options: Any) -> list[Problem]:
        """Without the choices that only open a second round."""
        return [
            replace(problem, choices=tuple(c for c in problem.choices if c.options not in WAYS_OUT))
            for problem in self.refusal(content, **options).problems
        ]

    def settled(self, content: Rows | str | bytes | Path, rounds: int = 2, **given: Any) -> Reading:
        """The reading that the likeliest choice of every question leads to."""
        path, options = self.save(content), Options(**given)
        for _ in range(rounds):
            try:
                return read(path, options, MOST_LIST_ROWS)
            except InputError as error:
                for problem in error.problems:
                    options = options.answered(problem.choices[0].options if problem.choices else {})
        return read(path, options, MOST_LIST_ROWS)

    def answers(self, content: Rows | str | bytes | Path) -> list[Reading]:
        """The reading that each choice of the file's one question leads to."""
        (problem,) = self.problems(content)
        answered = [Options().answered(choice.options) for choice in problem.choices]
        return [read(self.save(content), options, MOST_LIST_ROWS) for options in answered]


def ratings_of(reading: Reading) -> dict[tuple[str, str], float]:
    ratings = reading.ratings
    pairs = list(zip(ratings.critic_codes.tolist(), ratings.movie_codes.tolist(), strict=True))
    assert pairs == sorted(set(pairs))
    for names in (ratings.critics, ratings.movies):
        assert all(names) and len(set(names)) == len(names)
    return {
        (ratings.critics[critic], ratings.movies[movie]): value
        for (critic, movie), value in zip(pairs, ratings.values.tolist(), strict=True)
    }


def renamed(critics: Sequence[str] = CRITICS, movies: Sequence[str] = MOVIES) -> dict[tuple[str, str], float]:
    return {
        (critics[CRITICS.index(critic)], movies[MOVIES.index(movie)]): rating
        for (critic, movie), rating in RATINGS.items()
    }


def by_row(first: int = 2) -> dict[tuple[str, str], float]:
    return renamed([f"Row {first + index}" for index in range(len(CRITICS))])


def notes_of(reading: Reading, kind: str) -> list[str]:
    return [str(note) for note in reading.provenance.notes if note.kind == kind]


def everything_passed_on(reading: Reading) -> str:
    original = reading.provenance.original
    found = original.values.tolist() if original else []
    return repr([reading.provenance, found, reading.ratings.critics, reading.ratings.movies])

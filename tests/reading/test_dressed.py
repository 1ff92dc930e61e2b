"""Random tables in random dress give the same ratings back, or a question: never other ratings."""

import json
from collections import Counter
from functools import reduce
from itertools import product
from pathlib import Path
from random import Random
from statistics import mean, pstdev

import pytest

from gbe_excel.core.stored import MOST_LIST_ROWS
from gbe_excel.errors import InputError
from gbe_excel.options import Options
from gbe_excel.reading import read
from tests.reading.files import Files, csv_text, ratings_of, with_column

FIXTURES = Path(__file__).with_name("dressed")
CRITICS = [
    "Ann",
    "Bao",
    "Max",
    "NA",
    "Zoë",
    "Li Wei",
    "007",
    "O'Neil",
    "Dara K.",
    "Grace",
    "Min",
    "Ivo",
    "Total Tom",
    "Jo",
]
MOVIES = [
    "Up",
    "1917",
    "Total Recall",
    "Ice Age",
    "Mean Girls",
    "M*A*S*H",
    "Dune: Part Two",
    "Hail, Caesar!",
    "Her",
    "300",
    "No Time to Die",
    "=1+1",
]
FINNS = ["Aino", "Eino", "Helmi", "Ilmari", "Kaisa", "Lauri", "Oona", "Tuuli", "Väinö"]
DISHES = ["Kalakukko", "Mämmi", "Rieska", "Rosolli", "Karjalanpaisti", "Lohikeitto", "Pulla", "Mustikkakukko"]
ASPECTS = ["Tuoksu", "Väri", "Rakenne", "Suola", "Makeus", "Happo", "Rasva", "Lämpö", "Koko", "Jälkimaku"]
SPELLINGS = [
    int,
    int,
    "{},0".format,
    "{}/5".format,
    "{} stars".format,
    "{} - Seen".format,
    lambda rating: "★" * rating,
    lambda rating: ["Poor", "Fair", "Good", "Very good", "Excellent"][rating - 1],
]
SUMMARIES = ["Average", "Moyenne", "SD", "Total", "Count"]
UNRATED = [None, None, None, "NA", "?", "-", "Haven't seen it", "#N/A", 0, -1]
DETAILS = {
    "Timestamp": lambda random, row: f"2026-03-02 09:{row % 60:02}:00",
    "Email": lambda random, row: f"p{row}@example.org",
    "ID": lambda random, row: row + 1,
    "Year": lambda random, row: random.randint(1990, 2020),
    "Anything to tell us?": lambda random, row: f"Moving house in {row + 2} weeks",
    "Comments": lambda random, row: random.choice([None, None, "Thanks", "none", "Loved them all"]),
}
CRITIC_DETAILS = {
    "Age": lambda random, row: random.randint(18, 70),
    "Gender": lambda random, row: random.randint(1, 2),
    "Manager name": lambda random, row: random.choice(["Pat Marsh", "Lee Gold"]),
    "Ticket price": lambda random, row: random.choice([3.5, 4, 4.5]),
}


def dressed(random: Random):
    critics, movies = (
        random.sample(CRITICS, random.randint(2, 14)),
        random.sample(MOVIES, random.randint(2, 9)),
    )
    density = random.uniform(0.4, 1)
    ratings = {(c, m): random.randint(1, 5) for c in critics for m in movies if random.random() < density}
    ratings[critics[0], movies[0]] = 4
    spell, unrated = random.choice(SPELLINGS), random.choice(UNRATED)
    layout = random.choice(["wide", "wide", "transposed", "long"])

    def shown(pair):
        return spell(ratings[pair]) if pair in ratings else unrated

    if layout == "long":
        pairs = [(c, m) for c in critics for m in movies if unrated is not None or (c, m) in ratings]
        header = [
            random.choice(words)
            for words in (
                ["Critic", "user", "Name", "Judge", "Usuario"],
                ["Movie", "title", "Entry", "Película"],
                ["Rating", "Score", "Overall rating", "Points", "Nota"],
            )
        ]
        rows = [header, *([*pair, shown(pair)] for pair in random.sample(pairs, len(pairs)))]
        if random.random() < 0.2:
            given = {m: [ratings[c, m] for c in critics if (c, m) in ratings] for m in movies}
            rows += [["Average", m, round(mean(marks), 2)] for m, marks in given.items() if marks]
        order = random.sample(range(3), 3)
        rows = [[row[column] for column in order] for row in rows]
    else:
        lines = [[(c, m) for m in movies] for c in critics]
        wording = random.choice(["{}", "{}", "Rate each [{}]", "{} (1-5)"])
        header, names = [random.choice(["Critic", "Your name"]), *map(wording.format, movies)], critics
        if layout == "transposed":
            lines, header, names = list(zip(*lines, strict=True)), ["Title", *critics], movies
        rows = [header, *([name, *map(shown, line)] for name, line in zip(names, lines, strict=True))]
        rows = with_summaries(random, rows, lines, ratings)

    for header, value in (DETAILS | CRITIC_DETAILS if layout == "wide" else DETAILS).items():
        if random.random() < 0.25:
            values = [value(random, row) for row in range(len(rows))]
            rows = with_column(rows, header, values, random.choice([0, 1, 1000]))
    return surrounded(random, rows), ratings


def foreign(random: Random):
    """Tables in a language that the reader does not know, where only structure can tell."""
    critics, movies = random.sample(FINNS, random.randint(4, 9)), random.sample(DISHES, random.randint(4, 8))
    kind = random.choice(["panel", "list", "one person", "series", "criteria", "summed"])
    critics = ["ratings"] if kind == "one person" else critics
    pairs = list(product(critics, movies))
    pairs = random.sample(pairs, len(pairs) * 3 // 4) if kind == "list" else pairs
    ratings = {pair: random.randint(1, 5) for pair in pairs}

    def others(count):
        return [random.randint(1, 5) for _ in range(count)]

    if kind in ("panel", "list", "one person"):
        rows = [["Maistaja", "Ruoka", "Maku"], *([*pair, ratings[pair]] for pair in pairs)]
        for header in random.sample(ASPECTS, random.randint(kind == "one person", len(ASPECTS))):
            rows = with_column(rows, header, others(len(pairs)), random.randint(2, 20))
        if random.random() < 0.5:
            rows = with_column(
                rows, "Sali", random.choices(["Itä", "Länsi"], k=len(pairs)), random.choice([2, 20])
            )
        return [row[kind == "one person" :] for row in rows], ratings
    rows = [["Critic", *movies], *([c, *(ratings[c, m] for m in movies)] for c in critics)]
    if kind == "series":
        rows[0][1:] = numbered = [f"Annos {number + 1}" for number in range(len(movies))]
        ratings = {(c, numbered[movies.index(m)]): rating for (c, m), rating in ratings.items()}
        rows = with_column(rows, "Ryhmä", others(len(critics)), random.choice([1, 20]))
    elif kind == "criteria":
        rows[0][1:] = [f"{movie}: maku" for movie in movies]
        ratings = {(c, f"{m}: maku"): rating for (c, m), rating in ratings.items()}
        for index, movie in enumerate(movies):
            rows = with_column(rows, f"{movie}: tuoksu", others(len(critics)), 2 + 2 * index)
    else:
        rows = with_column(rows, "Yhteensä", [sum(row[-3:]) for row in rows[1:]])
    return rows, ratings


def with_summaries(random, rows, lines, ratings):
    def summary(label, line):
        given = [ratings[pair] for pair in line if pair in ratings]
        return {
            "Average": round(mean(given), 2) if given else None,
            "Moyenne": round(mean(given), 1) if given else None,
            "SD": round(pstdev(given), 2) if given else None,
            "Total": sum(given),
            "Count": len(given),
        }[label]

    labels = SUMMARIES
    for label in random.sample(labels, random.choice([0, 0, 1, 2])):
        rows = with_column(rows, label, [summary(label, line) for line in lines])
    for label in random.sample(labels, random.choice([0, 0, 1, 2])):
        row = [label, *(summary(label, line) for line in zip(*lines, strict=True))]
        rows = [*rows, row + [None] * (len(rows[0]) - len(row))]
    return rows


def surrounded(random, rows):
    header = rows[0]
    has_summaries = any(label in row for row in rows[1:] for label in SUMMARIES)
    if (
        len(rows) > 9 and len(header) > 3 and not has_summaries and random.random() < 0.1
    ):  # a second file, joined below
        order = random.sample(range(len(header)), len(header))
        half = len(rows) // 2
        return [*rows[:half], *([row[column] for column in order] for row in [header, *rows[half:]])]
    if random.random() < 0.3:
        rows.insert(random.randint(1, len(rows)), [])
    if random.random() < 0.15:
        centred = ([value - 3.43 if isinstance(value, int) else value for value in row] for row in rows[1:])
        rows = [*rows, [], ["Centred"], header, *centred]
    elif random.random() < 0.3:
        rows = [*rows, [], ["Collected in March"]]
    if random.random() < 0.3:
        rows = [["Film night"], *[[]] * random.randint(0, 2), *rows]
    return [[None] * margin + row for margin in [random.choice([0, 0, 2])] for row in rows]


def outcome(seed: int, folder: Path, make=dressed) -> str:
    random = Random(seed)
    rows, ratings = make(random)
    files = Files(folder, ".xlsx" if seed % 5 == 0 else ".csv")
    path = files.save(rows if files.suffix == ".xlsx" else csv_text(rows, random.choice(",;\t")))
    try:
        assert ratings_of(files.read(path)) == ratings, f"seed {seed}"
    except InputError as error:
        is_worded = any(problem.unknown_words for problem in error.problems)
        assert is_worded or is_reached(ratings, path, Options(), 2), f"seed {seed}: {error}"
        return "asked"
    return "read"


def is_reached(ratings, path, options, rounds):
    try:
        return ratings_of(read(path, options, MOST_LIST_ROWS)) == ratings
    except InputError as error:
        if any(problem.unknown_words for problem in error.problems):
            return True
        ways = product(*(problem.choices for problem in error.problems))
        answered = (reduce(Options.answered, [choice.options for choice in way], options) for way in ways)
        return rounds > 0 and any(is_reached(ratings, path, more, rounds - 1) for more in answered)


@pytest.mark.parametrize("name", sorted(path.name for path in FIXTURES.glob("*.csv")))
def test_a_table_that_was_once_misread(name):
    """Each was made by `dressed`, and stands beside its ratings."""
    expected = json.loads((FIXTURES / name).with_suffix(".json").read_text(encoding="utf-8"))
    assert ratings_of(Files(FIXTURES).read(FIXTURES / name)) == {(c, m): rating for c, m, rating in expected}


@pytest.mark.parametrize("first_seed", [0, 200])
def test_a_dressed_table_is_read_right_or_within_two_rounds(first_seed, tmp_path):
    outcomes = Counter(outcome(seed, tmp_path) for seed in range(first_seed, first_seed + 200))
    # Many write 0 for "not rated", or have a price among the ratings, which must be asked about.
    assert outcomes["read"] > 0.5 * outcomes.total()


def test_a_foreign_table_is_read_right_or_within_two_rounds(tmp_path):
    outcomes = Counter(outcome(seed, tmp_path, foreign) for seed in range(40))
    assert outcomes.keys() == {"read", "asked"}

"""What settles a doubt without a question, what raises one, and the choices that are offered."""

from random import Random

import pytest

from tests.reading.files import (
    CRITICS,
    MOVIES,
    RATINGS,
    WAYS_OUT,
    long,
    notes_of,
    ratings_of,
    transposed,
    wide,
    with_column,
    write_book,
)
from tests.reading.test_kinds import survey

CIDERS = ["Dry", "Sweet", "Cloudy", "Vintage Oak"]


def offered(error):
    return [
        choice.options
        for problem in error.problems
        for choice in problem.choices
        if choice.options not in WAYS_OUT
    ]


def marks(count, low, high):
    random = Random(3)
    return [random.randint(low, high) for _ in range(count)]


def judged(values, header="Points"):
    """Ten judges' marks, in one row each."""
    rows = ([f"J{index % 10}", f"Entry {index // 10}", value] for index, value in enumerate(values))
    return [["Judge", "Entry", header], *rows]


# Two pieces of evidence settle a doubt about a column; one does not.


def test_a_question_about_oneself_on_another_scale_is_no_movie(files):
    rows, header = survey(12, fill=1, top=10), "How thirsty are you right now?"
    assert files.ratings(with_column(rows, header, [1, 4, 2, 5])) == files.ratings(rows)
    assert {"ignore": (header,)} in offered(files.refusal(with_column(rows, header, [1, 9, 2, 7])))


@pytest.mark.parametrize(("header", "low", "high"), [("instr", 1, 3), ("Attendance", 0, 4)])
def test_a_code_beside_many_rows_of_ratings_is_skipped_with_a_note(text, header, low, high):
    rows = survey(300, fill=1)
    reading = text.read(with_column(rows, header, marks(300, low, high)))
    assert ratings_of(reading) == text.ratings(rows)
    assert any(note.matters and header in note.text for note in reading.provenance.notes)


def test_a_disliked_movie_that_follows_the_rest_is_never_skipped_unasked(text):
    rows = survey(300, fill=1)
    low_marks = [max(1, row[0] - 2) for row in rows[1:]]
    assert {"include": ("Cats",)} in offered(text.refusal(with_column(rows, "Cats", low_marks)))


def test_averages_outside_a_series_of_judges_are_skipped(files):
    rows = [["Wine", *(f"Judge {n}" for n in range(1, 13))]]
    rows += [[f"Wine {n}", *marks(80, 1, 5)[n * 12 :][:12]] for n in range(5)]
    assert files.ratings(with_column(rows, "Acide", [2.5, 3.125, 4, 3.5, 2.25], at=1)) == files.ratings(rows)


# What passed for a movie, or for a critic.


@pytest.mark.parametrize("corner", ["Name", "ID"])
def test_things_under_name_or_id_with_people_across_are_asked_about(files, corner):
    down = CIDERS if corner == "Name" else [101, 102, 103, 104]
    rows = [[name, *row[1:]] for name, row in zip([corner, *down], transposed(), strict=True)]
    assert {"layout": "transposed"} in offered(files.refusal(rows))


def test_a_column_that_text_sets_apart_is_asked_about(files):
    (problem,) = files.problems(with_column(wide(), "Osztály", [2, 4, 1, 3, 1], at=0))
    assert (problem.cells, problem.choices[0].options) == (("A1",), {"ignore": ("Osztály",)})


def test_a_column_by_which_the_rows_are_grouped_is_asked_about(files):
    rows = with_column(wide(), "Csoport", [1, 1, 1, 2, 2, 2, 3, 3], at=1)
    assert files.problems(rows)[0].cells == ("B1",)
    assert ratings_of(files.settled(rows)) == RATINGS


def test_titles_down_and_many_numeric_ids_across_are_turned(files):
    titles = [f"{title} ({1990 + index})" for index, title in enumerate(MOVIES)]
    ids = [1648, 5136, 918, 2824, 3867, 860, 3712, 2968, 3525, 4323]
    rows = [[None, *ids], *([title, *marks(40, 1, 5)[n * 10 :][:10]] for n, title in enumerate(titles))]
    assert files.read(rows).ratings.movies == titles


# Zeros and scales.


def test_zeros_at_the_end_of_a_slider_are_ratings(files):
    reading = files.read(judged([max(0, mark) for mark in marks(1500, -20, 100)]))
    assert len(reading.ratings) == 1500
    assert "Each 0 counts" in notes_of(reading, "Scale")[0]
    assert {"missing": ("0",)} in offered(files.refusal(judged(marks(500, 40, 100) + [0] * 100)))


def test_zeros_out_of_ten_are_ratings_where_blanks_stand_for_not_rated(files):
    given = marks(150, 0, 10)
    ratings = files.read(judged(given + [None] * 40)).ratings
    assert (len(ratings), ratings.scale) == (150, (0, 10))
    habit = [mark if index % 10 else 0 for index, mark in enumerate(marks(150, 1, 10))]
    for rows in (judged(given), judged(habit + [None] * 40), judged(given + [None] * 40, "Points (1-10)")):
        assert {"missing": ("0",)} in offered(files.refusal(rows))


def test_plenty_of_marks_up_to_twelve_are_out_of_twelve(files):
    assert files.read(judged(marks(300, 1, 12))).ratings.scale == (1, 12)


def test_a_top_mark_set_apart_is_offered_as_the_scale(files):
    assert files.settled(judged(marks(380, 1, 10) + [12] * 20)).ratings.scale == (1, 12)


def test_a_few_marks_with_one_generous_judge_are_asked_about(files):
    rows = [["Judge", "Team", "Score"], ["A", "X", 6], ["B", "X", 9], ["C", "X", 4], ["C", "Y", 5]]
    assert files.settled(rows).ratings.scale == (1, 10)


def test_the_scale_that_is_offered_holds_the_numbers(files):
    assert offered(files.refusal(judged(marks(200, -3, 10)))) == [{"scale": (-3, 10)}]
    assert offered(files.refusal(judged(marks(200, -60, 300)))) == []


@pytest.mark.parametrize(
    ("spell", "shown"), [(int, "[1, 5]"), (lambda n: 2 * n, "[1, 10]"), (lambda n: n - 0.5, "[0.5, 5.0]")]
)
def test_both_ends_of_the_scale_have_one_type(files, spell, shown):
    assert str(list(files.read(wide(spell)).ratings.scale)) == shown


# Long tables.


def test_no_total_is_offered_of_scores_on_unlike_scales(files):
    rows = with_column(long(("Critic", "Movie", "Taste")), "Strength", [40, 85, 60, 95, 55])
    (problem,) = files.problems(rows)
    assert problem.cells == ("C1", "D1")
    assert not any("total" in choice.label for choice in problem.choices)


def test_countries_may_rate_countries(files):
    lands = ["Norway", "Spain", "Malta", "Latvia", "Cyprus", "Greece", "Iceland"]
    pairs = [(giver, taker) for giver in lands for taker in lands[:6]]
    body = ([*pair, mark] for pair, mark in zip(pairs, marks(42, 1, 5), strict=True))
    ratings = files.settled([["Giving country", "Finalist country", "Points"], *body]).ratings
    assert (len(ratings.critics), len(ratings.movies), len(ratings)) == (7, 6, 42)


def test_columns_are_offered_where_hardly_any_pair_recurs(files):
    body = ([CRITICS[n % 3], f"Joke number {n}", 1 + n % 5, ["School", "Work"][n % 2]] for n in range(30))
    choices = offered(files.refusal([["username", "Szöveg", "Rating", "Téma"], *body]))
    assert {"columns": ("username", "Szöveg", "Rating")} in choices


def test_a_sheet_of_correlations_is_not_like_the_ratings(book, tmp_path):
    matrix = [["Critic", *CRITICS], *([a, *(1 if a == b else 0.25 for b in CRITICS)] for a in CRITICS)]
    assert book.ratings(write_book(tmp_path / "two.xlsx", {"Marks": wide(), "Alike": matrix})) == RATINGS


def test_the_description_counts_the_rest_without_a_comma(files):
    assert '("Frozen", "Dune", "Barbie" and 1 more)' in files.read(wide()).provenance.description


def test_the_same_criteria_for_each_thing_are_a_question(files):
    headers = [f"{cider} - {criterion}" for cider in CIDERS[:3] for criterion in ("Acidity", "Liking")]
    values = iter(marks(6 * len(CRITICS), 1, 5))
    rows = [["Taster", *headers], *([name, *(next(values) for _ in headers)] for name in CRITICS)]
    only = {"layout": "wide", "ignore": tuple(headers[::2]), "include": tuple(headers[1::2])}
    assert only in offered(files.refusal(rows))
    assert len(files.ratings(rows, ignore=headers[::2])) == 3 * len(CRITICS)
    assert len(files.ratings(rows, include=headers)) == 6 * len(CRITICS)


def test_a_weighted_average_of_some_columns_is_not_taken_for_a_movie(files):
    rows = with_column(survey(8, fill=1), "Média Solução", [3.85, 3.8, 3.65, 4.35])
    assert {"ignore": ("Média Solução",)} in offered(files.refusal(rows))


def test_members_beyond_an_empty_column_count_although_one_has_left_only_marks(files):
    rows = with_column(with_column(transposed(), None, [None]), "Zed", ["present", *[None] * 9])
    rows = with_column(with_column(rows, "Yan", [4, 2, 5]), "Xia", [3, 3, 1])
    rows[2][-3] = "x?"
    assert {"Yan", "Xia"} <= {critic for critic, _ in files.ratings(rows, missing=["present"])}

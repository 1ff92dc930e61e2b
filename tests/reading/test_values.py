"""How ratings and "not rated" are spelled, the scale, and what is refused."""

import datetime

import pytest

from gbe_excel.options import Options
from tests.reading.files import (
    MOVIES,
    RATINGS,
    long,
    notes_of,
    ratings_of,
    transposed,
    wide,
    with_cell,
    with_column,
)


def steps(*words):
    return lambda rating: words[rating - 1]


def scaled(change):
    return {pair: change(rating) for pair, rating in RATINGS.items()}


SPELLINGS = [
    *(
        form.format
        for form in (" {} ", "{}.0", "{},0", "{}e0", "{}/5", "{} / 5 stars", "{} out of 5", "{} stars")
    ),
    *(
        form.format
        for form in ("{}*", "{}★", "{} - Good", "{} – Good", "{} = Liked it", "{} (Good)", "{}. Good")
    ),
    "Good ({})".format,
    lambda rating: chr(ord("０") + rating),
    lambda rating: "⭐️" * rating,
    lambda rating: "★" * rating + "☆" * (5 - rating),
    lambda rating: "*" * rating,
    steps("Poor", "Fair", "Good", "Very Good", "Excellent"),
    steps("Poor", "Fair", "Average", "Good", "Excellent"),
    steps("Terrible", "Bad", "OK", "Good", "Great!"),
    steps("Hated it", "Didn’t like it", "It was okay", "Liked it", "Loved it"),
    steps("did not like it", "it was ok", "liked it", "really liked it", "it was amazing"),
    steps("Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"),
    steps("Stimme überhaupt nicht zu", "Stimme eher nicht zu", "Neutral", "Stimme eher zu", "Stimme voll zu"),
    steps("Pas du tout d’accord", "Pas d'accord", "Neutre", "D'accord", "Tout à fait d'accord"),
    steps("Malo", "Regular", "Bueno", "Muy bueno", "Excelente"),
    steps("Очень плохо", "Плохо", "Нормально", "Хорошо", "Отлично"),
    steps("很差", "较差", "还行", "推荐", "力荐"),
    steps("😡", "☹️", "😐", "🙂", "😍"),
    steps("one star", "two stars", "three stars", "four stars", "five stars"),
]


@pytest.mark.parametrize("spell", SPELLINGS, ids=lambda spell: ascii(spell(4)))
def test_spellings_of_a_rating(text, spell):
    assert text.ratings(wide(spell)) == RATINGS


@pytest.mark.parametrize("half", ["3.5", "3,5", "3½", "3 1/2", "★★★½", "3.5/5", "3.5 stars"])
def test_spellings_of_a_half(text, half):
    assert text.ratings(with_cell(wide(), "B2", half))["Ines", "Frozen"] == 3.5


@pytest.mark.parametrize(
    "unrated",
    [
        *("?", "NA", "n/a", "NULL", "NaN", "None", "-", "--", "—", "#N/A", " ", "\\N", "Unseen", "DNF"),
        *("Haven't seen it", "Haven’t Seen", "Not seen", "Never saw it", "I did not watch this movie"),
        *(
            "I have not seen this one yet.",
            "Didn't read",
            "N/A - not seen",
            "0 - Haven't seen it",
            "Not Rated",
            "Don't know / Haven't seen",
        ),
    ],
    ids=ascii,
)
def test_spellings_of_not_rated(text, unrated):
    assert text.ratings(wide(unrated=unrated)) == RATINGS


@pytest.mark.parametrize(
    "slip",
    [
        "4r",
        "3-4",
        "4, 5",
        "4?",
        "4 or 5",
        "about 4",
        "2 hours",
        "good",
        "*",
        "inf",
        "Not the best I've seen",
        True,
    ],
)
def test_anything_else_is_named(files, slip):
    (problem,) = files.problems(with_cell(wide(), "C3", slip))
    assert problem.cells == ("C3",)
    assert f'C3 (critic "Bao", movie "Dune"): "{slip}"'.lower() in problem.message.lower()
    assert [word.lower() for word in problem.unknown_words] == [str(slip).lower()]


@pytest.mark.parametrize("stray", [44, 6, 10, 0.5, -3, 5.5, 1e30, 1e200, "-1e308", "8/10", "4/10"])
def test_a_stray_is_a_typing_error(files, stray):
    (problem,) = files.problems(with_cell(wide(), "C3", stray))
    assert problem.cells == ("C3",)
    assert "off the scale of 1 to 5" in problem.message


@pytest.mark.parametrize("slip", ["4r", 44])
def test_a_slip_that_is_a_movies_only_rating(files, slip):
    assert files.refusal(with_cell(with_column(wide(), "Alien", [None]), "F3", slip)).problems[0].cells == (
        "F3",
    )


def test_all_problems_come_in_one_go(book):
    rows = wide()
    for cell, value in {
        "B2": 44,
        "C3": "4r",
        "D4": datetime.date(2026, 4, 5),
        "E2": ("=1/0", "#DIV/0!"),
        "B9": 0,
    }.items():
        rows = with_cell(rows, cell, value)
    error = book.refusal(rows)
    assert sorted(problem.cells for problem in error.problems) == [
        ("B2",),
        ("B9",),
        ("C3",),
        ("D4",),
        ("E2",),
    ]
    assert 'Sheet "Answers"' in str(error)


def test_ten_offenders_are_named_and_the_rest_counted(files):
    (problem,) = files.problems(wide(lambda rating: rating + 5), scale=(1, 5))[:1]
    assert len(problem.cells) == 10
    assert problem.message.endswith("and 14 more")


def test_words_of_ones_own(files):
    words = ["Yuck", "Meh", "Good", "Nice", "Wow"]
    (problem,) = files.problems(wide(steps(*words), "Pfft"))
    assert sorted(problem.unknown_words) == sorted([*words, "Pfft"])
    assert "--word" in problem.hint
    numbers = {word.upper(): number for number, word in enumerate(words, 1)}
    assert files.ratings(wide(steps(*words), "Pfft"), word=numbers, missing=["pfft"]) == RATINGS


def test_words_that_fit_two_scales_are_asked_about(files):
    readings = files.answers(wide(steps("Poor", "Fair", "Good", "Good", "Excellent")))
    assert {3, 4} == {ratings_of(reading)["Ines", "Frozen"] for reading in readings}


@pytest.mark.parametrize(
    ("change", "scale"),
    [
        (lambda rating: rating, (1, 5)),
        (lambda rating: min(rating, 3), (1, 5)),
        (lambda rating: rating - 0.5, (0.5, 5)),
        (lambda rating: max(1, rating - 0.25), (1, 5)),
        (lambda rating: rating * 2, (1, 10)),
        (lambda rating: rating + 4.3, (1, 10)),
        (lambda rating: rating * 19, (0, 100)),
    ],
)
def test_the_scale_follows_the_data(files, change, scale):
    reading = files.read(wide(change))
    assert (ratings_of(reading), reading.ratings.scale) == (scaled(change), scale)
    assert (f"scale of {scale[0]} to {scale[1]}" in reading.provenance.description) == (scale != (1, 5))


@pytest.mark.parametrize(("form", "scale"), [("{}/10", (1, 10)), ("{}%", (0, 100)), ("{}/7", (1, 7))])
def test_ratings_that_state_their_scale(text, form, scale):
    assert text.read(wide(form.format)).ratings.scale == scale


@pytest.mark.parametrize(
    ("change", "tops"), [(lambda rating: rating + 2, [7, 10]), (lambda rating: rating * 3 + 2, [20, 100])]
)
def test_an_unclear_top_is_asked_about(files, change, tops):
    assert [reading.ratings.scale.high for reading in files.answers(wide(change))] == tops


def test_a_scale_around_zero(files):
    assert "really the ratings" in str(files.refusal(wide(lambda rating: rating * 1.3 - 3.9)))
    reading = files.read(wide(lambda rating: rating - 3))
    assert (ratings_of(reading), reading.ratings.scale) == (scaled(lambda rating: rating - 3), (-2, 2))


def test_a_scale_can_be_set(files):
    assert files.ratings(wide(lambda rating: rating * 200), scale=(0, 1000)) == scaled(
        lambda rating: rating * 200
    )


@pytest.mark.parametrize("code", [0, -1, 6, 9, 99, -99, 999])
def test_only_a_code_that_could_be_a_rating_is_asked_about(files, code):
    rows = wide(unrated=code)
    is_step = code in (0, 6, 9)
    reading = files.answers(rows)[-(code == 6)] if is_step else files.read(rows)
    assert ratings_of(reading) == RATINGS
    assert any(note.matters and "not rated" in note.text for note in reading.provenance.notes) != is_step


def test_zero_and_minus_one_together(files):
    readings = files.answers(with_cell(wide(unrated=-1), "B2", 0))
    assert [len(reading.ratings) for reading in readings] == [23, 24, 32]


def test_one_critic_on_another_scale_does_not_change_everyones(files):
    rows = with_column(transposed(), "Ivo", [8, 9, 10, 7])
    (problem,) = files.problems(rows)
    assert files.ratings(rows, **problem.choices[0].options) == RATINGS


def test_a_critic_with_tiny_ratings_among_hundreds_is_asked_about(files):
    (reading,) = files.answers([*wide(lambda rating: rating * 19), ["Ivo", 8, 9, 7]])
    assert reading.ratings.scale == (0, 100)


def test_a_mark_that_may_mean_unseen_is_asked_about(files):
    assert [ratings_of(reading) for reading in files.answers(wide(unrated="x"))] == [RATINGS]


def test_missing_zero_leaves_an_id_of_zero(files):
    rows = with_column([row[1:] for row in wide(unrated="0.0")], None, range(8), 0)
    assert files.read(rows, missing=["0"]).ratings.critics == list("01234567")


def test_a_ranking_is_asked_about(files):
    rows = [["Critic", *MOVIES], *([f"Critic {n}", *[(n + k) % 4 + 1 for k in range(4)]] for n in range(6))]
    assert [ratings_of(reading)["Critic 0", "Frozen"] for reading in files.answers(rows)] == [4, 1]


def test_conversions_are_grouped_by_spelling(files):
    notes = notes_of(files.read(wide("{} stars".format, "NA")), "Conversion")
    assert len(notes) == 6
    assert 'B2: "4 stars" was read as the number 4, here and in 7 more cells.' in notes


def test_the_first_question_mark_is_marked(files):
    assert files.read(wide(unrated="?")).marked == ("Ines", "Dune")
    assert files.read(wide(unrated="NA")).marked is None


@pytest.mark.parametrize("date", [datetime.date(2026, 4, 5), "5-Apr"])
def test_a_rating_that_became_a_date(files, date):
    assert "date" in files.problems(with_cell(wide(), "C3", date))[0].message


def test_every_rating_became_a_date(files):
    (problem,) = files.problems(wide(lambda rating: datetime.date(2026, rating, 5)))
    assert "24 cells holding a date" in problem.message


COUNTS = [[3, 0, 4, 1, 2], [1, 1, 2, 5, 1], [2, 2, 3, 1, 2], [1, 4, 2, 2, 1]]
STEPS = [
    [f"{n} stars" for n in range(1, 6)],
    ["Poor", "Fair", "Good", "Very good", "Excellent"],
    ["one_star", "two_star", "three_star", "four_star", "five_star"],
    [f"Rated {n}" for n in range(1, 6)],
    [1, 2, 3, 4, 5],
]


@pytest.mark.parametrize("labels", STEPS, ids=str)
def test_a_tally_is_refused(files, labels):
    rows = [["Movie", *labels], *([movie, *counts] for movie, counts in zip(MOVIES, COUNTS, strict=True))]
    assert "counts" in str(files.refusal(rows))
    assert "counts" in str(files.refusal(with_cell(list(zip(*rows, strict=True)), "A1", "Rating")))


@pytest.mark.parametrize(
    ("rows", "said"),
    [
        (wide()[:1], "no ratings"),
        (long()[:1], "no ratings"),
        (wide(lambda rating: "Yes", "No"), "No column holds"),
        (
            [["Question", 1, 2, 3, 4, 5, "Total"], ["Up", 1, 2, 3, 4, 5, 15], ["Her", 5, 0, 1, 2, 2, 10]],
            "counts",
        ),
        ([["Kdo", "Co", "Kolik"], *long()[1:], *long()[1:]], "whose"),
        (wide(lambda rating: None), "no ratings"),
        (wide(lambda rating: "NA"), "no ratings"),
        ([["Name", "Age", "City"], ["Ines", 31, "Lyon"], ["Bao", 44, "Hue"]], "no ratings"),
        ([row[1:] for row in long()], "whose"),
        (
            [["Movie", "Rating", "Count"], ["Up", 4, 12], ["Up", 5, 3], ["Jaws", 4, 7], ["Jaws", 5, 9]],
            "tally",
        ),
        (
            [
                ["Name", "Movie 1", "Rating 1", "Movie 2", "Rating 2"],
                ["Ines", "Up", 4, "Jaws", 3],
                ["Bao", "Dune", 2, "Her", 5],
            ],
            "own movies",
        ),
    ],
)
def test_what_holds_no_usable_ratings(files, rows, said):
    assert said in str(files.refusal(rows))


def test_numbered_columns_that_add_up_are_asked_about(files):
    rows = [[None, 1, 2, 3, 4, 5], ["Up", 1, 2, 3, 4, 4], ["Her", 5, 3, 1, 3, 2], ["Jaws", 3, 3, 3, 3, 2]]
    (reading,) = files.answers(rows)
    assert len(reading.ratings) == 15


def test_choices_print_as_options(files):
    error = files.refusal(wide(unrated=0))
    assert "--missing 0" in str(error) and "--scale 0 5" in str(error)
    assert Options().answered(error.problems[0].choices[0].options).missing == ("0",)


@pytest.mark.parametrize(
    "steps",
    [
        "1 - Don't watch it|2|3|4|5 - Must watch",
        "1 (never see this)|2|3|4|5",
        "1 Lowest|2 Meh|3 Decent|4 Good|5 Highest",
        "Poor|Fair|Average|Good|Great",
        "Bad|Poor|Fair|Good|Excellent",
        "Really dislike|Dislike|Neutral|Like|Really like",
    ],
)
def test_the_steps_of_a_form(text, steps):
    rows = wide(lambda rating: steps.split("|")[rating - 1], "Not applicable (haven't seen)")
    assert text.ratings(rows) == RATINGS

"""Kinds of real files that are easily misread: each is read right, or asked about."""

import datetime
from random import Random
from statistics import mean, pstdev, stdev

import pytest

from tests.reading.files import (
    CRITICS,
    EMAILS,
    MOVIES,
    RATINGS,
    SURVEY,
    TIMES,
    by_row,
    edit_part,
    everything_passed_on,
    long,
    notes_of,
    ratings_of,
    renamed,
    transposed,
    wide,
    with_cell,
    with_column,
)

HEADER, *BODY = wide()
UNNAMED = [row[1:] for row in wide()]
GIVEN = [[value for value in row if value] for row in SURVEY.values()]
TITLES = ["Quiet Road", "Long River", "Cold Winter", "Blue Harbour", "Night Ferry", "Paper Moons"]
TITLES += ["Iron Garden", "Salt Marsh", "Red Orchard"]
MARKS = [3, 5, 4, 2, 4, 5, 1, 3, 4]


def survey(rows=60, movies=6, fill=0.7, top=5):
    """Critics who differ in how generous they are, as real ones do."""
    random = Random(1)
    lines = []
    for _ in range(rows):
        mood = random.uniform(0.3, 0.9)
        marks = (min(top, max(1, round(top * random.gauss(mood, 0.15)))) for _ in range(movies))
        lines.append([mark if random.random() < fill else None for mark in marks])
    return [[f"{name}" for name in TITLES[:movies]], *lines]


# The rating's column.


@pytest.mark.parametrize("header", ["Overall rating", "Your Rating", "Points", "Nota", "Оценка", "评分"])
def test_the_rating_among_other_numbers(files, header):
    rows = with_column(long(("Critic", "Movie", header)), "Times seen again", [2, 1, 1, 3, 1], at=2)
    assert files.ratings(with_column(rows, "Seat", [4, 1, 2])) == RATINGS


def test_an_overall_rating_beside_those_of_its_aspects(files):
    rows = with_column(long(("Critic", "Movie", "Overall rating")), "Plot rating", [1, 2, 5], at=2)
    reading = files.read(rows)
    assert ratings_of(reading) == RATINGS
    assert '"Plot rating"' in notes_of(reading, "Layout")[0]


def test_a_long_table_with_eighty_more_columns(text):
    rows, random = long(), Random(2)
    for number in range(80):
        rows = with_column(rows, f"f{number}", [random.randint(0, 5) for _ in RATINGS], at=number % 2 * 100)
    assert text.ratings(rows) == RATINGS


def test_a_total_of_several_columns(files):
    rows = with_column(long(("Judge", "Entry", "Idea")), "Look+feel", [2])
    reading = files.read(with_cell(rows, "D2", None), columns=("Judge", "Entry", "Idea+Look+feel"))
    assert ratings_of(reading) == {pair: value + 2 for pair, value in list(RATINGS.items())[1:]}
    assert reading.ratings.scale == (2, 10)
    assert notes_of(reading, "Incomplete total")
    assert set(files.ratings(rows, columns=("Judge", "Entry", "Look+feel")).values()) == {2}
    assert "total" in str(files.refusal(rows, columns=("A", "B", "C+D"), scale=(1, 5)))


def test_numbered_tasters_and_samples_in_an_unknown_language(text):
    rows = [[1 + n // 4, 1 + n % 4, 1 + n % 5, 1 + n % 3] for n in range(24)]
    choices = text.problems([["Kostaja", "Naute", "Maku", "Tuoksu"], *rows])[0].choices
    assert ("Kostaja", "Naute", "Maku") in [choice.options.get("columns") for choice in choices]


@pytest.mark.parametrize("entrant", ["Team", "Country", "School"])
def test_judges_may_rate_what_is_elsewhere_a_detail(text, entrant):
    assert text.ratings(long(("Judge", entrant, "Points"))) == RATINGS


def test_a_third_column_that_splits_the_movie_is_asked_about(text):
    rows = [["Taster", "Wine", "Colour", "Score"]]
    rows += [[*row[:2], colour, row[2]] for row in long()[1:] for colour in ("red", "white")]
    split, *others = text.answers(rows)
    assert (len(split.ratings), split.ratings.movies[:2]) == (48, ["Frozen red", "Frozen white"])
    assert [ratings_of(reading) for reading in others] == [RATINGS] * 3


# One person's export.


@pytest.mark.parametrize(
    ("header", "details"),
    [
        (
            ["Title", "Your Rating", "Const", "IMDb Rating", "Year"],
            lambda n: [f"tt{n}", 3 + n / 10, 1990 + n],
        ),
        (["Name", "Rating", "Date", "Year"], lambda n: [f"2026-03-0{n + 1}", 1990 + n]),
        (["Beer", "MyRating", "Brewery", "ABV", "GlobalRating"], lambda n: ["AB"[n % 2], 4.2, 3.11 + n / 50]),
        (["Tytuł", "Ocena", "Rok", "Kraj"], lambda n: [1990 + n, ["USA", "Polska"][n % 2]]),
        (["书名", "我的评分", "作者"], lambda n: ["甲乙丙"[n % 3]]),
    ],
    ids=["imdb", "letterboxd", "beer", "pl", "zh"],
)
def test_one_persons_export(files, header, details):
    reading = files.read([header, *([title, MARKS[n], *details(n)] for n, title in enumerate(TITLES))])
    assert ratings_of(reading) == {
        ("ratings", title): mark for title, mark in zip(TITLES, MARKS, strict=True)
    }
    assert "nobody to compare with" in notes_of(reading, "One critic")[0]


def test_a_shelf_writes_0_for_what_is_yet_to_be_read(text):
    rows = [["Title", "My Rating"], *zip(TITLES, [0, 0, *MARKS[2:]], strict=True)]
    assert len(text.read(rows).ratings) == 7
    assert len(text.read(rows, scale=(0, 5)).ratings) == 9


def test_a_catalogue_of_averages_is_refused(text):
    rows = [["Title", "Rating", "Votes"], *([title, 6.1 + n / 5, 900 + n] for n, title in enumerate(TITLES))]
    assert "averages of many votes" in str(text.refusal(rows))


# Not movies.


@pytest.mark.parametrize("header", ["SD", "Streuung", None])
@pytest.mark.parametrize("figure", [stdev, pstdev, mean])
@pytest.mark.parametrize("decimals", [1, 4])
def test_a_worked_out_column_in_any_language(text, header, figure, decimals):
    assert (
        text.ratings(with_column(wide(), header, [round(figure(row), decimals) for row in GIVEN])) == RATINGS
    )


def test_one_summary_does_not_hide_another(text):
    rows = wide()
    for header, figure in (("Kpl", len), ("Yht", sum), ("Ka", lambda row: round(mean(row), 1))):
        rows = with_column(rows, header, list(map(figure, GIVEN)))
    assert text.ratings(rows) == RATINGS


def test_a_row_of_any_formula(text):
    assert text.ratings([*wide(), ["L2", 8.426, 9.747, 8.426, 8.426]]) == RATINGS


@pytest.mark.parametrize(
    ("header", "values"),
    [
        ("Hinta", [3.5, 4, 4.5, 3.5]),
        ("Ryhmä", [1, 2, 2]),
        ("Alue", [1, 5, 2, 4, 3, 3, 1]),
        ("Ikä", [7, 9, 8]),
    ],
    ids=["step", "narrow range", "fill", "high range"],
)
def test_a_column_unlike_the_rest_is_asked_about_whatever_its_header(text, header, values):
    rows = with_column(with_column(survey(), header, values, 0), "Timestamp", TIMES, 0)
    assert text.problems(rows)[0].choices[0].options == {"ignore": (header,)}


def test_a_movie_that_everyone_saw_is_no_question(text):
    everyone = [row[0] for row in survey(fill=1)[1:]]
    full = [
        [value if index else mark for index, value in enumerate(row)]
        for row, mark in zip(survey(fill=1)[1:], everyone, strict=True)
    ]
    gapped = [
        [value if not index or (index + n) % 3 else None for index, value in enumerate(row)]
        for n, row in enumerate(full)
    ]
    assert len(text.read([TITLES[:6], *gapped]).ratings.movies) == 6


def test_seventy_like_columns_are_one_question(text):
    rows = [["Name", *(f"Rate each movie [{movie}]" for movie in MOVIES)], *BODY]
    for number in range(70):
        rows = with_column(rows, f"How important is each? [Aspect {number}]", [4, 2, 5])
    (problem,) = text.problems(rows)
    assert len(problem.choices) == 2 and len(problem.message) < 400


@pytest.mark.parametrize("words", [("Puntos: ", "Comentarios: "), ("Pisteet – ", "Palaute – ")])
def test_the_empty_columns_of_a_quiz(files, words):
    rows = with_column(wide(), "Yhteispisteet", [None], 1)
    for index, movie in reversed(list(enumerate(MOVIES))):
        for word in reversed(words):
            rows = with_column(rows, word + movie, [None], 3 + index)
    assert files.read(rows).ratings.movies == MOVIES


def test_sequels_that_nobody_has_seen_stay(text):
    rows = with_column(with_column(wide(), "Dune 2", [None], 3), "Frozen 2", [None], 2)
    assert len(text.read(rows).ratings.movies) == 6


@pytest.mark.parametrize("label", ["Average", "Moyenne"])
def test_average_rows_in_a_long_table(files, label):
    means = [[label, m, round(mean(v for (_, of), v in RATINGS.items() if of == m), 1)] for m in MOVIES]
    assert files.ratings([*long(), *means]) == RATINGS


def test_estimates_below_under_half_a_header(files):
    estimates = [[name, 3.183, 2.863, 4.889, 2.792] for name in CRITICS]
    assert files.ratings([*wide(), [], ["Critic", "Predictions"], *estimates]) == RATINGS


def test_a_second_season_below_is_asked_about(files):
    both, first = files.answers([*wide(), [], ["Critic", *TITLES[:4]], *BODY])
    assert ratings_of(both) == RATINGS | renamed(movies=TITLES[:4])
    assert ratings_of(first) == RATINGS


def test_measurements_are_not_taken_for_ratings(text):
    rows = [["Length", "Width"], *([5.1 + n % 20 / 10, 1.1 + n % 9 / 10] for n in range(40))]
    rows[0] = ["Sepal", "Petal"]
    assert "really the ratings" in str(text.refusal(rows))


# Not critics.


@pytest.mark.parametrize("header", ["Anything private to tell us?", "Muuta kerrottavaa"])
def test_free_text_is_no_name(files, header):
    remarks = [f"Lost my job after {month} months" for month in range(8)]
    reading = files.read(with_column(with_column(UNNAMED, header, remarks, 0), "Aikaleima", TIMES, 0))
    assert ratings_of(reading) == by_row()
    assert "Lost my job" not in everything_passed_on(reading)
    reading = files.settled(with_column(UNNAMED, header, remarks, 0))
    assert "Lost my job" not in everything_passed_on(reading)


@pytest.mark.parametrize("header", ["Manager name", "Esimies", "Trainer's name"])
def test_a_name_that_repeats_is_no_critic(files, header):
    rows = with_column(with_column(survey(), header, ["Ann Lee", "Bob Roy"], 0), "Timestamp", TIMES, 0)
    assert files.read(rows).ratings.critics[:2] == ["Row 2", "Row 3"]


def test_a_repeated_submission_is_noted_without_its_address(files):
    reading = files.read(with_column(wide(), "Email", [*EMAILS[:7], EMAILS[1].upper()]))
    assert notes_of(reading, "Repeated submission") == [
        "F9: Rows 3 and 9 come from the same e-mail address. Both count, unless you skip one."
    ]
    assert "secret" not in everything_passed_on(reading).lower()


def test_an_offered_choice_shows_no_address(text):
    rows = [
        ["Email", "Movie", "Plot", "Acting"],
        *([EMAILS[CRITICS.index(c)], m, r, 3] for c, m, r in long()[1:]),
    ]
    assert "secret" not in everything_passed_on(text.settled(rows))


# Orientation.


def test_long_personal_names_stay_people(text):
    names = [f"{name} de la Vega Ortiz" for name in CRITICS]
    rows = [
        ["Nombre", "Roma", "Heat", "Up", "Carol"],
        *([name, *row[1:]] for name, row in zip(names, BODY, strict=True)),
    ]
    assert text.settled(rows).ratings.critics == names


@pytest.mark.parametrize("label", ["Judge {}", "Juge{}", "评委{}"])
def test_numbered_judges_across(text, label):
    rows = [[None, *(label.format(n) for n in range(8))], *transposed()[1:]]
    assert text.read(rows).ratings.movies == MOVIES


def test_a_club_log_under_an_unknown_header_is_asked_about(text):
    rows = with_column(transposed("Elokuva"), "Pvm", ["2026-03-02", "2026-04-06"], 0)
    assert ratings_of(text.settled(rows, rounds=1)) == RATINGS


def test_the_layout_is_asked_before_the_values(text):
    rows = [[value or 0 for value in row] for row in transposed("Kdo")]
    (problem,) = text.problems(rows)
    assert "layout" in problem.choices[0].options
    assert ratings_of(text.settled(rows)) == RATINGS


# Values.


@pytest.mark.parametrize(
    ("wording", "scale"),
    [
        ("{} (1-7)", (1, 7)),
        ("{} (0–10)", (0, 10)),
        ("{} (out of 20)", (1, 20)),
        ("{} (1 = bad, 6 = great)", (1, 6)),
    ],
)
def test_a_scale_stated_in_the_headers(text, wording, scale):
    reading = text.read([["Critic", *map(wording.format, MOVIES)], *BODY])
    assert (ratings_of(reading), reading.ratings.scale) == (RATINGS, scale)


@pytest.mark.parametrize(
    "labels",
    [
        ["1=very good", "2=good", "3=average", "4=not so bad", "5=bad"],
        ["1 - sehr gut", "2 - gut", "3 - mittel", "4 - schlecht", "5 - sehr schlecht"],
    ],
)
def test_labels_that_make_1_the_best(text, labels):
    mirrored, as_given = text.answers(wide(lambda rating: labels[5 - rating]))
    assert ratings_of(mirrored) == RATINGS
    assert ratings_of(as_given) == {pair: 6 - value for pair, value in RATINGS.items()}


def test_a_step_that_is_labelled_absent(text):
    counted, unrated = text.answers(wide(lambda rating: "1 = absent" if rating == 1 else rating))
    assert ratings_of(counted) == RATINGS
    assert ratings_of(unrated) == {pair: value for pair, value in RATINGS.items() if value > 1}


def test_a_few_zeros_among_many_marks_get_a_note(text):
    rows = survey(rows=300, fill=1, top=100)
    rows[3][1] = rows[90][2] = rows[200][0] = 0
    reading = text.read(rows)
    assert len(reading.ratings) == 1800
    assert "Each 0 counts as a rating (3 in this table)" in notes_of(reading, "Scale")[0]
    assert "not rated" in str(text.refusal([[value or 0 for value in row] for row in survey(top=100)]))


def test_no_choice_stretches_the_scale_to_a_slip(text):
    rows = with_cell(with_cell(with_cell(wide(), "B2", 120), "C3", 44), "D4", 55)
    (reading,) = text.answers(rows)
    assert (reading.ratings.scale, len(reading.ratings)) == ((1, 5), len(RATINGS) - 3)


def test_hidden_lines_are_counted_and_said_to_be(book):
    path = edit_part(book.save(wide()), "xl/worksheets/sheet1.xml", b'<row r="3"', b'<row hidden="1" r="3"')
    reading = book.read(path)
    assert ratings_of(reading) == RATINGS
    assert notes_of(reading, "Hidden") == ["1 hidden row counted like any other: 3."]


def test_a_tally_with_a_column_of_questions(files):
    steps = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]
    rows = [[movie, f"It was {word}", 1, 0, 4, 2, 3] for movie in MOVIES for word in ("fun", "long", "new")]
    assert "tally" in str(files.refusal([["Course", "Question", *steps], *rows]))


# Identity.


def test_remakes_by_year(files):
    years = {"Frozen": 2013, "Dune": 1984, "Barbie": 2023, "Jaws": 1975}
    rows = [
        ["user", "title", "year", "rating"],
        *([c, m, years[m], r] for c, m, r in long()[1:]),
        ["Bao", "Dune", 2021, 1],
    ]
    expected = renamed(movies=["Frozen", "Dune (1984)", "Barbie", "Jaws"]) | {("Bao", "Dune (2021)"): 1}
    assert files.ratings(rows) == expected
    assert files.ratings(rows, columns=("user", "title", "rating")) == RATINGS | {("Bao", "Dune"): 1}


def test_namesakes_by_address(files):
    rows = with_column(long(), "Email", [EMAILS[CRITICS.index(critic)] for critic, _ in RATINGS])
    reading = files.read([*rows, ["Ines", "Frozen", 1, "secret@example.com"]])
    assert ratings_of(reading) == RATINGS | {("Ines (2)", "Frozen"): 1}
    assert "secret" not in everything_passed_on(reading)


@pytest.mark.parametrize(
    ("newer", "older"),
    [
        (datetime.date(2026, 3, 2), datetime.date(2025, 12, 30)),
        ("3/2/2026 9:00:00", "12/30/2025 9:00:00"),
        ("02.03.2026", "04.01.2026"),
        ("13/02/2026", "01/02/2026"),
        (1772000000, 1672000000),
    ],
)
def test_the_newest_of_repeated_ratings_counts(files, newer, older):
    rows = [*with_column(long(), "Date", [newer]), ["Ines", "Frozen", 1, older]]
    assert files.ratings(rows) == files.ratings(rows, repeats="first") == RATINGS
    assert files.ratings(rows, repeats="last")["Ines", "Frozen"] == 1
    assert files.ratings(rows, repeats="average")["Ines", "Frozen"] == 2.5


def test_dates_that_could_go_either_way_are_asked_about(text):
    rows = [*with_column(long(), "Date", ["3/4/2026"]), ["Ines", "Frozen", 1, "4/3/2026"]]
    assert [ratings_of(reading)["Ines", "Frozen"] for reading in text.answers(rows)] == [1, 4]


@pytest.mark.parametrize("gap", [[], [[]]])
def test_a_joined_table_with_its_columns_in_another_order(files, gap):
    turned = [[row[0], *row[:0:-1]] for row in [HEADER, *BODY[4:]]]
    assert files.ratings([HEADER, *BODY[:4], *gap, *turned]) == RATINGS
    assert files.ratings([*long()[:9], *gap, *(row[::-1] for row in [long()[0], *long()[9:]])]) == RATINGS


# Nouns, and the account.


@pytest.mark.parametrize(
    ("rows", "nouns"),
    [
        (long(("Judge", "Entry code", "Score")), ("judge", "entry")),
        (long(("Your name", "Entry", "Score")), ("judge", "entry")),
        (long(("taster_id", "Cider", "Score")), ("taster", "cider")),
        (long(("Name", "Title", "Score")), ("critic", "movie")),
        (transposed("Books"), ("critic", "book")),
        ([["Employee", *(f"Rate the courses [{movie}]" for movie in MOVIES)], *BODY], ("employee", "course")),
    ],
)
def test_nouns_from_plain_headers(text, rows, nouns):
    found = text.read(rows).provenance.nouns
    assert (found.critic.one, found.movie.one) == nouns


def test_the_description_names_what_was_read_and_skipped(text):
    reading = text.read(with_column(long(), "Mood", ["fine day"]), nouns=("chef", "loaf/loaves"))
    assert reading.provenance.description == (
        'Read A1:C25: chefs from column A ("Critic"), loaves from column B ("Movie"), '
        'ratings from column C ("Rating"). Skipped "Mood".'
    )


def test_every_decision_has_an_option(text):
    rows = [["Our films", "a", "b", "c", "d", "e"], *with_column(wide(), "Alias", list("stuvwxyz"))]
    assert text.ratings(rows, header_row=2, names="Alias") == renamed("stuvwxyz")
    assert text.ratings(wide(), names="-") == by_row()
    assert (
        len(text.read([["Ivo", "wow", 1], *BODY], header_row=0, layout="wide", ignore=["Row 1"]).ratings)
        == 24
    )
    assert len(text.read(with_column(wide(), "IMDb", [4]), include=["IMDb"], ignore=["3"]).ratings) == 28


# Forms and contests, in languages that the reader does not know.


@pytest.mark.parametrize(
    ("wording", "other"),
    [("{}", "Wie oft gehst du ins Kino?"), ("¿Qué te pareció {}?", "¿Cuántos hermanos tienes?")],
)
def test_another_question_in_any_language(text, wording, other):
    rows = with_column([["Name", *map(wording.format, MOVIES)], *BODY], other, [1, 5, 2, 1])
    assert ratings_of(text.answers(rows)[0]) == RATINGS


def test_a_place_beyond_the_total_is_asked_about(text):
    rows = with_column(with_column(wide(), "Total", list(map(sum, GIVEN))), "Sija", [1, 3, 2, 5, 5, 4])
    assert ratings_of(text.answers(rows)[0]) == RATINGS


def test_participants_under_what_may_be_judges_are_asked_about(text):
    rows = [["Participant", *(f"J{n}" for n in range(8))], *transposed()[1:]]
    assert MOVIES in [reading.ratings.movies for reading in text.answers(rows)]


def test_a_form_that_asks_which_course_is_meant(text):
    rows = [[f"3/2/2026 9:{n:02}:00", MOVIES[n % 4], MARKS[n % 9], 1 + n % 3] for n in range(20)]
    readings = text.answers([["Timestamp", "Course", "Pace", "Clarity"], *rows])
    assert [reading.ratings.movies for reading in readings] == [MOVIES] * 3 + [["Pace", "Clarity"]]


def test_comments_beside_each_movie(text):
    rows = wide()
    for index, movie in reversed(list(enumerate(MOVIES))):
        rows = with_column(rows, f"{movie} comments", ["too long", "nice one", None], 2 + index)
    assert text.ratings(rows) == RATINGS


def test_judges_above_their_criteria(text):
    rows = [[None, "Ines", None, "Bao", None], ["Entry", *["Taste", "Look"] * 2], *wide()[1:]]
    assert text.read(rows).ratings.critics == ["Ines Taste", "Ines Look", "Bao Taste", "Bao Look"]


def test_sales_are_not_taken_for_ratings(text):
    rows = [
        [shop, movie, 11 + 7 * n + 13 * k]
        for n, shop in enumerate(TITLES[:5])
        for k, movie in enumerate(MOVIES)
    ]
    assert text.problems([["Shop", "Product", "Units"], *rows])[0].choices


def test_a_movie_with_one_rating_far_down_is_not_empty(text):
    rows = with_column(survey(rows=3000), "Host", [None])
    rows[2001][-1] = 4
    assert "Host" in text.read(rows, range="A:G").ratings.movies

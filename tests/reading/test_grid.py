"""Who rated, which way round the grid is, and what in it is neither movie nor critic."""

import datetime
from statistics import mean

import pytest

from gbe_excel.options import Options
from gbe_excel.reading import preview
from tests.reading.files import (
    CRITICS,
    EMAILS,
    MOVIES,
    RATINGS,
    SURVEY,
    TIMES,
    by_row,
    everything_passed_on,
    notes_of,
    ratings_of,
    renamed,
    transposed,
    wide,
    with_cell,
    with_column,
)

UNNAMED = [row[1:] for row in wide()]
GIVEN = [[value for value in row if value] for row in SURVEY.values()]
BY_MOVIE = [[value for value in column if value] for column in zip(*SURVEY.values(), strict=True)]
AVERAGES = [round(mean(row), 2) for row in GIVEN]

OTHER_COLUMNS = [
    ("Timestamp", TIMES),
    ("When", [datetime.datetime(2026, 3, 2, 9, minute) for minute in range(8)]),
    ("Sent", [1772000000 + 7 * n for n in range(8)]),
    ("Email Address", EMAILS),
    ("Username", EMAILS),
    ("ID", [3, 1, 4, 2, 5, 8, 7, 6]),
    ("Student ID", [20231, 20877, 20455]),
    ("#", range(1, 9)),
    ("Unnamed: 0", range(8)),
    (None, range(1, 9)),
    ("Age", [19, 34, 51]),
    ("How old are you?", [19, 34, 51]),
    ("Age range", ["18-24", "25-34"]),
    ("Gender", [1, 2]),
    ("Sex", ["F", "M"]),
    ("Year", [2024, 2025]),
    ("Is student", [0, 1]),
    ("Subscribed", [True, False]),
    ("Shoe", [38, 41, 44]),
    ("Comments", ["5", "Great list", "Good", "n/a", None]),
    ("Any comments?", [None]),
    ("Anything else?", [None]),
    ("Tell us more:", [None]),
    ("Favourite movie", ["Up", "1917", "Alien", "12 Monkeys"]),
    ("Which movie did you like best?", ["Frozen", "Dune"]),
    ("How often do you go to the cinema?", [1, 3, 5]),
    ("Have you seen Dune?", ["Yes", "No"]),
    ("Average", AVERAGES),
    ("Average", [round(value) for value in AVERAGES]),
    ("Avg (of those seen)", AVERAGES),
    ("Club verdict", [round(value, 1) for value in AVERAGES]),
    (None, AVERAGES),
    ("Rating", AVERAGES),
    ("Total", [sum(row) for row in GIVEN]),
    ("Sigma", [sum(row) for row in GIVEN]),
    ("Movies seen", [len(row) for row in GIVEN]),
    ("# of ratings", [len(row) for row in GIVEN]),
    ("n", [len(row) for row in GIVEN]),
    ("b_u", [round(value - 3.43, 2) for value in AVERAGES]),
    ("Mean", ["#DIV/0!", 3.5]),
    ("Rank", [3, 1, 4, 2]),
    ("Outcome", ["OK"]),
    ("Dune comments", ["good", "Excellent", None]),
    ("IMDb", [4.1, 3.8, 2.9]),
    ("Column 6", [None]),
    ("Rank", [3, 1, 4, 2, 5, 8, 7, 6]),
]


@pytest.mark.parametrize(
    ("header", "values"), OTHER_COLUMNS, ids=[str(header) for header, _ in OTHER_COLUMNS]
)
@pytest.mark.parametrize("at", [1, 5])
def test_a_column_that_is_no_movie_is_skipped(files, header, values, at):
    reading = files.read(with_column(wide(), header, values, at))
    assert ratings_of(reading) == RATINGS
    assert reading.ratings.movies == MOVIES
    (note,) = notes_of(reading, "Skipped column")
    assert note.startswith(f"{'ABCDEF'[at]}1:{'ABCDEF'[at]}9")


@pytest.mark.parametrize(
    ("label", "values"),
    [
        ("Average", [round(mean(column), 2) for column in BY_MOVIE]),
        ("Average:", [round(mean(column)) for column in BY_MOVIE]),
        ("movie avg - mean movie", [round(mean(column) - 3.43, 2) for column in BY_MOVIE]),
        ("Class verdict", [round(mean(column), 1) for column in BY_MOVIE]),
        (None, [mean(column) for column in BY_MOVIE]),
        ("TOTAL", [sum(column) for column in BY_MOVIE]),
        (None, [sum(column) for column in BY_MOVIE]),
        ("Season 1 average", [3.5, 4, 2.5, 3]),
        ("Season 2", []),
        ("Count", [len(column) for column in BY_MOVIE]),
        ("Not seen", [8 - len(column) for column in BY_MOVIE]),
    ],
)
@pytest.mark.parametrize("at", [1, 9])
def test_a_summary_row_is_skipped(files, label, values, at):
    reading = files.read([*wide()[:at], [label, *values], *wide()[at:]])
    assert (ratings_of(reading), reading.ratings.critics) == (RATINGS, CRITICS)
    assert notes_of(reading, "Skipped row")


def test_max_is_a_summary_only_beside_others(files):
    highest, lowest = ([pick(column) for column in BY_MOVIE] for pick in (max, min))
    assert files.ratings([*wide(), ["Min", *lowest], ["Max", *highest]]) == RATINGS
    assert "Max" in files.read([*wide(), ["Max", *highest]]).ratings.critics
    assert (
        "Max"
        in files.read([*wide(), ["Max", 3, 4, None, 3], ["Mean", 3.14, 3.86, 3.17, 3.14]]).ratings.critics
    )


@pytest.mark.parametrize(
    "movies",
    [
        ["Total Recall", "Mean Girls", "Ice Age", "The Count of Monte Cristo"],
        ["Your Name", "Year One", "No Time to Die", "Dr. No"],
        ["Mad Max", "Average Joe", "You've Got Mail", "The Reader"],
        ["Dune [1984]", "Dune [2021]", "[REC]", "Room"],
        ["Alien - Covenant", "Alien - Romulus", "Who Framed Roger Rabbit?", "How Do You Know"],
        ["12 Angry Men", "Never Let Me Go", "The Perfect Score", "All Is Lost"],
        ["Movie 1", "Movie 2", "Movie 3", "Scary Movie"],
        ["M*A*S*H", ">Why?", "=1+1", "007"],
        ["The Host", "The Master", "A Star Is Born", "The Favourite"],
        ["Can You Ever Forgive Me?", "I Am Legend", "School of Rock", "Body Count"],
        ["Us", "It", "The Post", "The Game"],
    ],
    ids=lambda movies: movies[0],
)
def test_a_title_may_hold_any_word(files, movies):
    assert files.ratings([["Critic", *movies], *wide()[1:]]) == renamed(movies=movies)


@pytest.mark.parametrize(
    "header",
    [
        "Year",
        "Average",
        "Overall",
        "Do you like musicals?",
        "Rate your mood",
        "I enjoy going alone",
        "No",
        None,
    ],
)
def test_a_column_that_may_be_a_movie_is_asked_about(files, header):
    without, including = files.answers(with_column(wide(), header, [1, 5, 2, 1]))
    assert ratings_of(without) == RATINGS
    assert len(including.ratings) == len(RATINGS) + 8


def test_all_doubts_come_in_one_round(files):
    rows = with_column([*wide(), ["Total", 1, 1, 5, 5]], "Year", [1, 5, 2, 1])
    assert ratings_of(files.settled(rows, rounds=1)) == RATINGS


def test_a_row_that_may_be_a_critic_is_asked_about(files):
    without, including = files.answers([*wide(), ["Total", 1, 1, 5, 5]])
    assert ratings_of(without) == RATINGS
    assert including.ratings.critics == [*CRITICS, "Total"]


@pytest.mark.parametrize(
    "wording",
    [
        "Rate each movie [{}]",
        " [{}]",
        "Please rate these (1 = bad, 5 = good). - {}",
        "How would you rate these films? {}",
        "How would you rate {}?",
        'How would you rate the movie "{}" on a scale of 1-5?',
        "On a scale of 1 to 5, how much did you enjoy {}?",
        "On a scale of 1-5 how would you rate {}?",
        "If yes, rate {}",
        "What is your rating for the film '{}'? Leave blank if unseen",
        "{} - 1 to 5",
        "Rate {} (1-5)",
        "{} (out of 5)",
        "{} Rating",
        "rating_{}",
    ],
)
def test_a_form_header_gives_the_title_alone(files, wording):
    assert files.ratings([["Your name", *map(wording.format, MOVIES)], *wide()[1:]]) == RATINGS


def test_a_second_grid_of_a_form_is_asked_about(files):
    rows = [["Name", *(f"Rate each movie [{movie}]" for movie in MOVIES)], *wide()[1:]]
    for genre in ("Action", "Comedy"):
        rows = with_column(rows, f"How much do you like each genre? [{genre}]", [4, 2, 5])
    assert files.ratings(rows, **files.problems(rows)[0].choices[0].options) == RATINGS


@pytest.mark.parametrize(
    "header", ["Critic", "What is your name?", "Please enter your name (optional)", "rater_name"]
)
@pytest.mark.parametrize("at", [0, 3, 5])
def test_the_names_may_stand_anywhere(files, header, at):
    rows = with_column(with_column(UNNAMED, "Timestamp", TIMES, 0), header, CRITICS, at)
    assert files.ratings(rows) == RATINGS


@pytest.mark.parametrize("headers", [("First Name", "Last Name"), ("first", "last"), ("Name", "Surname")])
def test_first_and_last_names_are_joined(files, headers):
    rows = with_column(with_column(UNNAMED, headers[0], CRITICS, 0), headers[1], ["Lee"], 0)
    assert files.ratings(rows) == renamed([f"{name} Lee" for name in CRITICS])


@pytest.mark.parametrize("header", ["userId", "Survey ID", "Respondent", "id"])
@pytest.mark.parametrize("ids", [range(8), range(101, 109), [5, 3, 8, 1, 2, 7, 4, 6]])
def test_a_numeric_id_names_the_critic(files, header, ids):
    assert files.ratings(with_column(UNNAMED, header, ids, 0)) == renamed(list(map(str, ids)))


def test_five_ids_are_not_ratings_but_five_rising_ratings_are(files):
    rows = [["Critic", "Up", "Jaws"], [1, 1, 3], [2, 2, 3], [3, 3, 5], [4, 4, 1], [5, 5, 2]]
    assert files.read(rows).ratings.movies == ["Up", "Jaws"]


@pytest.mark.parametrize(
    ("header", "values", "at"),
    [
        ("Timestamp", TIMES, 0),
        ("Email", EMAILS, 0),
        ("Username", EMAILS, 0),
        ("Snack", [f"secret {n}x" for n in range(8)], 4),
    ],
)
def test_without_names_critics_go_by_row(files, header, values, at):
    reading = files.read(with_column(UNNAMED, header, values, at))
    assert ratings_of(reading) == by_row()
    assert not any(value in everything_passed_on(reading) for value in values)


def test_a_blank_name_or_an_address_goes_by_row(files):
    reading = files.read(with_cell(with_cell(wide(), "A3", None), "A4", EMAILS[0]))
    assert ratings_of(reading) == renamed(["Ines", "Row 3", "Row 4", *CRITICS[3:]])
    assert "secret" not in everything_passed_on(reading)


@pytest.mark.parametrize("corner", ["Title", "Movie", "Book", "Film name", "movie_title", "Movie / Critic"])
def test_movies_in_rows(files, corner):
    reading = files.read(transposed(corner))
    assert (ratings_of(reading), reading.provenance.layout) == (RATINGS, "transposed")


def test_a_book_club(files):
    rows = transposed("Name")
    for header, values in [
        ("Author", ["Lee", "Herbert", "Gerwig", "Benchley"]),
        ("Picked by", CRITICS),
        ("Pages", [120, 640, 233, 311]),
        ("Month", ["Jan", "Feb", "Mar", "Apr"]),
        ("Goodreads", [3.92, 4.27, 3.5, 3.97]),
    ]:
        rows = with_column(rows, header, values, 1)
    rows = with_column(
        with_column(rows, "#", [1, 2, 3, 4], 0), "Score", [mean(column) for column in BY_MOVIE]
    )
    assert files.ratings(rows) == RATINGS


@pytest.mark.parametrize(
    ("rows", "critics"),
    [
        ([[None, "User 1", "User 2"], ["Frozen", 4, 3], ["Dune", 2, 5]], ["User 1", "User 2"]),
        ([[None, "Frozen", "Dune"], ["Ines", 4, 3], ["Bao", 2, 5]], ["Ines", "Bao"]),
    ],
)
def test_without_a_corner_labels_or_custom_show_the_direction(files, rows, critics):
    assert files.read(rows).ratings.critics == critics


def test_a_corner_at_odds_with_the_names_is_asked_about(files):
    as_movies, as_critics = files.answers(
        [["Movie", "The Matrix", "Toy Story 3"], ["Ann", 4, 3], ["Bob", 2, 5]]
    )
    assert as_critics.ratings.critics == as_movies.ratings.movies == ["Ann", "Bob"]


def test_a_first_column_that_counts_up_is_no_movie(files):
    assert files.read(with_column(UNNAMED[:6], "Subject", range(1, 6), 0)).ratings.movies == MOVIES


def test_review_sites_may_be_the_critics(files):
    sites = ["IMDb", "Rotten Tomatoes", "Metacritic"]
    rows = [["Movie", *sites], ["Heat", 4, 5, 4], ["Up", 4, 5, 5], ["Cats", 1, 1, 2]]
    assert files.read(rows).ratings.critics == sites
    assert files.settled([["Site", "Heat", "Up"], *([site, 4, 5] for site in sites)]).ratings.critics == sites


def test_addresses_above_the_columns_are_not_passed_on(files):
    reading = files.read([["Title", *EMAILS], *transposed()[1:]])
    assert ratings_of(reading) == renamed([f"Column {letter}" for letter in "BCDEFGHI"])
    assert "secret" not in everything_passed_on(reading)


def test_the_layout_can_be_set(files):
    assert files.ratings(transposed(None), layout="transposed") == RATINGS


@pytest.mark.parametrize("name", ["Dune", "dune", "C", "c"])
def test_ignoring_a_movie(files, name):
    assert files.read(wide(), ignore=[name]).ratings.movies == ["Frozen", "Barbie", "Jaws"]


def test_ignoring_a_movie_in_a_row(files):
    assert files.read(transposed(), ignore=["Dune"]).ratings.movies == ["Frozen", "Barbie", "Jaws"]


def test_ignoring_what_is_not_there(files):
    assert 'no column or row "Alien"' in str(files.refusal(wide(), ignore=["Alien"]))


def test_every_column_can_be_ignored_alone(files):
    rows = [["Critic", "Up", "Up", "B", "Rate [Jaws]"], *wide()[1:]]
    for column in preview(files.save(rows), Options()).columns[1:]:
        assert len(files.read(rows, **column.offers[0].options).ratings.movies) == 3


def test_namesakes_stay_apart(files):
    reading = files.read(
        with_cell(with_cell(with_cell(wide(), "A3", "Ines"), "A9", "Ines (2)"), "C1", "Frozen")
    )
    critics = ["Ines", "Ines (3)", *CRITICS[2:7], "Ines (2)"]
    assert ratings_of(reading) == renamed(critics, ["Frozen", "Frozen (2)", "Barbie", "Jaws"])
    assert [note[:2] for note in notes_of(reading, "Repeated name")] == ["A3", "C1"]


def test_near_duplicates_are_reported_and_kept(files):
    movies = ["Pitch Perfect 2", "PitchPerfect2", "The Amélie", "amelie"]
    reading = files.read([["Critic", *movies], *wide()[1:]])
    assert reading.ratings.movies == movies
    assert [note[:2] for note in notes_of(reading, "Near-duplicate")] == ["C1", "E1"]


def test_names_without_ratings_are_kept(files):
    ratings = files.read([*with_column(wide(), "Sequel", [None]), ["Ivo"]]).ratings
    assert (ratings.critics, ratings.movies) == ([*CRITICS, "Ivo"], [*MOVIES, "Sequel"])


def test_names_are_tidied_but_stay_text(files):
    typed = [" Ines  B ", "NA", "007", "=1+1", "Zoe\u0308", "Two\nlines", "null", 1917]
    clean = ["Ines B", "NA", "007", "=1+1", "Zoë", "Two lines", "null", "1917"]
    assert files.ratings(with_column(UNNAMED, "Critic", typed, 0)) == renamed(clean)


def test_a_name_has_a_limit(files):
    assert files.problems(with_cell(wide(), "A3", "x" * 1001))[0].cells == ("A3",)


@pytest.mark.parametrize(
    "rows", [[["Critic", "Up"], ["Ines", 4]], [["Critic", "Up"], ["Ines", 4], ["Bao", None]]]
)
def test_the_smallest_grids(files, rows):
    assert files.ratings(rows) == {("Ines", "Up"): 4}


def test_a_skipped_column_and_row_can_be_brought_back(files):
    rows = [*with_column(wide(), "IMDb", [4, 3, 5]), ["Average", 3.2, 3.8, 3.2, 3.2]]
    assert files.ratings(rows, range="A1:F10", layout="wide") == RATINGS
    found = files.ratings(rows, range="A1:F10, f, 10")
    assert (len(found), found["Bao", "IMDb"], found["Average", "Dune"]) == (36, 3, 3.8)


@pytest.mark.parametrize(
    ("cells", "said"), [("A1:E9,H", "Column H"), ("A1:E9,1", "Row 1"), ("A1:E9,B2", "F,17")]
)
def test_a_line_that_cannot_be_brought_back(text, cells, said):
    assert said in str(text.refusal(wide(), range=cells))


@pytest.mark.parametrize(
    "wording",
    [
        "How was {}?",
        "If you have seen {}, how would you rate it?",
        "Have you seen {}? If so, rate it",
        "How many stars would you give '{}'?",
        "{}: how would you rate it?",
        "Please rate the following movies.{}",
        "{}_Rating",
    ],
)
@pytest.mark.parametrize(
    "movies", [["It", "Us", "Dune", "1917"], ["The Thing", "The Fly", "The Mist", "The Fog"]]
)
def test_the_title_is_what_changes_in_a_question(text, wording, movies):
    rows = [["Name", *map(wording.format, movies)], *wide()[1:]]
    assert text.ratings(rows) == renamed(CRITICS, movies)


@pytest.mark.parametrize("corner", [None, "Name", "Kdo"])
def test_the_look_of_names_alone_turns_no_grid(text, corner):
    likeliest, other = text.problems(transposed(corner))[0].choices
    assert likeliest.label.endswith("(8 critics × 4 movies, 24 ratings)")
    assert other.label.endswith("(4 critics × 8 movies, 24 ratings)")
    assert text.ratings(transposed(corner), **likeliest.options) == RATINGS


@pytest.mark.parametrize("header", ["Marital status", "Interest in movies (1-5)", "Best"])
def test_a_detail_on_the_scale_is_asked_about(text, header):
    assert f'"{header}") is not a movie' in str(text.refusal(with_column(wide(), header, [5, 5, 4, 1, 2])))


@pytest.mark.parametrize(
    "header",
    [
        "On a scale of 1-5, how much do you like going to the cinema?",
        "How important are reviews when choosing a movie?",
        "I love movies",
        "Times at the theater last month",
    ],
)
def test_a_question_about_the_pastime_is_asked_about(text, header):
    assert "another question" in str(text.refusal(with_column(wide(), header, [5, 5, 4, 1, 2])))


def test_titles_that_ask_or_name_the_pastime(text):
    movies = ["What About Bob?", "Cinema Paradiso", "Are We There Yet?", "Teen Titans Go! To the Movies"]
    assert text.ratings([["Name", *movies], *wide()[1:]]) == renamed(CRITICS, movies)


def test_serial_numbers_within_the_scale(text):
    rows = with_column(wide()[:5], "Sr. No.", [1, 2, 3, 4], at=1)
    assert text.read(rows).ratings.movies == MOVIES


@pytest.mark.parametrize(
    ("header", "value"), [("Contact", "(212) 555-010{}"), ("Last movie watched", "Rocky {}")]
)
def test_what_does_not_name_a_critic(text, header, value):
    rows = with_column([row[1:] for row in wide()], header, [value.format(n) for n in range(8)], at=0)
    assert text.ratings(rows) == renamed([f"Row {n}" for n in range(2, 10)], MOVIES)

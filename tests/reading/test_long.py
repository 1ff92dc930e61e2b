"""One rating a row."""

from itertools import permutations

import pytest

from tests.reading.files import (
    CRITICS,
    EMAILS,
    MOVIES,
    RATINGS,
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

BODY = long()[1:]
CRITIC_IDS = [CRITICS.index(critic) + 1 for critic, _ in RATINGS]
MOVIE_IDS = [MOVIES.index(movie) + 1 for _, movie in RATINGS]
BY_ID = [list(row) for row in zip(CRITIC_IDS, MOVIE_IDS, RATINGS.values(), strict=True)]
NUMBERED = renamed(list("12345678"), list("1234"))


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_the_columns_may_stand_in_any_order(files, order):
    reading = files.read([[row[column] for column in order] for row in long()])
    assert (ratings_of(reading), reading.provenance.layout) == (RATINGS, "long")
    assert (reading.ratings.critics, reading.ratings.movies) == (
        CRITICS,
        ["Frozen", "Barbie", "Jaws", "Dune"],
    )


@pytest.mark.parametrize(
    "header",
    [
        ("name", "title", "rating"),
        ("Fri_name", "movie", "Stars"),
        ("User_Name", "Movie_Name", "Ratings"),
        ("What is your name?", "Which movie did you watch?", "How would you rate it?"),
        ("Name", "variable", "value"),
        ("Kdo", "Co", "Kolik"),
    ],
)
def test_headers_in_any_wording(files, header):
    assert files.ratings(long(header)) == RATINGS


@pytest.mark.parametrize("header", [("userId", "movieId", "rating"), ("Critic ID", "item_id", "Ranking")])
def test_ids_that_look_like_ratings(files, header):
    assert files.ratings([header, *BY_ID]) == NUMBERED


def test_other_columns_are_skipped(files):
    rows = with_column(long(), "id", range(1, 99), 0)
    rows = with_column(rows, "imdb_rating", [4.1 - 0.3 * movie for movie in MOVIE_IDS], 3)
    rows = with_column(rows, "Siblings", [critic % 4 + 1 for critic in CRITIC_IDS], 2)
    rows = with_column(with_column(rows, "Review", ["secret", "good"]), "timestamp", range(10**9, 10**9 + 99))
    reading = files.read(rows)
    assert ratings_of(reading) == RATINGS
    assert len(notes_of(reading, "Skipped column")) == 5
    assert "secret" not in everything_passed_on(reading)


@pytest.mark.parametrize(
    "rows",
    [
        BODY,
        [
            [c, critic, m, movie, rating]
            for (critic, movie, rating), (c, m, _) in zip(BODY, BY_ID, strict=True)
        ],
        [
            [critic, movie, "Family", 5 + 3 * c, rating]
            for (critic, movie, rating), c in zip(BODY, CRITIC_IDS, strict=True)
        ],
    ],
    ids=["bare", "ids and names", "details of the critic"],
)
def test_without_a_header(files, rows):
    assert files.ratings(rows) == RATINGS


def test_without_a_header_titles_show_the_likelier_side(files):
    titles = ["The Matrix", "Toy Story 3", "Alien: Covenant", "Jaws"]
    rows = [[titles[MOVIES.index(movie)], critic, rating] for critic, movie, rating in BODY]
    assert ratings_of(files.settled(rows)) == renamed(movies=titles)


@pytest.mark.parametrize("separator", ["\t", "::", " "])
def test_movielens_files(text, separator):
    rows = [
        [critic * 30, movie * 45, rating, 881250949 + n] for n, (critic, movie, rating) in enumerate(BY_ID)
    ]
    content = "".join(separator.join(map(str, row)) + "\n" for row in rows)
    assert text.ratings(content) == renamed([str(30 * n) for n in range(1, 9)], ["45", "90", "135", "180"])


def test_three_bare_columns_of_small_numbers_are_asked_about(files):
    as_long, *_ = files.problems(BY_ID)[0].choices
    assert files.ratings(BY_ID, **as_long.options) == NUMBERED


def test_titles_are_shown_and_ids_keep_remakes_apart(files):
    titles = ["Hamlet", "Hamlet", None, "Jaws"]
    rows = [
        ["userId", "movieId", "title", "rating"],
        *([c, m, titles[m - 1], rating] for c, m, rating in BY_ID),
    ]
    assert files.ratings(rows) == renamed(list("12345678"), ["Hamlet", "Hamlet (2)", "3", "Jaws"])


def test_an_id_of_the_row_does_not_split_a_critic(files):
    assert files.ratings(with_column(long(), "respondent_id", range(100, 200), 0)) == RATINGS


def test_first_and_last_names(files):
    rows = with_column(long(("first_name", "title", "rating")), "last_name", ["Lee"], 1)
    assert files.ratings(rows) == renamed([f"{name} Lee" for name in CRITICS])


def test_case_and_spacing_make_no_new_name_and_the_last_rating_counts(files):
    reading = files.read([*long(), [" INES", "frozen ", 2], ["Bao", "Dune", "NULL"]])
    assert ratings_of(reading) == {**RATINGS, ("Ines", "Frozen"): 2}
    assert notes_of(reading, "Repeated rating") == [
        'C2: "Ines" rated "Frozen" in C26 too, so this 4 does not count.'
    ]
    assert len(notes_of(reading, "Same name")) == 2


def test_the_usual_spelling_of_a_name_is_shown(files):
    assert files.ratings(with_cell(long(), "A2", "INES")) == RATINGS


def test_a_name_may_be_the_movies(files):
    rows = [["user_id", "name", "rating"], *([c, *row[1:]] for c, row in zip(CRITIC_IDS, BODY, strict=True))]
    assert files.ratings(rows) == renamed(list("12345678"))


def test_a_bare_table_whose_critics_hardly_recur(files):
    rows = [[f"U{n % 9}", f"B{n // 4}", 1 + n % 5] for n in range(10)]
    assert files.ratings(rows) == {(critic, movie): rating for critic, movie, rating in rows}


def test_near_duplicates_are_not_merged(files):
    reading = files.read([*long(), ["Ines", "Bar bie", 2]])
    assert ratings_of(reading) == {**RATINGS, ("Ines", "Bar bie"): 2}
    assert len(notes_of(reading, "Near-duplicate")) == 1


def test_a_row_without_a_rating_keeps_its_names(files):
    reading = files.read([*long(), ["Ivo", "Alien", "?"]])
    assert reading.marked == (reading.ratings.critics[-1], reading.ratings.movies[-1]) == ("Ivo", "Alien")


@pytest.mark.parametrize("row", [["Total", None, 80], ["Average", "Dune", 3.83], [None, "Mean", 3.43]])
def test_a_summary_row_is_skipped(files, row):
    reading = files.read([*long(), row])
    assert (ratings_of(reading), reading.ratings.critics, len(reading.ratings.movies)) == (
        RATINGS,
        CRITICS,
        4,
    )


def test_a_name_written_once_holds_for_the_rows_below(files):
    rows = long()
    merged = [
        [None if row[0] == above[0] else row[0], *row[1:]]
        for above, row in zip([[""], *rows], rows, strict=False)
    ]
    assert files.ratings(merged) == RATINGS


def test_a_rating_needs_a_movie_but_not_a_name(files):
    assert files.problems(with_cell(long(), "B3", None))[0].cells == ("B3",)
    reading = files.read(with_cell(with_cell(long(), "A3", None), "A7", None))
    assert reading.ratings.critics == [*CRITICS, "(no name)"]
    assert ratings_of(reading)["(no name)", "Barbie"] == 3
    assert "2 in all" in notes_of(reading, "No name")[0]


@pytest.mark.parametrize("header", ["Email Address", "User"])
def test_addresses_are_not_passed_on_unless_asked_for(files, header):
    rows = [[header, "Movie", "Rating"], *([EMAILS[CRITICS.index(critic)], *rest] for critic, *rest in BODY)]
    reading = files.read(rows)
    assert (len(reading.ratings), reading.ratings.critics[:2]) == (len(RATINGS), ["Row 2", "Row 5"])
    assert "secret" not in everything_passed_on(reading)
    assert files.ratings(rows, columns=("A", "B", "C")) == renamed(EMAILS)


def test_two_rating_columns_are_asked_about(files):
    rows = with_column(long(("Critic", "Movie", "Acting")), "Plot", [1, 2, 3, 4, 5])
    total, acting, plot = map(ratings_of, files.answers(rows))
    assert acting == RATINGS
    assert total == {pair: acting[pair] + plot[pair] for pair in RATINGS}


def test_ratings_in_words_of_ones_own(files):
    words = dict(enumerate(["Yuck", "Meh", "Alright", "Nice", "Wow"], 1))
    rows = [long()[0], *([critic, movie, words[rating]] for critic, movie, rating in BODY)]
    assert sorted(files.problems(rows)[0].unknown_words) == sorted(words.values())
    assert files.ratings(rows, word={word: number for number, word in words.items()}) == RATINGS


def test_a_grid_with_a_member_and_a_score_is_not_long(files):
    rows = with_column(
        with_column(transposed(), "Member", ["Ines", "Bao"], 1), "Score", [3.17, 3.83, 3.17, 3.17]
    )
    assert files.ratings(rows) == RATINGS


def test_a_grid_with_repeating_details_is_not_long(files):
    rows = with_column(
        with_column(wide(), "House", ["Red", "Blue"], 1), "Snack", ["a", "a", "b", "b", "c", "c", "d", "d"], 1
    )
    assert files.ratings(rows) == RATINGS


def test_columns_by_header_or_letter(files):
    assert files.ratings(long(("Movie", "Critic", "x")), columns=("movie", "B", "x")) == RATINGS


@pytest.mark.parametrize(
    ("columns", "said"), [(("A", "B", "Stars"), '"Stars"'), (("A", "A", "C"), "different")]
)
def test_wrong_columns(files, columns, said):
    assert said in str(files.refusal(long(), columns=columns))


def test_the_layout_can_be_set(files):
    assert files.ratings([["a", "b", "c"], ["Ines", "Up", 4]], layout="long") == {("Ines", "Up"): 4}
    assert "--columns" in str(files.refusal(wide(), layout="long"))


def test_ignoring_a_movie(files):
    assert files.ratings(long(), ignore=["Dune"]) == {
        pair: value for pair, value in RATINGS.items() if pair[1] != "Dune"
    }


@pytest.mark.parametrize("header", [[], [["name", "name", "stars"]]])
def test_names_that_do_not_show_which_side_they_are(text, header):
    movies = ["Kantara", "Lagaan", "Sholay", "Dangal"]
    rows = [*header, *([movies[MOVIES.index(movie)], critic, rating] for critic, movie, rating in long()[1:])]
    assert "Where are the critics?" in str(text.refusal(rows))
    assert text.ratings(rows, columns=("B", "A", "C")) == renamed(CRITICS, movies)


def test_abbreviated_ids(text):
    rows = [
        [MOVIES.index(movie) + 1, CRITICS.index(critic) + 1, rating] for critic, movie, rating in long()[1:]
    ]
    assert text.ratings([["mid", "uid", "rating"], *rows]) == renamed("12345678", "1234")


def test_places_given_to_only_the_movies_seen_are_a_ranking(text):
    rows = [
        [critic, MOVIES[(turn + place) % 4], place]
        for turn, critic in enumerate(CRITICS)
        for place in range(1, 4 + turn % 2)
    ]
    assert "ranking" in str(text.refusal([["Critic", "Movie", "Rating"], *rows]))

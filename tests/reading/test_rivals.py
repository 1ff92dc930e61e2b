"""No stop is a dead end, and no reading goes unasked unless it looks like people rating things."""

from random import Random
from statistics import median

import pytest

from gbe_excel.options import Options
from tests.reading.files import (
    CRITICS,
    MOVIES,
    RATINGS,
    TIMES,
    long,
    notes_of,
    ratings_of,
    transposed,
    wide,
    with_cell,
    with_column,
    write_book,
)
from tests.reading.test_dressed import is_reached
from tests.reading.test_evidence import CIDERS, marks, offered
from tests.reading.test_kinds import MARKS, TITLES, survey

PAIRS = [(critic, cider) for critic in CRITICS for cider in CIDERS]
OWN = {("ratings", title): mark for title, mark in zip(TITLES, MARKS, strict=True)}


def scored(headers, low=1, high=5):
    """Each critic gives each cider a mark under each header."""
    values = iter(marks(len(PAIRS) * len(headers), low, high))
    return [["Judge", "Cider", *headers], *([*pair, *(next(values) for _ in headers)] for pair in PAIRS)]


# The choices reach the right reading.


def test_a_panel_in_three_sessions_in_an_unknown_language(text):
    values = iter(marks(200, 1, 9))
    rows = [[n, s, c, next(values), next(values)] for n in range(1, 6) for c in CIDERS for s in (1, 2, 3)]
    path = text.save([["Kostaja", "Kerta", "Juoma", "Maku", "Tuoksu"], *rows])
    assert not any("Kerta" in choice.get("columns", ())[2:] for choice in offered(text.refusal(path)))
    assert is_reached({(str(row[0]), row[2]): row[4] for row in rows}, path, Options(), 2)


def test_judges_in_columns_with_several_runs_for_each_rider(text):
    values = iter(marks(200, 50, 99))
    rows = [[rider, run, *(next(values) for _ in range(4))] for rider in CRITICS for run in (1, 2, 3)]
    reading = text.settled([["competitor", "run", *(f"judge{n}_score" for n in range(1, 5))], *rows])
    assert reading.ratings.critics == ["judge1", "judge2", "judge3", "judge4"]
    assert reading.ratings.movies[:4] == ["Ines 1", "Ines 2", "Ines 3", "Bao 1"]


def test_a_dive_is_named_by_several_columns(text):
    dives = [(diver, stage, n) for diver in TITLES[:4] for stage in ("Heat", "Final") for n in (1, 2, 3)]
    values = iter(marks(200, 1, 10))
    rows = [[*dive, judge, next(values)] for dive in dives for judge in CRITICS[:5]]
    ratings = text.settled([["Diver", "Stage", "Dive", "Judge", "Score"], *rows]).ratings
    assert (len(ratings.critics), len(ratings.movies), len(ratings)) == (5, 24, 120)


def test_the_last_of_thirty_scores_is_two_rounds_away(text):
    rows = scored([f"Aspect{chr(97 + n % 26) * (1 + n // 26)}" for n in range(30)])
    assert len(offered(text.refusal(rows))) < 12
    assert is_reached({(row[0], row[1]): row[-1] for row in rows[1:]}, text.save(rows), Options(), 2)


def test_every_reading_is_listed_on_request_with_what_it_would_give(text):
    rows = with_column(with_column(transposed("Elokuva"), "Kesto", [90, 95, 80, 99]), "Ikäraja", [7, 12])
    (problem,) = text.problems(rows, layout="ask")
    assert all(choice.options["layout"] != "ask" and "ratings)" in choice.label for choice in problem.choices)
    assert ("-", "Elokuva", "Bao") in [choice.options.get("columns") for choice in problem.choices]


def test_another_sheet_is_a_choice_and_no_further_question(book, tmp_path):
    slip = with_cell([["Critic", "Up", "Heat"], ["Ann", 3, 4], ["Bob", 2, 5]], "B2", 44)
    path = write_book(tmp_path / "two.xlsx", {"Draft": slip, "Votes": long()})
    dropped, other = book.answers(path)
    assert (len(dropped.ratings), ratings_of(other)) == (3, RATINGS)


@pytest.mark.parametrize("slip", [25, "lol", "2022-05-09", "#DIV/0!"])
def test_a_slip_may_be_left_out(files, slip):
    assert len(files.settled(with_cell(wide(), "B2", slip)).ratings) == len(RATINGS) - 1


def test_criteria_in_any_wording_although_one_is_misspelled(text):
    headers = [f"{criterion}_{cider}" for cider in [*CIDERS, "Pear"] for criterion in ("maku", "tuoksu")]
    headers[-1] = "tuosku_Pear"
    values = iter(marks(10 * len(CRITICS), 1, 5))
    rows = [["Taster", *headers], *([name, *(next(values) for _ in headers)] for name in CRITICS)]
    assert text.answers(rows)[0].ratings.movies == headers[::2]


# What does not look like people rating things.


@pytest.mark.parametrize("values", [[100], [61, 75, 80]])
def test_a_lone_column_of_numbers_in_a_questionnaire_is_no_movie(text, values):
    rows = with_column([["Aika"], *([time] for time in TIMES)], "Edistys", values)
    for header in ("Ala", "Asema", "Laite", "Syy"):
        rows = with_column(rows, header, [f"{header} on {word}" for word in TITLES])
    assert "Edistys" in str(text.refusal(rows))


def test_two_columns_of_which_neither_recurs_are_not_critics_and_movies(text):
    titles = [f"{title} {part}" for title in TITLES for part in ("Returns", "Again")]
    rows = [[title, 1990 + n, MARKS[n % 9], f"https://example.org/{n}.jpg"] for n, title in enumerate(titles)]
    assert text.read([["Name", "Year", "Rating", "Poster"], *rows]).ratings.critics == ["ratings"]


@pytest.mark.parametrize("figure", [median, max, min])
def test_a_typed_median_or_extreme_is_known_by_its_values(files, figure):
    rows = survey(30, movies=5, fill=1)
    assert files.ratings(with_column(rows, "Tulos", list(map(figure, rows[1:])))) == files.ratings(rows)


def test_a_critic_who_gives_top_marks_throughout_is_no_maximum(text):
    rows = with_column(
        [["Title", *CRITICS[:6]], *([f"Film {n}", *r] for n, r in enumerate(survey(30, fill=1)[1:]))],
        "Pat",
        [5],
    )
    assert "worked out" not in str(text.refusal(rows))


def test_a_weighted_average_of_the_columns_before_it(files):
    rows = survey(12, fill=1)
    weighted = [0.5 * row[0] + 0.3 * row[1] + 0.2 * row[2] for row in rows[1:]]
    assert files.ratings(with_column(rows, "Painotettu", weighted, at=3)) == files.ratings(rows)


def test_a_film_called_total_that_few_have_rated_stays(text):
    rows = [
        ["Title", *CRITICS[:6]],
        *([title, *row] for title, row in zip(TITLES, survey(9, fill=1)[1:], strict=True)),
    ]
    rows.insert(3, ["Perda total", 2, 1.78])
    assert "Perda total" in text.read(rows).ratings.movies


@pytest.mark.parametrize(
    ("titles", "values"),
    [
        ([f"Annos {n}" for n in range(1, 7)], marks(60, 1, 5)),
        ([f"{title} ({1990 + n})" for n, title in enumerate([*TITLES, *MOVIES])], marks(60, 1, 5)),
        (TITLES[:6], marks(60, 1, 3)),
    ],
    ids=["numbered", "with years", "narrow and unrelated"],
)
def test_a_column_beside_like_ones_is_asked_about_in_any_language(text, titles, values):
    rows = [titles, *survey(60, movies=len(titles), fill=1)[1:]]
    assert text.problems(with_column(rows, "Ryhmä", values))[0].choices[0].options == {"ignore": ("Ryhmä",)}


# What needs no question.


def test_a_typed_total_is_the_rating_on_the_scale_of_its_parts(files):
    rows = scored(["Idea", "Build", "Demo"], 2, 10)
    totals = [sum(row[2:]) for row in rows[1:]]
    reading = files.read(with_column(rows, "Yhteensä", totals))
    assert (ratings_of(reading), reading.ratings.scale) == (dict(zip(PAIRS, totals, strict=True)), (0, 30))


def test_a_phrase_all_over_a_full_scale_means_not_rated(files):
    rows = survey(40)
    rows[1][:2] = 1, 5
    reading = files.read([rows[0], *([value or "en tunne sitä" for value in row] for row in rows[1:])])
    assert len(reading.ratings) == sum(bool(value) for row in rows[1:] for value in row)
    assert "en tunne sitä" in notes_of(reading, "Conversion")[0]
    labelled = [rows[0], *(["tosi hyvä" if value == 5 else value for value in row] for row in rows[1:])]
    assert files.refusal(labelled).problems[0].unknown_words == ("tosi hyvä",)


def test_whole_stars_beside_the_sites_average_and_namesakes_by_id(text):
    ids = Random(1).sample(range(10**6, 10**7), 10)
    rows = [[ids[n], title, 7.1 + n / 5, MARKS[n]] for n, title in enumerate(TITLES)]
    rows = [["id", "title", "rating", "star"], *rows, [ids[9], TITLES[0], 6.3, 1]]
    assert text.ratings(rows) == OWN | {("ratings", f"{TITLES[0]} (2)"): 1}


def test_namesakes_by_maker_and_year_together(text):
    rows = [["Roca", "Malbec", 2018, 3], ["Roca", "Malbec", 2014, 4], ["Volada", "Malbec", 2014, 5]]
    rows += [["Roca", title, 9999 if n < 2 else 2015, MARKS[n]] for n, title in enumerate(TITLES)]
    movies = text.read([["Winery", "Wine name", "Vintage", "Your rating"], *rows]).ratings.movies
    assert movies[:4] == ["Malbec (Roca 2018)", "Malbec (Roca 2014)", "Malbec (Volada 2014)", TITLES[0]]


def test_students_under_numbered_raters_are_what_is_rated(text):
    rows = [["Student", *(f"rater_{n}" for n in range(8))], *transposed()[1:]]
    assert text.read(rows).ratings.movies == MOVIES


def test_the_branches_of_a_form_are_merged(files):
    header = ["Name", *(f"Rate {which} [{movie}]" for which in ("these", "those") for movie in MOVIES)]
    gap = [None] * len(MOVIES)
    rows = [[name, *(given + gap if n % 2 else gap + given)] for n, (name, *given) in enumerate(wide()[1:])]
    assert files.ratings([header, *rows]) == RATINGS
    assert len(files.read([header, *rows], include=["B:I"]).ratings.movies) == 8


def test_a_critic_who_goes_by_number_is_found_by_name(text):
    assert text.read(wide(), anonymous=True, explain=("bao", "Dune")).explained == ("Critic 2", "Dune")
    assert text.read(wide(), anonymous=True, explain=("Critic 3", "Dune")).explained == ("Critic 3", "Dune")


def test_shared_wording_goes_although_one_header_has_a_slip(text):
    lands = [
        "Algeria",
        "Belgium",
        "Chile",
        "Denmark",
        "Egypt",
        "France",
        "Ghana",
        "India",
        "Japan",
        "the Netherlands",
    ]
    headers = [f"Please rate how much you like the food of {land}." for land in [*lands, "Peru"]]
    rows = [[*headers[:-1], headers[-1].replace(" Peru", "ÊPeru")], *survey(9, movies=11, fill=1)[1:]]
    assert text.read(rows).ratings.movies == [*lands, "Peru"]


def test_like_headers_are_quoted_by_the_part_that_differs(text):
    rows = [["Name", *(f"Rate each movie [{movie}]" for movie in MOVIES)], *wide()[1:]]
    for aspect in ("Plot", "Cast"):
        rows = with_column(rows, f"How important is each of the following to you? [{aspect}]", [4, 2, 5])
    assert all(aspect in text.problems(rows)[0].choices[0].label for aspect in ("Plot", "Cast"))


def test_likes_and_dislikes_are_ratings_where_there_are_no_others(text):
    values = iter(marks(100, 0, 1))
    rows = [["Cliente", *TITLES], *([n, *(next(values) for _ in TITLES)] for n in range(1, 11))]
    assert is_reached(
        {(str(r[0]), t): x for r in rows[1:] for t, x in zip(TITLES, r[1:], strict=True)},
        text.save(rows),
        Options(),
        2,
    )


@pytest.mark.parametrize(("header", "is_asked"), [("Rating", True), ("Рейтинг", True), ("My rating", False)])
def test_a_list_in_tenths_may_be_a_sites_averages(text, header, is_asked):
    rows = [["Title", header], *([title, round(7.1 + n / 5, 1)] for n, title in enumerate(TITLES))]
    assert "averages of many votes" in str(text.refusal(rows)) if is_asked else len(text.ratings(rows)) == 9


def test_my_rating_beside_a_friends(text):
    rows = [["Title", "Jad's rating", "my rating"], *zip(TITLES, MARKS[::-1], MARKS, strict=True)]
    assert [len(reading.ratings.critics) for reading in text.answers(rows)] == [1, 2]


def test_numbered_pieces_far_to_the_right(text):
    values = iter(marks(60, 1, 5))
    rows = [[n, *[1 + n % 3] * 6, piece, next(values)] for n in range(1, 9) for piece in range(1, 6)]
    ratings = text.settled([["Participant", *"ABCDEF", "Piece", "Liking"], *rows]).ratings
    assert (len(ratings.critics), len(ratings.movies), len(ratings)) == (8, 5, 40)


def test_a_pivot_table_gives_way_to_the_sheet_of_ratings(book, tmp_path):
    pivot = [["Row Labels", "Average of Plot", "Sum of Votes"], *([movie, 3.5, 4] for movie in MOVIES)]
    assert book.ratings(write_book(tmp_path / "two.xlsx", {"Pivot": pivot, "Votes": long()})) == RATINGS


def test_judges_numbered_within_weeks(text):
    headers = [f"week{week}_judge{judge}_score" for week in (1, 2) for judge in (1, 2, 3, 4)]
    assert text.read([["celebrity", *headers], *transposed()[1:]]).ratings.movies == MOVIES


def test_figures_under_a_caption_of_their_own_end_the_table(text):
    rows = survey(9, fill=1)
    assert text.ratings([*rows, [], ["Median"], [3, 4, 3, 4, 3, 3]]) == text.ratings(rows)


def test_overall_beside_its_parts_is_the_rating(text):
    rows = scored(["Aroma", "Taste", "Overall"])
    assert text.ratings(rows) == {(row[0], row[1]): row[-1] for row in rows[1:]}


def test_a_zero_that_a_form_labels_as_one_end_is_a_rating(text):
    ends = {1: "0 - Ei lainkaan", 5: "4 - Erittäin"}
    rows = wide(lambda rating: ends.get(rating, rating - 1))
    assert text.ratings(rows) == {pair: rating - 1 for pair, rating in RATINGS.items()}


def test_an_unrated_film_called_best_in_show_stays(text):
    rows = [*transposed()[:2], ["Best in Show"], *transposed()[2:], *([title, 3, 4] for title in TITLES)]
    assert "Best in Show" in text.read(rows).ratings.movies


def test_an_empty_column_amid_a_forms_bookkeeping_is_no_movie(files):
    rows = with_column(with_column(wide(), "Tags", [None], 0), "Started", TIMES, 0)
    assert files.read(with_column(rows, "Alien", [None])).ratings.movies == [*MOVIES, "Alien"]


def test_a_sheet_of_ticks_is_not_like_the_ratings(book, tmp_path):
    ticks = [wide()[0], *([name, *[None] * (n % 4), 1] for n, name in enumerate(CRITICS))]
    assert book.ratings(write_book(tmp_path / "two.xlsx", {"Marks": wide(), "Guesses": ticks})) == RATINGS


@pytest.mark.parametrize("wording", ["{} (1-10)", "{}"])
def test_one_judges_criteria_are_not_three_judges(files, wording):
    values = iter(marks(27, 2, 10))
    rows = [[title, *(next(values) for _ in range(3))] for title in TITLES]
    header = ["Entry", *map(wording.format, ("Creativity", "Execution", "Design")), "Total"]
    readings = files.answers([header, *([*row, sum(row[1:])] for row in rows)])
    assert {("ratings", row[0]): sum(row[1:]) for row in rows} in map(ratings_of, readings)


def test_of_several_criteria_for_each_thing_the_overall_one_counts(text):
    headers = [f"{cider}: {criterion}" for cider in CIDERS for criterion in ("aroma", "taste", "overall")]
    values = iter(marks(12 * len(CRITICS), 1, 5))
    rows = [["Taster", *headers], *([name, *(next(values) for _ in headers)] for name in CRITICS)]
    assert text.read(rows).ratings.movies == headers[2::3]


def test_no_column_of_ratings_is_offered_as_the_names_beside_a_row_for_each_title(text):
    rows = [
        ["Elokuva", *CRITICS[:6]],
        *([t, *row] for t, row in zip(TITLES, survey(9, fill=1)[1:], strict=True)),
    ]
    longs = [choice["columns"] for choice in offered(text.refusal(rows, layout="ask")) if "columns" in choice]
    assert {critic for critic, movie, _ in longs if "Elokuva" in (critic, movie)} == {"-"}


def test_numbered_rows_under_numbered_columns_in_an_unknown_language(text):
    rows = [["Oppilas", *(f"arvioija_{n}" for n in range(1, 7))]]
    rows += [[n, *row] for n, row in enumerate(survey(20, fill=1)[1:], 1)]
    assert {"layout": "transposed"} in offered(text.refusal(rows))

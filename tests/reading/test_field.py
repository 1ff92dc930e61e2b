"""Traits of files that people publish: exports, joins, votes and panels."""

from itertools import product
from statistics import mean

import pytest

import gbe_excel
from gbe_excel.options import Options
from tests.reading.files import (
    CRITICS,
    MOVIES,
    RATINGS,
    csv_text,
    long,
    ratings_of,
    renamed,
    transposed,
    wide,
    with_column,
    write_book,
)
from tests.reading.test_dressed import is_reached
from tests.reading.test_evidence import CIDERS, marks, offered

MANY = [f"Film {letter}{letter.lower()}" for letter in "ABCDEFGHI"]
LANDS = [f"{start}{end}" for start in ("Ash", "Elm", "Fir", "Oak") for end in ("land", "mark", "stan")]
SAID = ["Hate it! Never again.", "Don't like it.", "It's okay", "Like it! Any time", "Love it! Play it now."]


def grid(corner, down, across, low=1, high=5):
    values = iter(marks(len(down) * len(across), low, high))
    return [[corner, *across], *([name, *(next(values) for _ in across)] for name in down)]


def listed(headers, down, across, low=1, high=5):
    pairs = list(product(down, across))
    return [headers, *([*pair, mark] for pair, mark in zip(pairs, marks(len(pairs), low, high), strict=True))]


# Who is who.


def test_a_name_of_something_unknown_does_not_make_it_the_critics(text):
    rows = listed(["Juoman nimi", "Maistaja", "Rating"], CIDERS, ["Saku", "Riku", "Veeti", "Aatu", "Oona"])
    assert {choice["columns"][0] for choice in offered(text.refusal(rows))} == {"Juoman nimi", "Maistaja"}


@pytest.mark.parametrize("things", [CIDERS, ["75:25", "50:50", "25:75", "10:90"]])
def test_numbered_subjects_are_the_critics(text, things):
    ratings = text.read(listed(["Sujeto", "Mezcla", "Valor"], range(1, 13), things)).ratings
    assert (len(ratings.critics), ratings.movies) == (12, things)


def test_mixtures_that_look_like_times_are_not_taken_for_critics(text):
    rows = listed(["Koehenkilo", "Seos", "Arvo"], range(1, 13), ["75:25", "50:50", "25:75", "10:90"])
    assert {choice["columns"][0] for choice in offered(text.refusal(rows))} == {"Koehenkilo", "Seos"}


def test_a_school_subject_is_what_is_rated(text):
    subjects = ["Maths", "History", "Art"]
    assert text.read(listed(["Student", "Subject", "Rating"], CRITICS, subjects)).ratings.movies == subjects


def test_a_title_and_its_translation_are_one_persons_list(text):
    titles = [f"{word} {land}" for word in range(10) for land in LANDS] + ["0 Ashland"]
    rows = [[title, f"Tierra {title}", mark] for title, mark in zip(titles, marks(121, 1, 5), strict=True)]
    ratings = text.read([["Title", "Title (Spanish)", "Rating"], *rows]).ratings
    assert (ratings.critics, len(ratings.movies)) == (["ratings"], 120)


def test_a_catalogue_id_keeps_apart_namesakes_of_one_year(files):
    films = [(907, "Dune", 1984, 3), (12, "Dune", 2021, 5), (455, "Win", 2017, 2), (31, "Win", 2017, 4)]
    films += [(50 + 7 * n % 9, title, 2000 + n, 3) for n, title in enumerate(MANY)]
    assert len(files.read([["ID", "Title", "Year", "My Rating"], *films]).ratings) == 13


def test_countries_that_vote_keep_their_names_and_those_without_points(text):
    rows = grid("Country", LANDS * 2, MANY, 0, 5)
    for number, row in enumerate(rows[1:]):
        row[0], row[5] = f"{row[0]} {'NS'[number // 12]}", int(number == 3)
    ratings = text.read(rows, layout="wide", scale=(0, 5)).ratings
    assert (ratings.critics[0], ratings.movies) == ("Ashland N", MANY)


def test_a_remark_under_state_is_no_name(text):
    rows = grid("State your reason", [f"I left for job {n}" for n in range(12)], MANY)
    assert text.settled(rows).ratings.critics[0] == "Row 2"


def test_the_same_names_on_both_sides_are_no_scale_of_words(text):
    names = [f"{land}{side}" for land in LANDS for side in "NS"]
    rows = [[*row[:2], *row] for row in listed(["from", "to", "points"], names, names)]
    rows[0][:2] = "giver", "taker"
    expected = {(row[0], row[1]): row[4] for row in rows[1:]}
    assert is_reached(expected, text.save(rows), Options(), 2)


def test_many_ratings_without_a_name_are_asked_about(files):
    rows = [*long(), *([None, title, 3] for title in MANY)]
    without, pooled = files.answers(rows)
    assert ratings_of(without) == RATINGS
    assert ratings_of(pooled) == RATINGS | {("(no name)", title): 3 for title in MANY}


# Which cells are the ratings.


def test_the_header_is_found_beside_an_index_and_an_average(text):
    rows = with_column(transposed("Game"), None, range(4), at=0)
    averages = [sum(given := list(filter(None, row[2:]))) / len(given) for row in rows[1:]]
    rows = [row[:4] + row[-1:] for row in with_column(rows, "Average", averages)]
    assert text.read(rows, ignore=["Average"]).ratings.critics == CRITICS[:2]


@pytest.mark.parametrize(("header", "title"), [("Your name", "Your name"), (None, "Column F")])
def test_a_column_in_the_midst_of_the_ratings_is_one_of_them(files, header, title):
    rows = grid("Critic", CRITICS, [*MANY[:4], header, *MANY[5:]])
    assert files.read(rows).ratings.movies[4] == title


def test_an_average_that_takes_in_a_rare_guest_is_not_one_persons_rating(files):
    rows = with_column(grid("Title", MANY, CRITICS[:3]), "Guest", [5, *[None] * 8])
    rows = with_column(rows, "Other guest", [None, 1, *[None] * 7])
    rows = with_column(rows, "Review", [round(mean(filter(None, row[1:])), 2) for row in rows[1:]])
    assert files.read(rows).ratings.critics == [*CRITICS[:3], "Guest", "Other guest"]


def test_a_critic_who_shares_few_movies_is_no_row_of_averages(files):
    titles = [f"{title} {part}" for title in MANY for part in (1, 2)]
    first = marks(18, 1, 5)
    rows = [["Critic", *titles], ["Ines", *first], ["Bao", *first[:2]], ["Cyrus", None, None, first[2]]]
    assert files.read(rows).ratings.critics == ["Ines", "Bao", "Cyrus"]


def test_two_ratings_of_friends_are_no_row_numbers(files):
    rows = grid("Critic", CRITICS[:2], [*MANY[:4], "Friends", *MANY[5:]])
    rows[1][5], rows[2][5] = 3, 4
    assert files.read(rows).ratings.movies[4] == "Friends"


def test_titles_may_look_like_times(text):
    titles = ["3:10", "11:14", "12:01", "2:22"]
    assert text.settled(grid("Movie", titles, CRITICS)).ratings.movies == titles


def test_a_run_like_a_rescaled_one_rescales_too(book):
    sheets = {
        "Spring": wide(),
        "Autumn": [[f"{title} 2" for title in wide()[0]], *wide(lambda mark: 2 * mark)[1:]],
    }
    sheets["Autumn"][0][0] = "Critic"
    source = write_book(book.folder / "seasons.xlsx", sheets)
    first = gbe_excel.augment(source, combine=True, rescale=True, keep_workbook=True, baseline_only=True)
    doubled = [2 * mark for mark in RATINGS.values()]
    plain = gbe_excel.augment(source, combine=True, scale=(1, 10), baseline_only=True)
    for again in (
        gbe_excel.fit(source, like=first.output),
        gbe_excel.fit(first.output),
        gbe_excel.fit(source, like=plain.output, rescale=True),
    ):
        assert again.mean == pytest.approx(mean(doubled))


def test_a_status_of_read_marks_no_row_of_totals(files):
    rows = with_column(grid("Book", MANY, CRITICS[:4]), "Stand", ["Read"], at=1)
    rows = with_column([*rows, ["Next one", "Planned", *[None] * 4]], "Sivut", [320, 415, 198, 260])
    assert files.read(rows).ratings.critics == CRITICS[:4]


def test_sums_of_money_are_no_ratings_though_some_are_zero(files):
    assert (
        files.ratings(with_column(wide(), "Kulut", [9500, 0, 800, 12_000, 0, 30_000, 7000, 450])) == RATINGS
    )


def test_one_member_may_give_half_stars(files):
    rows = grid("Title", MANY, CRITICS[:5])
    for row, mark in zip(rows[1:], [3.5, None, 4.5, 2, None, 1.5, 4, 3, 2.5], strict=True):
        row[1] = mark
    assert files.read(rows).ratings.critics == CRITICS[:5]


def test_a_rating_beside_its_aspects_is_the_rating(files):
    rows = with_column(with_column(long(), "Food rating", marks(24, 1, 5)), "Service rating", [2, 5, 3, 1, 4])
    assert files.ratings(rows) == RATINGS


def test_a_number_of_stars_is_a_rating_and_an_ok_among_replies_is_none(files):
    rows = with_column(long(["IdUtente", "IdRistorante", "N_Stelle"]), "Risposta", ["ok", "Grazie", None])
    assert files.ratings(rows) == RATINGS


def test_rows_that_a_join_has_copied_need_no_question(files):
    header, *rows = long(["User_ID", "Movie_ID", "Rating"])
    copies = [[*row, 100 + 2 * CRITICS.index(row[0]) + copy] for row in rows for copy in range(2)]
    assert files.ratings([[*header, "User_Preference_ID"], *copies]) == RATINGS


def test_titles_and_ratings_by_turns_are_refused_in_any_spelling(files):
    rows = [[name, MOVIES[n % 4], 1 + n % 5, MANY[n], 5 - n % 3] for n, name in enumerate(CRITICS)]
    message = str(files.refusal([["Osoba", "Nazwa", "Ocena", "Nazwa.1", "Ocena.1"], *rows]))
    assert "Each row names its own movies" in message


def test_titles_and_ratings_by_turns_need_no_header_to_be_refused(files):
    rows = [
        [name, *(x for k in range(4) for x in (MANY[(n + k) % 9], 1 + n * k % 5))]
        for n, name in enumerate(CRITICS)
    ]
    assert "Each row names its own movies" in str(files.refusal(rows))


def test_a_comment_before_each_rating_is_no_title(files):
    rows = wide()
    for place in range(4, 0, -1):
        rows = with_column(
            rows, f"Comment {place}", ["Too long", None, f"Seen {place} times", None], at=place
        )
    assert files.ratings(rows) == RATINGS


def test_a_column_beside_the_criteria_is_asked_about(text):
    headers = [f"{criterion}_{cider}" for cider in "ABC" for criterion in ("aroma", "overall")]
    rows = grid("Taster", CRITICS, ["hungry", *headers])
    assert text.settled(rows).ratings.movies == headers[1::2]
    assert "hungry" in str(text.refusal(rows))


def test_a_sheet_is_offered_with_its_direction(book):
    sheets = {
        "Stock": grid("Name", CIDERS, ["Crates", "Shelf"]),
        "Tasting": grid("", CIDERS, ["Ko", "Lu", "Mo"]),
    }
    choices = offered(book.refusal(write_book(book.folder / "club.xlsx", sheets)))
    assert {"sheet": "Tasting", "layout": "transposed"} in choices


def test_any_three_columns_are_reached_by_picking_them(files):
    rows = [[f"{50 + MOVIES.index(movie)}.1234", critic, mark] for (critic, movie), mark in RATINGS.items()]
    rows = with_column([["Leveys", "Kuka", "Arvo"], *rows], "Laji", ["kauppa"])
    assert {"columns": ("?", "?", "?")} in [c.options for c in files.refusal(rows).problems[0].choices]
    options = Options(columns=["?"] * 3)
    for problem, wanted in zip(
        files.problems(rows, columns=options.columns), ("Kuka", "Leveys", "Arvo"), strict=True
    ):
        (choice,) = [choice for choice in problem.choices if wanted in choice.options["columns"]]
        options = options.answered(choice.options)
    assert options.columns == ("Kuka", "Leveys", "Arvo")
    assert files.ratings(rows, columns=options.columns) == renamed(
        movies=[f"{50 + n}.1234" for n in range(4)]
    )


def test_only_the_open_columns_are_asked_about(text):
    (problem,) = text.problems(long(), columns=["?", "Movie", "Rating"])
    assert [choice.options["columns"][0] for choice in problem.choices] == ["Critic", "-"]


def test_ids_of_users_and_books_need_not_recur(text):
    rows = [[n, 7 * n % 15, 4 * n % 15, mark] for n, mark in enumerate(marks(15, 1, 5))]
    ratings = text.ratings([["id_avaliacao", "id_usuario", "id_livros", "avaliacao"], *rows])
    assert ratings == {(str(user), str(book)): mark for _, user, book, mark in rows}


def test_the_id_of_a_session_is_what_members_rate(text):
    rows = listed(["member_id", "session_id", "stars"], range(1, 7), range(1, 5))
    assert text.ratings(rows) == {(str(member), str(session)): mark for member, session, mark in rows[1:]}


def test_a_lone_rater_is_offered_as_the_critic(text):
    rows = [[n, "R1", mark] for n, mark in enumerate(marks(10, 1, 5), 1)]
    assert text.settled([["output_id", "rater_id", "rating"], *rows]).ratings.critics == ["R1"]


def test_the_first_of_a_long_series_needs_no_question(text):
    rows = grid("Worker", [f"W{n}" for n in range(30)], [f"clip_{n}" for n in range(60)], 10, 100)
    for row, mark in zip(rows[1:], marks(30, 0, 9), strict=True):
        row[1] = mark * 5
    assert len(text.read(rows, scale=(0, 100)).ratings.movies) == 60


def test_one_rating_each_beside_unknown_ids_is_not_one_movie(text):
    rows = [[7 * n % 15, 4 * n % 15 + 100, mark] for n, mark in enumerate(marks(15, 1, 5))]
    assert "no two columns say" in str(text.refusal([["user_id", "teos_id", "Rating"], *rows]))


def test_numbered_rows_under_codes_may_be_either_way_round(text):
    rows = grid("Sija", range(1, 31), [f"P{7 * n:03}" for n in range(8)])
    assert {choice["layout"] for choice in offered(text.refusal(rows))} == {"wide", "transposed"}


def test_stars_may_be_headed_rank(text):
    rows = with_column(long(["UserID", "BookID", "Rank"]), "Likes", [0, 0, 31, 0, 2])
    assert is_reached(RATINGS, text.save(rows), Options(), 1)


def test_a_title_and_year_is_a_title(files):
    rows = [[f"{title} (2020)", mark] for title, mark in zip(MANY, marks(9, 1, 5), strict=True)]
    assert files.read([["Film name and year", "User rating"], *rows]).ratings.critics == ["ratings"]


# What the cells say.


def test_text_in_no_usual_encoding_is_offered_those_that_fit(text):
    names = ["Müller", *CRITICS[1:]]
    data = csv_text(wide()).replace(CRITICS[0], names[0]).encode("cp850")
    assert {"encoding": "cp1250"} not in offered(text.refusal(data))
    assert ratings_of(text.settled(data)) == renamed(names)


def test_the_scale_that_is_offered_holds_the_numbers(text):
    rows = grid("Voter", [f"V{n}" for n in range(20)], MANY, -5, 5)
    for row, mark in zip(rows[1:], (9, 12, 15, 11), strict=False):
        row[1] = mark
    assert offered(text.refusal(rows)) == [{"scale": (-5, 15)}]


def test_a_step_of_a_scale_may_go_on_in_a_second_sentence(files):
    assert files.ratings(wide(lambda rating: SAID[rating - 1], "Haven't played yet")) == RATINGS


def test_two_ticked_boxes_are_no_rating(files):
    rows = wide(lambda rating: SAID[rating - 1])
    rows[1][1] = f"{SAID[3]}, {SAID[2]}"
    assert [problem.cells for problem in files.problems(rows)] == [("B2",)]


@pytest.mark.parametrize(("lowest_other", "is_asked"), [(1, False), (4, True)])
def test_a_rare_zero_in_a_list_is_a_rating_where_low_marks_are_given(text, lowest_other, is_asked):
    rows = listed(["Judge", "Cider", "Score"], CRITICS, CIDERS, lowest_other, 10)
    rows[5][2] = 0
    if is_asked:
        assert {"missing": ("0",)} in offered(text.refusal(rows))
    else:
        assert text.ratings(rows) == {(judge, cider): mark for judge, cider, mark in rows[1:]}


def test_means_of_twelve_are_asked_about_though_many_are_round(text):
    means = [[5, 3.92, 4.25, 4.58, 4.5][mark % 5] for mark in range(24)]
    rows = [[*row[:2], mean] for row, mean in zip(long()[1:], means, strict=True)]
    assert "as averages" in str(text.refusal([long()[0], *rows]))


def test_points_may_jump_from_ten_to_twelve(text):
    rows = grid("Voter", [f"V{n}" for n in range(32)], MANY, 1, 11)
    rows[1:] = [[12 if mark == 11 else mark for mark in row] for row in rows[1:]]
    for row in rows[1::2]:
        row[1] = 12
    assert {"scale": (1, 12)} in offered(text.refusal(rows))


# Small dumps of a database, in which hardly any name recurs.

GUESTS = ["Kaido", "Merle", "Priit", "Sanna", "Tuuli", "Veiko", "Liis", "Tarmo"]
CODES = [424, 308, 17, 655, 91, 230, 512, 77]
STARS = [4, 2, 5, 3, 4, 1, 5, 3]


def dump(headers, *columns):
    return [headers, *map(list, zip(*columns, strict=True))]


def pairs_of(critics, movies, stars=STARS):
    return {(str(c), str(m)): mark for c, m, mark in zip(critics, movies, stars, strict=True)}


@pytest.mark.parametrize(
    "headers", [["no", "username", "productId", "raiting"], ["id_nota", "id_usuario", "fk_filme_id", "nota"]]
)
def test_headers_for_both_sides_need_no_recurring_names(files, headers):
    assert files.ratings(dump(headers, range(1, 9), GUESTS, CODES, STARS)) == pairs_of(GUESTS, CODES)


def test_the_one_code_beside_a_critic_and_a_rating_is_the_movie(files):
    rows = dump(["output_id", "rater_id", "rating"], CODES, ["R1"] * 8, STARS)
    assert files.ratings(rows) == pairs_of(["R1"] * 8, CODES)
    rows = listed(["username", "group_number", "rate"], GUESTS, range(1, 5))
    assert files.ratings(rows) == pairs_of(*zip(*rows[1:], strict=True))


@pytest.mark.parametrize(
    ("headers", "critics", "movies"),
    [
        (["Reviewer", "toode", "hinne"], GUESTS, MANY[:8]),
        (["id_cliente", "ma_sp", "rating"], GUESTS, CODES),
        (["kasutaja", "Movie", "Score"], GUESTS, MANY[:8]),
        (["ma_kh", "Course Title", "rating"], CODES, MANY[:8]),
        (["id_client", "order_id", "rating"], GUESTS, CODES),
        (["author", "product_id", "stars"], GUESTS, CODES),
    ],
)
def test_a_column_that_could_name_the_other_side_is_not_skipped_unasked(text, headers, critics, movies):
    rows = dump(headers, critics, movies, STARS)
    assert text.refusal(rows)
    assert is_reached(pairs_of(critics, movies), text.save(rows), Options(), 2)


@pytest.mark.parametrize("header", ["comment", "tekst"])
def test_stock_remarks_are_not_taken_for_the_movies(text, header):
    remarks = ["not my thing at all", "would buy it again", "very nice all in all", "ok for the price"]
    critics = ["U1"] * 4 + ["U2"] * 4
    rows = dump(["user_id", "toode", "hinne", header], critics, MANY[:8], STARS, remarks * 2)
    assert offered(text.refusal(rows))[0]["columns"] == ("user_id", "toode", "hinne")


def test_what_every_rater_rates_is_no_pair_of_critic_and_movie(text):
    triples = list(product(range(1, 31), CIDERS, (1, 2, 3)))
    rows = [[*triple, mark] for triple, mark in zip(triples, marks(len(triples), 1, 5), strict=True)]
    first = offered(text.refusal([["sent_id", "sys_name", "rater_id", "fluency"], *rows]))[0]
    assert first["columns"] == ("rater_id", "sent_id+sys_name", "fluency")


def test_one_listeners_trials_are_not_critics(text):
    rows = listed(["trial_id", "stimulus", "score"], LANDS, CIDERS)
    rows = with_column(rows, "email", ["pat"] * (len(rows) - 1))
    assert offered(text.refusal(rows))[0]["columns"] == ("-", "trial_id+stimulus", "score")


def test_a_part_of_the_total_does_not_tell_repeats_apart(text):
    parts = [(1, 2), (2, 5), (3, 1), (4, 4), (5, 3), (1, 5), (2, 2), (3, 4), (4, 1), (5, 5), (1, 1), (2, 3)]
    pairs = [*product(["Ann", "Bob"], MANY[:4]), *product(["Ann"], MANY[:4])]
    rows = [[f"2025-07-{10 + n}", *pairs[n], *part, sum(part)] for n, part in enumerate(parts)]
    ratings = text.ratings([["Timestamp", "Judge", "Poster", "Clarity", "Design", "Total"], *rows])
    assert (len(ratings), ratings["Ann", MANY[0]]) == (8, 5)


def test_ratings_of_nothing_can_be_left_out(files):
    rows = [*long(), [CRITICS[0], None, 4]]
    assert offered(files.refusal(rows)) == [{"ignore": ("(no title)",)}]
    assert files.ratings(rows, ignore=["(no title)"]) == RATINGS


def test_overlong_names_can_give_way_to_row_numbers(text):
    rows = grid("Title", [*MANY, "word " * 300], CRITICS)
    assert {"names": "-"} in offered(text.refusal(rows))
    assert len(text.read(rows, names="-", layout="transposed").ratings) == 10 * len(CRITICS)


def test_numbered_columns_beside_an_unknown_id_leave_the_direction_open(text):
    rows = grid("Food_ID", range(101, 131), range(21, 41))
    assert offered(text.refusal(rows)) == [{"layout": "wide"}, {"layout": "transposed"}]


# Zeros where others leave blanks.


def sparse(values):
    rows = grid("User", LANDS, MANY)
    for number, row in enumerate(rows[1:]):
        row[1:] = [values[(number + n) % len(values)] if (number + n) % 4 == 0 else 0 for n in range(9)]
    return rows


def test_zeros_that_fill_most_of_a_grid_are_blanks(files):
    reading = files.read(sparse([9, 7, 10, 6, 8, 2, 5]))
    assert (len(reading.ratings), reading.ratings.scale) == (27, (1, 10))
    assert any('0 was read as "not rated"' in note.text and note.matters for note in reading.provenance.notes)


def test_zeros_that_low_marks_lead_down_to_are_still_asked_about(files):
    assert "Does 0 mean" in str(files.refusal(sparse([1, 1, 2, 1, 5, 1, 3])))


def test_zeros_in_a_collection_are_what_is_yet_to_be_rated(text):
    titles = [f"{title} {part}" for title in LANDS for part in ("Quest", "Saga", "Wars")]
    stars = [0 if n % 3 == 0 else 6 + n % 5 for n in range(36)]
    assert len(text.read(dump(["Title", "Rating"], titles, stars)).ratings) == 24


# Grids whose headers are in an unknown language.


def test_a_column_of_places_is_known_by_the_totals_that_it_follows(files):
    rows = grid("Name", CRITICS, MANY, 1, 10)
    totals = [sum(row[1:]) for row in rows[1:]]
    places = [1 + sum(other > total for other in totals) for total in totals]
    assert files.ratings(with_column(rows, "Koht", places)) == files.ratings(rows)


def test_what_follows_an_unlabelled_average_is_asked_about(text):
    rows = grid("Name", CRITICS, MANY)
    rows = with_column(rows, "Keskmine", [round(mean(row[1:]), 2) for row in rows[1:]])
    assert offered(text.refusal(with_column(rows, "Preemia", STARS)))[0] == {"ignore": ("Preemia",)}


def test_a_leading_code_of_1_and_2_is_asked_about(text):
    rows = grid("Name", CRITICS, MANY, 2, 5)
    rows = [
        [row[0], code, *row[1:]] for row, code in zip(rows, ["Sugu", 1, 2, 2, 1, 2, 1, 1, 2], strict=True)
    ]
    assert offered(text.refusal(rows))[0] == {"ignore": ("Sugu",)}


@pytest.mark.parametrize("corner", ["", "Name"])
def test_people_beside_numbered_columns_may_be_contestants(text, corner):
    rows = grid(corner, ["Emma", "Frank", "Grace", "Henry"], [f"Kohtunik {n}" for n in (1, 2, 3)])
    assert {choice["layout"] for choice in offered(text.refusal(rows))} == {"wide", "transposed"}


def test_further_steps_are_not_offered_as_ways_to_say_not_rated(text):
    rows = grid("Name", [f"{land} {number}" for land in LANDS for number in "ABCD"], MANY, 1, 10)
    for row, stray in zip(rows[1:], [11, 12, 13] * 3, strict=False):
        row[5] = stray
    assert not [choice for choice in offered(text.refusal(rows)) if "missing" in choice]


def test_a_few_dozen_higher_marks_are_offered_their_scale(text):
    rows = grid("Name", [f"{land} {number}" for land in LANDS for number in "ABCD"], MANY)
    for number, stray in enumerate([6, 8, 10] * 4, 1):
        rows[number][number % 9 + 1] = stray
    assert {"scale": (1, 10)} in offered(text.refusal(rows))


def test_shares_of_an_audience_are_asked_about(text):
    rows = [[f"Show {n}", f"{n % 4}.{n}%", f"{n % 3}.{n}%"] for n in range(40)]
    assert "under 10 out of 100" in str(text.refusal([["Program Name", "Live", "PVR"], *rows], layout="wide"))


def test_a_slug_for_each_of_many_titles_names_no_critic(text):
    titles = [f"{land} {part}" for land in LANDS for part in MANY]
    slugs = [title.lower().replace(" ", "-") for title in titles]
    rows = dump(["slug", "title", "rating"], slugs, titles, marks(len(titles), 1, 5))
    assert text.read(rows).ratings.critics == ["ratings"]


def test_a_title_and_its_catalogue_number_are_one_reading(text):
    books = [(9000 + n, title) for n, title in enumerate([*MANY, MANY[0]])]
    pairs = list(product(range(500, 520), books))
    rows = [[user, *book, mark] for (user, book), mark in zip(pairs, marks(200, 1, 5), strict=True)]
    assert len(text.read([["User.ID", "ISBN", "Book.Title", "Book.Rating"], *rows]).ratings) == 200

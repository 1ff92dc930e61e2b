"""How clubs and contests lay out their own sheets."""

from statistics import mean

import pytest

import gbe_excel
from gbe_excel.options import Options
from tests.reading.files import CRITICS, ratings_of, with_column, write_book
from tests.reading.test_dressed import is_reached
from tests.reading.test_evidence import marks, offered
from tests.reading.test_field import GUESTS, LANDS, MANY, STARS, dump, grid, listed

MEMBERS = GUESTS[:5]


def club(low=1, high=10):
    return grid("Film", MANY[:8], MEMBERS, low, high)


def cells_of(rows):
    return {
        (critic, row[0]): mark for row in rows[1:] for critic, mark in zip(rows[0][1:], row[1:], strict=True)
    }


def averaged(rows, header="Average"):
    return with_column(rows, header, [round(mean(row[1:]), 1) for row in rows[1:]])


@pytest.mark.parametrize("header", ["Average", "Keskmine"])
@pytest.mark.parametrize("place", [1, 6])
def test_a_column_that_the_average_leaves_out_may_be_a_detail_or_a_new_member(files, header, place):
    rows = with_column(averaged(club(), header), "Oona", [7, 3, 9, 6, 8, 4, 10, 5], place)
    assert offered(files.refusal(rows)) == [{"ignore": ("Oona",)}, {"include": ("Oona",)}]


def test_a_second_sign_settles_it(files):
    reading = files.read(with_column(averaged(club()), "Alk.", [4.9, 3.8, 5.2, 4.4, 6.1, 4.7, 5.3, 7.2], 1))
    assert ratings_of(reading) == cells_of(club())
    assert any("leave it out" in note.text and note.matters for note in reading.provenance.notes)


def test_averages_by_season_are_no_films(files):
    head, *body = club()
    rows = [head]
    for season, films in (("Spring", body[:4]), ("Summer", body[4:])):
        rows += [*films, [season, *(round(mean(given), 1) for given in list(zip(*films, strict=True))[1:])]]
    assert files.ratings(rows) == cells_of(club())


def test_a_film_that_got_only_0_and_1_is_not_dropped_unasked(files):
    rows = with_column(grid("Member", CRITICS, MANY, 3, 10), "Cats (2019)", [0, 0, 1, 1, 1, 1, 1, 1])
    assert {"include": ("Cats (2019)",)} in offered(files.refusal(rows))


@pytest.mark.parametrize("place", [1, 7])
def test_a_member_who_joined_late_counts_on_either_side(files, place):
    rows = with_column(averaged(club()), "Oona", [None] * 5 + STARS[:3], place)
    assert len(files.ratings(rows)) == 43


def test_a_school_grade_does_not_pass_for_one_persons_ratings(files):
    rows = with_column(club(60, 100), "Grade", [6, 7, 8, 6, 7, 8, 7, 6], 1)
    assert is_reached(cells_of(club(60, 100)), files.save(rows), Options(), 2)


def under_names(criteria, values):
    """Each member's name once, above the same criteria."""
    names = [cell for name in MEMBERS for cell in [name] + [None] * (len(criteria) - 1)]
    body = [[row[0], *(x for mark in row[1:] for x in values(mark))] for row in club(60, 100)[1:]]
    return [["Team", *names], [None, *criteria * len(MEMBERS)], *body]


def test_ranks_beside_scores_do_not_push_the_scores_off_the_scale(files):
    reading = files.settled(under_names(["Score", "Rank"], lambda mark: (mark, 1 + (100 - mark) // 6)))
    assert ratings_of(reading) == cells_of(club(60, 100))


def test_each_judges_totals_are_offered_first(files):
    rows = under_names(
        ["Taste", "Look", "Total"], lambda mark: (mark % 7 + 1, mark % 5 + 1, mark % 7 + mark % 5 + 2)
    )
    rows = with_column(rows, "Grand total", [None, *(sum(row[3::3]) for row in rows[2:])])
    assert offered(files.refusal(rows))[0]["include"] == tuple(f"{name} Total" for name in MEMBERS)


def test_the_score_of_a_game_is_not_taken_for_the_rating_unasked(text):
    rows = listed(["Player", "Game", "Score"], MEMBERS, MANY, 20, 95)
    rows = with_column(rows, "Enjoyment", marks(len(rows) + 4, 4, 10)[5:])
    assert ("Player", "Game", "Enjoyment") in [
        choice.get("columns") for choice in offered(text.refusal(rows))
    ]


def test_the_thing_of_each_meeting_is_rated_and_not_its_date(text):
    rows = listed(["Taster", "Jook", "Rating"], MEMBERS, MANY)
    rows = with_column(rows, "Päev", [f"2024-0{MANY.index(row[1]) + 1}-15" for row in rows[1:]], 0)
    assert text.read(rows).ratings.movies == MANY


@pytest.mark.parametrize("headers", [["Read by", "Title"], ["Your name", "Who are you evaluating?"]])
def test_headers_that_name_a_side_in_a_phrase(text, headers):
    rows = [[movie, critic, mark] for critic, movie, mark in listed([*headers, "Stars"], MEMBERS, LANDS)]
    assert text.read(rows).ratings.critics == MEMBERS


def test_countries_keep_their_names_as_what_is_rated(files):
    rows = with_column(grid("Country", LANDS[:6], CRITICS), "Running order", range(1, 7), 0)
    assert files.read(rows, layout="transposed").ratings.movies == LANDS[:6]


def test_a_row_of_weights_can_be_left_out(files):
    weights, rows = [0.4, 0.2, 0.2, 0.1, 0.1], club()
    weighted = [round(sum(map(float.__mul__, weights, map(float, row[1:]))), 2) for row in rows[1:]]
    rows = [*with_column(rows, "Weighted", weighted), ["Weight", *weights, None]]
    assert files.ratings(rows, ignore=["Weight"]) == cells_of(club())


def test_marks_that_reach_twenty_are_out_of_twenty(files):
    assert files.read(club(8, 20)).ratings.scale == (1, 20)


def test_a_last_movie_that_everyone_gave_a_one_is_not_dropped_unasked(text):
    rows = grid("Name", [f"{land} {part}" for land in LANDS for part in "AB"], MANY)
    assert {"include": ("Cats",)} in offered(text.refusal(with_column(rows, "Cats", [1] * 24)))


def test_a_critic_who_is_always_neutral_is_no_count_of_blanks(text):
    rows = grid("Critic", LANDS, [f"Clip {number}" for number in range(27)], -2, 2)
    rows.append(["Pat", 1, -1, *[0] * 25])
    assert len(text.read(rows).ratings.critics) == 13


def test_a_running_index_is_not_taken_for_the_movies_unasked(text):
    rows = [["subject", "index", "clip", "rating"]]
    for critic in range(1, 7):
        rows += [[critic, n + 1, LANDS[(n + critic) % 4], (n * critic) % 5 + 1] for n in range(12)]
    assert offered(text.refusal(rows))[0]["columns"] == ("subject", "clip", "rating")


# Columns and rows beside the marks.


@pytest.mark.parametrize(
    ("header", "values", "low", "high", "step"),
    [
        ("Kaart", [4.5, 4.2, 3.9, 4.4, 4.1, 3.7, 4.6, 4.3], 2, 10, 0.5),
        ("Sait", [64, 82, 71, 58, 77, 69, 83, 91], 2, 10, 10),
        ("Turvas", [3, 3, 1, 5, 2, 4, 1, 2], 5, 10, 1),
        ("x1", [0.1, 1, 0.9, 0, 0.2, 1, 0.99, 0], 1, 5, 1),
        ("Prezzo margherita", [7, 7, 6, 8, 9, 6, 7, 8], 4, 10, 1),
        ("Sponsor API bonus", [None, 2, None, 1, None, 2, None, 3], 1, 5, 1),
    ],
)
def test_a_first_column_of_another_kind_is_no_critic_unasked(text, header, values, low, high, step):
    head, *body = club(low, high)
    rows = with_column(
        [head, *([row[0], *(mark * step for mark in row[1:])] for row in body)], header, values, 1
    )
    assert offered(text.refusal(rows))[0] == {"ignore": (header,)}


@pytest.mark.parametrize("films", [MANY[:8], [*MANY, *LANDS]])
def test_a_count_that_never_changes_is_asked_about(files, films):
    rows = with_column(grid("Film", films, MEMBERS, 1, 10), "# present", [5] * len(films))
    assert offered(files.refusal(rows))[0] == {"ignore": ("# present",)}


def test_extremes_amid_the_statistics_are_asked_about(files):
    rows = club()
    columns = list(zip(*rows[1:], strict=True))[1:]
    figures = {"Mean": lambda marks: round(mean(marks), 2), "Harshest": min, "Kindest": max, "Rated": len}
    below = [[label, *map(figure, columns)] for label, figure in figures.items()]
    assert ratings_of(files.settled([*rows, [], *below])) == cells_of(rows)


@pytest.mark.parametrize(
    ("row", "place"),
    [(["Barème", *[20] * 5], 1), (["Pass mark", *[10] * 5], 9), (["EXAMPLE: Up", 12, 9, 14, 15, 11], 1)],
)
def test_a_row_that_guides_the_judges_is_asked_about(files, row, place):
    rows = club(8, 20)
    rows.insert(place, row)
    assert offered(files.refusal(rows))[0] == {"ignore": (row[0],)}


def test_a_row_that_numbers_the_columns_is_asked_about(text):
    head, *body = club(60, 100)
    assert "only numbers the columns" in str(text.refusal([head, [1, 2, 3, 4, 5, 6], *body]))


def test_an_agreed_mark_in_any_language_is_asked_about(text):
    firsts, seconds = marks(24, 40, 90)[:12], marks(24, 40, 90)[12:]
    agreed = [(first + second + 1) // 2 for first, second in zip(firsts, seconds, strict=True)]
    rows = dump(["Title", "Kaido", "Merle", "Lõplik"], LANDS, firsts, seconds, agreed)
    assert offered(text.refusal(rows))[0] == {"ignore": ("Lõplik",)}


def test_the_event_overall_is_no_pitch(text):
    rows = grid("Your name", CRITICS, [f"Rate each pitch [{land}]" for land in LANDS[:4]])
    header = "How would you rate the event overall?"
    assert offered(text.refusal(with_column(rows, header, STARS)))[0] == {"ignore": (header,)}


# People who are judged.

PUPILS = ["Maria Lopez", "Tom Becker", "Anna Khan", "Liam Byrne", "Sara Nair", "Wei Zhang"]


@pytest.mark.parametrize(
    ("corner", "across", "is_added"),
    [
        ("Student", ["First marker", "Second marker"], False),
        ("Student", ["Mr Hill", "Ms Reed", "Mrs Shah"], False),
        ("Name", ["Karen", "Dev", "Miguel"], False),
        ("Deelnemer", ["Juf Ans", "Meester Kees", "Juf Mieke"], True),
    ],
)
def test_people_in_rows_may_be_the_ones_who_got_the_marks(text, corner, across, is_added):
    rows = grid(corner, PUPILS, across, 4, 10)
    rows = with_column(rows, "Total", [sum(row[1:]) for row in rows[1:]]) if is_added else rows
    assert offered(text.refusal(rows))[0] == {"layout": "transposed"}


def test_numbered_judges_need_no_question_beside_people(files):
    reading = files.read(grid("Contestant", PUPILS, ["Judge 1", "Judge 2", "Judge 3"]))
    assert reading.ratings.movies == PUPILS


def test_artists_in_a_collection_are_not_its_critics_unasked(text):
    artists = [PUPILS[number % 3].split() for number in range(8)]
    rows = dump(
        ["First Name", "Last Name", "Title", "Release_Date", "Rating"],
        *zip(*artists, strict=True),
        MANY[:8],
        range(1990, 1998),
        STARS,
    )
    assert offered(text.refusal(rows))[0]["columns"][0] == "-"


def test_rows_that_name_their_own_reviewers_are_refused(text):
    rows = dump(
        ["Abstract", "Reviewer 1", "Score 1", "Reviewer 2", "Score 2"],
        MANY[:8],
        GUESTS,
        STARS,
        GUESTS[::-1],
        STARS[::-1],
    )
    assert "Each row names its own critics" in str(text.refusal(rows))


# Tables side by side.


def side_by_side(*tables):
    return [[cell for part in parts for cell in (*part, None)] for parts in zip(*tables, strict=True)]


def seasons():
    rows = grid("Film", LANDS, MEMBERS)
    return rows, [[rows[0], *rows[start : start + 3]] for start in range(1, 13, 3)]


def test_seasons_side_by_side_are_one_table(files):
    rows, tables = seasons()
    assert files.ratings(side_by_side(*tables)) == cells_of(rows)


def test_seasons_in_two_rows_of_two_are_one_table(files):
    rows, tables = seasons()
    assert files.ratings([*side_by_side(*tables[:2]), [], *side_by_side(*tables[2:])]) == cells_of(rows)


def test_the_same_films_beside_the_table_are_asked_about(files):
    rows = side_by_side(club(), club(2, 9))
    assert offered(files.refusal(rows))[::2] == [{"combine": True, "repeats": "average"}, {"range": "A1:F9"}]


def test_a_copy_beside_the_table_is_skipped_with_a_note(files):
    reading = files.read(side_by_side(club(), club()))
    assert ratings_of(reading) == cells_of(club())
    assert [note.cell for note in reading.provenance.notes if note.kind == "Skipped cells"] == ["H1:M9"]


# A shelf, from month to month.


@pytest.mark.filterwarnings("ignore::gbe_excel.ReadingWarning")
@pytest.mark.parametrize("again", ["refresh", "like", "scale"])
def test_zeros_on_a_shelf_stay_unrated(tmp_path, again):
    rows = dump(["Title", "My Rating"], MANY[:8], [4, 0, 5, 3, 0, 1, 5, 3])
    source = write_book(tmp_path / "shelf.xlsx", {"Books": rows})
    kept = gbe_excel.augment(source, keep_workbook=True).output
    options = {"refresh": {}, "like": {"like": kept}, "scale": {"scale": (1, 5)}}[again]
    assert gbe_excel.augment(kept if again == "refresh" else source, **options).as_dict()["ratings"] == 6

"""Where the table is."""

import pytest

from tests.reading.files import (
    CRITICS,
    MOVIES,
    RATINGS,
    TIMES,
    by_row,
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
CENTRED = [[name, *(value and round(value - 3.43, 2) for value in row)] for name, *row in BODY]
FILLED = [[name, *(value or 3 for value in row)] for name, *row in BODY]
LEGEND = [[1, "Poor"], [2, "Fair"], [3, "Good"], [4, "Very good"], [5, "Excellent"]]


def beside(left, right):
    width = max(map(len, left))
    height = max(len(left), len(right))
    left, right = ([*rows, *[[]] * (height - len(rows))] for rows in (left, right))
    return [
        [*first, *[None] * (width + 1 - len(first)), *second]
        for first, second in zip(left, right, strict=True)
    ]


SURROUNDINGS = {
    "titles": [["Film night"], ["Scores out of 5"], [], *wide()],
    "title touching the header": [["Film night", None, None, None, None], *wide()],
    "export details": [["Exported", "2026-03-02"], ["Respondents", 8], ["Year", 2026], [], *wide()],
    "legend above": [["Score", "Meaning"], *LEGEND, [], *wide()],
    "far corner": [[], [], [], *([None, None, None, *row] for row in wide())],
    "empty rows inside": [HEADER, [], *BODY[:3], [], [], *BODY[3:7], [], BODY[7]],
    "double spaced": [row for filled in wide() for row in (filled, [])],
    "empty column inside": with_column(wide(), None, [None], at=3),
    "empty column after the names": with_column(wide(), None, [None], at=1),
    "footnote": [*wide(), [], ["Thanks"]],
    "footnote touching": [*wide(), ["Blank means that it was not seen."]],
    "footnote among the ratings": [*wide(), [], [None, None, "Collected in March"]],
    "code fence": [["```csv"], *wide(), ["```"]],
    "legend below": [*wide(), [], *LEGEND],
    "legend below, words first": [*wide(), [], *(row[::-1] for row in LEGEND)],
    "workings below": [*wide(), [], ["Ines on Dune", 4.37], ["Bao on Barbie", 3.41]],
    "centred table below": [*wide(), [], ["Centred"], HEADER, *CENTRED],
    "filled table below": [*wide(), [], HEADER, *FILLED],
    "filled table touching": [*wide(), HEADER, *FILLED],
    "filled table without header": [*wide(), [], ["Filled"], *FILLED],
    "other table below": [*wide(), [], ["Movie", "Stars"], ["Frozen", 3], ["Dune", 4]],
    "header repeated": [HEADER, *BODY[:4], HEADER, *BODY[4:]],
    "second class below": [HEADER, *BODY[:4], [], HEADER, *BODY[4:]],
    "legend to the right": beside(wide(), LEGEND),
    "legend to the left": beside(LEGEND[:3], wide()),
    "table to the right": beside(wide(), [HEADER, *FILLED]),
    "averages to the right": beside(wide(), [["Movie", "Stars"], ["Frozen", 3], ["Dune", 4]]),
    "groups above the header": [["Who", "Old", None, "New", None], *wide()],
    "groups filled across": [["Person", "Old", "Old", "New", "New"], *wide()],
    "numbers above the header": [[None, 1, 2, 3, 4], *wide()],
    "codes above the header": [[None, "Movie 1", "Movie 2", "Movie 3", "Movie 4"], *wide()],
    "years below the header": [HEADER, ["Year", 2013, 2021, 2023, 1975], *BODY],
    "genres below the header": [HEADER, ["Genre", "Family", "Sci-fi", "Comedy", "Horror"], *BODY],
    "units below the header": [HEADER, [None, *["(1-5)"] * 4], *BODY],
    "dashes below the header": [HEADER, [None, *["-"] * 4], *BODY],
    "directors at the foot": [*wide(), ["Director", "Lee", "Villeneuve", "Gerwig", "Spielberg"]],
    "name of the rows below the header": [["Movie", *MOVIES], ["Critic"], *BODY],
    "ruled like Markdown": [HEADER, ["---"] * 5, *BODY],
    "title with a note beside it": [["Our movie ratings", None, None, "On a scale of five"], *wide()],
    "blank corner": wide(corner=None),
    "long with titles": [["Film night"], [], *long()],
    "long with gaps": [*long()[:5], [], *long()[5:], [], ["Collected in March"]],
    "long with groups above": [["Details", None, "Values"], *long()],
    "long files joined": [*long()[:9], long()[0], *long()[9:]],
    "long with a pivot beside it": beside(long(), wide()[:4]),
    "transposed with titles": [["Book club"], [], *transposed(), [], ["Next: Alien"]],
}


@pytest.mark.parametrize("rows", SURROUNDINGS.values(), ids=SURROUNDINGS)
def test_the_table_is_found_among_its_surroundings(files, rows):
    reading = files.read(rows)
    assert ratings_of(reading) == RATINGS
    assert (reading.ratings.critics, sorted(reading.ratings.movies)) == (CRITICS, sorted(MOVIES))


def test_a_second_year_with_the_same_months_goes_on(files):
    header, *rows = with_column(transposed(), "Month", ["Jan", "Feb"], 0)
    assert files.ratings([header, *rows[:2], [], header, *rows[2:]]) == RATINGS


def test_a_further_table_is_noted_with_its_cells(files):
    reading = files.read(SURROUNDINGS["filled table below"])
    assert [note.cell for note in reading.provenance.notes if note.matters] == ["A11:E19"]


def test_without_a_header_columns_go_by_letter(files):
    assert "the rows, or the columns?" in str(files.refusal(BODY))
    reading = files.read(BODY, layout="wide")
    assert ratings_of(reading) == renamed(movies=[f"Column {letter}" for letter in "BCDE"])
    assert notes_of(reading, "No header")


def test_a_bare_block_of_ratings(files):
    reading = files.read([row[1:] for row in BODY])
    assert sorted(reading.ratings.values) == sorted(RATINGS.values())


@pytest.mark.parametrize("corner", ["userId", None])
@pytest.mark.parametrize("movies", [[1, 2, 3, 4], [1917, 300, 2012, 42], [9, 42, "Up", 21]])
def test_movies_named_by_numbers(files, corner, movies):
    assert ratings_of(files.settled([[corner, *movies], *BODY])) == renamed(movies=list(map(str, movies)))


def test_surveymonkey_export(files):
    first = ["Respondent ID", "Collector ID", "Start Date", "IP Address", "Custom Data 1", "Your name"]
    rows = [
        [*first, "How would you rate these?", None, None, None, "How old are you?"],
        [*[None] * 5, "Open-Ended Response", *MOVIES, "Response"],
        *([1180 + n, 77, TIMES[n], f"10.0.0.{n}", None, *row, 1 + n % 4] for n, row in enumerate(BODY)),
    ]
    assert files.ratings(rows) == RATINGS


def test_a_surveymonkey_question_about_something_else(files):
    rows = [
        ["Name", "Please rate these movies.", None, None, None, "Please rate these genres.", None],
        [None, *MOVIES, "Action", "Comedy"],
        *([*row, 4, 1 + n % 3] for n, row in enumerate(BODY)),
    ]
    assert files.ratings(rows, **files.refusal(rows).problems[0].choices[0].options) == RATINGS


def test_a_row_above_the_header_is_not_passed_on(files):
    reading = files.read([["Exported by", "secret@example.org"], *wide()])
    assert ratings_of(reading) == RATINGS
    assert "secret" not in everything_passed_on(reading)


def test_qualtrics_export(files):
    codes = ["StartDate", "Status", "Progress", "Duration (in seconds)", "Finished", "ResponseId"]
    codes += ["RecipientLastName", "RecipientFirstName", "LocationLatitude", "UserLanguage"]
    texts = ["Start Date", "Response Type", "Progress", "Duration (in seconds)", "Finished", "Response ID"]
    texts += ["Recipient Last Name", "Recipient First Name", "Location Latitude", "User Language"]
    rows = [
        [*codes, *(f"Q1_{number}" for number in range(1, 5))],
        [*texts, *(f"Please rate the following movies. - {movie}" for movie in MOVIES)],
        [f'{{"ImportId":"QID{number}"}}' for number in range(14)],
        *(
            [TIMES[n], 0, 100, 31 + 9 * n, 1, f"R_{n}x", None, None, 40.71 + n, "EN", *row[1:]]
            for n, row in enumerate(BODY)
        ),
    ]
    assert files.ratings(rows) == renamed([f"R_{n}x" for n in range(8)])


def test_microsoft_forms_export(files):
    header = ["ID", "Start time", "Completion time", "Email", "Name", "Total points", "Last modified time"]
    rows = [
        [*header, *MOVIES, "Points - Jaws", "Feedback - Jaws"],
        *([n + 1, TIMES[n], TIMES[n], "anonymous", None, None, None, *row[1:]] for n, row in enumerate(BODY)),
    ]
    reading = files.read(rows)
    assert ratings_of(reading) == renamed([str(n + 1) for n in range(8)])
    assert reading.ratings.movies == MOVIES


@pytest.mark.parametrize("row", [["Ivo", "wow", "meh", "so good", "yuck"], ["Ivo", None, "4r", None, None]])
@pytest.mark.parametrize("at", [1, 4, 9])
def test_a_critic_who_wrote_words_does_not_end_the_table(files, row, at):
    assert f"C{at + 1}" in files.refusal([*wide()[:at], row, *wide()[at:]]).problems[0].cells


def test_a_slip_after_a_gap_does_not_end_the_table(files):
    rows = [*wide()[:4], [], ["Ivo", None, "wow"], *wide()[4:]]
    assert files.refusal(rows).problems[0].cells == ("C6",)


def test_a_slip_in_a_long_table_is_not_taken_for_its_header(files):
    assert files.refusal(with_cell(long()[1:], "C4", "wow")).problems[0].cells == ("C4",)


@pytest.mark.parametrize("cells", ["A11:E19", "$a$11:$e$19", "E19:A11"])
def test_a_range_picks_another_table(files, cells):
    assert len(files.ratings(SURROUNDINGS["filled table below"], range=cells)) == 32


def test_a_range_of_whole_columns(files):
    assert files.ratings(wide(), range="B:E") == by_row()


@pytest.mark.parametrize(("cells", "said"), [("here", "not a range"), ("X1:Z9", "no ratings")])
def test_a_wrong_range(files, cells, said):
    assert said in str(files.refusal(wide(), range=cells))

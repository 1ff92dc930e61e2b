"""Whatever is typed, the workbook either follows or says that it cannot."""

from dataclasses import replace
from functools import lru_cache
from statistics import mean

import openpyxl
import pytest
from openpyxl.utils import get_column_letter

import gbe_excel
from tests.engines import ENGINES, cell_values, recalculate, without_charts
from tests.workbook.reference import Survey, mismatches, overall_check
from tests.workbook.surveys import AWKWARD_NAMES, survey_with_taste, write

SAMPLE = Survey.sample()


def changed(ratings=None, critics=None, movies=None, **settings):
    """The sample with some ratings and names replaced; None clears one."""
    survey = replace(SAMPLE, **settings)
    for axis, (key, names) in enumerate((("critics", critics or {}), ("movies", movies or {}))):
        old = dict(enumerate(getattr(survey, key))) | names
        setattr(survey, key, [old.get(place) for place in range(max(old) + 1)])
        survey.ratings = {pair: r for pair, r in survey.ratings.items() if old[pair[axis]] is not None}
    survey.ratings = {pair: r for pair, r in (survey.ratings | (ratings or {})).items() if r is not None}
    return survey


def reversed_rows():
    ratings = {(15 - u, i): rating for (u, i), rating in SAMPLE.ratings.items()}
    return replace(SAMPLE, critics=SAMPLE.critics[::-1], ratings=ratings, pair=(7, 4))


FOLLOWED = {
    "change a rating": changed({(8, 2): 5}),
    "swap two ratings": changed({(1, 0): 5, (1, 1): 4}),
    "delete a critic's only rating": changed({(7, 5): None}),
    "fill in a blank": changed({(8, 4): 3.5}),
    "sort the rows": reversed_rows(),
    "new critic": changed({(16, 0): 2, (16, 3): 5}, critics={16: "Zoë"}, pair=(16, 1)),
    "new movie": changed({(0, 6): 5, (1, 6): 5}, movies={6: "M*A*S*H"}, pair=(8, 6)),
    "new names after a gap": changed({(19, 8): 1}, critics={19: "=1+1"}, movies={8: "007"}, pair=(19, 8)),
    "the whole room": changed(
        {(16 + n, 6 + n): 1 + n % 5 for n in range(20)},
        critics=dict(enumerate(AWKWARD_NAMES[:20], 16)),
        movies=dict(enumerate(AWKWARD_NAMES[:20], 6)),
        pair=(17, 7),
    ),
    "clear a critic and a movie": changed(critics={2: None}, movies={1: None}),
    "damping": changed(damping=(2, 3.5)),
    "scale": changed(scale=(0, 10)),
    "fewest ratings and the flag": changed(fewest=11, few_below=8),
    "harshness damping": changed(harshness_damping=0.5),
    **{f"ranked by {order}": changed(order=order, fewest=10) for order in ("average", "spread", "count")},
    "a new movie that a few rate as they always do": changed(
        {(0, 6): 4, (2, 6): 5, (7, 6): 4}, movies={6: "Up"}
    ),
    "another pair on Explain": changed(pair=(1, 1)),
}
# sheet, cell, what is typed, what the overall check must then say
REPORTED = {
    "text among the ratings": ("MovieRatings", "C2", "four", "text among the ratings"),
    "a column of notes": ("MovieRatings", "H2", "owes dues", "To keep a column of notes, save"),
    "a rating off the scale": ("MovieRatings", "C2", 44, "off the scale"),
    "a scale that leaves ratings out": ("Summary", "B20", 4, "off the scale"),
    "a critic below the room": ("MovieRatings", "A38", "Late", "run the tool on this file again"),
    "a rating far beyond the room": ("MovieRatings", "BZ300", 3, "run the tool on this file again"),
    "negative damping": ("Summary", "B21", -1, "setting"),
    "text for a setting": ("Summary", "B19", "one", "setting"),
    "an estimate typed over": ("Predictions", "F10", 3, "on Predictions"),
    "a rating typed over": ("Predictions", "B10", 3, "on Predictions"),
    "a bias typed over": ("Biases", "G15", 0, "Biases was changed"),
    "a count typed over": ("Biases", "C15", 9, "counts or totals on Biases"),
    "a total typed over": ("Biases", "N7", 9, "counts or totals on Biases"),
    "a pair typed over": ("Details", "H5", 1, "changed on Details"),
    "a name typed over": ("Predictions", "A10", "Someone", "on Predictions"),
    "a pick typed over": ("Recommendations", "C6", "Frozen", "on Recommendations was typed over"),
    "a pick's estimate typed over": ("Recommendations", "G6", 5, "on Recommendations was typed over"),
    "a pick where there was none": ("Recommendations", "F7", "Frozen", "on Recommendations was typed over"),
    "a place typed over": ("Ranking", "B7", "Frozen", "on Ranking was typed over"),
    "a step typed over": ("Explain", "B11", 0, "on Explain was typed over"),
    "an average beside the ratings": ("MovieRatings", "H1", "average", "average, total or count"),
    "a total below the ratings": ("MovieRatings", "A19", "Total", "average, total or count"),
}


def worked_out(axis, title, figure):
    """A line of figures beside the ratings for axis 0, or below them for axis 1."""
    cells = [f"H{u + 2}" for u in range(16)] if axis == 0 else [f"{letter}18" for letter in "BCDEFG"]
    line = {cell: float(figure(SAMPLE.given(axis, place))) for place, cell in enumerate(cells)}
    return {"MovieRatings": line | {("H1", "A18")[axis]: title}}


WORKED_OUT = {
    "Avg rating": worked_out(0, "Avg rating", mean),
    "Moyenne": worked_out(0, "Moyenne", lambda given: round(mean(given), 1)),
    "no header": worked_out(0, None, mean),
    "Schnitt": worked_out(1, "Schnitt", lambda given: round(mean(given), 2)),
    "no name": worked_out(1, None, mean),
    "Vus": worked_out(0, "Vus", len),
}
OTHER = {
    "a space for a name": {"MovieRatings": {"A18": " "}},
    "two names swapped": {"MovieRatings": {"A10": "Parshu", "A11": "Param"}},
    "a rating under no name": {"MovieRatings": {"B18": 3}},
    "a number for a title": {"MovieRatings": {"H1": 1917, "H2": 5}, "Explain": {"B5": "1917"}},
    "an unknown name on Explain": {"Explain": {"B4": "Par*"}},
    "a name in another case": {"Explain": {"B4": "param"}},
}


def keystrokes(survey):
    grid = {}
    for u, critic in enumerate(survey.critics):
        grid[f"A{u + 2}"] = critic
        for i, movie in enumerate(survey.movies):
            letter = get_column_letter(i + 2)
            grid |= {f"{letter}1": movie, f"{letter}{u + 2}": survey.ratings.get((u, i))}
    settings = [*survey.scale, *survey.damping, survey.fewest, survey.few_below, survey.harshness_damping]
    return {
        "MovieRatings": grid,
        "Summary": {f"B{row}": value for row, value in enumerate(settings, 19)},
        "Ranking": {"C5": survey.order},
        "Explain": {"B4": survey.critics[survey.pair[0]], "B5": survey.movies[survey.pair[1]]},
    }


loaded = lru_cache(1)(openpyxl.load_workbook)


def type_into(source, sheets, target):
    book = loaded(source)
    typed = {book[name][address]: value for name, cells in sheets.items() for address, value in cells.items()}
    before = {cell: cell.value for cell in typed}
    for cell, value in typed.items():
        cell.value = value
        if isinstance(value, str):
            cell.data_type = "s"  # as in the text-formatted cells that take names
    book.save(target)
    for cell, value in before.items():
        cell.value = value
    return target


@pytest.fixture(scope="module")
def edited(tmp_path_factory):
    folder = tmp_path_factory.mktemp("edited")
    source = without_charts(write(SAMPLE, folder / "drawn.xlsx"), folder / "sample.xlsx")
    edits = {name: keystrokes(survey) for name, survey in FOLLOWED.items()} | OTHER | WORKED_OUT
    edits |= {name: {sheet: {cell: value}} for name, (sheet, cell, value, _) in REPORTED.items()}
    return {name: type_into(source, sheets, folder / f"{name}.xlsx") for name, sheets in edits.items()}


@pytest.fixture(scope="module", params=ENGINES)
def after(request, edited, tmp_path_factory):
    return dict(
        zip(edited, recalculate(request.param, edited.values(), tmp_path_factory.mktemp("run")), strict=True)
    )


@pytest.mark.parametrize("edit", FOLLOWED)
def test_every_sheet_follows(after, edit):
    assert mismatches(after[edit], FOLLOWED[edit]) == []
    assert overall_check(after[edit]).startswith("✓ All checks pass.")


@pytest.mark.parametrize("edit", FOLLOWED)
def test_the_measured_figures_say_when_the_ratings_have_changed(after, edit):
    mark = "✓" if FOLLOWED[edit].ratings == SAMPLE.ratings else "✗"
    assert after[edit]["Accuracy"][4, 1][0] == mark
    assert after[edit]["Summary"][14, 2].startswith("Before your edits") == (mark == "✗")


@pytest.mark.parametrize("edit", REPORTED)
def test_the_check_turns_red_and_names_the_cause(after, edit):
    message = overall_check(after[edit])
    assert message.startswith("✗")
    assert REPORTED[edit][-1] in message
    assert after[edit]["Predictions"][1, 1] == "✗ See Summary"
    assert after[edit]["Recommendations"][3, 1] == message


@pytest.mark.parametrize("edit", WORKED_OUT)
def test_a_worked_out_line_is_caught_by_its_values_and_skipped_by_the_next_run(edited, after, edit, tmp_path):
    assert "average, total or count" in overall_check(after[edit])
    again = gbe_excel.augment(edited[edit], output=tmp_path / "again.xlsx", baseline_only=True)
    assert mismatches(cell_values(again.output), SAMPLE) == []


def test_added_names_are_reported_as_outside_the_print_areas(after):
    assert "print areas" in overall_check(after["new critic"])
    assert "print areas" not in overall_check(after["change a rating"])


def test_a_rating_under_no_name_counts_under_its_row(after):
    assert mismatches(after["a rating under no name"], changed({(16, 0): 3}, critics={16: "Row 18"})) == []


def test_a_space_is_no_name(after):
    assert mismatches(after["a space for a name"], SAMPLE) == []
    assert overall_check(after["a space for a name"]) == "✓ All checks pass."


def test_swapped_names_make_the_fit_out_of_date(after):
    assert after["two names swapped"]["Accuracy"][4, 1].startswith("✗")


def test_a_title_typed_as_a_number_is_a_name(after):
    assert (
        mismatches(after["a number for a title"], changed({(0, 6): 5}, movies={6: "1917"}, pair=(8, 6))) == []
    )


def test_explain_reads_no_wildcard_and_says_when_a_name_is_unknown(after):
    explain = after["an unknown name on Explain"]["Explain"]
    assert explain[6, 2].startswith("No critic has this name")
    assert (14, 2) not in explain


def test_explain_takes_a_name_in_another_case(after):
    assert after["a name in another case"]["Explain"][14, 2] == pytest.approx(2.279859, abs=5e-7)


def test_the_personalized_estimate_stays_with_its_names(tmp_path):
    source = write(replace(survey_with_taste(), pair=(0, 0)), tmp_path / "taste.xlsx")
    edits = [
        {"MovieRatings": {"A2": "Critic 2", "A3": "Critic 1"}},
        {"MovieRatings": {"A62": "Zoë"}, "Explain": {"B4": "Zoë"}},
    ]
    edits.append({"Summary": {"B23": 45}})
    edited = [type_into(source, edit, tmp_path / f"edit {n}.xlsx") for n, edit in enumerate(edits)]
    swapped, added, stricter = recalculate("formualizer", edited, tmp_path)
    assert [stricter[sheet][4, 1][0] for sheet in ("Personalized", "Factors")] == ["✗", "✓"]
    assert swapped["Explain"][14, 3] == pytest.approx(cell_values(source)["Explain"][14, 3])
    assert [swapped[sheet][4, 1][0] for sheet in ("Personalized", "Factors")] == ["✗"] * 2
    assert "not on Factors" in added["Explain"][13, 5]


@pytest.mark.parametrize(
    "edit",
    [
        "the whole room",
        "damping",
        "scale",
        "fewest ratings and the flag",
        "harshness damping",
        "ranked by spread",
    ],
)
def test_an_edited_output_is_a_valid_input_and_keeps_its_settings(edited, edit, tmp_path):
    again = gbe_excel.augment(edited[edit], output=tmp_path / "again.xlsx")
    assert mismatches(cell_values(again.output), FOLLOWED[edit]) == []

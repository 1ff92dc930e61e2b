"""Every formula gives its cached value, and both are what an independent calculation gives."""

import re
import zipfile

import pytest

from gbe_excel.core.naming import Naming
from gbe_excel.core.nouns import Noun, Nouns
from tests.engines import (
    ENGINES,
    LibreOffice,
    cell_values,
    differences,
    needs_libreoffice,
    recalculate,
    rewrite,
)
from tests.workbook.reference import Survey, mismatches, overall_check
from tests.workbook.surveys import SURVEYS, content_of, save, survey_with_taste, write


@pytest.fixture(scope="module")
def books(tmp_path_factory):
    folder = tmp_path_factory.mktemp("books")
    books = {name: write(survey, folder / f"{name}.xlsx") for name, survey in SURVEYS.items()}
    books["taste"] = write(survey_with_taste(), folder / "taste.xlsx")
    books["baseline only"] = write(SURVEYS["sample"], folder / "baseline.xlsx", with_models=False)
    nouns = Nouns(Noun.parse('"wine" {judge}'), Noun.parse("entry"))
    taken = Naming(
        frozenset({"movieratings", "summary", "workings"}), frozenset({"mu", "ratings", "b_u", "lowest"})
    )
    books["own words"] = write(survey_with_taste(), folder / "words.xlsx", nouns=nouns)
    books["names taken"] = write(SURVEYS["sample"], folder / "taken.xlsx", naming=taken)
    books["planted"] = rewrite(
        books["sample"],
        folder / "planted.xlsx",
        lambda xml: xml.replace("MovieRatings!F10,MEDIAN(lowest,mu+", "MovieRatings!F10,MEDIAN(lowest,1+mu+"),
    )
    return books


@pytest.fixture(scope="module", params=ENGINES)
def recalculated(request, books, tmp_path_factory):
    return dict(
        zip(books, recalculate(request.param, books.values(), tmp_path_factory.mktemp("run")), strict=True)
    )


@pytest.mark.parametrize("name", SURVEYS)
def test_cached_values_match_the_reference(books, name):
    assert mismatches(cell_values(books[name]), SURVEYS[name]) == []


@pytest.mark.parametrize("name", [*SURVEYS, "taste", "baseline only", "own words", "names taken"])
def test_every_formula_recalculates_to_its_cached_value(books, recalculated, name):
    assert differences(cell_values(books[name]), recalculated[name]) == []
    assert next(iter(recalculated[name].values()))[5, 1] == "✓ All checks pass."


def test_params_estimate_for_pitch_perfect_2(recalculated):
    assert recalculated["sample"]["Predictions"][10, 6] == pytest.approx(2.279859, abs=5e-7)


def test_the_samples_scores_are_near_where_the_passes_lead(recalculated):
    ranking = recalculated["sample"]["Ranking"]
    scores = {ranking[row, 2]: ranking[row, 3] for row in range(7, 13)}
    limits = [4.356, 4.438, 3.760, 3.855, 2.861, 4.175]
    assert [scores[movie] for movie in SURVEYS["sample"].movies] == pytest.approx(limits, abs=0.0065)


def test_the_samples_findings(recalculated):
    summary = recalculated["sample"]["Summary"]
    assert [summary[row, 2] for row in range(9, 14)] == [
        "Deadpool scores 4.43, from 9 ratings. "
        "Too close to call: 4 other movies could be as good as the leader.",
        "PitchPerfect2 scores 2.86, from 7 ratings.",
        "Frozen has the widest spread: typically 1.35 from its average, over 11 ratings.",
        "Param rates 0.45 below the scores, over 4 ratings.",
        "Sreejaya rates 0.57 above the scores, over 6 ratings.",
    ]


def test_the_appeal_adds_up_to_the_score(recalculated):
    survey, ranking = SURVEYS["sample"], recalculated["sample"]["Ranking"]
    harshness, scores = survey.passes
    raters = [u for u in survey.places(0) if (u, 1) in survey.ratings]
    assert ranking[4, 18] == "Deadpool"
    assert [ranking[row, 17] for row in range(7, 16)] == [survey.critics[u] for u in raters]
    assert [ranking[row, 19] for row in range(7, 16)] == pytest.approx([-harshness[u] for u in raters])
    assert sum(ranking[row, 20] for row in range(7, 16)) / 9 == pytest.approx(scores[1])


def test_groups_that_share_no_critic_are_named(tmp_path):
    ratings = {(u, i): 1 + (u + i) % 5 for u in range(6) for i in range(4) if u // 3 == i // 2}
    survey = Survey(list("ABCDEF"), ["Up", "Heat", "Jaws", "Rope"], ratings)
    said = cell_values(write(survey, tmp_path / "groups.xlsx"))["Ranking"][4, 1]
    assert "2 groups that share no critic" in said
    assert all(movie in said for movie in survey.movies)


def test_a_checks_cached_value_is_computed(tmp_path):
    content = content_of(SURVEYS["sample"], with_models=False)
    content.model.critic_bias[8] += 0.01
    sheets = cell_values(save(content, tmp_path / "wrong.xlsx"))
    assert overall_check(sheets).startswith("✗ Check failed. A formula on Biases")
    assert sheets["Predictions"][1, 1] == "✗ See Summary"


@needs_libreoffice
def test_no_formula_counts_on_empty_text_being_an_error(books, tmp_path):
    """Google Sheets takes it as 0."""
    names = ["sample", "a critic who averages 0", "empty critics and movies", "taste"]
    office = LibreOffice(tmp_path, empty_text_is_zero=True)
    for name, path in zip(names, office.convert([books[name] for name in names], "xlsx"), strict=True):
        assert differences(cell_values(books[name]), cell_values(path)) == []


def test_taste_reaches_the_personalized_picks(recalculated):
    picks = recalculated["taste"]["Personalized"]
    firsts = [row for (row, column), value in picks.items() if column == 2 and value == 1]
    in_camp = [int(picks[row, 1].split()[1]) % 2 == int(picks[row, 3].split()[1]) % 2 for row in firsts]
    assert sum(in_camp) > 0.9 * len(firsts) > 0
    assert all(picks[row, 4] > 3.8 for row, is_in in zip(firsts, in_camp, strict=True) if is_in)


def test_a_planted_wrong_formula_is_caught_three_ways(books, recalculated):
    planted = recalculated["planted"]
    assert ("Predictions", (10, 6)) in [
        found[:2] for found in differences(cell_values(books["planted"]), planted)
    ]
    assert [found[:2] for found in mismatches(planted, SURVEYS["sample"])] == [("Predictions", (10, 6))]
    assert overall_check(planted).startswith("✗")


def test_the_users_own_words_replace_ours_in_every_cell_and_chart(books):
    archive = zipfile.ZipFile(books["own words"])
    charts = [
        archive.read(name).decode()
        for name in archive.namelist()
        if "/charts/" in name or "drawings/d" in name
    ]
    sheets = cell_values(books["own words"])
    del sheets["Summary"][61, 1]  # the record for the next run
    texts = [*charts, *(str(value) for cells in sheets.values() for value in cells.values())]
    assert [text[:99] for text in texts if re.search(r"(?i)\b(critic|movie)s?\b(?! \d)", text)] == [
        "Critic"
    ] * 2
    assert "Entries" in sheets["Summary"].values()

"""The answers that the terminal and the window lead with."""

from dataclasses import replace

import numpy as np
import pytest

import gbe_excel
from gbe_excel.core.nouns import Noun, Nouns
from gbe_excel.models.base import Model
from gbe_excel.output.digest import digest


def report_on(source, critic="critic", movie="movie", fewest=None):
    report = gbe_excel.augment(source, dry_run=True)
    provenance = replace(report.provenance, nouns=Nouns(Noun.parse(critic), Noun.parse(movie)))
    if fewest is not None:
        report.model.fewest = fewest
        report = replace(report, settings=replace(report.settings, fewest_to_recommend=fewest))
    return replace(report, provenance=provenance)


@pytest.fixture
def table(tmp_path):
    def save(*rows):
        (tmp_path / "a.csv").write_text("\n".join(["Critic,Up,Heat,Jaws", *rows]))
        return tmp_path / "a.csv"

    return save


def test_picks_say_whose_ratings_are_few(table):
    source = table("Al,3,,", "Bo,4,5,1", "Cy,5,,", "Di,2,,2", "Ed,4,4,2")
    answers = digest(report_on(source, "member", "film"))
    assert answers.columns[0].title == "Member"
    assert answers.rows[0] == ("Al", "Heat", "4.30", "4.30", "member has 1, film has 2")
    assert answers.rows[1] == ("Bo", "(has rated everything)")


def test_a_critic_without_a_pick_is_told_why(table):
    source = table("Al,3,,", "Bo,4,5,1", "Cy,5,,3", "Di,2,,2")
    rows = digest(report_on(source, fewest=2)).rows
    assert (rows[0][1], rows[2][1]) == ("Jaws", "(has rated every movie with 2 or more ratings)")


def test_without_any_pick_the_ranking_leads(table):
    answers = digest(report_on(table("Al,1,5,3", "Bo,1,5,3", "Cy,2,5,3")))
    assert [row[:2] for row in answers.rows] == [("1", "Heat"), ("2", "Jaws"), ("3", "Up")]
    assert answers.remarks == ("No critic gets a pick: each has rated everything.",)


def test_a_contest_leads_with_its_ranking(sample):
    answers = digest(report_on(sample, "judge", "entry"), most=2)
    assert answers.title.endswith("harsh and generous judges")
    assert [heading.title for heading in answers.columns][:3] == ["Place", "Entry", "Score"]
    assert [row[:3] for row in answers.rows] == [("1", "Deadpool", "4.43"), ("2", "CaptainAmerica", "4.35")]
    assert answers.remarks[0] == "And 4 more, on the Ranking sheet."
    assert answers.remarks[1].startswith("Too close to call: Deadpool, CaptainAmerica")
    assert answers.example.endswith("= 2.279859")


def test_an_entry_with_too_few_ratings_has_no_place(table):
    answers = digest(report_on(table("Al,3,,2", "Bo,4,5,1", "Cy,5,,3"), "judge", "entry", fewest=2))
    assert answers.rows[-1][:2] == ("", "Heat")
    assert "A place takes 2 or more ratings." in answers.remarks


def test_a_method_that_wins_gives_the_picks(sample):
    report = report_on(sample)
    model = report.model
    contrary = Model(model.ratings, 3, np.zeros(16), -model.movie_bias)
    answers = digest(replace(report, leading=contrary), most=1)
    assert "personalized" in answers.title
    assert answers.rows[0][:3] == ("Burton", "PitchPerfect2", "4.22")
    assert answers.remarks[0] == "And 15 more, on the Personalized sheet."
    assert answers.example.endswith("= 2.279859")

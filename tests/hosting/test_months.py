"""Month after month: `update`, `like`, and a club's three months from start to end."""

import os
import shutil
from dataclasses import replace
from datetime import date
from pathlib import Path

import openpyxl
import pytest
from openpyxl.comments import Comment

from gbe_excel import InputError, OutputError, fit
from gbe_excel.pipeline import earlier_result
from tests.engines import LibreOffice, cell_values, needs_libreoffice
from tests.hosting.hosts import augment, edit, faults, keep, named, notes_of, ratings_of, titles

CLUB = Path(__file__).parents[2] / "samples" / "FilmClub.xlsx"
MARCH = "Name,Age,Up,Heat,Jaws\nAnn,3,4,0,Wow\nBob,4,0,2,3\nCem,5,5,3,0\nDee,3,2,Wow,1\n"
APRIL = "Name,Dune,Up,Jaws,Age,Heat\nAnn,0,4,Wow,3,0\nBob,2,0,3,4,2\nEve,4,5,0,5,3\n"
ANSWERS = {"ignore": "Age", "missing": "0", "word": {"Wow": 5}}


def write(path, text):
    path.write_text(text)
    return path


def test_an_update_keeps_the_name_and_a_dated_backup(sample):
    path = augment(sample).output
    for ending in ("", " (2)"):
        before = edit(path, lambda book: book["MovieRatings"].cell(10, 6, 3)).read_bytes()
        report = augment(path, update=True)
        assert (report.output, report.backup.read_bytes()) == (path, before)
        assert report.backup.name == f"MovieRatings_predictions (backup {date.today()}){ending}.xlsx"
        assert report.as_dict()["backup"] == str(report.backup)
        assert cell_values(path)["Predictions"][10, 6] == 3
    assert augment(report.backup).output.name == "MovieRatings_predictions (2).xlsx"


def test_only_a_result_is_updated_and_only_under_its_name(sample):
    with pytest.raises(InputError, match="Only a result"):
        augment(sample, update=True)
    assert list(sample.parent.iterdir()) == [sample]
    with pytest.raises(InputError, match="own name"):
        augment(augment(sample).output, update=True, output=sample.with_name("other.xlsx"))


@pytest.mark.parametrize("sign", ["~${}", ".~lock.{}#", None], ids=["Excel", "LibreOffice", "Windows"])
def test_an_open_file_is_left_as_it_is_without_a_backup(sample, monkeypatch, sign):
    def locked(*_):
        raise PermissionError(13, "Access is denied")

    path = augment(sample).output
    if sign:
        path.with_name(sign.format(path.name)).touch()
    else:
        monkeypatch.setattr(Path, "replace", locked)
    before = {file: file.read_bytes() for file in path.parent.iterdir()}
    with pytest.raises(OutputError, match="is open in"):
        augment(path, update=True)
    assert {file: file.read_bytes() for file in path.parent.iterdir()} == before


def test_like_gives_the_answers_by_header_and_the_settings(tmp_path):
    march = augment(
        write(tmp_path / "March.csv", MARCH), **ANSWERS, damping=(2, 1), top=2, nouns=("member", "film")
    )
    april = write(tmp_path / "April.csv", APRIL)
    expected = ratings_of(augment(april, **ANSWERS))
    for earlier in (march.output, augment(march.output).output):
        report = augment(april, like=earlier)
        assert (ratings_of(report), replace(report.settings, appeal_movie="")) == (expected, march.settings)
        assert report.provenance.nouns == march.provenance.nouns
    assert augment(april, like=march.output, damping=(0, 0)).settings.critic_damping == 0
    assert fit(april, like=march.output).predict("Ann", "Dune") == report.model.predict("Ann", "Dune")


def test_like_asks_about_what_is_new_and_forgets_what_is_gone(tmp_path):
    march = augment(write(tmp_path / "March.csv", MARCH), **ANSWERS).output
    with pytest.raises(InputError, match="Meh"):
        augment(write(tmp_path / "April.csv", APRIL.replace("Bob,2", "Bob,Meh")), like=march)
    assert (
        len(ratings_of(augment(write(tmp_path / "May.csv", "Name,Up,Dune\nAnn,4,0\nBob,3,2\n"), like=march)))
        == 3
    )


def test_like_keeps_a_result_anonymous_unless_the_workbook_is_kept(sample):
    earlier = augment(sample, anonymous=True).output
    assert "Param" not in augment(sample, like=earlier).model.ratings.critics
    assert "Param" in keep(sample, like=earlier).model.ratings.critics


def test_like_needs_a_result(sample):
    for other, cause in (sample, "not a result"), (sample.with_name("absent.xlsx"), "no such file"):
        with pytest.raises(InputError, match=f"earlier result.*{cause}"):
            augment(sample, like=other)


def test_the_latest_result_of_a_source_is_found(sample):
    assert earlier_result(sample) is None
    older, newer = augment(sample).output, augment(sample).output
    augment(older, update=True)
    os.utime(older, (0, 0))
    shutil.copy(sample, sample.with_name("MovieRatings_predictions (3).xlsx"))
    assert earlier_result(sample) == earlier_result(sample.with_name("MovieRatings (1).csv")) == newer
    assert earlier_result(sample.with_name("Movie.xlsx")) is None


@needs_libreoffice
def test_three_months_of_a_club(tmp_path):
    office = LibreOffice(tmp_path)

    def live(path):
        book = openpyxl.load_workbook(path, data_only=True)
        return named(book, "overall_check").value[0], pytest.approx(named(book, "mu").value)

    def in_libreoffice(path, statements):
        office.edit(
            [(path, f'films = book.Sheets.getByName("Films")\n{statements}', tmp_path / "saved.xlsx")]
        )
        (tmp_path / "saved.xlsx").replace(path)

    # January: the sample is read unasked, and their columns stay out of the ratings.
    january = keep(shutil.copy(CLUB, tmp_path))
    path, ratings = january.output, ratings_of(january)
    assert (len(january.model.ratings.critics), len(january.model.ratings.movies)) == (8, 14)
    assert (titles(path)[:3], live(path)) == (["Films", "Rota", "Summary"], ("✓", january.model.mean))

    # February: a film and a changed mind, typed where they always have been, count at once.
    in_libreoffice(
        path,
        """films.getCellRangeByName("A18:E18").setDataArray(Array(Array("Blue Monday", 2001, "Grace", 2, 5)))
        films.getCellRangeByName("D4").Value = 2
        book.NamedRanges.getByName("movie_damping").ReferredCells.getCellByPosition(0, 0).Value = 2""",
    )
    ratings |= {("Amara", "Blue Monday"): 2, ("Bjorn", "Blue Monday"): 5}
    ratings["Amara", "The Lighthouse Keeper's Cat"] = 2
    assert live(path) == ("✓", sum(ratings.values()) / len(ratings))
    february = augment(path, update=True)
    assert (ratings_of(february), february.settings.movie_damping, notes_of(february)) == (ratings, 2, [])

    # March: a new member, a sheet of the treasurer's own, and a comment in the wrong place.
    in_libreoffice(
        path,
        """films.Columns.insertByIndex(6, 1)
        films.getCellRangeByName("G3:G5").setDataArray(Array(Array("Ivana"), Array(4), Array(3)))""",
    )

    def treasurer(book):
        book.create_sheet("Prizes")["A1"] = "=mu"
        book["Predictions"]["B2"].comment = Comment("Really?", "Hiro")

    edit(path, treasurer)
    in_libreoffice(path, "")
    march = augment(path, update=True)
    ratings |= {("Ivana", "The Lighthouse Keeper's Cat"): 4, ("Ivana", "Nine Trains to Lisbon"): 3}
    assert (ratings_of(march), march.settings) == (ratings, february.settings)
    assert notes_of(march) == ["Predictions!B2: A comment said: “Really?”"]
    assert titles(path) == [*titles(february.backup), "Prizes"]
    assert faults(path) <= faults(march.backup)
    in_libreoffice(path, "")
    values = cell_values(path)
    assert (live(path), values["Prizes"][1, 1]) == (("✓", march.model.mean), pytest.approx(march.model.mean))
    assert {"Split the room", 1962, "Amara"} <= set(values["Films"].values())
    assert len(list(tmp_path.glob("FilmClub*"))) == 4  # the source, the one result and two backups

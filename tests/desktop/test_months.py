"""What carries over from one run to the next: the kind of result, earlier answers, and recent files."""

import os
import time

import openpyxl
import pytest

from gbe_excel import pipeline
from gbe_excel.desktop import places
from gbe_excel.errors import OutputError
from gbe_excel.sample import SURVEY, write_sample


@pytest.fixture
def club(folder):
    write_sample(path := folder / "Club.xlsx")
    book = openpyxl.load_workbook(path)
    book.create_sheet("Dues").append(["Burton", "owes"])
    book.save(path)
    return path


def rate(path, cell, rating):
    book = openpyxl.load_workbook(path)
    book["MovieRatings"][cell] = rating
    book.save(path)
    os.utime(path, (time.time() + 2,) * 2)


def test_the_choice_of_a_copy_is_explained_and_remembered(open_window, club):
    first = open_window()
    assert "The copy holds everything" in first.words() and first.control("A separate").instate(["selected"])
    first.click("A copy of mine")
    first.close()

    app = open_window()
    assert app.control("A copy of mine").instate(["selected"])
    assert "it holds everything" in app.fill(club)
    assert "Dues" in openpyxl.load_workbook(club.with_name("Club_predictions.xlsx")).sheetnames


def test_next_month_takes_the_earlier_answers_and_says_so(app, folder):
    (source := folder / "club.csv").write_text(SURVEY)
    app.fill(source)
    app.click_in_table("Deadpool", "Skip")
    app.click("The lowest number is the best")
    app.click("Fill the blanks")

    source.write_text(SURVEY + "Zoe,1,2,3,4,5,\n")
    assert "answers and settings of club_predictions (2).xlsx" in app.fill(source)
    assert app.counts() == "17 critics, 5 movies, 56 ratings"

    app.click("Adjust")
    assert app.control("The lowest number").instate(["selected"])
    app.click("The lowest number")
    assert app.control("The lowest number").instate(["!selected"])
    app.click("Start afresh")
    assert app.counts() == "17 critics, 6 movies, 66 ratings"


def test_a_file_that_is_only_named_like_a_result_is_passed_over(app, club):
    club.with_name("Club_predictions.xlsx").write_text("my own guesses")
    words = app.fill(club)
    assert "Club_predictions (2).xlsx" in words and "answers and settings" not in words


def test_a_recent_result_is_opened_and_updated_after_a_restart(open_window, club, folder):
    first = open_window()
    first.fill(club)
    first.close()
    rate(result := folder / "Club_predictions.xlsx", "B2", 3)

    app = open_window()
    app.click("Open")
    assert app.opened == [result]
    words = app.click("Update")
    assert app.counts() == "16 critics, 6 movies, 62 ratings"
    (backup,) = set(folder.iterdir()) - {club, result}
    assert words.startswith("Club_predictions.xlsx", 1) and backup.name in words


def test_a_dropped_result_is_offered_an_update(app, club, folder):
    app.fill(club)
    assert "earlier result" in app.fill(folder / "Club_predictions.xlsx")
    assert len(list(folder.iterdir())) == 2
    assert "Club_predictions (2).xlsx" in app.click("Save under a new name")

    app.fill(folder / "Club_predictions.xlsx")
    app.press("Return")
    assert "Club_predictions.xlsx\nUpdated" in app.settle()


def test_ratings_typed_into_the_original_are_not_silently_missed(app, club):
    app.fill(club)
    rate(club, "B2", 3)
    assert "Club.xlsx has changed since" in app.click("Update")
    assert "Club.xlsx has changed since" in app.click("Another file")

    app.click("Fill again")
    assert app.counts() == "16 critics, 6 movies, 62 ratings"


def test_a_deleted_result_is_no_longer_listed(open_window, club, folder):
    first = open_window()
    first.fill(club)
    first.close()
    (folder / "Club_predictions.xlsx").unlink()
    assert "Club_predictions" not in open_window().words()


@pytest.mark.parametrize("stored", ["", "[]", '{"recent": [1], "keep_workbook": true}'])
def test_a_damaged_memory_gives_the_safe_default(open_window, stored):
    places.memory_file().parent.mkdir(parents=True)
    places.memory_file().write_text(stored)
    assert open_window().control("A separate").instate(["selected"])


def test_names_that_were_hidden_stay_hidden_when_copies_become_the_habit(app, club, folder):
    app.fill(club)
    app.click("Adjust")
    app.click("Hide the names")
    app.click("Fill the blanks")
    app.click("Another file")
    app.click("A copy of mine")

    assert "Club_predictions (3).xlsx" in app.fill(club)
    book = openpyxl.load_workbook(folder / "Club_predictions (3).xlsx", read_only=True)
    assert not any("Burton" in row for sheet in book for row in sheet.values)
    book.close()


def test_an_update_that_cannot_be_saved_says_why_and_is_tried_again(app, club, monkeypatch):
    def refuse(*_):
        raise OutputError("It is open in another program.")

    app.fill(club)
    with monkeypatch.context() as patch:
        patch.setattr(pipeline, "run", refuse)
        assert "open in another program" in app.click("Update")
    assert "Updated" in app.click("Update")


def test_a_dropped_copy_gives_a_separate_workbook_without_names(app, club, folder):
    app.click("A copy of mine")
    app.fill(club)
    app.fill(folder / "Club_predictions.xlsx")
    assert app.control("A separate").instate(["disabled"])
    app.click("Hide the names")
    assert app.control("A separate").instate(["selected"]) and app.control("Update").instate(["disabled"])

    assert "holds everything" not in app.click("Save under a new name")
    book = openpyxl.load_workbook(folder / "Club_predictions (2).xlsx", read_only=True)
    assert not any("Burton" in row for sheet in book for row in sheet.values)
    book.close()

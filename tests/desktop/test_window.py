"""From a file to a result: where it goes, what is shown, and what opens."""

import shutil
import threading

import numpy as np
import openpyxl
import pandas as pd
import pytest

from gbe_excel import pipeline
from gbe_excel.desktop import places
from gbe_excel.errors import GbeError, OutputError
from gbe_excel.output import system
from gbe_excel.sample import SURVEY
from tests.desktop.helpers import AWKWARD


def test_a_file_dropped_on_the_icon_is_filled_beside_itself_and_opened(app, workbook):
    original = workbook.read_bytes()
    words = app.fill(workbook, on_icon=True)

    result = workbook.with_name(f"{AWKWARD}_predictions.xlsx")
    assert app.opened == [result]
    assert "Predictions" in openpyxl.load_workbook(result).sheetnames
    assert workbook.read_bytes() == original
    assert result.name in words and "beside the original" in words


def test_the_sample_from_the_keyboard_shows_the_reading_and_the_top_picks(app, home):
    app.press("Tab", "space")

    assert app.counts() == "16 critics, 6 movies, 61 ratings"
    assert app.drawn("label")[:2] == ["Critics", "Ratings"]
    assert ["Param", "JungleBook", "3.47"] in [row[:3] for row in app.digest()]
    assert "= 2.279859" in app.words()

    assert app.opened == []
    app.press("Return")
    app.click("Show in folder")
    assert app.opened == app.shown == [home / "Documents" / "MovieRatings_predictions.xlsx"]


def test_one_bad_file_among_several_is_shown_and_does_not_stop_the_rest(app, workbook, folder):
    other = shutil.copy(workbook, folder / "other.xlsx")
    words = app.fill(workbook, folder / "gone.xlsx", other, on_icon=True)

    assert [path.name for path in app.opened] == [f"{AWKWARD}_predictions.xlsx", "other_predictions.xlsx"]
    assert "2 of 3 files done" in words and "cannot be filled in as it is\ngone.xlsx" in words
    app.select(app.widgets("TCombobox")[0], "other.xlsx (done)")
    assert "other_predictions.xlsx" in app.words()


def test_the_result_of_a_mail_attachment_goes_to_documents(app, workbook, home):
    words = app.fill(shutil.copy(workbook, home / "Temp" / "attached.xlsx"), on_icon=True)

    assert app.opened == [home / "Documents" / "attached_predictions.xlsx"]
    assert "Saved in Documents, because the original is in a temporary folder." in words


def test_the_result_goes_to_documents_when_the_folder_is_read_only(app, workbook, home, monkeypatch):
    def run(source, options, progress, folder, run=pipeline.run):
        if folder is None:  # permissions would not stop an administrator
            raise OutputError("Its folder is read-only.")
        return run(source, options, progress, folder)

    monkeypatch.setattr(pipeline, "run", run)
    assert "Saved in Documents, because the original's folder cannot be written to." in app.fill(workbook)
    assert [path.name for path in (home / "Documents").iterdir()] == [f"{AWKWARD}_predictions.xlsx"]


def test_notes_that_matter_are_shown(app, folder):
    (source := folder / "twice.csv").write_text(SURVEY.replace("Max,", "Matt,"))
    assert "Matt (2)" in app.fill(source).partition("Worth a look")[2]


def test_a_contest_leads_with_its_ranking_in_its_own_words(app, folder):
    (source := folder / "fair.csv").write_text(SURVEY.replace("Critic,", "Judge,"))
    app.fill(source)

    titles, first, *_ = app.digest()
    assert titles[0] == "Place" and first[:2] == ["1", "Deadpool"]
    assert float(first[2]) == pytest.approx(4.438, abs=0.011)
    assert "16 judges" in app.words() and "critic" not in app.words().lower()


def test_personalized_picks_lead_when_they_win(app, folder):
    random = np.random.default_rng(1)
    camps = random.choice([-1, 1], (60, 1)) * random.choice([-1, 1], 16)
    ratings = (3 + 1.3 * camps + random.normal(0, 0.4, camps.shape)).round().clip(1, 5)
    ratings[random.random(camps.shape) < 0.3] = np.nan
    frame = pd.DataFrame(ratings).add_prefix("Film ").add_prefix("Person ", axis=0).rename_axis("Member")
    frame.to_csv(source := folder / "camps.csv")

    assert "by the personalized estimate" in app.fill(source)
    picks = [(row[0].split()[1], row[1].split()[1]) for row in app.digest()[1:] if float(row[2]) > 3.5]
    assert len(picks) > 40 and all(camps[int(person), int(film)] > 0 for person, film in picks)


def test_names_are_shown_as_they_are(app, folder):
    name = r"{Ann \n $x [y]"
    (source := folder / "odd.csv").write_text(SURVEY.replace("Burton", name))
    app.fill(source)
    assert app.digest()[1][0] == name and name in app.drawn("cell")


def test_a_result_that_cannot_be_opened_stays_on_show(app, workbook, monkeypatch):
    def refuse(path):
        raise GbeError("No program could open it.")

    monkeypatch.setattr(system, "open_file", refuse)
    words = app.fill(workbook, on_icon=True)
    assert "No program could open it." in words and "Show in folder" in words


@pytest.fixture
def paused_while_writing(app, workbook, monkeypatch):
    """A real run, held at a progress call once its draft is on the disk; setting the event lets it go on."""
    reached, resume = threading.Event(), threading.Event()

    def run(source, options, progress, folder, run=pipeline.run):
        def pause(step, share):
            progress(step, share)
            if len(list(workbook.parent.iterdir())) > 1:
                reached.set()
                resume.wait()

        return run(source, options, pause, folder)

    monkeypatch.setattr(pipeline, "run", run)
    app.window.add([str(workbook)] * 2, open_results=True)
    app.wait_until(lambda: reached.is_set() and "Writing" in app.words())
    yield resume
    resume.set()


def test_cancel_leaves_no_file_and_can_start_again(app, workbook, paused_while_writing):
    assert "1 more to go" in app.words()
    assert 0 < float(app.widgets("TProgressbar")[0]["value"]) < 1
    app.press("Escape")
    paused_while_writing.set()

    assert "Nothing was saved." in app.settle()
    assert list(workbook.parent.iterdir()) == [workbook] and app.opened == []
    assert "1 of 2 files done" in app.click("Start again")


def test_closing_during_a_run_leaves_no_file(app, workbook, paused_while_writing):
    app.window.close()
    paused_while_writing.set()
    app.wait_until(lambda: app.is_closed)

    assert list(workbook.parent.iterdir()) == [workbook]


def test_an_unexpected_failure_gives_a_short_message_and_a_log(app, workbook, monkeypatch):
    monkeypatch.setattr(pipeline, "run", lambda *_: 1 / 0)
    words = app.fill(workbook)

    assert "Something went wrong" in words and "ZeroDivisionError" not in words
    assert "ZeroDivisionError" in places.log_file().read_text(encoding="utf-8")
    app.click("Show the log")
    assert app.shown == [places.log_file()]


def test_a_failure_in_the_window_itself_is_reported_too(app):
    app.window.after_idle(lambda: 1 / 0)
    app.wait_until(lambda: "Something went wrong" in app.words())
    assert "ZeroDivisionError" in places.log_file().read_text(encoding="utf-8")


def test_long_titles_push_no_figure_out_of_sight(app, folder):
    rows = [["Critic", *(f"{'A very long title ' * 4}{letter}" for letter in "ABC")]]
    rows += [[name, 1 + n % 5, 1 + n * n % 5, 3 + n % 2] for n, name in enumerate(["Ann", "Bob", "Cy", "Di"])]
    (source := folder / "long.csv").write_text("\n".join(",".join(map(str, row)) for row in rows))
    app.fill(source)
    (table,) = app.widgets("Treeview")
    app.wait_until(table.winfo_viewable)
    assert sum(table.column(column, "width") for column in table["columns"]) <= table.winfo_width()

"""From a file to a result: where it goes, what is shown, and what opens."""

import shutil
import threading

import openpyxl
import pytest

from gbe_excel import pipeline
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


def test_the_sample_from_the_keyboard_shows_figures_and_the_filled_grid(app, home):
    app.press("Tab", "Return")
    app.settle()

    figures = [app.figure(name) for name in ("Critics", "Movies", "Ratings", "Blanks", "Mean (μ)")]
    assert figures == ["16", "6", "61", "35", "3.93"]
    cells = app.preview()
    assert cells[cells.index("Param") :][:7] == ["Param", "4", "4", "1", "3.47", "2.28", "5"]
    assert cells[cells.index("Dan") + 1] == "5.00"  # 5.34, limited to the scale

    assert app.opened == []
    app.press("Return")
    app.click("Show in folder")
    assert app.opened == app.shown == [home / "Documents" / "MovieRatings_predictions.xlsx"]


def test_one_bad_file_among_several_is_shown_and_does_not_stop_the_rest(app, workbook, folder):
    other = shutil.copy(workbook, folder / "other.xlsx")
    words = app.fill(workbook, folder / "gone.xlsx", other, on_icon=True)

    assert [path.name for path in app.opened] == [f"{AWKWARD}_predictions.xlsx", "other_predictions.xlsx"]
    assert "2 of 3 files done" in words and "could not be filled in\ngone.xlsx" in words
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


def test_the_preview_of_a_large_grid_says_how_much_it_shows(app, folder):
    header = ["Critic", *(f"A very long title that runs to part {movie}" for movie in range(40))]
    rows = [[f"c{critic}", *(str((critic * movie) % 6 or "") for movie in range(40))] for critic in range(35)]
    (source := folder / "large.csv").write_text("\n".join(map(",".join, [header, *rows])))
    app.fill(source)

    caption, *cells = app.preview()
    assert "30 of 35 critics" in caption and "of 40 movies" in caption
    assert any(cell.startswith("A very") and cell.endswith("…") for cell in cells)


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
    app.click("Start again")
    assert "1 of 2 files done" in app.settle()


def test_closing_during_a_run_leaves_no_file(app, workbook, paused_while_writing):
    app.window.close()
    paused_while_writing.set()
    app.wait_until(lambda: app.is_closed)

    assert list(workbook.parent.iterdir()) == [workbook]

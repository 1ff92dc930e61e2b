"""Drops and the file picker, worked with a real pointer and real keys."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from gbe_excel.desktop import colors
from tests.desktop.helpers import AWKWARD, linux_only, needs


@pytest.fixture
def xdotool(app):
    needs("xdotool")

    def xdotool(*arguments):
        with subprocess.Popen(["xdotool", *map(str, arguments)]) as process:
            app.wait_until(lambda: process.poll() is not None)
        assert process.returncode == 0

    return xdotool


@linux_only
def test_files_dragged_from_another_program_are_filled(app, xdotool, workbook, folder, home):
    other = shutil.copy(workbook, folder / "} 日本.xlsx")
    (zone,) = (frame for frame in app.widgets("Frame") if frame["highlightthickness"])
    command = [sys.executable, Path(__file__).with_name("drag_source.py"), workbook, other]

    def hovering():
        xdotool("mousemove", 1240, 140, "mousemove", 400, 300, "mousemove", 410, 310)
        return zone["highlightcolor"] == colors.ACCENT and heard.read_text().endswith("copy\n")

    heard = home / "drag source.txt"
    with heard.open("w") as output, subprocess.Popen(command, stdout=output) as source:
        try:
            app.wait_until(heard.read_text)
            xdotool("mousemove", 1250, 150, "mousedown", 1, "mousemove", 1220, 120)
            app.wait_until(hovering)
            xdotool("mouseup", 1)
            app.wait_until(lambda: app.window.jobs)
            assert "2 of 2 files done" in app.settle()
        finally:
            source.terminate()
    results = {path.name for path in folder.glob("*_predictions.xlsx")}
    assert results == {f"{AWKWARD}_predictions.xlsx", "} 日本_predictions.xlsx"}


@linux_only
def test_without_drop_support_the_picker_still_works(open_window, workbook, monkeypatch):
    monkeypatch.setitem(sys.modules, "tkinterdnd2", None)
    monkeypatch.chdir(workbook.parent)
    app = open_window()
    assert "Drop" not in app.words()
    tcl, dialog = app.window.tk.eval, ".__tk_filedialog.contents"

    def pick_the_only_file():
        if tcl("focus") != f"{dialog}.f2.ent" or tcl(f"{dialog}.icons index end") in ("", "-1"):
            app.window.after(20, pick_the_only_file)
        else:
            tcl(f"{dialog}.icons selection set 0; {dialog}.f2.ok invoke")

    app.window.after_idle(pick_the_only_file)
    app.press("Control-o")
    assert f"{AWKWARD}_predictions.xlsx" in app.settle()


def test_a_cancelled_picker_changes_nothing(app, monkeypatch):
    monkeypatch.setattr("tkinter.filedialog.askopenfilenames", lambda **_: "")
    before = app.words()
    app.click("Choose a workbook")
    assert app.words() == before


@linux_only
def test_a_real_click_and_real_keys_change_a_role(app, xdotool, workbook):
    app.fill(workbook)
    app.click("Adjust")
    table = app.table()
    x, y = table.coords(table.find_withtag("label")[2])
    xdotool("mousemove", table.winfo_rootx() + round(x), table.winfo_rooty() + round(y), "click", 1)
    app.wait_until(table.master.menu.winfo_ismapped)
    xdotool("key", "Down", "Return")

    app.wait_until(lambda: "5 movies" in app.words())
    assert app.drawn("label")[:4] == ["Critics", "Ratings", "Skipped", "Ratings"]

"""Opening files, telling temporary folders apart, and the log."""

import sys
from pathlib import Path

import pytest

from gbe_excel import GbeError
from gbe_excel.desktop import failures, places
from gbe_excel.desktop.jobs import Job
from gbe_excel.output import system
from tests.desktop.helpers import posix_only, recorded, write_recorder, write_script

OPENER = "open" if sys.platform == "darwin" else "xdg-open"


@posix_only
def test_a_name_that_looks_like_an_option_is_opened_as_a_file(programs, folder, monkeypatch):
    record = write_recorder(programs / OPENER)
    monkeypatch.chdir(folder)
    Path("--help").touch()
    system.open_file("--help")
    assert recorded(record) == [str(folder / "--help")]


@posix_only
def test_opening_does_not_wait_for_the_program_to_close(programs, workbook, monkeypatch):
    monkeypatch.setattr(system, "SECONDS_TO_FAIL", 0)
    write_script(programs / OPENER, 'while [ -e "$1" ]; do sleep 0.05; done; echo closed > "$0.done"')
    system.open_file(workbook)
    assert not (programs / f"{OPENER}.done").exists()
    workbook.unlink()


@posix_only
@pytest.mark.parametrize("has_opener", [True, False])
def test_having_no_program_is_a_sentence(programs, workbook, monkeypatch, has_opener):
    monkeypatch.setattr(system, "SECONDS_TO_FAIL", 120)
    monkeypatch.setenv("PATH", str(programs))
    if has_opener:
        write_script(programs / OPENER, "exit 3")
    with pytest.raises(GbeError, match="No program"):
        system.open_file(workbook)


@posix_only
def test_show_in_folder_calls_the_file_manager(programs, workbook):
    record = write_recorder(programs / OPENER)
    system.show_in_folder(workbook)
    assert recorded(record) == (["-R", str(workbook)] if OPENER == "open" else [str(workbook.parent)])


def test_a_file_that_has_gone_is_a_sentence(folder):
    with pytest.raises(GbeError, match="is no longer in"):
        system.open_file(folder / "gone.xlsx")


def test_a_standalone_build_keeps_its_libraries_to_itself(monkeypatch):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setenv("LD_LIBRARY_PATH", "bundle:own")
    monkeypatch.setenv("LD_LIBRARY_PATH_ORIG", "own")
    assert system.outside_environment()["LD_LIBRARY_PATH"] == "own"


@pytest.mark.parametrize(
    ("place", "expected"),
    [
        ("Temp/Temp1_survey.zip", True),
        ("AppData/Local/Microsoft/Windows/INetCache/Content.Outlook/X1Y2", True),
        ("Library/Containers/com.apple.mail/Data/Library/Mail Downloads/1", True),
        ("Downloads", False),
        ("Templates", False),
        ("Documents/Temp", False),
    ],
)
def test_temporary_folders(home, place, expected):
    assert places.is_temporary(home / place / "a.xlsx") is expected


def test_the_log_goes_elsewhere_when_its_folder_cannot_be_made(home, workbook, monkeypatch):
    monkeypatch.setattr(places, "log_file", lambda: workbook / "errors.log")
    log = failures.record(ValueError("μ")).log
    assert log.is_relative_to(home / "Temp") and "ValueError: μ" in log.read_text(encoding="utf-8")


def test_a_web_address_is_shown_without_its_secrets():
    name = Job(("https://ann:secret@example.org/secret/My%20ratings.csv?token=secret",)).name
    assert name.endswith("My ratings.csv") and "secret" not in name

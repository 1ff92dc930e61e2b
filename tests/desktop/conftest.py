"""A private home folder, a private screen and a real window on it."""

import ctypes
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from gbe_excel.output import system
from gbe_excel.sample import write_sample
from tests.desktop.helpers import AWKWARD, Driver, needs

# Tcl aborts the process if a window's remains are collected on another thread, so they never are.
CLOSED_WINDOWS = []


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch) -> Path:
    home = tmp_path / "home"
    for folder in ("Desktop", "Documents", "Temp"):
        (home / folder).mkdir(parents=True)
    for name in [name for name in os.environ if name.startswith(("XDG_", "DBUS_", "WAYLAND_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("USERPROFILE", str(home))
    monkeypatch.setenv("WIN_PD_OVERRIDE_PERSONAL", str(home / "Documents"))
    monkeypatch.setenv("WIN_PD_OVERRIDE_LOCAL_APPDATA", str(home / "AppData"))
    monkeypatch.setenv("TMPDIR", str(home / "Temp"))
    monkeypatch.setattr(tempfile, "tempdir", str(home / "Temp"))
    return home


@pytest.fixture
def folder(home) -> Path:
    (folder := home / f"{AWKWARD} folder").mkdir()
    return folder


@pytest.fixture
def workbook(folder) -> Path:
    write_sample(path := folder / f"{AWKWARD}.xlsx")
    return path


@pytest.fixture
def programs(tmp_path, monkeypatch) -> Path:
    """A folder at the front of the PATH, for stand-ins."""
    (programs := tmp_path / "programs").mkdir()
    monkeypatch.setenv("PATH", f"{programs}{os.pathsep}{os.environ['PATH']}")
    return programs


@pytest.fixture(scope="session")
def xvfb():
    needs("Xvfb")
    command = [
        shutil.which("Xvfb"),
        "-displayfd",
        "1",
        "-screen",
        "0",
        "1366x768x24",
        "-dpi",
        "96",
        "-noreset",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        yield f":{server.stdout.readline().strip()}"
        server.terminate()


@pytest.fixture(scope="session")
def tcl_without_streams():
    """On Windows Tcl keeps the standard handles, which pytest closes; it then fails to read its own files."""
    import tkinter

    handles = {number: ctypes.windll.kernel32.GetStdHandle(number) for number in (-10, -11, -12)}
    for number in handles:
        ctypes.windll.kernel32.SetStdHandle(number, None)
    CLOSED_WINDOWS.append(tkinter.Tcl())
    CLOSED_WINDOWS[-1].eval("chan names")  # Tcl looks for them once
    for number, handle in handles.items():
        ctypes.windll.kernel32.SetStdHandle(number, handle)


@pytest.fixture
def screen(request, monkeypatch) -> None:
    pytest.importorskip("tkinter")
    if sys.platform == "linux":
        monkeypatch.setenv("DISPLAY", request.getfixturevalue("xvfb"))
    elif sys.platform == "win32":
        request.getfixturevalue("tcl_without_streams")


@pytest.fixture
def open_window(screen, monkeypatch):
    """Opens the window, with the spreadsheet program and the file manager replaced by lists."""
    from gbe_excel.desktop.window import Window

    drivers = []

    def open_window() -> Driver:
        drivers.append(driver := Driver(Window()))
        monkeypatch.setattr(system, "open_file", driver.opened.append)
        monkeypatch.setattr(system, "show_in_folder", driver.shown.append)
        driver.wait_until(driver.window.page.first_focus.winfo_viewable)
        driver.window.page.first_focus.focus_force()
        driver.wait_until(driver.window.focus_get)
        return driver

    yield open_window
    for driver in drivers:
        CLOSED_WINDOWS.append(driver.window)
        driver.close()


@pytest.fixture
def app(open_window) -> Driver:
    return open_window()

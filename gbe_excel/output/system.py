"""Hands a file to the desktop: to its default program, or to the file manager."""

import os
import shutil
import subprocess
import sys
import threading
from pathlib import Path

from gbe_excel.errors import GbeError
from gbe_excel.options import FilePath

# Names the file being opened, so that the window can tell when it is itself the default program.
OPENING_VARIABLE = "GBE_EXCEL_OPENING"
# An opener that finds no program fails at once; one that succeeds may live as long as the program.
SECONDS_TO_FAIL = 1.0


def open_file(path: FilePath) -> None:
    """Opens a file or folder in its default program, without waiting for that program to close."""
    path = _existing(path)
    try:
        if sys.platform == "win32":
            os.startfile(path)
        elif sys.platform == "darwin":
            _start(["open"], path)
        else:
            _start(["xdg-open"] if shutil.which("xdg-open") else ["gio", "open"], path)
    except OSError as error:
        raise GbeError(f"No program on this computer could open {path.name}.") from error


def show_in_folder(path: FilePath) -> None:
    path = _existing(path)
    try:
        if sys.platform == "win32":
            # Explorer wants the quotes after the comma. No shell reads this, and no name holds a quote.
            subprocess.Popen(f'explorer.exe /select,"{path}"')
        elif sys.platform == "darwin":
            _start(["open", "-R"], path)
        else:
            open_file(path.parent)
    except OSError as error:
        raise GbeError(f"The folder {path.parent} could not be shown.") from error


def outside_environment() -> dict[str, str]:
    """The environment for other programs, which must not load a standalone build's own libraries."""
    environment = dict(os.environ)
    if getattr(sys, "frozen", False):
        environment.pop("LD_LIBRARY_PATH", None)
        if original := environment.pop("LD_LIBRARY_PATH_ORIG", None):
            environment["LD_LIBRARY_PATH"] = original
    return environment


def _existing(path: FilePath) -> Path:
    path = Path(path).absolute()  # so that a name beginning with "-" is never taken for an option
    if not path.exists():
        raise GbeError(f"{path.name} is no longer in {path.parent}.")
    return path


def _start(opener: list[str], path: Path) -> None:
    process = subprocess.Popen(
        [*opener, path],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env={**outside_environment(), OPENING_VARIABLE: str(path)},
        start_new_session=True,
    )
    reaper = threading.Thread(target=process.wait, daemon=True)
    reaper.start()
    reaper.join(SECONDS_TO_FAIL)
    if process.returncode:
        raise OSError(f"{opener[0]} ended with status {process.returncode}")

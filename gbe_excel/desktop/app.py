"""The `gbe-excel-app` command. It has no console, so even a failure to start must be shown another way."""

import ctypes
import os
import shutil
import subprocess
import sys
from collections.abc import Sequence

from gbe_excel.desktop import APP_NAME
from gbe_excel.desktop.failures import record
from gbe_excel.output.system import OPENING_VARIABLE

NO_TKINTER = "The window needs Python's tkinter. Install it (python3-tk on Debian and Ubuntu) and try again."
NO_SPREADSHEET = "The result was saved, but no spreadsheet program is set to open it."


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        _show_window(sys.argv[1:] if arguments is None else arguments)
    except Exception as error:
        lacks_tkinter = isinstance(error, ImportError) and error.name in ("tkinter", "_tkinter")
        _alert(NO_TKINTER if lacks_tkinter else f"The window could not be opened. {record(error).advice}")
        return 1
    return 0


def _show_window(sources: Sequence[str]) -> None:
    from gbe_excel.desktop.window import Window

    window = Window()
    if os.environ.pop(OPENING_VARIABLE, None) in sources:
        window.warn(NO_SPREADSHEET)  # this program was chosen to open its own result, which would never end
    else:
        window.update()  # drawn before the heavy imports begin
        window.add(sources, open_results=True)
    window.mainloop()


def _alert(message: str) -> None:
    if sys.stderr:
        print(message, file=sys.stderr)
    if sys.platform == "win32":
        ctypes.windll.user32.MessageBoxW(None, message, APP_NAME, 0x10)
    elif sys.platform == "darwin":
        script = ["-e", "on run argv", "-e", "display alert (item 1 of argv)", "-e", "end run"]
        subprocess.run(["osascript", *script, message], check=False)
    elif shutil.which("notify-send"):
        subprocess.run(["notify-send", APP_NAME, message], check=False)

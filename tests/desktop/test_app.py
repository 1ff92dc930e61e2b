"""The gbe-excel-app command, as a process of its own."""

import subprocess
import sys
from contextlib import contextmanager

from gbe_excel.desktop import places
from gbe_excel.output.system import OPENING_VARIABLE
from tests.desktop.helpers import AWKWARD, linux_only, recorded, write_recorder

MAIN = "import sys; from gbe_excel.desktop.app import main; sys.exit(main())"


@contextmanager
def started(*arguments):
    with subprocess.Popen([sys.executable, "-c", MAIN, *arguments]) as process:
        try:
            yield
        finally:
            process.terminate()


def output_of(code, *arguments):
    return subprocess.run(
        [sys.executable, "-c", code, *arguments], capture_output=True, text=True, timeout=120
    )


@linux_only
def test_a_file_as_an_argument_reaches_the_spreadsheet_program(screen, programs, workbook):
    record = write_recorder(programs / "xdg-open")
    with started(workbook):
        assert recorded(record) == [str(workbook.with_name(f"{AWKWARD}_predictions.xlsx"))]


def test_the_window_is_drawn_before_the_heavy_imports(screen):
    report = "print(self.winfo_viewable(), {'numpy', 'pandas', 'scipy', 'xlsxwriter'} & set(sys.modules))"
    done = output_of(f"import sys, tkinter; tkinter.Tk.mainloop = lambda self: {report}; {MAIN}")
    assert done.stdout.strip() == "1 set()"


def test_asked_to_open_its_own_result_it_does_not_start_a_loop(screen, workbook, monkeypatch):
    monkeypatch.setenv(OPENING_VARIABLE, str(workbook))
    done = output_of(f"import tkinter; tkinter.Tk.mainloop = lambda self: print(self.jobs); {MAIN}", workbook)
    assert done.stdout.strip() == "[]"


@linux_only
def test_with_no_screen_it_says_so_and_logs_why(screen, programs, monkeypatch):
    record = write_recorder(programs / "notify-send")
    monkeypatch.delenv("DISPLAY")
    done = output_of(MAIN)

    assert done.returncode == 1 and "Traceback" not in done.stderr
    assert "The window could not be opened." in recorded(record)[1]
    assert "DISPLAY" in places.log_file().read_text()


@linux_only
def test_without_tkinter_it_says_what_to_install(programs):
    write_recorder(programs / "notify-send")
    done = output_of(f"import sys; sys.modules['tkinter'] = None; import gbe_excel.desktop.shortcuts; {MAIN}")
    assert done.returncode == 1 and "python3-tk" in done.stderr

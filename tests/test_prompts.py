"""The command at a terminal, through a pseudo-terminal."""

import json
import os
import re
import select
import shlex
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from gbe_excel import cli
from tests.reading.files import csv_text, long, wide, with_cell

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")

ROOT = Path(__file__).parents[1]
PROMPT = "to stop: "
# Makes the terminal this process's own, as a shell does, so that Ctrl-C and closing reach it.
AT_TERMINAL = """
import fcntl, signal, sys, termios, time
fcntl.ioctl(0, termios.TIOCSCTTY, 0)
signal.signal(signal.SIGINT, signal.default_int_handler)
from gbe_excel import cli
{}
sys.exit(cli.main())
"""


class Terminal:
    def __init__(self, program, screen):
        self.program, self.screen = program, screen

    def read(self, until=None):
        """What appears up to that text, or to the end; without colours and the progress bar."""
        seen, deadline = b"", time.monotonic() + 60
        while until is None or until.encode() not in seen:
            assert select.select([self.screen], [], [], deadline - time.monotonic())[0], seen
            chunk = b""
            with suppress(OSError):
                chunk = self.screen.read(4096)
            if not chunk:
                assert until is None, seen
                break
            seen += chunk
        self.raw = seen.decode().replace("\r\n", "\n")
        return re.sub(r"\x1b\[[\d;]*m|\r[^\r\n]*\r", "", self.raw)

    def type(self, line):
        self.screen.write(f"{line}\n".encode())


@contextmanager
def terminal(*arguments, setup="", **environment):
    ours, theirs = os.openpty()
    call = [sys.executable, "-c", AT_TERMINAL.format(setup), *map(str, arguments), "--baseline-only"]
    settings = {"COLUMNS": "80", "TERM": "xterm", "NO_COLOR": "", "PYTHONUTF8": "1"}
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    program = subprocess.Popen(
        call, **streams, cwd=ROOT, start_new_session=True, env=os.environ | settings | environment
    )
    os.close(theirs)
    with program, os.fdopen(ours, "r+b", buffering=0) as screen:
        try:
            yield Terminal(program, screen)
        finally:
            program.kill()


@pytest.fixture
def zeros(tmp_path):
    path = tmp_path / "film night.csv"
    path.write_text(csv_text(wide(unrated=0)))
    return path


def test_an_answer_finishes_the_run_and_the_printed_command_repeats_it(zeros, capsys):
    with terminal(zeros) as user:
        number = re.search(r"(\d)\) 0 means", user.read(PROMPT))[1]
        for slip in ("", "9", "yes"):
            user.type(slip)
            user.read(PROMPT)
        user.type(number)
        shown = user.read()
        assert user.program.wait() == 0
    assert "8 critics × 4 movies, 24 ratings" in shown
    name, *arguments = shlex.split(shown.splitlines()[-1])
    assert (name, arguments) == ("gbe-excel", [str(zeros), "--missing", "0", "--baseline-only"])
    assert cli.main([*arguments, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["ratings"] == 24


def test_the_three_columns_are_picked_one_by_one(tmp_path):
    rows = [
        ["Laji", "Kuka", "Arvo"],
        *([f"{len(movie)}.{ord(movie[0])}5", critic, mark] for critic, movie, mark in long()[1:]),
    ]
    (tmp_path / "places.csv").write_text(csv_text(rows))
    with terminal(tmp_path / "places.csv", "--dry-run") as user:
        for wanted in ("Each row holds one rating", '"Kuka"', '"Laji"', '"Arvo"'):
            user.type(re.search(rf"(\d)\) {wanted}", user.read(PROMPT))[1])
        shown = user.read()
    assert "8 critics × 4 movies, 24 ratings" in shown
    assert shown.endswith(" --columns Kuka Laji Arvo --baseline-only\n")


def test_unknown_words_are_asked_one_by_one(tmp_path):
    rows = with_cell(with_cell(wide(), "B2", "Smashing"), "C2", "Dozed")
    (tmp_path / "words.csv").write_text(csv_text(rows))
    with terminal(tmp_path / "words.csv", "--dry-run") as user:
        asked = user.read(PROMPT)
        if offer := re.search(r"(\d)\) Say what each word means", asked):
            user.type(offer[1])
            asked = user.read(PROMPT)
        assert "What does “Smashing” mean?" in asked
        for slip in ("lots", "nan"):
            user.type(slip)
            user.read(PROMPT)
        user.type("4,5")
        assert "What does “Dozed” mean?" in user.read(PROMPT)
        user.type("-")
        shown = user.read()
    assert "24 ratings" in shown and "nothing was written" in shown
    assert shown.endswith(" --missing Dozed --word Smashing=4.5 --baseline-only\n")
    assert [path.name for path in tmp_path.iterdir()] == ["words.csv"]


@pytest.mark.parametrize(
    ("key", "status", "said"), [("q", 2, "--missing 0"), ("\x04", 2, "--missing 0"), ("\x03", 1, "Stopped")]
)
def test_stopping_at_a_question(zeros, key, status, said):
    with terminal(zeros) as user:
        user.read(PROMPT)
        user.screen.write(f"{key}\n".encode())
        assert said in user.read()
        assert user.program.wait() == status
    assert list(zeros.parent.iterdir()) == [zeros]


@pytest.mark.parametrize("option", ["--no-input", "--json"])
def test_options_that_never_ask(zeros, option):
    with terminal(zeros, option) as user:
        shown = user.read()
        assert user.program.wait() == 2
    assert "--missing 0" in shown and PROMPT not in shown


@pytest.mark.parametrize("no_color", ["", "1"])
def test_long_names_fit_the_screen(tmp_path, no_color):
    rows = with_cell(with_cell(wide(), "C1", "Dr. Strangelove " * 4), "A2", "千と千尋" * 6)
    (tmp_path / "a.csv").write_text(csv_text(rows), encoding="utf-8")
    with terminal(tmp_path / "a.csv", NO_COLOR=no_color) as user:
        lines = user.read().splitlines()
    header, first = lines[(top := lines.index("Top picks, by the textbook estimate") + 1) : top + 2]
    assert ("\x1b" in user.raw) != bool(no_color)
    assert len(header) < 80
    assert first.index("Dr. Strangelove") + len(re.findall("[千と尋]", first)) == header.index("Top pick")


# In short sleeps, since a signal that comes just before a long one is handled only after it.
STALL_WHILE_SAVING = (
    "import os; os.fsync = lambda _: (print('saving', flush=True), [time.sleep(0.05) for _ in range(1200)])"
)


@pytest.mark.parametrize("how", ["closed", "terminated"])
def test_no_draft_is_left_when_the_terminal_goes(sample, how):
    with terminal(sample, setup=STALL_WHILE_SAVING) as user:
        user.read("saving")
        assert len(list(sample.parent.iterdir())) == 2
        user.screen.close() if how == "closed" else user.program.send_signal(signal.SIGTERM)
        assert user.program.wait(30) > 0
    assert list(sample.parent.iterdir()) == [sample]

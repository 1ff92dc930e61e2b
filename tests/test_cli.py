"""The command, as people run it."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest

from gbe_excel import __version__, cli, pipeline
from gbe_excel.sample import SURVEY
from tests.reading.files import csv_text, wide, with_cell, with_column, write_book

ROOT = Path(__file__).parents[1]


@pytest.fixture
def command(capsys):
    def run(*arguments):
        status = cli.main(list(map(str, arguments)))
        return status, *capsys.readouterr()

    return run


def process(*arguments, **environment):
    call = [sys.executable, "-m", "gbe_excel", *map(str, arguments)]
    return subprocess.run(call, capture_output=True, cwd=ROOT, env=os.environ | environment)


def test_the_report_shows_the_mean_the_example_the_picks_and_the_file(command, sample):
    status, out, err = command(sample)
    assert (status, err) == (0, "")
    assert "3.934426 − 0.434426 − 1.220141 = 2.279859" in out
    assert re.search(r"Xingjia +Deadpool +5.00 +5.51 +critic has 2", out)
    assert out.count("has rated everything") == 4
    assert str(sample.with_name("MovieRatings_predictions.xlsx")) in out


def test_halves_round_as_they_do_in_the_workbook(command, tmp_path):
    source = tmp_path / "halves.csv"
    source.write_text("Critic,Up,Heat,Jaws\nAl,3,,\nBo,4,4.5,\nCy,,,2\n")
    assert re.search(r"Al +Heat +4.13 +4.13", command(source, "--baseline-only")[1])  # 4.125


def test_the_worked_example_rounds_as_summary_does(command, tmp_path):
    source = tmp_path / "eighths.csv"
    source.write_text("Critic,Up,Heat\n" + "".join(f"Critic {n},3,{3 + (n == 0)}\n" for n in range(64)))
    out = command(source, "--baseline-only")[1]
    assert "μ = 3.007813" in out  # 385 / 128 = 3.0078125
    assert "= 3.007813 + 0.492188 − 0.007813 = 3.492188" in out


def test_the_committed_sample_is_the_published_survey():
    rows = openpyxl.load_workbook(ROOT / "samples" / "MovieRatings.xlsx")["MovieRatings"].values
    assert [",".join("" if cell is None else str(cell) for cell in row) for row in rows] == SURVEY.split()


def test_json_is_one_line_per_source_and_a_failure_stops_nothing(command, sample):
    status, out, err = command(sample, sample.with_name("absent.xlsx"), "--json", sample, "--baseline-only")
    first, second = map(json.loads, out.splitlines())
    assert first == {
        "output": str(sample.with_name("MovieRatings_predictions.xlsx")),
        "critics": 16,
        "movies": 6,
        "ratings": 61,
        "scale": [1, 5],
        "notes": [],
        "mean": pytest.approx(3.934426, abs=5e-7),
    }
    assert Path(second["output"]).name == "MovieRatings_predictions (2).xlsx"
    assert status == 2
    assert "absent.xlsx" in err


def test_a_dry_run_shows_the_reading_and_writes_nothing(command, tmp_path):
    source = tmp_path / "a.csv"
    source.write_text(csv_text(with_column(wide(), "Comments", ["It was a fine night", "Too long for me"])))
    status, out, _ = command(source, "--dry-run")
    assert status == 0
    assert all(text in out for text in ('"Critic"', '"Frozen"', "Skipped column F", "8 critics × 4 movies"))
    report = json.loads(command(source, "--dry-run", "--json")[1])
    assert list(report) == ["critics", "movies", "ratings", "mean", "scale", "notes"]
    assert list(tmp_path.iterdir()) == [source]


def test_a_dry_run_gives_one_json_line_per_source_with_its_questions(command, tmp_path):
    (tmp_path / "zeros.csv").write_text(csv_text(wide(unrated=0)))
    (tmp_path / "words.csv").write_text(csv_text(with_cell(wide(), "B2", "Smashing")))
    sources = [tmp_path / name for name in ("zeros.csv", "words.csv", "absent.csv")]
    status, out, _ = command(*sources, "--dry-run", "--json")
    zeros, words, absent = map(json.loads, out.splitlines())
    assert (status, words["unknown_words"], absent["questions"]) == (2, ["Smashing"], [])
    assert "no such file" in absent["errors"][0]
    (question,) = zeros["questions"]
    answered = [
        command(sources[0], "--dry-run", "--json", *choice["args"])[1] for choice in question["choices"]
    ]
    assert sorted(json.loads(line)["ratings"] for line in answered) == [24, 32]


def test_one_persons_export_points_to_combine(command, tmp_path):
    sources = [tmp_path / "Ann.csv", tmp_path / "Bo.csv"]
    sources[0].write_text("Title,Your Rating\nUp,4\nHeat,5\nJaws,2\nHer,3\n")
    sources[1].write_text("Title,Your Rating\nUp,3\nHeat,4\nAlien,5\nHer,1\n")
    out = command(sources[0], "--dry-run")[1]
    assert "nobody to compare with" in out and "--combine" in out
    out = command(*sources, "--combine", "--baseline-only")[1]
    assert "2 critics × 5 movies, 8 ratings" in out and "--combine" not in out
    assert re.search("Ann +Alien", out)


def test_keeping_the_workbook_is_mentioned_when_something_was_skipped(command, sample):
    rows = with_column(wide(), "Comments", ["It was a fine night", "Too long for me"])
    source = write_book(sample.with_name("club.xlsx"), {"Club": rows})
    assert command(source, "--baseline-only")[1].count("--keep-workbook") == 1
    for arguments in ([sample], [source, "--keep-workbook"], [source, "--anonymous"]):
        status, out, _ = command(*arguments, "--baseline-only")
        assert status == 0 and "--keep-workbook" not in out


def test_a_contest_is_told_in_its_own_words(command, tmp_path):
    (tmp_path / "a.csv").write_text(csv_text(wide(corner="Judge")))
    out = command(tmp_path / "a.csv", "--nouns", "judge", "entry/entries", "--baseline-only")[1]
    assert "8 judges × 4 entries" in out and re.search(r"Place +Entry +Score", out)
    assert not re.search("critic|movie|pick", out.partition("Saved")[0], re.IGNORECASE)


def test_the_encoding_is_shown_with_a_name(command, tmp_path):
    (tmp_path / "a.csv").write_bytes(csv_text(with_cell(wide(), "A2", "Пётр")).encode("cp1251"))
    out = command(tmp_path / "a.csv", "--baseline-only")[1]
    assert all(text in out for text in ("Windows-1252", "“Ï¸òð”", "--encoding"))
    assert "Ï¸òð" not in command(tmp_path / "a.csv", "--dry-run", "--anonymous")[1]


def test_a_switch_can_be_taken_back(command, sample):
    assert "Param" in command(sample, "--anonymous", "--no-anonymous", "--baseline-only")[1]


def test_options_reach_the_workbook(command, sample):
    output = sample.with_name("out.xlsx")
    options = [
        "--top",
        1,
        "--damping",
        2,
        3,
        "--scale",
        0,
        6,
        "--explain",
        "Dan",
        "Frozen",
        "--baseline-only",
    ]
    assert command(sample, "-o", output, *options)[0] == 0
    book = openpyxl.load_workbook(output, data_only=True)
    names = ("lowest", "highest", "critic_damping", "movie_damping", "chosen_critic", "chosen_movie")
    places = [next(book.defined_names[name].destinations) for name in names]
    assert [book[sheet][cell].value for sheet, cell in places] == [0, 6, 2, 3, "Dan", "Frozen"]
    assert [value for row in book["Recommendations"].values for value in row].count("Estimate") == 1
    assert "Accuracy" not in book


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--top", "0"], "from 1 to 50"),
        (["--top", "many"], "--top"),
        (["--scale", "5", "1"], "below its highest"),
        (["--scale", "1", "nan"], "Give a number"),
        (["--damping", "-1", "0"], "negative"),
        (["--word", "Wow"], "TEXT=NUMBER"),
        (["--explain", "Parma", "Frozen"], "Param"),
        (["-o", "result.pdf"], ".xlsx"),
        (["--export", "pairs.xlsx"], ".csv"),
        (["other.xlsx", "-o", "one.xlsx"], "several sources"),
        (["--colour"], "--colour"),
    ],
)
def test_a_bad_option_is_one_message_and_no_file(command, sample, monkeypatch, arguments, cause):
    monkeypatch.chdir(sample.parent)
    status, out, err = command(sample, *arguments)
    assert (status, out) == (2, "")
    assert cause in err
    assert list(sample.parent.iterdir()) == [sample]


def test_no_source_is_a_usage_error(command):
    assert command()[0] == 2


def test_an_unexpected_failure_is_a_message_and_status_1(command, sample, monkeypatch):
    monkeypatch.setattr(pipeline, "_content", lambda *_: 1 / 0)
    status, _, err = command(sample)
    assert status == 1
    assert "ZeroDivisionError" in err
    assert "Traceback" not in err


def test_names_are_not_markup_or_terminal_codes(command, tmp_path):
    source = tmp_path / "names.xlsx"
    write_book(
        source, {"A": [["Critic", "[bold]Up", ":smile:"], ["[/red]\x1b[2JAl", 4, None], ["Bo", None, 5]]}
    )
    _, out, _ = command(source, "--baseline-only")
    assert "[bold]Up" in out
    assert ":smile:" in out
    assert "\x1b" not in out


@pytest.mark.parametrize("pasted_with", ["", " "])
def test_a_message_about_a_url_leaves_out_its_secrets(command, pasted_with):
    _, _, err = command(
        pasted_with + "http://name:secret@127.0.0.1:1/secret/a.csv;jsessionid=secret?secret",
        "-o",
        "wrong.pdf",
    )
    assert err.startswith("http://127.0.0.1:1/…/a.csv: ")
    assert "secret" not in err


def test_a_legacy_code_page_gets_plain_signs(sample):
    run = process(sample, "--baseline-only", PYTHONIOENCODING="cp1252")
    assert (run.returncode, run.stderr) == (0, b"")
    assert b"mu + b_u + b_i = 3.934426 - 0.434426 - 1.220141 = 2.279859" in run.stdout


@pytest.mark.parametrize("options", [[], ["--json"]])
def test_a_closed_pipe_stops_no_source(sample, options):
    call = [sys.executable, "-m", "gbe_excel", sample, sample, "--baseline-only", *options]
    with subprocess.Popen(call, stdout=subprocess.PIPE, stderr=subprocess.PIPE, cwd=ROOT) as program:
        program.stdout.close()
        assert (program.stderr.read(), program.wait()) == (b"", 0)
    assert len(list(sample.parent.glob("*_predictions*"))) == 2


def test_version():
    assert process("--version").stdout.decode().strip() == f"gbe-excel {__version__}"


def test_the_baseline_run_imports_no_slow_library(sample):
    imported = process(sample, "--baseline-only", PYTHONPROFILEIMPORTTIME="1").stderr.decode()
    modules = set(re.findall(r"\| +(\w+)\s*$", imported, re.M))
    assert "xlsxwriter" in modules
    assert not modules & {"pandas", "scipy", "openpyxl", "tkinter", "chardet", "requests"}

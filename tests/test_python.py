"""The Python interface, as the reference shows it."""

import io
import re
import warnings
import zipfile
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

import gbe_excel
from gbe_excel.options import Options
from gbe_excel.pipeline import run
from gbe_excel.sample import SURVEY

WIDE = pd.read_csv(io.StringIO(SURVEY))
FRAMES = {
    "names in a column": WIDE,
    "names in the index": WIDE.set_index("Critic"),
    "long": WIDE.melt("Critic", var_name="Movie", value_name="Rating").dropna(),
}


@pytest.mark.parametrize("shape", FRAMES)
def test_fit_takes_a_dataframe(shape):
    assert gbe_excel.fit(FRAMES[shape]).predict("Param", "PitchPerfect2") == pytest.approx(2.279859, abs=5e-7)


def test_fit_writes_nothing_and_recommends(sample):
    picks = gbe_excel.fit(sample).recommend("Param", n=3)
    assert list(picks["movie"]) == ["JungleBook", "PitchPerfect2"]
    assert list(sample.parent.iterdir()) == [sample]


def test_fit_uses_the_damping_saved_in_an_output_unless_told_otherwise(sample):
    report = gbe_excel.augment(sample, damping=(2, 3), baseline_only=True)
    pair = "Param", "PitchPerfect2"
    assert gbe_excel.fit(report.output).predict(*pair) == report.model.predict(*pair) > 2.5
    assert gbe_excel.fit(report.output, damping=(0, 0)).predict(*pair) == pytest.approx(2.279859, abs=5e-7)


@pytest.mark.parametrize(
    ("text", "example"),
    [
        (SURVEY, ("Param", "PitchPerfect2")),
        (SURVEY.replace("Steve,4,,", "Steve,4,?,"), ("Steve", "Deadpool")),
        ("Critic,Up,Heat\nAl,4,3\nBo,2,\nCy,,1\n", ("Bo", "Heat")),
        ("Critic,Up,Heat\nAl,4,3\nBo,2,5\n", ("Al", "Up")),
    ],
    ids=["the course's", "marked", "first blank", "no blank"],
)
def test_the_pair_that_explain_opens_on(tmp_path, text, example):
    (tmp_path / "in.csv").write_text(text)
    assert gbe_excel.augment(tmp_path / "in.csv", baseline_only=True).example == example


def test_progress_only_moves_forward(sample):
    shares = []
    run(sample, Options(export=sample.with_name("pairs.csv")), lambda _, share: shares.append(share))
    assert shares == sorted(shares)
    assert shares[0] == 0
    assert 0.8 < shares[-1] <= 1


def test_repeatable_options_accept_one_value_and_add_up():
    options = Options(ignore="Age", missing=0, word=["a=b=2"]).answered(
        {"missing": ["x"], "word": {"Wow": 5}}
    )
    assert (options.ignore, options.missing, options.word) == (("Age",), ("0", "x"), {"a=b": 2, "Wow": 5})


def test_a_note_that_matters_is_a_warning_in_python_alone(tmp_path):
    source = tmp_path / "in.csv"
    source.write_text("Critic,Up,Heat,Jaws,Dune\nAl,4,3,,\nBo,2,5,,\nCy,,,1,4\nDi,,,3,3\n")
    with pytest.warns(gbe_excel.ReadingWarning, match="share no critic") as caught:
        model = gbe_excel.fit(source)
    assert ([str(warning.message) for warning in caught], caught[0].filename) == (model.notes, __file__)
    with pytest.warns(gbe_excel.ReadingWarning):
        assert gbe_excel.augment(source, dry_run=True).model.notes == model.notes
    with warnings.catch_warnings(action="error"):
        run(source, Options(dry_run=True))


def test_a_dry_run_gives_the_figures_and_writes_nothing(sample):
    figures = gbe_excel.augment(sample, dry_run=True, export=sample.with_name("pairs.csv")).as_dict()
    assert list(sample.parent.iterdir()) == [sample]
    report = gbe_excel.augment(sample)
    assert figures | {"output": str(report.output)} == report.as_dict() != figures


def test_several_sources_make_one_table(tmp_path):
    halves = [WIDE[:8], WIDE[8:]]
    model = gbe_excel.fit(halves, combine=True)
    assert model.predict("Param", "PitchPerfect2") == pytest.approx(2.279859, abs=5e-7)
    with pytest.raises(gbe_excel.InputError, match="combine=True"):
        gbe_excel.fit(halves)


@pytest.mark.parametrize("call", [gbe_excel.fit, gbe_excel.augment])
@pytest.mark.parametrize(
    "source", [None, 7, b"a,b", {"a": [1]}, [], [[4, 5]], WIDE["Frozen"], WIDE.to_numpy()]
)
def test_a_source_of_the_wrong_type(call, source):
    with pytest.raises(gbe_excel.InputError, match=r"A source is a path.*not \w+"):
        call(source)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"dampng": (1, 1)}, "Did you mean 'damping'"),
        ({"top": 5}, "no use for 'top'"),
        ({"output": "out.xlsx"}, "no use for 'output'"),
        ({"method": "personalized", "damping": (0, 0)}, "would ignore it"),
    ],
)
def test_no_keyword_is_ignored(keywords, message):
    with pytest.raises(gbe_excel.InputError, match=message):
        gbe_excel.fit(WIDE, **keywords)


@pytest.mark.parametrize("method", ["baseline", "regularized", "personalized"])
def test_every_method_obeys_the_saved_settings(method):
    model = gbe_excel.fit(Path(__file__).with_name("stored") / "format-1-grid.xlsx", method)
    assert (model.fewest, model.harshness_damping) == (1, 2)
    assert "Unseen" not in set(model.recommend()["movie"])


def test_an_anonymous_result_holds_no_name_from_a_file_sheet_header_or_earlier_answer(tmp_path):
    book = openpyxl.Workbook()
    book.active.title = "Oskar list"
    book.active.append(["Critic", "Up", "Heat", "Jaws", "Tobias's remarks"])
    for n, name in enumerate(("Oskar", "Tobias", "Marguerite", "Ines")):
        book.active.append([name, 1 + n, 5 - n, None if n else 3, f"We met {n + 2} times, and it was late"])
    book.save(source := tmp_path / "Marguerite club.xlsx")
    named = gbe_excel.augment(source, ignore=["Tobias"], sheet="Oskar list").output
    for given in (source, named):
        archive = zipfile.ZipFile(gbe_excel.augment(given, anonymous=True).output)
        assert not re.findall(rb"Oskar|Tobias|Marguerite", b"".join(map(archive.read, archive.namelist())))

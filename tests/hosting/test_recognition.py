"""A result is known for what it is, with its settings, whatever saved it."""

import re
import shutil
from pathlib import Path

import pytest

from gbe_excel import InputError
from gbe_excel.core import stored
from tests.engines import LibreOffice, needs_libreoffice
from tests.hosting.hosts import augment, edit, named, notes_of, parts, ratings_of, repack, replace_in, titles

STORED = sorted((Path(__file__).parents[1] / "stored").glob("*.xlsx"))


def all_that_is_kept(report):
    return ratings_of(report), report.model.ratings.scale, report.settings, report.example


def without_properties(path):
    if "docProps/custom.xml" not in parts(path):  # a kept workbook's properties are its own
        return path
    replace_in(path, "_rels/.rels", rb"<Relationship [^>]*custom.xml\"/>", b"")
    return repack(path, lambda found: found.pop("docProps/custom.xml"))


def with_sheets_renamed(path):
    old = "|".join(map(re.escape, sorted(titles(path), reverse=True))).encode()

    def change(found):
        for name, part in found.items():
            part = re.sub(rb"'?\b(%b)'?!" % old, rb"'Ann''s \1'!", part)
            found[name] = re.sub(rb'<sheet name="', b"<sheet name=\"Ann's ", part)

    return repack(path, change)


@pytest.fixture(params=STORED, ids=lambda path: path.stem)
def result(request, tmp_path):
    return Path(shutil.copy(request.param, tmp_path))


@pytest.mark.parametrize(
    "change",
    [
        without_properties,
        with_sheets_renamed,
        lambda path: with_sheets_renamed(without_properties(path)),
        lambda path: edit(without_properties(path), lambda _: None),
    ],
    ids=["no properties", "renamed", "both", "openpyxl"],
)
def test_nothing_is_reset_and_no_sheet_is_doubled(result, change):
    expected = augment(result)
    report = augment(change(result))
    assert all_that_is_kept(report) == all_that_is_kept(expected)
    assert len(titles(report.output)) == len(titles(expected.output))


@needs_libreoffice
@pytest.mark.parametrize("extension", ["xlsx", "ods"])
def test_after_libreoffice(tmp_path, extension):
    copies = [without_properties(Path(shutil.copy(path, tmp_path))) for path in STORED]
    for copy, saved in zip(copies, LibreOffice(tmp_path).convert(copies, extension), strict=True):
        assert all_that_is_kept(augment(saved)) == all_that_is_kept(augment(copy))


def test_every_setting_comes_back(sample):
    typed = {"critic_damping": 2, "movie_damping": 1.5, "fewest_to_recommend": 4, "few_below": 6}
    typed |= {"harshness_damping": 3, "ranking_order": "spread", "appeal_movie": "Frozen"}

    def change(book):
        for name, value in (typed | {"highest": 7, "chosen_critic": "Dan"}).items():
            named(book, name).value = value

    path = edit(augment(sample, top=2, nouns=("pupil", "story")).output, change)
    for _ in range(2):
        report = augment(path)
        path = report.output
        assert report.settings == stored.Settings(**typed, top=2)
        assert (report.model.ratings.scale, report.example) == ((1, 7), ("Dan", "PitchPerfect2"))
        assert (report.model.fewest, report.model.harshness_damping) == (4, 3)
        assert report.provenance.nouns.movie.many == "stories"


@pytest.mark.parametrize(
    ("name", "value"),
    [("critic_damping", "lots"), ("movie_damping", -1), ("highest", 1), ("few_below", None)],
)
def test_a_bad_setting_is_named_by_its_cell(sample, name, value):
    cells = []

    def change(book):
        named(book, name).value = value
        cells.append(named(book, name).coordinate)

    with pytest.raises(InputError) as raised:
        augment(edit(augment(sample).output, change))
    assert list(raised.value.problems[0].cells) == cells


@pytest.mark.parametrize("name", ["critic_damping", stored.RECORD_NAME])
def test_what_was_deleted_is_reset_with_a_note(sample, name):
    first = augment(sample, damping=(2, 3))
    report = augment(edit(first.output, lambda book: book.defined_names.pop(name)))
    assert len(notes_of(report, "Setting")) == 1
    assert (report.settings.movie_damping, titles(report.output)) == (3, titles(first.output))


def test_a_newer_format_is_refused(sample):
    path = without_properties(augment(sample).output)
    replace_in(path, "xl/worksheets/sheet1.xml", rb'(version(?:"|&quot;): )\d', rb"\g<1>99")
    with pytest.raises(InputError, match="newer version"):
        augment(path)

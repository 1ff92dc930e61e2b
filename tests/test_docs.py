"""The manual's examples run as written, and it leaves out no option."""

import re
import shlex
import shutil
from pathlib import Path

import openpyxl
import pytest

import gbe_excel
from gbe_excel import cli

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def text_of(page):
    return page.read_text(encoding="utf-8")


def examples(page):
    """The commands that call the product, and the Python blocks, in their order."""
    for language, block in re.findall(r"^```(\w*)\n(.*?)^```", text_of(page), re.S | re.M):
        if language == "python":
            yield language, block
        else:
            yield from (
                ("sh", found) for found in re.findall(r"(?m)(?:^|bin/)gbe-excel (?!SOURCE)(.*)", block)
            )


@pytest.mark.parametrize("page", [page for page in PAGES if any(examples(page))], ids=lambda page: page.name)
def test_the_examples_run_and_give_the_values_beside_them(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "samples", tmp_path / "samples", ignore=shutil.ignore_patterns("*_predictions*"))
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, example in examples(page):
        if language == "sh":
            assert cli.main(shlex.split(example, comments=True)) == 0, example
            continue
        exec(example, names)
        for call, digits in re.findall(r"(?m)^(\w[^=#\n]*\))  # (\d\.\d+)\.\.\.", example):
            assert str(eval(call, names)).startswith(digits)


def test_every_option_is_in_the_reference_and_the_manual_names_no_other():
    parser = cli.build_parser()
    offered = set(re.findall(r"--[a-z-]+", parser.format_help())) - {"--help"}
    reference = text_of(ROOT / "docs" / "reference.md")
    assert {flag for flag in offered if not re.search(f"`{flag}[` ]", reference)} == set()
    named = {flag for page in PAGES for flag in re.findall(r"`(--[a-z-]+)", text_of(page))}
    switched_off = {flag.replace("--", "--no-") for flag in offered}
    assert named - offered - switched_off - {"--help", "--seed", "--peers"} == set()


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text_of(page)):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if heading:
            titles = re.findall(r"(?m)^#+ (.*)", text_of(linked))
            assert heading in [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles]


def test_the_audited_formula_and_its_terms_are_the_workbooks_own(sample):
    output, page = gbe_excel.augment(sample).output, text_of(ROOT / "docs" / "workbook.md")
    assert openpyxl.load_workbook(output)["Predictions"]["F10"].value in page
    values = openpyxl.load_workbook(output, data_only=True)
    terms = re.findall(r"\| (\w+)!(\w+) \|.*\| (−?[\d.]+) \|", page)
    assert len(terms) == 4
    for sheet, cell, shown in terms:
        assert f"{values[sheet][cell].value:.6f}" == shown.replace("−", "-")

import csv

import pandas as pd
import pytest

import gbe_excel
from gbe_excel.output import export
from tests.engines import LibreOffice, cell_values, needs_libreoffice, same

RISKY = ["=1+1", "+1", "-2+3", "@SUM(1)", "007", "9/11", "1e5", "TRUE", "123456789012345678"]
SAFE = ["Up", "1917", "2 Fast 2 Furious", 'a;=1+1,"b"', "Amélie"]


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


@pytest.fixture
def exported(tmp_path):
    titles = RISKY + SAFE
    frame = pd.DataFrame({"critic": "Al", "movie": titles, "rating": [1 + n % 5 for n in range(len(titles))]})
    options = {"output": tmp_path / "out.xlsx", "export": tmp_path / "pairs.csv", "baseline_only": True}
    return gbe_excel.augment(frame, **options).export


@pytest.mark.parametrize("pairs_at_a_time", [1, 20, 50_000])
def test_the_export_is_the_details_sheet(sample, monkeypatch, pairs_at_a_time):
    monkeypatch.setattr(export, "PAIRS_AT_A_TIME", pairs_at_a_time)
    report = gbe_excel.augment(
        sample, export=sample.with_name("pairs.csv"), baseline_only=True, damping=(1, 2)
    )
    details, rows = cell_values(report.output)["Details"], rows_of(report.export)
    assert len(rows) == 97
    for row, fields in enumerate(rows, 1):
        assert len(fields) == 10
        for column, field in enumerate(fields, 1):
            cell = details.get((row, column), "")
            assert same(cell.partition(": ")[0], field) if isinstance(cell, str) else same(cell, float(field))


def test_only_names_that_a_spreadsheet_would_alter_get_an_apostrophe(exported):
    assert [row[1] for row in rows_of(exported)[1:]] == [*("'" + title for title in RISKY), *SAFE]


@needs_libreoffice
def test_risky_names_open_as_text(exported, tmp_path):
    (opened,) = LibreOffice(tmp_path).convert([exported], "xlsx")
    (cells,) = cell_values(opened).values()
    assert [cells[row, 2].removeprefix("'") for row in range(2, 2 + len(RISKY))] == RISKY

"""What calamine cannot tell of a sheet, parsed from its XML in constant memory: reach, formulas, formats."""

from array import array
from collections.abc import Callable, Set
from dataclasses import dataclass, field
from functools import cache
from string import digits
from typing import IO
from xml.parsers import expat

from gbe_excel.reading.sources.cells import column_number
from gbe_excel.reading.sources.limits import check_span

Attributes = dict[str, str]


@dataclass
class Survey:
    height: int = 0  # as far as the filled cells reach, counted from A1
    width: int = 0
    # Cells, each as a row and then a column. A formula whose stored value is a text is left out.
    formulas: "array[int]" = field(default_factory=lambda: array("i"))
    percents: "array[int]" = field(default_factory=lambda: array("i"))
    has_text_results: bool = False  # some formula was left out for that reason
    hidden_rows: list[range] = field(default_factory=list)
    hidden_columns: list[range] = field(default_factory=list)


def _parse(file: IO[bytes], on_start: Callable[[str, Attributes], None]) -> None:
    parser = expat.ParserCreate()
    parser.StartElementHandler = on_start
    parser.ParseFile(file)


def survey_xlsx(file: IO[bytes], percent_styles: Set[str]) -> Survey:
    """Of one worksheet part. A row or a cell that gives no address follows the one before it."""
    survey, row, column = Survey(), -1, -1
    cell, has_formula = Attributes(), False
    column_of = cache(lambda letters: column_number(letters.upper()))
    local_name = cache(lambda name: name.rpartition(":")[2])

    def on_start(name: str, attributes: Attributes) -> None:
        nonlocal row, column, cell, has_formula
        name = local_name(name)
        if name == "c":
            cell, has_formula = attributes, False
            if address := cell.get("r"):
                letters = address.rstrip(digits)
                row, column = int(address[len(letters) :]) - 1, column_of(letters)
            else:
                column += 1
        elif name in ("v", "is"):
            if row >= survey.height:
                survey.height = row + 1
            if column >= survey.width:
                survey.width = column + 1
            if percent_styles and cell.get("s", "0") in percent_styles:
                survey.percents.extend((row, column))
            if has_formula and cell.get("t") == "str":
                del survey.formulas[-2:]
                survey.has_text_results = True
            has_formula = False
        elif name == "f" and column >= 0:
            survey.formulas.extend((row, column))
            has_formula = True
        elif name == "row":
            row, column = int(attributes.get("r", row + 2)) - 1, -1
            if attributes.get("hidden") in ("1", "true"):
                survey.hidden_rows.append(range(row, row + 1))
        elif name == "col" and attributes.get("hidden") in ("1", "true"):
            survey.hidden_columns.append(range(int(attributes["min"]) - 1, int(attributes["max"])))
        elif name == "extLst":
            column = -1  # sparklines and validations have an <f> too

    _parse(file, on_start)
    return survey


def survey_ods(file: IO[bytes]) -> tuple[dict[str, Survey], dict[str, str]]:
    """Each sheet's survey, and the named ranges. All sheets share one limit: calamine loads them at once."""
    surveys: dict[str, Survey] = {}
    names: dict[str, str] = {}
    survey, earlier_cells, has_formula = Survey(), 0, False
    rows = columns = declared_columns = range(0)

    def following(lines: range, attributes: Attributes, kind: str) -> range:
        return range(lines.stop, lines.stop + int(attributes.get(f"table:number-{kind}-repeated", 1)))

    def on_start(name: str, attributes: Attributes) -> None:
        nonlocal survey, earlier_cells, has_formula, rows, columns, declared_columns
        is_hidden = attributes.get("table:visibility", "visible") != "visible"
        if name in ("table:table-cell", "table:covered-table-cell"):
            columns, kind = following(columns, attributes, "columns"), attributes.get("office:value-type")
            has_formula = kind is None and "table:formula" in attributes
            if has_formula:
                survey.formulas.extend((rows.start, columns.start))
            if kind:
                survey.height, survey.width = rows.stop, max(survey.width, columns.stop)
                check_span(earlier_cells + survey.height * survey.width, rows.stop - 1, survey.width - 1)
            if kind == "percentage":
                survey.percents.extend(line for row in rows for column in columns for line in (row, column))
        elif name == "text:p" and has_formula:
            del survey.formulas[-2:]
            has_formula = False
        elif name == "table:table-row":
            rows, columns = following(rows, attributes, "rows"), range(0)
            survey.hidden_rows += [rows] * is_hidden
        elif name == "table:table-column":
            declared_columns = following(declared_columns, attributes, "columns")
            survey.hidden_columns += [declared_columns] * is_hidden
        elif name == "table:table":
            earlier_cells += survey.height * survey.width
            survey = surveys[attributes.get("table:name", "")] = Survey()
            rows = declared_columns = range(0)
        elif name == "table:named-range":
            # A copied sheet brings local twins, but those come first: the document's own stand last.
            names[attributes["table:name"]] = _as_in_excel(attributes["table:cell-range-address"])

    _parse(file, on_start)
    return surveys, names


def _as_in_excel(reference: str) -> str:
    """$Sheet.$A$1:.$B$2 is Sheet!$A$1:$B$2."""
    sheet, _, cells = reference.removeprefix("$").replace(":.", ":").rpartition(".")
    return f"{sheet}!{cells}"

"""Native charts in the workbook's theme, each with its cached values and alt text."""

import math
from collections.abc import Iterable
from typing import Any

from gbe_excel.workbook import theme
from gbe_excel.workbook.addresses import Area
from gbe_excel.workbook.writer import Sheet

Cells = tuple[Area, Iterable[Any]]  # where a chart reads, and what stands there now
SMALL_TEXT = {"name": theme.FONT, "size": 10.5, "color": theme.INK}
LABEL_START, LABEL_END = 14, 9
LONGEST_LABEL = LABEL_START + 1 + LABEL_END


def series(name: str, labels: Cells, numbers: Cells, colour: str | None, **more: Any) -> dict[str, Any]:
    """One set of bars; without a colour they are invisible."""
    return {
        "name": name,
        "categories": "=" + labels[0].ref,
        "categories_data": [_Label(label) for label in labels[1]],
        "values": "=" + numbers[0].ref,
        "values_data": [float(number) for number in numbers[1]],
        "fill": {"color": colour} if colour else {"none": True},
        "gap": 45,
        "overlap": 100,
        **more,
    }


class _Label(str):
    """Text that stays text: XlsxWriter would cache titles such as 007 and 1917 as numbers."""

    def __float__(self) -> float:
        raise ValueError(self)


def value_labels(number_format: str) -> dict[str, Any]:
    return {"value": True, "num_format": number_format, "font": SMALL_TEXT, "position": "outside_end"}


def axis_from(low: float, high: float) -> dict[str, Any]:
    """A round start and about four round steps, which is all that a narrow chart has room to label."""
    power = 10.0 ** math.floor(math.log10((high - low) / 5))
    step = next(power * factor for factor in (1, 2, 5, 10) if (high - low) / (power * factor) <= 5.01)
    return {"min": round(math.floor(low / step) * step, 12), "major_unit": step}


def whiskers(margins: Cells) -> dict[str, Any]:
    cells, values = "=" + margins[0].ref, [float(margin) for margin in margins[1]]
    ends = {"plus_values": cells, "minus_values": cells, "plus_data": values, "minus_data": values}
    return {"type": "custom", "line": {"color": theme.INK}, **ends}


def label(name: str) -> str:
    """The formula for a name that is short enough to leave the bars their room. Sequels differ at the end."""
    return f'IF(LEN({name})>{LONGEST_LABEL},LEFT({name},{LABEL_START})&"…"&RIGHT({name},{LABEL_END}),{name})'


def labels(names: Iterable[str], bars: int) -> list[str]:
    """What `label` gives, and empty text for each bar that is left."""
    short = [
        name if len(name) <= LONGEST_LABEL else f"{name[:LABEL_START]}…{name[-LABEL_END:]}" for name in names
    ]
    return short + [""] * (bars - len(short))


def draw(
    sheet: Sheet,
    at: Area,
    size: tuple[int, int],
    kind: dict[str, str],
    bars: list[dict[str, Any]],
    *,
    title: str,
    axis: str = "",
    alt_text: str,
    **value_axis: Any,
) -> None:
    """A bar or column chart, of `size` in pixels."""
    chart = sheet.book.xlsx.add_chart(kind)
    for one in bars:
        chart.add_series(one)
    chart.set_title({"name": title, "name_font": {"name": theme.FONT, "size": 11, "color": theme.NAVY}})
    is_horizontal = kind["type"] == "bar"
    names = {
        "num_font": SMALL_TEXT,
        "line": {"color": theme.GREY},
        "label_position": "low",
        "major_tick_mark": "none",
        "interval_unit": 1,
        "reverse": is_horizontal,
    }
    numbers = {
        "name": axis or None,
        "name_font": SMALL_TEXT | {"bold": False, "color": theme.GREY},
        "num_font": SMALL_TEXT | {"color": theme.GREY},
        "num_format": "0.0###",  # General would show a tick at 0 as 5.55E-17
        "line": {"none": True},
        "major_tick_mark": "none",
        "major_gridlines": {"visible": True, "line": {"color": theme.HAIRLINE, "width": 0.5}},
        **value_axis,
    }
    if is_horizontal:
        names["crossing"] = "max"  # reversed labels would otherwise put the numbers on top
    chart.set_x_axis(numbers if is_horizontal else names)
    chart.set_y_axis(names if is_horizontal else numbers)
    chart.set_legend({"none": True})
    chart.set_chartarea({"border": {"color": theme.HAIRLINE}})
    chart.set_size({"width": size[0], "height": size[1]})
    placing = {"y_offset": 4, "description": alt_text, "object_position": 2}
    sheet.xlsx.insert_chart(at.row, at.column, chart, placing)

"""Every colour, font, number format and size in the workbook."""

import heapq
import math
from collections.abc import Iterable
from typing import Any
from unicodedata import east_asian_width

from xlsxwriter.utility import xl_pixel_width

Style = dict[str, Any]

NAVY, TEAL, RUST = "#1F3552", "#1B7F8C", "#C2622D"
INK, GREY, HAIRLINE, PANEL, WHITE = "#22303F", "#66727F", "#D9DEE4", "#F3F6F9", "#FFFFFF"
GREEN, RED, AMBER = "#1E7145", "#B3261E", "#8A5A00"
FONT = "Calibri"

ROW_PIXELS, LINE_PIXELS, GAP_PIXELS = 22, 18, 16
TWO_LINE_HEADER_PIXELS, FILTER_HEADER_PIXELS = 42, 58
WIDEST_NAME = 420

BASE: Style = {"font_name": FONT, "font_color": INK, "valign": "vcenter"}
TITLE: Style = {"font_size": 18, "bold": True, "font_color": NAVY}
LEAD: Style = {"font_size": 13, "font_color": NAVY}
MUTED: Style = {"font_color": GREY}
CAPTION: Style = {"bold": True, "font_color": TEAL}
ALERT: Style = {"bold": True, "font_color": RED}
BOLD: Style = {"bold": True}
WRAP: Style = {"text_wrap": True}

LEFT: Style = {"align": "left", "indent": 1}
RIGHT: Style = {"align": "right", "indent": 1}
RULE: Style = {"bottom": 1, "bottom_color": HAIRLINE}
HEADER: Style = {"bold": True, "font_color": WHITE, "bg_color": NAVY}
QUIET_HEADER: Style = {"bold": True, "font_color": GREY, "bg_color": PANEL}
ABOVE_FILTER: Style = {"valign": "top"}  # a filter button would cover the end of the title
CALLOUT: Style = LEFT | WRAP | {"bg_color": PANEL, "font_color": NAVY, "font_size": 12}
LINK: Style = LEFT | {"font_color": TEAL, "underline": 1, "bold": True}
INPUT: Style = {"font_color": "#1747A6", "bg_color": "#EAF2FD", "border": 1, "border_color": "#B5CCEE"}
UNSEEN: Style = {"num_format": ";;;"}
AS_TYPED: Style = {"num_format": "@"}
PASSED: Style = {"bold": True, "font_color": GREEN, "bg_color": "#E4F3EA"}
FAILED: Style = {"bold": True, "font_color": WHITE, "bg_color": RED}
CAUTION: Style = LEFT | {"font_color": AMBER}


def numbers(code: str) -> Style:
    """Padded by the number format, since LibreOffice drops a right indent between neighbouring numbers."""
    return {"align": "right", "num_format": ";".join(section + "_)_)" for section in code.split(";"))}


AS_GIVEN = numbers("General")
COUNT = numbers("#,##0;−#,##0;0;@")
SERIAL = numbers("0") | MUTED
SCORE = numbers("0.00")
FINE = numbers("0.000")
BIAS = numbers("+0.000;−0.000;0.000")
MARGIN = numbers('"± "0.00') | MUTED
EXACT = numbers("0.000000;−0.000000;0.000000;@")
EXACT_BIAS = numbers("+0.000000;−0.000000;0.000000")

RATED: Style = {"font_color": INK, "bg_color": WHITE}
ESTIMATED: Style = {"italic": True, "font_color": "#5C4400", "bg_color": "#FFF3D1"}
LIMITED: Style = {"italic": True, "bold": True, "font_color": "#6B3400", "bg_color": "#FBD9A5"}
# The dagger's room is kept in every cell, so that the decimals line up.
UNFLAGGED: Style = {"num_format": "0.00_†"}
FLAGGED: Style = {"num_format": '0.00"†"'}
LEGEND: tuple[tuple[str, Style], ...] = (
    ("Actual rating", RATED),
    ("Estimate", ESTIMATED),
    ("Estimate limited to the scale", LIMITED),
    ("† Rests on few ratings", ESTIMATED),
)


def text_pixels(text: str) -> int:
    wide = 0 if text.isascii() else sum(east_asian_width(letter) in "WF" for letter in text)
    return int(xl_pixel_width(text)) + 8 * wide


def fitting_width(texts: Iterable[str], at_least: int = 110, at_most: int = WIDEST_NAME) -> int:
    """A column width in pixels, with room for bold type and an indent."""
    widest = max(map(text_pixels, heapq.nlargest(20, texts, key=len)), default=0)
    return min(max(round(widest * 1.08) + 26, at_least), at_most)


def wrapped_height(text: str, width: int, size: float = 11) -> int:
    """A row height in pixels; spreadsheet programs do not fit merged or computed text themselves."""
    scale = size / 11
    lines = sum(math.ceil((text_pixels(line) + 1) * scale * 1.08 / (width - 16)) for line in text.split("\n"))
    return min(round(lines * LINE_PIXELS * scale) + 4, 540)

"""All that the rest of the workbook knows of a sheet."""

from collections.abc import Callable
from dataclasses import dataclass

from gbe_excel.workbook import theme
from gbe_excel.workbook.shapes.shape import Shape
from gbe_excel.workbook.workings import Workings
from gbe_excel.workbook.writer import Sheet

# Tab colours: navy to start from, blue to type in, teal for answers, grey for what stands behind them.
START, ENTRY, FRONT, BACK = theme.NAVY, theme.INPUT["font_color"], theme.TEAL, theme.GREY


@dataclass(frozen=True)
class Declaration:
    key: str  # `Content.title` gives its name
    guide: str  # its line on Summary
    tab: str
    write: Callable[[Sheet, Workings], None]
    appears: Callable[[Shape], object] = bool

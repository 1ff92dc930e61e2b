"""The headings that MovieRatings and Predictions share: critics down the side, titles along the top."""

from gbe_excel.core.ratings import Objects
from gbe_excel.workbook import theme
from gbe_excel.workbook.addresses import Area
from gbe_excel.workbook.content import Content
from gbe_excel.workbook.theme import Style
from gbe_excel.workbook.writer import Sheet

SPARE_TITLE: Style = theme.RIGHT | theme.WRAP | theme.BOLD | {"valign": "bottom"}
TITLE: Style = SPARE_TITLE | theme.HEADER
CORNER: Style = TITLE | theme.LEFT
WIDEST_TITLE, WIDEST_WORD, MOST_TITLE_LINES = 150, 220, 4


class Headings:
    def __init__(self, content: Content, grid: Area, titles: Objects) -> None:
        self.grid = grid
        self.corner = grid.cell(-1, -1)
        self.names, self.titles = grid.left, grid.above
        self.used = self.corner.sized(len(content.critics) + 1, len(titles) + 1)
        self.name_width = theme.fitting_width([content.provenance.critic_header, *content.ratings.critics])
        # One long title wraps rather than widen every column, but no word is broken.
        typical = sorted(titles, key=len)[: max(1, len(titles) * 3 // 4)]
        words = " ".join(titles).split()
        self.title_width = max(
            theme.fitting_width(typical, 90, WIDEST_TITLE), theme.fitting_width(words, 90, WIDEST_WORD)
        )
        self._title_height = theme.wrapped_height(max(titles, key=len), self.title_width)

    def size(self, sheet: Sheet, name_style: Style | None, cell_style: Style | None, above: int = 0) -> None:
        """`above` is spare height over the titles, in pixels."""
        sheet.width(self.names, self.name_width, name_style)
        sheet.width(self.titles, self.title_width, cell_style)
        sheet.height(
            self.titles, min(self._title_height, MOST_TITLE_LINES * theme.LINE_PIXELS + 4) + above + 2
        )

    def follow_titles(self, sheet: Sheet) -> None:
        sheet.highlight(self.titles, f'{self.titles.first}<>""', theme.HEADER)

    @property
    def pixels(self) -> int:
        return self.name_width + self.title_width * (self.used.width - 1)

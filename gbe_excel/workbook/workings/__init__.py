"""The calculations behind the front sheets. Each takes its cells on Workings when it is first asked for."""

from functools import cached_property

from gbe_excel.core.ratings import Codes
from gbe_excel.workbook import page
from gbe_excel.workbook.desk import Desk
from gbe_excel.workbook.live import Live
from gbe_excel.workbook.shapes.shape import Shape
from gbe_excel.workbook.workings import stamp
from gbe_excel.workbook.workings.checks import Checks
from gbe_excel.workbook.workings.example import Example
from gbe_excel.workbook.workings.picks import Picks
from gbe_excel.workbook.workings.standings import Standings
from gbe_excel.workbook.writer import Sheet


class Workings:
    def __init__(self, shape: Shape, sheet: Sheet) -> None:
        self.shape, self.content = shape, shape.content
        self.desk = Desk(sheet, shape.content, shape.biases)

    @cached_property
    def is_unedited(self) -> Live:
        return stamp.is_unedited(self.shape, self.desk)

    @cached_property
    def fit_status(self) -> Live:
        return stamp.status(self.desk, "The fitted values", self.is_unedited)

    @cached_property
    def example(self) -> Example:
        return Example(self.shape, self.desk)

    @cached_property
    def picks(self) -> Picks:
        return Picks(self.shape, self.desk)

    @cached_property
    def personal_picks(self) -> Codes:
        assert self.content.taste_model
        return self.content.taste_model.top_picks(self.shape.top, self.content.settings.fewest_to_recommend)

    @cached_property
    def standings(self) -> Standings:
        return Standings(self.shape, self.desk, self.is_unedited)

    @cached_property
    def checks(self) -> Checks:
        shown = [self.picks.check(), self.standings.check(), self.example.check()]
        return Checks(self.shape, self.desk, self.is_unedited, shown)

    def heading(self, sheet: Sheet, title: str, explanation: str, more: Live | str = "") -> None:
        more = self.content.say(more) if isinstance(more, str) else more
        page.heading(sheet, title, self.content.say(explanation), more, self.checks.overall)

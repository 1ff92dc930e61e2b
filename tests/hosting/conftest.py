import pytest

from gbe_excel.workbook.shapes import grid


@pytest.fixture(scope="module", autouse=True)
def little_room():
    """The room is most of a small result, and openpyxl and the validator take their time over each cell."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(grid, "MOST_ROOM", 2)
        yield

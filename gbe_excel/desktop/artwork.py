"""The two pictures, drawn at the size the screen needs: Tk's own drawing has jagged curves."""

import math
from pathlib import Path

from PIL import Image, ImageColor, ImageDraw

from gbe_excel.desktop import colors

Box = tuple[float, float, float, float]
Point = tuple[float, float]

OVERSAMPLING = 4


class Sketch:
    """Drawn oversized and then reduced, which smooths the edges. Lengths are in units of `unit` pixels."""

    def __init__(self, width: int, height: int, unit: float = 1) -> None:
        self._image = Image.new("RGBA", (width * OVERSAMPLING, height * OVERSAMPLING))
        self._draw = ImageDraw.Draw(self._image)
        self._unit = unit * OVERSAMPLING

    def box(self, box: Box, radius: float, fill: str) -> None:
        left, top, right, bottom = (round(edge * self._unit) for edge in box)
        self._draw.rounded_rectangle((left, top, right - 1, bottom - 1), round(radius * self._unit), fill)

    def dot(self, center: Point, radius: float, fill: str) -> None:
        x, y = center
        self.box((x - radius, y - radius, x + radius, y + radius), radius, fill)

    def stroke(self, points: tuple[Point, ...], width: float, fill: str) -> None:
        self._draw.line(self._scaled(points), fill, round(width * self._unit))
        for point in points:
            self.dot(point, width / 2, fill)

    def star(self, center: Point, radius: float, fill: str) -> None:
        reaches = [(radius * (0.46 if step % 2 else 1), step * math.pi / 5) for step in range(10)]
        x, y = center
        points = tuple((x + reach * math.sin(turn), y - reach * math.cos(turn)) for reach, turn in reaches)
        self._draw.polygon(self._scaled(points), fill)

    def shade(self, color: str) -> None:
        """Blends what is drawn so far into `color`, from top to bottom."""
        ramp = Image.linear_gradient("L").resize(self._image.size)
        shape = self._image.getchannel("A")
        self._image.paste(ImageColor.getrgb(color), mask=ramp)
        self._image.putalpha(shape)

    def finish(self) -> Image.Image:
        return self._image.reduce(OVERSAMPLING)

    def _scaled(self, points: tuple[Point, ...]) -> list[Point]:
        return [(x * self._unit, y * self._unit) for x, y in points]


def icon(size: int) -> Image.Image:
    """Four cells of a grid, the last one filled in with a star."""
    sketch = Sketch(size, size, size / 32)
    sketch.box((1, 1, 31, 31), 7, colors.ACCENT)
    sketch.shade(colors.NAVY)
    for left, top in ((6, 6), (17, 6), (6, 17)):
        sketch.box((left, top, left + 9, top + 9), 2, colors.WHITE)
    sketch.star((21.5, 21.9), 6.2, colors.GOLD)
    return sketch.finish()


def save_icon(path: Path) -> Path:
    """In the format that the suffix names: .png, .ico or .icns."""
    path.parent.mkdir(parents=True, exist_ok=True)
    icon(1024 if path.suffix == ".icns" else 256).save(path)
    return path


def before_and_after(scale: float) -> Image.Image:
    """A small sheet with blanks, an arrow, and the same sheet filled."""
    sketch = Sketch(round(300 * scale), round(92 * scale), scale)
    blanks = {(0, 1), (0, 3), (1, 0), (1, 2), (2, 1)}
    for left, filled in ((0, False), (176, True)):
        sketch.box((left, 0, left + 124, 92), 9, colors.HAIRLINE)
        sketch.box((left + 1, 1, left + 123, 91), 8, colors.WHITE)
        sketch.box((left + 10, 10, left + 114, 21), 3, colors.NAVY)
        for row in range(3):
            for column in range(4):
                x, y, blank = left + 10 + 27 * column, 26 + 20 * row, (row, column) in blanks
                cell = (colors.GOLD if filled else colors.PANEL) if blank else colors.ACCENT_TINT
                sketch.box((x, y, x + 23, y + 16), 3, cell)
                if filled or not blank:
                    sketch.star((x + 11.5, y + 8.4), 5, colors.WHITE if blank else colors.ACCENT)
    sketch.stroke(((139, 46), (161, 46)), 2.4, colors.ACCENT)
    sketch.stroke(((153, 38), (161, 46), (153, 54)), 2.4, colors.ACCENT)
    return sketch.finish()

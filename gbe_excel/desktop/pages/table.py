"""The first rows of the source, as in an import preview: each column has its role's color and label."""

from __future__ import annotations

import tkinter as tk
from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate
from string import digits
from typing import NamedTuple

import ttkbootstrap as ttk

from gbe_excel.desktop import colors
from gbe_excel.desktop.pages.page import follow
from gbe_excel.desktop.theme import Theme
from gbe_excel.errors import Choice
from gbe_excel.reading.preview import Preview, Role

ROW_HEIGHT, LABEL_HEIGHT, GUTTER, PADDING, WIDEST, WIDEST_SKIPPED = 23, 30, 44, 7, 170, 124
COLUMNS_BEFORE_ASKED = 3


class Paint(NamedTuple):
    label: str
    on_label: str
    cell: str


PAINTS = {
    Role.CRITICS: Paint(colors.NAVY, colors.WHITE, colors.NAVY_TINT),
    Role.MOVIES: Paint(colors.GOLD, colors.TEXT, colors.GOLD_TINT),
    Role.RATINGS: Paint(colors.ACCENT, colors.WHITE, colors.ACCENT_TINT),
    Role.SKIPPED: Paint(colors.HAIRLINE, colors.TEXT, colors.WHITE),
}


def role_label(role: Role, preview: Preview) -> str:
    if role is Role.RATINGS:
        is_total = preview.layout == "long" and sum(column.role is role for column in preview.columns) > 1
        return "In the total" if is_total else "Ratings"
    nouns = preview.nouns
    return {Role.CRITICS: nouns.critic.titles, Role.MOVIES: nouns.movie.titles}.get(role, "Skipped")


class SourceTable(ttk.Frame):
    """Only the columns in sight are drawn. Row -1 is the labels, and column -1 the row numbers."""

    def __init__(self, parent: tk.Misc, theme: Theme, choose: Callable[[Choice], None]) -> None:
        super().__init__(parent)
        self._px, self._fonts, self._choose = theme.px, theme.fonts, choose
        self._preview: Preview | None = None
        self._doubted: Sequence[str] = ()
        self._cursor, self._is_stale = (-1, 0), False
        self.canvas = canvas = tk.Canvas(self, width=1, height=1, background=colors.WHITE, takefocus=True)
        canvas.configure(highlightthickness=0, cursor="hand2")
        across = ttk.Scrollbar(self, orient="horizontal", command=canvas.xview, bootstyle="round")
        down = ttk.Scrollbar(self, command=canvas.yview, bootstyle="round")
        canvas.configure(
            xscrollcommand=partial(self._moved, across), yscrollcommand=partial(self._moved, down)
        )
        self.columnconfigure(0, weight=1)
        self.rowconfigure(0, weight=1)
        canvas.grid(row=0, column=0, sticky="nsew")
        across.grid(row=1, column=0, sticky="ew")
        down.grid(row=0, column=1, sticky="ns")
        self.menu = theme.menu(self)

        for event in ("<Configure>", "<FocusIn>", "<FocusOut>"):
            canvas.bind(event, lambda _: self._draw())
        for key in ("<space>", "<Return>", "<KP_Enter>"):
            canvas.bind(key, lambda _: self._offer())
        for key, move in {"Left": (0, -1), "Right": (0, 1), "Up": (-1, 0), "Down": (1, 0)}.items():
            canvas.bind(f"<{key}>", partial(self._step, *move))
        canvas.bind("<ButtonRelease-1>", self._clicked)
        # Tk's list box knows each system's wheel, and a canvas scrolls by the same commands.
        for wheel in filter(lambda event: "Wheel" in event or event[-2] in "45", self.bind_class("Listbox")):
            canvas.bind(wheel, self.bind_class("Listbox", wheel))

    def show(self, preview: Preview | None, doubted: Sequence[str] = ()) -> None:
        """`doubted` are the addresses of the cells to mark."""
        px = self._px
        is_first, self._preview, self._doubted = self._preview is None, preview, doubted
        if preview is None:
            self._repaint()
            return
        widths = [self._width(preview, column) for column in range(len(preview.columns))]
        self._lefts = list(accumulate(widths, initial=px(GUTTER)))
        self._tops = list(accumulate([px(ROW_HEIGHT)] * len(preview.rows), initial=px(LABEL_HEIGHT)))
        self._cursor = min(self._cursor[0], len(preview.rows) - 1), min(self._cursor[1], len(widths) - 1)
        self.canvas.configure(xscrollincrement=px(12), yscrollincrement=px(12))
        self._draw()
        if is_first or doubted:
            self.canvas.xview_moveto(sum(widths[: _first_to_show(preview, doubted)]) / self._lefts[-1])

    def _width(self, preview: Preview, column: int) -> int:
        """Titles above the table do not count, as they would widen its first column."""
        rows = [row for row in preview.rows if row.role is not Role.SKIPPED] or preview.rows
        longest = sorted({row.texts[column][:40] for row in rows}, key=len)[-3:]
        label = role_label(preview.columns[column].role, preview) + "  ▾ AA"
        needed = max(map(self._fonts["header"].measure, (label, *longest)))
        widest = WIDEST_SKIPPED if preview.columns[column].role is Role.SKIPPED else WIDEST
        return min(needed + 2 * self._px(PADDING), self._px(widest))

    def _moved(self, bar: ttk.Scrollbar, first: float, last: float) -> None:
        follow(bar, first, last)
        self._repaint()

    def _draw(self) -> None:
        if self._preview:
            size = self.canvas.winfo_width(), self.canvas.winfo_height()
            self.canvas["scrollregion"] = 0, 0, max(self._lefts[-1], size[0]), max(self._tops[-1], size[1])
            self._repaint()

    def _repaint(self) -> None:
        """Once for a whole burst of events."""
        if not self._is_stale:
            self._is_stale = True
            self.winfo_toplevel().after_idle(self._paint)

    def _paint(self) -> None:
        canvas, preview, self._is_stale = self.canvas, self._preview, False
        if not canvas.winfo_exists():
            return
        canvas.delete("all")
        if preview is None:
            return
        left, top = self._corner()
        columns = _in_sight(self._lefts, left, canvas.winfo_width())
        rows = _in_sight(self._tops, top, canvas.winfo_height())
        for column in columns:
            for row in rows:
                self._paint_cell(preview, row, column)
            shown = preview.columns[column]
            paint, box = PAINTS[shown.role], self._box(-1, column)
            label = f"{role_label(shown.role, preview)}{' ▾' if shown.offers else ''}"
            self._paint_box(box, paint.label, label, "header", paint.on_label, "label")
            right, middle = box[2] - self._px(PADDING), (box[1] + box[3]) / 2
            canvas.create_text(
                right, middle, text=shown.letter, font=self._fonts["small"], fill=paint.on_label, anchor="e"
            )
        for row in rows:
            self._paint_box(
                self._box(row, -1), colors.PANEL, str(preview.rows[row].number), "small", colors.MUTED
            )
        self._paint_box(self._box(-1, -1), colors.WHITE, "", "small", colors.MUTED)
        if str(self.tk.call("focus")) == str(canvas):
            canvas.create_rectangle(self._box(*self._cursor), outline=colors.TEXT, width=self._px(2))

    def _paint_cell(self, preview: Preview, row: int, column: int) -> None:
        line, shown = preview.rows[row], preview.columns[column]
        role = Role.SKIPPED if line.role is Role.SKIPPED else shown.role
        fill = PAINTS[role].cell
        if line.role is Role.HEADER:  # in a grid, these are the other side's names
            across = {"wide": Role.MOVIES, "transposed": Role.CRITICS}.get(preview.layout or "")
            fill = PAINTS[across].cell if across and role is Role.RATINGS else colors.PANEL
        if f"{shown.letter}{line.number}" in self._doubted:
            fill = colors.BAD_TINT
        font = "header" if line.role is Role.HEADER else "small"
        color = colors.MUTED if role is Role.SKIPPED else colors.TEXT
        self._paint_box(self._box(row, column), fill, line.texts[column], font, color, "cell")

    def _paint_box(
        self, box: tuple[int, int, int, int], fill: str, text: str, font: str, color: str, tag: str = "edge"
    ) -> None:
        left, top, right, bottom = box
        edge = colors.HAIRLINE if tag == "cell" else colors.WHITE
        self.canvas.create_rectangle(box, fill=fill, outline=edge)
        text = _shortened(text, self._fonts[font].measure, right - left - 2 * self._px(PADDING))
        place = left + self._px(PADDING), (top + bottom) / 2
        self.canvas.create_text(place, text=text, font=self._fonts[font], fill=color, anchor="w", tags=tag)

    def _corner(self) -> tuple[int, int]:
        x, y = self.canvas.canvasx(0), self.canvas.canvasy(0)
        return round(x), round(y)

    def _box(self, row: int, column: int) -> tuple[int, int, int, int]:
        """The labels and the row numbers stay at the edges while the rest scrolls."""
        x, y = self._corner()
        left, right = (x, x + self._lefts[0]) if column < 0 else self._lefts[column : column + 2]
        top, bottom = (y, y + self._tops[0]) if row < 0 else self._tops[row : row + 2]
        return left, top, right, bottom

    def _clicked(self, event: tk.Event[tk.Canvas]) -> None:
        if self._preview is None:
            return
        x, y = self._corner()
        if event.x < self._lefts[0]:
            cursor = -1 if event.y < self._tops[0] else bisect_right(self._tops, y + event.y) - 1, -1
        else:
            cursor = -1, bisect_right(self._lefts, x + event.x) - 1
        if cursor[0] < len(self._preview.rows) and cursor[1] < len(self._preview.columns):
            self._cursor = cursor
            self.canvas.focus_set()
            self._repaint()
            self._offer()

    def _step(self, down: int, right: int, _event: object) -> None:
        """Left and right run along the labels; up and down, along the row numbers."""
        if self._preview is None or not self._preview.rows:
            return
        row, column = self._cursor
        if right:
            column = min(max(column + right, 0), len(self._preview.columns) - 1)
            self._cursor = -1, column
            _bring_in_sight(self.canvas.xview, self._lefts, column)
        else:
            row = min(max(row + down, 0), len(self._preview.rows) - 1)
            self._cursor = row, -1
            _bring_in_sight(self.canvas.yview, self._tops, row)
        self._repaint()

    def _offer(self) -> None:
        (row, column), preview = self._cursor, self._preview
        if preview is None or row == column:
            return
        self.menu.delete(0, "end")
        if row < 0:
            shown = preview.columns[column]
            about, offers = f"Column {shown.letter}{shown.header and ': '}{shown.header}", shown.offers
            about += f" (skipped: {shown.why})" if shown.role is Role.SKIPPED and shown.why else ""
        else:
            about, offers = f"Row {preview.rows[row].number}", preview.rows[row].offers
        self.menu.add_command(label=_shortened(about, len, 110), state="disabled")
        self.menu.add_separator()
        for choice in offers:
            self.menu.add_command(label=choice.label, command=partial(self._choose, choice))
        (left, _, _, bottom), (x, y) = self._box(row, column), self._corner()
        self.menu.tk_popup(
            self.canvas.winfo_rootx() + max(left - x, 0), self.canvas.winfo_rooty() + bottom - y
        )


def _first_to_show(preview: Preview, doubted: Sequence[str]) -> int:
    """A form's export opens with timestamps and addresses, and a question may be about its last column."""
    letters = [column.letter for column in preview.columns]
    asked = next(
        (
            letters.index(letter)
            for cell in doubted
            if (letter := cell.split(":")[0].rstrip(digits)) in letters
        ),
        0,
    )
    read = (number for number, column in enumerate(preview.columns) if column.role is not Role.SKIPPED)
    return max(next(read, 0) - 1, asked - COLUMNS_BEFORE_ASKED, 0)


def _in_sight(edges: Sequence[int], start: int, room: int) -> range:
    return range(
        max(bisect_right(edges, start) - 1, 0), min(bisect_right(edges, start + room), len(edges) - 1)
    )


def _bring_in_sight(view: Callable[..., tuple[float, float]], edges: Sequence[int], line: int) -> None:
    first, last = view()
    start, stop = (edges[line] - edges[0]) / edges[-1], edges[line + 1] / edges[-1]
    view("moveto", min(start, max(first, stop - (last - first))))


def _shortened(text: str, measure: Callable[[str], int], room: int) -> str:
    text = " ".join(text[:200].split())
    if not text or measure(text) <= room:
        return text
    fits = bisect_right(range(1, len(text)), room, key=lambda length: measure(text[:length] + "…"))
    return text[:fits].rstrip() + "…"

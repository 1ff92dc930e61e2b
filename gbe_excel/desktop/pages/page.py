"""What the pages are made of: a heading, a body, and a row of buttons that stays in sight."""

from __future__ import annotations

import tkinter as tk
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Literal, Protocol

import ttkbootstrap as ttk

from gbe_excel.desktop import colors
from gbe_excel.desktop.jobs import Draft, Job
from gbe_excel.desktop.memory import Memory
from gbe_excel.desktop.theme import Command, Theme
from gbe_excel.errors import Choice
from gbe_excel.options import Options

MARGIN = 22
BADGES = {
    "done": ("check-circle-fill", colors.GOOD),
    "question": ("question-circle-fill", colors.ACCENT),
    "reading": ("table", colors.ACCENT),
    "failed": ("exclamation-circle-fill", colors.BAD),
    "stopped": ("dash-circle-fill", colors.MUTED),
}


class Actions(Protocol):
    """What a page may ask of the window."""

    theme: Theme
    memory: Memory

    def add(self, sources: Sequence[str]) -> None: ...
    def choose(self) -> None: ...
    def try_sample(self) -> None: ...
    def go_home(self) -> None: ...
    def refresh(self, result: Path) -> None: ...
    def look(self, job: Job, options: Options, then: Callable[[Draft], None]) -> None: ...
    def fill(self, job: Job, options: Options) -> None: ...
    def separate(self, job: Job) -> None: ...
    def adjust(self, job: Job, draft: Draft, choice: Choice | None = None) -> None: ...
    def cancel(self) -> None: ...
    def show(self, job: Job) -> None: ...
    def warn(self, sentence: str) -> None: ...
    def open(self, path: Path) -> None: ...
    def show_in_folder(self, path: Path) -> None: ...


class Page(ttk.Frame):
    def __init__(self, parent: tk.Misc, actions: Actions) -> None:
        super().__init__(parent)
        self.actions, self.theme = actions, actions.theme
        self.px, self.text = self.theme.px, self.theme.text
        self.first_focus: tk.Widget = self
        self.on_escape: Command = lambda: None
        self.prose: Scrolled | None = None  # what Page Up and Page Down move

    def highlight_drop(self, hovering: bool) -> None:
        """Only a page with a drop zone has something to light up."""

    def undo(self) -> None:
        """Only the source page has changes to take back."""


class TitledPage(Page):
    def __init__(self, parent: tk.Misc, actions: Actions) -> None:
        super().__init__(parent, actions)
        px = self.px
        self.on_escape = actions.go_home
        top = ttk.Frame(self, padding=(px(MARGIN), px(14), px(MARGIN), px(12)))
        self._badge = ttk.Label(top)
        self._badge.pack(side="left", anchor="n", padx=(0, px(12)))
        self._title = self.text(top, "", "title", colors.NAVY)
        self._subtitle = self.text(top, "", color=colors.MUTED)
        self._title.pack(fill="x")
        self._subtitle.pack(fill="x")
        self.body = ttk.Frame(self, padding=(px(MARGIN), 0, px(MARGIN), px(12)))
        self.footer = footer = ttk.Frame(self, padding=(px(MARGIN - 4), px(10)))
        self._sides = {"left": ttk.Frame(footer), "right": ttk.Frame(footer)}
        self._sides["right"].pack(side="right")
        self._sides["left"].pack(side="left")

        top.pack(fill="x")
        footer.pack(side="bottom", fill="x")
        tk.Frame(self, height=px(1), background=colors.HAIRLINE).pack(side="bottom", fill="x")
        self.body.pack(fill="both", expand=True)

    def heading(self, badge: str, title: str, subtitle: str) -> None:
        glyph, color = BADGES[badge]
        self._badge.configure(image=ttk.Icon(glyph, 40, color))
        self._title.configure(text=title)
        self._subtitle.configure(text=subtitle)

    def banner(self, parent: tk.Misc, words: str, button: tuple[str, Command] | None = None) -> tk.Frame:
        card = self.theme.card(parent, colors.ACCENT_TINT)
        if button:
            action = ttk.Button(card, text=button[0], command=button[1], bootstyle="primary outline")
            action.pack(side="right", padx=(self.px(12), 0))
        self.text(card, words).pack(fill="both", expand=True)
        return card

    def footer_button(
        self, side: Literal["left", "right"], words: str, command: Command, primary: bool = False
    ) -> ttk.Button:
        """The primary button starts with the focus, so Enter presses it."""
        style = "primary" if primary else "neutral outline"
        button = ttk.Button(self._sides[side], text=words, command=command, bootstyle=style)
        button.pack(side="left", padx=self.px(4))
        if primary:
            self.first_focus = button
        return button


class Scrolled(ttk.ScrolledFrame):
    """Its bar shows only while there is more to see, and it follows the keyboard's focus."""

    def __init__(self, parent: tk.Misc, width: int = 100, most: float = 0) -> None:
        """With `most`, it is as tall as its content, up to that share of its parent's height."""
        super().__init__(parent, padding=0, width=width, height=1, bootstyle="round")
        self.master["yscrollcommand"] = partial(follow, self.vbar)
        self.vbar.configure(takefocus=False)
        if most:
            self.container.grid_propagate(False)
            for widget in (self, parent):
                widget.bind("<Configure>", lambda _: self._fit(round(most * parent.winfo_height())), add=True)

    def reveal(self, widget: tk.Misc) -> None:
        top = (widget.winfo_rooty() - self.winfo_rooty()) / self.winfo_height()
        bottom = top + widget.winfo_height() / self.winfo_height()
        first, last = self.yview() or (0, 1)
        self.yview_moveto(min(top, max(first, bottom - (last - first))))

    def _fit(self, tallest: int) -> None:
        self.container.configure(height=min(self.winfo_reqheight(), tallest))


def follow(bar: ttk.Scrollbar, first: str | float, last: str | float) -> None:
    """Moves a scrollbar, which is in a grid, and hides it while everything is in sight."""
    bar.set(first, last)
    show_if(bar, float(first) > 0 or float(last) < 1)


def show_if(widget: tk.Widget, is_shown: bool) -> None:
    """For a widget that has its place in a grid."""
    if is_shown:
        widget.grid()
    else:
        widget.grid_remove()


def clear(frame: tk.Misc) -> None:
    for child in frame.winfo_children():
        child.destroy()
    frame["height"] = 1  # an emptied frame would keep its size

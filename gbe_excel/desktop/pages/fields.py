"""Controls that keep their own state, since a Tk variable might be collected on the worker's thread."""

import math
import tkinter as tk
from collections.abc import Callable
from functools import partial

import ttkbootstrap as ttk

from gbe_excel.desktop import colors
from gbe_excel.desktop.theme import Command, Theme

KINDS_OF_RESULT = {
    False: ("A separate workbook", "It takes only the names and ratings."),
    True: ("A copy of mine, with sheets added", "The copy holds everything, private sheets and columns too."),
}


class Field(ttk.Entry):
    def __init__(self, parent: tk.Misc, submit: Command, width: int = 5) -> None:
        super().__init__(parent, width=width)
        self.bind("<Key>", lambda _: self.state(["!invalid"]))
        for key in ("<Return>", "<KP_Enter>"):
            self.bind(key, lambda _: submit())

    def put(self, text: str) -> None:
        self.delete(0, "end")
        self.insert(0, text)

    def number(self) -> float | None:
        """Accepts a decimal comma too."""
        try:
            number = float(self.get().replace(",", "."))
        except ValueError:
            return None
        return number if math.isfinite(number) else None

    def reject(self) -> None:
        self.state(["invalid"])
        self.focus_set()


class TickBox(ttk.Checkbutton):
    def __init__(self, parent: tk.Misc, words: str, changed: Callable[[bool], object]) -> None:
        super().__init__(parent, text=words, command=lambda: changed(self.is_ticked))
        self["variable"] = ""
        self.put(False)

    @property
    def is_ticked(self) -> bool:
        return bool(self.instate(["selected"]))

    def put(self, is_ticked: bool) -> None:
        self.state(["!alternate", "selected" if is_ticked else "!selected"])


class KeepingChoice(ttk.Frame):
    """A separate workbook, or a copy of the user's own."""

    def __init__(self, parent: tk.Misc, theme: Theme, changed: Callable[[bool], object]) -> None:
        super().__init__(parent)
        self._changed, self._buttons = changed, {}
        for keeps, (name, consequence) in KINDS_OF_RESULT.items():
            button = ttk.Radiobutton(self, text=name, command=partial(self._picked, keeps))
            button["variable"] = ""
            button.pack(anchor="w", pady=(theme.px(5), 0))
            theme.text(self, consequence, "small", colors.MUTED).pack(fill="x", padx=(theme.px(24), 0))
            self._buttons[keeps] = button

    def put(self, keeps: bool, is_fixed: bool = False) -> None:
        for kind, button in self._buttons.items():
            button.state(["!alternate", "selected" if kind == keeps else "!selected"])
            button.state(["disabled" if is_fixed and kind != keeps else "!disabled"])

    def _picked(self, keeps: bool) -> None:
        self.put(keeps)
        self._changed(keeps)

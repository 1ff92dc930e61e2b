"""The page shown during a run."""

import tkinter as tk
from typing import Any

import ttkbootstrap as ttk

from gbe_excel.desktop import colors
from gbe_excel.desktop.pages.page import Actions, Page
from gbe_excel.desktop.worker import Task


class WorkingPage(Page):
    def __init__(self, parent: tk.Misc, actions: Actions) -> None:
        super().__init__(parent, actions)
        px = self.px
        self._shown: object = None
        middle = ttk.Frame(self)
        middle.place(relx=0.5, rely=0.47, relwidth=0.5, anchor="center")
        ttk.Label(middle, image=self.theme.icon).pack(pady=(0, px(18)))
        self._file = self.text(middle, "", "title", colors.NAVY, centered=True)
        self._file.pack(fill="x")
        self._bar = ttk.Progressbar(middle, maximum=1.0)
        self._bar.pack(fill="x", pady=(px(22), px(12)))
        self._step = self.text(middle, "", color=colors.MUTED, centered=True)
        self._step.pack(fill="x")
        self._cancel = ttk.Button(middle, text="Cancel", command=actions.cancel, bootstyle="neutral outline")
        self._cancel.pack(pady=(px(24), 0))
        # Cancel does not start with the focus: a second Enter or space would press it by accident.
        self.on_escape = actions.cancel

    def follow(self, task: Task[Any], waiting: int) -> None:
        step = "Cancelling" if task.is_cancelled else task.step
        if self._shown == (news := (task.title, step, task.share, waiting)):
            return  # redrawing at every poll would take time from the work
        self._shown = news
        self._file.configure(text=task.title)
        self._step.configure(text=f"{step}…" + (f"\n{waiting} more to go" if waiting else ""))
        self._bar.configure(value=task.share)
        self._cancel.state(["disabled" if task.is_cancelled else "!disabled"])

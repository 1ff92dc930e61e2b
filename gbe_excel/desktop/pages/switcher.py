"""The bar above the page when several files were given: how they went, and which one to look at."""

import tkinter as tk
from collections.abc import Callable

import ttkbootstrap as ttk

from gbe_excel.desktop import colors
from gbe_excel.desktop.failures import Cancelled
from gbe_excel.desktop.jobs import Job
from gbe_excel.desktop.pages.page import MARGIN
from gbe_excel.desktop.result import Result
from gbe_excel.desktop.theme import Theme


class Switcher(tk.Frame):
    def __init__(self, parent: tk.Misc, theme: Theme, show: Callable[[Job], None]) -> None:
        super().__init__(parent, background=colors.PANEL, padx=theme.px(MARGIN), pady=theme.px(6))
        self._jobs: list[Job] = []
        self._tally = ttk.Label(
            self, font=theme.fonts["strong"], foreground=colors.NAVY, background=colors.PANEL
        )
        self._tally.pack(side="left", padx=(0, theme.px(24)))
        self._menu = ttk.Combobox(self, state="readonly")
        self._menu.pack(fill="x")
        self._menu.bind("<<ComboboxSelected>>", lambda _: show(self._jobs[self._menu.current()]))

    def describe(self, jobs: list[Job], shown: Job) -> None:
        self._jobs = jobs
        done = sum(isinstance(job.outcome, Result) for job in jobs)
        self._tally.configure(text=f"{done} of {len(jobs)} files done")
        names = [f"{number}. {job.name} ({_standing(job)})" for number, job in enumerate(jobs, 1)]
        self._menu.configure(values=names)
        self._menu.current(jobs.index(shown))


def _standing(job: Job) -> str:
    if isinstance(job.outcome, Result):
        return "done"
    return "cancelled" if isinstance(job.outcome, Cancelled) else "needs attention"

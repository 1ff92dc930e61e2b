"""The pages for a run that was cancelled, and for an unexpected failure."""

import tkinter as tk

from gbe_excel.desktop.failures import Failure
from gbe_excel.desktop.jobs import Job
from gbe_excel.desktop.pages.page import Actions, TitledPage


class CancelledPage(TitledPage):
    def __init__(self, parent: tk.Misc, actions: Actions, job: Job) -> None:
        super().__init__(parent, actions)
        self.heading("stopped", "Cancelled", job.name)
        self.text(self.body, "Nothing was saved.").pack(fill="x")
        self.footer_button("left", "Another file", actions.go_home)
        self.footer_button("right", "Start again", lambda: actions.fill(job, job.options), primary=True)


class FailurePage(TitledPage):
    def __init__(self, parent: tk.Misc, actions: Actions, failure: Failure) -> None:
        super().__init__(parent, actions)
        self.heading("failed", "Something went wrong", "The fault is in this program.")
        self.text(self.body, failure.advice).pack(fill="x")
        self.footer_button("left", "Another file", actions.go_home)
        if log := failure.log:
            self.footer_button("right", "Show the log", lambda: actions.show_in_folder(log), primary=True)

"""The source as it will be read: the one place for questions, for faults in the file, and for Adjust."""

import tkinter as tk
from dataclasses import replace
from functools import partial
from pathlib import Path

import ttkbootstrap as ttk

from gbe_excel.desktop.jobs import Draft, Job
from gbe_excel.desktop.pages import reading
from gbe_excel.desktop.pages.form import Form
from gbe_excel.desktop.pages.page import Actions, Scrolled, TitledPage, clear, show_if
from gbe_excel.desktop.pages.question import Question, is_question
from gbe_excel.desktop.pages.table import SourceTable
from gbe_excel.desktop.result import Result, notable
from gbe_excel.errors import Choice, InputError
from gbe_excel.options import Options

# The most of the page's height that these take before they scroll; the table has the rest.
QUESTION_SHARE, NOTES_SHARE = 0.52, 0.24
HOW_TO = "Click a column, or a row's number, to change what it is."


class SourcePage(TitledPage):
    def __init__(self, parent: tk.Misc, actions: Actions, job: Job, draft: Draft) -> None:
        super().__init__(parent, actions)
        px = self.px
        self._job, self._draft = job, draft
        self._earlier: list[Draft] = []
        self._is_looking = False
        self._is_copy = draft.is_result and draft.preview and draft.preview.options.keep_workbook

        main = ttk.Frame(self.body)
        self._form = Form(self.body, actions, job, self._change)
        self.body.columnconfigure(0, weight=1)
        self.body.rowconfigure(0, weight=1)
        main.grid(sticky="nsew")
        self._form.grid(row=0, column=1, sticky="ns", padx=(px(22), 0))
        main.columnconfigure(0, weight=1)
        main.rowconfigure(2, weight=1)
        self._top = Scrolled(main, most=QUESTION_SHARE)
        self._top.grid(row=0, column=0, sticky="ew")
        self._counts = ttk.Frame(main)
        self._counts.grid(row=1, column=0, sticky="ew", pady=(px(2), px(6)))
        self._table = SourceTable(main, self.theme, self.answer)
        self._table.grid(row=2, column=0, sticky="nsew")
        self._notes = Scrolled(main, most=NOTES_SHARE)
        self._notes.grid(row=3, column=0, sticky="ew", pady=(px(8), 0))
        self._add_footer()
        self._show(draft)

    def _add_footer(self) -> None:
        actions, job = self.actions, self._job
        if isinstance(job.outcome, Result):
            self.on_escape = lambda: actions.show(job)
        self.footer_button("left", "Back", self.on_escape)
        self._undo = self.footer_button("left", "Undo", self.undo)
        if file := job.editable_file:
            self.footer_button("left", "Open the file", lambda: actions.open(file))
        self._again = self.footer_button("left", "Read it again", lambda: self._change(self._draft.options))
        fill = partial(self._fill, update=False)
        if self._draft.is_result:
            self._proposal = "Update this result?"
            buttons = {"Save under a new name": fill, "Update": partial(self._fill, update=True)}
        elif len(job.sources) > 1:
            self._proposal, buttons = "Combine these files?", {"Combine and fill the blanks": fill}
            self.footer_button("right", "Fill each file by itself", lambda: actions.separate(job))
        else:
            self._proposal, buttons = "Is this how to read it?", {"Fill the blanks": fill}
        self._go = [
            self.footer_button("right", words, command, primary=words == list(buttons)[-1])
            for words, command in buttons.items()
        ]

    def undo(self) -> None:
        if self._earlier and not self._is_looking:
            self._show(self._earlier.pop())

    def _show(self, draft: Draft) -> None:
        self._draft = draft
        had_focus = str(self.tk.call("focus"))
        for frame in (self._top, self._counts, self._notes):
            clear(frame)
        self._show_heading(draft)
        controls = self._show_top(draft)
        show_if(self._form, bool(draft.preview or self._earlier))  # a wrong encoding is mended there
        self._table.show(draft.preview, [cell for problem in draft.problems for cell in problem.cells])
        if preview := draft.preview:
            self._form.show(preview)
            self._add_layout_buttons(preview.swap, preview.layouts)
            reading.counts(self._counts, self.theme, preview).pack(side="left")
            if not draft.problems:
                reading.add_notes(self._notes, self.theme, preview.description, notable(preview.notes))
        self.prose = self._top if draft.problems else self._notes
        self._undo.state(["!disabled" if self._earlier else "disabled"])
        for button in self._go:
            button.state(["!disabled" if draft.is_readable else "disabled"])
        if self._is_copy and draft.options.anonymous:  # the copy itself goes on holding the names
            self._go[-1].state(["disabled"])
        ready = [button for button in self._go if button.instate(["!disabled"])]
        self.first_focus = controls[0] if controls else ready[-1] if ready else self._again
        if had_focus.startswith((str(self._top), str(self._counts))) or had_focus == str(self._again):
            self.first_focus.focus_set()

    def _show_heading(self, draft: Draft) -> None:
        name, problems = self._job.name, draft.problems
        if not problems:
            self.heading("reading", self._proposal, f"{name}.  {HOW_TO}")
        elif is_question(problems[0]):
            title = "A question" if len(problems) == 1 else f"{len(problems)} questions"
            self.heading("question", f"{title} before going on", f"{name}.  {HOW_TO}")
        else:
            title = "Nothing was saved" if draft.is_readable else "This file cannot be filled in as it is"
            self.heading("failed", title, name)

    def _show_top(self, draft: Draft) -> list[tk.Widget]:
        """One question at a time, since an answer may settle or change the next."""
        controls: list[tk.Widget] = []
        if offer := self._offer(draft):
            afresh = partial(self._change, Options(keep_workbook=draft.options.keep_workbook))
            banner = self.banner(self._top, offer, ("Start afresh", afresh) if draft.options.like else None)
            banner.pack(fill="x", pady=(0, self.px(6)))
        for problem in draft.problems:
            question = Question(self._top, self.actions, problem, self.answer)
            question.pack(fill="x", pady=(0, self.px(6)))
            if controls := question.controls:
                break
        return controls

    def _offer(self, draft: Draft) -> str:
        if len(self._job.sources) > 1:
            return (
                f"Each of these {len(self._job.sources)} files holds one person's ratings. "
                "Combined, they make one table in which people can be compared. The first file is shown."
            )
        if draft.is_result:
            return (
                "This workbook is an earlier result. Update brings it up to date under its own name, "
                "and keeps the present file as a dated backup."
            )
        return (
            f"Using the answers and settings of {Path(draft.options.like).name}."
            if draft.options.like
            else ""
        )

    def _add_layout_buttons(self, swap: Choice | None, layouts: tuple[Choice, ...]) -> None:
        if swap:
            button = ttk.Button(
                self._counts, text=swap.label, command=lambda: self.answer(swap), bootstyle="primary outline"
            )
            button.pack(side="right")
        if layouts:
            menu_button = ttk.Menubutton(self._counts, text="Layout", bootstyle="neutral outline")
            menu_button["menu"] = menu = self.theme.menu(menu_button)
            for choice in layouts:
                menu.add_command(label=choice.label, command=partial(self.answer, choice))
            menu_button.pack(side="right", padx=self.px(8))

    def answer(self, choice: Choice) -> None:
        if self._is_looking:  # what is on show is out of date
            return
        preview = self._draft.preview
        try:
            self._change(preview.after(choice) if preview else self._draft.options.answered(choice.options))
        except InputError as error:
            self.actions.warn(error.problems[0].message)

    def _change(self, options: Options) -> None:
        self._is_looking, self._form.in_force = True, options
        self.configure(cursor="watch")
        self.actions.look(self._job, options, self._looked)

    def _looked(self, draft: Draft) -> None:
        self._is_looking = False
        self.configure(cursor="")
        if draft.options != self._draft.options:
            self._earlier.append(self._draft)
        self._show(draft)

    def _fill(self, update: bool) -> None:
        try:
            self.actions.fill(self._job, replace(self._form.typed(), update=update))
        except InputError as error:
            self.actions.warn(error.problems[0].message)

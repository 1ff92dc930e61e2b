"""The page for a finished run: the ranking or the top picks, beside how the source was read."""

from __future__ import annotations

import tkinter as tk
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import ttkbootstrap as ttk

from gbe_excel.desktop import colors
from gbe_excel.desktop.jobs import Job
from gbe_excel.desktop.pages import reading
from gbe_excel.desktop.pages.page import Actions, Scrolled, TitledPage, follow
from gbe_excel.desktop.pages.table import SourceTable
from gbe_excel.desktop.result import Result

if TYPE_CHECKING:
    from gbe_excel.output.digest import Digest

NOTES_SHARE, WIDEST_COLUMN = 0.5, 300
HOW_TO_UPDATE = "Update takes in ratings typed into the result. Save and close it first."


class DonePage(TitledPage):
    def __init__(self, parent: tk.Misc, actions: Actions, job: Job, result: Result) -> None:
        super().__init__(parent, actions)
        px = self.px
        self.heading("done", result.output.name, result.about)
        recent = actions.memory.find(result.output)
        if recent and recent.changed_source:
            self._add_warning(recent.changed_source)
        answers, how = ttk.Frame(self.body), ttk.Frame(self.body)
        for column, half in enumerate((answers, how)):
            self.body.columnconfigure(column, weight=1, uniform="half")
            half.grid(row=1, column=column, sticky="nsew", padx=(px(14), 0) if column else (0, px(14)))
            half.columnconfigure(0, weight=1)
        self.body.rowconfigure(1, weight=1)
        self._add_digest(answers, result.digest)
        self._add_reading(how, job, result)

        self.footer_button("left", "Another file", actions.go_home)
        self.footer_button("left", "Adjust…", lambda: actions.adjust(job, result.draft))
        self.footer_button("left", "Update", lambda: actions.refresh(result.output))
        self.text(self.footer, HOW_TO_UPDATE, "small", colors.MUTED).pack(
            fill="both", expand=True, padx=px(6)
        )
        self.footer_button("right", "Show in folder", lambda: actions.show_in_folder(result.output))
        self.footer_button("right", "Open", lambda: actions.open(result.output), primary=True)

    def _add_warning(self, source: Path) -> None:
        words = (
            f"{source.name} has changed since this result was made from it, and those changes are not in it."
        )
        card = self.banner(self.body, words, ("Fill it again", lambda: self.actions.add([str(source)])))
        card.grid(columnspan=2, sticky="ew", pady=(0, self.px(10)))

    def _add_digest(self, half: ttk.Frame, digest: Digest) -> None:
        px = self.px
        half.rowconfigure(1, weight=1)
        self.text(half, digest.title, "lead", colors.NAVY).grid(columnspan=2, sticky="ew", pady=(0, px(8)))
        table = ttk.Treeview(half, columns=list(range(len(digest.columns))), show="headings", height=1)
        needs = {}
        for number, column in enumerate(digest.columns):
            longest = max(("".join(row[number : number + 1]) for row in digest.rows), key=len, default="")
            width = max(map(self.theme.fonts["body"].measure, (column.title, longest))) + px(16)
            anchor: Literal["center", "w"] = "center" if column.is_numeric else "w"
            table.heading(number, text=column.title, anchor=anchor)
            table.column(number, width=width, anchor=anchor, stretch=False)
            if not column.is_numeric:
                needs[number] = min(width, px(WIDEST_COLUMN))
        table.bind("<Configure>", lambda event: _share_out(table, needs, event.width - px(4)))
        for place, row in enumerate(digest.rows):
            item = table.insert("", "end", tags="shaded" if place % 2 else "")
            for number, text in enumerate(row):
                table.set(item, number, text)  # one at a time, as a list of values garbles backslashes
        table.tag_configure("shaded", background=colors.PANEL)
        bar = ttk.Scrollbar(half, command=table.yview, bootstyle="round")
        table.configure(yscrollcommand=lambda first, last: follow(bar, first, last))
        table.grid(row=1, sticky="nsew")
        bar.grid(row=1, column=1, sticky="ns")
        for line in (*digest.remarks, digest.example):
            self.text(half, line, "small", colors.MUTED).grid(columnspan=2, sticky="ew", pady=(px(6), 0))

    def _add_reading(self, half: ttk.Frame, job: Job, result: Result) -> None:
        px, preview = self.px, result.draft.preview
        assert preview, "a source that was filled has been read"
        half.rowconfigure(3, weight=1)
        self.text(half, "How your file was read", "lead", colors.NAVY).grid(sticky="ew")
        reading.counts(half, self.theme, preview).grid(sticky="w", pady=px(8))
        table = SourceTable(half, self.theme, lambda choice: self.actions.adjust(job, result.draft, choice))
        table.show(preview)
        table.grid(row=3, sticky="nsew")
        self.prose = notes = Scrolled(half, most=NOTES_SHARE)
        notes.grid(row=2, sticky="ew", pady=(0, px(8)))
        reading.add_notes(notes, self.theme, preview.description, result.notes)


def _share_out(table: ttk.Treeview, needs: dict[int, int], room: int) -> None:
    """Text columns share what the figures leave. Left to itself, Tk would push the last ones out of sight."""
    room -= sum(table.column(n, "width") for n in range(len(table["columns"])) if n not in needs)
    for number, need in needs.items():
        table.column(number, width=room * need // sum(needs.values()))

"""The first page: a drop zone, the kind of result to make, and the recent results."""

import tkinter as tk
from functools import partial

import ttkbootstrap as ttk

from gbe_excel.desktop import colors
from gbe_excel.desktop.memory import Recent
from gbe_excel.desktop.pages.fields import KeepingChoice
from gbe_excel.desktop.pages.page import MARGIN, Actions, Page, Scrolled

SIDE_WIDTH = 420
PROMISE = (
    "Each blank becomes a live formula: the overall mean, corrected for who is rating and for what is rated."
)
NO_RECENT = "Your results will be listed here, to open or update."


class WelcomePage(Page):
    def __init__(self, parent: tk.Misc, actions: Actions, takes_drops: bool) -> None:
        super().__init__(parent, actions)
        px = self.px
        self.configure(padding=(px(MARGIN + 12), px(28), px(MARGIN), px(MARGIN + 8)))
        self.text(self, "Fill the blanks in your ratings", "hero", colors.NAVY).pack(fill="x")
        self.text(self, PROMISE, color=colors.MUTED).pack(fill="x", pady=(px(4), px(20)))

        self._zone = tk.Frame(self, background=colors.PANEL, highlightthickness=px(2))
        self._zone.pack(side="left", fill="both", expand=True, padx=(0, px(28)))
        self.highlight_drop(False)
        self._fill_zone("Drop a workbook here" if takes_drops else "Start with a workbook")

        side = Scrolled(self, px(SIDE_WIDTH))
        side.pack(side="right", fill="y")
        self.text(side, "What to make", "lead", colors.NAVY).pack(fill="x")
        keeping = KeepingChoice(side, self.theme, actions.memory.choose_keeping)
        keeping.put(actions.memory.keep_workbook)
        keeping.pack(fill="x")
        self.text(side, "Recent", "lead", colors.NAVY).pack(fill="x", pady=(px(24), px(4)))
        for recent in actions.memory.recent:
            self._add_recent(side, recent)
        if not actions.memory.recent:
            self.text(side, NO_RECENT, "small", colors.MUTED).pack(fill="x")

    def highlight_drop(self, hovering: bool) -> None:
        edge = colors.ACCENT if hovering else colors.PANEL
        self._zone.configure(highlightbackground=edge, highlightcolor=edge)

    def _fill_zone(self, invitation: str) -> None:
        px, actions = self.px, self.actions
        middle = tk.Frame(self._zone, background=colors.PANEL)
        middle.place(relx=0.5, rely=0.5, relwidth=0.9, anchor="center")
        ttk.Label(middle, image=self.theme.illustration, background=colors.PANEL).pack(pady=(0, px(26)))
        self.text(middle, invitation, "title", colors.NAVY, centered=True).pack(fill="x")
        kinds = "Excel, OpenDocument or CSV. The file you give is left as it is."
        self.text(middle, kinds, color=colors.MUTED, centered=True).pack(fill="x", pady=(px(5), px(22)))

        buttons = tk.Frame(middle, background=colors.PANEL)
        buttons.pack()
        self.first_focus = ttk.Button(
            buttons, text="Choose a workbook…", command=actions.choose, bootstyle="primary"
        )
        sample = ttk.Button(
            buttons, text="Try the sample", command=actions.try_sample, bootstyle="neutral outline"
        )
        for button in (self.first_focus, sample):
            button.pack(side="left", padx=px(4))

    def _add_recent(self, side: tk.Misc, recent: Recent) -> None:
        px, actions = self.px, self.actions
        row = ttk.Frame(side)
        row.pack(fill="x", pady=px(5))
        buttons = ttk.Frame(row)
        buttons.pack(side="right", anchor="n")
        commands = {"Open": partial(actions.open, recent.result)}
        detail = f"In {recent.result.parent.name or recent.result.parent}"
        if source := recent.changed_source:
            commands["Fill again"] = partial(actions.add, [str(source)])
            detail = f"{source.name} has changed since"
        else:
            commands["Update"] = partial(actions.refresh, recent.result)
        for words, command in commands.items():
            button = ttk.Button(
                buttons, text=words, command=command, bootstyle="primary ghost", padding=px(6)
            )
            button.pack(side="left")
        self.text(row, recent.result.name, "strong").pack(fill="x")
        self.text(row, detail, "small", colors.CAUTION if source else colors.MUTED).pack(fill="x")

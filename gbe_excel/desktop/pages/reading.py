"""How the source is read, as the source page and the done page both show it."""

import tkinter as tk
from collections.abc import Sequence

import ttkbootstrap as ttk

from gbe_excel.desktop import colors
from gbe_excel.desktop.pages.table import PAINTS
from gbe_excel.desktop.theme import Theme
from gbe_excel.reading.preview import Preview, Role


def counts(parent: tk.Misc, theme: Theme, preview: Preview) -> ttk.Frame:
    """Each count is in its role's color, so that they are also the table's legend."""
    row = ttk.Frame(parent)
    if preview.counts is None:
        ttk.Label(row, text="No ratings found yet", foreground=colors.MUTED).pack(side="left")
        return row
    critics, movies, ratings = preview.counts
    for role, words in {
        Role.CRITICS: preview.nouns.critic.counted(critics),
        Role.MOVIES: preview.nouns.movie.counted(movies),
        Role.RATINGS: f"{ratings:,} rating{'s' * (ratings != 1)}",
    }.items():
        dot = ttk.Icon("circle-fill", 13, PAINTS[role].label)
        label = ttk.Label(row, text=f" {words}", image=dot, compound="left", font=theme.fonts["strong"])
        label.pack(side="left", padx=(0, theme.px(16)))
    return row


def add_notes(parent: tk.Misc, theme: Theme, description: str, notes: Sequence[str]) -> None:
    if description:
        theme.text(parent, description).pack(fill="x", pady=(0, theme.px(6)))
    if notes:
        card = theme.card(parent, colors.GOLD_TINT)
        card.pack(fill="x")
        theme.text(card, "Worth a look", "strong", colors.CAUTION).pack(fill="x")
        for note in notes:
            theme.text(card, note).pack(fill="x", pady=(theme.px(3), 0))

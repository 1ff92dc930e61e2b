"""Our colors and type on top of ttkbootstrap, and the few widgets that every page uses."""

import sys
import tkinter as tk
from collections.abc import Callable
from functools import partial
from tkinter import font

import ttkbootstrap as ttk
from PIL import ImageTk

from gbe_excel.desktop import APP_ID, artwork, colors

# The first that is installed is used. macOS has none of them, and its default font is the right one.
FAMILIES = () if sys.platform == "darwin" else ("Segoe UI", "Inter", "Noto Sans", "Cantarell", "Ubuntu")
# Pixels at 100% scaling, and weight.
FONTS = {
    "hero": (26, "bold"),
    "title": (18, "bold"),
    "lead": (15, "bold"),
    "body": (13, "normal"),
    "strong": (13, "bold"),
    "small": (12, "normal"),
    "header": (12, "bold"),
}

Command = Callable[[], object]


def registered_palette() -> str:
    """The name by which ttkbootstrap then knows our colors."""
    ttk.Theme(
        name=APP_ID,
        primary=colors.ACCENT,
        success=colors.GOOD,
        info=colors.NAVY,
        warning=colors.GOLD,
        danger=colors.BAD,
        light={"background": colors.WHITE, "foreground": colors.TEXT},
    ).register()
    return f"{APP_ID}-light"


class Theme:
    def __init__(self, root: ttk.App) -> None:
        self._root = root
        self.scale: float = root.style.scaling.factor
        self.fonts = self._fonts()
        # Kept for the window's life: Tk shows nothing once Python lets an image go.
        self.icon = ImageTk.PhotoImage(artwork.picture("icon", self.px(72)), master=root)
        self.illustration = ImageTk.PhotoImage(artwork.picture("illustration", self.px(345)), master=root)
        root.style.configure("TButton", padding=(self.px(14), self.px(7)), width=0)
        root.style.configure("Treeview", rowheight=self.px(25))
        root.style.configure("Treeview.Heading", font=self.fonts["header"])

    def px(self, length: float) -> int:
        return round(length * self.scale)

    def text(
        self,
        parent: tk.Misc,
        words: str,
        font: str = "body",
        color: str = colors.TEXT,
        centered: bool = False,
    ) -> ttk.Label:
        """A label on its parent's color, which wraps at whatever width it is stretched to."""
        label = ttk.Label(
            parent,
            text=words,
            font=self.fonts[font],
            foreground=color,
            background=parent["background"] if isinstance(parent, tk.Frame) else colors.WHITE,
            anchor="center" if centered else "w",
            justify="center" if centered else "left",
            width=1,
        )
        label.bind("<Configure>", lambda event: label.configure(wraplength=event.width - self.px(4)))
        return label

    def answer_button(self, parent: tk.Misc, words: str, command: Command) -> ttk.Button:
        """An answer may be a long sentence, and a themed button wraps only through its style."""
        button = ttk.Button(parent, text=words, command=command, width=1, bootstyle="primary outline")
        style = f"Answer.{button['style']}"
        restyle = partial(self._root.style.configure, style)
        restyle(anchor="w", padding=(self.px(13), self.px(5)))
        button["style"] = style
        button.bind("<Configure>", lambda event: restyle(wraplength=event.width - self.px(36)))
        return button

    def menu(self, parent: tk.Misc) -> tk.Menu:
        menu = tk.Menu(parent, tearoff=False, background=colors.WHITE, relief="solid", borderwidth=1)
        menu.configure(
            activebackground=colors.ACCENT, activeforeground=colors.WHITE, disabledforeground=colors.MUTED
        )
        return menu

    def card(self, parent: tk.Misc, color: str) -> tk.Frame:
        return tk.Frame(parent, background=color, padx=self.px(14), pady=self.px(10))

    def _fonts(self) -> dict[str, font.Font]:
        default = font.nametofont("TkDefaultFont", self._root)
        installed = set(font.families(self._root))
        family = next((name for name in FAMILIES if name in installed), default.actual("family"))
        for name in ("TkDefaultFont", "TkTextFont", "TkMenuFont"):
            font.nametofont(name, self._root).configure(family=family, size=-self.px(13))
        return {
            name: font.Font(self._root, (family, -self.px(size), weight))
            for name, (size, weight) in FONTS.items()
        }

"""How files and keys reach the window: drops, the file picker and the keyboard."""

import sys
import tkinter as tk
from collections.abc import Callable, Sequence
from contextlib import suppress
from tkinter import filedialog
from typing import Any

from gbe_excel.desktop import SOURCE_SUFFIXES
from gbe_excel.desktop.pages.page import Page, Scrolled
from gbe_excel.desktop.theme import Command

Receiver = Callable[[Sequence[str]], None]


def accept_drops(root: tk.Tk, area: tk.Widget, receive: Receiver, hover: Callable[[bool], None]) -> bool:
    """False where the drop library has no build for this system."""
    try:
        from tkinterdnd2 import COPY, DND_FILES, TkinterDnD

        TkinterDnD._require(root)
    except (ImportError, RuntimeError):
        return False

    def moved(inside: bool) -> Any:
        hover(inside)
        return COPY  # never "move", after which the file manager would delete the original

    def dropped(event: Any) -> Any:
        root.after_idle(receive, root.tk.splitlist(event.data))  # the file manager waits for this to return
        return moved(False)

    target: Any = area  # tkinterdnd2 adds these methods to every widget
    target.drop_target_register(DND_FILES)
    target.dnd_bind("<<DropEnter>>", lambda _: moved(True))
    target.dnd_bind("<<DropPosition>>", lambda _: COPY)
    target.dnd_bind("<<DropLeave>>", lambda _: moved(False))
    target.dnd_bind("<<Drop>>", dropped)
    return True


def pick_files(root: tk.Tk) -> Sequence[str]:
    if root.tk.call("tk", "windowingsystem") == "x11":
        # Tk's own dialog lists dot-files unless told otherwise, once its code is loaded.
        with suppress(tk.TclError):
            root.tk.call("auto_load", "::tk::dialog::file::")
            root.setvar("::tk::dialog::file::showHiddenVar", "0")
    kinds = [("Workbooks", [f".{suffix}" for suffix in SOURCE_SUFFIXES]), ("All files", ["*"])]
    return filedialog.askopenfilenames(parent=root, title="Choose a workbook", filetypes=kinds) or ()


def bind_keys(root: tk.Tk, page: Callable[[], Page], choose: Command, close: Command) -> None:
    modifier = "Command" if sys.platform == "darwin" else "Control"
    keys: dict[str, Command] = {
        f"<{modifier}-o>": choose,
        f"<{modifier}-w>": close,
        f"<{modifier}-z>": lambda: page().undo(),
        "<Prior>": lambda: _turn(page().prose, -1),
        "<Next>": lambda: _turn(page().prose, 1),
        "<Escape>": lambda: page().on_escape(),
    }
    for key, command in keys.items():
        root.bind(key, lambda _, command=command: command())  # type: ignore[misc]
    root.bind_class("TButton", "<space>", "%W invoke")  # ttkbootstrap takes this away
    root.bind("<<TraverseIn>>", lambda event: _reveal(event.widget))


def _turn(prose: Scrolled | None, pages: int) -> None:
    if prose:
        prose.yview_scroll(pages, "pages")


def _reveal(widget: tk.Misc) -> None:
    holder = widget.master
    while holder and not isinstance(holder, Scrolled):
        holder = holder.master
    if isinstance(holder, Scrolled):
        holder.reveal(widget)

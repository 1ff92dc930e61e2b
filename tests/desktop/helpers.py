"""Uses the window as a person would: by the words on it."""

import re
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pytest

AWKWARD = "R&D {année 100%25 $x [1]"
PATIENCE_SECONDS = 120

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs X11 or a freedesktop.org tool")


def needs(*programs: str) -> None:
    for program in programs:
        if not shutil.which(program):
            pytest.skip(f"{program} is not installed")


def write_script(path: Path, body: str) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path


def write_recorder(path: Path) -> Path:
    """A program that writes its arguments, one a line, to the file that is returned."""
    write_script(path, 'printf "%s\\n" "$@" > "$0.part" && mv "$0.part" "$0.arguments"')
    return path.with_name(f"{path.name}.arguments")


def wait_until(condition: Callable[[], Any], meanwhile: Callable[[], Any] = lambda: None) -> Any:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        meanwhile()
        time.sleep(0.01)
    return found


def recorded(record: Path) -> list[str]:
    wait_until(record.exists)
    return record.read_text(encoding="utf-8").splitlines()


class Driver:
    def __init__(self, window: Any) -> None:
        self.window = window
        self.opened: list[Path] = []
        self.shown: list[Path] = []
        self.is_closed = False
        window.bind("<Destroy>", lambda event: event.widget is window and setattr(self, "is_closed", True))

    def wait_until(self, condition: Callable[[], Any]) -> Any:
        return wait_until(condition, self.window.update)

    def settle(self) -> str:
        """Waits for all work to end, and returns the words then shown."""
        self.window.update()
        self.wait_until(lambda: not self.window.worker.tasks)
        return self.words()

    def fill(self, *sources: Path | str, on_icon: bool = False) -> str:
        self.window.add([str(source) for source in sources], open_results=on_icon)
        return self.settle()

    def widgets(self, *classes: str) -> list[Any]:
        self.window.update()
        return [widget for widget in _managed(self.window) if widget.winfo_class() in classes]

    def words(self) -> str:
        widgets = self.widgets("TLabel", "TButton", "TCheckbutton", "TRadiobutton")
        return "\n".join(str(widget["text"]).strip() for widget in widgets)

    def counts(self) -> str:
        return ", ".join(re.findall(r"^[\d,]+ \w+$", self.settle(), re.MULTILINE))

    def digest(self) -> list[list[str]]:
        (table,) = self.widgets("Treeview")
        rows = [[str(text) for text in table.set(row).values()] for row in table.get_children()]
        return [[table.heading(column, "text") for column in table["columns"]], *rows]

    def table(self) -> Any:
        (canvas,) = (canvas for canvas in self.widgets("Canvas") if not canvas.winfo_children())
        self.wait_until(canvas.find_all)
        if sys.platform != "linux":  # there a menu does not return until a person has closed it
            canvas.master.menu.tk_popup = lambda *_: None
        return canvas

    def drawn(self, tag: str) -> list[str]:
        """The texts that are in sight in the source's table: "label" or "cell"."""
        self.settle()
        table = self.table()
        return [table.itemcget(item, "text").rstrip(" ▾") for item in table.find_withtag(tag)]

    def click_in_table(self, text: str, offer: str) -> None:
        """Clicks where the table shows `text`, and takes an offer from the menu that opens."""
        table = self.table()
        item = next(item for item in table.find_withtag("cell||edge") if table.itemcget(item, "text") == text)
        x, y = table.coords(item)
        table.event_generate("<ButtonRelease-1>", x=x - table.canvasx(0), y=y - table.canvasy(0))
        self.take(offer)

    def take(self, offer: str) -> None:
        menu = self.table().master.menu
        labels = {entry: menu.entrycget(entry, "label") for entry in range(2, menu.index("end") + 1)}
        (entry,) = (entry for entry, label in labels.items() if re.search(offer, label))
        if menu.winfo_ismapped():
            menu.event_generate("<Escape>")
        menu.invoke(entry)
        self.settle()

    def control(self, words: str) -> Any:
        controls = self.widgets("TButton", "TCheckbutton", "TRadiobutton")
        (control,) = (control for control in controls if words in control["text"])
        return control

    def click(self, words: str) -> str:
        self.control(words).invoke()
        return self.settle()

    def field(self, label: str) -> Any:
        widgets = self.widgets("TLabel", "TEntry")
        labels = [widget.winfo_class() == "TLabel" and widget["text"] for widget in widgets]
        return widgets[labels.index(label) + 1]

    def type(self, label: str, text: str) -> None:
        field = self.field(label)
        field.delete(0, "end")
        field.insert(0, text)

    def enter(self, label: str, text: str) -> str:
        self.type(label, text)
        self.field(label).focus_force()
        self.press("Return")
        return self.settle()

    def press(self, *keys: str) -> None:
        for key in keys:
            self.window.update()
            self.wait_until(self.window.focus_get).event_generate(f"<{key}>")

    def select(self, menu: Any, words: str) -> None:
        menu.current(next(index for index, value in enumerate(menu["values"]) if words in value))
        menu.event_generate("<<ComboboxSelected>>")

    def close(self) -> None:
        if not self.is_closed:
            self.window.close()
            self.wait_until(lambda: self.is_closed)


def _managed(parent: Any) -> Iterator[Any]:
    for child in parent.winfo_children():
        if child.winfo_manager() and child.winfo_class() != "Menu":
            yield child
            yield from _managed(child)

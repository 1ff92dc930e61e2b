"""The options beside the source, in plain words. Each change is tried at once."""

import tkinter as tk
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import ttkbootstrap as ttk

from gbe_excel.core.nouns import Noun
from gbe_excel.desktop import colors
from gbe_excel.desktop.jobs import Job
from gbe_excel.desktop.pages.fields import Field, KeepingChoice, TickBox
from gbe_excel.desktop.pages.page import Actions, Scrolled, show_if
from gbe_excel.errors import InputError
from gbe_excel.options import ENCODINGS, Options
from gbe_excel.reading.preview import Preview

WIDTH = 268
# What belongs to one sheet, and so goes when another is chosen.
OF_A_SHEET: dict[str, Any] = {
    **dict.fromkeys(("range", "header_row", "layout", "columns", "names")),
    **dict.fromkeys(("ignore", "include"), ()),
}


class Form(Scrolled):
    def __init__(
        self, parent: tk.Misc, actions: Actions, job: Job, change: Callable[[Options], None]
    ) -> None:
        super().__init__(parent, actions.theme.px(WIDTH))
        self._actions, self._job, self._change = actions, job, change
        self.in_force = Options()  # with any change that is still being tried
        self._shown: dict[Field, str] = {}
        self.columnconfigure(0, weight=1)

        self._sheet_row = self._section("Sheet")
        self._sheet = _list(self._sheet_row, lambda name: self._set(sheet=name, combine=False, **OF_A_SHEET))
        self._combine = self._tick(self._sheet_row, "Combine sheets of the same shape", self._combine_sheets)

        self._script_row = self._section("If names look garbled, read them as")
        self._script = _list(self._script_row, lambda name: self._set(encoding=ENCODINGS[name]))
        self._script.configure(values=list(ENCODINGS), height=len(ENCODINGS))

        ratings = self._section("Ratings")
        self._scale = self._fields(ratings, "From", "to")
        (self._missing,) = self._fields(ratings, "Not rated is")
        self._hint(ratings, "Any marks of your own, such as: 0; absent")
        self._reverse = self._tick(ratings, "The lowest number is the best", lambda on: self._set(reverse=on))

        names = self._section("Your words, such as chef and dish")
        self._nouns = (*self._fields(names, "Who rates"), *self._fields(names, "What is rated"))

        result = self._section("What to make")
        self._keeping = KeepingChoice(result, actions.theme, self._keep)
        self._keeping.pack(fill="x")
        self._anonymous = self._tick(
            result,
            "",
            lambda on: self._set(anonymous=on, keep_workbook=self.in_force.keep_workbook and not on),
        )

    def show(self, preview: Preview) -> None:
        self.in_force = options = preview.options
        nouns, is_one_file = preview.nouns, len(self._job.sources) == 1
        self._sheet.configure(values=preview.sheets)
        self._sheet.set(preview.sheet or "")
        has_sheets = is_one_file and len(preview.sheets) > 1 and not preview.is_result
        is_guessed = any(note.kind == "Encoding" for note in preview.notes)
        show_if(self._sheet_row, has_sheets)
        encoding = options.encoding or "cp1252"
        self._script.set(next((name for name in ENCODINGS if ENCODINGS[name] == encoding), encoding))
        show_if(self._script_row, is_guessed or options.encoding is not None)

        scale = options.scale or preview.scale
        texts = {
            **dict(zip(self._scale, [f"{limit:g}" for limit in scale] if scale else ["", ""], strict=True)),
            **dict(zip(self._nouns, map(_as_typed, (nouns.critic, nouns.movie)), strict=True)),
            self._missing: "; ".join(options.missing),
        }
        for field, text in texts.items():
            if field.get() == self._shown.get(field, ""):  # what is being typed is left alone
                field.put(text)
        self._shown = texts
        self._combine.put(bool(options.combine))
        self._reverse.put(bool(options.reverse))
        self._anonymous.put(bool(options.anonymous))
        self._anonymous.configure(text=f"Hide the names of the {nouns.critic.many}")
        is_copy = preview.is_result and options.keep_workbook  # it stays one, unless its names are hidden
        self._keeping.put(options.keep_workbook, bool(is_copy or options.anonymous or not is_one_file))

    def typed(self) -> Options:
        """The options with whatever has been typed since they were shown."""

        def is_edited(*fields: Field) -> bool:
            return any(field.get() != self._shown.get(field, "") for field in fields)

        changes: dict[str, Any] = {}
        if is_edited(*self._scale):
            changes["scale"] = self._typed_scale()
        if is_edited(self._missing):
            changes["missing"] = [text.strip() for text in self._missing.get().split(";") if text.strip()]
        if is_edited(*self._nouns):
            nouns = [field.get().strip() for field in self._nouns]
            changes["nouns"] = [nouns[0] or "critic", nouns[1] or "movie"] if any(nouns) else None
        return replace(self.in_force, **changes)

    def _typed_scale(self) -> list[float] | None:
        if not any(field.get().strip() for field in self._scale):
            return None
        limits = [limit for field in self._scale if (limit := field.number()) is not None]
        if len(limits) < 2:
            raise InputError("The scale needs two numbers: the lowest rating and the highest.")
        return limits

    def _set(self, **changes: Any) -> None:
        try:
            options = replace(self.typed(), **changes)
        except InputError as error:
            self._actions.warn(error.problems[0].message)
            return
        self._shown = {field: field.get() for field in self._shown}
        if options != self.in_force:
            self._change(options)

    def _left_field(self) -> None:
        """The scale is half typed until both of its fields have been left."""
        if self.winfo_exists() and str(self.tk.call("focus")) not in map(str, self._scale):
            self._set()

    def _combine_sheets(self, combine: bool) -> None:
        self._set(combine=combine, sheet=None, **OF_A_SHEET)

    def _keep(self, keep_workbook: bool) -> None:
        self._actions.memory.choose_keeping(keep_workbook)
        self._set(keep_workbook=keep_workbook)

    def _section(self, title: str) -> ttk.Frame:
        theme, section = self._actions.theme, ttk.Frame(self)
        section.grid(column=0, sticky="ew", padx=(0, theme.px(4)), pady=(0, theme.px(12)))
        theme.text(section, title, "strong", colors.NAVY).pack(fill="x", pady=(0, theme.px(2)))
        return section

    def _fields(self, section: tk.Misc, *labels: str) -> list[Field]:
        px, row = self._actions.theme.px, ttk.Frame(section)
        row.pack(fill="x", pady=px(2))
        fields = []
        for label in labels:
            ttk.Label(row, text=label, width=-11 if len(labels) == 1 else 0).pack(side="left")
            fields.append(field := Field(row, self._set))
            field.pack(side="left", fill="x", expand=True, padx=(px(8), 0 if label == labels[-1] else px(8)))
            field.bind("<FocusOut>", lambda _: self._left_field())
        return fields

    def _hint(self, section: tk.Misc, words: str) -> None:
        self._actions.theme.text(section, words, "small", colors.MUTED).pack(fill="x")

    def _tick(self, section: tk.Misc, words: str, changed: Callable[[bool], None]) -> TickBox:
        box = TickBox(section, words, changed)
        box.pack(anchor="w", pady=(self._actions.theme.px(6), 0))
        return box


def _list(section: tk.Misc, pick: Callable[[str], None]) -> ttk.Combobox:
    box = ttk.Combobox(section, state="readonly", width=1)
    box.pack(fill="x")
    box.bind("<<ComboboxSelected>>", lambda _: pick(box.get()))
    box.bind("<<ComboboxSelected>>", lambda _: box.selection_clear(), add=True)
    return box


def _as_typed(noun: Noun) -> str:
    """With its plural only where that is irregular."""
    return noun.one if Noun.parse(noun.one) == noun else str(noun)

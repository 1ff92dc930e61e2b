"""One problem with the source, and a button for each way to settle it."""

import tkinter as tk
from collections.abc import Callable
from functools import partial

import ttkbootstrap as ttk

from gbe_excel.desktop import colors
from gbe_excel.desktop.pages.fields import Field, TickBox
from gbe_excel.desktop.pages.page import Actions
from gbe_excel.errors import Choice, Problem


class Question(ttk.Frame):
    def __init__(
        self, parent: tk.Misc, actions: Actions, problem: Problem, answer: Callable[[Choice], None]
    ) -> None:
        super().__init__(parent)
        theme, px = actions.theme, actions.theme.px
        self._actions, self._answer = actions, answer
        self._words: dict[str, tuple[Field, TickBox]] = {}
        self.controls: list[tk.Widget] = []

        # The cells that a message lists go last, so that they never push the answers out of sight.
        sentence, *cells = map(str.strip, problem.message.splitlines())
        card = theme.card(self, colors.GOLD_TINT if is_question(problem) else colors.BAD_TINT)
        card.pack(fill="x", pady=(0, px(4)))
        theme.text(card, sentence, "strong").pack(fill="x")
        if problem.unknown_words:
            self._add_word_form(problem.unknown_words)
        for choice in problem.choices:
            button = theme.answer_button(self, choice.label, partial(answer, choice))
            button.pack(fill="x", pady=px(2))
            self.controls.append(button)
        if cells:
            theme.text(self, "\n".join(cells), "small", colors.MUTED).pack(fill="x", pady=px(2))

    def _add_word_form(self, words: tuple[str, ...]) -> None:
        px = self._actions.theme.px
        form = ttk.Frame(self)
        form.pack(fill="x", padx=px(14), pady=(0, px(4)))
        for row, word in enumerate(words):
            label = ttk.Label(form, text=f"“{word}” counts as", wraplength=px(280))
            label.grid(row=row, column=0, sticky="w")
            number = Field(form, self._submit_words)
            number.grid(row=row, column=1, padx=px(14), pady=px(2))
            not_rated = TickBox(form, "Not rated", partial(_disable, number))
            not_rated.grid(row=row, column=2)
            self._words[word] = number, not_rated
            self.controls.append(number)
        submit = ttk.Button(form, text="Use these numbers", command=self._submit_words, bootstyle="primary")
        submit.grid(row=len(words) - 1, column=3, padx=px(24))

    def _submit_words(self) -> None:
        numbers, missing = {}, []
        for word, (field, not_rated) in self._words.items():
            if not_rated.is_ticked:
                missing.append(word)
            elif (number := field.number()) is not None:
                numbers[word] = number
            else:
                self._actions.warn(f"Give “{word}” a number, or tick Not rated.")
                field.reject()
                return
        self._answer(Choice("", {"word": numbers, "missing": missing}))


def is_question(problem: Problem) -> bool:
    return bool(problem.choices or problem.unknown_words)


def _disable(field: Field, is_disabled: bool) -> None:
    field.state(["disabled" if is_disabled else "!disabled"])

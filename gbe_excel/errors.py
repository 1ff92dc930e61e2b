"""Errors that carry the cell, the cause and the choices that would settle it."""

import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

TOO_LARGE_REMEDY = "Use a part of it, or the Python interface (gbe_excel.fit), which takes far more."


@dataclass(frozen=True)
class Choice:
    """One answer to a question: words for a button, and the options that give that answer."""

    label: str
    options: Mapping[str, Any]

    @property
    def flags(self) -> str:
        """The options as they are typed on a command line."""
        words: list[str] = []
        for name, value in self.options.items():
            flag = "--" + name.replace("_", "-")
            if value is True:
                words.append(flag)
            elif isinstance(value, Mapping):
                words += [f"{flag} {_typed(f'{text}={number:g}')}" for text, number in value.items()]
            elif name in ("ignore", "missing"):
                words += [f"{flag} {_typed(item)}" for item in value]
            else:
                words += [flag, *map(_typed, value if isinstance(value, tuple | list) else [value])]
        return " ".join(words)


def _typed(value: object) -> str:
    return f"{value:g}" if isinstance(value, float) else shlex.quote(str(value))


@dataclass(frozen=True)
class Problem:
    """One thing to put right. `message` never names an option, so that a window can show it as it is."""

    message: str
    cells: tuple[str, ...] = ()
    choices: tuple[Choice, ...] = ()
    unknown_words: tuple[str, ...] = ()  # each needs a number (`word`) or means "not rated" (`missing`)
    hint: str = field(default="", kw_only=True)  # shown on the command line only, so it may name options

    def __str__(self) -> str:
        lines = [self.message, *(f"  {choice.label}: {choice.flags}" for choice in self.choices)]
        return "\n".join([*lines, f"  {self.hint}"] if self.hint else lines)


class GbeError(Exception):
    """The root of every error that is raised on purpose."""

    def __init__(self, *problems: Problem | str) -> None:
        self.problems = tuple(Problem(item) if isinstance(item, str) else item for item in problems)
        super().__init__(*self.problems)

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


class InputError(GbeError, ValueError):
    """The source, a name or an option is at fault."""


class OutputError(GbeError):
    """The result could not be saved."""


class ReadingWarning(UserWarning):
    """Something was assumed about the source that could change the result."""

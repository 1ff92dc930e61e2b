"""Errors that carry the cell, the cause and the choices that would settle it."""

import re
import shlex
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

TOO_LARGE_REMEDY = "Use a part of it, or the Python interface (gbe_excel.fit), which takes far more."
REPEATABLE = ("ignore", "include", "missing")


def as_arguments(options: Mapping[str, Any]) -> list[str]:
    """Options as the words of a command line."""
    words: list[str] = []
    for name, value in options.items():
        flag = name.replace("_", "-")
        if isinstance(value, bool):
            words.append(f"--{flag}" if value else f"--no-{flag}")
        elif isinstance(value, Mapping):
            words += _each(flag, [f"{text}={_typed(number)}" for text, number in value.items()])
        elif name in REPEATABLE:
            words += _each(flag, value)
        elif isinstance(value, tuple | list):
            words += [f"--{flag}", *map(_typed, value)]
        else:
            words += _each(flag, [_typed(value)])
    return words


def _each(flag: str, values: Iterable[str]) -> list[str]:
    """A value that looks like an option has to be joined to its own."""
    words = []
    for value in values:
        words += [f"--{flag}={value}"] if re.match(r"-(?!\d*$)", value) else [f"--{flag}", value]
    return words


def _typed(value: object) -> str:
    return f"{value:.15g}" if isinstance(value, float) else str(value)


@dataclass(frozen=True)
class Choice:
    """One answer to a question: words for a button, and the options that give that answer."""

    label: str
    options: Mapping[str, Any]

    @property
    def args(self) -> list[str]:
        return as_arguments(self.options)

    @property
    def flags(self) -> str:
        """The options as they are typed in a shell."""
        return shlex.join(self.args)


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

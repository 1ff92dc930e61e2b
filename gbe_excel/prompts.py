"""Questions asked at the terminal."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from gbe_excel.errors import InputError, Problem
from gbe_excel.options import ANY_COLUMN, Options
from gbe_excel.terminal import BOLD, say, say_wrapped

_STOP, _NOT_RATED = "q", "-"


def can_ask() -> bool:
    return all(stream is not None and stream.isatty() for stream in (sys.stdin, sys.stdout))


def answered(options: Options, problems: Sequence[Problem], source: str) -> Options:
    """The options with an answer to each question; unchanged if there is none, or the user stops."""
    if not any(problem.choices or problem.unknown_words for problem in problems):
        return options
    say(source, BOLD)
    changed = options
    try:
        for problem in problems:
            say_wrapped(problem.message)
            for answer in _answers(problem):
                changed = changed.answered(answer)
            say()
            is_picking = not options.columns and ANY_COLUMN in (changed.columns or ())
            if changed.sheet != options.sheet or changed.layout == "ask" or is_picking:
                break  # the other questions were about a reading that is now given up
    except EOFError:
        say()
        return options
    return changed


def _answers(problem: Problem) -> Iterator[Mapping[str, Any]]:
    labels = [choice.label for choice in problem.choices]
    if labels and problem.unknown_words:
        labels.append("Say what each word means")
    chosen = _choose(labels) if labels else 0
    if chosen < len(problem.choices):
        yield problem.choices[chosen].options
    else:
        yield from map(_meaning, problem.unknown_words)


def _choose(labels: list[str]) -> int:
    numbers = [str(number + 1) for number in range(len(labels))]
    for number, label in zip(numbers, labels, strict=True):
        say_wrapped(label, mark=f"  {number:>{len(numbers[-1])}}) ")
    span = "1" if len(labels) == 1 else f"1 to {len(labels)}"
    while (typed := _typed(f"Type {span}")) not in numbers:
        pass
    return numbers.index(typed)


def _meaning(word: str) -> Mapping[str, Any]:
    say(f"What does “{word}” mean?")
    while (typed := _typed(f"Type its rating, {_NOT_RATED} for not rated")) != _NOT_RATED:
        with suppress(InputError, ValueError):
            return {"word": Options(word={word: float(typed.replace(",", "."))}).word}
    return {"missing": [word]}


def _typed(request: str) -> str:
    """Stopping is as if the input had ended."""
    typed = input(f"{request}, or {_STOP} to stop: ").strip().casefold()
    if typed == _STOP:
        raise EOFError
    return typed

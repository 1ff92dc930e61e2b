"""Runs slow work in turn, on a thread of its own, so that the window keeps answering."""

import threading
import tkinter as tk
from collections.abc import Callable
from typing import Any, Generic, TypeVar

from gbe_excel.desktop.failures import Cancelled, Failure, record
from gbe_excel.pipeline import Progress

POLL_MILLISECONDS = 15

T = TypeVar("T")


class Task(threading.Thread, Generic[T]):
    """`work` runs on this thread and must not touch the window. `then` gets its outcome on the window's."""

    def __init__(
        self, title: str, work: Callable[[Progress], T], then: Callable[[T | Failure | Cancelled], None]
    ) -> None:
        super().__init__()
        self.title, self.then, self._work = title, then, work
        self.step, self.share = "Getting ready", 0.0
        self.is_cancelled = False
        self.outcome: T | Failure | Cancelled = Cancelled()

    def run(self) -> None:
        try:
            self._advance(self.step, self.share)
            self.outcome = self._work(self._advance)
        except Cancelled:
            pass
        except BaseException as error:  # a panic in a Rust library is not an Exception
            self.outcome = record(error)

    def _advance(self, step: str, share: float) -> None:
        if self.is_cancelled:
            raise Cancelled
        self.step, self.share = step, share


class Worker:
    def __init__(self, root: tk.Misc, on_tick: Callable[[], None]) -> None:
        self.tasks: list[Task[Any]] = []  # the first is running
        self._root, self._on_tick = root, on_tick

    def add(self, task: Task[Any]) -> None:
        self.tasks.append(task)
        if len(self.tasks) == 1:
            self._start()

    def cancel(self) -> None:
        for task in self.tasks:
            task.is_cancelled = True

    def _start(self) -> None:
        self.tasks[0].start()
        self._root.after(POLL_MILLISECONDS, self._watch)

    def _watch(self) -> None:
        if self.tasks[0].is_alive():
            self._root.after(POLL_MILLISECONDS, self._watch)
        else:
            ended = self.tasks.pop(0)
            if self.tasks:
                self._start()
            ended.then(ended.outcome)
        self._on_tick()

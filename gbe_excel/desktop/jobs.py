"""One source's run, on a thread of its own so that the window keeps answering. No tkinter here."""

from __future__ import annotations

import re
import threading
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING
from urllib.parse import unquote

from gbe_excel import pipeline
from gbe_excel.desktop import SOURCE_SUFFIXES, places
from gbe_excel.desktop.failures import Failure, record
from gbe_excel.desktop.result import Result
from gbe_excel.errors import GbeError, OutputError
from gbe_excel.options import Options, is_url
from gbe_excel.sample import write_sample

if TYPE_CHECKING:
    from gbe_excel.core.provenance import Provenance


class Cancelled(BaseException):
    """Like KeyboardInterrupt, it passes every `except Exception` between the progress call and the job."""


Outcome = Result | GbeError | Failure | Cancelled


@dataclass(eq=False)
class Job:
    source: str
    opens_result: bool = False
    options: Options = field(default_factory=Options)
    outcome: Outcome | None = None  # None while waiting or running
    provenance: Provenance | None = None  # of the last success, so that a wrong correction can be put right

    @property
    def is_address(self) -> bool:
        return is_url(self.source)

    @property
    def is_sample(self) -> bool:
        return self.source == str(places.sample_file())

    @property
    def is_editable(self) -> bool:
        """Opening a file of any other kind might run it."""
        return not self.is_address and Path(self.source).suffix.lower()[1:] in SOURCE_SUFFIXES

    @property
    def name(self) -> str:
        if self.is_address:
            path = re.sub(r"^\w+://[^/?#]*|[?#].*", "", self.source)  # the rest may hold a password or token
            return PurePosixPath(unquote(path)).name or "the web address"
        return Path(self.source).name or self.source


class Run(threading.Thread):
    """The window reads `step` and `share` while it lives, and `outcome` once it has ended."""

    def __init__(self, job: Job) -> None:
        super().__init__()
        self.job = job
        self.step, self.share = "Getting ready", 0.0
        self.cancelled = False
        self.outcome: Outcome = Cancelled()

    def run(self) -> None:
        try:
            self.outcome = self._write()
        except Cancelled:
            pass
        except GbeError as error:
            self.outcome = GbeError(*error.problems)  # without the traceback, which holds the whole table
        except MemoryError:
            self.outcome = GbeError("This computer does not have enough free memory for a file of this size.")
        except BaseException as error:  # a panic in a Rust library is not an Exception
            self.outcome = record(error)

    def _write(self) -> Result:
        job = self.job
        if job.is_sample:
            places.sample_file().parent.mkdir(parents=True, exist_ok=True)
            write_sample(places.sample_file())
        if job.is_sample or job.is_address:
            return self._write_in(places.documents(), "Saved in Documents.")
        if places.is_temporary(Path(job.source)):
            reason = "the original is in a temporary folder"
        else:
            try:
                return self._write_in(None, "Saved beside the original.")
            except OutputError:
                reason = "the original's folder cannot be written to"
        return self._write_in(places.documents(), f"Saved in Documents, because {reason}.")

    def _write_in(self, folder: Path | None, whereabouts: str) -> Result:
        return Result.of(pipeline.run(self.job.source, self.job.options, self._advance, folder), whereabouts)

    def _advance(self, step: str, share: float) -> None:
        if self.cancelled:
            raise Cancelled
        self.step, self.share = step, share

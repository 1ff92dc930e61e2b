"""How work ends early: by a cancel, or by a failure, which becomes a short message and a logged traceback."""

import platform
import tempfile
import traceback
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from gbe_excel import __version__
from gbe_excel.desktop import APP_ID, places


class Cancelled(BaseException):
    """Like KeyboardInterrupt, it passes every `except Exception` between the progress call and the task."""


@dataclass(frozen=True)
class Failure:
    log: Path | None  # None when no folder would take it

    @property
    def advice(self) -> str:
        if self.log is None:
            return "Your file has not been changed. The details could not be saved; the disk may be full."
        return f"Your file has not been changed. If you report this, please include the log:\n{self.log}"


def record(error: BaseException) -> Failure:
    versions = f"{APP_ID} {__version__}, Python {platform.python_version()}, {platform.platform()}"
    entry = f"{datetime.now():%Y-%m-%d %H:%M:%S}  {versions}\n{''.join(traceback.format_exception(error))}\n"
    with suppress(OSError):
        return _append(entry, places.log_file())
    with suppress(OSError):
        return _append(entry, Path(tempfile.mkdtemp(prefix=f"{APP_ID}-"), places.log_file().name))
    return Failure(None)


def _append(entry: str, log: Path) -> Failure:
    log.parent.mkdir(parents=True, exist_ok=True)
    with log.open("a", encoding="utf-8", errors="backslashreplace") as file:
        file.write(entry)
    return Failure(log)

"""Where results go, and how they get there without ever costing the user a file."""

import errno
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import IO

from gbe_excel.errors import Choice, InputError, OutputError, Problem

LONGEST_STEM_BYTES = 220  # leaves room for the suffix within the 255 that file systems allow


@dataclass(frozen=True)
class Destination:
    path: Path
    may_replace: bool = False
    may_renumber: bool = False  # "name (2).xlsx" when the name is taken

    def check(self, sources: Iterable[Path]) -> None:
        """Refuses before any work is done."""
        with _explained(self.path):
            if self.may_renumber or not self.path.exists():
                return
            if any(source.exists() and self.path.samefile(source) for source in sources):
                raise InputError(
                    f"{self.path} is the source, which is never written to. Choose another name."
                )
            if not self.path.is_file():
                raise InputError(f"{self.path} is not an ordinary file. Choose another name.")
            if not self.may_replace:
                raise _taken(self.path)
            self.path.open("r+b").close()  # fails if the file is locked or read-only


def default_destination(folder: Path, source_name: str) -> Destination:
    stem = os.fsencode(Path(source_name).stem)[:LONGEST_STEM_BYTES].decode(errors="ignore")
    return Destination(folder / f"{stem}_predictions.xlsx", may_renumber=True)


class Drafts:
    """Files that are written under hidden names, and take their real ones only once all are complete."""

    def __init__(self) -> None:
        self._drafts: list[tuple[Path, Destination]] = []

    @contextmanager
    def writing(self, destination: Destination) -> Iterator[IO[bytes]]:
        draft = destination.path.with_name(f".gbe-excel-{os.urandom(6).hex()}.tmp")
        self._drafts.append((draft, destination))
        with _explained(destination.path), draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())

    def publish(self) -> list[Path]:
        published: list[Path] = []
        created: list[Path] = []
        try:
            for draft, destination in self._drafts:
                with _explained(destination.path):
                    is_replacing = destination.may_replace and destination.path.exists()
                    path = (
                        draft.replace(destination.path) if is_replacing else _claim_name(draft, destination)
                    )
                published.append(path)
                if not is_replacing:
                    created.append(path)
        except BaseException:
            for path in created:
                path.unlink()
            raise
        return published

    def close(self) -> None:
        for draft, _ in self._drafts:
            with suppress(OSError):  # it was published, or never created
                draft.unlink()


def _claim_name(draft: Path, destination: Destination) -> Path:
    path, numbers = destination.path, count(2)
    while not _move_unless_taken(draft, path):
        if not destination.may_renumber:
            raise _taken(path)
        path = destination.path.with_stem(f"{destination.path.stem} ({next(numbers)})")
    return path


def _move_unless_taken(draft: Path, path: Path) -> bool:
    """A hard link fails rather than overwrite, so two runs at once cannot take the same name."""
    try:
        os.link(draft, path)
    except OSError:
        # Either the name is taken, or this is a memory stick or a share that has no hard links.
        if os.path.lexists(path):
            return False
        draft.rename(path)
    return True


def _taken(path: Path) -> InputError:
    return InputError(Problem(f"{path} already exists.", choices=(Choice("To replace it", {"force": True}),)))


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if isinstance(error, FileNotFoundError | NotADirectoryError):
            raise InputError(f"Cannot save {path}: its folder does not exist.") from error
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            cause = "the disk is full. Free some space, or save somewhere else."
        elif isinstance(error, PermissionError) and os.path.isfile(path):  # noqa: PTH113 (never raises)
            cause = "it is open in another program, or read-only. Close it, or choose another name."
        elif isinstance(error, PermissionError) or error.errno == errno.EROFS:
            cause = "its folder is read-only. Save somewhere else."
        else:
            cause = f"{error.strerror or error}."
        raise OutputError(f"Cannot save {path}: {cause}") from error

"""Where results go, and how they get there without ever costing the user a file."""

import errno
import os
import re
import shutil
import stat
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import date
from functools import partial
from itertools import count
from pathlib import Path
from typing import IO

from gbe_excel.core.stored import ENDING
from gbe_excel.errors import Choice, InputError, OutputError, Problem
from gbe_excel.options import Options

LONGEST_STEM_BYTES = 200  # leaves room for our endings within the 255 that file systems allow
_GROWN_ENDING = re.compile(rf"({ENDING}( \([^()]*\))*)+$")
_USUAL_MODE = 0o666


@dataclass(frozen=True)
class Destination:
    path: Path
    may_replace: bool = False
    may_renumber: bool = False  # "name (2).xlsx" when the name is taken
    copy_of: Path | None = None  # whoever may not read that file may not read a new copy of it

    @property
    def file(self) -> Path:
        """What is written: replacing goes through a symbolic link."""
        return Path(os.path.realpath(self.path)) if self.may_replace else self.path

    def check(self, sources: Iterable[Path] = ()) -> None:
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
        _refuse_if_open(self.file)


def _refuse_if_open(path: Path) -> None:
    """Only Windows locks a file. Elsewhere Excel and LibreOffice leave a sign, and would save over ours."""
    for sign in (f"~${path.name}", f".~lock.{path.name}#"):
        if os.path.lexists(path.with_name(sign)):
            raise OutputError(
                f"Cannot save {path}: it is open in Excel or another program. Save and close it there, and "
                f"try again. If it is not open, delete the hidden file {sign} beside it."
            )


def _stem(name: str) -> str:
    return os.fsencode(Path(name).stem)[:LONGEST_STEM_BYTES].decode(errors="ignore")


class Targets:
    """Where one run writes. What can be refused before the source is read, is."""

    def __init__(self, options: Options, sources: Sequence[Path], folder: Path | None) -> None:
        self._options, self._source = options, sources[0] if sources else None
        self._folder = options.output_folder or folder or (sources[0].parent if sources else Path())
        self._chosen = None
        if options.update:
            if options.output or len(sources) != 1:
                raise InputError(
                    "An update saves one result on this computer under its own name, and nowhere else."
                )
            self._chosen = Destination(sources[0], may_replace=True)
        elif options.output and not options.output_folder:
            self._chosen = Destination(Path(options.output), may_replace=options.force)
            self._chosen.check(sources)
        self.export = Destination(Path(options.export), may_replace=options.force) if options.export else None
        if self.export:
            self.export.check(sources)
            _require_suffix(self.export.path, ".csv")

    def workbook(self, source_name: str, host_suffix: str | None, is_result: bool) -> Destination:
        """`host_suffix` is that of the workbook whose content the result keeps, if there is one."""
        if self._options.update and self._chosen:
            if not is_result:
                message = "Only a result of gbe_excel can be updated. Any other source is never written to."
                raise InputError(Problem(message, hint="Run it without --update, and update that result."))
            if not host_suffix:
                raise InputError("Only a result that is saved as .xlsx or .xlsm can be updated.")
            self._chosen.check()
        suffix = host_suffix or ".xlsx"
        stem = _GROWN_ENDING.sub("", _stem(source_name)) if is_result else _stem(source_name)
        destination = self._chosen or Destination(self._folder / f"{stem}{ENDING}{suffix}", may_renumber=True)
        _require_suffix(destination.path, suffix)
        is_copy = is_result or self._options.keep_workbook
        return replace(destination, copy_of=self._source if is_copy else None)


def _require_suffix(path: Path, suffix: str) -> None:
    if path.suffix.lower() != suffix:
        raise InputError(f"The name {path} must end in {suffix}, or spreadsheet programs will not open it.")


def named_as_results(source: Path, folder: Path) -> list[Path]:
    """The files in `folder` with a name that a run on `source` gives: the latest saved first.

    A browser calls next month's download "name (1).csv", so such numbers make no difference.
    """
    number = r"( \(\d+\))?"
    stem = re.sub(number + "$", "", _stem(source.name))
    pattern = re.compile(rf"{re.escape(stem)}{number}{ENDING}{number}\.xls[xm]")
    try:
        found = [path for path in folder.iterdir() if pattern.fullmatch(path.name) and path.is_file()]
        return sorted(found, key=lambda path: path.stat().st_mtime_ns, reverse=True)
    except OSError:
        return []


class Drafts:
    """Files that are written under hidden names, and take their real ones only once all are complete."""

    def __init__(self) -> None:
        self._drafts: list[tuple[Path, Destination]] = []

    @contextmanager
    def writing(self, destination: Destination) -> Iterator[IO[bytes]]:
        path = destination.file
        draft = path.with_name(f".gbe-excel-{os.urandom(6).hex()}.tmp")
        self._drafts.append((draft, destination))
        with _explained(destination.path):
            replaced = path.stat() if destination.may_replace and path.exists() else None
            like = replaced or (destination.copy_of.stat() if destination.copy_of else None)
            mode = like.st_mode & _USUAL_MODE | stat.S_IWUSR if like else _USUAL_MODE
            with open(draft, "xb", opener=partial(os.open, mode=mode)) as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            if replaced:
                _take_rights(draft, replaced)

    def back_up(self, path: Path) -> None:
        """Adds a dated copy of the file as it is now."""
        name = f"{_stem(path.name)} (backup {date.today()}){path.suffix}"
        backup = Destination(path.with_name(name), may_renumber=True, copy_of=path)
        with self.writing(backup) as file, path.open("rb") as previous:
            shutil.copyfileobj(previous, file)

    def publish(self) -> list[Path]:
        """New files come first, since only they can be taken back if a later one fails."""
        published: dict[Path, Path] = {}
        replacing = [item for item in self._drafts if item[1].may_replace and item[1].file.exists()]
        try:
            for draft, destination in (item for item in self._drafts if item not in replacing):
                with _explained(destination.path):
                    published[draft] = _claim_name(draft, destination)
            for draft, destination in reversed(replacing):  # the workbook, which has a backup, goes last
                with _explained(destination.path):
                    draft.replace(destination.file)
        except (OutputError, InputError):
            for path in published.values():
                path.unlink()
            raise
        return [published.get(draft, destination.path) for draft, destination in self._drafts]

    def close(self) -> None:
        for draft, _ in self._drafts:
            with suppress(OSError):  # it was published, or never created
                draft.unlink()


def _take_rights(draft: Path, replaced: os.stat_result) -> None:
    if sys.platform != "win32":
        with suppress(OSError):  # only an administrator may give a file away; a memory stick has no owners
            os.chown(draft, -1, replaced.st_gid)
            os.chown(draft, replaced.st_uid, -1)
    with suppress(OSError):
        draft.chmod(stat.S_IMODE(replaced.st_mode))


def _claim_name(draft: Path, destination: Destination) -> Path:
    path, numbers = destination.file, count(2)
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

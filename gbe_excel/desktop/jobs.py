"""What is done with a dropped file, away from the window's thread. No tkinter here."""

from __future__ import annotations

import os
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from platformdirs import user_documents_path

from gbe_excel import pipeline
from gbe_excel.desktop import SOURCE_SUFFIXES, places
from gbe_excel.desktop.failures import Cancelled, Failure
from gbe_excel.desktop.result import Result
from gbe_excel.errors import GbeError, OutputError, Problem
from gbe_excel.options import Options, is_url
from gbe_excel.sample import write_sample

if TYPE_CHECKING:
    from gbe_excel.reading.preview import Preview

NO_MEMORY = Problem("This computer does not have enough free memory for a file of this size.")


@dataclass(frozen=True)
class Draft:
    """How the source would be read under these options. Nothing has been written."""

    options: Options
    preview: Preview | None  # None when the file cannot be opened at all
    problems: tuple[Problem, ...]

    @property
    def is_readable(self) -> bool:
        """Any problem then arose in saving, which is worth another try."""
        return self.preview is not None and not self.preview.problems

    @property
    def is_result(self) -> bool:
        """The source is itself a result."""
        return self.preview is not None and self.preview.is_result


@dataclass(eq=False)
class Job:
    sources: tuple[str, ...]  # several are combined
    options: Options = field(default_factory=Options)
    opens_result: bool = False
    outcome: Result | Draft | Failure | Cancelled | None = None  # None while waiting or running

    @property
    def file(self) -> Path | None:
        return None if len(self.sources) > 1 or is_url(self.sources[0]) else Path(self.sources[0])

    @property
    def is_sample(self) -> bool:
        return self.file == places.sample_file()

    @property
    def editable_file(self) -> Path | None:
        """Opening a file of any other kind might run it."""
        return self.file if self.file and self.file.suffix.lower()[1:] in SOURCE_SUFFIXES else None

    @property
    def name(self) -> str:
        names = [_name(source) for source in self.sources]
        return ", ".join(names) if len(names) <= 4 else f"{', '.join(names[:3])} and {len(names) - 3} more"


def gather(jobs: list[Job], progress: pipeline.Progress) -> list[Job]:
    """Files that each hold one person's ratings become one job, since alone they have nobody to compare."""
    solos = []
    for done, job in enumerate(jobs):
        progress("Looking at the files", done / len(jobs))
        preview = look(job, job.options).preview
        if preview and preview.is_one_person and not preview.is_result:
            solos.append(job)
    if len(solos) < 2:
        return jobs
    together = Job(tuple(job.sources[0] for job in solos), Options(combine=True), solos[0].opens_result)
    return [together, *(job for job in jobs if job not in solos)]


def begin(job: Job, progress: pipeline.Progress) -> Result | Draft:
    """Goes all the way unless there is something to ask, or to offer."""
    progress("Reading the ratings", 0)
    options = job.options
    if job.is_sample:
        places.sample_file().parent.mkdir(parents=True, exist_ok=True)
        write_sample(places.sample_file())
    elif job.file:
        options = _like_last_time(job.file, options)
    draft = look(job, options)
    if draft.is_result:
        return look(job, Options())  # its own record says how it was made
    return draft if len(job.sources) > 1 else fill(job, options, progress, draft)


def fill(
    job: Job, options: Options, progress: pipeline.Progress, draft: Draft | None = None
) -> Result | Draft:
    progress("Reading the ratings", 0)
    draft = draft or look(job, options)
    try:
        return draft if draft.problems else _write(job, draft, progress)
    except (GbeError, MemoryError) as error:
        return replace(draft, problems=_problems(error))


def look(job: Job, options: Options) -> Draft:
    try:
        preview = pipeline.preview(job.sources, options)
    except (GbeError, MemoryError) as error:
        return Draft(options, None, _problems(error))
    return Draft(options, preview, preview.problems)


def _problems(error: GbeError | MemoryError) -> tuple[Problem, ...]:
    return error.problems if isinstance(error, GbeError) else (NO_MEMORY,)


def _write(job: Job, draft: Draft, progress: pipeline.Progress) -> Result:
    def write_in(folder: Path | None, whereabouts: str) -> Result:
        return Result.of(pipeline.run(job.sources, draft.options, progress, folder), draft, whereabouts)

    if draft.options.update:
        return write_in(None, "Updated.")
    if job.is_sample or is_url(job.sources[0]):
        return write_in(places.documents(), "Saved in Documents.")
    if places.is_temporary(Path(job.sources[0])):
        reason = "the original is in a temporary folder"
    else:
        try:
            return write_in(None, "Saved beside the original.")
        except OutputError:
            reason = "the original's folder cannot be written to"
    return write_in(places.documents(), f"Saved in Documents, because {reason}.")


def _like_last_time(file: Path, options: Options) -> Options:
    from gbe_excel.settling import liked_result

    is_elsewhere = places.is_temporary(file) or not os.access(file.parent, os.W_OK)
    options = replace(
        options, like=pipeline.earlier_result(file, user_documents_path() if is_elsewhere else None)
    )
    # A habit of making copies must not bring back the names that were hidden last time.
    earlier = liked_result(options) if options.keep_workbook else None
    return replace(options, keep_workbook=False) if earlier and earlier.answers.get("anonymous") else options


def _name(source: str) -> str:
    if is_url(source):
        from gbe_excel.reading.sources.links import without_secrets

        return without_secrets(source)
    return Path(source).name or source

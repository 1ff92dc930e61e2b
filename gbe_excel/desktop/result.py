"""What the window shows of a finished run: plain values, so that the model itself can be let go."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gbe_excel.core.provenance import Note
    from gbe_excel.desktop.jobs import Draft
    from gbe_excel.output.digest import Digest
    from gbe_excel.pipeline import Report

MOST_ROWS, MOST_NOTES = 200, 8


@dataclass(frozen=True)
class Result:
    output: Path
    about: str  # where the output went and why, and what it holds
    draft: Draft  # the reading that it was made from
    notes: list[str]
    digest: Digest

    @classmethod
    def of(cls, report: Report, draft: Draft, whereabouts: str) -> Result:
        from gbe_excel.output.digest import digest  # brings NumPy, which the window must not wait for

        assert report.output, "the window makes no dry runs"
        about = [whereabouts]
        if report.backup:
            about.append(f"The previous file is kept as {report.backup.name}.")
        if draft.preview and draft.preview.options.keep_workbook:
            about.append("As a copy, it holds everything that the original does.")
        if draft.options.like:
            about.append(f"It takes the answers and settings of {Path(draft.options.like).name}.")
        notes = [*notable(report.provenance.notes), *report.shortened]
        if len(report.model.ratings.critics) == 1:
            notes.append(
                "To compare with other people, drop their files on this window together with this one."
            )
        return cls(report.output, " ".join(about), draft, notes, digest(report, MOST_ROWS))


def notable(notes: Iterable[Note]) -> list[str]:
    """Those that could change the result."""
    texts = [str(note) for note in notes if note.matters]
    if len(texts) > MOST_NOTES:
        texts[MOST_NOTES - 1 :] = [f"{len(texts) - MOST_NOTES + 1:,} more go on the workbook's Notes sheet."]
    return texts

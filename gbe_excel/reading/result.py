"""From entries to the finished `Reading`: checked, sorted and described."""

from dataclasses import dataclass

import numpy as np

from gbe_excel.core.provenance import Provenance
from gbe_excel.core.ratings import Floats, Ratings, Scale
from gbe_excel.core.stored import Settings
from gbe_excel.reading.entries import Entries
from gbe_excel.reading.findings import Findings, counted, quoted
from gbe_excel.reading.request import Request
from gbe_excel.reading.values.numbers import Values
from gbe_excel.reading.values.scale import USUAL

_LAYOUTS = {"wide": "a row for each critic", "transposed": "a row for each movie", "long": "one rating a row"}


@dataclass(frozen=True)
class Reading:
    ratings: Ratings
    provenance: Provenance
    marked: tuple[str, str] | None  # the critic and movie that the source itself asks about
    settings: Settings


def finish(name: str, entries: Entries, request: Request) -> Reading:
    findings = request.findings
    values = Values(entries, findings)
    numbers, scale = values.read(Scale(*request.options.scale) if request.options.scale else None)
    findings.stop_on_problems()
    ratings = _ratings(entries, numbers, scale, findings)
    skipped = [
        counted(count, noun) for noun in ("column", "row") if (count := findings.counts[f"Skipped {noun}"])
    ]
    is_copy = entries.is_plain and values.are_plain and not skipped and len(ratings) == len(numbers)
    needs_original = request.is_passed_on and not is_copy
    provenance = Provenance(
        name=name,
        description=_description(entries, scale, skipped),
        layout=entries.layout,
        sheet=entries.cells.sheet,
        headers=entries.headers,
        critic_header=entries.critic_header,
        notes=findings.notes,
        original=entries.kept.whole().found(entries.hidden_codes) if needs_original else None,
    )
    return Reading(ratings, provenance, values.first_marked(), Settings())


def _description(entries: Entries, scale: Scale, skipped: list[str]) -> str:
    sheet = entries.cells.sheet
    where = entries.kept.span() + (f" of sheet {quoted(sheet, 31)}" if sheet else "")
    clauses = [f"Read {where} with {_LAYOUTS[entries.layout]}"]
    if scale != USUAL:
        clauses.append(f"on a scale of {scale}")
    if skipped:
        clauses.append(f"skipping {' and '.join(skipped)}")
    return ", ".join(clauses) + "."


def _ratings(entries: Entries, numbers: Floats, scale: Scale, findings: Findings) -> Ratings:
    """Sorted by critic and movie; of repeated ratings, the last counts."""
    order = np.flatnonzero(~np.isnan(numbers))
    keys = entries.critic_codes[order] * len(entries.movies) + entries.movie_codes[order]
    if not (keys[1:] > keys[:-1]).all():
        by_key = np.argsort(keys, kind="stable")
        order, keys = order[by_key], keys[by_key]
        repeats = np.flatnonzero(keys[1:] == keys[:-1])
        notes = (
            (
                f"{quoted(critic)} rated {quoted(movie)} again in {entries.address(order[repeat + 1])}, "
                f"so this {numbers[order[repeat]]:g} does not count.",
                entries.address(order[repeat]),
            )
            for repeat in repeats
            for critic, movie in [entries.pair(order[repeat])]
        )
        findings.note_each("Repeated rating", len(repeats), notes, matters=True)
        order = np.delete(order, repeats)
    return Ratings(
        entries.critics,
        entries.movies,
        entries.critic_codes[order],
        entries.movie_codes[order],
        numbers[order],
        scale,
    )

"""The Python interface: keywords in, and a warning for whatever was assumed that could change the result."""

from __future__ import annotations

import warnings
from dataclasses import fields
from typing import TYPE_CHECKING, Any

from gbe_excel import pipeline
from gbe_excel.errors import InputError, ReadingWarning
from gbe_excel.options import Options

if TYPE_CHECKING:
    from gbe_excel.core.provenance import Provenance
    from gbe_excel.models.base import Model

_WRITING_OPTIONS = (
    *("output", "force", "export", "open", "keep_workbook", "update", "dry_run"),
    *("explain", "top", "baseline_only"),
)


def augment(source: pipeline.Sources, **options: Any) -> pipeline.Report:
    """Writes the workbook for a path, a URL or a DataFrame, or for a list of them with `combine=True`.

    The keywords mirror the command's options.
    """
    report = pipeline.run(source, _from_keywords(options))
    _warn(report.provenance)
    return report


def fit(source: pipeline.Sources, method: str = "baseline", **options: Any) -> Model:
    """Fits "baseline", "regularized" or "personalized", and writes nothing."""
    chosen = _from_keywords(options)
    for name in _WRITING_OPTIONS:
        if getattr(chosen, name):
            raise InputError(f"fit() writes nothing, so it has no use for {name!r}. Use augment() for that.")
    if chosen.damping and method != "baseline":
        raise InputError(f"Only the baseline method takes damping; {method!r} would ignore it.")
    model, provenance = pipeline.fit(source, method, chosen)
    _warn(provenance)
    return model


def _from_keywords(keywords: dict[str, Any]) -> Options:
    known = [option.name for option in fields(Options)]
    for name in sorted(keywords.keys() - known):
        from difflib import get_close_matches

        advice = "".join(f" Did you mean {close!r}?" for close in get_close_matches(name, known, 1))
        raise InputError(f"There is no option called {name!r}.{advice}")
    return Options(**keywords)


def _warn(provenance: Provenance) -> None:
    for note in provenance.notes:
        if note.matters:
            warnings.warn(str(note), ReadingWarning, stacklevel=3)

"""The one call behind every front door. Heavy imports wait until a call needs them."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from gbe_excel.core.stored import MOST_LIST_ROWS, Settings
from gbe_excel.errors import InputError, ReadingWarning
from gbe_excel.options import FilePath, Options, is_url
from gbe_excel.output.saving import Destination, Drafts, default_destination
from gbe_excel.sample import COURSE_EXAMPLE

if TYPE_CHECKING:
    import pandas as pd

    from gbe_excel.core.provenance import Provenance
    from gbe_excel.models.base import Model
    from gbe_excel.reading import Reading
    from gbe_excel.workbook.content import Content

    Source = FilePath | pd.DataFrame
    Sources = Source | Sequence[Source]

# Told the current step and the share of the work done, from 0 to 1. Raising from it cancels the run.
Progress = Callable[[str, float], None]
AnyModel = TypeVar("AnyModel", bound="Model")

_WRITING_OPTIONS = {
    "output",
    "force",
    "keep_workbook",
    "update",
    "dry_run",
    "explain",
    "top",
    "baseline_only",
    "export",
    "open",
}


@dataclass(frozen=True)
class Report:
    """What one run wrote and found."""

    output: Path | None  # None after a dry run
    export: Path | None
    model: Model
    settings: Settings
    provenance: Provenance = field(repr=False)
    example: tuple[str, str]  # the critic and movie that Explain opens on
    shortened: tuple[str, ...]  # what a large result leaves out
    leading: Model  # whose picks to show: the personalized method when it measurably wins, else `model`
    backup: Path | None = None  # the previous file, after an update

    @property
    def leads_with_ranking(self) -> bool:
        """Judges want to know who won, not what to try next."""
        return self.provenance.nouns.is_contest

    def as_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        ratings = self.model.ratings
        paths = {"output": self.output, "backup": self.backup}
        return {
            **{key: str(path) for key, path in paths.items() if path},
            "critics": len(ratings.critics),
            "movies": len(ratings.movies),
            "ratings": len(ratings),
            "mean": ratings.mean,
            "scale": list(ratings.scale),
            "notes": [*map(str, self.provenance.notes), *self.shortened],
        }


def augment(source: Sources, **options: Any) -> Report:
    """Writes the workbook for a path, a URL or a DataFrame, or for a list of them with `combine=True`.

    The keywords mirror the command's options.
    """
    report = run(source, _from_keywords(options))
    _warn(report.provenance)
    return report


def fit(source: Sources, method: str = "baseline", **options: Any) -> Model:
    """Fits "baseline", "regularized" or "personalized", and writes nothing."""
    from gbe_excel.models import fit_method

    chosen = _from_keywords(options)
    for name in sorted(_WRITING_OPTIONS & options.keys()):
        if getattr(chosen, name):
            raise InputError(f"fit() writes nothing, so it has no use for {name!r}. Use augment() for that.")
    if chosen.damping and method != "baseline":
        raise InputError(f"Only the baseline method takes damping; {method!r} would ignore it.")
    reading = _read(source, chosen)
    settings = _settings(reading, chosen)
    model = fit_method(reading.ratings, method, (settings.critic_damping, settings.movie_damping))
    _warn(reading.provenance)
    return _informed(model, settings, reading.provenance)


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


def _read(source: Sources, options: Options, most_ratings: int | None = None) -> Reading:
    from gbe_excel.reading import read

    parts = list(source) if isinstance(source, list | tuple) else [source]
    for part in parts or [source]:
        if not isinstance(part, str | os.PathLike) and not hasattr(part, "columns"):
            raise InputError(f"A source is a path, a URL or a DataFrame, not {type(part).__name__}.")
    if len(parts) > 1 and not options.combine:
        raise InputError("Several sources need combine=True. For a result each, call once for each.")
    return read(parts if len(parts) > 1 else parts[0], options, most_ratings)


def _informed(model: AnyModel, settings: Settings, provenance: Provenance) -> AnyModel:
    model.fewest, model.harshness_damping = settings.fewest_to_recommend, settings.harshness_damping
    model.notes = [str(note) for note in provenance.notes]
    return model


def run(
    source: Sources,
    options: Options,
    progress: Progress | None = None,
    folder: Path | None = None,
) -> Report:
    """`folder` is where an output without a chosen name goes; by default, beside the source."""
    from gbe_excel import workbook
    from gbe_excel.output.export import write_csv
    from gbe_excel.workbook.shapes import refuse_if_too_large
    from gbe_excel.workbook.xlsx.package import write_package

    def step(name: str, start: float, stop: float) -> Callable[[float], None]:
        def advance(share: float) -> None:
            if progress:
                progress(name, start + (stop - start) * share)

        advance(0)
        return advance

    parts = source if isinstance(source, list | tuple) else [source]
    files = [Path(part) for part in parts if isinstance(part, str | os.PathLike) and not is_url(part)]
    output = _chosen_destination(None if options.output_folder else options.output, ".xlsx", options, files)
    export = _chosen_destination(options.export, ".csv", options, files)

    step("Reading the ratings", 0, 0)
    reading = _read(source, options, MOST_LIST_ROWS)
    refuse_if_too_large(reading.ratings)
    content = _content(reading, options)
    critic, movie = content.example
    example = reading.ratings.critics[critic], reading.ratings.movies[movie]
    report = Report(
        None, None, content.model, content.settings, reading.provenance, example, (), content.model
    )
    if options.dry_run:
        return replace(report, shortened=workbook.shortened(content))
    if not options.baseline_only:
        from gbe_excel.models.evaluation import assess

        learning = step("Learning tastes", 0.15, 0.6)
        evaluation, personalized = assess(reading.ratings, reading.provenance.nouns, learning)
        _informed(personalized, content.settings, reading.provenance)
        content = replace(content, evaluation=evaluation, personalized=personalized)

    folder = options.output_folder or folder or (files[0].parent if files else Path())
    output = output or default_destination(folder, reading.provenance.name, ".xlsx", False)
    written = 0.85 if export else 1
    with closing(Drafts()) as drafts:
        with drafts.writing(output) as file:
            write_package(
                file,
                workbook.build(content),
                step("Writing the workbook", 0.2 if options.baseline_only else 0.6, written),
            )
        if export:
            with drafts.writing(export) as file:
                write_csv(file, content.model, content.settings, step("Exporting every pair", written, 1))
        paths = drafts.publish()

    if options.open:
        from gbe_excel.output.system import open_file

        open_file(paths[0])
    return replace(
        report, output=paths[0], export=paths[1] if export else None, shortened=workbook.shortened(content)
    )


def _chosen_destination(
    path: FilePath | None, suffix: str, options: Options, sources: Sequence[Path]
) -> Destination | None:
    if path is None:
        return None
    destination = Destination(Path(path), may_replace=options.force)
    destination.check(sources)
    if destination.path.suffix.lower() != suffix:
        raise InputError(f"The name {path} must end in {suffix}, or spreadsheet programs will not open it.")
    return destination


def _settings(reading: Reading, options: Options) -> Settings:
    settings = Settings(**(reading.saved.settings if reading.saved else {}))
    settings = replace(settings, top=options.top or settings.top)
    if options.damping:
        return replace(settings, critic_damping=options.damping[0], movie_damping=options.damping[1])
    return settings


def _content(reading: Reading, options: Options) -> Content:
    from gbe_excel.models.baseline import Baseline
    from gbe_excel.workbook.content import Content

    ratings, settings = reading.ratings, _settings(reading, options)
    model = Baseline(ratings, settings.critic_damping, settings.movie_damping)
    _informed(model, settings, reading.provenance)
    has_course_example = COURSE_EXAMPLE[0] in ratings.critics and COURSE_EXAMPLE[1] in ratings.movies
    saved = reading.saved.pair if reading.saved else ("", "")
    kept = saved if saved[0] in ratings.critics and saved[1] in ratings.movies else None
    pair = options.explain or kept or reading.marked or (COURSE_EXAMPLE if has_course_example else None)
    example = (model.critic_code(pair[0]), model.movie_code(pair[1])) if pair else ratings.first_blank()
    return Content(model, settings, reading.provenance, example)

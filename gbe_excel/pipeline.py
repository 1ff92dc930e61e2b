"""The one call behind every front door. Heavy imports wait until a call needs them."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gbe_excel.core.stored import MOST_LIST_ROWS, Settings
from gbe_excel.errors import InputError
from gbe_excel.options import FilePath, Options, is_url
from gbe_excel.output.saving import Destination, Drafts, default_destination
from gbe_excel.sample import COURSE_EXAMPLE

if TYPE_CHECKING:
    import pandas as pd

    from gbe_excel.core.provenance import Provenance
    from gbe_excel.models.base import Model
    from gbe_excel.reading import Reading
    from gbe_excel.workbook.content import Content

# Told the current step and the share of the work done, from 0 to 1. Raising from it cancels the run.
Progress = Callable[[str, float], None]


@dataclass(frozen=True)
class Report:
    """What one run wrote and found."""

    output: Path
    export: Path | None
    model: Model
    settings: Settings
    provenance: Provenance = field(repr=False)
    example: tuple[str, str]  # the critic and movie that Explain opens on
    shortened: tuple[str, ...]  # what a large result leaves out

    def as_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        ratings = self.model.ratings
        return {
            "output": str(self.output),
            "critics": len(ratings.critics),
            "movies": len(ratings.movies),
            "ratings": len(ratings),
            "mean": ratings.mean,
            "scale": list(ratings.scale),
            "notes": [*map(str, self.provenance.notes), *self.shortened],
        }


def augment(source: FilePath | pd.DataFrame, **options: Any) -> Report:
    """Writes the workbook for a path, a URL or a DataFrame. The keywords mirror the command's options."""
    return run(source, Options(**options))


def fit(source: FilePath | pd.DataFrame, method: str = "baseline", **options: Any) -> Model:
    """Fits "baseline", "regularized" or "personalized", and writes nothing."""
    from gbe_excel.models import fit_method
    from gbe_excel.reading import read

    chosen = Options(**options)
    reading = read(source, chosen)
    settings = _settings(reading, chosen)
    return fit_method(reading.ratings, method, (settings.critic_damping, settings.movie_damping))


def run(
    source: FilePath | pd.DataFrame,
    options: Options,
    progress: Progress | None = None,
    folder: Path | None = None,
) -> Report:
    """`folder` is where an output without a chosen name goes; by default, beside the source."""
    from gbe_excel.output.export import write_csv
    from gbe_excel.reading import read
    from gbe_excel.workbook import write_workbook
    from gbe_excel.workbook.layout import Layout, refuse_if_too_large

    def step(name: str, start: float, stop: float) -> Callable[[float], None]:
        def advance(share: float) -> None:
            if progress:
                progress(name, start + (stop - start) * share)

        advance(0)
        return advance

    source_file = Path(source) if isinstance(source, str | os.PathLike) and not is_url(source) else None
    output = _chosen_destination(
        None if options.output_folder else options.output, ".xlsx", options, source_file
    )
    export = _chosen_destination(options.export, ".csv", options, source_file)

    step("Reading the ratings", 0, 0)
    reading = read(source, options, MOST_LIST_ROWS)
    refuse_if_too_large(reading.ratings)
    content = _content(reading, options)
    if not options.baseline_only:
        from gbe_excel.models.evaluation import evaluate
        from gbe_excel.models.personalized import Personalized

        evaluation = evaluate(reading.ratings, step("Measuring accuracy", 0.15, 0.4))
        personalized = Personalized(reading.ratings, step("Learning tastes", 0.4, 0.6))
        content = replace(content, evaluation=evaluation, personalized=personalized)
    layout = Layout(content)

    folder = options.output_folder or folder or (source_file.parent if source_file else Path())
    output = output or default_destination(folder, reading.provenance.name)
    written = 0.85 if export else 1
    with closing(Drafts()) as drafts:
        with drafts.writing(output) as file:
            write_workbook(
                file, layout, step("Writing the workbook", 0.2 if options.baseline_only else 0.6, written)
            )
        if export:
            with drafts.writing(export) as file:
                write_csv(file, content.model, content.settings, step("Exporting every pair", written, 1))
        paths = drafts.publish()

    if options.open:
        from gbe_excel.output.system import open_file

        open_file(paths[0])
    critic, movie = content.example
    example = reading.ratings.critics[critic], reading.ratings.movies[movie]
    return Report(
        paths[0],
        paths[1] if export else None,
        content.model,
        content.settings,
        reading.provenance,
        example,
        layout.shortened,
    )


def _chosen_destination(
    path: FilePath | None, suffix: str, options: Options, source: Path | None
) -> Destination | None:
    if path is None:
        return None
    destination = Destination(Path(path), may_replace=options.force)
    destination.check(source)
    if destination.path.suffix.lower() != suffix:
        raise InputError(f"The name {path} must end in {suffix}, or spreadsheet programs will not open it.")
    return destination


def _settings(reading: Reading, options: Options) -> Settings:
    settings = replace(reading.settings, top=options.top or reading.settings.top)
    if options.damping:
        return replace(settings, critic_damping=options.damping[0], movie_damping=options.damping[1])
    return settings


def _content(reading: Reading, options: Options) -> Content:
    from gbe_excel.models.baseline import Baseline
    from gbe_excel.workbook.content import Content

    ratings, settings = reading.ratings, _settings(reading, options)
    model = Baseline(ratings, settings.critic_damping, settings.movie_damping)
    has_course_example = COURSE_EXAMPLE[0] in ratings.critics and COURSE_EXAMPLE[1] in ratings.movies
    pair = options.explain or reading.marked or (COURSE_EXAMPLE if has_course_example else None)
    example = (model.critic_code(pair[0]), model.movie_code(pair[1])) if pair else ratings.first_blank()
    return Content(model, settings, reading.provenance, example)

"""The calls behind every front door. Heavy imports wait until a call needs them."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field, replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gbe_excel.core.stored import MOST_LIST_ROWS, Settings
from gbe_excel.errors import InputError
from gbe_excel.options import FilePath, Options, is_url
from gbe_excel.output.saving import Drafts, Targets, named_as_results

if TYPE_CHECKING:
    import pandas as pd

    from gbe_excel.core.provenance import Provenance
    from gbe_excel.core.ratings import Ratings
    from gbe_excel.core.saved import Saved
    from gbe_excel.models.base import Model
    from gbe_excel.reading import Reading
    from gbe_excel.reading.preview import Preview
    from gbe_excel.workbook.content import Content
    from gbe_excel.workbook.xlsx.hosting.host import Host

    Source = FilePath | pd.DataFrame
    Sources = Source | Sequence[Source]

# Told the current step and the share of the work done, from 0 to 1. Raising from it cancels the run.
Progress = Callable[[str, float], None]


@dataclass(frozen=True)
class Report:
    """What one run wrote and found."""

    output: Path | None  # None after a dry run
    export: Path | None
    model: Model
    settings: Settings
    provenance: Provenance = field(repr=False)
    example: tuple[str, str]  # the critic and movie that Explain opens on
    shortened: tuple[str, ...]  # what the result leaves out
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


def run(
    source: Sources, options: Options, progress: Progress | None = None, folder: Path | None = None
) -> Report:
    """`folder` is where an output without a chosen name goes; by default, beside the source."""

    def step(name: str, start: float, stop: float) -> Callable[[float], None]:
        def advance(share: float) -> None:
            if progress:
                progress(name, start + (stop - start) * share)

        advance(0)
        return advance

    def reread(other: Options) -> Ratings:
        return _read(source, other, MOST_LIST_ROWS)[0].ratings

    files = [
        Path(part)
        for part in _parts(source, options)
        if isinstance(part, str | os.PathLike) and not is_url(part)
    ]
    targets = Targets(options, files, folder)
    step("Reading the ratings", 0, 0)
    with _importing_meanwhile("gbe_excel.workbook"):
        reading, like = _read(source, options, MOST_LIST_ROWS)
    from gbe_excel import workbook
    from gbe_excel.workbook.shapes import refuse_if_too_large
    from gbe_excel.workbook.xlsx.package import write_package

    refuse_if_too_large(reading.ratings)
    host, left_out = _host(reading, options)
    output = targets.workbook(
        reading.provenance.name, host.suffix if host else None, reading.saved is not None
    )
    content = _content(reading, like, options, host)
    left_out += workbook.shortened(content)
    if options.dry_run:
        return _report(content, left_out)

    keeper = None
    if host:
        from gbe_excel.keeping import Keeper

        keeper = Keeper(host, options, reread)
    if not options.baseline_only:
        from gbe_excel.models.evaluation import assess

        evaluation, personalized = assess(
            reading.ratings, content.provenance.nouns, step("Measuring accuracy and tastes", 0.15, 0.6)
        )
        _inform(personalized, content.settings, content.provenance)
        content = replace(content, evaluation=evaluation, personalized=personalized)
    written = 0.85 if targets.export else 1
    writing = step("Writing the workbook", 0.2 if options.baseline_only else 0.6, written)
    package, content = keeper.build(content) if keeper else (workbook.build(content), content)

    with closing(Drafts()) as drafts:
        with drafts.writing(output) as file:
            write_package(file, package, writing)
        if targets.export:
            from gbe_excel.output.export import write_csv

            with drafts.writing(targets.export) as file:
                write_csv(file, content.model, content.settings, step("Exporting every pair", written, 1))
        if options.update:
            drafts.back_up(output.path)
        paths = drafts.publish()

    if options.open:
        from gbe_excel.output.system import open_file

        open_file(paths[0])
    export, backup = paths[1] if targets.export else None, paths[-1] if options.update else None
    return replace(_report(content, left_out), output=paths[0], export=export, backup=backup)


def fit(source: Sources, method: str, options: Options) -> tuple[Model, Provenance]:
    from gbe_excel import settling
    from gbe_excel.models import fit_method

    reading, like = _read(source, options)
    settings = settling.settings(reading, like, options)
    model = fit_method(reading.ratings, method, (settings.critic_damping, settings.movie_damping))
    ranking = model.ranked(settings.harshness_damping, settings.fewest_to_recommend)
    provenance = settling.provenance(reading, like, options, ranking)
    _inform(model, settings, provenance)
    return model, provenance


def preview(source: Sources, options: Options) -> Preview:
    """What `run` would read."""
    from gbe_excel import reading, settling

    like = settling.liked_result(options)
    return reading.preview(_parts(source, options), options, MOST_LIST_ROWS, like.answers if like else None)


def earlier_result(source: Path, folder: Path | None = None) -> Path | None:
    """The latest result that a run on a file of this name left beside it, or in `folder`."""
    from gbe_excel.settling import liked_result

    for path in named_as_results(source, folder or source.parent):
        with suppress(InputError):
            liked_result(Options(like=path))
            return path
    return None


@contextmanager
def _importing_meanwhile(module: str) -> Iterator[None]:
    """Unpacking and parsing a source release the interpreter for about as long as this import takes."""
    from concurrent.futures import ThreadPoolExecutor

    import_module("gbe_excel.settling")  # what reading needs comes first, or the two would only take turns
    with ThreadPoolExecutor(1) as pool:
        pool.submit(import_module, module)
        yield


def _parts(source: Sources, options: Options) -> list[Source]:
    parts: list[Any] = list(source) if isinstance(source, list | tuple) and source else [source]
    for part in parts:
        if not isinstance(part, str | os.PathLike) and not hasattr(part, "columns"):
            raise InputError(f"A source is a path, a URL or a DataFrame, not {type(part).__name__}.")
    if len(parts) > 1 and not options.combine:
        raise InputError("Several sources need combine=True. For a result each, call once for each.")
    return parts


def _read(source: Sources, options: Options, most_ratings: int | None = None) -> tuple[Reading, Saved | None]:
    """The reading, and the earlier result that it is to be like."""
    from gbe_excel import settling
    from gbe_excel.reading import read

    like = settling.liked_result(options)
    return read(_parts(source, options), options, most_ratings, like.answers if like else None), like


def _host(reading: Reading, options: Options) -> tuple[Host | None, tuple[str, ...]]:
    """The workbook whose own content the result keeps; or what to say because there is none."""
    if not options.keep_workbook and not reading.saved:
        return None, ()
    from gbe_excel.keeping import host_of

    return host_of(reading, options)


def _content(reading: Reading, like: Saved | None, options: Options, host: Host | None) -> Content:
    from gbe_excel import settling
    from gbe_excel.models.baseline import Baseline
    from gbe_excel.workbook.content import Content

    settings = settling.settings(reading, like, options)
    model = Baseline(reading.ratings, settings.critic_damping, settings.movie_damping)
    ranking = model.ranked(settings.harshness_damping, settings.fewest_to_recommend)
    provenance = settling.provenance(reading, like, options, ranking)
    _inform(model, settings, provenance)
    is_linked = host is not None and provenance.whole_sheet is not None
    link_sheet = next(iter(provenance.stacked_sheets), provenance.sheet) if is_linked else None
    content = Content(
        model,
        settings,
        provenance,
        settling.example(reading, like, options, model),
        record=settling.record(reading.ratings, provenance, settings.top, bool(link_sheet)),
        link_sheet=link_sheet,
    )
    return replace(content, naming=host.naming) if host else content


def _inform(model: Model, settings: Settings, provenance: Provenance) -> None:
    model.fewest, model.harshness_damping = settings.fewest_to_recommend, settings.harshness_damping
    model.notes = [str(note) for note in provenance.notes]


def _report(content: Content, left_out: tuple[str, ...]) -> Report:
    model, (critic, movie) = content.model, content.example
    _inform(model, content.settings, content.provenance)
    wins = content.evaluation is not None and content.evaluation.personalized_wins
    leading = content.personalized if wins and content.personalized else model
    example = model.ratings.critics[critic], model.ratings.movies[movie]
    return Report(None, None, model, content.settings, content.provenance, example, left_out, leading)

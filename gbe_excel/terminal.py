"""What the command line prints. Text from a source is shown as text: never as markup or control codes."""

import errno
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from gbe_excel.pipeline import Progress, Report

MOST_CRITICS_SHOWN, MOST_NOTES_SHOWN = 20, 8

_CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_PLAIN_SIGNS = str.maketrans({"μ": "mu", "−": "-", "×": "x", "“": '"', "”": '"', "–": "-", "…": "..."})


def _printable(text: str, encoding: str | None) -> str:
    text = _CONTROLS.sub(lambda control: repr(control[0])[1:-1], text)
    return text if (encoding or "").lower().startswith("utf") else text.translate(_PLAIN_SIGNS)


def source_prefix(source: str) -> str:
    """Names the source in a message; a URL without its credentials or query, since messages get pasted."""
    return re.sub(r"(?is)^\s*(https?://)(?:[^/?#]*@)?([^?#]*).*", r"\1\2", source) + ": "


def show_failure(message: str) -> None:
    print(_printable(message, sys.stderr.encoding), file=sys.stderr)


def show_shortcuts(paths: list[Path], installed: bool) -> None:
    lines = [f"{'Added' if installed else 'Removed'} {path}" for path in paths]
    print(_printable("\n".join(lines) or "There was no shortcut to remove.", sys.stdout.encoding))


@contextmanager
def progress_bar() -> Iterator[Progress | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import Progress as Bar

    with Bar(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Starting", total=1)
        yield lambda step, share: bar.update(task, description=step, completed=share)


def show_report(report: Report) -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    from gbe_excel.core.numerals import as_displayed

    class Screen(Console):
        def on_broken_pipe(self) -> None:
            raise BrokenPipeError(errno.EPIPE, "closed pipe")  # rich would exit on the spot

    console = Screen(soft_wrap=True)

    def text(content: str, style: str = "") -> Text:
        return Text(_printable(content, console.encoding), style)

    model, ratings, provenance = report.model, report.model.ratings, report.provenance
    console.print(text(f"{provenance.name}: ", "bold") + text(provenance.description))
    notes = [str(note) for note in provenance.notes if note.matters]
    if len(notes) > MOST_NOTES_SHOWN:
        notes[MOST_NOTES_SHOWN:] = [f"And {len(notes) - MOST_NOTES_SHOWN} more, on the Notes sheet."]
    for note in (*notes, *report.shortened):
        console.print(text(f"  ! {note}", "yellow"))
    counts = f"Critics {len(ratings.critics):,}, movies {len(ratings.movies):,}, ratings {len(ratings):,}."
    console.print(text(f"\n{counts} Global mean μ = {as_displayed(model.mean, 6)}"))
    console.print(text(_worked_example(report), "bold"))

    table = Table(box=None, padding=(0, 2, 0, 0), header_style="underline")
    for title in ("Critic", "Top pick", "Estimate", "Raw", "Rests on"):
        table.add_column(title, justify="right" if title in ("Estimate", "Raw") else "left", overflow="fold")
    for row in _top_picks(report):
        table.add_row(*map(text, row))
    console.print()
    console.print(table, soft_wrap=False)
    if len(ratings.critics) > MOST_CRITICS_SHOWN:
        console.print(
            text(
                f"And {len(ratings.critics) - MOST_CRITICS_SHOWN:,} more, on the Recommendations sheet.",
                "dim",
            )
        )
    console.print()
    for path in filter(None, (report.output, report.export)):
        console.print(text("Saved ") + text(str(path), "bold green"))


def _worked_example(report: Report) -> str:
    from gbe_excel.core.numerals import as_displayed

    model, (critic, movie) = report.model, report.example
    biases = model.critic_bias[model.critic_code(critic)], model.movie_bias[model.movie_code(movie)]
    terms = "".join(f" {'−' if bias < 0 else '+'} {as_displayed(abs(bias), 6)}" for bias in biases)
    raw, shown = model.predict(critic, movie, clip=False), model.predict(critic, movie)
    limit = f", limited to {shown:g}" if abs(raw - shown) > 1e-10 else ""
    worked = f"{as_displayed(model.mean, 6)}{terms} = {as_displayed(raw, 6)}"
    return f"{critic}, {movie}: μ + b_u + b_i = {worked}{limit}"


def _top_picks(report: Report) -> Iterator[tuple[str, ...]]:
    import numpy as np

    from gbe_excel.core.numerals import as_displayed
    from gbe_excel.output.pairs import rests_on_few

    model, ratings = report.model, report.model.ratings
    picks = model.top_picks(1, report.settings.fewest_to_recommend)[:MOST_CRITICS_SHOWN, 0]
    critics = np.arange(len(picks))
    raw, is_few = model.estimate(critics, picks), rests_on_few(ratings, report.settings, critics, picks)
    for critic, (name, movie) in enumerate(zip(ratings.critics, picks, strict=False)):
        if movie < 0:
            has_rated_all = ratings.critic_counts[critic] == len(ratings.movies)
            yield name, "(has rated everything)" if has_rated_all else "(too few ratings to pick)"
        else:
            estimates = (as_displayed(figures[critic], 2) for figures in (ratings.scale.limit(raw), raw))
            yield name, ratings.movies[movie], *estimates, "few ratings" if is_few[critic] else ""

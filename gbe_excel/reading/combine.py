"""Several tables as one. Their ratings are listed in a long table, which is then read like any other."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import numpy as np

from gbe_excel.core.provenance import Note
from gbe_excel.core.ratings import Scale
from gbe_excel.errors import Choice, Problem
from gbe_excel.options import NO_COLUMN, Options
from gbe_excel.reading.extract import extract
from gbe_excel.reading.lines import ColumnFinder
from gbe_excel.reading.names import settle
from gbe_excel.reading.parts import Part
from gbe_excel.reading.plan import Marking, NameColumns, Plan
from gbe_excel.reading.sources.cells import Encoder
from gbe_excel.reading.wording import listed, quoted

_MOST_SCORES = 10


def combined(parts: list[Part], options: Options) -> Part:
    first, nouns = parts[0], parts[0].plan.nouns
    scales = [part.plan.marking.scale for part in parts]
    high = max(scale.high for scale in scales)
    factors = [high / scale.high if options.rescale else 1 for scale in scales]
    scale = Scale(min(s.low * factor for s, factor in zip(scales, factors, strict=True)), high)
    distinct = {(part.source, part.owner): part.owner for part in parts}
    names = dict(zip(distinct, settle(list(distinct.values()), nouns.critic, lambda _: "")[0], strict=True))
    owners = [names[part.source, part.owner] for part in parts]

    rows = chain([(nouns.critic.title, nouns.movie.title, "", "Rating")], *map(_rows, parts, owners, factors))
    encoder = Encoder()
    cells = encoder.cells(encoder.codes(chain.from_iterable(rows)).reshape(-1, 4), Options(scale=scale))
    cells = replace(cells, sheet="")
    plan = Plan(
        "long",
        (0,),
        dict(enumerate(cells.row_texts(0))),
        cells.rows[1:],
        {3: "Rating"},
        NameColumns((0,)),
        NameColumns((1,), (2,), shows_key=True),
        repeats=options.repeats or "last",
        is_anonymous=bool(options.anonymous),
        marking=Marking(scale),
        nouns=nouns,
    )
    whole = Part(first.source, cells, plan, extract(cells, plan), first.owner)
    whole.found.marked = None if options.anonymous else first.found.marked
    first.source.limits.check_ratings(len(whole.found.ratings))
    whole.found.notes = [replace(note, cell="") for note in whole.found.notes if note.kind != "Conversion"]

    sizes = [len(part.found.ratings) for part in parts]
    if 3 * (sum(sizes) - len(whole.found.ratings)) > sum(sizes) - max(sizes) and not options.repeats:
        whole.questions.append(_overlap_question(parts))
    tops = {scale.high: owner for scale, owner in zip(scales, owners, strict=True)}
    if len(tops) > 1 and options.rescale:
        whole.notes.append(
            Note("Scale", f"Ratings on a smaller scale were stretched to one of {high:g}.", "", True)
        )
    elif len(tops) > 1 and not any(part.plan.value_questions for part in parts):
        said = listed([f"{quoted(owner)} seems to rate out of {top:g}" for top, owner in tops.items()])
        choices = (
            Choice(f"Each has its own scale: convert all to one of {high:g}", {"rescale": True}),
            Choice(f"All are out of {high:g}", {"scale": tuple(map(float, scale))}),
        )
        whole.plan = replace(plan, value_questions=(Problem(f"{said}. Do they share a scale?", (), choices),))
    return whole


def _rows(part: Part, owner: str, factor: float) -> Iterator[tuple[object, ...]]:
    """A row for each rating, after one for each name, so that names keep their order and none is lost."""
    ratings = part.found.ratings
    critics = [owner] if part.plan.is_one_person else list(ratings.critics)
    for code in part.found.nameless:
        critics[code] = f"{owner} {critics[code].lower()}"
    keys = part.found.movie_keys or [""] * len(ratings.movies)
    values = np.round(ratings.values * factor, 10).tolist()
    for critic, movie, value in zip(
        ratings.critic_codes.tolist(), ratings.movie_codes.tolist(), values, strict=True
    ):
        yield critics[critic], ratings.movies[movie], keys[movie], value
    yield from ((critics[code], "", "", "") for code in np.flatnonzero(ratings.critic_counts == 0))
    yield from (
        ("", ratings.movies[code], keys[code], "") for code in np.flatnonzero(ratings.movie_counts == 0)
    )


def _overlap_question(parts: list[Part]) -> Problem:
    """The same pairs in every part: each part is a round, or its columns are one critic's scores."""
    plan, choices = parts[0].plan, []
    if plan.layout != "long" and plan.row_names.names and len({part.owner for part in parts}) == len(parts):
        key = ColumnFinder(plan.headers).key
        names, scores = "+".join(map(key, plan.row_names.names)), list(map(key, plan.ratings))
        for score in ["+".join(scores), *scores[: _MOST_SCORES * (len(scores) > 1)]]:
            label = f"Each is one {plan.nouns.critic.one}'s, and the rating is {quoted(score)}"
            choices.append(Choice(label, {"columns": (NO_COLUMN, names, score)}))
    choices += [
        Choice(f"Of each pair's ratings, the {way} counts", {"repeats": way}) for way in ("average", "last")
    ]
    return Problem(
        "The tables have the same names both ways. How do they belong together?", (), tuple(choices)
    )

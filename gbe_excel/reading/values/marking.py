"""Completes a plan with what its cells of ratings mean: the words, the scale, and which end is best."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gbe_excel.core.provenance import Note
from gbe_excel.core.ratings import Codes, Scale
from gbe_excel.errors import Choice, Problem
from gbe_excel.options import Options
from gbe_excel.reading.detect.headings import heading
from gbe_excel.reading.lines import pick
from gbe_excel.reading.plan import NO_RATINGS, USUAL_SCALE, Marking, NoRatingsError, Plan
from gbe_excel.reading.sources.cells import ALL, Cells
from gbe_excel.reading.values.numbers import Spellings, missing_choice
from gbe_excel.reading.values.scale import Judged, ScaleEvidence, stated_in
from gbe_excel.reading.values.spelling import Kind, is_rating, label_of, step_word
from gbe_excel.reading.vocabulary import BEST_WORDS, OWN_WORDS, WORD_SCALES, plain
from gbe_excel.reading.wording import quoted

_CELLS_EXAMINED = 20_000
_MEANING_OF_ONE = re.compile(r"\b1 ?(?:=|:|-|being|is|ist) ?(?:the |your |am )?([^\W\d]+(?: [^\W\d]+)?)")


def with_marking(plan: Plan, cells: Cells, options: Options) -> Plan:
    area = pick(cells, plan.rows, list(plan.ratings))
    said = Spellings(area, Marking())
    if not (said.kinds > Kind.UNRATED).any():
        raise NoRatingsError(f'{NO_RATINGS} Every cell is empty or says "not rated".')
    readings = _word_readings(said) if options.scale in (None, USUAL_SCALE) else []
    is_zero_unrated = (options.scale or USUAL_SCALE)[0] > 0 and _is_zero_for_blank(plan, said)
    marking = Marking(words=readings[0] if readings else {}, is_zero_unrated=is_zero_unrated)
    said = Spellings(area, marking) if readings or marking.is_zero_unrated else said

    owners = _owners(plan, cells)
    headers = [plan.headers[column] for column in plan.ratings]
    parts = len(plan.ratings) if plan.layout == "long" else 1
    evidence, stated = ScaleEvidence(said, owners, parts, is_own=_is_own(plan)), stated_in(headers)
    stated = (None, plan.out_of) if plan.out_of and not stated[1] else stated
    judged = Judged(Scale(*options.scale)) if options.scale else evidence.judge(*stated)
    ends = [end * (1 if options.scale else parts) for end in judged.scale]
    scale = Scale(*map(float if any(end % 1 for end in ends) else int, ends))
    if plan.out_of and not options.scale:  # a 0 was still asked about: a sum of empty cells gives one
        scale = scale._replace(low=min(scale.low, 0))
    places = 0 if options.scale or parts > 1 else _places(evidence, owners[0], plan)
    if places:
        scale, judged = Scale(1, places), Judged(judged.scale)

    questions = [*plan.value_questions, *filter(None, [judged.question]), *_absent_questions(said, scale)]
    if parts > 1 and not options.scale and not judged.question:
        marking = replace(marking, highest_part=judged.scale.high)
    if len(readings) > 1:
        choices = tuple(_word_choice(said, reading) for reading in readings)
        questions.append(Problem("The words fit more than one scale. Which is meant?", choices=choices))
    hint = f"Each {plan.nouns.critic.one} uses 1, 2, 3 and so on once each, as a ranking does." * bool(places)
    if options.reverse is None and (hint := hint or _says_one_is_best(said, headers)):
        choices = tuple(Choice(f"{end:g} is best", {"reverse": end == scale.low}) for end in scale)
        questions.append(Problem(f"{hint} Which end is best?", choices=choices))

    notes = []
    if not options.scale and scale != USUAL_SCALE:
        zeros = int(said.counts[said.numbers == 0].sum())
        text = (
            f"The ratings were taken to run from {scale}."
            + f" Each 0 counts as a rating ({zeros:,} in this table)." * bool(zeros)
        )
        is_stated = scale.high in (stated[1] * parts, *said.out_of.tolist())
        notes.append(Note("Scale", text, matters=bool(zeros) or not is_stated))
    if options.reverse:
        text = f"The ratings were mirrored: {scale.low:g} was best, and is now {scale.high:g}."
        notes.append(Note("Scale", text, matters=True))
    if marking.is_zero_unrated:
        text = 'Each 0 was read as "not rated", since no rating is blank.'
        notes.append(Note("Scale", text, matters=True))
    marking = replace(marking, scale=scale, is_reversed=bool(options.reverse), asked=judged.asked)
    return replace(plan, marking=marking, notes=(*plan.notes, *notes), value_questions=tuple(questions))


def _is_own(plan: Plan) -> bool:
    return plan.is_one_person and all(heading(header).words & OWN_WORDS for header in plan.ratings.values())


def _is_zero_for_blank(plan: Plan, said: Spellings) -> bool:
    """No cell is blank, and 0 is what one person is yet to rate, or fills most of a grid."""
    numbers, high = said.numbers, said.numbers.max()
    if said.counts.sum() < said.area.codes.size or numbers.min() != 0 or not 0 < high <= 10:
        return False
    zeros, low, given = (
        said.counts[chosen].sum() for chosen in (numbers == 0, numbers <= 0.3 * high, numbers > 0)
    )
    # Unlike counts, the other marks are seldom low, so there is no slope that could lead down to 0.
    is_apart = len(numbers) > 3 and given >= 20 and 3 * (low - zeros) < min(zeros, given)
    if plan.is_one_person:
        return bool((is_apart and zeros >= 10) or (_is_own(plan) and {*numbers} <= {*range(6)}))
    return bool(plan.layout != "long" and is_apart and zeros > 2 * given)


def _owners(plan: Plan, cells: Cells) -> list[Codes]:
    """For the critic and for the movie, codes that broadcast to the cells of ratings."""
    if plan.layout == "long":
        sides = (side.names[:1] for side in (plan.critics, plan.movies))
        return [
            pick(cells, plan.rows, names).codes.astype(np.intp) if names else np.zeros((1, 1), np.intp)
            for names in sides
        ]
    down, across = np.arange(len(plan.rows))[:, None], np.arange(len(plan.ratings))[None, :]
    return list(plan.down_and_across(down, across))


def _word_readings(said: Spellings) -> list[dict[str, float]]:
    """A number for each word, by each standard scale that has them all."""
    is_word = said.kinds == Kind.WORD
    # One "good" among numbers is a slip, and an unknown word in frequent use may shift all the others.
    is_worded = said.counts[is_word].sum() > said.counts[is_rating(said.kinds) & ~is_word].sum()
    if not is_worded or 20 * said.counts[said.kinds == Kind.TEXT].sum() > said.counts.sum():
        return []
    words = sorted({step_word(plain(text)) for text in said.texts(is_word)})
    readings = {tuple(steps[word] for word in words) for steps in WORD_SCALES if steps.keys() >= set(words)}
    return [
        dict(zip(words, steps, strict=True)) for steps in sorted(readings) if len(set(steps)) == len(words)
    ]


def _word_choice(said: Spellings, steps: dict[str, float]) -> Choice:
    numbers = {text: steps[step_word(text)] for text in map(plain, said.texts(said.kinds == Kind.WORD))}
    ordered = dict(sorted(numbers.items(), key=lambda item: item[1]))
    return Choice(", ".join(f"{word} is {number:g}" for word, number in ordered.items()), {"word": ordered})


def _absent_questions(said: Spellings, scale: Scale) -> Iterator[Problem]:
    """ "0 - Not seen" is no rating, but "1 = absent" may be the first step of the scale."""
    lexicon = said.area.lexicon
    numbers = lexicon.number[said.codes]
    is_on_scale = (said.kinds == Kind.UNRATED) & (numbers >= max(1, scale.low)) & (numbers <= scale.high)
    for spelling in np.flatnonzero(is_on_scale):
        if not lexicon.is_taught(said.codes[spelling]):
            text, number = said.text(spelling), float(numbers[spelling])
            choices = Choice(f"It is a rating of {number:g}", {"word": {text: number}}), missing_choice(text)
            cells = said.addresses(said.codes == said.codes[spelling])
            yield Problem(f'Is {quoted(text)}, as in {cells[0]}, a rating or "not rated"?', cells, choices)


def _places(evidence: ScaleEvidence, critics: Codes, plan: Plan) -> int:
    """The last place, if nearly every critic gives 1, 2, 3 and so on once each; else 0."""
    places = len(evidence.distinct)
    if places < 3 or not np.array_equal(evidence.distinct, np.arange(1, places + 1)):
        return 0
    codes = evidence.said.area.codes
    is_across = plan.layout == "transposed"
    first = slice(5 + _CELLS_EXAMINED // codes.shape[not is_across])
    window = (ALL, first) if is_across else (first, ALL)
    numbers = evidence.said.cell_numbers(window)
    is_given = ~np.isnan(numbers)
    owner, given = np.broadcast_to(critics, codes.shape)[window][is_given], numbers[is_given]
    count, total, squares = (np.bincount(owner, given**power) for power in range(3))
    is_in_place = (2 * total == count * (count + 1)) & (6 * squares == count * (count + 1) * (2 * count + 1))
    return places if (count > 2).sum() >= 5 and is_in_place[count > 2].mean() >= 0.9 else 0


def _says_one_is_best(said: Spellings, headers: list[str]) -> str:
    """By the labels on the ratings, or by a header."""
    labelled = np.flatnonzero(said.kinds == Kind.SPELLED)[:30]
    known = sorted(
        (said.numbers[spelling], worth, said.text(spelling))
        for spelling in labelled
        if (worth := _worth(label_of(said.text(spelling))))
        and not said.area.lexicon.is_taught(said.codes[spelling])
    )
    if len(known) > 1 and known[0][1] > known[-1][1] + 1:
        return f"The labels run from {quoted(known[0][2])} to {quoted(known[-1][2])}."
    for header in headers[:3]:
        if (match := _MEANING_OF_ONE.search(header[:500])) and _worth(plain(match[1])) >= 4:
            return f"The header says {quoted(match[0])}."
    return ""


def _worth(label: str) -> float:
    """From 1 to 5, by the standard scales; 0 if unknown."""
    steps = [scale[label] for scale in WORD_SCALES if label in scale]
    if steps:
        return sum(steps) / len(steps)
    return 5 if label.partition(" ")[0] in BEST_WORDS else float(label == "worst")

"""The Details table as CSV, streamed so that memory does not grow with the number of pairs."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import IO

import numpy as np

from gbe_excel.core.numerals import numerals
from gbe_excel.core.stored import Settings
from gbe_excel.models.base import Model
from gbe_excel.output.pairs import TITLES, pair_columns

PAIRS_AT_A_TIME = 50_000

# What a spreadsheet program would run as a formula, or turn into a date or another number (007, 9/11, 1e5).
# A plain whole number such as 1917 reads the same either way, and stays usable as an ID.
_NOT_KEPT_AS_TEXT = re.compile(
    r"\s*[=+\-@＝＋－＠].*|(?!(0|[1-9]\d{0,10})$)\d[\d\s.,:/%eE+-]*|(?i:true|false)", re.S
)


def write_csv(target: IO[bytes], model: Model, settings: Settings, progress: Callable[[float], None]) -> None:
    ratings = model.ratings
    fields = replace(
        ratings, critics=list(map(_field, ratings.critics)), movies=list(map(_field, ratings.movies))
    )
    model = Model(fields, model.mean, model.critic_bias, model.movie_bias)
    # The byte order mark is how Excel recognises UTF-8.
    target.write((",".join(TITLES.values()) + "\r\n").encode("utf-8-sig"))
    step = max(1, PAIRS_AT_A_TIME // len(ratings.movies))
    for start in range(0, len(ratings.critics), step):
        columns = pair_columns(model, settings, start, start + step)
        texts = (
            np.broadcast_to(column if column.dtype == object else numerals(column), columns["raw"].shape)
            .ravel()
            .tolist()
            for column in columns.values()
        )
        target.write(("\r\n".join(map(",".join, zip(*texts, strict=True))) + "\r\n").encode(errors="replace"))
        progress(start / len(ratings.critics))


def _field(name: str) -> str:
    """Always quoted, so that a program which splits at semicolons or tabs finds no new cell inside it."""
    guard = "'" if _NOT_KEPT_AS_TEXT.fullmatch(name) else ""
    return '"' + guard + name.replace('"', '""') + '"'

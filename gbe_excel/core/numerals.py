"""Numbers as text."""

from decimal import ROUND_HALF_UP, Decimal

import numpy as np
import orjson

from gbe_excel.core.ratings import Floats, Objects


def numerals(values: Floats) -> Objects:
    """The fewest digits that read back exactly; NaN is empty. orjson is over twice as fast as repr."""
    listed = orjson.dumps(np.ascontiguousarray(values).ravel(), option=orjson.OPT_SERIALIZE_NUMPY).decode()
    texts = (listed[1:-1] + ",").replace("null", "").replace(".0,", ",").split(",")
    return np.fromiter(texts, object, values.size).reshape(values.shape)


def as_displayed(number: float, decimals: int) -> str:
    """As a spreadsheet shows it: halves round away from 0, whatever float noise says, and 0 has no sign."""
    rounded = Decimal(f"{number:.10f}").quantize(Decimal(10) ** -decimals, ROUND_HALF_UP) + 0
    return f"{rounded:f}"

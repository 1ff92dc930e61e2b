"""Numbers as text."""

from decimal import ROUND_HALF_UP, Decimal

import numpy as np
import orjson

from gbe_excel.core.ratings import Floats, Objects


def numerals(values: Floats, suffix: str = "") -> Objects:
    """Each value in the fewest digits that read back exactly, then `suffix`. NaN gives the suffix alone."""
    listed = orjson.dumps(np.ascontiguousarray(values).ravel(), option=orjson.OPT_SERIALIZE_NUMPY).decode()
    text = (listed[1:-1] + ",").replace("null", "").replace(".0,", ",").replace(",", suffix + "\0")
    return np.fromiter(text.split("\0"), object, values.size).reshape(values.shape)


def as_displayed(number: float, decimals: int) -> str:
    """As a spreadsheet shows it: halves round away from 0, whatever float noise says, and 0 has no sign."""
    rounded = Decimal(f"{number:.10f}").quantize(Decimal(10) ** -decimals, ROUND_HALF_UP) + 0
    return f"{rounded:f}"

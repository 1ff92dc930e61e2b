"""A formula and its cached value, made side by side so that they cannot drift apart."""

from dataclasses import dataclass
from typing import Any

from gbe_excel.core.numerals import as_displayed


@dataclass(frozen=True)
class Live:
    formula: str  # without the leading "="; empty for a value that the tool fixed
    value: Any
    is_array: bool = False


def quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _live(part: Live | str) -> Live:
    return part if isinstance(part, Live) else Live(quoted(part), part)


def joined(*parts: Live | str) -> Live:
    """The parts as one text. A plain string is our own wording, never a name."""
    lives = [_live(part) for part in parts]
    texts = (part.value if isinstance(part.value, str) else f"{part.value:.15g}" for part in lives)
    return Live("&".join(part.formula for part in lives), "".join(texts))


def when(test: Live, then: Live | str, otherwise: Live | str = "") -> Live:
    yes, no = _live(then), _live(otherwise)
    return Live(f"IF({test.formula},{yes.formula},{no.formula})", yes.value if test.value else no.value)


def is_number(figure: Live) -> Live:
    return Live(f"ISNUMBER({figure.formula})", not isinstance(figure.value, str))


def exceeds(figure: Live, bound: int) -> Live:
    return Live(f"{figure.formula}>{bound}", _number(figure) > bound)


def fixed(number: Live, decimals: int) -> Live:
    """A number as text. Unlike TEXT, FIXED needs no format code, whose spelling depends on the locale."""
    rounded = f"ROUND(ROUND({number.formula},10),{decimals})"  # LibreOffice's FIXED would take 4.475 down
    return Live(f"FIXED({rounded},{decimals},TRUE)", as_displayed(_number(number), decimals))


def size_of(number: Live) -> Live:
    return Live(f"ABS({number.formula})", abs(_number(number)))


def is_negative(number: Live) -> Live:
    return Live(f"ROUND({number.formula},10)<0", round(_number(number), 10) < 0)


def signed(number: Live, decimals: int, gap: str = " ") -> Live:
    return joined(when(is_negative(number), "−" + gap, "+" + gap), fixed(size_of(number), decimals))


def counted(number: Live, one: str = "rating", many: str = "ratings") -> Live:
    return joined(number, when(Live(f"{number.formula}=1", number.value == 1), f" {one}", f" {many}"))


def _number(figure: Live) -> float:
    """Both branches of `when` are worked out here, so an absent figure must pass as some number."""
    return 0 if isinstance(figure.value, str) else figure.value

"""Names of critics and movies: tidied, told apart, and checked for near-duplicates."""

import re
import unicodedata
from collections.abc import Callable
from difflib import get_close_matches

import numpy as np

from gbe_excel.core.nouns import Noun
from gbe_excel.core.provenance import Note
from gbe_excel.core.ratings import Codes
from gbe_excel.reading.sources.cells import Cells
from gbe_excel.reading.sources.limits import LONGEST_NAME
from gbe_excel.reading.vocabulary import plain
from gbe_excel.reading.wording import notes_of_a_kind, quoted

_MOST_PROOFREAD = 200  # names; longer lists are not typed by hand
_NUMBERING = re.compile(r"\d|\b[IVX]{2,}\b|\b\w\b")
_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1b\x7f\u200b\ufeff\ufffe\uffff]")
_PRIVATE = re.compile(r"[^\s@]+@[^\s@]+\.[A-Za-z]{2,}|^\d{1,3}(\.\d{1,3}){3}$")
_PHONE = re.compile(r"(\+\d{1,3}[ .-]?)?\(?\d{3}\)?[ .-]\d{3}[ .-]\d{4}|\+\d[\d -]{8,16}")


def tidy(text: str) -> str:
    if not text.isprintable():
        text = _INVISIBLE.sub("", text)
    return " ".join((text if text.isascii() else unicodedata.normalize("NFC", text)).split())


def joined_texts(cells: Cells) -> list[str]:
    """Each row's cells as one tidy text. Most need no tidying, which one look at all of them shows."""
    columns = [cells.column_texts(column) for column in range(len(cells.columns))]
    texts = columns[0] if len(columns) == 1 else list(map(" ".join, zip(*columns, strict=True)))
    whole = f" {' '.join(filter(None, texts))} "
    return texts if whole.isascii() and whole.isprintable() and "  " not in whole else list(map(tidy, texts))


def same_name_key(name: str) -> str:
    """Equal for tidy names that differ only in case or in the width of their letters."""
    return (name if name.isascii() else unicodedata.normalize("NFKC", name)).casefold()


def is_private(name: str) -> bool:
    """An e-mail address, IP address or phone number, which a result that is passed on must not carry."""
    if 9 < len(name) < 20 and _PHONE.fullmatch(name):
        return True
    return "." in name and len(name) <= LONGEST_NAME and bool(_PRIVATE.search(name))


def private_among(names: list[str]) -> list[int]:
    """Most lists hold none, which one look at all of their text shows."""
    whole = "\0".join(names)
    if not (any(sign in whole for sign in "@+.-") or re.search(r" \d{3} ", whole)):
        return []
    return [index for index, name in enumerate(names) if is_private(name)]


def settle(names: list[str], noun: Noun, cell_of: Callable[[int], str]) -> tuple[list[str], list[Note]]:
    """The names made unique by a suffix. Look-alikes are reported, never merged."""
    look_alikes = _look_alikes(names, noun, cell_of)
    if look_alikes is None:
        return names, []
    taken = set(names)
    unique, renamed = list(names), []
    last_suffix: dict[str, int] = {}
    for index, name in enumerate(names):
        if name in last_suffix:
            while unique[index] in taken:
                last_suffix[name] += 1
                unique[index] = f"{name} ({last_suffix[name]})"
            taken.add(unique[index])
            renamed.append(index)
        last_suffix.setdefault(name, 1)
    notes = (
        (
            f"Another {noun.one} is called {quoted(names[index])}, so this one is {quoted(unique[index])}.",
            cell_of(index),
        )
        for index in renamed
    )
    return unique, look_alikes + notes_of_a_kind("Repeated name", len(renamed), notes, matters=True)


def misspellings(names: list[str], codes: Codes, noun: Noun) -> list[Note]:
    """A name with a single rating that is a letter or so from one with more, and is no sequel of it."""
    if len(names) > _MOST_PROOFREAD:
        return []
    counts = dict(zip(names, np.bincount(codes, minlength=len(names)).tolist(), strict=True))
    usual = [name for name in names if counts[name] > 1]
    notes = [
        (f"{quoted(name)} may be a slip for {quoted(other)}; they were kept as two {noun.many}.", "")
        for name in names
        if counts[name] == 1
        for other in get_close_matches(name, usual, 1, 0.92)
        if _NUMBERING.findall(name) == _NUMBERING.findall(other)
        and _look_alikes([name, other], noun, str) is None
    ]
    return notes_of_a_kind("Near-duplicate", len(notes), iter(notes), matters=True)


def _look_alikes(names: list[str], noun: Noun, cell_of: Callable[[int], str]) -> list[Note] | None:
    """None if no two names are even alike."""
    # One pass over all names as a single text is many times faster than a pass for each.
    text = "\0".join(names)
    if not text.isascii():
        text = "\0".join(name if name.isascii() else plain(name) for name in names)
    text = f"\0{text.lower()}\0".replace("\0the ", "\0").replace(", the\0", "\0").replace("&", "and")
    signs = {ord(sign): None for sign in set(text) if not (sign.isalnum() or sign == "\0")}
    keys = text.translate(signs).split("\0")[1:-1]
    keys = keys if len(keys) == len(names) else names
    if len(set(keys)) == len(keys):
        return None
    first_with: dict[str, int] = {}
    pairs = [
        (first, index)
        for index, key in enumerate(keys)
        if key and not key.isdigit() and names[first := first_with.setdefault(key, index)] != names[index]
    ]
    notes = (
        (
            f"{quoted(names[index])} looks like {quoted(names[first])} in {cell_of(first)}; "
            f"they were kept as two {noun.many}.",
            cell_of(index),
        )
        for first, index in pairs
    )
    return notes_of_a_kind("Near-duplicate", len(pairs), notes, matters=True)

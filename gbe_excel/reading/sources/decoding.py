"""Bytes to text."""

from collections.abc import Iterable
from itertools import filterfalse, islice

from gbe_excel.core.provenance import Note
from gbe_excel.errors import Choice, InputError, Problem
from gbe_excel.options import ENCODINGS

# Further candidates spoil Western files: with Windows-1251 among them, one small table in five goes wrong.
_CANDIDATES = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_NAMES_SHOWN = 3


def detect_encoding(data: bytes) -> str:
    import chardet

    found = chardet.detect(
        data, max_bytes=len(data), include_encodings=_CANDIDATES, no_match_encoding=None, compat_names=False
    )
    if found["encoding"] is None:
        raise undecodable(data)
    return found["encoding"]


def undecodable(data: bytes) -> InputError:
    choices = (
        Choice(f"The text is {name}", {"encoding": encoding})
        for name, encoding in ENCODINGS.items()
        if b"\0" not in data and "\ufffd" not in data.decode(encoding, "replace")
    )
    return InputError(
        Problem(
            "The file is damaged, or is neither a workbook nor text in UTF-8, UTF-16 or Windows-1252. "
            "Save it again as an Excel workbook or as CSV UTF-8.",
            choices=tuple(choices),
            hint="If it is text in another encoding, name that with --encoding.",
        )
    )


def encoding_notes(encoding: str | None, names: Iterable[str]) -> list[Note]:
    """A note unless the text was Unicode. It quotes only `names`, since other cells may be private."""
    if encoding is None or encoding.lower().startswith(("utf", "ascii")):
        return []
    text = f"The text is not UTF-8, and was read as {encoding.replace('cp125', 'Windows-125')}."
    if shown := list(islice(filterfalse(str.isascii, names), _NAMES_SHOWN)):
        quoted = ", ".join(f"“{name[:40]}”" for name in shown)
        text += f" That gives {quoted}. If this looks wrong, save the file again as CSV UTF-8."
    return [Note("Encoding", text, matters=True)]

"""From the names that a caller gives to the codes that a model uses."""

import difflib
from collections.abc import Iterable
from numbers import Real

import numpy as np

from gbe_excel.core.ratings import Codes
from gbe_excel.errors import InputError

Name = str | int | float | np.integer | np.floating
Names = Name | Iterable[Name]
UNKNOWN = -1


class NameIndex:
    def __init__(self, names: list[str], role: str) -> None:
        self._role = role
        self._codes = {name: code for code, name in enumerate(names)}

    def code(self, name: object, strict: bool = True) -> int:
        """The position of `name`. An unknown name raises if `strict`, and is otherwise `UNKNOWN`."""
        text = _as_text(name)
        code = self._codes.get(text)
        if code is None:
            # Readers tidy the spaces in a name, so the caller's own spelling may still have them.
            code = self._codes.get(" ".join(text.split()), UNKNOWN)
        if strict and code == UNKNOWN:
            raise InputError(f"There is no {self._role} called {text!r}.{self._suggestion(text)}")
        return code

    def codes(self, names: Names, strict: bool = True) -> Codes:
        """One code for each name; a single name gives an array with no dimension."""
        if isinstance(names, str) or not isinstance(names, Iterable):
            return np.array(self.code(names, strict), dtype=np.intp)
        listed = names.tolist() if hasattr(names, "tolist") else list(names)
        found = {name: self.code(name, strict) for name in dict.fromkeys(listed)}
        return np.fromiter(map(found.__getitem__, listed), np.intp, len(listed))

    def _suggestion(self, text: str) -> str:
        wanted = text.casefold()
        by_folded = {name.casefold(): name for name in self._codes}
        near = difflib.get_close_matches(wanted, by_folded)
        near += [folded for folded in by_folded if wanted and wanted in folded and folded not in near]
        if not near:
            return ""
        return f" Did you mean {' or '.join(repr(by_folded[folded]) for folded in near[:3])}?"


def _as_text(name: object) -> str:
    """Numeric IDs are stored as text, so 9 and 9.0 both find "9"."""
    if isinstance(name, Real) and not isinstance(name, int | np.integer) and float(name).is_integer():
        return str(int(float(name)))
    return str(name)

"""What our sheets and defined names are called in one workbook. Where a name is taken, ours gives way."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import chain, count


@dataclass(frozen=True)
class Naming:
    taken_titles: frozenset[str] = frozenset()  # of the user's sheets, case-folded
    taken_names: frozenset[str] = frozenset()  # their defined names and tables, case-folded
    # As in the result being refreshed, so that the user's formulas still find them.
    kept_titles: Mapping[str, str] = field(default_factory=dict)  # by sheet key
    kept_names: Mapping[str, str] = field(default_factory=dict)  # by stem

    def title(self, key: str, usual: str) -> str:
        rivals = (f"{usual} ({number})" for number in count(2))
        return self.kept_titles.get(key) or _first_free(usual, rivals, self.taken_titles, self.kept_titles)

    def name(self, stem: str) -> str:
        rivals = (f"{stem}_{number}" for number in count(2))
        return self.kept_names.get(stem) or _first_free(stem, rivals, self.taken_names, self.kept_names)


def _first_free(usual: str, rivals: Iterable[str], taken: frozenset[str], kept: Mapping[str, str]) -> str:
    in_use = taken | {name.casefold() for name in kept.values()}
    return next(name for name in chain([usual], rivals) if name.casefold() not in in_use)

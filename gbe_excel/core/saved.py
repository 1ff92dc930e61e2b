"""What an earlier result was found to keep: what the reader tells a refresh."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from gbe_excel.core.nouns import Nouns
from gbe_excel.core.provenance import Note
from gbe_excel.core.ratings import Scale
from gbe_excel.core.stored import Record
from gbe_excel.errors import Problem


@dataclass(frozen=True)
class Saved:
    record: Record
    titles: Mapping[str, str]  # of our sheets, by key
    source_sheet: str | None = None  # the user's own sheet, when that is where the ratings are typed
    scale: Scale | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)  # the fields of `Settings` that were found
    pair: tuple[str, str] = ("", "")  # that Explain is open on
    notes: tuple[Note, ...] = ()
    problems: tuple[Problem, ...] = ()
    # For format 1, which has no marks, by key: the colour that proves a sheet ours, and its number of charts.
    tab_colours: Mapping[str, str] = field(default_factory=dict)
    chart_counts: Mapping[str, int] = field(default_factory=dict)
    plain_captions: tuple[str, ...] = ()  # how those of its texts begin that are styled as typing is

    @property
    def ratings_sheet(self) -> str | None:
        return self.titles.get("ratings")

    @property
    def own_sheets(self) -> tuple[str, ...]:
        return tuple(self.titles.values())

    @property
    def shape(self) -> str:
        return self.record.shape

    @property
    def answers(self) -> dict[str, Any]:
        """The options for a table like the one that this result was made from."""
        answers = {name: value for name, value in self.record.answers.items() if name != "keep_workbook"}
        # Parts that were rescaled each have a scale of their own, which the result's must not overrule.
        return answers | ({"scale": tuple(self.scale)} if self.scale and not answers.get("rescale") else {})

    @property
    def defaults(self) -> dict[str, Any]:
        """The options for reading this result itself."""
        if self.source_sheet:
            reads_all = self.answers.get("combine") and "sheet" not in self.answers
            return (
                self.answers | {"keep_workbook": True} | ({} if reads_all else {"sheet": self.source_sheet})
            )
        nouns = self.record.nouns
        words = {"nouns": (str(nouns.critic), str(nouns.movie))} if nouns != Nouns() else {}
        return words | ({"scale": tuple(self.scale)} if self.scale else {})

"""What the window keeps between starts: the kind of result that was last chosen, and the recent results."""

import json
import time
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from gbe_excel.desktop import places

MOST_RECENT = 5


@dataclass(frozen=True)
class Recent:
    result: Path
    source: Path | None  # None for a web address, which may hold a password or token, and for several files
    saved: float  # when the source was last read, as a timestamp

    @property
    def changed_source(self) -> Path | None:
        """An update reads the result alone, so it would miss what has been typed here since."""
        with suppress(OSError):
            if self.source and self.source.stat().st_mtime > self.saved:
                return self.source
        return None


@dataclass
class Memory:
    keep_workbook: bool = False
    recent: list[Recent] = field(default_factory=list)

    @classmethod
    def load(cls) -> Self:
        try:
            stored = json.loads(places.memory_file().read_bytes())
            recent = [
                Recent(Path(result), Path(source) if source else None, float(saved))
                for result, source, saved in stored["recent"]
            ]
            return cls(stored["keep_workbook"] is True, [item for item in recent if item.result.is_file()])
        except (OSError, ValueError, LookupError, TypeError):
            return cls()

    def choose_keeping(self, keep_workbook: bool) -> None:
        self.keep_workbook = keep_workbook
        self._save()

    def find(self, result: Path) -> Recent | None:
        return next((item for item in self.recent if item.result == result.absolute()), None)

    def add(self, result: Path, source: Path | None, is_refreshed: bool) -> None:
        """A source is listed once, with its latest result. A refreshed result keeps its first source."""
        latest = Recent(result.absolute(), source and source.absolute(), time.time())
        if is_refreshed:
            earlier = self.find(source) if source else None
            latest = replace(earlier, result=latest.result) if earlier else replace(latest, source=None)
        others = [
            item
            for item in self.recent
            if item.result != latest.result and (item.source is None or item.source != latest.source)
        ]
        self.recent = [latest, *others][:MOST_RECENT]
        self._save()

    def _save(self) -> None:
        recent = [[str(item.result), str(item.source or ""), item.saved] for item in self.recent]
        with suppress(OSError):  # forgetting is no reason to stop
            places.memory_file().parent.mkdir(parents=True, exist_ok=True)
            places.memory_file().write_text(
                json.dumps({"keep_workbook": self.keep_workbook, "recent": recent})
            )

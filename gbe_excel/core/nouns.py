"""The user's own words for who rates and what is rated. They change wording only, never a key or a name."""

from dataclasses import dataclass
from typing import Self

_CONTEST_CRITICS = {"judge", "juror", "adjudicator", "assessor", "examiner", "evaluator", "marker", "grader"}
_CONTEST_MOVIES = {"entry", "contestant", "competitor", "candidate", "applicant", "submission", "proposal"}


@dataclass(frozen=True)
class Noun:
    one: str
    many: str

    @classmethod
    def parse(cls, text: str) -> Self:
        """From "entry/entries", or from "entry" by the English rules."""
        one, _, many = (" ".join(part.split()) for part in text.partition("/"))
        return cls(one, many or _plural(one))

    def __str__(self) -> str:
        return f"{self.one}/{self.many}"

    @property
    def title(self) -> str:
        return self.one[:1].upper() + self.one[1:]

    @property
    def titles(self) -> str:
        return self.many[:1].upper() + self.many[1:]

    def counted(self, count: int) -> str:
        return f"{count:,} {self.one if count == 1 else self.many}"


@dataclass(frozen=True)
class Nouns:
    critic: Noun = Noun("critic", "critics")
    movie: Noun = Noun("movie", "movies")

    @property
    def is_contest(self) -> bool:
        """Judges want a ranking, not recommendations."""
        return self.critic.one.casefold() in _CONTEST_CRITICS or self.movie.one.casefold() in _CONTEST_MOVIES


def _plural(one: str) -> str:
    if one.endswith("y") and one[-2:-1] not in "aeiou":
        return one[:-1] + "ies"
    return one + ("es" if one.endswith(("s", "x", "z", "ch", "sh")) else "s")

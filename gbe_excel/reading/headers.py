"""What a header says: the role of its column, and the title inside a form's question."""

import re
from collections import Counter
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from gbe_excel.reading import vocabulary as v
from gbe_excel.reading.values.spelling import plain


class Role(Enum):
    NONE = auto()
    SUMMARY = auto()
    DETAIL = auto()
    ID = auto()
    CRITIC_ID = auto()
    MOVIE_ID = auto()
    RATING = auto()
    MOVIE = auto()
    FIRST_NAME = auto()
    LAST_NAME = auto()
    CRITIC = auto()
    NAME = auto()


ID_ROLES = (Role.ID, Role.CRITIC_ID, Role.MOVIE_ID)
NAME_ROLES = (*ID_ROLES, Role.CRITIC, Role.MOVIE, Role.NAME)


class Heading(NamedTuple):
    role: Role = Role.NONE
    is_exact: bool = False  # says nothing else: "Total", but not "Total Recall"
    words: frozenset[str] = frozenset()

    def says(self, *roles: Role) -> bool:
        return self.is_exact and self.role in roles

    @property
    def may_be_name(self) -> bool:
        """Max and Min are people as often as they are summaries."""
        return self.is_exact and len(self.words) == 1 and self.words <= v.SUMMARY_WORDS_THAT_ARE_NAMES

    @property
    def is_summary(self) -> bool:
        return self.says(Role.SUMMARY) and not self.may_be_name


_ROLE_WORDS = v.CRITIC_WORDS | v.MOVIE_WORDS | v.RATING_WORDS | v.NAME_WORDS | v.ID_WORDS
_KNOWN = (
    _ROLE_WORDS | v.FIRST_NAME_WORDS | v.LAST_NAME_WORDS | v.SUMMARY_WORDS | v.SEEN_WORDS | v.DETAIL_WORDS
)
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_ASIDE = re.compile(r"(?<=\S)\s*\([^)]*\)")
_WORD = re.compile(r"[^\W\d_]+|\d+|[#μ]")
_SIGNS = {"#": "number", "μ": "mu"}
_PRONOUN_AS_TITLE = re.compile(r"(?<![A-Za-z])(It|IT|Us)(?![A-Za-z])")
_QUIZ_COLUMN = re.compile(r"(Points|Feedback) - |.* \[(Score|Feedback)\]$")


def words_of(text: str) -> list[str]:
    text = v.ID_ABBREVIATIONS.get(text.lower(), text)
    spaced = _CAMEL_HUMP.sub(" ", text.replace("IMDb", "imdb").replace("GoodR", "Goodr"))
    words = []
    for word in _WORD.findall(plain(spaced).replace("e-mail", "email")):
        stem, ending = word[:-4], word[-4:]
        if word.endswith("id") and word[:-2] in _ROLE_WORDS:
            words += [word[:-2], "id"]
        elif ending == "name" and stem in v.MOVIE_WORDS:
            words += [stem, ending]
        else:
            words.append(_SIGNS.get(word, word))
    return words


@lru_cache(maxsize=4096)
def heading(text: str) -> Heading:
    if _QUIZ_COLUMN.match(text):
        return Heading(Role.DETAIL, True)
    ordered = words_of(_ASIDE.sub("", text[:300]))
    words = frozenset(ordered)
    if words.isdisjoint(_KNOWN):
        return Heading(words=words)
    role = _role(ordered)
    # "Movie 1", "User A" and "The Host" are names, whereas "Custom Data 1" is still a detail.
    rest = words - _KNOWN - v.FILLER_WORDS
    is_exact = not rest or (role is Role.DETAIL and len(words) > 2 and all(map(str.isdigit, rest)))
    is_exact |= ordered[-1] in v.SUMMARY_ENDINGS and ordered[0] != "the"
    is_name = len(ordered) == 2 and (ordered[0] == "the" or ordered[1] in ("a", "s"))
    is_name |= role is Role.RATING and bool(_PRONOUN_AS_TITLE.search(text))
    return Heading(role, is_exact and not is_name and role is not Role.NONE, words)


def _role(ordered: list[str]) -> Role:
    words = set(ordered)
    is_critic, is_movie = bool(words & v.CRITIC_WORDS), bool(words & v.MOVIE_WORDS)
    is_name = bool(words & v.NAME_WORDS)
    counts_movies = words & v.SEEN_WORDS and (words & v.PLURAL_MOVIE_WORDS or not is_movie)
    is_number_of = len(ordered) > 1 and ordered[0] in ("number", "num", "no")
    if words & v.SUMMARY_WORDS or is_number_of or (counts_movies and not words & v.DETAIL_WORDS):
        return Role.SUMMARY
    if words & v.DETAIL_WORDS:
        return Role.DETAIL
    if ordered[-1] in v.ID_WORDS or ordered[0] == "id":
        return Role.MOVIE_ID if is_movie else Role.CRITIC_ID if is_critic else Role.ID
    if words & v.RATING_WORDS and not is_name:
        return Role.RATING
    if is_movie and is_critic:  # a corner such as "Critic / Movie" names its rows first
        first = next(word for word in ordered if word in v.CRITIC_WORDS | v.MOVIE_WORDS)
        return Role.CRITIC if first in v.CRITIC_WORDS else Role.MOVIE
    if is_movie:
        return Role.DETAIL if "last" in words else Role.MOVIE  # "Last movie watched"
    is_first, is_last = bool(words & v.FIRST_NAME_WORDS), bool(words & v.LAST_NAME_WORDS)
    if is_first != is_last and (is_name or is_critic or len(words) == 1):
        return Role.FIRST_NAME if is_first else Role.LAST_NAME
    return Role.CRITIC if is_critic else Role.NAME if is_name else Role.NONE


class Title(NamedTuple):
    text: str
    question: str = ""  # the wording that several columns share, as in a form's grid


_BRACKETS = re.compile(r"(?P<question>[^\[]*?)\s*\[(?P<title>.+)\]")
_AFTER_QUESTION = re.compile(
    r"(?P<question>.+?)(?: - |(?<=[?.:]) (?=\S)|(?<=\?)\.|(?<=[a-z)])\.(?=[A-Z\d]))(?P<title>.+)"
)
_ASKS = re.compile(r"\b(rate|ratings?|rank|please|following|these|scale)\b|\byour?\b.*\?", re.IGNORECASE)
_SCALE_HINT = (
    r"(?:on a scale|from \d|out of \d|- [01] ?(?:-|to) ?\d+$|[(\[]\s*(?:\d+ ?(?:-|–|to|=)|out of|/ ?\d))"
)
_ENDS_IN_HINT = re.compile(rf"[\s,:]*(?<!^){_SCALE_HINT}.*", re.IGNORECASE)
_RATE_THIS = re.compile(
    r"""(?:q?\d+[.):]\s*)?(?:(?:on\ a\ scale|from\ \d|out\ of\ \d|if\ ).*?\ )?
    (?:(?:please\ )?rate|(?:how|what)\ (?:would|do|did)\ you\ (?:rate|like|think\ of|think\ about)
      |how\ much\ (?:did|do)\ you\ (?:like|enjoy)|what\ (?:rating|score)\ (?:would|do)\ you\ give(?:\ to)?
      |(?:what\ is\ )?(?:your\ )?(?:rating|score)(?:\ (?:for|of))?)
    (?:\ (?:the|this)\ (?:movie|film|book))?[\s:_.,-]+(?P<title>.+?)(?:\?\ .*|[\s?.:]*)""",
    re.IGNORECASE | re.VERBOSE,
)
_THIS_RATING = re.compile(r"(?P<title>.+?)(?:'s)?[\s:_.(-]+(?:rating|score|stars)\)?", re.IGNORECASE)
_PASTIME = "movies|films|books|cinemas?|theaters?|theatres?|survey"
_ADDRESSES_READER = re.compile(
    r"^how (often|many|old|long|frequently)\b|\byour?\b.*\?|^i \w+ \w+ "
    rf"|^(how|what|which|where|when|why|is|are|do|does)\b.*\?|\b({_PASTIME})\b",
    re.IGNORECASE,
)
# Every pattern here needs one of these, so a plain title costs a single search.
_MAY_BE_WORDED = re.compile(
    rf"you|rat[ei]|rank|score|stars|please|following|these|scale|how |from |out of|^i |[(\[?-]|{_PASTIME}"
)
_NO_TITLE = re.compile(rf"\b(your?|yourself|this|these|{_PASTIME}|overall|in general)\b")
# The wording goes on in small letters, which leaves a shared "The" or "Star Wars" to the titles.
_WORDING_BEFORE = re.compile(r"(?!The |An? ).[^A-Z]* ")
_WORDING_AFTER = re.compile(r"(?:\?|[:,]? [a-z]).*")
_QUOTED = re.compile(r"""^["“'‘](.+)["”'’]$""")


def is_question(header: str) -> bool:
    """A question to the respondent, other than one that asks to rate a title."""
    if " " not in header or not _MAY_BE_WORDED.search(header.lower()):
        return False
    if match := _RATE_THIS.fullmatch(header[:500]):
        return bool(_NO_TITLE.search(match["title"]))
    is_title_case = not header.isupper() and all(
        not word[0].islower() or len(word) < 4 for word in header.split()
    )
    return bool(_ADDRESSES_READER.search(header[:500])) and not (
        is_title_case and not header.startswith("How")
    )


def asks_for_ratings(text: str) -> bool:
    return bool(_ASKS.search(text[:1000]))


def titles(headers: list[str]) -> list[Title]:
    """`Rate each movie [Frozen]` gives Frozen. `Dune [1984]` and `Alien - Covenant` stay as they are."""
    found = [Title(header) for header in headers]
    worded = [position for position, header in enumerate(headers) if _MAY_BE_WORDED.search(header.lower())]
    grids = [_in_grid(headers[position]) for position in worded]
    sizes = Counter(grid.question for grid in grids if grid)
    named = {grid.question for grid in grids if grid and not grid.text.isdigit()}
    suffixed = sum(bool(_THIS_RATING.fullmatch(header)) for header in headers[:50])
    for position, grid in zip(worded, grids, strict=True):
        header = headers[position]
        if grid and sizes[grid.question] > 1 and grid.question in named:
            found[position] = grid
        elif len(header) < 500:
            bare = _ENDS_IN_HINT.sub("", header) if " " in header else header
            match = _RATE_THIS.fullmatch(bare) or _RATE_THIS.fullmatch(header)
            match = match or (_THIS_RATING.fullmatch(bare) if suffixed > 1 else None)
            title = _QUOTED.sub(r"\1", _ENDS_IN_HINT.sub("", match["title"])) if match else bare.rstrip()
            if grid and _ASKS.search(grid.question) and header.endswith("]"):
                title = grid.text
            is_no_title = title in ("", "it") or (title.isdigit() and len(title) < 3)
            found[position] = Title(header if is_no_title else title)
    # Beside a grid, questions of another form are about something else.
    return found if any(title.question for title in found) else _without_shared_wording(found)


def _without_shared_wording(found: list[Title]) -> list[Title]:
    """However a question is put, the title is the part that changes from column to column."""
    alike: dict[tuple[str, ...], list[int]] = {}
    for position, (text, _) in enumerate(found):
        if " " in text and ("?" in text or _ASKS.search(text)):
            for words in (text.split()[:2], ["…", *text.split()[-2:]]):
                alike.setdefault(tuple(words), []).append(position)
    group = max(alike.values(), key=len, default=[])
    texts = [found[position].text for position in group]
    before = _WORDING_BEFORE.match(_shared_start(texts))
    after = _WORDING_AFTER.search(_shared_start([text[::-1] for text in texts])[::-1])
    start, end = (len(match[0]) if match else 0 for match in (before, after))
    bare = [_QUOTED.sub(r"\1", text[start : len(text) - end]) for text in texts]
    # Titles start with a capital, unlike the rest of "How many hours" and "How many pets".
    if len(group) > 2 and all(len(text) > 1 and not (text[0].islower() or "?" in text[:-1]) for text in bare):
        for position, text in zip(group, bare, strict=True):
            found[position] = Title(text)
    return found


def _shared_start(texts: list[str]) -> str:
    first, last = min(texts, default=""), max(texts, default="")
    return next((first[:length] for length in range(len(first)) if first[length] != last[length]), first)


def _in_grid(header: str) -> Title | None:
    if match := _BRACKETS.fullmatch(header) if header.endswith("]") else None:
        return Title(match["title"].strip(), match["question"] or "[]")
    if not asks_for_ratings(header):
        return None
    question, _, title = header.partition(" - ")
    if title and _ASKS.search(question):
        return Title(title, question)
    match = _AFTER_QUESTION.fullmatch(header)
    if match and _ASKS.search(match["question"]) and not _RATE_THIS.fullmatch(match["title"]):
        return None if re.match(_SCALE_HINT, match["title"]) else Title(match["title"], match["question"])
    return None

"""What a header, or the label of a row, says that its line is about."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from gbe_excel.core.nouns import Noun, Nouns
from gbe_excel.reading import vocabulary as v
from gbe_excel.reading.vocabulary import plain


class Topic(Enum):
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


ID_TOPICS = (Topic.ID, Topic.CRITIC_ID, Topic.MOVIE_ID)
NAME_TOPICS = (*ID_TOPICS, Topic.CRITIC, Topic.MOVIE, Topic.NAME)
CRITIC_TOPICS = (Topic.CRITIC, Topic.FIRST_NAME, Topic.CRITIC_ID)
MOVIE_TOPICS = (Topic.MOVIE, Topic.MOVIE_ID)


class Heading(NamedTuple):
    topic: Topic = Topic.NONE
    is_exact: bool = False  # says nothing else: "Total", but not "Total Recall"
    words: frozenset[str] = frozenset()

    def says(self, *topics: Topic) -> bool:
        return self.is_exact and self.topic in topics

    def names(self, words: frozenset[str]) -> bool:
        return self.is_exact and not self.words.isdisjoint(words)

    @property
    def may_be_name(self) -> bool:
        """Max and Min are people as often as they are summaries."""
        return self.is_exact and len(self.words) == 1 and self.words <= v.SUMMARY_WORDS_THAT_ARE_NAMES

    @property
    def is_summary(self) -> bool:
        return self.says(Topic.SUMMARY) and not self.may_be_name


_MAIN_WORDS = v.CRITIC_WORDS | v.MOVIE_WORDS | v.RATING_WORDS | v.NAME_WORDS | v.ID_WORDS
_KNOWN = (
    _MAIN_WORDS | v.FIRST_NAME_WORDS | v.LAST_NAME_WORDS | v.SUMMARY_WORDS | v.SEEN_WORDS | v.DETAIL_WORDS
)
_SINGULARS = {Noun.parse(word).many: word for word in _KNOWN if len(word) > 1 and word.isascii()}
_SINGULARS |= {f"{word}s": word for word in _MAIN_WORDS if word.endswith("o") and len(word) > 3}
_SINGULARS = {many: one for many, one in _SINGULARS.items() if many not in _KNOWN} | {
    "#": "number",
    "μ": "mu",
}
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_PLAIN_TITLE = re.compile(r"(?:(?:[A-Z][a-z]*(?<!id)(?<!name)|\d+)(?: |$))+")
_ASIDE = re.compile(r"(?<=\S)\s*\([^)]*\)")
_WORD = re.compile(r"[^\W\d_]+|\d+|[#μ]")
_UNSPACED = sorted((word for word in _KNOWN | v.OWN_WORDS if word >= "\u3040"), key=len, reverse=True)
_PRONOUN_AS_TITLE = re.compile(r"(?<![A-Za-z])(It|IT|Us)(?![A-Za-z])")
_QUIZ_COLUMN = re.compile(r"(Points|Feedback) - |.* \[(Score|Feedback)\]$")


def words_of(text: str) -> list[str]:
    """Plain, and singular where they are known."""
    text = v.ID_ABBREVIATIONS.get(text.lower(), text)
    if _PLAIN_TITLE.fullmatch(text):  # most headers end here
        return [_SINGULARS.get(word, word) for word in text.lower().split()]
    if not text.istitle():
        text = _CAMEL_HUMP.sub(" ", text.replace("IMDb", "imdb").replace("GoodR", "Goodr"))
    text = plain(text)
    if not text.isascii():
        text = " ".join(re.split(f"({'|'.join(_UNSPACED)})", text))
    words = []
    for word in _WORD.findall(text.replace("e-mail", "email")):
        if word.endswith("id") and word[:-2] in _MAIN_WORDS:
            words += [word[:-2], "id"]
        elif word.endswith("name") and word[:-4] in v.MOVIE_WORDS:
            words += [word[:-4], "name"]
        else:
            words.append(_SINGULARS.get(word, word))
    return words


@lru_cache(maxsize=20_000)
def heading(text: str) -> Heading:
    if _QUIZ_COLUMN.match(text):
        return Heading(Topic.DETAIL, True)
    ordered = words_of(_ASIDE.sub("", text[:300]))
    words = frozenset(ordered)
    if ordered[1:] == ["by"] and ordered[0] in v.RATED_WORDS:
        return Heading(Topic.CRITIC, True, words)
    if {"who", "you"} < words and ordered[-1] in v.RATING_VERBS:
        return Heading(Topic.MOVIE, True, words)
    if words.isdisjoint(_KNOWN):
        return Heading(words=words)
    topic = _topic(ordered)
    # "Movie 1", "User A" and "The Host" are names, whereas "Custom Data 1" is still a detail.
    rest = words - _KNOWN - v.FILLER_WORDS
    is_exact = not rest or (
        topic is Topic.DETAIL
        and len(words) > 2
        and all(map(str.isdigit, rest))
        and not words & v.RATING_WORDS
    )
    is_exact |= ordered[-1] in v.SUMMARY_ENDINGS and ordered[0] != "the"
    is_name = len(ordered) == 2 and (ordered[0] == "the" or ordered[1] in ("a", "s"))
    is_name |= topic is Topic.RATING and bool(_PRONOUN_AS_TITLE.search(text))
    is_name |= text == "Mark"
    return Heading(topic, is_exact and not is_name and topic is not Topic.NONE, words)


def _topic(ordered: list[str]) -> Topic:
    words = set(ordered)
    is_critic, is_movie = bool(words & v.CRITIC_WORDS), bool(words & v.MOVIE_WORDS)
    is_name, is_rating = bool(words & v.NAME_WORDS), bool(words & v.RATING_WORDS)
    is_stars = len(words - {"n", "number", "num", "no", "of"}) == 1 and words & v.STAR_WORDS
    if is_stars or ordered in (["rating", "number"], ["rating", "num"]):
        return Topic.RATING
    is_number_of = len(words) > 1 and ordered[0] in ("number", "num", "no")
    if (words - {"overall", "scale"} if is_rating else words) & v.SUMMARY_WORDS or is_number_of:
        return Topic.SUMMARY
    is_key = ordered[-1] == "id" or (is_movie and "and" in words)  # "Session ID", "Title and year"
    if words & v.DETAIL_WORDS and not is_key:
        return Topic.DETAIL
    if words & v.SEEN_WORDS and not is_movie and ordered[0] not in v.CRITIC_WORDS:
        return Topic.SUMMARY
    if ordered[-1] in v.ID_WORDS or ordered[0] == "id":
        return Topic.MOVIE_ID if is_movie else Topic.CRITIC_ID if is_critic else Topic.ID
    if is_rating and not is_name and ordered[-1] not in v.MOVIE_WORDS:
        return Topic.RATING
    if is_movie and is_critic:  # a corner such as "Critic / Movie" names its rows first
        first = next(word for word in ordered if word in v.CRITIC_WORDS or word in v.MOVIE_WORDS)
        return Topic.CRITIC if first in v.CRITIC_WORDS else Topic.MOVIE
    if is_movie:
        return Topic.DETAIL if "last" in words else Topic.MOVIE  # "Last movie watched"
    is_first, is_last = bool(words & v.FIRST_NAME_WORDS), bool(words & v.LAST_NAME_WORDS)
    if is_first != is_last and (is_name or is_critic or len(words) == 1):
        return Topic.FIRST_NAME if is_first else Topic.LAST_NAME
    return Topic.CRITIC if is_critic else Topic.NAME if is_name else Topic.NONE


def nouns_in(about_critics: list[str], about_movies: list[str], given: Sequence[str] | None) -> Nouns:
    """From the first header of each list that holds just one noun of its kind. Judges judge entries."""
    if given:
        return Nouns(*map(Noun.parse, given))
    critic, movie = (
        next((Noun.parse(*found) for text in texts if len(found := heading(text).words & known) == 1), None)
        for texts, known in ((about_critics, v.CRITIC_NOUNS), (about_movies, v.MOVIE_NOUNS))
    )
    usual = Nouns()
    if Nouns(critic or usual.critic, movie or usual.movie).is_contest:
        usual = Nouns(Noun.parse("judge"), Noun.parse("entry"))
    return Nouns(critic or usual.critic, movie or usual.movie)

"""The title inside a form's question, and the questions that are about something else."""

import re
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from gbe_excel.reading.wording import shared_start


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
_WORDING_BEFORE = re.compile(r"(?!The |An? )¿?.[^A-Z]* ")
_WORDING_AFTER = re.compile(r"(?:\?|[:,]? [a-z]).*")
_QUOTED = re.compile(r"""^["“'‘](.+)["”'’]$""")


@lru_cache(maxsize=20_000)
def is_question(header: str) -> bool:
    """A question to the respondent, other than one that asks to rate a title."""
    if " " not in header or not _MAY_BE_WORDED.search(header.lower()):
        return False
    if match := _RATE_THIS.fullmatch(header[:500]):
        return bool(_NO_TITLE.search(match["title"]))
    is_title_case = not header.isupper() and all(
        not word[0].islower() or len(word) < 4 for word in header.split()
    )
    is_asking = _ADDRESSES_READER.search(header[:500]) or (header.endswith("?") and header.count(" ") > 1)
    return bool(is_asking) and not (is_title_case and not header.startswith("How"))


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
        if " " in text and ("?" in text or text[0].islower() or _ASKS.search(text)):
            for words in (text.split()[:2], ["…", *text.split()[-2:]]):
                alike.setdefault(tuple(words), []).append(position)
    group = max(alike.values(), key=len, default=[])
    texts = [found[position].text for position in group]
    before = _WORDING_BEFORE.match(shared_start(texts))
    after = _WORDING_AFTER.search(shared_start([text[::-1] for text in texts])[::-1])
    start, end = (len(match[0]) if match else 0 for match in (before, after))
    wording = before[0][:-1] if before else ""
    group = [position for position in group if found[position].text.startswith(wording)]
    texts = [found[position].text for position in group]
    bare = [_QUOTED.sub(r"\1", text[start : len(text) - end]) for text in texts]
    # Titles start with a capital, unlike the rest of "How many hours" and "How many pets".
    if len(set(bare)) == len(group) > 2 and all(
        len(text) > 1 and not (text.removeprefix("the ")[:1].islower() or "?" in text[:-1]) for text in bare
    ):
        for position, text in zip(group, bare, strict=True):
            found[position] = Title(text, wording + " …")
    return found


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

"""Keeps the critics' names out of an anonymous refresh, in which the rest of the workbook comes along."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import replace

from gbe_excel.core.provenance import Note
from gbe_excel.errors import InputError
from gbe_excel.workbook.xlsx.hosting.parts import MAIN, Workbook, parse, serialise
from gbe_excel.workbook.xlsx.package import Package


def unquoted(note: Note) -> Note:
    """A remark can give a critic away without their name: by a nickname, an address or what it says."""
    return replace(
        note, text="What was added here is left out of an anonymous result. The earlier file has it."
    )


def name_pattern(names: Collection[str]) -> re.Pattern[str]:
    """Matches any of the names as a whole word, and a given name or surname that only one critic has."""
    words = Counter(word for name in names for word in re.findall(r"[^\W\d]{3,}", name) if word.istitle())
    spellings = {*names, *(word for word, count in words.items() if count == 1)}
    # A number or a single letter would match anything.
    telling = sorted((name for name in spellings if re.search(r"[^\W\d]\w", name)), key=len, reverse=True)
    return re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, telling)) or '(?!)'})(?!\w)")


def without_names(package: Package, names: re.Pattern[str]) -> Package:
    """Empties the shared strings that only our old sheets used, and refuses if their sheets name anyone."""
    book = Workbook.of(package)
    tables = {part: book.parts.tree(part) for part in book.parts.linked(book.part, "sharedStrings")}
    strings = [item for table in tables.values() for item in table]
    used = set()
    for title, sheet in book.sheets.items():
        for part in book.parts.reach([sheet]) if sheet not in package.rows else ():
            if not part.endswith(".xml"):
                continue
            tree = parse(package.parts[part])
            numbers = {int(value.text or 0) for value in tree.iterfind(".//{*}c[@t='s']/{*}v")}
            used |= numbers
            texts = [
                title,
                *map(str, tree.itertext()),
                *(item.attrib["v"] for item in tree.iterfind(".//*[@v]")),
            ]
            texts += ["".join(map(str, strings[number].itertext())) for number in numbers]
            if match := names.search("\n".join(map(str, texts))):
                raise InputError(
                    f"Sheet “{title}” would be kept, and it names “{match[0]}”, so the result would not be "
                    "anonymous. Delete that sheet, or the names on it, in a copy, and use the copy."
                )
    for number, item in enumerate(strings):
        if number not in used:
            item[:] = [item.makeelement(MAIN + "t")]
    return replace(package, parts=package.parts | {part: serialise(table) for part, table in tables.items()})

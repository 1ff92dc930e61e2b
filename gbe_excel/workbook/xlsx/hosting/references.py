"""Their formulas, charts and names that point at something of ours which a refresh removes or moves."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from gbe_excel.core.provenance import Note
from gbe_excel.core.saved import Saved
from gbe_excel.core.stored import FORMAT_VERSION
from gbe_excel.workbook.xlsx.hosting.host import Host
from gbe_excel.workbook.xlsx.hosting.parts import Workbook, parse

KIND = "Your formula"
MOST_NAMED = 3
_FORMULA_TAGS = ("{*}f", "{*}formula", "{*}formula1", "{*}formula2")
_SAME_IN_EVERY_FORMAT = ("ratings", "predictions")


class Dependence(NamedTuple):
    frozen: list[str]  # the keys of old sheets that have to stay
    notes: list[Note]


class _Formula(NamedTuple):
    place: str
    text: str


def dependence(host: Host, saved: Saved, new: Workbook) -> Dependence:
    gone = {key: title for key, title in host.old_titles.items() if title not in new.sheets}
    moved = [
        title
        for key, title in host.old_titles.items()
        if key not in gone and _is_laid_out_anew(key, host, saved, new)
    ]
    lost_names = [name for name in host.old_names.values() if name not in new.names]
    lost_names += [table for title in host.old_titles.values() for table in host.tables(host.sheets[title])]
    formulas = list(_their_formulas(host, [*gone.values(), *moved, *lost_names]))
    found = Dependence([], [])

    def report(pattern: str, consequence: str) -> bool:
        search = re.compile(rf"(?<![\w.\]!]){pattern}", re.IGNORECASE).search
        users = list(dict.fromkeys(formula.place for formula in formulas if search(formula.text)))
        if users:
            more = f" and {len(users) - MOST_NAMED:,} more" if len(users) > MOST_NAMED else ""
            text = f"{consequence} It is used by {', '.join(users[:MOST_NAMED])}{more}."
            found.notes.append(Note(KIND, text, matters=True))
        return bool(users)

    for key, title in gone.items():
        if report(
            _on_sheet(title), f"“{title}” is not part of this result, so it stays as the old, fixed values."
        ):
            found.frozen.append(key)
    for title in moved:
        report(_on_sheet(title), f"Cells on “{title}” have moved, so check what points at that sheet.")
    for name in lost_names:
        report(rf"{re.escape(name)}(?![\w.(!'\"])", f"The name “{name}” is not part of this result any more.")
    return found


def _on_sheet(title: str) -> str:
    return re.escape(title.replace("'", "''")) + "'?!"


def _is_laid_out_anew(key: str, host: Host, saved: Saved, new: Workbook) -> bool:
    if saved.record.version < FORMAT_VERSION and key not in _SAME_IN_EVERY_FORMAT:
        return True

    def start(reference: str) -> str:
        return reference.replace("'", "").partition(":")[0]

    return any(
        start(host.names[name]) != start(new.names[name])
        for name in host.old_names.values()
        if name in host.names and name in new.names
        if re.match("'?" + _on_sheet(host.old_titles[key]), host.names[name])
    )


def _their_formulas(host: Host, words: Collection[str]) -> Iterator[_Formula]:
    """Parts that mention none of the words are not parsed."""
    needles = {re.split(r"\W", word)[0].encode().lower() for word in words}
    for name in host.their_names:
        yield _Formula(f"the name “{name.get('name')}”", name.text or "")
    for title, sheet in host.their_sheets.items() if needles else ():
        for part in [part for part in host.parts.reach([sheet]) if part.endswith(".xml")]:
            xml = host.parts.read(part)
            if not any(map(xml.lower().__contains__, needles)):
                continue
            tree = parse(xml)
            for formula in tree.iter(*_FORMULA_TAGS):
                address = next(formula.iterancestors()).get("r")
                yield _Formula(
                    f"{title}!{address}" if address else f"a chart or rule on “{title}”", formula.text or ""
                )
            for source in tree.iter("{*}worksheetSource"):
                yield _Formula(f"a pivot table on “{title}”", source.get("name") or f"{source.get('sheet')}!")

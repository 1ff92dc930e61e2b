"""Our styles among theirs. Theirs keep their numbers, and one that is already there is used again."""

import re
from collections.abc import Hashable, Iterable
from copy import deepcopy
from itertools import chain, count

from lxml import etree

from gbe_excel.workbook.xlsx.hosting.parts import MAIN, Element, section

_SECTIONS = ("numFmts", "fonts", "fills", "borders", "cellStyleXfs", "cellXfs", "cellStyles", "dxfs")
# Cells without a style take the first of each, and Excel reserves two fills.
_RESERVED = {"fonts": 1, "fills": 2, "borders": 1, "cellStyleXfs": 1, "cellXfs": 1}
_POINTERS = {"fontId": "fonts", "fillId": "fills", "borderId": "borders"}
_APPLIED = ("applyNumberFormat", "applyFont", "applyFill", "applyBorder", "applyAlignment")
_FIRST_OWN_NUMBER_FORMAT = 164
_USUAL_FONT_SIZE = 11


class MergedStyles:
    """Adds `ours` to `theirs`. `cell_ids` and `conditional_ids` give the new number for each of ours.

    A program that saved an earlier result has respelled our styles, so they would pile up. Given `users`, all
    the parts that stay, ours take the places that none of those points at.
    """

    def __init__(self, theirs: Element, ours: Element, users: Iterable[bytes] | None) -> None:
        self._theirs, self._ours = theirs, ours
        for name, reserved in _RESERVED.items():
            items = self._section(name)
            items.extend(map(deepcopy, ours.findall(f"{MAIN}{name}/*")[len(items) : reserved]))
            items.set("count", str(len(items)))
        self._free = {} if users is None else self._unused(users)
        # With a scheme, a font would give way to that of their theme.
        etree.strip_elements(ours, MAIN + "scheme")
        number_formats = self._add_number_formats()
        ids = {pointer: self._add(name) for pointer, name in _POINTERS.items()}
        for style in ours.iterfind(f"{MAIN}cellXfs/*"):
            style.attrib.update({key: str(ids[key][int(style.get(key, 0))]) for key in _POINTERS})
            style.attrib.update(dict.fromkeys(_APPLIED, "1") | {"xfId": "0"})
        for user in [*ours.iterfind(f"{MAIN}cellXfs/*"), *ours.iterfind(f"{MAIN}dxfs/*/{MAIN}numFmt")]:
            number = user.get("numFmtId", "0")
            user.set("numFmtId", number_formats.get(number, number))
        self.cell_ids, self.conditional_ids = self._add("cellXfs"), self._add("dxfs")

    @property
    def width_factor(self) -> float:
        """Column widths count digits of the workbook's default font. From 10 to 12 points they are alike."""
        found = self._theirs.find(f"{MAIN}fonts/{MAIN}font[1]/{MAIN}sz")
        size = float(found.get("val") or _USUAL_FONT_SIZE) if found is not None else _USUAL_FONT_SIZE
        return _USUAL_FONT_SIZE / size if 0 < size < 10 or size > 12 else 1

    def _section(self, name: str) -> Element:
        return section(self._theirs, name, _SECTIONS[: _SECTIONS.index(name)])

    def _add(self, name: str) -> list[int]:
        items = self._section(name)
        free = self._free.get(name, set())
        places = {_meaning(item): place for place, item in enumerate(items) if place not in free}
        spare = chain(sorted(free), count(len(items)))
        ids = []
        for item in self._ours.iterfind(f"{MAIN}{name}/*"):
            if (meaning := _meaning(item)) not in places:
                places[meaning] = place = next(spare)
                items[place : place + 1] = [deepcopy(item)]
            ids.append(places[meaning])
        if name not in _POINTERS.values():  # a style that is left unused may still point at any of those
            del items[max({*range(len(items))} - free | {*ids}, default=-1) + 1 :]
        items.set("count", str(len(items)))
        return ids

    def _unused(self, users: Iterable[bytes]) -> dict[str, set[int]]:
        """The patterns may find more than is used, which only leaves a place taken."""
        texts = [*users, *map(etree.tostring, self._theirs.iterfind(MAIN + "tableStyles"))]

        def found(pattern: bytes) -> set[int]:
            numbers = (re.findall(pattern + rb"=.(\d+)", text) for text in texts if pattern in text)
            return set(map(int, set().union(*numbers)))

        used = {"cellXfs": found(b"s") | found(b"style") | {0}, "dxfs": found(b"xfId")}
        kept = [style for place, style in enumerate(self._section("cellXfs")) if place in used["cellXfs"]]
        for pointer, name in _POINTERS.items():
            pointed = {int(style.get(pointer, 0)) for style in [*kept, *self._section("cellStyleXfs")]}
            used[name] = pointed | found(pointer.encode()) | set(range(_RESERVED[name]))
        return {name: set(range(len(self._section(name)))) - places for name, places in used.items()}

    def _add_number_formats(self) -> dict[str, str]:
        items = self._section("numFmts")
        by_code = {item.get("formatCode"): item.get("numFmtId", "") for item in items}
        taken = {item.get("numFmtId") for item in self._theirs.iter(MAIN + "numFmt")}
        free = (str(number) for number in count(_FIRST_OWN_NUMBER_FORMAT) if str(number) not in taken)
        ids = {}
        for item in self._ours.iterfind(f"{MAIN}numFmts/*"):
            if (code := item.get("formatCode", "")) not in by_code:
                by_code[code] = next(free)
                etree.SubElement(items, item.tag, numFmtId=by_code[code], formatCode=code)
            ids[item.get("numFmtId", "")] = by_code[code]
        items.set("count", str(len(items)))
        return ids


def _meaning(element: Element) -> Hashable:
    return str(element.tag), frozenset(element.items()), tuple(map(_meaning, element))

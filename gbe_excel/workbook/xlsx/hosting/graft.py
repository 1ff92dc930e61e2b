"""Puts our package into theirs. Only the parts that list sheets, styles and names change."""

import posixpath
from collections.abc import Collection
from itertools import chain, count

from lxml import etree

from gbe_excel.core import stored
from gbe_excel.workbook.xlsx.hosting.host import Host
from gbe_excel.workbook.xlsx.hosting.parts import (
    CONTENT_TYPES,
    LINK_ID,
    MAIN,
    RELATIONSHIPS,
    ROOT,
    Element,
    Workbook,
    links_part,
    parse,
    section,
    serialise,
)
from gbe_excel.workbook.xlsx.hosting.styles import MergedStyles
from gbe_excel.workbook.xlsx.package import Package

_OVERRIDE = "{http://schemas.openxmlformats.org/package/2006/content-types}Override"
_LINK = "{http://schemas.openxmlformats.org/package/2006/relationships}Relationship"
_BEFORE_NAMES = ("sheets", "functionGroups", "externalReferences")


def graft(host: Host, package: Package, frozen: Collection[str] = ()) -> Package:
    """`frozen` has the keys of old sheets of ours that nothing replaces, but that stay as fixed values."""
    return _Graft(host, package, frozen).package


class _Graft:
    def __init__(self, host: Host, package: Package, frozen: Collection[str]) -> None:
        self.host, self.ours = host, Workbook.of(package)
        self.frozen = {key: host.old_titles[key] for key in frozen}
        self.types = host.parts.tree(CONTENT_TYPES)
        self.links = host.parts.tree(links_part(host.part))
        self.tree = host.parts.tree(host.part)
        self.parts = self._kept_parts()
        styles = self._merge_styles()
        self._shared_part("sharedStrings")  # Excel expects one even where all text is inline
        moved = self._copy_our_parts()
        active = self._list_sheets(moved)
        self._list_names()
        for title, part in self.ours.sheets.items():
            self._adapt_sheet(title, moved[part], styles, title == active)
        self._restate_format()
        for name, tree in {
            CONTENT_TYPES: self.types,
            links_part(host.part): self.links,
            host.part: self.tree,
        }.items():
            self.parts[host.parts.find(name) or name] = serialise(tree)
        rows = {moved[part]: rows for part, rows in package.rows.items()}
        self.package = Package(self.parts, rows, [styles.cell_ids[style] for style in package.style_ids])

    def _kept_parts(self) -> dict[str, bytes]:
        """All but our old sheets and what only they used."""
        host, parts = self.host, self.host.parts
        frozen = [host.sheets[title] for title in self.frozen.values()]
        old = [host.sheets[title] for title in host.old_titles.values()]
        # A calculation chain that lists a cell without a formula makes Excel repair the file.
        old += parts.linked(host.part, "calcChain") if old else []
        gone = set(parts.reach(old)) - set(parts.reach([ROOT], avoided=old))
        gone = gone.union(parts.find(links_part(part)) or part for part in gone).difference(frozen)
        dead_links = {link.id for link in parts.links(host.part) if link.part in gone}
        self.links[:] = [link for link in self.links if link.get("Id") not in dead_links]
        dead_types = {f"/{part.lower()}" for part in gone}
        self.types[:] = [item for item in self.types if item.get("PartName", "").lower() not in dead_types]
        kept = {part: parts.read(part) for part in parts if part not in gone}
        return kept | {part: _as_fixed_values(kept[part]) for part in frozen}

    def _add_part(self, ours: str) -> str:
        """Under its own name, or else the first free one of its kind."""
        folder = posixpath.dirname(self.host.part)
        stem = posixpath.join(folder, ours.partition("/")[2].removesuffix(".xml").rstrip("0123456789"))
        taken = {part.lower() for part in self.parts}
        names = chain([ours], (f"{stem}{number}.xml" for number in count(1)))
        part = next(name for name in names if name.lower() not in taken)
        self.parts[part] = self.ours.parts.read(ours)
        self._declare(part, self.ours.parts.content_type(ours))
        return part

    def _declare(self, part: str, content_type: str) -> None:
        self.types[:] = [item for item in self.types if item.get("PartName") != f"/{part}"]
        etree.SubElement(self.types, _OVERRIDE, PartName=f"/{part}", ContentType=content_type)

    def _link(self, kind: str, part: str) -> str:
        taken = {link.get("Id") for link in self.links}
        link_id = next(name for number in count(1) if (name := f"rId{number}") not in taken)
        target = _relative(part, self.host.part)
        etree.SubElement(self.links, _LINK, Id=link_id, Type=f"{RELATIONSHIPS}/{kind}", Target=target)
        return link_id

    def _shared_part(self, kind: str) -> str:
        """Theirs, or else ours."""
        if theirs := self.host.parts.linked(self.host.part, kind):
            return theirs[0]
        (ours,) = self.ours.parts.linked(self.ours.part, kind)
        self._link(kind, part := self._add_part(ours))
        return part

    def _merge_styles(self) -> MergedStyles:
        part, (ours,) = self._shared_part("styles"), self.ours.parts.linked(self.ours.part, "styles")
        theirs = parse(self.parts[part])
        users = (xml for name, xml in self.parts.items() if name != part and name.endswith(".xml"))
        styles = MergedStyles(theirs, self.ours.parts.tree(ours), users if self.host.edited_titles else None)
        self.parts[part] = serialise(theirs)
        return styles

    def _copy_our_parts(self) -> dict[str, str]:
        """Our sheets with their drawings and charts; gives each part's new name."""
        ours = self.ours.parts
        moved = {part: self._add_part(part) for part in ours.reach(self.ours.sheets.values())}
        for old, new in moved.items():
            if targets := {link.id: moved[link.part] for link in ours.links(old)}:
                links = ours.tree(links_part(old))
                for link in links:
                    link.set("Target", _relative(targets[link.get("Id", "")], new))
                self.parts[links_part(new)] = serialise(links)
                # LibreOffice declares each of these, and has no default for them.
                self._declare(links_part(new), ours.content_type(links_part(old)))
        return moved

    def _list_sheets(self, moved: dict[str, str]) -> str:
        """Each of ours keeps its place from before, or follows the one before it. Gives the active title."""
        sheets = section(self.tree, "sheets", ())
        listed = {sheet.get("name", ""): sheet for sheet in sheets}
        numbers = count(max(int(sheet.get("sheetId", 0)) for sheet in sheets) + 1)
        previous = sheets[-1]
        for title, part in self.ours.sheets.items():
            if title not in listed:
                listed[title] = etree.SubElement(
                    sheets, MAIN + "sheet", name=title, sheetId=str(next(numbers))
                )
                previous.addnext(listed[title])
            previous = listed[title]
            previous.set(LINK_ID, self._link("worksheet", moved[part]))
        for title in set(self.host.old_titles.values()) - {*self.ours.sheets, *self.frozen.values()}:
            sheets.remove(listed[title])

        before, titles = list(self.host.sheets), self._titles()
        active = before[0]
        for view in reversed(self.tree.findall(f"{MAIN}bookViews/*")):
            active = before[min(int(view.get("activeTab", 0)), len(before) - 1)]
            active = active if active in titles else next(iter(self.ours.sheets))
            view.set("activeTab", str(titles.index(active)))
            view.set("firstSheet", str(min(int(view.get("firstSheet", 0)), titles.index(active))))
        return active

    def _titles(self) -> list[str]:
        return [sheet.get("name", "") for sheet in section(self.tree, "sheets", ())]

    def _list_names(self) -> None:
        names, titles = section(self.tree, "definedNames", _BEFORE_NAMES), self._titles()
        names.clear()
        for found, book in (self.host.their_names, self.host), (self.ours.all_names, self.ours):
            for name in found:
                added = etree.SubElement(names, name.tag, dict(name.items()))
                added.text = name.text
                if place := name.get("localSheetId"):
                    added.set("localSheetId", str(titles.index(list(book.sheets)[int(place)])))
        for key, title in self.frozen.items():
            mark = etree.SubElement(names, MAIN + "definedName", name=stored.sheet_mark(key), hidden="1")
            mark.text = "'{}'!$A:$Z".format(title.replace("'", "''"))
        # Their formulas that read our sheets have stored values from before.
        section(self.tree, "calcPr", ["definedNames"]).set("fullCalcOnLoad", "1")

    def _adapt_sheet(self, title: str, part: str, styles: MergedStyles, is_active: bool) -> None:
        sheet = parse(self.parts[part])
        for column in sheet.iter(MAIN + "col"):
            column.set("width", f"{min(float(column.attrib['width']) * styles.width_factor, 255):.10g}")
            if style := column.get("style"):
                column.set("style", str(styles.cell_ids[int(style)]))
        for rule in sheet.iterfind(".//*[@dxfId]"):
            rule.set("dxfId", str(styles.conditional_ids[int(rule.attrib["dxfId"])]))
        # Two selected sheets would open as a group, and typing would go to both.
        for view in sheet.iter(MAIN + "sheetView"):
            view.set("tabSelected", str(int(is_active)))
        # Macros know a sheet by its code name.
        earlier = self.host.sheet_properties(title) if title in self.host.sheets else None
        if earlier is not None and (code_name := earlier.get("codeName")):
            section(sheet, "sheetPr", ()).set("codeName", code_name)
        self.parts[part] = serialise(sheet)

    def _restate_format(self) -> None:
        """Only in an earlier result that still has our document properties."""
        (ours,) = self.ours.parts.linked(ROOT, "custom-properties")
        values = {item.get("name"): item[0].text for item in self.ours.parts.tree(ours)}
        for part in self.host.parts.linked(ROOT, "custom-properties"):
            properties = self.host.parts.tree(part)
            for item in [item for item in properties if item.get("name") in values]:
                item[0].text = values[item.get("name")]
                self.parts[part] = serialise(properties)


def _relative(part: str, source: str) -> str:
    return posixpath.relpath(f"/{part}", posixpath.dirname(f"/{source}"))


def _as_fixed_values(xml: bytes) -> bytes:
    """What its formulas, rules and charts read is gone or has moved."""
    sheet: Element = parse(xml)
    sheet[:] = [child for child in sheet if child.tag in (MAIN + "cols", MAIN + "sheetData")]
    etree.strip_elements(sheet, MAIN + "f")
    return serialise(sheet)

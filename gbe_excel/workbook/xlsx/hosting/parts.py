"""The parts of an xlsx package. Programs name them as they like, so they are found by their relationships."""

import posixpath
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import NamedTuple

from lxml import etree

from gbe_excel.workbook.xlsx.package import Package

Element = etree._Element

MAIN = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"
RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
LINK_ID = f"{{{RELATIONSHIPS}}}id"
CONTENT_TYPES = "[Content_Types].xml"
ROOT = ""  # the package itself, where its relationships start


class Link(NamedTuple):
    id: str
    kind: str  # the last word of its type, such as "worksheet"
    part: str


def parse(xml: bytes) -> Element:
    return etree.fromstring(xml, etree.XMLParser(resolve_entities=False, remove_comments=True))


def serialise(root: Element) -> bytes:
    return etree.tostring(root, xml_declaration=True, encoding="UTF-8", standalone=True)


def links_part(part: str) -> str:
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", f"{name}.rels")


def text_of(element: Element) -> str:
    """Of a string, a comment or a shape, whose text comes in runs."""
    return "".join(run.text or "" for run in element.iter("{*}t"))


def section(parent: Element, name: str, earlier: Collection[str]) -> Element:
    """The child with this name. The schema fixes its place: a new one goes after those in `earlier`."""
    found = parent.find(MAIN + name)
    if found is None:
        found = parent.makeelement(MAIN + name)
        places = [place for place, child in enumerate(parent, 1) if etree.QName(child).localname in earlier]
        parent.insert(max(places, default=0), found)
    return found


class Parts:
    def __init__(self, names: Iterable[str], read: Callable[[str], bytes]) -> None:
        self._names = {name.lower(): name for name in names if not name.endswith("/")}
        self.read = read

    def __iter__(self) -> Iterator[str]:
        return iter(self._names.values())

    def find(self, name: str) -> str | None:
        """Part names ignore case."""
        return self._names.get(name.lower())

    def tree(self, name: str) -> Element:
        return parse(self.read(self.find(name) or name))

    def links(self, part: str) -> Iterator[Link]:
        for link in self.tree(links_part(part)) if self.find(links_part(part)) else ():
            path = posixpath.join("/", posixpath.dirname(part), link.get("Target", ""))
            if target := self.find(posixpath.normpath(path).lstrip("/")):
                yield Link(link.get("Id", ""), link.get("Type", "").rpartition("/")[2], target)

    def linked(self, part: str, kind: str) -> list[str]:
        return [link.part for link in self.links(part) if link.kind == kind]

    def reach(self, starts: Iterable[str], avoided: Collection[str] = ()) -> list[str]:
        """These parts and all that they depend on."""
        found = list(starts)
        for part in found:
            found += dict.fromkeys(
                link.part for link in self.links(part) if link.part not in found and link.part not in avoided
            )
        return found

    def content_type(self, part: str) -> str:
        types = {
            (item.get("PartName") or item.get("Extension", "")).lower(): item.get("ContentType", "")
            for item in self.tree(CONTENT_TYPES)
        }
        return types.get(f"/{part.lower()}") or types.get(part.rpartition(".")[2].lower(), "")


class Workbook:
    """What the workbook part lists."""

    def __init__(self, parts: Parts) -> None:
        self.parts = parts
        self.part = parts.linked(ROOT, "officeDocument")[0]
        self.tree = parts.tree(self.part)
        targets = {link.id: link.part for link in parts.links(self.part)}
        self.sheets = {
            sheet.get("name", ""): targets.get(sheet.get(LINK_ID, ""), "")
            for sheet in self.tree.iterfind("{*}sheets/{*}sheet")
        }
        self.all_names = self.tree.findall("{*}definedNames/{*}definedName")
        self.names = {
            name.get("name", ""): name.text or "" for name in self.all_names if not name.get("localSheetId")
        }

    @staticmethod
    def of(package: Package) -> "Workbook":
        return Workbook(Parts(package.parts, package.parts.__getitem__))

"""The zip of XML parts that a Word, Excel or PowerPoint file is."""

import posixpath
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias
from urllib.parse import unquote

from lxml import etree

from widener.documents import zips
from widener.documents.whole import damaged
from widener.files.source import Source

Element: TypeAlias = etree._Element

_MAX_PART = 200_000_000  # held as a tree, at some ten times this size
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"  # what Office wraps an encrypted package in, and .doc is
_NOT_XML = re.compile(rb"(<br)\s*>|<!\[(?:if [^]]*|endif)\]>", re.I)  # which Excel puts into VML


class Link(NamedTuple):
    """A relationship of a part."""

    id: str
    kind: str  # the last word of its type, which the strict and transitional formats share
    target: str | None  # a part's name, or None outside the package
    element: Element


class Package:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.trees: dict[str, Element] = {}  # the parts that were parsed
        if source.start.startswith(_COMPOUND_FILE):
            raise source.error(
                None,
                "the file is encrypted, or in Office's old format. "
                "Save it as .docx, .xlsx or .pptx without a password.",
            )
        self._zip = zips.opened(source)
        self.names = {member.filename: member for member in zips.members(self._zip)}
        self._spellings = {name.lower(): name for name in self.names}

    def _spelt(self, name: str) -> str:
        """As the file has it: the names of parts are the same in any case."""
        return self._spellings.get(name.lower()) or self._spellings.get(unquote(name).lower(), name)

    def data(self, name: str) -> bytes:
        if not (member := self.names.get(self._spelt(name))):
            raise damaged(self.source, f"it lacks {name}")
        return zips.unpacked(self.source, self._zip, member, _MAX_PART)

    def tree(self, name: str) -> Element:
        if name not in self.trees:
            parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
            data = self.data(name)
            if name.lower().endswith(".vml"):
                data = _NOT_XML.sub(
                    lambda found: b"<br/>" if found[1] else b"", data.replace(b"</br>", b"")
                )
            try:
                root = etree.fromstring(data, parser)
            except etree.XMLSyntaxError as error:
                raise damaged(self.source, f"{name}: {error.msg}") from None
            if root.getroottree().docinfo.internalDTD is not None:
                raise damaged(self.source, f"{name} has a DTD")
            self.trees[name] = root
        return self.trees[name]

    def links(self, name: str) -> list[Link]:
        """Those of a part, or of the package if `name` is empty."""
        if self._spelt(links_part(name)) not in self.names:
            return []
        links = []
        for element in self.tree(links_part(name)):
            path = posixpath.join("/", posixpath.dirname(name), element.get("Target", ""))
            target: str | None = self._spelt(posixpath.normpath(path).lstrip("/"))
            if element.get("TargetMode") == "External" or element.get("Target", "")[:1] == "#":
                target = None
            kind = element.get("Type", "").rpartition("/")[2]
            links.append(Link(element.get("Id", ""), kind, target, element))
        return links

    def main(self, root: str, what: str) -> str:
        """The name of the main part, whose root element must be `root`."""
        for link in self.links(""):
            name = link.target
            if link.kind == "officeDocument" and name and local(self.tree(name)) == root:
                return name
        raise self.source.error(None, f"this is not {what}. Check its extension.")

    def below(self, top: str, through: Callable[[str], object] = bool) -> Iterator[tuple[str, str]]:
        """The kind and name of each part that such kinds lead to from one, nearest first."""
        queue, seen = [top], {top}
        for name in queue:
            for link in self.links(name):
                is_new = link.target in self.names and link.target not in seen
                if link.target and is_new and through(link.kind):
                    seen.add(link.target)
                    queue.append(link.target)
                    yield link.kind, link.target


def links_part(name: str) -> str:
    folder, file = posixpath.split(name)
    return posixpath.join(folder, "_rels", f"{file}.rels")


def local(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def attributes(element: Element) -> list[tuple[str, str]]:
    return [(str(key), str(value)) for key, value in element.items()]


def link_ids(element: Element) -> dict[str, str]:
    """The attributes by which an element names its part's relationships."""
    return {
        key: value
        for key, value in attributes(element)
        if "relationships}" in key or key.endswith("}relid")
    }

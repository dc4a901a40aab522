"""The zip of XML parts that a Word or Excel file is."""

import posixpath
import zipfile
import zlib
from collections.abc import Iterator
from typing import NamedTuple, TypeAlias
from urllib.parse import unquote

from lxml import etree

from widener.documents.whole import damaged, encrypted
from widener.files.source import Source

Element: TypeAlias = etree._Element

_MAX_UNPACKED = 1_000_000_000
_MAX_PART = 200_000_000  # held as a tree, at some ten times this size
_MAX_SWELLING = 200  # real XML packs to a fiftieth at best
_HARMLESS = 20_000_000  # what unpacks to less may swell as it likes
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"  # what Office wraps an encrypted package in, and .doc is
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OSError)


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
                "Save it as .docx or .xlsx without a password.",
            )
        file = source.binary()
        try:
            self._zip = zipfile.ZipFile(file)
        except ZIP_ERRORS as error:
            raise damaged(source, error) from None
        members = [member for member in self._zip.infolist() if not member.is_dir()]
        if any(member.flag_bits & 1 for member in members):
            raise encrypted(source)
        self.names = {member.filename: member.file_size for member in members}
        # zipfile never unpacks more than a member declares.
        limit = min(_MAX_UNPACKED, max(_HARMLESS, _MAX_SWELLING * file.seek(0, 2)))
        self._check_size(sum(member.file_size for member in members), limit)

    def _check_size(self, size: int, limit: int) -> None:
        if size > limit:
            raise self.source.error(
                None,
                f"it unpacks to {size // 10**6:,} MB, over its limit of {limit // 10**6:,} MB. "
                "If it is a real document, split it.",
            )

    def data(self, name: str) -> bytes:
        if name not in self.names:
            raise damaged(self.source, f"it lacks {name}")
        self._check_size(self.names[name], _MAX_PART)
        try:
            with self._zip.open(name) as member:
                return member.read(self.names[name] + 1)
        except ZIP_ERRORS as error:
            raise damaged(self.source, error) from None

    def tree(self, name: str) -> Element:
        if name not in self.trees:
            parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
            try:
                root = etree.fromstring(self.data(name), parser)
            except etree.XMLSyntaxError as error:
                raise damaged(self.source, f"{name}: {error.msg}") from None
            if root.getroottree().docinfo.internalDTD is not None:
                raise damaged(self.source, f"{name} has a DTD")
            self.trees[name] = root
        return self.trees[name]

    def links(self, name: str) -> list[Link]:
        """Those of a part, or of the package if `name` is empty."""
        if links_part(name) not in self.names:
            return []
        links = []
        for element in self.tree(links_part(name)):
            path = posixpath.join("/", posixpath.dirname(name), element.get("Target", ""))
            target: str | None = posixpath.normpath(path).lstrip("/")
            if element.get("TargetMode") == "External" or element.get("Target", "")[:1] == "#":
                target = None
            elif target and target not in self.names:
                target = unquote(target)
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

    def below(self, top: str) -> Iterator[tuple[str, str]]:
        """The kind and name of each part that can be reached from one, nearest first."""
        queue, seen = [top], {top}
        for name in queue:
            for link in self.links(name):
                if link.target and link.target in self.names and link.target not in seen:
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
    return {key: value for key, value in attributes(element) if "relationships}" in key}

"""An input, read once to find its names and again to be masked."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePath

from widener.case.file_names import split_name
from widener.case.forms import form_of
from widener.case.records import strings_in
from widener.document import Document
from widener.files.options import ReadOptions
from widener.files.source import Source
from widener.formats.corpus import documents
from widener.formats.registry import detect
from widener.redaction.plan import is_reviewed, own_meta


@dataclass
class Original:
    name: str
    options: ReadOptions
    path: Path | None = None
    data: bytes | None = None  # of what cannot be opened twice
    documents: list[Document] = field(default_factory=list)
    _stamp: tuple[int, int] | None = None

    @classmethod
    def of(cls, source: Source) -> "Original":
        if source.path and not source.path.is_fifo() and not source.path.is_char_device():
            return cls(source.name, source.options, source.path)
        return cls(source.name.removesuffix(".gz"), source.options, data=source.binary().read())

    def open(self) -> Source:
        source = Source(self.path, self.options, name=self.name, data=self.data)
        if self.path and self.path.is_file():
            stamp = (status := self.path.stat()).st_mtime_ns, status.st_size
            if stamp != (self._stamp or stamp):
                raise source.error(None, "changed while it was being masked. Run again.")
            self._stamp = stamp
        return source

    @property
    def kind(self) -> str:
        with self.open() as source:
            return detect(source).name

    def read(self, *, whole: bool = True, retag: bool = False) -> None:
        """`whole` reads all that a masked copy will hold, and not just what `widener tag` reads."""
        with self.open() as source:
            found = list(form_of(source).documents() if whole else documents(source))
        annotated = {one.source for one in found if one.entities and not retag}
        self.documents = [
            one
            if one.source in annotated or (is_reviewed(one) and not retag)
            else replace(one, entities=None, nested=(), meta=own_meta(one))
            for one in found
        ]

    def names(self) -> Iterator[Document]:
        """The file's name and its folders', which may hold a name that its text does not."""
        *folders, name = PurePath(self.name).parts
        for part in (*folders, split_name(name)[0]):
            words = part.replace("_", " ")
            if not part.islower() or " " in words:
                yield Document(words, meta={"field": "", "heading": True})

    def fields(self) -> Iterator[Document]:
        """The strings that records carry beside their texts."""
        for document in self.documents:
            for name, value in () if is_reviewed(document) else strings_in(document.meta):
                if name != "field":
                    yield Document(value, meta={"field": name})

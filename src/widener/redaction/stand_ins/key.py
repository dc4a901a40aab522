"""The numbers that names were given, kept so that later runs share them and can undo them."""

import json
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path

from widener.errors import InputError, first_line
from widener.files.atomic import check_output, passing_lock, real, replacing
from widener.files.json_values import to_json
from widener.files.versions import check_format
from widener.redaction.stand_ins.inventions import Inventions
from widener.redaction.stand_ins.originals import Original, Originals, agreed

FORMAT = 2  # 1 had only the names


def stand_in(label: str, number: int | None = None) -> str:
    return f"[{label}]" if number is None else f"[{label}-{number}]"


def stand_in_pattern(labels: Iterable[str]) -> re.Pattern[str]:
    """Its groups are the label and the number."""
    return re.compile(rf"\[({'|'.join(map(re.escape, labels))})(?:-(\d{{1,9}}))?\]")


@dataclass
class Entry:
    label: str
    number: int
    variants: list[str] = field(default_factory=list)  # the spellings that were masked
    person: bool = False
    title: str = ""  # which tells Mr Brenmark from Mrs Brenmark in a later run

    @property
    def name(self) -> str:
        """The fullest spelling, in ordinary case and order if there is such a one."""
        return max(
            self.variants,
            key=lambda one: (
                sum(map(str.isalnum, one.removesuffix("'s").removesuffix("\u2019s"))),
                not (one.isupper() or one.islower()),
                "," not in one,
                not one.endswith(("'s", "\u2019s")),
            ),
        )

    def add(self, spelling: str) -> None:
        if (spelling := " ".join(spelling.split())) not in self.variants:
            self.variants.append(spelling)


class Key:
    def __init__(
        self, entries: Iterable[Entry] = (), texts: Mapping[str, list[Original]] | None = None
    ) -> None:
        self._entries = list(entries)
        self.texts = dict(texts or {})  # by the digests of the masked texts
        self.invented: Inventions | None = None
        self._last: Counter[str] = Counter()
        for entry in self._entries:
            self.reserve(entry.label, entry.number)

    def __iter__(self) -> Iterator[Entry]:
        return iter(self._entries)

    def reserve(self, label: str, number: int) -> None:
        """Give no new name this number, or a lower one."""
        self._last[label] = max(self._last[label], number)

    def new(self, label: str) -> Entry:
        self._last[label] += 1
        self._entries.append(Entry(label, self._last[label]))
        return self._entries[-1]

    def remember(self, text: Originals) -> None:
        if text.spans:
            self.texts[text.digest] = agreed(self.texts.get(text.digest, text.spans), text.spans)

    @classmethod
    def parse(cls, text: str, what: str = "The key") -> "Key":
        stored = json.loads(text)
        check_format(stored["format"], FORMAT, what, InputError)
        texts = dict(stored.get("texts", {})).items()
        key = cls(map(_entry, stored["names"]), {at: [*map(_original, own)] for at, own in texts})
        key.invented = Inventions.parse(stored["invented"]) if "invented" in stored else None
        return key

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Key":
        try:
            return cls.parse(Path(path).read_text("utf-8-sig"), f"The key {path}")
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}. Check --key.") from None
        except (ValueError, KeyError, TypeError, RecursionError) as error:
            raise InputError(
                f"{path} is not a key that widener wrote ({first_line(error)}). Check --key."
            ) from None

    def text(self) -> str:
        names = ",\n".join(to_json({"name": entry.name, **vars(entry)}) for entry in self)
        texts = ",\n".join(f"{to_json(at)}: {to_json(own)}" for at, own in self.texts.items())
        more = f', "invented": {to_json(asdict(self.invented))}' if self.invented else ""
        return f'{{"format": {FORMAT}, "names": [\n{names}\n], "texts": {{\n{texts}\n}}{more}}}\n'

    def save(self, path: Path) -> None:
        """Replace the file whole, with one that only its owner can read."""
        if path.is_file():
            path.chmod(0o600)  # the new file takes the old one's mode
        with (
            replacing(path) as partial,
            open(partial, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file,
        ):
            file.write(self.text().encode())
            file.flush()
            os.fsync(file.fileno())


@contextmanager
def opened(path: Path) -> Iterator[Key]:
    """The key, or a new one, with other runs kept out: they would give one number to two names."""
    check_output(path)
    with passing_lock(real(path).parent, f".{real(path).name[:200]}.lock"):
        yield Key.load(path) if path.exists() else Key()


def _entry(stored: dict[str, object]) -> Entry:
    match stored:
        case {"label": str(label), "number": int(number), "variants": [_, *_] as variants}:
            title = str(stored.get("title", ""))
            return Entry(
                label, number, list(map(str, variants)), stored.get("person") is True, title
            )
    raise ValueError("a name lacks its label, number or variants")


def _original(stored: object) -> Original:
    match stored:
        case [int(start), int(end), str() | None as text]:
            return start, end, text
    raise ValueError("a text's original lacks its place")

"""E-mail: a message's decoded headers and body are a document, and so is each attachment."""

import base64
import copy
import email
import email.policy
import mimetypes
import quopri
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from email.headerregistry import HeaderRegistry
from email.message import Message
from functools import partial
from itertools import chain, pairwise
from typing import Any
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser

from widener.documents.file_names import split_name
from widener.documents.html import reader as html
from widener.documents.traced import BLANK_LINE, Traced
from widener.documents.whole import content, document
from widener.errors import InputError
from widener.files.encodings import declared
from widener.files.findings import Item, Note
from widener.files.source import MAX_BYTES, Source

ADDRESS_HEADERS = ("From", "Sender", "Reply-To", "To", "Cc", "Bcc")
_HEADERS = (*ADDRESS_HEADERS, "Date", "Subject")
# Headers are read as text: the address parser drops what it cannot understand.
# It is looked up once, since the registry makes a new class each time.
AS_TEXT: Callable[[str, str], Any] = HeaderRegistry(use_default_map=False)[""]
_POLICY = email.policy.default.clone(header_factory=AS_TEXT, refold_source="none")
_MAX_DEPTH = 40
_MESSAGES = ("message/rfc822", "message/global", "message/news")
_ENCRYPTED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")
_CARD = re.compile(rb"\W{0,9}BEGIN:(?:VCALENDAR|VCARD)", re.I)
_FIELD = re.compile(rb"[!-9;-~]+:")
_SEPARATOR = re.compile(rb"From \S+ .*\d:\d\d")
_QUOTED_FROM = re.compile(rb"^>(?=>*From )")
_PADDING = re.compile(rb"(?<==)[ \t]+(?=\r?\n)")
_SOFT_BREAK = re.compile(r"(?<!^--) \n(?:>+ ?)?(?=[^\n>])", re.M)  # of format=flowed
_NAME_LIKE = re.compile(r"\b[^\W\d_a-z]\w+")


@dataclass(frozen=True, eq=False)
class Header:
    name: str
    text: str


@dataclass(frozen=True, eq=False)
class Body:
    part: Message
    text: str
    tree: LexborHTMLParser | None = None  # if it is HTML


class Mail:
    def __init__(self, source: Source, id: str, data: bytes, *, unseen: bool = False) -> None:
        """With `unseen`, the text has hidden HTML too, and every alternative form of the body."""
        self.source, self.id, self._unseen = source, id, unseen
        self.attachments: dict[str, Message] = {}  # by file name
        self.pictures: dict[str, Message] = {}  # those that its HTML shows, by their ids
        self.notes: list[Note] = []
        self._all_bodies: list[Body] = []
        self.message = _parsed(data, id)
        self.bodies = self._bodies(self.message)
        self._take_pictures()
        self.headers = [
            Header(name, decoded(value))
            for name in _HEADERS
            for value in self.message.get_all(name, ())
        ]
        self.traced: Traced[Header | Body | None] = Traced()
        sections: list[Header | Body] = [*self.headers, *self.bodies]
        for section in sections:
            self.traced.gap(BLANK_LINE)
            if isinstance(section, Header) and section.text:
                self.traced.add(f"{section.name}: ", None)
            self.traced.add(section.text, section)
        if any("\ufffd" in one.text for one in sections) or any(
            b.part.defects for b in self.bodies
        ):
            self.notes.append(Note("messages that did not decode in full (see --encoding)", id))

    def attached(self, name: str) -> Source:
        part = self.attachments[name]
        data = _payload(part)
        return self.source.inside(f"{self.id}/{name}", data, self._charset(part, data))

    def is_card(self, name: str) -> bool:
        """Whether an attachment is a calendar or a contact card."""
        return bool(_CARD.match(_payload(self.attachments[name])))

    def picture(self, id: str) -> bytes:
        return _payload(self.pictures[id])

    def _take_pictures(self) -> None:
        trees = (body.tree for body in self._all_bodies if body.tree)
        links = (one.attributes.get("src") or "" for tree in trees for one in tree.css("img"))
        shown = {unquote(link.strip()[4:]) for link in links if link.strip()[:4].lower() == "cid:"}
        for name, part in list(self.attachments.items()):
            if (id := part.get("Content-ID", "").strip("<> ")) in shown and id not in self.pictures:
                self.pictures[id] = self.attachments.pop(name)

    def _bodies(self, part: Message) -> list[Body]:
        kind = part.get_content_type()
        if kind in _ENCRYPTED and part is self.message:
            raise InputError(f"{self.id}: the message is encrypted. Save a decrypted copy.")
        if part.get_content_maintype() == "multipart" and part.is_multipart():
            if part.defects:
                self.notes.append(Note("messages that are cut short or malformed", self.id))
            groups = [self._bodies(child) for child in children(part)]
            if kind == "multipart/alternative" and not self._unseen:
                groups = _distinct(groups)
            return [body for group in groups for body in group]
        is_text = kind in ("text/plain", "text/html") or kind.startswith("multipart/")
        if not is_text or part.get_filename() or part.get_content_disposition() == "attachment":
            self.attachments[self._file_name(part)] = part
            return []
        data = _payload(part)
        with self.source.inside(f"{self.id}/text", data, self._charset(part, data)) as body:
            text = data.decode(body.encoding, "replace").removeprefix("\ufeff")
        text = text.replace("\r\n", "\n")
        if kind == "text/html":
            tree = html.tree_of(text, self.id)
            self._all_bodies.append(Body(part, html.trace(tree, unseen=self._unseen).text, tree))
            return self._all_bodies[-1:]
        if str(part.get_param("format")).lower() == "flowed":
            text = _SOFT_BREAK.sub(" " * (str(part.get_param("delsp")).lower() != "yes"), text)
        return [Body(part, text)]

    def _charset(self, part: Message, data: bytes) -> str | None:
        """ASCII is the label of a message that has none, and says nothing of other bytes."""
        label = part.get_content_charset("us-ascii")
        return (label != "us-ascii" and declared(label, data)) or self.source.options.encoding

    def _file_name(self, part: Message) -> str:
        """Unique in the message, with no folder, and with an extension where the type has one."""
        name = re.split(r"[/\\]", decoded(part.get_filename("")))[-1] or "attachment"
        if part.get_content_type() in _MESSAGES:
            name = name.removesuffix(".eml") + ".eml"
        elif not split_name(name)[1]:
            extension = mimetypes.guess_extension(part.get_content_type()) or ".bin"
            name += "" if "." in name and extension == ".bin" else extension
        while name in self.attachments:
            name = f"{len(self.attachments) + 1}-{name}"
        return name


def decoded(text: str) -> str:
    """A header's text on one line, with nothing left that a mail program would decode again."""
    for _ in range(3):
        text = str(AS_TEXT("", " ".join(text.split()))) if "=?" in text else text
    return " ".join(re.sub("[\0-\x1f\x7f]", " ", text).split()).replace("=?", "= ?")


def _parsed(data: bytes, id: str) -> Message:
    data = data.removeprefix(b"\xef\xbb\xbf").lstrip()
    too_deep = InputError(f"{id}: parts nested over {_MAX_DEPTH} deep. Try --from text.")
    try:
        message = email.message_from_bytes(
            data if b"\n" in data else data.replace(b"\r", b"\n"), policy=_POLICY
        )
    except RecursionError:
        raise too_deep from None
    if not message.keys():
        raise InputError(f"{id}: no e-mail headers. To read it as it is, add --from text.")
    level: list[Message] = [message]
    for _ in range(_MAX_DEPTH):
        level = [child for part in level if part.is_multipart() for child in children(part)]
    if level:
        raise too_deep
    return message


def children(part: Message) -> list[Message]:
    return [child for child in part.get_payload() if isinstance(child, Message)]


def _payload(part: Message) -> bytes:
    coding = part.get("Content-Transfer-Encoding", "").strip().lower()
    if part.is_multipart():  # an attached message, which the standard library does not decode
        whole = b"".join(child.as_bytes() for child in children(part))
        if coding == "base64" and b":" not in whole:
            with suppress(ValueError):
                return base64.b64decode(whole + b"==")
        return quopri.decodestring(whole) if coding == "quoted-printable" else whole
    # Relays may pad lines with spaces, which the standard library takes for data.
    plain = copy.copy(part)
    del plain["Content-Transfer-Encoding"]
    plain.set_raw("Content-Transfer-Encoding", coding.replace("quoted-printable", "8bit"))
    data = plain.get_payload(decode=True)
    data = data if isinstance(data, bytes) else b""
    return quopri.decodestring(_PADDING.sub(b"", data)) if coding == "quoted-printable" else data


def _distinct(alternatives: list[list[Body]]) -> list[list[Body]]:
    """The forms of a body to read: one, unless another has capitalised words that it lacks."""
    texts = ["\n".join(body.text for body in form) for form in alternatives]
    words = [set(_NAME_LIKE.findall(text)) for text in texts]
    kept: list[int] = []
    for i in sorted(range(len(texts)), key=lambda i: (-len(words[i]), not texts[i].strip())):
        if not kept or not words[i] <= words[kept[0]]:
            kept.append(i)
    return [alternatives[i] for i in sorted(kept)]


def messages(source: Source) -> Iterator[tuple[str, bytes]]:
    """The id and bytes of each message of a mailbox."""
    file, number, message = source.binary(), 0, bytearray()
    file.seek(0)
    for line, following in pairwise(chain(iter(partial(file.readline, MAX_BYTES), b""), [b""])):
        # Some programs write no sender or date here, and some do not quote "From " in a body.
        is_first = not number or (
            message.endswith((b"\n\n", b"\n\r\n")) and _FIELD.match(following)
        )
        if _SEPARATOR.match(line[:1000]) or (line.startswith(b"From ") and is_first):
            if number:
                yield f"{source.name}#{number}", bytes(message)
            number, message = number + 1, bytearray()
        elif number:
            message += _QUOTED_FROM.sub(b"", line)
            if len(message) > MAX_BYTES:
                raise source.error(None, f"message {number} is over {MAX_BYTES // 10**6:,} MB.")
        elif line.strip():
            raise source.error(None, 'a mailbox opens with "From ". Try --from eml or --from text.')
    if number:
        yield f"{source.name}#{number}", bytes(message)


def read_eml(source: Source) -> Iterator[Item]:
    return _items(Mail(source, source.name, content(source)))


def read_mbox(source: Source) -> Iterator[Item]:
    for id, data in messages(source):
        try:
            yield from _items(Mail(source, id, data))
        except InputError as error:
            yield error


def _items(mail: Mail) -> Iterator[Item]:
    yield document(mail.source, mail.traced.text, mail.id)
    yield from mail.notes
    yield from [Note("pictures in messages, not read", mail.id)] * len(mail.pictures)
    yield from map(mail.attached, mail.attachments)

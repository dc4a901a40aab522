"""E-mail: a message's decoded headers and body are a document, and so is each attachment."""

import copy
import email
import email.policy
import mimetypes
import quopri
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from email.headerregistry import HeaderRegistry
from email.message import Message
from typing import Any

from selectolax.lexbor import LexborHTMLParser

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
_ENCRYPTED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")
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
        self.notes: list[Note] = []
        self.message = _parsed(data, id)
        self.bodies = self._bodies(self.message)
        self.headers = [
            Header(name, " ".join(value.split()))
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
            return [Body(part, html.trace(tree, unseen=self._unseen).text, tree)]
        if str(part.get_param("format")).lower() == "flowed":
            text = _SOFT_BREAK.sub(" " * (str(part.get_param("delsp")).lower() != "yes"), text)
        return [Body(part, text)]

    def _charset(self, part: Message, data: bytes) -> str | None:
        """ASCII is the label of a message that has none, and says nothing of other bytes."""
        label = part.get_content_charset("us-ascii")
        return (label != "us-ascii" and declared(label, data)) or self.source.options.encoding

    def _file_name(self, part: Message) -> str:
        """Unique in the message, with no folder, and with an extension where the type has one."""
        name = re.split(r"[/\\]", " ".join(part.get_filename("").split()))[-1] or "attachment"
        if part.get_content_type() == "message/rfc822":
            name = name.removesuffix(".eml") + ".eml"
        elif "." not in name:
            name += mimetypes.guess_extension(part.get_content_type()) or ".bin"
        while name in self.attachments:
            name = f"{len(self.attachments) + 1}-{name}"
        return name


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
    if part.is_multipart():  # an attached message
        return b"".join(child.as_bytes() for child in children(part))
    # Relays may pad lines with spaces, which the standard library takes for data.
    coding = part.get("Content-Transfer-Encoding", "").strip().lower()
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
    while line := file.readline(MAX_BYTES):
        if _SEPARATOR.match(line[:1000]) or (not number and line.startswith(b"From ")):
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
    yield from map(mail.attached, mail.attachments)

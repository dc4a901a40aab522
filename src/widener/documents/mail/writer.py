"""A masked message is built anew from its main headers, its bodies and its attachments."""

import email
import email.policy
import re
from collections.abc import Iterator, Sequence
from email.headerregistry import Address
from email.message import EmailMessage, Message, MIMEPart
from hashlib import sha256

from widener.documents.edits import Edit, Edits, Omission, apply, spread
from widener.documents.html import writer as html
from widener.documents.mail.reader import ADDRESS_HEADERS, AS_TEXT, Mail, children
from widener.documents.passages import Attached, Passage
from widener.documents.whole import content, document
from widener.errors import InputError
from widener.files.source import Source

_POLICY = email.policy.default.clone(cte_type="7bit")
_THREAD_HEADERS = ("Message-ID", "In-Reply-To", "References")
_RECIPIENT = re.compile(r'((?:"[^"]*"|[^"<>@;])*)<([^<>]*)>|((?:"[^"]*"|[^",;])+)')
_NO_DOMAIN = "masked.invalid"


def passages(source: Source, attached: Attached) -> Iterator[Passage]:
    return mail_passages(Mail(source, source.name, content(source), unseen=True), attached)


def rewrite(source: Source, edits: Edits) -> Iterator[bytes]:
    mail = Mail(source, source.name, content(source), unseen=True)
    yield masked(mail, edits.taker(source)(mail.traced.text), edits)


def mail_passages(mail: Mail, attached: Attached) -> Iterator[Passage]:
    yield Passage(document(mail.source, mail.traced.text, mail.id))
    for name in mail.attachments:
        yield from attached(mail.attached(name))


def masked(mail: Mail, own: Sequence[Edit], edits: Edits) -> bytes:
    places = spread(mail.traced, own)
    parts: dict[int, MIMEPart] = {}  # by the id of the part that each replaces
    for body in mail.bodies:
        share = places.get(body, ())
        parts[id(body.part)] = (
            _text(apply(body.text, share), "plain")
            if body.tree is None
            else _text(html.masked(body.tree, share, edits, mail.id), "html")
        )
    for name, part in mail.attachments.items():
        source = mail.attached(name)
        try:
            parts[id(part)] = _attachment(part, b"".join(edits.rewrite(source, edits)), name, edits)
        except InputError as error:
            edits.omissions.append(Omission.of("attachment", source.name, error))
    message = EmailMessage(_POLICY)
    for header in mail.headers:
        text = apply(header.text, places.get(header, ()))
        if header.name in message:  # there may be only one of each
            text = f"{message[header.name]}, {text}"
            del message[header.name]
        is_list = header.name in ADDRESS_HEADERS
        message[header.name] = _addresses(text) if is_list else AS_TEXT(header.name, text)
    for name in _THREAD_HEADERS:  # ids name hosts and accounts; their digests keep the threads
        if ids := re.findall(r"<[^<>]*>", mail.message.get(name, "")):
            digests = [f"<{_digest(one)}@{_NO_DOMAIN}>" for one in ids]
            message[name] = AS_TEXT(name, " ".join(digests))
    message["MIME-Version"] = "1.0"
    top = _rebuilt(mail.message, parts) or _text("", "plain")
    for name, value in top.items():
        message[name] = value
    message.set_payload(top.get_payload())
    return message.as_bytes()


def _digest(text: str) -> str:
    """In letters only, which no pattern takes for a number."""
    return "".join(chr(ord("a") + byte % 26) for byte in sha256(text.encode()).digest()[:20])


def _addresses(text: str) -> list[Address]:
    """Valid ones, for mail programs to show: "[PER]" <"[EMAIL]"@masked.invalid>."""
    addresses = []
    for name, bracketed, alone in _RECIPIENT.findall(text):
        if address := (bracketed or alone).strip():
            user, at, domain = address.rpartition("@")
            if not at or not re.fullmatch(r"[\w.-]+", domain, re.A):
                user, domain = address.replace("@", " at "), _NO_DOMAIN
            addresses.append(Address(name.strip(', "'), user.strip('"'), domain))
    return addresses


def _text(text: str, subtype: str) -> MIMEPart:
    part = MIMEPart(_POLICY)
    part.set_content(text, subtype=subtype, cte="quoted-printable")
    return part


def _attachment(original: Message, data: bytes, name: str, edits: Edits) -> MIMEPart:
    part = MIMEPart(_POLICY)
    stem, dot, suffix = name.rpartition(".")
    name = edits.mask(stem) + dot + suffix
    kind = re.fullmatch(r"([\w.+-]+)/([\w.+-]+)", original.get_content_type(), re.A)
    maintype, subtype = kind.groups() if kind else ("application", "octet-stream")
    if maintype == "message" and name.endswith(".eml"):
        part.set_content(email.message_from_bytes(data, policy=_POLICY), filename=name)
    else:
        charset = "utf-8" if subtype == "html" else original.get_content_charset()
        params = {"charset": charset} if charset and charset.isprintable() else {}
        part.set_content(data, maintype, subtype, filename=name, params=params)
    return part


def _rebuilt(original: Message, parts: dict[int, MIMEPart]) -> MIMEPart | None:
    if id(original) in parts or original.get_content_maintype() != "multipart":
        return parts.get(id(original))
    kept = [part for child in children(original) if (part := _rebuilt(child, parts)) is not None]
    if not kept:
        return None
    subtype = original.get_content_subtype()  # what was signed is so no longer
    container = MIMEPart(_POLICY)
    container["Content-Type"] = f"multipart/{subtype if subtype == 'alternative' else 'mixed'}"
    container.set_payload([*kept])
    # The library's own boundary is random, and the same input should give the same bytes.
    container.set_boundary("=_" + sha256(b"".join(map(bytes, kept))).hexdigest()[:32])
    return container

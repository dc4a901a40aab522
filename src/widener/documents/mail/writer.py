"""A masked message is built anew from its main headers, its bodies and its attachments."""

import email
import email.policy
import email.utils
import re
from collections.abc import Iterator, Sequence
from email.headerregistry import Address
from email.message import EmailMessage, Message, MIMEPart
from hashlib import sha256

from widener.documents.edits import Edit, Edits, Omission, apply, spread, with_strings
from widener.documents.file_names import masked_name, media_type, split_name
from widener.documents.html import writer as html
from widener.documents.mail.reader import ADDRESS_HEADERS, AS_TEXT, Mail, children, decoded
from widener.documents.pages import pictures
from widener.documents.passages import Attached, Passage
from widener.documents.whole import content, document
from widener.errors import InputError
from widener.files.source import Source

_POLICY = email.policy.default.clone(cte_type="7bit", refold_source="none")
_THREAD_HEADERS = ("Message-ID", "In-Reply-To", "References")
_OF_THE_BODY = re.compile("content-|mime-", re.I)
_KEPT_SUBTYPES = ("alternative", "related")
_RECIPIENT = re.compile(r'((?:"[^"]*"|[^"<>@;])*)<([^<>]*)>|((?:"[^"]*"|[^",;])+)')
_NO_DOMAIN = "masked.invalid"


def passages(source: Source, attached: Attached) -> Iterator[Passage]:
    return mail_passages(Mail(source, source.name, content(source), unseen=True), attached)


def rewrite(source: Source, edits: Edits) -> Iterator[bytes]:
    mail = Mail(source, source.name, content(source), unseen=True)
    yield masked(mail, edits.taker(source, strings=True)(mail.traced.text), edits)


def mail_passages(mail: Mail, attached: Attached) -> Iterator[Passage]:
    text = with_strings(mail.source, mail.traced.text, lambda edits: masked(mail, (), edits))
    yield Passage(document(mail.source, text, mail.id))
    for name in mail.attachments:
        yield from attached(mail.attached(name))


def masked(mail: Mail, own: Sequence[Edit], edits: Edits) -> bytes:
    places = spread(mail.traced, own)
    parts: dict[int, MIMEPart] = {}  # by the id of the part that each replaces
    links = {old: f"picture{i}@{_NO_DOMAIN}" for i, old in enumerate(mail.pictures, 1)}

    def link(old: str) -> str:
        return f"cid:{links[old]}" if old in links else ""

    for i, body in enumerate(mail.bodies):
        share, place = places.get(body, ()), mail.id + f"/part{i}" * (i > 1)
        parts[id(body.part)] = (
            _text(apply(body.text, share), "plain")
            if body.tree is None
            else _text(html.masked(body.tree, share, edits, mail.source, place, part=link), "html")
        )
    for i, (old, part) in enumerate(mail.pictures.items(), 1):
        data, kind = pictures.released(mail.picture(old), mail.source, f"{mail.id}#image{i}", edits)
        parts[id(part)] = MIMEPart(_POLICY)
        parts[id(part)].set_content(
            data, "image", kind, disposition="inline", cid=f"<{links[old]}>"
        )
    for name, part in mail.attachments.items():
        source = mail.attached(name)
        try:
            parts[id(part)] = _attachment(mail, source, name, edits)
        except InputError as error:
            edits.omissions.append(Omission.of("attachment", source.name, error))
    if edits.viewer:
        return b""
    message = EmailMessage(_POLICY)
    texts: dict[str, list[str]] = {}  # there may be only one header of each name
    for header in mail.headers:
        texts.setdefault(header.name, []).append(
            decoded(apply(header.text, places.get(header, ())))
        )
    for name, own_texts in texts.items():
        text = ", ".join(own_texts)
        if name in ADDRESS_HEADERS and (addresses := _addresses(text)):
            message.set_raw(name, ",\n ".join(addresses))  # the library folds some lists wrongly
        elif name == "Subject" or (name == "Date" and _is_date(text, mail)):
            message[name] = AS_TEXT(name, text)
    for name in _THREAD_HEADERS:  # ids name hosts and accounts; their digests keep the threads
        if ids := re.findall(r"<[^<>]*>", mail.message.get(name, "")):
            digests = [f"<{_digest(one)}@{_NO_DOMAIN}>" for one in ids]
            message[name] = AS_TEXT(name, " ".join(digests))
    if any(name not in message and not _OF_THE_BODY.match(name) for name in mail.message):
        edits.omit(mail.id, "its other headers, or a date that was masked, left out", routine=True)
    message["MIME-Version"] = "1.0"
    top = _rebuilt(mail.message, parts) or _text("", "plain")
    for name, value in top.items():
        message[name] = value
    message.set_payload(top.get_payload())
    return message.as_bytes()


def _is_date(text: str, mail: Mail) -> bool:
    """One with a stand-in is not, though a lenient parser might make something of it."""
    try:
        email.utils.parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        return False
    return any(header.text == text for header in mail.headers)


def _digest(text: str) -> str:
    """In letters only, which no pattern takes for a number."""
    return "".join(chr(ord("a") + byte % 26) for byte in sha256(text.encode()).digest()[:20])


def _addresses(text: str) -> list[str]:
    """Valid ones, for mail programs to show: "[PER]" <"[EMAIL]"@masked.invalid>."""
    addresses = []
    for name, bracketed, alone in _RECIPIENT.findall(text):
        if address := (bracketed or alone).strip():
            user, at, domain = address.rpartition("@")
            if not at or not re.fullmatch(r"[\w-]+(?:\.[\w-]+)*", domain, re.A):
                user, domain = address.replace("@", " at "), _NO_DOMAIN
            name, user = name.strip(', "'), user.strip('"') or "-"
            if not user.isascii():  # which no header can hold as an address
                name, user = f"{name} {user}".strip(), "-"
            addresses.append(email.utils.formataddr((name, Address("", user, domain).addr_spec)))
    return addresses


def _text(text: str, subtype: str) -> MIMEPart:
    part = MIMEPart(_POLICY)
    part.set_content(text, subtype=subtype, cte="quoted-printable")
    return part


def _attachment(mail: Mail, source: Source, name: str, edits: Edits) -> MIMEPart:
    name_alone = masked_name(
        name, edits
    )  # first, so that it is tagged whatever becomes of the file
    if mail.is_card(name):  # whose lines are folded, and whose keywords look like names
        raise source.error(None, "a calendar or a contact card cannot be masked.")
    data, extension = edits.rewrite(source, edits)
    name = decoded(split_name(name_alone)[0] + extension if extension else name_alone)
    part, kind = MIMEPart(_POLICY), media_type(name)
    if name.lower().endswith(".eml"):
        part.set_content(email.message_from_bytes(data, policy=_POLICY), filename=name)
        return part
    maintype, subtype = ("application/octet-stream" if kind.startswith("m") else kind).split("/")
    charset = "utf-8" if subtype in ("html", "vtt") else source.options.encoding
    params = {"charset": charset} if charset and maintype == "text" else {}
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
    container["Content-Type"] = f"multipart/{subtype if subtype in _KEPT_SUBTYPES else 'mixed'}"
    container.set_payload([*kept])
    # The library's own boundary is random, and the same input should give the same bytes.
    container.set_boundary("=_" + sha256(b"".join(map(bytes, kept))).hexdigest()[:32])
    return container

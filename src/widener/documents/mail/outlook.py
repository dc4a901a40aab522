"""Outlook's .msg, as the e-mail that it stands for."""

import email
import email.policy
import email.utils
import re
from email.message import EmailMessage
from typing import Any

from oxmsg import Message
from oxmsg.properties import Properties
from oxmsg.storage import Storage

from widener.documents.mail.reader import AS_TEXT, decoded
from widener.documents.whole import content, damaged
from widener.errors import InputError
from widener.files.source import Source

_POLICY = email.policy.default.clone(cte_type="7bit", refold_source="none")
_RECIPIENTS = {1: "To", 2: "Cc", 3: "Bcc"}
_IDS = {"Message-ID": 0x1035, "In-Reply-To": 0x1042, "References": 0x1039}
# The numbers of properties, from [MS-OXPROPS].
_RECIPIENT_TYPE, _RECEIVED, _RTF, _SHORT_NAME, _CONTENT_ID = 0x0C15, 0x0E06, 0x1009, 0x3704, 0x3712
_SENDER_NAME, _SENDER_SMTP = 0x0C1A, 0x5D01
_INNER = "__substg1.0_3701000D"  # the storage of an attached message
_INNER_HEADER = 24  # bytes, where a message in a file of its own has 32


class _Inner(Message):  # type: ignore[misc]
    @property
    def properties(self) -> Properties:
        return Properties(self._storage, properties_header_offset=_INNER_HEADER)


def converted(source: Source, kind: str) -> bytes:
    data = content(source)
    try:
        return _as_mail(Message.load(data), source).as_bytes()
    except (InputError, MemoryError):
        raise
    except Exception as error:  # neither library has an error of its own for a bad file
        raise damaged(source, error) from None


def _as_mail(message: Any, source: Source) -> EmailMessage:
    kind, own = message.message_class.lower(), message.properties
    if kind.endswith((".smime", ".secure")) or "encrypted" in message.message_headers.get(
        "Content-Type", ""
    ):
        raise source.error(None, "the message is encrypted. Save a decrypted copy.")
    mail = EmailMessage(_POLICY)
    for name, value in _headers(message).items():
        if value:
            mail[name] = AS_TEXT(name, decoded(value))
    text, html = (one and one.rstrip("\0") for one in (message.body, message.html_body))
    mail.set_content(text or html or "", subtype="html" if html and not text else "plain")
    if text and html:
        mail.add_alternative(html, subtype="html")
    if not (text or html) and (packed := own.binary_prop_value(_RTF)):
        from compressed_rtf import decompress

        mail.add_attachment(decompress(packed), "application", "rtf", filename="message.rtf")
    storages = message._storage.iter_attachment_storages()  # it offers no attached message
    for attachment, storage in zip(message.attachments, storages, strict=True):
        _attach(mail, attachment, storage, source)
    return mail


def _headers(message: Any) -> dict[str, str | None]:
    own = message.properties
    lists: dict[str, list[str]] = {name: [] for name in _RECIPIENTS.values()}
    for one in message.recipients:
        name = _RECIPIENTS.get((one.properties.int_prop_value(_RECIPIENT_TYPE) or 1) & 3, "To")
        lists[name].append(_address(one.name, one.email_address))
    sender = own.str_prop_value(_SENDER_SMTP)
    date = message.sent_date or own.date_prop_value(_RECEIVED)
    return {
        "From": _address(own.str_prop_value(_SENDER_NAME), sender) if sender else message.sender,
        **{name: ", ".join(addresses) for name, addresses in lists.items()},
        "Date": date and email.utils.format_datetime(date),
        "Subject": message.subject,
        **{name: own.str_prop_value(number) for name, number in _IDS.items()},
    }


def _address(name: str | None, address: str) -> str:
    name = re.sub(r'["\\]', "", name or "").strip("' ")
    return f'"{name}" <{address}>' if name and name != address else address


def _attach(mail: EmailMessage, attachment: Any, storage: Storage, source: Source) -> None:
    own = attachment.properties
    name = decoded(attachment.file_name or own.str_prop_value(_SHORT_NAME) or "")
    inner = next((one for one in storage.storages if one.name == _INNER), None)
    if inner and any(one.name.startswith("__properties") for one in inner.streams):
        mail.add_attachment(_as_mail(_Inner(inner), source), filename=name or "attachment")
    elif attachment.mime_type == "multipart/signed" and attachment.file_bytes:  # the message itself
        signed = email.message_from_bytes(attachment.file_bytes, policy=_POLICY)
        mail.add_attachment(signed, filename="message")
    else:
        id = own.str_prop_value(_CONTENT_ID)
        data = attachment.file_bytes  # None for an object or a link, which is then listed
        kind = re.fullmatch(r"(image)/(\w+)", attachment.mime_type)
        mail.add_attachment(
            data or b"",
            *(kind.groups() if kind else ("application", "octet-stream")),
            filename=(name or "attachment") + ".bin" * (data is None),
            cid=id and f"<{decoded(id).strip('<>')}>",
        )

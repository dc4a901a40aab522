"""A masked mailbox: each message that can be read, masked as a single one is."""

import re
from collections.abc import Iterator

from widener.document import Document
from widener.documents.edits import Attached, Plan, Written
from widener.documents.mail import writer as eml
from widener.documents.mail.reader import Mail, messages
from widener.errors import InputError
from widener.files.source import Source

_SEPARATOR = b"From MAILER-DAEMON Thu Jan  1 00:00:00 1970\n"  # the original's names the sender
_FROM = re.compile(rb"^(?=>*From )", re.M)


def _mails(source: Source, unread: list[str]) -> Iterator[Mail]:
    for id, data in messages(source):
        try:
            yield Mail(source, id, data, unseen=True)
        except InputError as error:
            unread.append(f"{error} The message is left out.")


def texts(source: Source, attached: Attached) -> Iterator[Document]:
    for mail in _mails(source, []):
        yield from eml.mail_texts(mail, attached)


def write(source: Source, plan: Plan) -> Written:
    parts, unread = [], list[str]()
    for index, mail in enumerate(_mails(source, unread)):
        written = eml.masked(mail, plan.edits(source, mail.traced.text, index), plan)
        parts += [_SEPARATOR, _FROM.sub(b">", written.data), b"\n"]
        unread += written.unread
    return Written(b"".join(parts), unread)

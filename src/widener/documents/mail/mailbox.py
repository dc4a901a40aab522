"""A masked mailbox: each message that can be read, masked as a single one is."""

import re
from collections.abc import Iterator

from widener.documents.edits import Edits, Omission
from widener.documents.mail import writer as eml
from widener.documents.mail.reader import Mail, messages
from widener.documents.passages import Attached, Passage
from widener.errors import InputError
from widener.files.source import Source

_SEPARATOR = b"From MAILER-DAEMON Thu Jan  1 00:00:00 1970\n"  # the original's names the sender
_FROM = re.compile(rb"^(?=>*From )", re.M)


def _mails(source: Source, omissions: list[Omission]) -> Iterator[Mail]:
    for id, data in messages(source):
        try:
            yield Mail(source, id, data, unseen=True)
        except InputError as error:
            omissions.append(Omission.of("message", id, error))


def passages(source: Source, attached: Attached) -> Iterator[Passage]:
    for mail in _mails(source, []):
        yield from eml.mail_passages(mail, attached)


def rewrite(source: Source, edits: Edits) -> Iterator[bytes]:
    take = edits.taker(source, strings=True)
    for mail in _mails(source, edits.omissions):
        message = eml.masked(mail, take(mail.traced.text), edits)
        yield _SEPARATOR + _FROM.sub(b">", message) + b"\n"

"""Who wrote to whom, as a directed graph for Gephi and networkx."""

import re
from collections import Counter, defaultdict
from html import escape
from typing import TextIO

from widener.errors import printable, warn
from widener.names.records import Listing, Message

_KEYS = {
    "node": {"label": "string", "type": "string", "addresses": "string"}
    | dict.fromkeys(("mentions", "sent", "received"), "int"),
    "edge": {"weight": "double", "first": "string", "last": "string"},
}
_NOT_XML = re.compile("[\ufffe\uffff]")


def write_graphml(index: Listing, file: TextIO) -> None:
    if not index.messages:
        warn("no message with a sender and a recipient was found, so the graph is empty.")
    pairs: defaultdict[tuple[int, int], list[Message]] = defaultdict(list)
    for message in index.messages:
        for recipient in message.recipients:
            pairs[message.sender, recipient].append(message)
    sent = Counter(message.sender for message in index.messages)
    received = Counter(one for message in index.messages for one in message.recipients)

    file.write('<?xml version="1.0" encoding="UTF-8"?>\n')
    file.write('<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n')
    for owner, keys in _KEYS.items():
        for key, type in keys.items():
            file.write(f'<key id="{key}" for="{owner}" attr.name="{key}" attr.type="{type}"/>\n')
    file.write('<graph edgedefault="directed">\n')
    for i in sorted({*sent, *received}):
        name = index.names[i]
        counts = _data(mentions=len(name.mentions), sent=sent[i], received=received[i])
        data = _data(label=name.name, type=name.label, addresses=" ".join(name.addresses))
        file.write(f'<node id="n{i}">{data}{counts}</node>\n')
    for (sender, recipient), own in pairs.items():
        days = [one.date for one in own if one.date]
        data = _data(weight=len(own), first=min(days, default=""), last=max(days, default=""))
        file.write(f'<edge source="n{sender}" target="n{recipient}">{data}</edge>\n')
    file.write("</graph>\n</graphml>\n")


def _data(**values: object) -> str:
    texts = {key: _NOT_XML.sub("\ufffd", printable(str(value))) for key, value in values.items()}
    return "".join(
        f'<data key="{key}">{escape(text)}</data>' for key, text in texts.items() if text
    )

"""The search of a masked file for what it should no longer hold."""

import io
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from widener.document import Document
from widener.errors import InputError, quote
from widener.names.phrases import Spellings, squeeze, words_of
from widener.redaction.plan import Plan


def check(
    name: str, documents: Sequence[Document], plan: Plan, texts: Iterable[str], data: bytes = b""
) -> None:
    """Refuse a copy whose `texts` hold a masked name more often than the plan leaves it.

    Its bytes are searched for full names too, which no markup holds by chance.
    """
    masks = [mask for document in documents for mask in plan.masks(document)]
    masked = {(squeeze(mask.text), mask.text.islower()): mask for mask in masks}
    spellings = Spellings(words_of(mask.text) for mask in masked.values())

    def count(texts: Iterable[str]) -> Counter[tuple[str, bool]]:
        return Counter(
            (hit.phrase, text[hit.start : hit.end].islower())
            for text in (plan.stand_ins.sub("[]", text) for text in texts)
            for hit in spellings.find(text)
            if hit.whole
        )

    allowed = count(map(plan.masked, documents))
    left = [masked[one] for one in count(texts) - allowed if one in masked]
    full_names = {
        phrase: mask
        for (phrase, _), mask in masked.items()
        if mask.person
        and not mask.doubt
        and sum(len(word) > 2 for word in mask.text.split()) > 1
        and not (allowed[phrase, True] or allowed[phrase, False])
    }
    if data and full_names:
        left += [full_names[one] for one, _ in count(_markup(data)) if one in full_names]
    if left:
        raise InputError(
            f"{name}: {quote(left[0].text)} is still in the masked copy, so that is not written. "
            "Mask its text instead, with -o NAME.txt."
        )


def _markup(data: bytes) -> Iterator[str]:
    if data.startswith(b"PK\3\4"):
        with zipfile.ZipFile(io.BytesIO(data)) as package:
            for part in package.namelist():
                yield part
                if part.endswith((".xml", ".rels", ".vml")):
                    yield package.read(part).decode(errors="replace")
    elif not data.startswith(b"%PDF"):  # whose pages are pictures, and whose text has been read
        yield data.decode(errors="replace")

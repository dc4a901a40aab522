"""Facts and faults of a corpus."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from typing import Any

from widener.align import align
from widener.document import Document
from widener.files.findings import Findings
from widener.files.source import Source
from widener.formats.corpus import Corpus
from widener.segment import Segmenter
from widener.tags import SCHEMES, Scheme, SchemeEvidence, illegal_spans


def inspect(corpus: Corpus, segmenter: Segmenter) -> dict[str, Any]:
    labels: Counter[str] = Counter()
    lengths = {name: Counter[int]() for name in ("document", "sentence", "entity")}  # in words
    seen: dict[bytes, str | int | None] = {}
    files, illegal, repeated = [], [], []
    n_unannotated = n_nested = n_partial = n_off_boundary = 0
    for source in corpus.sources():
        findings, evidence, has_tags = Findings(), SchemeEvidence(), False
        # The scheme is known only at the end of the file, so faults are noted for each.
        faults: dict[Scheme, list[tuple[int | None, tuple[str, ...]]]] = {
            scheme: [] for scheme in SCHEMES
        }
        for document in _readable(corpus, source, findings):
            aligned = align(document, segmenter)
            sentences = aligned.sentences if document.sentences is None else document.sentences
            lengths["sentence"].update(len(sentence.words) for sentence in sentences)
            lengths["document"][sum(len(sentence.words) for sentence in sentences)] += 1
            lengths["entity"].update(
                stop - first for spans in aligned.spans for first, stop, _ in spans
            )
            labels.update(entity.label for entity in document.entities or ())
            n_unannotated += document.entities is None
            n_nested += len(document.nested)
            n_partial += document.partial
            n_off_boundary += len(aligned.off_boundary)
            if (digest := _digest(document)) in seen:
                repeated.append({"id": document.id, "same_as": seen[digest]})
            seen.setdefault(digest, document.id)
            for sentence in sentences:
                if tags := sentence.tags:
                    has_tags = True
                    evidence.add(tags)
                    for scheme, found in faults.items():
                        for first, stop, _ in illegal_spans(tags, scheme):
                            line = sentence.lines[first] if sentence.lines else document.line
                            found.append((line, tags[max(first - 1, 0) : stop]))
        files.append(
            {"name": source.name, **findings.facts}
            | ({"scheme": evidence.scheme} if has_tags else {})
        )
        illegal += [
            {"file": source.name, "line": line, "tags": tags}
            for line, tags in faults[evidence.scheme]
        ]
    return {
        "documents": lengths["document"].total(),
        "sentences": lengths["sentence"].total(),
        "words": sum(length * n for length, n in lengths["sentence"].items()),
        "entities": labels.total(),
        "labels": dict(labels.most_common()),
        "lengths": {name: _summary(counts) for name, counts in lengths.items() if counts},
        "unannotated": n_unannotated,
        "partial": n_partial,
        "nested": n_nested,
        "off_boundary": n_off_boundary,
        "illegal": illegal,
        "repeated": repeated,
        "files": files,
    }


def _readable(corpus: Corpus, source: Source, findings: Findings) -> Iterator[Document]:
    with corpus.forgiving(source):
        yield from corpus.documents(source, findings)


def _digest(document: Document) -> bytes:
    return hashlib.sha256(" ".join(document.text.split()).encode(errors="surrogatepass")).digest()


def _summary(counts: Counter[int]) -> dict[str, float]:
    mean = sum(length * n for length, n in counts.items()) / counts.total()
    return {"least": min(counts), "mean": round(mean, 1), "most": max(counts)}

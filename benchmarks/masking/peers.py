"""What other tools mask, with their default settings. Their answers are kept in build/."""

import hashlib
import json
import sys
from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path

from benchmarks.masking.gold import Span

_KEPT = Path(__file__).parents[2] / "build" / "peers"


def presidio(texts: Sequence[str]) -> Iterator[list[Span]]:
    import tldextract
    from presidio_analyzer import AnalyzerEngine
    from presidio_analyzer.nlp_engine import NlpEngineProvider

    tldextract.extract = tldextract.TLDExtract(suffix_list_urls=(), cache_dir=None)  # offline
    if not find_spec("en_core_web_lg"):  # Presidio would download it unasked
        sys.exit("Install spaCy's en_core_web_lg first.")
    analyzer = AnalyzerEngine(nlp_engine=NlpEngineProvider().create_engine())
    for text in texts:
        yield [(one.start, one.end) for one in analyzer.analyze(text, "en")]


def privacy_filter(texts: Sequence[str]) -> Iterator[list[Span]]:
    """Every piece whose likeliest tag is not O."""
    import torch
    from transformers import AutoModelForTokenClassification, AutoTokenizer

    name = "openai/privacy-filter"
    tokenizer = AutoTokenizer.from_pretrained(name)
    model = AutoModelForTokenClassification.from_pretrained(name, dtype=torch.float32)
    for text in texts:
        pieces = tokenizer(text, return_offsets_mapping=True, return_tensors="pt")
        spans = pieces.pop("offset_mapping")[0]
        with torch.inference_mode():
            tags = model(**pieces).logits[0].argmax(-1)
        yield [(start, end) for start, end in spans[tags != model.config.label2id["O"]].tolist()]


PEERS = {"Presidio": presidio, "openai/privacy-filter": privacy_filter}


def masks_of(peer: str, texts: Sequence[str]) -> list[list[Span]]:
    path = _KEPT / f"{hashlib.sha256(repr((peer, texts)).encode()).hexdigest()[:16]}.json"
    if not path.exists():
        _KEPT.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(list(PEERS[peer](texts))))
    return json.loads(path.read_text())

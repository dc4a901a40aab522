"""spaCy: `nlp.add_pipe("widener")`.

spaCy imports this module whenever it makes any pipeline, so it must stay light.
"""

import shutil
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import tee
from pathlib import Path
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.scorer import get_ner_prf
from spacy.tokens import Span

from widener.document import Document
from widener.options import keep_documents_apart

if TYPE_CHECKING:
    from widener.tagger import Tagger

Span.set_extension("widener_score", default=None, force=True)


class Component:
    def __init__(self, name: str, model: str | None, options: dict[str, Any]) -> None:
        keep_documents_apart(options.get("wrap"), "spaCy")
        self.name, self._model, self._options = name, model, options

    @cached_property
    def _tagger(self) -> "Tagger":
        """Loaded on first use, since `from_disk` may yet say where the model is."""
        from widener.tagger import Tagger

        return Tagger(self._model, **self._options)

    @property
    def labels(self) -> tuple[str, ...]:
        """spaCy also asks as it loads a pipeline, before `from_disk` says where the model is."""
        from widener.models.finding.lookup import is_at_hand

        return self._tagger.labels if is_at_hand(self._model) else ()

    def score(self, examples: Iterable[Any], **_: Any) -> Any:
        """For `nlp.evaluate`: the figures that spaCy's own recognizer gets."""
        return get_ner_prf(examples)

    def __getstate__(self) -> dict[str, Any]:  # for nlp.pipe(n_process=...)
        return {key: value for key, value in vars(self).items() if key != "_tagger"}

    def __call__(self, doc: Any) -> Any:
        return self._annotated(doc, self._tagger.tag(doc.text))

    def pipe(self, docs: Iterable[Any], batch_size: int = 0) -> Iterator[Any]:
        ahead, behind = tee(docs)
        for tagged, doc in zip(
            self._tagger.tag_many(doc.text for doc in ahead), behind, strict=True
        ):
            yield self._annotated(doc, tagged)

    def _annotated(self, doc: Any, tagged: Document) -> Any:
        spans: list[Any] = []
        merged: list[tuple[int, int, float, str]] = []
        for entity in tagged.entities or ():
            span = doc.char_span(entity.start, entity.end, entity.label, alignment_mode="expand")
            span._.widener_score = entity.score
            spans.append(span)
            start, best = span.start, (1.0 if entity.score is None else entity.score, entity.label)
            # doc.ents cannot overlap: two that share a token join, under the surer label.
            if merged and start < merged[-1][1]:
                start, _, score, label = merged.pop()
                best = max(best, (score, label))
            merged.append((start, span.end, *best))
        ours = [Span(doc, start, end, label) for start, end, _, label in merged]
        for span, (_, _, score, _) in zip(ours, merged, strict=True):
            span._.widener_score = score
        taken = {token.i for span in ours for token in span}
        doc.ents = ours + [
            span for span in doc.ents if taken.isdisjoint(range(span.start, span.end))
        ]
        doc.spans[self.name] = spans
        return doc

    def to_disk(self, path: str | Path, exclude: Iterable[str] = ()) -> None:
        """A model folder travels with the pipeline. Any other model goes by its name."""
        source, target = self._model and Path(self._model).expanduser(), Path(path, "model")
        if not source or source.resolve() != target.resolve():
            shutil.rmtree(target, ignore_errors=True)
            if source and any(source.glob("*config.json")):
                target.mkdir(parents=True)
                for file in filter(Path.is_file, source.iterdir()):
                    shutil.copy(file, target)

    def from_disk(self, path: str | Path, exclude: Iterable[str] = ()) -> "Component":
        if Path(path, "model").is_dir():
            self._model = str(Path(path, "model").absolute())
            vars(self).pop("_tagger", None)
        return self


def make_component(nlp: Any, name: str, model: str | None, options: dict[str, Any]) -> Component:
    language = "en" if nlp.lang == "xx" else nlp.lang
    return Component(name, model, {"language": language, **options})


Language.factory(
    "widener",
    default_config={"model": None, "options": {}},
    assigns=["doc.ents", "doc.spans", "token.ent_iob", "token.ent_type"],
    default_score_weights={"ents_f": 1.0, "ents_p": 0.0, "ents_r": 0.0, "ents_per_type": None},
    func=make_component,
)

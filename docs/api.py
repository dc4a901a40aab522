"""Writes docs/api.md from the docstrings of `widener.__all__`. Run it with `make docs`."""

import inspect
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, get_args, get_origin

import widener
from widener.flags import with_keywords

PAGE = Path(__file__).with_suffix(".md")
OPENING = """# Python reference

Everything here is imported from `widener`, and nothing else in the package is public but the
[integrations](integrations.md). `widener.__version__` is the installed release.
A record's arguments are also its attributes.
`make docs` writes this page from the docstrings.
"""
TOPICS = {
    "Tagging": "Tagger Rules Document Entity Sentence read write export",
    "Redaction": "redact_files Policy Redaction redact restore",
    "Who is who": "index Index Name Mention Message",
    "Scoring": "score Scores",
    "Training": "train TrainingCorpus TrainOptions Monitor read_plan pretrain",
    "Classification": "Classifier Classification LabelledText read_labelled train_classifier",
    "Question answering": "Answerer Answer Question read_questions train_answerer",
    "Errors and warnings": "WidenerError InputError ModelError UsageError WidenerWarning "
    "UnreadWarning",
}
# Members that only widener's own modules call.
INTERNAL = {
    *("Tagger.of", "Tagger.portable", "Tagger.reading_of", "Tagger.change", "Tagger.runtime"),
    *("Rules.from_options", "Rules.fingerprint", "Document.place", "TrainingCorpus.covers"),
    *("LabelledText.texts", "Policy.tree", "Policy.chooses", "Policy.reason"),
}


def page() -> str:
    listed = {name for names in TOPICS.values() for name in names.split()}
    if other := listed ^ set(widener.__all__):
        raise ValueError(f"TOPICS and widener.__all__ differ in {sorted(other)}")
    parts = [OPENING]
    for topic, names in TOPICS.items():
        parts.append(f"## {topic}\n")
        for name in names.split():
            parts += entries(name, getattr(widener, name))
    return "\n".join(parts)


def entries(name: str, public: Any) -> Iterator[str]:
    if inspect.isclass(public) and issubclass(public, Exception):
        parents = (one.__name__ for one in public.__bases__ if one.__name__[0] != "_")
        kinds = " and ".join(f"`{parent}`" for parent in parents) or "`Exception`"
        yield f"### `{name}`\n\n{inspect.getdoc(public)} It is a kind of {kinds}.\n"
        return
    yield entry("###", name, public)
    for owner in public.__mro__[:-1] if inspect.isclass(public) else ():
        for member, value in vars(owner).items():
            called = f"{name}.{member}"
            if member[0] == "_" or called in INTERNAL:
                continue
            if isinstance(value, property | cached_property):
                yield f"#### `{called}`\n\n{docstring(called, value)[0]}\n"
            elif inspect.isfunction(value) or isinstance(value, classmethod):
                yield entry("####", called, getattr(public, member))


def entry(level: str, name: str, public: Any) -> str:
    summary, explained = docstring(name, public)
    signature = inspect.signature(public)
    parameters = [one for one in signature.parameters.values() if one.name != "self"]
    if stale := explained.keys() - {one.name for one in parameters}:
        raise ValueError(f"{name} explains {sorted(stale)}, which it does not take")
    rows = []
    for one in parameters:
        kind, meaning = one.annotation, explained.get(one.name)
        if get_origin(kind) is Annotated:  # an option, which carries its own help
            kind, help = get_args(kind)[:2]
            meaning = with_keywords(re.sub(r"\[default: (.*)\]", r"The default is \1.", help))
        if not meaning:
            raise ValueError(f"the docstring of {name} does not explain {one.name}")
        kind = type_name(kind).replace("|", r"\|")
        rows.append(f"| `{spelling(one)}` | `{kind}` | {meaning} |\n")

    by_keyword = any(one.kind == one.KEYWORD_ONLY for one in parameters)
    call = [spelling(one) for one in parameters if one.kind < one.KEYWORD_ONLY]
    call += ["**keywords"] * by_keyword
    returns = "" if inspect.isclass(public) else f" -> {type_name(signature.return_annotation)}"
    table = "\n| argument | type | meaning |\n| --- | --- | --- |\n" + "".join(rows)
    return f"{level} `{name}`\n\n`{name}({', '.join(call)}){returns}`\n\n{summary}\n" + (
        table if rows else ""
    )


def docstring(name: str, public: Any) -> tuple[str, dict[str, str]]:
    """What it says before "Args:", and what it says of each argument."""
    text = inspect.cleandoc(public.__doc__ or "")
    if not text or text.startswith(f"{name}("):  # a dataclass makes one up
        raise ValueError(f"{name} has no docstring")
    summary, _, arguments = text.partition("\n\nArgs:\n")
    lines = (line.strip().split(": ", 1) for line in re.sub(r"\n {8}", " ", arguments).splitlines())
    return summary, {one: meaning for names, meaning in lines for one in names.split(", ")}


def spelling(parameter: inspect.Parameter) -> str:
    if inspect.isfunction(parameter.default) or repr(parameter.default) == "<factory>":
        return f"{parameter.name}=..."
    return str(parameter.replace(annotation=parameter.empty))


def type_name(kind: Any) -> str:
    """As it is written in code, however this Python prints it."""
    origin, parts = get_origin(kind), get_args(kind)
    if isinstance(kind, list):
        return f"[{', '.join(map(type_name, kind))}]"
    if origin is None:
        written = getattr(kind, "__forward_arg__", kind if isinstance(kind, str) else None)
        plain = {None: "None", type(None): "None", ...: "..."}.get(kind)
        return written or plain or kind.__name__
    if origin.__name__ == "Literal":
        return " | ".join(map(repr, parts))
    if origin.__name__ in ("Union", "UnionType"):
        return " | ".join(map(type_name, parts))
    return f"{origin.__name__}[{', '.join(map(type_name, parts))}]"


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")

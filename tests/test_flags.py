import ast
import inspect
import pickle
import re
import sys
from pathlib import Path

import pytest

import widener
from widener.errors import require
from widener.flags import with_keywords

SOURCE = Path(widener.__file__).parent
LIBREOFFICE = "documents/office/converted.py"  # whose flags are that program's
# Only the command reaches these, so their flags need no keyword.
OF_THE_COMMAND = (
    "cli/",
    "server/",
    "studies/",
    "shards",
    "integrations/ray_",
    "training/card",
    "flags",
)


@pytest.mark.parametrize(
    ("message", "in_python"),
    [
        ("Try --from eml or --from text.", "Try format='eml' or format='text'."),
        (
            "--lines is 'x'; say where with --from and --tag-column.",
            "lines is 'x'; say where with `format` and tag_column.",
        ),
        (
            "--votes goes with --method cmv-sum (see --window)",
            "votes goes with method='cmv-sum' (see window)",
        ),
        ("Give -o a folder, or --no-keep-labels.", "Give output a folder, or keep_labels=False."),
        (
            "The file's byte, not the list's: pass --resume.",
            "The file's byte, not the list's: pass resume=True.",
        ),
        ("a--b.txt, --c.txt: 'd --to e' is no tag. `widener train --base f`", None),
    ],
)
def test_flags_become_keywords_and_a_users_words_stay(message, in_python):
    assert with_keywords(message) == (in_python or message)


def test_one_fault_names_a_flag_to_the_command_and_a_keyword_to_python(cli, file):
    path = file("a.csv", "id,body\n1,Hello there\n")
    assert "Name the texts' with --text-field" in cli("convert", path, "--to", "jsonl").err
    with pytest.raises(widener.InputError, match="Name the texts' with text_field") as caught:
        list(widener.read(path))
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


def keywords():
    for name in widener.__all__:
        public = getattr(widener, name)
        for one in (
            public,
            *(member for _, member in inspect.getmembers(public, inspect.isfunction)),
        ):
            if not (inspect.isclass(one) and issubclass(one, Exception)):
                yield from inspect.signature(one).parameters


def test_every_flag_that_the_library_names_is_a_keyword_of_it():
    known, unknown = set(keywords()), set()
    for path in SOURCE.rglob("*.py"):
        if path.relative_to(SOURCE).as_posix().startswith((*OF_THE_COMMAND, LIBREOFFICE)):
            continue
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                text = re.sub("`[^`]*`?", "", node.value)
                for flag in re.findall(r"(?<![^\s(])--(?:task regress|[a-z][a-z-]+)", text):
                    if with_keywords(flag).partition("=")[0] not in known:
                        unknown.add((path.name, flag))
    assert not unknown


def test_a_missing_extra_gives_a_command_that_needs_no_clone():
    with pytest.raises(widener.WidenerError) as caught:
        require("no_such_module", "ocr", "A scan")
    assert f'{sys.executable} -m pip install "widener[ocr]"' in str(caught.value)

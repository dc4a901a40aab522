import csv
import json
import stat

import pytest

from tests import paperwork
from tests.redaction.listed import Listed
from widener import InputError, UsageError, WidenerError, WidenerWarning
from widener.case.copies.restoring import restore_file
from widener.files.atomic import sole_writer
from widener.pipeline import redact_files
from widener.redaction.stand_ins.key import Entry, Key
from widener.redaction.stand_ins.restoring import restore


@pytest.fixture
def key(tmp_path):
    entries = [
        Entry("PER", 1, ["VARNICK", "ODO VARNICK", "Odo Varnick's", "Odo Varnick"], person=True),
        Entry("PER", 12, ["Ilsa Brenmark"], person=True),
        Entry("ORG", 1, ['"Quorix", Ltd']),
    ]
    Key(entries).save(tmp_path / "key.json")
    return tmp_path / "key.json"


def test_a_later_run_knows_the_names_and_goes_on_with_the_numbers(file, key, tmp_path):
    key.chmod(0o644)
    letter = file("a.txt", "Ada Zed met Mr Varnick.")
    redact_files(letter, output=tmp_path / "b.txt", key=key, tagger=Listed("Ada Zed"))
    assert (tmp_path / "b.txt").read_text() == "[PER-13] met Mr [PER-1]."
    assert restore("[PER-13], [PER-12]", key) == "Ada Zed, Ilsa Brenmark"
    assert stat.S_IMODE(key.stat().st_mode) == 0o600
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.txt", "b.txt", "key.json"]


LETTER = "Hi Bob, this is Robert\nPenhale's file. PENHALE and Mrs Varnick agree with the Varnicks."


def masked_with(key, path):
    output = path.with_stem(f"masked {path.stem}")
    tagger = Listed(r"Robert\sPenhale", "Bob", "Varnick(?!s)")
    redact_files(path, output=output, key=key, tagger=tagger)
    return output


def test_an_unchanged_text_is_restored_to_the_letter(file, key):
    masked = masked_with(key, file("a.txt", LETTER)).read_text()
    assert masked.startswith("Hi [PER-13], this is [PER-13]'s file.")
    masked_with(key, file("b.txt", "Robert Penhale left."))
    assert restore(masked, key) == LETTER
    assert restore(f" {masked}\r\n", key) == f" {LETTER}\r\n"
    assert restore(masked.replace("Hi", "Dear"), key).startswith("Dear Robert Penhale, this")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "who,note\nRobert Penhale,\nBob,ask Bob\nPENHALE,ask Penhale\n"),
        ("a.json", '[{"who": "Robert Penhale"}, {"who": "Bob"}]'),
    ],
)
def test_cells_that_are_masked_alike_get_their_own_spellings_back(file, key, name, content):
    masked = masked_with(key, file(name, content))
    assert "Bob" not in masked.read_text()
    restore_file(str(masked), str(back := masked.with_stem("back")), key, None)
    assert back.read_text() == content


@pytest.mark.parametrize("realistic", [False, True])
def test_a_word_file_is_restored_to_the_letter_with_its_styles(file, key, tmp_path, realistic):
    runs = paperwork.run("Hi Bob, this is "), paperwork.run("Robert Penhale", "<w:b/>")
    body = paperwork.paragraph(*runs) + paperwork.paragraph(paperwork.run("Ask PENHALE."))
    given, masked, back = (
        file("a.docx", paperwork.docx(body)),
        tmp_path / "b.docx",
        tmp_path / "c.docx",
    )
    tagger = Listed("Robert Penhale", "Bob")
    redact_files(given, output=masked, key=key, tagger=tagger, realistic=realistic)
    assert "Bob" not in paperwork.text_of("b.docx", masked.read_bytes())
    restore_file(str(masked), str(back), key, None)
    assert paperwork.text_of("c.docx", back.read_bytes()) == paperwork.text_of(
        "a.docx", given.read_bytes()
    )
    assert b"<w:b/>" in paperwork.unzipped(back.read_bytes())["word/document.xml"]
    with pytest.raises(UsageError, match="comes back as a Word file"):
        restore_file(str(masked), "-", key, None)


def test_texts_that_are_masked_alike_get_the_fullest_spelling_where_they_differ(file, key):
    masked_with(key, file("a.txt", "Robert Penhale, or Bob, is Bob."))
    masked = masked_with(key, file("b.txt", "Robert Penhale, or Penhale, is Bob.")).read_text()
    assert restore(masked, key) == "Robert Penhale, or Robert Penhale, is Bob."


def test_a_key_of_format_1_keeps_its_numbers(file):
    name = {"name": "Robert Penhale", "label": "PER", "number": 7, "variants": ["Robert Penhale"]}
    key = file("old.key", json.dumps({"format": 1, "names": [name | {"person": True}]}))
    assert restore("Hi [PER-7]", key) == "Hi Robert Penhale"
    assert masked_with(key, file("a.txt", "Mr Penhale")).read_text() == "Mr [PER-7]"


def test_the_key_is_refused_in_the_output(file, tmp_path):
    (tmp_path / "link").symlink_to(tmp_path / "out")
    for key, output in [("out/key.json", "out"), ("link/k", "out"), ("k.json", "k.json")]:
        with pytest.raises(UsageError, match="cannot go with the output"):
            redact_files(file("a.txt", "Odo"), output=tmp_path / output, key=tmp_path / key)


def test_two_runs_cannot_share_a_key_at_once(file, key, tmp_path):
    with sole_writer(tmp_path, ".key.json.lock"), pytest.raises(WidenerError, match="Another run"):
        redact_files(file("a.txt", "Odo"), output=tmp_path / "out", key=key)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"format": 3, "names": []}', "Upgrade widener"),
        ('{"format": 1, "names": [{"label": "PER"}]}', "not a key"),
        ("Dear Ilsa", "not a key"),
    ],
)
def test_a_file_that_is_no_key_is_left_alone(file, tmp_path, content, message):
    key = file("key.json", content)
    with pytest.raises(InputError, match=message):
        redact_files(file("a.txt", "Odo"), output=tmp_path / "out", key=key)
    assert key.read_text() == content


@pytest.mark.parametrize(
    "written", ["[PER-1]", "PER-1", r"\[PER-1\]", "[per 1]", "[PER_1]", "【PER–1】", "[ PER - 1 ]"]
)
def test_a_stand_in_is_known_as_translators_and_models_write_it(key, written):
    assert restore(f"Zu **{written}**s PER-12.", key) == "Zu **Odo Varnick**s Ilsa Brenmark."


def test_what_the_key_lacks_stays_with_a_warning(key):
    with pytest.warns(WidenerWarning, match=r"no name for \['\[PER-2\]'\]"):
        assert restore("[PER-2], SUPER-1, per 1", key) == "[PER-2], SUPER-1, per 1"


def test_a_restored_table_or_json_is_still_one(file, key, tmp_path):
    for given in (file("a.csv", "who,n\n[ORG-1],1\n"), file("a.json", '{"who": "[ORG-1]"}')):
        restore_file(str(given), str(tmp_path / f"b{given.suffix}"), key, "utf-8")
    rows = list(csv.reader((tmp_path / "b.csv").read_text().splitlines()))
    assert rows == [["who", "n"], ['"Quorix", Ltd', "1"]]
    assert json.loads((tmp_path / "b.json").read_text()) == {"who": '"Quorix", Ltd'}


def test_restoring_never_replaces_the_key(file, key):
    with pytest.raises(WidenerError, match="also the input"):
        restore_file(str(file("a.txt", "[PER-1]")), str(key), key, "utf-8")

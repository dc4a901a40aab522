import email
import gzip
import json
import os
import sys
from email.policy import default

import openpyxl
import pytest

from tests.helpers import jsonl, parsed
from tests.paperwork import mail, workbook, xlsx
from tests.redaction.listed import Listed
from widener import InputError, UsageError, WidenerError, WidenerWarning
from widener.case.copies.folder import RECORD
from widener.documents import text as plain_text
from widener.documents.html import writer as html
from widener.pipeline import redact_files

TAGGER = Listed("Odo Varnick", "Ilsa Brenmark", "Renée Dalquist")


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*inputs, output="out", **options):
    return redact_files(*inputs, output=output, tagger=TAGGER, **options)


def tree(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != RECORD)
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


def test_a_folder_is_mirrored_under_masked_names_that_never_collide(file, tmp_path):
    file("in/varnick/1_Varnick.txt", "Odo Varnick rang 020 7946 0555.")
    file("in/brenmark/Ilsa Brenmark.md", "Ask Varnick.")
    file("in/odo.txt", "one")
    file("in/varnick.txt", "two")
    file("in/photo.gif", b"GIF89a")
    with pytest.warns(WidenerWarning, match="passed over"):
        result = run("in")
    assert tree(tmp_path / "out") == {
        "PER.txt": "one",
        "PER_2.txt": "two",
        "PER/PER.md": "Ask [PER].",
        "PER_2/1_PER.txt": "[PER] rang [PHONE].",
    }
    assert result.counts == {"PER": 2, "PHONE": 1}
    assert [line.split(":")[0] for line in result.unread] == ["in/photo.gif"]


def test_awkward_file_names_are_masked_too(file, tmp_path):
    file(os.fsdecode(b"in/Ren\xe9e.txt"), "Renée Dalquist, Odo Varnick")
    file("in/ask.varnick", "")
    file(f"in/{'x' * 250}.txt", "")
    run("in")
    assert tree(tmp_path / "out").keys() == {"PER.txt", "ask.PER", f"{'x' * 230}.txt"}


def test_several_inputs_keep_their_folders(file, tmp_path):
    run(file("a/x.txt", "1").parent, file("b/x.txt", "2").parent, file("c/x.txt", "3"))
    assert tree(tmp_path / "out") == {"a/x.txt": "1", "b/x.txt": "2", "x.txt": "3"}


def test_a_file_that_cannot_be_masked_is_left_out_and_the_others_are_not(file, tmp_path):
    file("in/a.json", '{"text": "Odo Varnick"')
    file("in/b.txt", b"Odo Varnick M\x81ller")
    file("in/c.txt", "Odo Varnick")
    with pytest.warns(WidenerWarning, match="left out"):
        assert len(run("in").failed) == 2
    assert tree(tmp_path / "out") == {"c.txt": "[PER]"}


@pytest.mark.parametrize(
    ("name", "given", "expected"),
    [
        (
            "a.csv",
            '\ufeffAll;;\r\n\r\nid;text;owner\r\nvarnick-1;"Odo Varnick; ""Odo""\nleft";odo\r\n',
            '\ufeffAll;;\r\n\r\nid;text;owner\r\n[PER]-1;"[PER]; ""[PER]""\nleft";[PER]\r\n',
        ),
        ("a.csv", "name,mail\nOdo Varnick,a@example.org", "name,mail\n[PER],[EMAIL]"),
        ("a.csv", "Odo Varnick,1\nVarnick,2,extra\n", "[PER],1\n[PER],2,extra\n"),
        ("a.csv", "who,odo_id\nOdo Varnick,1\n", "who,[PER]_id\n[PER],1\n"),
        ("a.tsv", 'who\tnote\nOdo Varnick\t5" nail\n', 'who\tnote\n[PER]\t5" nail\n'),
        (
            "a.json",
            '{\n "a": [1.50, {"who": "Ren\\u00e9e Dalquist", "card": 4111111111111111}]\n}',
            '{\n "a": [1.50, {"who": "[PER]", "card": "[CARD]"}]\n}',
        ),
        ("a.json", '{"Odo Varnick":1,"Ilsa Brenmark":2}', '{"[PER]":1,"[PER] 2":2}'),
        (
            "a.jsonl",
            '{"id":"varnick", "text":"Odo Varnick \\"é\\"", "label":[]}\r\n',
            '{"id":"[PER]", "text":"[PER] \\"é\\"", "label":[]}\r\n',
        ),
    ],
)
def test_tables_and_json_change_only_where_they_are_masked(file, tmp_path, name, given, expected):
    run(file(name, given))
    run(name, output=f"masked.{name}")
    assert (tmp_path / "out" / name).read_bytes() == expected.encode()
    assert (tmp_path / f"masked.{name}").read_bytes() == expected.encode()


def test_a_workbook_and_an_attached_table_share_the_run_s_names(file, tmp_path):
    file(
        "in/a.xlsx",
        xlsx(workbook(Clients=[["first_name", "n"], ["Winter", 1], ["Odo Varnick", 2]])),
    )
    file("in/b.eml", bytes(mail("Hope Winter", attachments=[("varnick.csv", b"who\nVarnick\n")])))
    redact_files("in", output="out", tagger=Listed("Odo Varnick", "Hope Winter"), key="key")
    rows = list(openpyxl.load_workbook("out/a.xlsx").active.values)
    assert rows == [("first_name", "n"), ("[PER-1]", 1), ("[PER-2]", 2)]
    message = email.message_from_bytes((tmp_path / "out/b.eml").read_bytes(), policy=default)
    (attached,) = message.iter_attachments()
    assert attached.get_filename() == "[PER-2].csv"
    assert attached.get_payload(decode=True).split() == [b"who", b"[PER-2]"]


def test_the_cells_of_a_row_share_their_numbers(file, tmp_path):
    run(
        file("a.csv", "text,to\nOdo Varnick met Ilsa Brenmark,Brenmark\nBrenmark,\n"), numbered=True
    )
    assert tree(tmp_path / "out") == {"a.csv": "text,to\n[PER-1] met [PER-2],[PER-2]\n[PER-1],\n"}


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
@pytest.mark.parametrize("name", ["a.txt.gz", "a.csv.gz"])
def test_encoding_and_compression_stay(file, tmp_path, name, encoding):
    run(file(name, gzip.compress("text\né Renée Dalquist".encode(encoding))), encoding=encoding)
    assert gzip.decompress((tmp_path / "out" / name).read_bytes()) == "text\né [PER]".encode(
        encoding
    )


def test_annotated_files_are_masked_by_their_own_entities_and_lose_them(file, tmp_path):
    record = {"id": "zed-1", "text": "Zed met Odo Varnick.", "label": [[0, 3, "PER"]], "by": "ZED"}
    file("in/a.jsonl", jsonl(record))
    file("in/b.txt", "Quorix left.")
    file("in/b.ann", "T1\tORG 0 6\tQuorix\n")
    file("in/c.conll", "Ada B-PER\nleft O\n")
    with pytest.warns(WidenerWarning, match=r"only known names .* the fields \['by'\]"):
        assert run("in").annotated
    written = tree(tmp_path / "out")
    assert written.keys() == {"a.jsonl", "b.txt", "c.jsonl"}
    assert parsed(written["a.jsonl"]) == [
        {"format": 1, "id": "[PER]-1", "text": "[PER] met Odo Varnick.", "meta": {"by": "[PER]"}}
    ]
    assert (written["b.txt"], parsed(written["c.jsonl"])[0]["text"]) == (
        "[ORG] left.",
        "[PER] left",
    )
    run("in/a.jsonl", output="anew.jsonl", retag=True)
    assert "Zed met [PER]." in (tmp_path / "anew.jsonl").read_text()


def test_records_have_their_ids_and_fields_masked(file, tmp_path):
    file("varnick.csv", "text,to\nOdo Varnick left,Ilsa Brenmark\n")
    run("varnick.csv", output="a.json")
    assert json.loads((tmp_path / "a.json").read_text()) == [
        {"format": 1, "id": "[PER].csv#1", "text": "[PER] left", "meta": {"to": "[PER]"}}
    ]


@pytest.mark.parametrize(
    ("inputs", "output"),
    [
        (["a.txt"], "b.pdf"),
        (["a.txt"], "b.csv"),
        (["a.txt"], "b.odt"),
        (["a.txt", "c.txt"], "b.txt"),
    ],
)
def test_an_extension_that_cannot_be_written_is_refused(file, tmp_path, inputs, output):
    with pytest.raises(UsageError, match="keeps its kind"):
        run(*(file(name, "Odo Varnick") for name in inputs), output=output)
    assert not (tmp_path / output).exists()


@pytest.mark.parametrize(
    ("given", "output"),
    [
        ("in/a.txt", "in/a.ann"),
        ("in/a.ann", "in/a.txt"),
        ("in/a.txt", "in"),
        ("in", "."),
        ("in", "linked"),
        ("-", "in/a.txt"),
        ("in/a.txt", "names.txt"),
    ],
)
def test_no_output_replaces_an_input(file, tmp_path, monkeypatch, given, output):
    text, names = file("in/a.txt", "Odo Varnick"), file("names.txt", "Ada\n")
    file("in/a.ann", "T1\tPER 0 3\tOdo\n")
    (tmp_path / "linked").mkdir()
    (tmp_path / "linked/a.txt").symlink_to(text)
    before = tree(tmp_path)
    with text.open() as stdin, pytest.raises(WidenerError, match="the input"):
        monkeypatch.setattr(sys, "stdin", stdin)
        run(given, output=output, terms={"CLIENT": names})
    assert tree(tmp_path) == before


def test_a_copy_that_still_holds_a_name_is_never_written(file, tmp_path, monkeypatch):
    monkeypatch.setattr(
        plain_text, "apply", lambda text, edits: text.replace("Odo Varnick", "[PER]")
    )
    with pytest.raises(InputError, match="'Varnick' is still in the masked copy"):
        run(file("a.txt", "Odo Varnick left. Varnick came back."))
    assert os.listdir(tmp_path) == ["a.txt"]  # noqa: PTH208


def test_a_full_name_is_looked_for_in_the_markup_too(file, monkeypatch):
    page = file("a.html", '<p id="odo_varnick">Odo Varnick left.')
    assert run(page).written
    monkeypatch.setattr(html._Writer, "_alias", lambda self, name: name)
    with pytest.raises(InputError, match="'Odo Varnick' is still in"):
        run(page)


def test_terms_and_a_file_of_kept_names(file, tmp_path):
    file("a.txt", "Odo Varnick and Mr Varnick saw Ilsa Brenmark on 1 May 1977.")
    keep = file("keep.txt", "\ufeffIlsa Brenmark\r\n\r\nAda Zed\r\n")
    with pytest.warns(WidenerWarning, match="'Ada Zed' was to be kept, but nothing was found"):
        result = run(
            "a.txt", keep=keep, terms={"CLIENT": ["odo varnick"]}, labels=["CLIENT", "PER"]
        )
    assert result.kept == {"Ilsa Brenmark": 1}
    assert tree(tmp_path / "out") == {
        "a.txt": "[CLIENT] and Mr [CLIENT] saw Ilsa Brenmark on 1 May 1977."
    }

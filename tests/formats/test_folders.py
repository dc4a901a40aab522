import os

import openpyxl
import pytest

from widener import InputError, read, read_labelled, write
from widener.errors import UnreadWarning
from widener.files.options import ReadOptions
from widener.formats.corpus import Corpus


@pytest.fixture
def folder(file):
    file("in/a.pdf", "%PDF-1.7 and no more")
    file("in/b.txt", b"M\x81ller")
    file("in/~$c.docx", "a lock")
    return file("in/d.txt", "Odo left").parent


def test_a_bad_file_is_named_and_the_others_are_read(folder):
    with pytest.warns(UnreadWarning) as caught:
        assert [d.text for d in read(folder)] == ["Odo left"]
    assert [str(one.message).removeprefix(str(folder))[:6] for one in caught] == [
        "/a.pdf",
        "/b.txt",
    ]


def test_labelled_texts_come_from_a_sheet_beside_a_bad_document(file):
    folder, book = file("in/a.pdf", "%PDF-1.7 and no more").parent, openpyxl.Workbook()
    for row in (["body", "label"], ["It rains", "weather"]):
        book.active.append(row)
    book.save(folder / "b.xlsx")
    with pytest.warns(UnreadWarning, match=r"a\.pdf"):
        (labelled,) = read_labelled(folder, text_field="body")
    assert (labelled.text, labelled.label) == ("It rains", "weather")


def test_the_exit_status_tells(folder, cli, tmp_path):
    run = cli("convert", folder, "-o", tmp_path / "out.jsonl")
    assert (run.status, "a.pdf" in run.err) == (1, True)
    assert [d.text for d in read(tmp_path / "out.jsonl")] == ["Odo left"]


@pytest.mark.filterwarnings("ignore::widener.WidenerWarning")
def test_nothing_is_written_if_no_file_can_be_read(folder, tmp_path):
    (folder / "d.txt").unlink()
    with pytest.raises(InputError, match=r"b\.txt"):
        write(read(folder), tmp_path / "out.jsonl")
    assert not (tmp_path / "out.jsonl").exists()


def test_a_corpus_that_is_named_or_needed_whole_stops_at_a_bad_file(folder):
    with pytest.raises(InputError, match=r"b\.txt"):
        list(read(folder / "d.txt", folder / "b.txt"))
    with pytest.raises(InputError, match=r"a\.pdf"):
        list(Corpus([folder], ReadOptions()).whole())


@pytest.mark.parametrize(
    "output", ["a.jsonl", "a.csv", "a.parquet", "a.html", "x" * 248 + ".jsonl"]
)
def test_odd_file_names_stop_no_run(file, tmp_path, output):
    file("in/" + os.fsdecode(b"caf\xe9.txt"), "Odo")
    file("in/" + "n" * 250 + ".txt", "Ilsa")
    for _ in range(2):  # the second time, the output is compared with the inputs
        write(read(tmp_path / "in"), tmp_path / output)
    assert [d.id.rsplit("/")[-1][:11] for d in read(tmp_path / "in")] == ["caf\\xe9.txt", "n" * 11]

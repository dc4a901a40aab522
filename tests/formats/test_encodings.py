import gzip
import os
import threading
import tracemalloc
import warnings

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests import paperwork
from tests.redaction.listed import Listed
from widener import InputError, Rules, WidenerWarning, read, redact_files
from widener.files.encodings import SAMPLE, detected

SAVED = ["utf-8", "utf-8-sig", "utf-16-le", "utf-16-be", "cp1252"]
LINE = "Ilsa Brenmark wrote to the council about the roof of number twelve again.\r\n"
pytestmark = pytest.mark.filterwarnings("ignore:.*is read as Windows-1252")


def saved(text, encoding):
    return ("\ufeff" * encoding.startswith("utf-16") + text).encode(encoding)


def texts(*paths, **options):
    return [document.text for document in read(*paths, **options)]


@pytest.mark.parametrize(
    "text", ["é", "Zoë", "“Hi”", "ÉLÈVE ÂGÉ", "£5 or £6", "charset=cp1252 Zoë"]
)
def test_a_folder_may_mix_the_ways_that_windows_saves_even_a_short_text(file, tmp_path, text):
    for encoding in SAVED:
        file(f"{encoding}.txt", saved(text, encoding))
    assert texts(tmp_path, format="text") == [text] * len(SAVED)


@given(st.text(min_size=1))
def test_utf_8_is_never_taken_for_anything_else(text):
    assert detected(text.encode()) == "utf-8"


def test_excels_unicode_text_is_a_table(file):
    table = "id\ttext\r\n1\tJosé lives in Malmö.\r\n2\tShe moved.\r\n"
    assert texts(file("a.txt", table.encode("utf-16"))) == ["José lives in Malmö.", "She moved."]


@pytest.mark.parametrize("name", ["a.txt", "a.txt.gz"])
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_big_file_streams_though_its_only_accent_is_its_last_letter(file, name, encoding):
    data = ((LINE.strip() * 100 + "\n") * 4000 + "Zoë").encode(encoding)
    path = file(name, gzip.compress(data, 1) if name.endswith(".gz") else data)
    detected(data[-3:])  # so that its imports are not counted
    tracemalloc.start()
    for document in read(path, format="text", lines="document"):
        last = document.text
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert last == "Zoë"
    assert peak < len(data) / 5


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("shift", range(5))
def test_a_sample_does_not_end_inside_a_character(file, encoding, shift):
    text = "a" * shift + "😀😀😀é is " * (SAMPLE // 8)
    assert texts(file("a.txt", saved(text, encoding)), format="text") == [text]


def piped(path, data):
    os.mkfifo(path)
    threading.Thread(target=path.write_bytes, args=[data], daemon=True).start()
    return texts(path, format="text")


@pytest.mark.parametrize("encoding", SAVED)
def test_a_pipe_is_told_by_its_start(tmp_path, encoding):
    text = "Zoë\n" + LINE * 10_000 + "Müller"
    assert piped(tmp_path / "pipe", saved(text, encoding)) == [text]


def test_what_a_pipe_shows_too_late_is_refused(tmp_path):
    with pytest.raises(InputError, match="line 10001: byte 0xEB is not utf-8"):
        piped(tmp_path / "pipe", (LINE * 10_000 + "Zoë").encode("cp1252"))


def test_only_windows_1252_is_warned_of_as_other_code_pages_look_like_it(file):
    path = file("a.txt", "Jiří Dvořák".encode("cp1250"))
    with pytest.warns(WidenerWarning, match=r"a\.txt is read as Windows-1252"):
        texts(path)
    with warnings.catch_warnings(action="error"):
        assert texts(path, encoding="cp1250") == ["Jiří Dvořák"]
        assert texts(file("b.txt", "Jiří".encode("utf-16")), file("c.txt", "Jiří")) == ["Jiří"] * 2


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Иван Петров", "cp1251"),
        ("Γιώργος Παπαδόπουλος", "cp1253"),
        ("山田太郎さんは東京にいます", "shift_jis"),
        ("Odo Varnick", "utf-16-le"),
        ("Odo Varnick", "utf-32"),
    ],
)
def test_other_encodings_have_to_be_named(file, text, encoding):
    path = file("a.txt", text.encode(encoding))
    with pytest.raises(InputError, match=r"line 1: byte 0x.. is not .* Name the file's encoding"):
        texts(path)
    assert texts(path, encoding=encoding) == [text]


@pytest.mark.parametrize("encoding", SAVED)
def test_a_term_list(file, encoding):
    path = file("clients.txt", saved("Zoë Müller\r\nOdo\r\n", encoding))
    assert Rules(terms={"CLIENT": path}) == Rules(terms={"CLIENT": ["Zoë Müller", "Odo"]})


@pytest.mark.parametrize("encoding", SAVED)
@pytest.mark.parametrize("name", ["a.txt", "a.csv"])
def test_masked_and_restored_text_keeps_its_encoding(file, tmp_path, cli, name, encoding):
    text = "text\r\nThe café of Zoë Müller\r\n"
    masked, back, key = (tmp_path / one for one in (f"masked-{name}", f"back-{name}", "key"))
    redact_files(
        file(name, saved(text, encoding)), output=masked, tagger=Listed("Zoë Müller"), key=key
    )
    assert masked.read_bytes() == saved(text.replace("Zoë Müller", "[PER-1]"), encoding)
    result = cli("restore", masked, "--key", key, "-o", back)
    assert (result.status, back.read_bytes()) == (0, saved(text, encoding))


def test_a_name_is_not_restored_into_an_encoding_that_lacks_its_letters(file, tmp_path, cli):
    key, back = tmp_path / "key", tmp_path / "back.txt"
    redact_files(file("a.txt", "Jiří Dvořák"), output="-", tagger=Listed("Jiří Dvořák"), key=key)
    reply = file("reply.txt", "The café of [PER-1]".encode("cp1252"))
    result = cli("restore", reply, "--key", key, "-o", back)
    assert (result.status, back.exists()) == (1, False)
    assert "a name has 'ř', which cp1252 lacks" in result.err


@pytest.mark.parametrize("encoding", SAVED)
def test_a_terminal_is_shown_utf_8(file, capfd, monkeypatch, encoding):
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    path = file("a.txt", saved("The café of Zoë Müller", encoding))
    redact_files(path, output="-", tagger=Listed("Zoë Müller"))
    assert capfd.readouterr().out == "The café of [PER]"


@pytest.mark.parametrize(
    ("markup", "encoding"),
    [
        ('<meta charset="iso-8859-1">', "utf-8-sig"),
        ('<meta charset="utf-16">', "utf-8"),
        ('<meta charset="nonsense">', "cp1252"),
        ('<meta http-equiv=content-type content="text/html; charset=x-mac-roman">', "mac_roman"),
        ('<?xml version="1.0" encoding="windows-1250"?>', "cp1250"),
        *(("", encoding) for encoding in SAVED),
    ],
)
def test_a_pages_mark_outranks_its_label_and_its_label_a_guess(markup, encoding):
    data = saved(f"{markup}<p>Mr Ödön Várnick’s café", encoding)
    assert paperwork.text_of("a.html", data) == "Mr Ödön Várnick’s café"


@pytest.mark.parametrize(
    ("label", "encoding", "text"),
    [
        ("iso-8859-8-i", "iso-8859-8", "שלום עולם"),
        ("iso-8859-1", "cp1252", "Zoë’s"),
        ("gb2312", "gbk", "朱镕基"),
        ("utf-7", "utf-7", "Zoë"),
        ("us-ascii", "utf-8", "Zoë"),
        ("us-ascii", "cp1252", "Zoë"),
        ("unknown-8bit", "cp1252", "Zoë"),
    ],
)
def test_a_message_is_read_by_its_label(label, encoding, text):
    head = f"Subject: A\nContent-Type: text/plain; charset={label}\n\n".encode()
    assert paperwork.text_of("a.eml", head + text.encode(encoding)) == f"Subject: A\n\n{text}"

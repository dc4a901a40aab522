"""Decisions, through the routes that the page uses."""

import io
import zipfile
from base64 import b64decode, b64encode
from itertools import count

import pytest

from tests import paperwork
from tests.helpers import found, jsonl, parsed
from widener import WidenerWarning, read


class Review:
    """Does what the page's script does."""

    def __init__(self, client, **files):
        self.client, self.state, self.keys = client, {"files": [], "decisions": []}, count()
        for name, content in files.items():
            self.add(name.replace("_", "."), content)

    def ask(self, route, body):
        answer = self.client.post(f"/review/{route}", json=body)
        assert answer.status_code == 200, answer.text
        return answer.json()

    def add(self, name, content, **more):
        data = content if isinstance(content, bytes) else content.encode()
        upload = {"name": name, "data": b64encode(data).decode(), **more}
        answer = self.ask("read", upload)
        texts = [record | {"key": next(self.keys)} for record in answer["records"]]
        self.state["files"].append(upload | {"texts": texts})
        return answer["notes"]

    def spans(self):
        spans = self.ask("outcome", self.state)["spans"]
        return [span | {"key": int(key)} for key, own in spans.items() for span in own]

    def decide(self, status, *texts, **more):
        places = [[s["key"], s["start"], s["end"]] for s in self.spans() if s["text"] in texts]
        assert bool(places) == bool(texts)
        self.state["decisions"].append({"status": status, "places": places, **more})

    def download(self, route="masked"):
        answer = self.ask(route, self.state)
        self.notes, data = answer["notes"], b64decode(answer["data"])
        if answer["name"] != "masked.zip":
            return {answer["name"]: data}
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return {name: archive.read(name) for name in archive.namelist()}

    def masked(self):
        return [data.decode() for data in self.download().values()]


def test_names_spread_and_keep_their_numbers_across_files(client):
    review = Review(client, a_txt="Ilsa Brenmark sued Odo Varnick.", b_txt="Mr Varnick paid.")
    assert review.masked() == ["[PER-1] sued [PER-2].", "Mr [PER-2] paid."]
    assert [span["name"] for span in review.spans()] == ["[PER-1]", "[PER-2]", "[PER-2]"]
    review.state["numbered"] = False
    assert review.masked() == ["[PER] sued [PER].", "Mr [PER] paid."]


def test_a_decision_can_hold_for_later_files(client):
    review = Review(client, a_txt="Corwin Ashgrove heard Odo Varnick.")
    review.decide("kept", "Corwin Ashgrove", onward=1)
    review.decide("kept", "Odo Varnick")
    review.add("b.txt", "Judge Ashgrove heard Mr Varnick.")
    assert review.masked() == [
        "Corwin Ashgrove heard Odo Varnick.",
        "Judge Ashgrove heard Mr [PER-1].",
    ]


def test_an_added_name_is_masked_in_its_other_forms(client):
    review = Review(client, a_txt="Petra\nHalvorix wrote.", b_txt="Dear Ms HALVORIX, see Room 12.")
    review.decide("masked", phrase="Petra Halvorix", label="PER")
    review.decide("masked", phrase="room 12", label="LOC")
    assert review.masked() == ["[PER-1] wrote.", "Dear Ms [PER-1], see [LOC-1]."]


def test_an_addition_unmasks_nothing_and_spares_a_kept_namesake(client):
    review = Review(client, a_txt="Ilsa Brenmark met Corwin Ashgrove and Mary Ashgrove.")
    review.decide("kept", "Corwin Ashgrove")
    review.decide("masked", selection=[0, 5, 13], label="ORG")
    review.decide("masked", phrase="Mary Ashgrove", label="PER")
    assert review.masked() == ["[PER-1] met Corwin Ashgrove and [PER-2]."]


def test_a_span_is_narrowed_by_removing_it_and_adding_its_part(client):
    review = Review(client, a_txt="I Hope Winter comes.", b_txt="We Hope Winter stays.")
    review.decide("removed", "Hope Winter")
    review.decide("masked", phrase="Winter", label="PER")
    assert review.masked() == ["I Hope [PER-1] comes.", "We Hope [PER-1] stays."]


def test_filters_yield_to_a_decision(client):
    review = Review(client, a_txt="Quorix sent Odo Varnick and Ilsa Brenmark to Paris.")
    review.state |= {"least": 1, "unticked": ["LOC"]}
    assert review.masked() == ["Quorix sent Odo Varnick and [PER-1] to Paris."]
    review.decide("masked", "Quorix", "Paris")
    assert review.masked() == ["[ORG-1] sent Odo Varnick and [PER-1] to [LOC-1]."]


def test_the_corrections_are_read_by_redact_and_train(client, cli, file, base, tmp_path):
    text = "On 1 May 1977 Corwin Ashgrove sent Odo Varnick from Quorix to Velmora."
    review = Review(client, a_txt=text)
    review.state["numbered"] = False
    review.decide("kept", "Corwin Ashgrove")
    review.decide("removed", "1 May 1977")
    review.decide("masked", "Quorix", label="LOC")
    review.decide("masked", phrase="Velmora", label="LOC")
    expected = "On 1 May 1977 Corwin Ashgrove sent [PER] from [LOC] to [LOC]."
    assert review.masked() == [expected]

    path = file(*review.download("corrections").popitem())
    assert found(*read(path)) == [
        ("Corwin Ashgrove", "PER"),
        ("Odo Varnick", "PER"),
        ("Quorix", "LOC"),
        ("Velmora", "LOC"),
    ]
    assert expected in cli("redact", path).out
    assert cli("train", path, "--base", base, "--epochs", 1, "-o", tmp_path / "model").status == 0


@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("a.pdf", lambda text: paperwork.pdf(paperwork.line(72, 700, text))),
        ("a.docx", lambda text: paperwork.docx(paperwork.paragraph(paperwork.run(text)))),
        ("a.xlsx", lambda text: paperwork.xlsx(paperwork.workbook(notes=[["text"], [text]]))),
        ("a.eml", lambda text: bytes(paperwork.mail(text))),
        ("a.html", lambda text: f"<p>{text}</p>"),
        ("a.csv", lambda text: f"id,text\n1,{text}\n"),
        ("a.json", lambda text: f'[{{"note": "{text}"}}]'),
    ],
)
def test_each_kind_comes_back_as_it_was_corrected(client, file, name, make):
    review = Review(client)
    review.add(name, make("Corwin Ashgrove heard Odo Varnick and Zed Yarrow."))
    review.decide("kept", "Corwin Ashgrove")
    review.decide("masked", phrase="Zed Yarrow", label="PER")
    (copy,) = review.download().items()
    assert copy[0] == name
    texts = [one.text for one in read(file(*copy), text_field="note" if "json" in name else None)]
    assert "Corwin Ashgrove heard [PER-1] and [PER-2]." in " ".join(texts)


def test_file_names_are_reviewed_and_masked_and_stay_apart(client):
    review = Review(client)
    for _ in range(2):
        review.add("Odo Varnick.txt", "He paid.")
    assert list(review.download()) == ["PER-1.txt", "PER-1 (2).txt"]
    records = parsed(review.download("corrections")["corrections.jsonl"].decode())
    assert [record["text"] for record in records] == ["He paid."] * 2


def test_what_was_not_read_is_told_to_the_user_and_not_to_the_log(client, recwarn):
    review = Review(client)
    letter = paperwork.mail(
        "See the photo.", attachments=[("photo.jpg", paperwork.photograph("A"))]
    )
    review.add("a.eml", bytes(letter))
    review.download()
    assert "photo.jpg" in " ".join(review.notes)
    records = {"text": "Odo", "label": [[0, 3, "PER"]]}, {"text": None, "label": []}
    (note,) = review.add("b.jsonl", jsonl(*records))
    assert "null text" in note
    assert not [one for one in recwarn if one.category is WidenerWarning]


def test_a_table_is_read_by_its_columns_as_redact_reads_it(client):
    review = Review(client, a_csv="Surname,Tenancy no,Paris\nYarrow,T4471,open\nOkoro,T4472,shut\n")
    assert review.masked() == [
        "Surname,Tenancy no,Paris\n[PER-1],[ID-1],open\n[PER-2],[ID-2],shut\n"
    ]


def test_a_span_knows_its_page(client):
    pages = (paperwork.line(72, 700, text) for text in ("It was paid.", "Odo Varnick paid."))
    assert [span["page"] for span in Review(client, a_pdf=paperwork.pdf(*pages)).spans()] == [2]


def test_another_encoding_comes_back_in_it(client):
    review = Review(client)
    review.add("a.txt", "Café of Odo Varnick".encode("cp1252"), encoding="cp1252")
    assert review.download() == {"a.txt": "Café of [PER-1]".encode("cp1252")}


def test_pasted_text_is_text_whatever_it_looks_like(client):
    review = Review(client)
    review.add("a.txt", '{"said Odo Varnick', pasted=True)
    assert review.masked() == ['{"said [PER-1]']


@pytest.mark.parametrize(
    ("name", "data", "detail"),
    [("a.pdf", b"%PDF-1.4 torn", "a.pdf"), ("a.txt", b"word " * 30_000, "100,000 characters")],
    ids=["damaged", "long"],
)
def test_a_file_that_cannot_be_reviewed_is_named(client, name, data, detail):
    answer = client.post("/review/read", json={"name": name, "data": b64encode(data).decode()})
    assert answer.status_code == 422
    assert detail in answer.json()["detail"]


def test_a_file_must_be_the_one_that_was_reviewed(client):
    review = Review(client, a_txt="Odo Varnick paid.")
    review.state["files"][0]["data"] = b64encode(b"Then Odo Varnick paid.").decode()
    assert client.post("/review/masked", json=review.state).status_code == 422


@pytest.mark.parametrize("route", ["read", "outcome", "masked", "corrections"])
def test_the_key_is_needed(client, route):
    assert client.post(f"/review/{route}", headers={"Authorization": ""}).status_code == 401

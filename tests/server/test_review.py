"""Decisions, through the routes that the page uses."""

import csv
from base64 import b64encode

import pytest

from tests import paperwork
from tests.helpers import found, jsonl, parsed
from tests.server.reviewer import Review
from widener import WidenerWarning, read, train
from widener.training.tag.corpora import gathered


def test_names_spread_and_keep_their_numbers_across_files(client):
    review = Review(client, a_txt="Ilsa Brenmark sued Odo Varnick.", b_txt="Mr Varnick paid.")
    assert review.masked() == ["[PER-1] sued [PER-2].", "Mr [PER-2] paid."]
    assert [span["stand_in"] for span in review.spans()] == ["[PER-1]", "[PER-2]", "[PER-2]"]
    review.take("choose", style="labels")
    assert review.masked() == ["[PER] sued [PER].", "Mr [PER] paid."]


def test_a_decision_can_hold_for_later_files(client):
    review = Review(client, a_txt="Corwin Ashgrove heard Odo Varnick.")
    review.decide("kept", "Corwin Ashgrove")
    review.decide("kept", "Odo Varnick", everywhere=False)
    review.add("b.txt", "Judge Ashgrove heard Mr Varnick.")
    assert review.masked() == [
        "Corwin Ashgrove heard Odo Varnick.",
        "Judge Ashgrove heard Mr [PER-1].",
    ]


def test_an_added_name_is_masked_in_its_other_forms(client):
    review = Review(client, a_txt="Petra\nHalvorix wrote.", b_txt="Dear Ms HALVORIX, see Room 12.")
    review.take("mask", phrase="Petra Halvorix", label="PER")
    review.take("mask", phrase="room 12", label="LOC")
    assert review.masked() == ["[PER-1] wrote.", "Dear Ms [PER-1], see [LOC-1]."]


def test_an_addition_unmasks_nothing_and_spares_a_kept_namesake(client):
    review = Review(client, a_txt="Ilsa Brenmark met Corwin Ashgrove and Mary Ashgrove.")
    review.decide("kept", "Corwin Ashgrove")
    review.take("mask", selection=[review.place("Ilsa Brenmark")[0], 5, 13], label="ORG")
    review.take("mask", phrase="Mary Ashgrove", label="PER")
    assert review.masked() == ["[PER-1] met Corwin Ashgrove and [PER-2]."]


def test_a_span_is_narrowed_by_removing_it_and_adding_its_part(client):
    review = Review(client, a_txt="I Hope Winter comes.", b_txt="We Hope Winter stays.")
    review.decide("removed", "Hope Winter")
    review.take("mask", phrase="Winter", label="PER")
    assert review.masked() == ["I Hope [PER-1] comes.", "We Hope [PER-1] stays."]


def test_filters_yield_to_a_decision(client):
    review = Review(client, a_txt="Quorix sent Odo Varnick and Ilsa Brenmark to Paris.")
    review.take("choose", least=1, ticked={"LOC": False})
    assert review.masked() == ["Quorix sent Odo Varnick and [PER-1] to Paris."]
    review.decide("masked", "Quorix")
    review.decide("masked", "Paris")
    assert review.masked() == ["[ORG-1] sent Odo Varnick and [PER-1] to [LOC-1]."]


def test_the_corrections_are_read_by_redact_and_train(client, cli, file, base, tmp_path):
    text = "On 1 May 1977 Corwin Ashgrove sent Odo Varnick from Quorix to Velmora."
    review = Review(client, a_txt=text)
    review.take("choose", style="labels")
    review.decide("kept", "Corwin Ashgrove")
    review.decide("removed", "1 May 1977")
    review.decide("masked", "Quorix", label="LOC")
    review.take("mask", phrase="Velmora", label="LOC")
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


def test_corrections_do_not_teach_that_a_readable_find_is_no_name(client, cli, file, base):
    review = Review(client, a_txt="Odo Varnick wrote to Ofgem.")
    path = file(*review.download("corrections").popitem())
    (corpus,) = gathered(read(path), "corrections")
    assert found(*corpus.documents) == [("Odo Varnick", "PER"), ("Ofgem", "?")]
    masked = cli("redact", path).out
    assert "[PER] wrote to Ofgem." in masked and "readable" not in masked
    assert train(read(path), base=base, output=path.parent / "model")["labels"] == ["PER"]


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
    review.take("mask", phrase="Zed Yarrow", label="PER")
    (copy,) = review.download().items()
    assert copy[0] == name
    texts = [one.text for one in read(file(*copy), text_field="note" if "json" in name else None)]
    assert "Corwin Ashgrove heard [PER-1] and [PER-2]." in " ".join(texts)


def test_file_names_are_reviewed_and_masked_and_stay_apart(client):
    review = Review(client)
    for _ in range(2):
        review.add("Odo Varnick.txt", "He paid.")
    assert list(review.download()) == ["PER-1.txt", "PER-1_2.txt"]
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
    review.add("b.jsonl", jsonl(*records))
    (note,) = review.sheets()[1]["notes"]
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
    answer = Review(client).post("upload", name=name, data=b64encode(data).decode())
    assert answer.status_code == 422
    assert detail in answer.json()["detail"]


def test_a_tab_reaches_only_its_own_case(client):
    mine, other = Review(client, a_txt="Odo Varnick paid."), Review(client)
    assert other.ask("view")["files"] == []
    assert other.post("view", desk="").status_code == 410
    mine.ask("close")
    assert mine.post("view").status_code == 410


def test_a_step_that_is_sent_twice_is_taken_once(client):
    review = Review(client, a_txt="Odo Varnick left Paris.")
    review.decide("kept", "Paris")
    for _ in range(2):
        assert review.ask("step", id="same", step={"kind": "undo"}).startswith("Undone: Kept")
    assert review.masked() == ["[PER-1] left [LOC-1]."]


def test_undoing_gives_back_each_earlier_state_and_redoing_each_later_one(client):
    review = Review(client, a_txt="Odo Varnick met Zed Yarrow of Quorix. Yarrow left Paris.")
    states = [review.spans()]
    for step in (
        lambda: review.decide("kept", "Odo Varnick"),
        lambda: review.take("mask", phrase="Zed Yarrow", label="PER"),
        lambda: review.take("choose", base="direct"),
        lambda: review.take("mask", phrase="met Zed Yarrow", label="MISC"),
        lambda: review.decide("masked", "Odo Varnick", label="ORG"),
    ):
        step()
        states.append(review.spans())

    def shown(spans):
        return [span | {"name": None} for span in spans]

    for kind, expected in (("undo", states[-2::-1]), ("redo", states[1:])):
        for state in expected:
            review.take(kind)
            assert shown(review.spans()) == shown(state)


def test_masking_a_doubtful_name_takes_its_other_forms_and_reverses_nothing(client):
    review = Review(client, a_txt="Petra Halvorix wrote. Ms Halvorix sued Halvorix & Sons.")
    key = review.place("Petra Halvorix")[0]
    review.take("mask", selection=[key, 39, 47], label="ORG")
    review.decide("kept", "Halvorix")
    assert review.ask("reach", place=review.place("Petra Halvorix"))["has_other_forms"]
    review.decide("masked", "Petra Halvorix")
    assert review.masked() == ["[PER-1] wrote. Ms [PER-1] sued Halvorix & Sons."]


def test_a_settled_doubt_is_not_asked_again_in_a_later_file(client):
    review = Review(client, a_txt="Ask Quorix.")
    review.decide("removed", "Quorix")
    review.add("b.txt", "Quorix replied.")
    assert review.ask("doubt") is None
    assert review.masked() == ["Ask Quorix.", "Quorix replied."]


def test_the_policy_is_chosen_and_what_a_person_masked_outlasts_it(client):
    review = Review(client, a_txt="Odo Varnick of Quorix wrote to Ofgem in Paris.")
    assert review.masked() == ["[PER-1] of [ORG-1] wrote to Ofgem in [LOC-1]."]
    review.decide("masked", "Quorix")
    review.take("choose", base="direct")
    assert review.masked() == ["[PER-1] of [ORG-1] wrote to Ofgem in Paris."]
    review.take("choose", ticked={"AUTHORITY": True})
    assert review.masked() == ["[PER-1] of [ORG-1] wrote to [AUTHORITY-1] in Paris."]


def test_a_reason_goes_into_the_log(client):
    review = Review(client, a_txt="Odo Varnick left Paris. Varnick paid.")
    review.decide("masked", "Odo Varnick", reason="s.40(2)")
    rows = csv.DictReader(review.download("log")["log.csv"].decode("utf-8-sig").splitlines())
    assert [(row["stand_in"], row["reason"], row["decided"]) for row in rows] == [
        ("[PER-1]", "s.40(2)", "yes"),
        ("[LOC-1]", "", ""),
        ("[PER-1]", "s.40(2)", "yes"),
    ]


def test_names_are_joined_and_parted(client):
    review = Review(client, a_txt="Ilsa Brenmark, now Hope Winter, met Odo Varnick and Varnick.")
    review.take("join", place=review.place("Hope Winter"), other=review.place("Ilsa Brenmark"))
    review.take("part", place=review.place("Varnick"))
    assert review.masked() == ["[PER-1], now [PER-1], met [PER-2] and [PER-3]."]
    review.take("undo")
    assert review.masked() == ["[PER-1], now [PER-1], met [PER-2] and [PER-2]."]


def test_a_label_of_ones_own_may_be_a_kind_of_person(client):
    review = Review(client, a_txt="Zed Yarrow was seen. Mr Yarrow went home.")
    review.take("label", label="patient", parent="PER")
    review.take("mask", phrase="Zed Yarrow", label="PATIENT")
    assert review.masked() == ["[PATIENT-1] was seen. Mr [PATIENT-1] went home."]
    for label in ("<b>", "per"):
        assert review.post("step", step={"kind": "label", "label": label}).status_code == 422


def test_a_whole_column_is_masked_or_kept(client):
    review = Review(client, a_csv="Ward,Surname\nElm,Yarrow\nOak,Okoro\n")
    review.take("column", heading="Ward", label="LOC")
    review.take("column", heading="Surname", label="keep")
    assert review.masked() == ["Ward,Surname\n[LOC-1],Yarrow\n[LOC-2],Okoro\n"]


def test_a_long_table_comes_in_parts_of_whole_rows_and_is_searched(client):
    rows = "".join(f"{i},open,{'Velmora' * (i == 650)}.\n" for i in range(700))
    review = Review(client, a_csv=f"n,status,note\n{rows}")
    (hit,) = review.ask("view", sought="velmora")["hits"]
    sheet = review.ask("view", place=hit["place"])["sheet"]
    texts = [one["text"] for one in sheet["texts"] if one["column"]]
    assert (sheet["part"], sheet["parts"]) == (1, 3)
    assert texts[:3] == ["n", "status", "note"] and "Velmora." in texts and len(texts) % 3 == 0


def test_a_name_is_released_as_it_is_shown(client):
    review = Review(client, a_txt="Odo Varnick paid.")
    review.add("ovarnick2.txt", "See it.")
    assert review.sheets()[1]["released"] == "PER-1_2.txt"
    review.decide("kept", "ovarnick", everywhere=False)
    assert review.sheets()[1]["released"] == "ovarnick2.txt"
    assert list(review.download()) == ["a.txt", "ovarnick2.txt"]


def test_no_name_in_a_zip_leads_out_of_it(client):
    review = Review(client)
    for name in ("..\\..\\a.txt", "../../b.txt", "C:c.txt", ".."):
        review.add(name, "He paid.")
    assert list(review.download()) == ["a.txt", "b.txt", "C_c.txt", "file.txt"]


@pytest.mark.parametrize("order", [("saved", "letter"), ("letter", "saved")])
def test_corrections_of_the_last_release_still_open(client, order):
    text = "Corwin Ashgrove sent Zed Yarrow to Paris."
    spans = [(0, 15, "Corwin Ashgrove"), (21, 31, "Zed Yarrow")]
    entities = [{"start": a, "end": b, "label": "PER", "text": said} for a, b, said in spans]
    record = {"format": 1, "id": "a.txt", "text": text, "entities": entities}
    saved = jsonl(record | {"meta": {"reviewed": True, "kept": [[0, 15]]}})
    files = {"saved": ("corrections.jsonl", saved), "letter": ("a.txt", text)}
    review = Review(client)
    for one in order:
        review.add(*files[one])
    review.add("b.txt", "Mr Yarrow paid.")
    assert review.masked() == ["Corwin Ashgrove sent [PER-1] to Paris.", "Mr [PER-1] paid."]


def test_corrections_that_were_saved_without_a_documents_links_still_open(client):
    review = Review(client, a_html='<p>Ask <a href="https://example.org/x">Odo Varnick</a></p>')
    record = {"text": "Ask Odo Varnick", "entities": [], "meta": {"reviewed": True, "kept": []}}
    review.add("corrections.jsonl", jsonl({"format": 1} | record))
    (page,) = review.masked()
    assert "Odo Varnick" in page and "example.org" not in page


def test_saved_corrections_keep_their_doubts_and_a_masked_reference(client):
    name, text = "Roof 4471.txt", "Quorix disputes roof 4471."
    review, again = Review(client), Review(client)
    review.add(name, text)
    review.take("mask", phrase="4471", label="ID")
    (saved,) = review.download("corrections").items()
    again.take("add", files=[again.upload(name, text), again.upload(*saved)])
    assert [one["doubts"] for one in again.ask("view")["files"]] == [1]
    assert again.download() == {"Roof ID-1.txt": b"[ORG-1] disputes roof [ID-1]."}


@pytest.mark.parametrize("route", ["open", "upload", "step", "view", "download"])
def test_the_key_is_needed(client, route):
    assert client.post(f"/review/{route}", headers={"Authorization": ""}).status_code == 401

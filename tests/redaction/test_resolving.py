from dataclasses import replace

import pytest

from tests.redaction.listed import marked, masked_text
from widener.case import store
from widener.case.decide import decide
from widener.case.numbers import key_of
from widener.case.resolve import resolve
from widener.pipeline import hold, marks_of
from widener.redaction.finding.guesses import likely, trimmed
from widener.redaction.policy import Policy
from widener.redaction.stand_ins.key import Key


def masked(*texts, numbered=False, key=None, **policy):
    documents = [marked(one) if isinstance(one, str) else one for one in texts]
    return list(map(masked_text, documents, marks_of(documents, Policy(**policy), numbered, key)))


def key_after(text, key):
    with store.opened() as case:
        hold(case, [marked(text)])
        resolve(case, Policy(), key=key)
        decide(case, Policy())
        return key_of(case)


KNOWN = (
    "{Odo Varnick}, {Hope Winter}, {Will Renée O'Dalquist-Penhale}, {Don van der Molen} and "
    "{王小明} of {The Quorix Co. Ltd|ORG} met {US|LOC} and {Iran|LOC} at {County Court|ORG}."
)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ask Varnick, or ODO.", "Ask [PER], or [PER]."),
        ("Ask varnick's wife and the Varnicks.", "Ask [PER]'s wife and the [PER]."),
        ("By O. Varnick. Plan B. Varnick left.", "By [PER]. Plan B. [PER] left."),
        ("Odo\r\n  Var-\nnick, Var\u00adnick, Ｖａｒｎｉｃｋ", "[PER], [PER], [PER]"),
        ("A Varnick-\nrelated claim", "A [PER]-\nrelated claim"),
        ("See x.example/Odo_Varnick/Odo%20Varnick", "See x.example/[PER]/[PER]"),
        ("ovarnick@x hope.winter@x Ren%C3%A9e.pdf", "[PER]@x [PER]@x [PER].pdf"),
        ("Case varnick2020 and getOdoVarnick", "Case [PER]2020 and get[PER]"),
        ("Ask Renee, Penhale or Mr O’Dalquist.", "Ask [PER], [PER] or Mr [PER]."),
        ("By Van der Molen.", "By [PER]."),
        ("Winter will attend, with Will.", "[PER] will attend, with [PER]."),
        ("Ask Molen about Quorix at quorix.example.", "Ask [PER] about [ORG] at [ORG].example."),
        ("他是王小明的朋友", "他是[PER]的朋友"),
    ],
)
def test_every_other_mention_is_masked_wherever_it_stands_in_the_run(text, expected):
    assert masked(text, KNOWN)[0] == expected


@pytest.mark.parametrize(
    "text",
    [
        "I hope winter will end.",
        "Will you come? Hope to see you. Don't wait.",
        "I WILL PAY.",
        "Tell us why I ran to the county court in a van.",
        "The odometer is id a3odo7.",
    ],
)
def test_an_ordinary_word_stays(text):
    assert masked(text, KNOWN)[0] == text


def test_a_word_that_the_run_often_has_in_lower_case_is_ordinary():
    assert masked("{Ada Voller} came.", "Ein voller Tag.")[1] == "Ein [PER] Tag."
    often = "Ein voller Tag. " * 5
    assert masked("{Ada Voller} came.", often)[1] == often


def test_lower_case_is_no_evidence_in_a_text_that_has_no_capitals():
    assert masked("{ada voller} came.", "we ask voller. " * 5)[1] == "we ask [PER]. " * 5


def test_doubts_are_shown_whether_masked_or_left():
    document = marked("{Hope Winter} met {Zed|PER|0.2}. Winter left. Hope you saw it.")
    (marks,) = marks_of([document], Policy())
    doubts = [(mark.text, mark.status) for mark in marks if mark.doubt]
    assert doubts == [("Zed", "masked"), ("Winter", "masked"), ("Hope", "open")]


def test_an_unsure_name_spreads_only_as_it_was_typed():
    assert masked("{Zed Court|PER|0.2}", "Zed Court, Zed, zed court")[1] == "[PER], Zed, zed court"


def test_weak_finds_lose_their_small_words_and_join_the_name_beside_them():
    text = "{I,|PER|0.2} {Ilsa|PER|0.3} {Brenmark|PER|0.9}, of {IBAN|ORG|0.8} {the Moat|LOC|0.2}"
    document = marked(text)
    document = replace(document, entities=tuple(trimmed(document.entities, document.text)))
    assert masked(document)[0] == "I, [PER], of IBAN the [LOC]"


def test_only_chosen_labels_spread():
    texts = masked("{Odo Varnick} of {Quorix|ORG}", "{Varnick|ORG} of Quorix", labels=["PER"])
    assert texts == ["[PER] of Quorix", "[PER] of Quorix"]


def test_a_person_whom_the_model_took_for_a_company_keeps_one_number():
    text = "{Odo Varnick|PER|1} signed. {O. Varnick|PER|1} paid. {ODO VARNICK|ORG|1} and Varnick"
    assert masked(text, numbered=True) == ["[PER-1] signed. [PER-1] paid. [PER-1] and [PER-1]"]
    text = "{George Washington|PER|1} left {Washington|LOC|1}."
    assert masked(text, numbered=True) == ["[PER-1] left [LOC-1]."]


def test_a_name_keeps_its_number_in_a_link_or_an_id():
    key, text = Key(), "{Odo Varnick|PER|1}: /Odo%20Varnick ovarnick1 {Odo_Varnick|PER|1}"
    assert masked(text, key=key) == ["[PER-1]: /[PER-1] [PER-1]1 [PER-1]"]
    assert [entry.name for entry in key_after(text, key)] == ["Odo Varnick"]


def test_numbers_start_again_in_each_document_unless_a_key_shares_them():
    texts = "{Odo Varnick} met {Ilsa Brenmark}.", "Ms Brenmark left."
    assert masked(*texts, numbered=True)[1] == "Ms [PER-1] left."
    assert masked(*texts, key=Key())[1] == "Ms [PER-2] left."


def test_a_masked_text_can_be_masked_again():
    text = "[{PER|ORG}-1] met {Per Olsen}."
    assert masked(text, numbered=True) == ["[PER-1] met [PER-2]."]


@pytest.mark.parametrize("name", ["Corwin Ashgrove", "Judge Ashgrove", "ASHGROVE, Corwin"])
def test_a_kept_person_stays_in_all_spellings(name):
    texts = (
        "Judge {Corwin Ashgrove} saw {Odo}. Corwin left.",
        "{C. Ashgrove}, ASHGROVE, Judge Ashgrove",
    )
    assert masked(*texts, "Ask Corwin.", keep=[name]) == [
        "Judge Corwin Ashgrove saw [PER]. Corwin left.",
        "C. Ashgrove, ASHGROVE, Judge Ashgrove",
        "Ask [PER].",  # who may be another Corwin
    ]


def test_keeping_a_person_spares_no_namesake():
    text = "Mr {Corwin Ashgrove} saw Mrs {Mira Ashgrove}. Mrs Ashgrove left {Ashgrove Ltd|ORG}."
    assert masked(text, "Ashgrove wrote.", keep=["Corwin Ashgrove"]) == [
        "Mr Corwin Ashgrove saw Mrs [PER]. Mrs [PER] left [ORG].",
        "[PER] wrote.",
    ]


def test_a_kept_phrase_spares_what_lies_inside_it():
    text = "{Leeds|LOC} County Court is in {Leeds|LOC}."
    assert masked(text, keep=["leeds county court"]) == ["Leeds County Court is in [LOC]."]


def test_a_reviewed_document_is_final():
    meta = {"reviewed": True, "kept": [[16, 24]]}
    document = marked("{Odo Varnick} met {Ashgrove}. Varnick left.", meta=meta)
    assert masked(document)[0] == "[PER] met Ashgrove. Varnick left."


@pytest.mark.parametrize(
    "text",
    [
        "Mrs {Brenmark} and Mr {Brenmark} met {Brenmark}.",
        "{Odo Varnick} and {Tea Varnick} met {Varnick} and {O. Varnick} at {Quorix Ltd|ORG}.",
    ],
)
def test_a_run_repeated_gives_the_same_numbers(tmp_path, text):
    key_after(text, Key()).save(tmp_path / "key")
    assert masked(text, key=Key.load(tmp_path / "key")) == masked(text, key=Key())


def test_a_code_or_a_secret_that_the_model_found_in_part_is_made_whole():
    found = marked("See {DAL|ID|0.9}/1-B, /home/{odo|ID|0.9}/work, {Tern|SECRET|0.9}!4#.")
    assert [one.text for one in trimmed(found.entities, found.text)] == [
        "DAL/1-B",
        "odo",
        "Tern!4#",
    ]


def test_a_faint_guess_stands_for_a_name_or_a_direct_identifier_alone():
    found = marked("{Tern|ORG|0.15}, {34|AGE|0.15}, {clerk|JOB|0.15}, {cook|JOB|0.35}")
    assert [one.text for one in likely(found.entities, 0.1)] == ["Tern", "34", "cook"]


def test_a_long_text_is_searched_in_stretches_with_the_same_result(monkeypatch):
    text = "{Odo Varnick} left!\n\n" + "Ask Odo\nVarnick; or Varnick's son.\n\n" * 20
    whole = masked(text)
    monkeypatch.setattr("widener.names.phrases._STRETCH", 7)
    assert masked(text) == whole
    assert "Varnick" not in whole[0]


def test_the_word_that_names_a_code_is_no_job():
    found = marked("{staff|JOB|0.9} no. 48213; a {nurse|JOB|0.9} no longer")
    assert [one.text for one in trimmed(found.entities, found.text)] == ["nurse"]

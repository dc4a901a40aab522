"""What each policy masks, and what stays with a kept person."""

import pytest

import widener
from tests.redaction.listed import Listed, marked, masked_text
from widener import Entity, InputError, Policy, UsageError
from widener.pipeline import marks_of


def masked(*texts, policy="anonymous", **more):
    documents = [marked(one) if isinstance(one, str) else one for one in texts]
    return list(map(masked_text, documents, marks_of(documents, Policy(policy, **more))))


LETTER = (
    "{Odo Varnick}, born {1958|BIRTH}, a {welder|JOB} at {Quorix|ORG} and on {Tern|SHIP}, "
    "wrote to {Ofcom|AUTHORITY} on {3 May|DATE}."
)


@pytest.mark.parametrize(
    ("options", "left"),
    [
        ({}, "Ofcom"),
        ({"policy": "direct"}, "welder Quorix Ofcom May"),
        ({"policy": "direct", "mask": "JOB"}, "Quorix Ofcom May"),
        ({"policy": "direct", "parents": {"SHIP": "MISC"}}, "welder Quorix Tern Ofcom May"),
        ({"policy": "all"}, ""),
        ({"labels": ["ORG", "DATE"]}, "Varnick welder Tern"),
    ],
)
def test_each_policy_leaves_its_own_labels(options, left):
    (text,) = masked(LETTER, **options)
    words = ["Varnick", "1958", "welder", "Quorix", "Tern", "Ofcom", "May"]
    assert [word for word in words if word in text] == left.split()


def test_a_label_with_a_person_for_its_parent_is_known_by_surname():
    texts = "{Odo Varnick|PATIENT} came in.", "We saw Varnick today."
    assert masked(*texts, parents={"PATIENT": "PER"})[1] == "We saw [PATIENT] today."


def test_a_span_stays_as_public_only_where_no_other_label_is_likely():
    rival = Entity(8, 14, "ORG", "Quorix", 0.2)
    document = marked("We used {Quorix|PRODUCT|0.8} and {Excel|PRODUCT|0.99}.", nested=(rival,))
    (marks,) = marks_of([document], Policy())
    assert [(m.text, m.label, bool(m.doubt)) for m in marks] == [("Quorix", "ORG", True)]


def test_a_person_is_masked_inside_a_public_span_and_a_firm_of_another_text_is_not():
    first = "{Odo Varnick} left {Microsoft|ORG}."
    second = "See {Varnick v Crown|LAW|0.99}, on {Microsoft Teams|PRODUCT|0.99}. Ask Microsoft."
    assert masked(first, second)[1] == "See [PER] v Crown, on Microsoft Teams. Ask [ORG]."
    assert masked("{Quorix|ORG} makes {Quorix Cloud|PRODUCT|0.99}.") == ["[ORG] makes [ORG] Cloud."]


def test_a_detail_is_masked_throughout_its_own_text_and_in_no_other():
    own = "A {nurse|JOB|0.9} fell on {Monday|DATE|0.9}. The nurse is well."
    other = "Ask a nurse, Monday to Friday."
    assert masked(own, other) == ["A [JOB] fell on [DATE]. The [JOB] is well.", other]


def test_a_users_terms_are_masked_whatever_their_label(file, tmp_path):
    source, out = file("a.txt", "We sell Zephyr."), tmp_path / "out.txt"
    terms = {"PRODUCT": ["Zephyr"]}
    widener.redact_files(source, output=out, policy="direct", terms=terms, tagger=Listed("Odo"))
    assert out.read_text() == "We sell [PRODUCT]."


def test_an_unexplained_code_is_masked_in_doubt(file, tmp_path):
    source, out = file("a.txt", "Try RX4471902, or 415-555-0701is it, by Q3."), tmp_path / "out.txt"
    result = widener.redact_files(source, output=out, tagger=Listed("Odo"))
    assert out.read_text() == "Try [ID], or [PHONE]is it, by Q3."
    assert [(doubt.text, doubt.masked) for doubt in result.doubts] == [("RX4471902", True)]


HOME, PHONE, BORN = "{12 Larch Close|ADDRESS}", "{07700 900123|PHONE}", "{2 June 1958|BIRTH}"


@pytest.mark.parametrize(
    "text",
    [
        f"{{Maureen Okafor}} (born {BORN}, {PHONE}) of {HOME} complained.",
        f"Yours,\n{{Maureen Okafor}}\n{HOME}\nTel: {PHONE}",
        f"Mrs {{Okafor}} lives at {HOME}. Her phone number is {PHONE}.",
        f"My name is {{Maureen Okafor}} and I was born on {BORN}. You can ring me on {PHONE}.",
    ],
)
def test_a_kept_persons_own_values_stay(text):
    assert masked(text, keep="Maureen Okafor") == [marked(text).text]


@pytest.mark.parametrize(
    "text",
    [
        f"{{Maureen Okafor}}'s son was born on {BORN}.",
        f"The son of {{Maureen Okafor}}, born {BORN}, is well.",
        f"{{Odo Varnick}} and {{Maureen Okafor}} of {HOME} met.",
        f"{{Maureen Okafor}} saw {{Odo Varnick}} of {HOME}.",
        f"Ask {{Maureen Okafor}} to ring {PHONE}.",
        f"A woman met {{Maureen Okafor}}. She lives at {HOME}.",
        f"Dear Mrs {{Okafor}},\n\n{HOME} is empty.",
        f"{{Maureen Okafor}} was at {HOME}.",
        f"I rang {{Maureen Okafor}} from {PHONE}.",
    ],
)
def test_a_value_that_may_be_anothers_is_masked(text):
    (result,) = masked(text, keep="Maureen Okafor")
    assert "Okafor" in result
    assert not any(value in result for value in ("1958", "Larch", "900123"))


def test_a_policy_file_sets_all_of_it(cli, file, tmp_path):
    policy = file(
        "policy.toml",
        'format = 1\nbase = "direct"\nmask = ["JOB"]\nkeep = ["Ilsa Brenmark"]\n'
        'reasons = { PER = "s.40(2)" }\nparents = { PATIENT = "PER" }\n'.encode("utf-16"),
    )
    text = "{Odo Varnick|PATIENT}, a {welder|JOB} at {Quorix|ORG}, met {Ilsa Brenmark}."
    widener.write([marked(text)], source := tmp_path / "a.jsonl")
    result = cli("redact", source, "--policy", policy, "--log", tmp_path / "log.csv")
    assert "[PATIENT], a [JOB] at Quorix, met Ilsa Brenmark." in result.out
    assert "[PATIENT],input,s.40(2)" in (tmp_path / "log.csv").read_text()
    assert cli("redact", source, "--policy", policy, "-o", policy).status


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("format = 2", "Upgrade"),
        ("masks = ['JOB']", "masks"),
        ("base = 'none'", "none"),
        ("keep = 'Odo'", "keep"),
        ("parents = { PATIENT = 'PRE' }", "PATIENT"),
        ("base =", "Invalid value"),
    ],
)
def test_a_slip_in_a_policy_file_is_named(file, content, message):
    with pytest.raises(InputError, match=f"policy.toml.*{message}"):
        Policy.load(file("policy.toml", content))


def test_a_misspelt_policy_or_label_is_refused(file, tmp_path):
    with pytest.raises(UsageError, match="anonymous, direct, all or a file"):
        Policy.load("anonymus")
    policy, out = Policy(mask=["HELTH"]), tmp_path / "out"
    with pytest.raises(UsageError, match="no label HELTH"):
        widener.redact_files(file("a.txt", "Odo"), output=out, policy=policy, tagger=Listed("Odo"))

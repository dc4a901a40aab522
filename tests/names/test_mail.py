"""Who is who in mail, and who wrote to whom."""

import json
from datetime import date
from xml.etree import ElementTree

import pytest

from tests.names.marked import guessed, marked
from widener import Document, WidenerWarning, index
from widener.names.mail.dates import when
from widener.names.mail.headers import headers


def parties(text):
    """Those of its first header, each as its name and its address."""
    return [
        "|".join(text[slice(*span)] if span else "" for span in party)
        for party in headers(text)[0].parties
    ]


@pytest.mark.parametrize(
    ("recipients", "expected"),
    [
        ('"Hale, Tom" <th@q.example>, ov@q.example', ["Hale, Tom|th@q.example", "|ov@q.example"]),
        ("Hale, Tom; Varnick, Odo J;", ["Hale, Tom|", "Varnick, Odo J|"]),
        ("Hale, Tom <th@q.example>", ["Hale, Tom|th@q.example"]),
        ("van der Molen, Jan", ["van der Molen, Jan|"]),
        ("Tom Hale, Odo Varnick", ["Tom Hale|", "Odo Varnick|"]),
        ("Tom, Mary", ["Tom|", "Mary|"]),
        ("Tom Hale/LON/QX@QX, Odo \nVarnick@QX", ["Tom Hale|", "Odo \nVarnick|"]),
        ("Tom Hale [mailto:th@q.example]", ["Tom Hale|th@q.example"]),
        ("'o'hale@q.example'; Tom Hale (E-mail)", ["|o'hale@q.example", "Tom Hale|"]),
        ("undisclosed-recipients:;", []),
    ],
)
def test_the_recipients_of_a_header(recipients, expected):
    assert parties(f"To: {recipients}\nSubject: Budget\n\nHello, Ilsa") == expected


@pytest.mark.parametrize(
    "header",
    [
        "From: \tHale, Tom  \nSent:\tMonday, January 8, 2024 9:02 AM\nTo:\tOdo\nSubject:\tBudget",
        "> From: Hale, Tom\n> Date: Mon, 8 Jan 2024 09:02:00 +0100\n> To: Odo\n> Subject: Budget",
        '"Hale, Tom" on 01/08/2024 09:02:11 AM\nTo: Odo\ncc:  \nSubject: Budget',
        "Hale, Tom@QX\n01/08/2024 09:02 AM\nTo: Odo/LON/QX@QX\nSubject: Budget",
        "Von: Hale, Tom\nGesendet: 08.01.2024 09:02\nAn: Odo\nBetreff: Budget",
    ],
)
def test_the_headers_that_replies_quote(header):
    text = f"Agreed.\n\n-----Original Message-----\n{header}\n\nCan we meet?"
    (found,) = headers(text)
    assert parties(text) == ["Hale, Tom|", "Odo|"]
    assert (found.when, found.subject) == ((date(2024, 1, 8), 2), "Budget")


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("Tue, 09 Jan 24 10:15 GMT", date(2024, 1, 9)),
        ("2024-01-09T10:15:00Z", date(2024, 1, 9)),
        ("13/1/2024", date(2024, 1, 13)),
        ("9/1/2024 10:15", None),
        ("31 Feb 2024", None),
    ],
)
def test_a_day_is_never_guessed(text, day):
    assert when(text).day == day


def mail(sender, to, body="", day="9 Jan 2024 10:15", subject="Budget"):
    return marked(f"From: {sender}\n\nTo: {to}\n\nDate: {day}\n\nSubject: {subject}\n\n{body}")


def people(*documents):
    return {
        one.name: (*sorted(one.variants), *sorted(one.addresses), *one.phones)
        for one in index(documents, labels=["PER"]).names
    }


def test_an_address_that_spells_a_name_is_theirs_and_one_that_two_use_is_not():
    assert people(
        mail('"Penhale, Robert" <rp7@q.example>', "odo.varnick@q.example", "[Odo], see below."),
        mail("rp7@q.example", "ovarnick@q.example", "Yours, [Bob]"),
        mail("[Rob Penhale-Holt] <rp7@q.example>", "sales@q.example"),
    ) == {
        "Penhale, Robert": ("Penhale, Robert",),
        "Odo Varnick": ("Odo", "odo.varnick@q.example", "ovarnick@q.example"),
        "Bob": ("Bob",),
        "Rob Penhale-Holt": ("Rob Penhale-Holt",),
    }


def test_a_first_name_is_that_of_its_messages_sender():
    found = people(
        mail('"Penhale, Robert" <rp7@q.example>', "a@q.example"),
        mail("rp7@q.example", "a@q.example", "Yours, [Bob]"),
    )
    assert found == {"Penhale, Robert": ("Bob", "Penhale, Robert", "rp7@q.example")}


@pytest.mark.parametrize(
    ("address", "first", "second", "n_people"),
    [
        ("ib@q.example", "Ilsa Brenmark", "Ilsa Holtby", 1),
        ("ib@q.example", "Tobias Brenmark", "Tob Brenmark", 1),
        ("brenmarks@q.example", "Ilsa Brenmark", "Tomas Brenmark", 2),
        ("brenmarks@q.example", "Paul Brenmark", "Paula Brenmark", 2),
        ("support@q.example", "Ilsa Brenmark", "Ilsa Holtby", 2),
    ],
)
def test_an_address_joins_only_names_that_one_person_can_have(address, first, second, n_people):
    found = people(*(mail(f"[{name}] <{address}>", "a@q.example") for name in (first, second)))
    assert len(found) == n_people
    assert all((address in own) == (n_people == 1) for own in found.values())


def test_a_handle_at_another_firm_is_not_guessed():
    found = people(
        mail("[Odo Varnick] <ov@q.example>", "a@q.example"),
        mail("ovarnick@v.example", "a@q.example"),
    )
    assert found == {"Odo Varnick": ("Odo Varnick", "ov@q.example")}


def test_two_people_who_give_only_a_first_name_are_told_by_their_addresses():
    documents = [mail(f"[Odo] <{one}@q.example>", "a@q.example") for one in ("x1", "y2", "x1")]
    found = index(documents, labels=["PER"]).names
    assert [(len(one.mentions), one.addresses) for one in found] == [
        (2, ("x1@q.example",)),
        (1, ("y2@q.example",)),
    ]


def test_the_john_of_a_circular_is_not_one_of_its_recipients():
    crowd = ", ".join(f"user{i}@q.example" for i in range(12))
    (john,) = index(
        mail("a@q.example", f"{crowd}, john.hale@q.example", "Ask [John]."), labels=["PER"]
    ).names
    assert (john.name, john.addresses) == ("John", ())


@pytest.mark.parametrize(
    ("text", "is_theirs"),
    [
        ("Ring [Odo Varnick] on [020 7946 0321|PHONE].", True),
        ("Thanks,\n[Odo Varnick]\nDirector, Freight\nTel: [020 7946 0321|PHONE]", True),
        ("[Odo Varnick] rang the bank on [020 7946 0321|PHONE].", False),
        ("Ring [Ilsa Holtby] or [Odo Varnick] on [020 7946 0321|PHONE].", False),
        ("[Odo Varnick],\nTaxi: [020 7946 0321|PHONE]", False),
        ("[Odo Varnick] ([020 7946 0321|PHONE]), [Ilsa Holtby] ([020 7946 0321|PHONE])", False),
    ],
)
def test_a_phone_is_listed_under_its_one_person(text, is_theirs):
    assert ("020 7946 0321" in people(marked(text))["Odo Varnick"]) == is_theirs


def test_a_directorys_path_and_a_weekday_name_no_one():
    text = "From: [Odo Varnick]/[LON]/[QX|ORG]@[QX|ORG]\nTo: [Quorix Staff|ORG]\nSubject: Hi"
    text += "\nDate: [Mon|LOC], 8 Jan 2024"
    assert [(one.name, one.label) for one in index(guessed(text)).names] == [
        ("Odo Varnick", "PER"),
        ("Quorix Staff", "ORG"),
    ]


QUOTED = """Yes.

From: Varnick, Odo
Sent: January 10, 2024 1:15 AM
To: Hale, Tom
Subject: Budget

Well?"""
THREAD = [
    mail("odo.varnick@q.example", "tom.hale@q.example", "Well?", "9 Jan 2024 23:15"),
    mail("odo.varnick@q.example", "tom.hale@q.example", "Well?", "9 Jan 2024 23:15"),
    mail(
        "tom.hale@q.example",
        'odo.varnick@q.example, "a<&b" <x@q.example>',
        QUOTED,
        "1 Feb 2024 9:00",
    ),
    mail("odo.varnick@q.example", "tom.hale@q.example", "Again?", "2 Mar 2024 23:15"),
]


def test_a_message_counts_once_however_often_it_is_filed_or_quoted():
    found = index(THREAD)
    assert [
        (str(one.date), found.names[one.sender].name, [found.names[i].name for i in one.recipients])
        for one in found.messages
    ] == [
        ("2024-01-09", "Varnick, Odo", ["Hale, Tom"]),
        ("2024-02-01", "Hale, Tom", ["Varnick, Odo", "x@q.example"]),
        ("2024-03-02", "Varnick, Odo", ["Hale, Tom"]),
    ]


def test_a_message_that_is_only_quoted_counts():
    first, reply = index(THREAD[2]).messages
    assert THREAD[2].text[first.start : first.end].endswith("Budget\n\nWell?")
    assert THREAD[2].text[reply.start : reply.end].endswith("Yes.\n\n")


def test_a_journey_is_no_message():
    assert not index(marked("From: [Leeds|LOC]\nTo: [York|LOC]\nDate: 9 Jan 2024")).messages


def test_json_only_gains_keys():
    stored = json.loads(json.dumps(index(THREAD).to_dict()))
    by_name = {one["name"]: one for one in stored["names"]}
    address = by_name["odo.varnick@q.example"]
    assert (stored["format"], address["label"]) == (1, "EMAIL")
    assert stored["names"][address["owner"]]["addresses"] == ["odo.varnick@q.example"]
    assert address["mentions"][0]["date"] == stored["messages"][0]["date"] == "2024-01-09"


def test_graphml_has_each_pair_with_its_count_and_text_stays_text(tmp_path):
    odd = marked("From: [A&B's \x01\uffff|ORG]\nTo: tom.hale@q.example\nSubject: Hi")
    index([*THREAD, odd]).write(tmp_path / "a.graphml")
    graph = ElementTree.parse(tmp_path / "a.graphml")
    labels = {one.get("id"): one[0].text for one in graph.iterfind(".//{*}node")}
    edges = {
        (labels[one.get("source")], labels[one.get("target")]): [data.text for data in one]
        for one in graph.iterfind(".//{*}edge")
    }
    assert edges["Varnick, Odo", "Hale, Tom"] == ["2", "2024-01-09", "2024-03-02"]
    assert len(edges) == 4
    assert any(label.startswith("A&B") for label in labels.values())


def test_a_graph_with_no_message_says_so(tmp_path):
    with pytest.warns(WidenerWarning, match="graph is empty"):
        index(marked("[Odo]")).write(tmp_path / "a.graphml")


def test_a_mention_has_its_documents_date(file):
    page = file("a.html", '<meta content="2021-05-06T10:00" property="article:published_time">')
    named = marked("[Odo]").entities
    documents = [
        Document("Odo\n", "a.eml/early.txt", named),
        Document("From: a@q.example\n\nDate: 9 Jan 2024", "a.eml", ()),
        Document("Odo", "a.eml/notes.txt", named),
        Document("Odo", "record", named, meta={"Date": "2020-03-04"}),
        Document("Odo", "page", named, source=str(page)),
    ]
    days = [str(one.date) for one in index(documents).names[0].mentions]
    assert days == ["None", "2024-01-09", "2020-03-04", "2021-05-06"]


@pytest.mark.parametrize(
    "text", ["To:", "From:\nTo:\n", 'To: "<(\nFrom: ,;@\n', "\nTo: a@b.cd, ,\n,"]
)
def test_a_broken_header_names_no_one(text):
    assert {one.label for one in index(marked(text + "\nSubject:")).names} <= {"EMAIL"}

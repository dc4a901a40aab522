from string import ascii_lowercase

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.accuracy.names import halves, pairwise
from tests.names.marked import marked
from widener import Document, Entity
from widener.names.grouping import group
from widener.rules import Rules


def groups(*texts):
    """A letter for each mention's group, and a space between documents."""
    return " ".join("".join(ascii_lowercase[i] for i in own) for own in group(map(marked, texts)))


@pytest.mark.parametrize(
    "other",
    [
        "[ODO VARNICK]",
        "[odo varnick]",
        "[Odo\r\n  Varnick]",
        "[Odo Var-\nnick]",
        "[Ödo Varnick]",
        "[Odo Varnick’s]",
        "[O. Varnick]",
        "[O.T. Varnick]",
        "[Odo T. Varnick]",
        "[Varnick, Odo]",
        "[VARNICK, O.]",
        "[VARNICK Odo]",
        "[Mr Varnick]",
        "Mr. [Varnick]",
        "[Prof. Dr. Odo Varnick, Ph.D.]",
        "[Varnick]",
        "[Odo Varnick|PERSON]",
    ],
)
def test_one_person_in_a_document_and_across_two(other):
    assert groups(f"[Odo Varnick] met {other}") == "aa"
    assert groups(other, "[Odo Varnick]") == "a a"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[Mr Brenmark] [Mrs Brenmark] [Brenmark]", "abc"),
        ("Mr [Brenmark], Mrs. [Brenmark], MR [BRENMARK]", "aba"),
        ("Mr and Mrs [Brenmark], [Mr. & Mrs. Brenmark], [Mrs Brenmark]", "aab"),
        ("[Ilsa Brenmark] [Tomas Brenmark] [Mrs Brenmark] [Mr Brenmark] [Brenmark]", "ababc"),
        ("[Ilsa Brenmark] [Mr Brenmark]", "ab"),
        ("[Xel Brenmark] [Mr Brenmark] [Mrs Brenmark]", "abc"),
        ("[Xel Brenmark] [Ilsa Brenmark] [Mr Brenmark] [Mrs Brenmark]", "abab"),
        ("his wife, [Xel Brenmark]; [Mr Brenmark] [Mrs Brenmark]", "aba"),
        ("[Tomas Brenmark] [Mrs Tomas Brenmark] [Tomas]", "aba"),
        ("[Mrs Brenmark] [Miss Brenmark]", "ab"),
        ("[Ilsa Brenmark] [Ivo Brenmark] [I. Brenmark] [T. Brenmark]", "abcd"),
        ("[Odo A. Varnick] [Odo B. Varnick] [Odo Varnick] [Odo Alan Varnick]", "abca"),
        ("[Odo Varnick Jr.] [Odo Varnick Sr.] [Odo Varnick, Junior]", "aba"),
        ("[Robert Penhale] [Bob Penhale] [Roberta Penhale]", "aab"),
        ("[Jan van der Molen] [Van der Molen] [J. van der Molen]", "aaa"),
        ("[Renée Dalquist Ortega] [Dalquist Ortega] [Renée O.]", "aaa"),
        ("[Odo Varnick] [Varnick O.]", "aa"),
        ("[Tobin Harwick] [Mr Tobin]", "ab"),
        ("[Odo Varnick] met [Odo]", "aa"),
        ("[Xel van den Broek] [Ivo van der Broek] Ms [van den Broek] [Broek]", "abac"),
        ("[Odo Varnick] [Varnick.doc]", "aa"),
        ("[Tobin King] met the King. [Harwick] [Mr King]", "aba"),
        ("[Velmora] [Velmora|LOC] [VELMORA's|LOC] [Velmora Bay|LOC]", "abbc"),
        ("[Quorix Ltd.|ORG] [QUORIX LIMITED|ORG] [Quorix|ORG] [the Quorix Co., Ltd|ORG]", "aaaa"),
        ("[Quorix Ltd|ORG] [Quorix GmbH|ORG] [Quorix|ORG]", "abc"),
        ("[Quorix Freight Ltd|ORG] [Quorix|ORG]", "aa"),
        ("[Quorix Freight|ORG] [Quorix Marine|ORG] [Quorix|ORG]", "abc"),
        ("[Harwick & Penhale LLP|ORG] [Harwick and Penhale|ORG]", "aa"),
        ("[Velmora Board of Trade|ORG] [VBT|ORG] [V.B.T.|ORG] [VBX|ORG]", "aaab"),
        ("[Velmora Board of Trade|ORG] [Varnick Boat Tours|ORG] [VBT|ORG]", "abc"),
        ("[Velmora Board of Trade|ORG] [Varnick Boat Tours|ORG] ([VBT|ORG]) [VBT|ORG]", "abbb"),
        ("[Quorix Ltd|ORG] ([UK|LOC])", "ab"),
        ("[+44 20 7946 0321|PHONE] [020 7946 0321|PHONE] [020 7946 0555|PHONE]", "aab"),
        ("[BE68 5390 0754 7034|IBAN] [be68539007547034|IBAN]", "aa"),
        ("[1st of May 1977|DATE] [May 1, 1977|DATE] [1/5/1977|DATE] [5/1/1977|DATE]", "aabc"),
    ],
)
def test_inside_a_document(text, expected):
    assert groups(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('[Quorix Ltd|ORG] (the "[Supplier]") pays. The [Supplier|ORG] may', "aaa"),
        ("[Quorix Ltd|ORG], a firm in [Leeds|LOC] (“Supplier”), as [the Supplier's|ORG]", "aba"),
        ("[Odo Varnick] of [Quorix|ORG] (hereinafter called the 'Buyer'); [Buyer]", "aba"),
        ('"Lender" means [Velmora Bank plc|ORG]. The [Lender]', "aa"),
        ('[Quorix|ORG] ("Seller") and [Ilsa Brenmark] ("Buyer"): [Buyer], [Seller]', "abba"),
        ('[Quorix|ORG] and [Ilsa Brenmark] (together the "Owners"): [Owners]', "abc"),
        ('[Quorix|ORG], [LLC|ORG], a Delaware firm ( " Seller " ); [Seller|ORG]', "aba"),
        ('[Quorix|ORG] represented by Mr [Varnick] ("Seller"); [Seller]', "abc"),
        ('the deal with [Quorix|ORG] (the "Agreement"). The [Agreement|MISC]', "ab"),
        ('[Quorix|ORG] ("Seller"); [Velmora Bank|ORG] ("Seller"); [Seller|ORG]', "abc"),
    ],
)
def test_terms_that_a_contract_defines(text, expected):
    assert groups(text) == expected


def test_a_defined_term_holds_only_in_its_document():
    contract = '[{}|ORG] (the "Supplier"). The [Supplier|ORG]'
    assert groups(contract.format("Quorix"), contract.format("Velmora Bank")) == "aa bb"


def test_a_document_decides_a_surname_that_the_collection_cannot():
    texts = ("[Ilsa Brenmark] [Brenmark]", "[Tomas Brenmark] [Brenmark]", "[Brenmark]")
    assert groups(*texts, "[Mr Brenmark] [Brenmark]") == "aa bb c bb"


@pytest.mark.parametrize(
    ("full", "short"),
    [
        ("[George Penhale]", "[George]"),
        ("[Xelmira Penhale]", "[Xelmira]"),
        ("[Xelmira Penhale]", "Aunt [Xelmira]"),
        ("[Robert Penhale]", "[Bob]"),
        ("[Odo George]", "[George]"),
        ("[Odo Li]", "[Li]"),
        ("[Velmora Bank|ORG]", "[VB|ORG]"),
    ],
)
def test_a_first_name_or_two_letters_hold_only_in_their_document(full, short):
    assert groups(f"{full} {short}", short) == "aa b"


def test_a_word_that_is_someones_first_name_is_no_other_documents_surname():
    assert groups("[Odo Tobin]", "[Tobin]") == "a a"
    assert groups("[Odo Tobin]", "[Tobin Harwick]", "[Tobin]", "Mr [Tobin]") == "a b c a"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[Ilsa Morel], or Mrs [Morel]. [Morel] drank.", "aab"),
        ("Mrs [Ilsa Brenmark] wrote. [Brenmark] said so.", "aa"),
        ("[Mrs Joe] scolded [Joe]", "ab"),
        ("Miss [Jemima] wept. [Jemima] left.", "aa"),
        ("Dr [Grant] and Mrs [Grant]", "ab"),
        ("[Dr Ilsa Grant], Mrs [Grant], Dr [Grant]", "aaa"),
        ("Captain [Wentworth], Mr [Wentworth], [Capt. Wentworth]", "aba"),
        ("Major [Amberson] and [Isabel Amberson]", "ab"),
        ("old [Jolyon], young [Jolyon], [Old Jolyon], [Jolyon]", "abac"),
        ("Queen [Elizabeth] and [Elizabeth Bennet]", "ab"),
        ("[Charles II] and [Charles]", "ab"),
        ("Sir [Thomas] and [Dylan Thomas]", "ab"),
        ("[Beatrice Paul Blaine] and [Paul Blaine]", "ab"),
        ("[May Welland] came. [May] looked at Mrs. [Welland].", "aab"),
        ("[May Welland] came. [May] sat down. Mrs. [Welland] was tired.", "aaa"),
        ("[May Welland] came. [May], now Mrs [Welland], sat.", "aaa"),
        ("[Xel Archer] took his hat. [Xel Archer] said he would. Mrs [Archer] sat.", "aab"),
        ("[Xel Archer] took her hat. [Xel Archer] said she would. Mrs [Archer] sat.", "aaa"),
        ("[Jemima Pinkerton]. " + "Miss [Jemima]. Miss [Pinkerton]. " * 3, "aababab"),
    ],
)
def test_the_members_of_a_family_stay_apart(text, expected):
    assert groups(text) == expected


def test_a_listed_name_is_grouped_as_the_model_read_it():
    entities = (Entity(0, 11, "PER", "Odo Varnick", 0.9), Entity(16, 23, "PER", "Varnick", 0.9))
    rules = Rules(terms={"CLIENT": ["Odo Varnick"]})
    assert group([rules.apply(Document("Odo Varnick, Mr Varnick", entities=entities))]) == [[0, 0]]


WORDS = [
    "Mr",
    "Mrs",
    "Odo",
    "Ilsa",
    "O.",
    "Varnick",
    "V",
    "van",
    "Jr",
    "Ltd",
    ",",
    "&",
    "'s",
    "\u0301",
]
NAMES = st.builds(
    "[{}|{}]".format,
    st.lists(st.sampled_from(WORDS), min_size=1, max_size=4).map(" ".join),
    st.sampled_from(["PER", "ORG", "PHONE", "URL"]),
)


@given(st.lists(st.lists(NAMES, max_size=5).map("; ".join), max_size=5))
def test_the_order_of_documents_changes_nothing(texts):
    forwards = [i for own in group(map(marked, texts)) for i in own]
    backwards = [i for own in group(map(marked, texts[::-1]))[::-1] for i in own]
    assert len(set(zip(forwards, backwards, strict=True))) == len({*forwards}) == len({*backwards})


@pytest.mark.parametrize("half", ["tuning", "held-out"])
def test_the_people_of_novels(corpora, half):
    precision, _, f1 = pairwise(halves(corpora)[half], lambda one: group([one])[0])
    assert precision >= 0.95
    assert f1 >= 0.95

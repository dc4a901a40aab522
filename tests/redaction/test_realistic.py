"""Stand-ins that read naturally."""

import re
from datetime import date, datetime

import pytest

from tests.redaction.listed import marked
from widener import WidenerError, WidenerWarning, read, redact_files, restore, write
from widener.names.first_names import GENDERS
from widener.redaction.realistic import drawing


@pytest.fixture
def masked(tmp_path):
    def mask(text, **options):
        write([marked(text)], tmp_path / "in.jsonl")
        redact_files(
            tmp_path / "in.jsonl", output=tmp_path / "out.jsonl", realistic=True, **options
        )
        return next(read(tmp_path / "out.jsonl")).text

    return mask


def test_a_person_keeps_one_name_in_all_their_forms(masked):
    text = masked(
        "Ms {Ilsa Brenmark}, {Ilsa}, Ms {Brenmark}'s, {BRENMARK}, {I. Brenmark}, {Brenmark, Ilsa}, "
        "ilsa.brenmark@quorix.com, ibrenmark@quorix.com"
    )
    first, last, site = re.match(r"Ms (\w+) (\w+),.*@(\w+)\.example$", text).groups()
    assert text == (
        f"Ms {first} {last}, {first}, Ms {last}'s, {last.upper()}, {first[0]}. {last}, "
        f"{last}, {first}, {first.lower()}.{last.lower()}@{site}.example, "
        f"{first[0].lower()}{last.lower()}@{site}.example"
    )
    assert not re.search("(?i)ilsa|brenmark|quorix", text)


def test_a_nickname_is_the_same_person_and_a_family_shares_its_surname(masked):
    words = re.findall(r"\w+", masked("{Robert Penhale}, {Bob}, {Mary Penhale}"))
    assert words[0] == words[2] != words[3] and words[1] == words[4]


@pytest.mark.parametrize(
    ("title", "listed"), [("Mr", "first_names_male"), ("Mrs", "first_names_female")]
)
def test_a_name_fits_its_title(masked, title, listed):
    assert "zorv" not in GENDERS
    for surname in ("Adlec", "Bexim", "Corvane", "Dunmir"):
        assert masked(f"{title} {{Zorv {surname}}}").split()[1] in drawing._listed(listed)


def test_parties_and_addresses_agree_with_their_other_mentions(masked):
    text = "{Ilsa Brenmark}, {Odo Varnick}; {BRENMARK v. VARNICK}; {14 Larch Road, Leeds|ADDRESS}"
    new = masked(f"{text}; {{14 Larch Road|ADDRESS}}", patterns=False)
    assert re.fullmatch(r"(?i)\w+ (\w+), \w+ (\w+); \1 v\. \2; (\d+ \w+ Road), \w+; \3", new)


def test_no_invented_name_is_one_that_the_case_holds(masked):
    surnames = drawing._listed("last_names")
    text = masked("Mr {Varnick}: " + " ".join(surnames).lower(), patterns=False)
    assert re.match(r"Mr (\w+):", text)[1] not in [*surnames, "Varnick"]


@pytest.mark.parametrize(
    ("text", "form"),
    [
        ("{07911 123456|PHONE}", r"07700 900\d{3}"),
        ("{+44 (0)20 7123 4567|PHONE}", r"\+44 \(0\)20 7946 0\d{3}"),
        ("{(212) 736-5000 x12|PHONE}", r"\(\d{3}\) 555-01\d\d x\d\d"),
        ("{+49 30 901820|PHONE}", r"\+49 \d\d \d{6}"),
        ("{81.2.69.160|IP}", r"(192\.0\.2|198\.51\.100|203\.0\.113)\.\d+"),
        ("{https://www.quorix.com/staff/odo|URL}", r"https://www\.\w+\.example/\w+"),
        ("{GB29 NWBK 6016 1331 9268 19|IBAN}", r"GB00 [A-Z]{4}( \d{4}){3} \d\d"),
        ("{4111-1111-1111-1111|CARD}", r"0\d{3}(-\d{4}){3}"),
        ("{HT/2291-b|ID}", r"[A-Z]{2}/\d{4}-[a-z]"),
        ("{12 Larch Close, Leeds LS6 2QT|ADDRESS}", r"\d\d \w+ Close, \w+ Q[A-Z]\d \d[A-Z]{2}"),
        ("{Quorix Holdings Ltd|ORG} ({Quorix|ORG})", r"(\w+) Holdings Ltd \(\1\)"),
        ("{Northern Shipping Council|ORG} ({NSC|ORG})", r"(\w)\w+ Council \(\1[A-Z]C\)"),
        ("{Leeds|LOC}", r"[A-Z][a-z]+"),
        (
            "{asthma|HEALTH}, {hunter2|SECRET}, {last Easter|DATE}",
            r"\[HEALTH-1], \[SECRET-1], \[DATE-1]",
        ),
    ],
)
def test_a_value_keeps_its_form_or_else_its_label(masked, text, form):
    new = masked(text, patterns=False)
    assert re.fullmatch(form, new) and new != marked(text).text
    assert not re.search("(?i)quorix|odo|larch|leeds|shipping", new)


def test_dates_move_together_and_keep_their_forms(masked):
    said = ["Friday 3 May 2024", "2024-05-13", "23/05/2024", "02/06/24", "June 12, 2024", "22 Jun"]
    forms = ["%A %d %B %Y", "%Y-%m-%d", "%d/%m/%Y", "%d/%m/%y", "%B %d, %Y"]
    *new, last = masked("; ".join(f"{{{one}|DATE}}" for one in said), patterns=False).split("; ")
    days = [datetime.strptime(*pair).date() for pair in zip(new, forms, strict=True)]
    assert [(day - days[0]).days for day in days] == [0, 10, 20, 30, 40]
    assert days[0].weekday() == 4 and (date(2024, 5, 3) - days[0]).days > 365
    fiftieth = date.fromordinal(days[0].toordinal() + 50)
    assert last.split()[0] == str(fiftieth.day) and last.split()[1] in f"{fiftieth:%B}"


def test_a_key_keeps_the_names_for_later_runs_and_restores_them(masked, tmp_path):
    text, key = "Hi {Bob}, {Robert Penhale} wrote on 3 May 2024.", tmp_path / "key"
    new = masked(text, key=key)
    first, last, day = re.match(r"Hi (\w+), \1 (\w+) wrote on (.*)\.", new).groups()
    assert masked("{Ada Zed} and Mr {Penhale}, 3 May 2024", key=key).endswith(f"Mr {last}, {day}")
    assert restore(new, key) == marked(text).text
    assert restore(f"Mr {last} ({first}), {day}", key) == "Mr Penhale (Robert), 3 May 2024"
    with pytest.warns(WidenerWarning, match="gave out earlier"):
        masked(f"{{Ada Zed}} went to {last}.", key=key)


def test_without_faker_it_says_what_to_install(masked, monkeypatch):
    monkeypatch.setattr("importlib.util.find_spec", lambda name: None)
    with pytest.raises(WidenerError, match=r"widener\[realistic\]"):
        masked("{Odo}")

"""What `redact` masks and leaves with its default model and policy, on text as people write it."""

import email
import email.policy
import json
from pathlib import Path

import openpyxl
import pytest

import widener
from widener.options import MASKING_MODEL

CASES = Path(__file__).parent / "cases"


@pytest.fixture(scope="module")
def detailed():
    return widener.Tagger(MASKING_MODEL)


@pytest.fixture
def masked(detailed, tmp_path):
    def run(name, **options):
        out = tmp_path / Path(name).name
        widener.redact_files(CASES / name, output=out, tagger=detailed, **options)
        if out.suffix == ".xlsx":
            return repr(list(openpyxl.load_workbook(out).active.values))
        if out.suffix == ".eml":
            message = email.message_from_bytes(out.read_bytes(), policy=email.policy.default)
            return message.get_body().get_content()
        return out.read_text("utf-8")

    return run


@pytest.mark.parametrize(
    ("name", "gone", "left"),
    [
        (
            "masking/grievance.txt",
            "0193|Priya|48213|34|payroll|Leeds|bipolar|pregnant|31,450|praman2|Winter|YK19"
            "|Luke|Arun|(7)|2401877|qx_demo|Dee",
            "Equality Act 2010|Article 15 of the UK GDPR|Information Commissioner's Office"
            "|Court of Appeal|Employment Tribunal|Microsoft Teams|English|within one month",
        ),
        (
            "masking/references.txt",
            "48213|Askerly|47|1976|5582931|RX|5224003318|43SP|praghun|4417|E20931|14|LM19|dazza"
            "|51.6094|2.5249",
            "His tenancy no. is|the crime ref is",
        ),
        (
            "masking/statutes.txt",
            "Okafor|1958|900123|Larch|Thornbury|TH4|April",
            "Article 8|Housing Act 1996|Housing Ombudsman",
        ),
        ("masking/phones-and-secrets.txt", "0701|0457|011|4672001|Tr0ub|dor", "His password is"),
        ("masking/birth-date-forms.txt", "Feb|84|17|1979|Oct|09|1403|Aug|91|12|1975", "twins"),
        ("masking/email-with-stray-space.txt", "gwen|tarrow|postbox|com|hbraske", "bounce"),
        ("masking/email-braces-and-domain.txt", "icalder|pz42|hoyel|fernway|Zawislak", " and "),
        ("masking/user-name-in-path.txt", "Delia|Marchbank|tobias|rosa|quintrell", "settings.json"),
        ("masking/quoted-reply-wraps.eml", "Tredgold|14|March|Road|Stenholt|0533", "housing file"),
        ("masking/escapes-in-log.txt", "Marit|marit|jonas|Renkel|0412", r"thanks,\n[|\u003c["),
        (
            "masking/eponyms.txt",
            "Pollitt|Parkinson|Lewy|Crohn|Hodgkin",
            "has [HEALTH]|Foley catheter|Babinski sign|Glasgow Coma Scale",
        ),
        ("masking/clinical-headings.txt", "[LOC]|[PER]|[ORG]", "LEFT ATRIUM|MITRAL VALVE"),
        (
            "tables/tenants.csv",
            "Church|Precious|Blessing|Summer|Will|0770|4505|9876|3192|2098|LM19|KV70|AB12|HIV",
            "Surname,Forename,Mobile,NHS number,Account number,Plate,Notes",
        ),
        ("tables/id-columns.csv", "Amber|Long|1984|5362|4155|4821", "account_number|open"),
        ("tables/id-columns.xlsx", "Hope|Page|1984|536|415|0048|5482", "Passport no.|Closed"),
        ("tables/id-keys.json", "Alma|5362|4155|5482|0048", "passport_number"),
        ("tables/number-formats.xlsx", "Varnick|9999|0147", "Client"),
    ],
)
def test_identifiers_go_and_the_rest_stays(masked, name, gone, left):
    text = masked(name)
    assert [one for one in gone.split("|") if one in text] == []
    assert [one for one in left.split("|") if one not in text] == []


def test_the_direct_policy_leaves_a_deadline_and_not_a_birth_date(masked):
    text = masked("masking/statutes.txt", policy="direct")
    assert "by 11 April 2024" in text and "(born [BIRTH]," in text


def test_a_kept_person_keeps_her_own_details(masked):
    text = masked("masking/statutes.txt", keep="Maureen Okafor", policy="direct")
    assert text == (CASES / "masking/statutes.txt").read_text("utf-8")


def test_json_inside_json_stays_valid(masked):
    inner = json.loads(json.loads(masked("masking/escapes-in-nested-json.json"))["content"])
    assert inner == {"body": "Best wishes,\n[PER]\nTel:\n[PHONE]\n", "owner": "[PER]"}


def test_a_contracts_parties_are_companies(detailed):
    text = (
        'This Agreement is between VELMORA B.V ("Consultant") and Odile Varnick S.A. ("Varnick").'
    )
    assert [entity.label for entity in detailed.tag(text).entities] == ["ORG"] * 3


def test_it_is_the_default_of_redact_and_not_of_tag(cli, file):
    note = file("note.txt", "Ilsa Brenmark, 34, is a welder. She wrote to the Court of Appeal.")
    assert cli("redact", note).out == "[PER], [AGE], is a [JOB]. She wrote to the Court of Appeal."
    assert "JOB" not in cli("tag", note).out

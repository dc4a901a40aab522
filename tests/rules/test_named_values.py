"""Values that the words before them explain. Each case marks what is found, as «value»."""

import pytest

from widener import Entity
from widener.rules import Rules, settle

CASES = {
    "ID": [
        "Grievance ref «HR/2024/0193» - (employee no. «48213»)",
        "an application (no. «48213/07») and applications nos. «131/02», «2843/05» and «59601/09»",
        "His tenancy no. is «T-5582931», his hospital number is «RX4471902»",
        "the crime ref is «5224003318» (case no. «43SP0219871»), staff no.\n  «E20931»",
        'MRN: «004471902», "accountNumber": "«12345678»", patient_id=«48213», invoice #«10442»',
        "sort code «20-11-14», account number «12345678», Tax ID «123.456.789-1»",
        "meter number «882041», and 600 pounds",
        "Her login is «praman2». username: «jsmith»; user name is «j.smith»; login «CORP\\jsmith»",
        "C:\\Users\\«Delia Marchbank»\\Documents and C:\\\\Users\\\\«tfenn»\\\\a",
        "file:///C:/Users/«tobiasfenn»/AppData and /home/«rosa.quintrell»/work",
        "reg «A123 BCD», plate «7ABC123»",
        "in case 2000 people came, the number 5000, no 1500 words, page no. 1234, No. 10",
        "Law no. 3713, Regulation (EC) No 1049/2001, error code 40413, policy 2024/25",
        'a case 14-day rule, the account 15,000, color="#330099"',
        "Login: failed; login is required; user guide; User: Hello there; handle utf8 text",
    ],
    "SECRET": [
        "Dial in with passcode «4672001». His password is «Tr0ub4dor!»",
        "her password was reset to «Winter!2024». The password for the portal is «Kq7-vane».",
        "The API key is «qx_demo_51Hx9aB3cD4eF5gH6iJ7kL8mN».",
        'PIN «4821», CVV «123», door code «4821», and the password is "«blue sky»"',
        'DB_PASSWORD=«hunter» apiKey: "«abc def»" Pwd=«abc»;Server=a\nPassword: «sunshine»',
        "token=«" + "aB3" * 200 + "».",
        "Authorization: Bearer «abc123.def456»",
        "password is required; password reset; password expires in 90 days; Password: required",
        "the password 2024 policy; password must be 8-character; Password: see below",
        "the key is 2024; pin 128; primary key: customer_id_2024; max_token=4096",
        'password: ******** password=${DB_PW} password = get_password() "password": "string"',
    ],
    "BIRTH": [
        "born on «3rd of Feb '84». He was born on «17\\06\\1979». They were born «21st Oct 09».",
        "DOB: «14031988». Her DOB is «07-Aug-91». Date of birth «12 03 1975».",
        "born in Leeds on «3 May 1970», born in «'84», Odo (b. «1976»), born on «March 5, 84»",
        "born in «1961» and «1964» respectively; born in «1961» and in 1980 moved",
        'DOB (dd/mm/yyyy): «14/03/1988», "dateOfBirth": "«1988-03-14»"',
        "I was born on «14 \n  March 1971».",
        "born 12 weeks early; born in Leeds. In 1990 he left; Born: 1500 g\nb. 2019 budget",
    ],
    "PHONE": ["ext. «4417», Extension: «3-7041»", "phone number «2125550147»"],
    "CARD": ["the card ending in «4242»"],
    "ADDRESS": ["lat=«51.6094» lon=«-2.5249»"],
}


def found(text, patterns=True):
    return [(one.label, one.text) for one in settle(Rules(patterns).find(text))[0]]


@pytest.mark.parametrize(
    ("label", "marked"), [(label, one) for label, own in CASES.items() for one in own]
)
def test_only_the_marked_values_are_found(label, marked):
    values = [part.partition("»")[0] for part in marked.split("«")[1:]]
    assert found(marked.replace("«", "").replace("»", "")) == [(label, one) for one in values]


def test_a_urls_credentials_are_no_email_address():
    assert found("postgres://odo:s3cr3t@db.example.com") == [("ID", "odo"), ("SECRET", "s3cr3t")]


def test_a_birth_date_is_a_date_to_those_who_ask_for_dates():
    text = "She was born. On 3 May 2020 we wrote: DOB 2 June 1958"
    assert found(text) == [("DATE", "3 May 2020"), ("BIRTH", "2 June 1958")]
    assert found(text, ["DATE"]) == [("DATE", "3 May 2020"), ("DATE", "2 June 1958")]
    assert found(text, ["BIRTH"]) == [("BIRTH", "2 June 1958")]
    assert len(Rules(True).find(text)) == 2


def test_a_pattern_gives_way_to_a_narrower_label():
    date = Entity(0, 10, "DATE", "3 May 1970", found_by="pattern")
    birth = Entity(0, 10, "BIRTH", "3 May 1970", 0.9, found_by="model")
    assert settle([date, birth]) == ((birth,), (date,))

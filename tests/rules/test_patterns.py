import pytest

from widener.rules import Rules, settle

FOUND = {
    "EMAIL": [
        "ilsa.brenmark@example.org",
        "Petra.Halvorix+court@mail.example.co.uk",
        "o'varnick@example.com",
        "odo.var...@example.com",
        "renée@exämple.fr",
    ],
    "URL": [
        "https://quorix.example/staff/Marta_Oldershaw?tab=1&x=2#top",
        "http://example.org/wiki/Quay_(landing)",
        "HTTP://EXAMPLE.ORG",
        "www.example.org",
        "example.co.uk/a",
        "quorix.com",
        "http://192.0.2.1:8080/a",
    ],
    "IP": ["192.0.2.17", "2001:db8::8a2e:370:7334", "::1", "::ffff:192.0.2.1", "2001:db8::"],
    "PHONE": [
        "+44 20 7946 0321",
        "+44 (0)20 7946 0321",
        "+442079460321",
        "(+49) 30 901820",
        "0044 20 7946 0321",
        "+1 (555) 010-4477",
        "+44 20\n7946 0321",
        "020 7946 0555",
        "020\u00a07946\u00a00555",
        "02079460555",
        "07700900123",
        "123-456-7890",
        "07700 900123",
        "(02) 5550 1234",
        "01 99 00 12 34",
        "081234 56789",
        "030 123456",
        "(11) 96123-4567",
        "612 34 56 78",
        "(212) 555-0147",
        "212.555.0147",
        "212 555 0147",
        "1-800-555-0199 ext. 12",
    ],
    "IBAN": [
        "GB29 NWBK 6016 1331 9268 19",
        "GB29 NWBK 6016\r\n1331 9268 19",
        "gb29nwbk60161331926819",
        "DE89370400440532013000",
        "BE68 5390 0754 7034",
        "FR14 2004 1010 0505 0001 3M02 606",
    ],
    "CARD": ["4111 1111 1111 1111", "5555-5555-5555-4444", "3782 822463 10005", "6011111111111117"],
    "ID": [
        "536-90-4399",
        "QQ 12 34 56 C",
        "AB123456C",
        "046-454-286",
        "12345678Z",
        "X1234567L",
        "RSSMRA85T10A562S",
        "131052-308T",
        "811228-9874",
        "2 55 08 14 168 025 38",
        "111.444.777-35",
        "11010519491231002X",
        "9999 4105 7058",
        "ABCPE1234F",
    ],
    "DATE": [
        "12 March 1979",
        "12 MARCH\n1979",
        "1st of May, 1977",
        "3rd day of June, 2020",
        "March 12, 1979",
        "Sept. 5 2001",
        "29 February",
        "May 2020",
        "12-14 May 2020",
        "12 may 2020",
        "03/07/1965",
        "12/31/99",
        "3.7.1965",
        "1965-07-03",
        "2024-02-29T10:15:00Z",
        "12-Mar-79",
    ],
    "ADDRESS": [
        "14 Larkspur Road",
        "14 larkspur road",
        "14 larkspur road, wendlebury wb4 7qt",
        "Rose Cottage, Mill Lane, Stenholt ST1 9ZZ",
        "14 Larkspur Road\nWendlebury WB4 7QT",
        "14 LARKSPUR ROAD,\r\nWENDLEBURY,\r\nWB4 7QT",
        "Flat 2, 88 Quarry Lane, Stenholt ST1 9ZZ",
        "7 The Larches, Stenholt ST1 9ZZ",
        "350 W. 5th Ave., Suite 210, Port Velmora, NY 10118-0110",
        "88 Quarry St NW, Velmora, Texas 77002",
        "P.O. Box 1188, Velmora, TX 77251",
        "Velmora, TX 77251",
        "Lindenstraße 12a, 10115 Berlin",
        "12 rue de la Fontaine, 75002 Paris",
        "Calle del Olmo 5, 28013 Madrid",
        "ST1 9ZZ",
    ],
}
CASES = [(label, value) for label, values in FOUND.items() for value in values]
PATTERNS = Rules(True)


def found(text):
    return [(entity.label, entity.text) for entity in settle(PATTERNS.find(text))[0]]


@pytest.mark.parametrize(("label", "value"), CASES)
def test_a_value_is_found_whole_wherever_it_stands(label, value):
    for frame in ("{}", "It is {}.", "See ({}), then", '"{}" and', "a\t{}\tb", "Note: {}\n\n12 b"):
        assert found(frame.format(value)) == [(label, value)], frame


@pytest.mark.parametrize(
    "text",
    [
        "GB29 NWBK 6016 1331 9268 18",
        "DE89 3704 0044 0532 0130 01",
        "4111 1111 1111 1112",
        "1234 5678 9012 3452",
        "000-12-3456 046-454-287 12345678A RSSMRA85T10A562T 131052-308U 811228-9875",
        "2 55 08 14 168 025 39, 111.444.777-36, 110105194912310021, 9999 4105 7059",
        "256.1.1.1, 1.2.3.4.5, version 1.2.3.4, 12:30:45, Face::add, a[::2]",
        "31 February 2020, 13/13/2020, 2023-02-29, in 1979, 2 may do, 1.2.10, won 6-4-10",
        "notes.py, the end.It was, e.g. this, and/or, @odo, a@b, Amazon.com",
        "$1,234,567.89 or 1 234 567 890, 1990-1995, 3.14159265358, ISBN 0-306-40615-2, +12.5 10",
        "order 1234567890 at 1700000000000",
        "2 hours down the road, the 1996 Supreme Court ruling",
        "won 15-7\nTobin Hill, and in March 12,000 came",
    ],
)
def test_look_alikes_are_left(text):
    assert found(text) == []


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("Call me on 555 0147 today", ["555 0147"]),
        ("Room 12 07700 900123", ["07700 900123"]),
        ("Tel: 2125550147", ["2125550147"]),
        ("passport no. X1234567, NHS number 943 476 5919", ["X1234567", "943 476 5919"]),
        ("020 7946 0555 020 7946 0999", ["020 7946 0555", "020 7946 0999"]),
        ("+44 20 7946 0321 24 hours a day", ["+44 20 7946 0321"]),
        ("212-555-0147/212-555-0148", ["212-555-0147", "212-555-0148"]),
        (
            "7,2020-01-02,212-555-0147,4111111111111111",
            ["2020-01-02", "212-555-0147", "4111111111111111"],
        ),
        ("4111 1111 1111 1111 123", ["4111 1111 1111 1111"]),
        ("BE68 5390 0754 7034 BE68 5390 0754 7034 paid", ["BE68 5390 0754 7034"] * 2),
        ("01/02/2020-03/04/2020", ["01/02/2020", "03/04/2020"]),
        ("01.02.2020 10:15", ["01.02.2020"]),
        ("'a@example.org'...b@example.org", ["a@example.org", "b@example.org"]),
        ("请联系odo@example.org或", ["odo@example.org"]),
        ("from 192.0.2.1:8080", ["192.0.2.1"]),
        ("at 14 Larkspur Road, Odo said", ["14 Larkspur Road"]),
    ],
)
def test_neighbours_decide_where_a_value_is(text, values):
    assert [value for _, value in found(text)] == values

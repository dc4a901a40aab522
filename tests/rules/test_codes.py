import pytest

from widener.rules.codes import unexplained_codes

CODES = """
    HR/2024/0193, 48213/07, 265/07, T-5582931, praman2, dazza.w.76, smith_76, pz42, AB-1234, 48213,
    48213K, 555-0147, K7QD29, HR/24/19, 2024-0193, 731 204 586, LT48 3250 0417 7261 9035
"""
ORDINARY = """
    21st, 101st, 21st-century, 1990-1995, 2019/20, 1980s, mid-2020s, FY2024, Q3-2024, 2024Q1, 10:15,
    9.30am, 9am-5pm, 12:30pm, 0900hrs, 2024-02-29T10:15:00Z, 3.14159, 12.5%, 20-25%, 100000, £31450,
    US$45000, £1.2m, 25k-30k, 48213 people, 12 500 000, 20mg, 4GB, 5km, 5mg/kg, 500mg/5ml, 120/80,
    14-day, 47-year-old, 24/7, 1920x1080, 12.3(a), 4.2.1(b)(ii), 2.1Term, s.188, v2.1.0, Q3, A4,
    B12, MP3, P45, 10-K, COVID-19, SARS-CoV-2, HbA1c, IPv6, UTF-8, SHA-256, x86_64, report_2024.pdf,
    ISO 27001, ISO/IEC 27001:2022, 2016/679, 95/46/EC, Regulation 1049/2001, 2019 2020 2021,
    1,234,567
"""


def each(listed):
    return " ".join(listed.split()).split(", ")


def found(text):
    return [text[start:end] for start, end in unexplained_codes(text)]


@pytest.mark.parametrize("code", each(CODES))
def test_a_code_is_found_whole(code):
    for frame in ("{}", "It is {}.", "See ({}), then"):
        assert found(frame.format(code)) == [code]


@pytest.mark.parametrize("figure", each(ORDINARY))
def test_an_ordinary_figure_is_left(figure):
    assert found(f"It is {figure}.") == []


def test_a_missing_space_joins_no_word_to_a_code():
    assert found("see no.48213 and AB-1234.Then") == ["48213", "AB-1234"]

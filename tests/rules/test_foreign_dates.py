import pytest

from widener import Document, Rules

RULES = Rules(["DATE", "BIRTH"])


def marked(text, *languages):
    for one in reversed(RULES.apply(Document(text), languages).entities):
        mark = "{}" if one.label == "DATE" else "<>"
        text = f"{text[: one.start]}{mark[0]}{one.text}{mark[1]}{text[one.end :]}"
    return text


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("es", "Llegó el {3 de marzo de 2021}, el {1.º de mayo} y en {enero del 2000}."),
        ("es", "Del {3 al 5 de julio}, o el {12 DE\nDICIEMBRE DE 1999}; {3-dic-2021}."),
        ("es", "Hay 3 mayores, 2 marcas y 4 mar adentro. En marzo no vino."),
        ("es", "En 2020, {marzo de 2021}. Nacida el <14 de julio de 1948>, vino el {2 de abril}."),
        ("es", "Fecha de nacimiento: <14/07/1948>"),
        ("gl", "O {3 de xaneiro de 2021}."),
        ("ca", "El {3 d'abril de 2021} i el {4 de març}."),
        ("pt", "Em {1º de março de 2021}."),
        ("fr", "Le {1er avril}, le {9 févr. 2010} et en {août 2022}. Née le <2 mai 1980>."),
        ("de", "Am {3. März 2021}, am {30.Juni} und im {Okt. 1979}. Im März kamen 400 Leute."),
        ("de", "Geburtsdatum: <2. Oktober 1979>"),
        ("nl", "Op {3 mei} en op <7 januari 1993> geboren."),
        ("no", "Den {17. desember 2020}."),
        ("sv", "Den {3:e mars 2021}."),
        ("fi", "{3. maaliskuuta 2021}, {26 päivänä kesäkuuta 1990} ja {heinäkuussa 2009}."),
        ("fi", "Se oli {maaliskuun 3. päivänä 2021}, ei {syyskuun 2. päivänä}."),
        ("pl", "Dnia {3 września 2021} r. i w {marcu 2020}."),
        ("ru", "{3 марта 2021} г. и в {сентябре 2020} года. Родилась <5 мая 1980>."),
        ("hu", "Kelt {2021. március 3-án} este."),
        ("zh", "我于{2021年3月3日}和{4月15号}来过，<1975年6月12日>出生，等了4个月。"),
        ("zh", "日期是{二〇二一年三月三日}。"),
        ("ko", "{2021년 3월 3일}에"),
        ("tlh", "A language with no months has {3 March 2021} and {3/4/2021}."),
    ],
)
def test_written_dates(language, text):
    assert marked(text.translate(dict.fromkeys(map(ord, "{}<>"))), language) == text


def test_only_the_languages_that_are_asked_for():
    text = "3 de marzo, 4. Juni"
    assert marked(text) == marked(text, "en") == text
    assert marked(text, "de") == "3 de marzo, {4. Juni}"
    assert marked(text, "de", "es") == "{3 de marzo}, {4. Juni}"

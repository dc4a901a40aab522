import gzip

import pytest

from tests.helpers import found, words
from widener import InputError, WidenerWarning, read

CLEAN = 'Ilsa B-PER\nBrenmark I-PER\nleft O\n\n#Velmora B-LOC\nNA O\nNone O\n" O\n# O\n'
WORDS = [["Ilsa", "Brenmark", "left"], ["#Velmora", "NA", "None", '"', "#"]]
ENTITIES = [("Ilsa Brenmark", "PER"), ("#Velmora", "LOC")]


def rows(template, opening="", between="\n"):
    sentences = [[line.split() for line in block.splitlines()] for block in CLEAN.split("\n\n")]
    return opening + between.join(
        "".join(
            template.format(
                w=word,
                t=tag,
                i=i,
                s=s,
                first=f"Sentence: {s}" * (i == 1),
                q='""""' if word == '"' else word,
            )
            + "\n"
            for i, (word, tag) in enumerate(sentence, 1)
        )
        for s, sentence in enumerate(sentences, 1)
    )


DIALECTS = {
    "spaces": CLEAN,
    "tabs": rows("{w}\t{t}"),
    "conll-2003": rows("{w} NN I-NP {t}", "-DOCSTART- -X- -X- O\n\n"),
    "marker at the end": CLEAN + "\n-DOCSTART-\n",
    "tag first": rows("{t}\t{w}"),
    "germeval": rows("{i}\t{w}\t{t}\tO", "#\tsource\t[2009-10-17]\n"),
    "sentence ids": rows("s{s} {i} {w} {t}"),
    "comments": "# sent_id = 1\n# text = I O\n" + CLEAN,
    "header": rows("{w}\t{t}", "word\ttag\n"),
    "sections": rows("{w}\t{t}\tO", "<HEADLINE>\t\t\n\t\t\n", "\t\t\n<BODY>\t\t\n"),
    "conllu": rows("{i}\t{w}\t_\t_\t_\t_\t0\troot\t_\tSpaceAfter=No|NER={t}", "# newdoc id = a\n"),
    "csv": rows("{s},{q},NN,{t}", "sentence_id,Word,POS,Tag\n", ""),
    "csv, first row numbered": rows("{first};{q};{t}", "Sentence #;Word;Tag\n", ""),
    "csv under a title": rows(
        "{s};{q};{t};", "My corpus;;;\n;;;\nsentence;token;label;\n", ";;;\n"
    ),
    "tsv with sentences": rows("{s}\t{w}\t{t}", "sentence\tword\ttag\n", ""),
}
SAVED = {
    "clean": str.encode,
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "blank lines": lambda text: ("\n" + text.replace("\n\n", "\n\n \n\n") + "\n\n").encode(),
    "trailing spaces": lambda text: text.replace("\n", "  \n").encode(),
    "no final newline": lambda text: text.rstrip("\n").encode(),
    "lower case": lambda text: text.replace("B-PER", "b-per").replace("I-PER", "i-per").encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
}


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.filterwarnings("ignore:rows above the header")
def test_every_dialect_however_saved(file, dialect, saved):
    (document,) = read(
        file("data.gz" if saved == "gzip" else "data.txt", SAVED[saved](DIALECTS[dialect]))
    )
    assert words(document) == WORDS
    assert found(document) == ENTITIES


@pytest.mark.parametrize(
    "numbers", [("1", "n/a", "1", "2", "2"), ("1", "NA", "NA", "2", "NA")], ids=["stray", "from R"]
)
@pytest.mark.parametrize("name", ["sentence", "no"])
def test_a_missing_sentence_number_does_not_split_a_name(file, name, numbers):
    cells = ["Ilsa,B-PER", "Brenmark,I-PER", "left,O", "NA,O", "won,O"]
    body = "".join(f"{number},{rest}\n" for number, rest in zip(numbers, cells, strict=True))
    with pytest.warns(WidenerWarning, match="such as NA.*line 3"):
        (document,) = read(file("a.csv", f"{name},word,tag\n{body}"))
    assert (words(document), found(document)) == ([WORDS[0], ["NA", "won"]], ENTITIES[:1])


def test_documents_and_their_ids(file):
    path = file(
        "a", "-DOCSTART- O\na O\n-DOCSTART-\n\n-DOCSTART- x y O\nb O\n\n# newdoc id = third\nc O\n"
    )
    assert [(d.id, d.text) for d in read(path)] == [
        (f"{path}#1", "a"),
        (f"{path}#2", "b"),
        ("third", "c"),
    ]


def test_labels_without_prefixes(file):
    assert found(*read(file("a", "Ilsa PERSON\nBrenmark PERSON\nleft O\n. O\n"))) == [
        ("Ilsa Brenmark", "PERSON")
    ]


def test_words_without_tags_are_unannotated_and_a_list_of_names_is_text(file):
    (document,) = read(file("a.txt", "Ilsa\nleft\n.\n\n#\nOdo\n"))
    assert (words(document), document.entities) == ([["Ilsa", "left", "."], ["#", "Odo"]], None)
    assert next(read(file("b.txt", "Ilsa\nOdo\n"))).sentences is None


@pytest.mark.parametrize(
    "text", ["Take the L-train", "Vitamin B-12\nVitamin B-6\n", "O Romeo, Romeo\nO Juliet!\nWhy?"]
)
def test_prose_is_not_taken_for_columns(file, text):
    assert [(d.text, d.sentences) for d in read(file("a.txt", text))] == [(text, None)]


def test_a_second_column_of_tags_is_mentioned_and_can_be_chosen(file):
    path = file("a", "Oslo B-ORG B-LOC\nBank I-ORG O\n")
    with pytest.warns(WidenerWarning, match="column 3 has entity tags too"):
        assert found(*read(path)) == [("Oslo Bank", "ORG")]
    assert (
        found(*read(path, tag_column=3)) == found(*read(path, tag_column=-1)) == [("Oslo", "LOC")]
    )


def test_conllu_ranges_empty_nodes_and_spaces(file):
    lines = [
        ("1-2", "du", "NE=B-ORG"),
        ("1", "de", "_"),
        ("2", "le", "_"),
        ("2.1", "est", "_"),
        ("3", "New York", "NE=B-LOC"),
    ]
    (document,) = read(
        file("a", "".join("\t".join([i, word, *"_" * 7, misc]) + "\n" for i, word, misc in lines))
    )
    assert words(document) == [["de", "le", "New York"]]
    assert found(document) == [("de le", "ORG"), ("New York", "LOC")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a O\nb O\nNew York B-LOC\nc O\n", "line 3: 3 columns where other lines have 2.*tabs"),
        ("a\tO\nb\tO\nOdo\n", "line 3: 1 column where"),
        ("a O\nb B-PER\nc PER\nd O\n", "line 3: 'PER' is not a tag"),
        ("a DT B-NP\nb NN I-NP\n", "chunks.*tag_column"),
        ("".join(f"{'NV'[i % 2]} w{i}x O\n" for i in range(30)), "word_column"),
        ('sentence,word,tag\n1,",O\n1,a,O\n1,",O\n', "line 2: a quotation mark"),
        ("sentence,word,tag\n1,a,O\n1,,,O\n", "line 3: 4 cells"),
        (b"a O\nb O\nM\x81ller B-PER\n", "line 3: byte 0x81.*encoding"),
        ("a O\nb O\n".encode("utf-16-le"), "line 1: byte 0x00.*encoding"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_place_and_cause(file, content, message):
    with pytest.raises(InputError, match=message):
        list(read(file("a", content)))


def test_an_empty_word_is_passed_over_and_its_entity_stays_apart(file):
    with pytest.warns(WidenerWarning, match="empty word passed over: 1.*line 2"):
        (document,) = read(file("a", "Odo\tB-PER\n\tB-PER\nIlsa\tI-PER\nleft\tO\n"))
    assert found(document) == [("Odo", "PER"), ("Ilsa", "PER")]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding(file, encoding):
    assert found(
        *read(file("a", "Müller B-PER\nging O\n".encode(encoding)), encoding=encoding)
    ) == [("Müller", "PER")]


@pytest.mark.parametrize("name", ["a.tsv", "a.txt"])
@pytest.mark.parametrize("row", ["{};{}\n", "{},{}\n", '"{}"\t"{}"\n'])
def test_a_column_file_that_a_spreadsheet_saved(file, name, row):
    first = row.format("Ilsa", "B-PER") + row.format("Brenmark", "I-PER") + row.format("left", "O")
    (document,) = read(file(name, first + "\n" + row.format("Go", "O")))
    assert (words(document), found(document)) == ([WORDS[0], ["Go"]], ENTITIES[:1])

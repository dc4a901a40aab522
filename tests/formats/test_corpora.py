"""The public corpora, read with no options, against the counts that are published for them."""

import json

import pytest

from tests.helpers import found
from widener import read, write

pytestmark = pytest.mark.filterwarnings("ignore::widener.WidenerWarning")

COUNTS = {
    "conll2003-en/eng.train": (946, 14041, 203621, 23499),
    "conll2003-en/eng.testa": (216, 3250, 51362, 5942),
    "conll2003-en/eng.testb": (231, 3453, 46435, 5648),
    "conll2002/esp.train": (1, 8323, 264715, 18798),
    "conll2002/esp.testa": (1, 1915, 52923, 4352),
    "conll2002/esp.testb": (1, 1517, 51533, 3559),
    "conll2002/ned.train": (287, 15806, 202644, 13344),
    "conll2002/ned.testa": (74, 2895, 37687, 2616),
    "conll2002/ned.testb": (119, 5195, 68875, 3941),
    "turku/train.tsv": (602, 12217, 162742, 9380),
    "turku/dev.tsv": (76, 1364, 18308, 1063),
    "turku/test.tsv": (76, 1555, 21064, 1005),
    "finer/digitoday.2014.train.csv": (1, 13497, 180178, 17646),
    "finer/digitoday.2014.dev.csv": (1, 986, 13564, 1223),
    "finer/digitoday.2015.test.csv": (240, 3512, 46363, 4124),
    "uner-ewt/en_ewt-ud-dev.iob2": (318, 2001, 25149, 966),
    "wnut17/train.conll": (1, 3394, 62730, 1975),
    "wnut17/dev.conll": (1, 1009, 15733, 836),
}


@pytest.mark.parametrize("name", COUNTS)
def test_counts(corpora, name):
    documents = list(read(corpora / name))
    sentences = [sentence for document in documents for sentence in document.sentences]
    n_words = sum(len(sentence.words) for sentence in sentences)
    assert (len(documents), len(sentences), n_words, len(found(*documents))) == COUNTS[name]


def test_the_brat_folder(corpora):
    documents = list(read(corpora / "turku/brat-dev"))
    assert (len(documents), len(found(*documents))) == (76, 1063)


def test_conllevals_figures_for_a_published_system(corpora, cli):
    files = [
        corpora / "finer" / f"{prefix}digitoday.2015.test.csv" for prefix in ("", "gungor-nn.")
    ]
    scores = json.loads(cli("score", *files, "--json").out)
    assert [scores[name] for name in ("gold", "predicted", "correct")] == [4124, 4226, 3532]
    assert [round(100 * scores[name], 2) for name in ("precision", "recall", "f1")] == [
        83.58,
        85.65,
        84.60,
    ]


def test_litbank_goes_to_json_lines_and_back_with_every_span(corpora, tmp_path):
    def spans(folder):
        lines = (
            (f.stem, line)
            for f in folder.glob("*.ann")
            for line in f.read_text("utf-8").splitlines()
        )
        return sorted((stem, line.split("\t")[1]) for stem, line in lines)

    write(read(corpora / "litbank/entities"), tmp_path / "a.jsonl")
    write(read(tmp_path / "a.jsonl"), tmp_path / "brat", format="brat")
    assert spans(tmp_path / "brat") == spans(corpora / "litbank/entities")

"""A user's own labels, from few examples and with no options."""

import warnings
from dataclasses import replace

import pytest
import torch

from tests.training.corpus import riddles
from tests.training.test_corpora import sentence
from tests.training.test_train import QUICK, CtrlC, weights
from widener import (
    Document,
    Monitor,
    Scores,
    Tagger,
    TrainingCorpus,
    TrainOptions,
    WidenerWarning,
    read,
    score,
    train,
)
from widener.models.model import Model
from widener.training.schedule import Example
from widener.training.tag.calibration import warn_unless_fitted
from widener.training.tag.corpora import opening
from widener.training.tag.few import options_for_few
from widener.training.tag.kinship import kinship, meetings
from widener.training.tag.objective import tag_loss
from widener.training.tag.probe import fit_rows

OLD = ["PER", "ORG", "LOC", "MISC"]
OWN = {"B-PER": "B-guest", "B-ORG": "B-firm"}


def told(text, old=OLD):
    """Each word is what the data and the base call one name, with - for nothing."""
    met = [tuple(x if x != "-" else None for x in pair.split("/")) for pair in text.split()]
    return " ".join(kinship(met, old, {label for label, _ in met if label}).described())


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (
            "singer/PER band/ORG band/ORG band/PER",
            "ORG is replaced by band. PER is replaced by singer.",
        ),
        (
            "singer/PER band/ORG band/ORG -/ORG -/PER -/PER genre/- genre/-",
            "ORG is replaced by band. PER is refined by singer.",
        ),
        ("person/PER -/ORG -/LOC", "PER is replaced by person."),
        ("person/-", "PER is replaced by person."),
        ("company/ORG -/ORG -/ORG", "ORG is refined by company."),
        ("VESSEL/MISC VESSEL/MISC", "MISC is refined by VESSEL."),
        ("VESSEL/MISC CARGO/MISC -/PER -/PER LOC/LOC", "MISC is refined by CARGO, VESSEL."),
        ("PER/PER singer/PER singer/PER band/-", "PER is refined by singer."),
        ("PRODUCT/ORG JOB/PER -/PER -/PER", "MISC is refined by PRODUCT."),
        ("gene/- gene/- gene/ORG", ""),
    ],
)
def test_what_the_datas_labels_are_to_the_bases(text, said):
    assert told(text) == said


@pytest.mark.parametrize(
    ("n_marked", "others", "is_said"),
    [(30, "-/PER", True), (30, "-/PER PER/PER " * 3, False), (5, "", False)],
)
def test_a_label_that_takes_nearly_all_of_its_parent_is_named(n_marked, others, is_said):
    said = told("singer/PER " * n_marked + others)
    assert ("The data has hardly any other PER" in said) == is_said


def test_the_kinds_of_a_replaced_label_go_with_it():
    said = told("organisation/AUTHORITY -/JOB", ["ORG", "AUTHORITY", "JOB"])
    assert said == "ORG is replaced by organisation. The model will not have AUTHORITY."


def test_a_span_meets_the_find_that_covers_most_of_it():
    marked = sentence("Tern/B-band Halvard/I-band Lines/I-band met Odo")
    found = sentence("Tern/B-PER Halvard/B-ORG Lines/I-ORG met Odo/B-PER")
    assert list(meetings(marked, found)) == [("band", "ORG"), (None, "PER")]
    assert list(meetings(replace(marked, partial=True), found)) == [("band", "ORG")]


def test_a_corpus_that_marks_no_documents_is_sampled_by_sentences():
    whole = Document.from_words([["Odo", "left"]] * 100, [["B-PER", "O"]] * 100)
    (sample,) = opening(TrainingCorpus([whole, whole]), 12).documents
    assert (sample.text, len(sample.entities)) == ("Odo left\nOdo left", 2)


def with_day(document):
    rows = [zip(document.words(one), one.tags, strict=True) for one in document.sentences]
    tags = [["B-DAY" if word == "today" else tag for word, tag in row] for row in rows]
    return Document.from_words(map(document.words, document.sentences), tags)


@pytest.fixture(scope="module")
def solver(base, tmp_path_factory):
    """It knows PER, ORG and DAY."""
    folder = tmp_path_factory.mktemp("solver")
    train(
        map(with_day, riddles(300)),
        base=base,
        output=folder,
        options=replace(QUICK, epochs=4, window=64),
    )
    return folder


def own_labels(documents):
    def renamed(document):
        tags = [[OWN.get(tag, tag) for tag in one.tags] for one in document.sentences]
        return Document.from_words(map(document.words, document.sentences), tags)

    return list(map(renamed, documents))


@pytest.mark.parametrize("keep", [True, False])
def test_a_few_examples_replace_the_labels_that_they_rename(solver, tmp_path, keep):
    said, monitor = [], Monitor()
    monitor.say = said.append
    data = own_labels([*riddles(16, 5), sentence("we saw Odo/B-PER")])
    options = TrainOptions(epochs=2)
    with warnings.catch_warnings(action="error", category=WidenerWarning):
        record = train(
            data, base=solver, output=tmp_path, keep_labels=keep, options=options, monitor=monitor
        )
    assert said[:2] == ["ORG is replaced by firm.", "PER is replaced by guest."]
    assert record["parents"] == {"guest": "PER", "firm": "ORG"}
    tagger, test = Tagger(tmp_path), own_labels(riddles(30, 6))
    assert {*tagger.labels} == {"firm", "guest", *["DAY"] * keep}
    expected = map(with_day, test) if keep else test
    assert score(expected, tagger.tag_many(test)).f1 > 0.9


def test_a_run_with_a_fitted_head_resumes_to_the_same_weights(solver, tmp_path):
    def run(name, monitor=None):
        options = TrainOptions(epochs=3, resume=True)
        data = own_labels(riddles(30))
        train(data, base=solver, output=tmp_path / name, options=options, monitor=monitor)
        return weights(tmp_path / name)

    with pytest.raises(KeyboardInterrupt):
        run("broken", CtrlC())
    assert torch.equal(run("broken"), run("unbroken"))


def test_ample_data_has_the_usual_defaults(solver, tmp_path, monkeypatch):
    def rate(name):
        data, options = own_labels(riddles(12)), TrainOptions(epochs=1)
        record = train(
            data, base=solver, output=tmp_path / name, keep_labels=False, options=options
        )
        return record["learning_rate"]

    assert rate("few") == 4e-4
    monkeypatch.setattr("widener.training.tag.objective.FEW_PIECES", 50)
    assert rate("ample") == 1e-4


def test_an_adapter_is_trained_as_one_unless_an_option_says_otherwise():
    def chosen(base, **given):
        options = options_for_few(TrainOptions(**given), Model.find(base, "tag"), int8=True)
        return options.adapter, options.freeze_layers, options.mixed_precision

    assert chosen("english") == (16, 4, "int8")
    assert chosen("english", mixed_precision="no") == (16, 4, "no")
    assert chosen("english", adapter=8) == (8, None, "auto")
    assert chosen("english", learning_rate=1e-4) == chosen("english-fast") == (None, None, "auto")


@pytest.mark.parametrize(("outside", "label"), [(0, "ORG"), (None, "BAND")])
def test_an_added_label_leaves_unlike_names_to_its_parent(monkeypatch, outside, label):
    # The features say: a name; of music; of anything else. All names in the data are bands.
    features = torch.tensor([[1.0, 1, 0]] * 10 + [[0, 0, 1]] * 90)
    targets = torch.eye(3)[[2] * 10 + [0] * 90].numpy()
    model = torch.nn.ModuleDict({"classifier": torch.nn.Linear(3, 3)})
    model.classifier.weight.data = torch.tensor([[-4.0, 0, 0], [4, 0, 0], [4, 0, 0]])
    model.classifier.bias.data = torch.tensor([4.0, 0, 0])
    monkeypatch.setattr("widener.training.tag.probe._features", lambda *_: features)
    fit_rows(model, [Example(None, targets)], [2], tag_loss, outside)
    best = model.classifier(torch.tensor([[1, 1, 0], [1, 0.2, 0.6]])).argmax(1)
    assert [["O", "ORG", "BAND"][i] for i in best] == ["BAND", label]


def test_an_added_label_costs_the_old_ones_under_two_points(corpora, tmp_path):
    data = [
        replace(one, entities=tuple(e for e in one.entities if e.label == "writer"))
        for one in read(corpora / "crossner/literature.train.txt")
    ]
    train(data, base="english-fast", output=tmp_path)
    news = list(read(corpora / "conll2003-en/eng.testa"))[1::4]
    before, after = (score(news, Tagger(x).tag_many(news)).f1 for x in ("english-fast", tmp_path))
    assert before - after < 0.02


@pytest.mark.parametrize("dev", [None, riddles(5, 1)])
def test_a_run_that_has_not_fitted_its_data_says_so(base, tmp_path, dev):
    options = replace(QUICK, epochs=1, learning_rate=1e-9)
    with pytest.warns(WidenerWarning, match=r"not fitted .* finds \d+ of 40 entities"):
        train(riddles(40), base=base, output=tmp_path, dev=dev, recipe="single", options=options)


def test_one_label_that_is_not_fitted_is_named():
    labels = {"PER": (90, 90, 90), "VESSEL": (12, 2, 1), "RARE": (2, 0, 0), "?": (500, 0, 0)}
    with pytest.warns(WidenerWarning, match="finds 1 of 12 VESSEL there"):
        warn_unless_fitted(Scores(0, 0, 0, {x: Scores(*n) for x, n in labels.items()}))

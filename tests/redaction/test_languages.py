"""Text that is not English: noticing it, and which models then read it."""

import re
import warnings
from dataclasses import replace
from multiprocessing.context import SpawnProcess
from pathlib import Path
from types import SimpleNamespace

import pytest

import widener
from tests.redaction.listed import Listed
from widener import Entity, InputError, ModelError, UsageError, WidenerWarning
from widener.case import languages, store
from widener.case.review.asked import Asked
from widener.redaction.finding.foreign import foreign_parts
from widener.server.review import examples, views
from widener.server.review.desk import Desk
from widener.server.review.teaching import Teaching
from widener.tagger import TagOptions

ENGLISH = "Thank you for your letter about Spain, which we have passed to Odo Varnick.\n"
SPANISH = (
    "Bueno, le escribo porque Marta Olivares, de 72 años, no ha recibido todavía la carta que "
    "mandamos el 3 de marzo de 2021.\n"
)
MASKED = (
    "Bueno, le escribo porque [PER], de [AGE], no ha recibido todavía la carta que mandamos el "
    "[DATE].\n"
)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (SPANISH, ["es"]),
        (ENGLISH + SPANISH + ENGLISH, ["es"]),
        ("Hallo Jürgen,\nich kann morgen leider nicht zu dir kommen.\nGruß, Anke", ["de"]),
        ("Je ne pourrai pas venir demain, car mon fils est malade.", ["fr"]),
        ("Я не смогу прийти завтра, потому что мой сын заболел.", ["ru"]),
        ("我明天不能来，因为我的儿子生病了。", ["zh"]),
        (ENGLISH, []),
        ("Salim Ahmad al-Basri (سليم بن أحمد ابن يوسف أبو نصر البصري) was a poet in Basra.", []),
        ("Meet me at noon outside gate four, bring two spare keys.", []),
        ("María de la Cruz\nJoost van der Molen\nJoão dos Santos\nAino Virtanen\n" * 9, []),
        ("She said c'est la vie, and that the rule is de minimis non curat lex.", []),
        ("Lorem ipsum dolor sit amet, consectetur adipiscing elit, sed do eiusmod tempor.", []),
        ("08:14 sshd[71]: conn=ok usr=mlopez src=/var/lib/pg dst=db.lan rc=0 tty=pts/1\n" * 9, []),
    ],
)
def test_noticing(text, expected):
    assert [part.language for part in foreign_parts(text)] == expected


class Models:
    """A runner that stands in for both models, and notes what each was given."""

    def __init__(self):
        self.read = []
        self.finds = {
            "english-detailed": [
                ("Odo Varnick", "PER", 0.9),
                ("Spain", "COUNTRY", 0.9),
                ("72 años", "AGE", 0.9),
                ("Bueno", "PER", 0.3),
            ],
            "multilingual": [
                ("Marta Olivares", "PER", 0.9),
                ("Spain", "LOC", 0.9),
                ("RX4471902", "MISC", 0.9),
            ],
        }

    def __call__(self, batches, options, progress, *, threshold):
        for number, documents in batches:
            yield number, [self.tag(one, options.model) for one in documents]

    def tag(self, document, model):
        self.read.append((model, document.text))
        found = (
            Entity(*match.span(), label, text, score)
            for text, label, score in self.finds[model]
            for match in re.finditer(text, document.text)
        )
        return replace(document, entities=tuple(sorted(found, key=lambda one: one.start)))

    def given(self, model):
        return [text for own, text in self.read if own == model]


@pytest.fixture
def models(monkeypatch):
    """Nothing is downloaded."""
    monkeypatch.setattr(languages, "catalogue", list)
    monkeypatch.setattr(languages, "find_checkpoint", lambda *_: None)
    monkeypatch.setattr("widener.case.asking._identity", lambda one: (one.model, one.language))
    return Models()


@pytest.fixture
def masked(models, file, tmp_path):
    def run(text, name="a.txt", **options):
        out = tmp_path / f"masked-{name}"
        widener.redact_files(file(name, text), output=out, **{"runner": models} | options)
        return out.read_text("utf-8")

    return run


@pytest.mark.filterwarnings("error::widener.WidenerWarning")
def test_english_is_read_by_the_english_model_alone(masked, models):
    assert masked(ENGLISH) == ENGLISH.replace("Odo Varnick", "[PER]")
    assert not models.given("multilingual")


def test_each_model_is_believed_where_it_knows_best(masked):
    with pytest.warns(WidenerWarning, match=r"a.txt has .* not English \(es\). `multilingual` re"):
        assert masked(ENGLISH + SPANISH) == ENGLISH.replace("Odo Varnick", "[PER]") + MASKED


@pytest.mark.filterwarnings("error::widener.WidenerWarning")
def test_a_language_that_is_given_needs_no_noticing(masked):
    assert masked("Marta Olivares, 72 años, 3 de marzo", language="es-MX") == "[PER], [AGE], [DATE]"


def test_a_code_that_multilingual_takes_for_a_name_is_still_a_code(masked):
    assert masked("Vale RX4471902", language="es", policy="direct") == "Vale [ID]"


def test_short_cells_follow_most_of_the_long_ones(masked, models):
    row = f'Marta Olivares,2 de enero,"{SPANISH.strip()}"\n'
    with pytest.warns(WidenerWarning, match="not English"):
        assert "\n[PER],[DATE]," in masked(f"a,b,c\n{row}", "a.csv")
        models.read.clear()
        masked(f"a,b,c\n{row}" + f'Odo Varnick,open,"{ENGLISH.strip()}"\n' * 2, "b.csv")
    assert models.given("multilingual") == [SPANISH.strip()]


def test_a_model_that_is_named_reads_alone_but_not_in_silence(masked, models):
    with pytest.warns(WidenerWarning, match="Only the model that you named"):
        text = masked(SPANISH, tagger=TagOptions("english-detailed"))
    assert "Marta Olivares" in text and "el [DATE]." in text
    assert not models.given("multilingual")


def test_a_loaded_tagger_keeps_its_language(masked):
    with pytest.raises(UsageError, match="Give es to Tagger"):
        masked(SPANISH, tagger=Listed("Marta"), language="es")


def test_nothing_is_written_if_the_model_cannot_be_downloaded(
    masked, models, monkeypatch, tmp_path
):
    def offline(*_):
        raise ModelError("multilingual needs its base: it could not be downloaded.")

    listed = {"name": "multilingual", "base": "some/base", "downloaded": False}
    monkeypatch.setattr(languages, "catalogue", lambda: [listed])
    monkeypatch.setattr(languages, "find_checkpoint", offline)
    with (
        pytest.warns(WidenerWarning) as said,
        pytest.raises(InputError, match=r"not English.*could not be downloaded.*english-detailed"),
    ):
        masked(SPANISH)
    assert "downloading some/base" in str(said[-1].message)
    assert not models.read and not (tmp_path / "masked-a.txt").exists()
    assert "[PER]" in masked(ENGLISH)


def test_a_case_tags_nothing_twice_and_says_so_again(masked, models, tmp_path):
    for n_read in (1, 0):
        models.read.clear()
        with pytest.warns(WidenerWarning, match="not English"):
            assert masked(SPANISH, case=tmp_path / "case") == MASKED
        assert models.given("multilingual").count(SPANISH) == n_read
    assert not models.read


def test_the_page_says_it_beside_the_file(models, file):
    class Loaded:
        def __init__(self, options):
            self.model = options.model

        def tag_many(self, documents, **_):
            return (models.tag(one, self.model) for one in documents)

    inputs = [str(file("a.txt", ENGLISH)), str(file("b.txt", SPANISH))]
    with store.opened() as case, warnings.catch_warnings(action="ignore"):
        desk = Desk(case, Asked(inputs), Loaded)
        english, spanish = (views.sheet(desk, one.id, 0, None)["notes"] for one in case.files())
    assert not english and "not English (es)" in spanish[0]
    assert SPANISH in models.given("multilingual") and ENGLISH not in models.given("multilingual")


@pytest.mark.parametrize(
    ("asked", "expected"),
    [
        (TagOptions(), ("my.case.model", "multilingual")),
        (TagOptions(language="es"), ("english-detailed", "my.case.model")),
        (TagOptions("english-detailed"), ("my.case.model",)),
    ],
)
def test_a_model_from_the_page_takes_the_place_of_its_base_alone(
    models, file, tmp_path, monkeypatch, asked, expected
):
    def loaded(options):
        name = Path(options.model).name
        return SimpleNamespace(tag_many=lambda given, **_: (models.tag(d, name) for d in given))

    def start(process):
        run, result, _ = process._args
        (run["output"] / "config.json").touch()
        result.send((True, []))

    models.finds["my.case.model"] = []
    monkeypatch.setattr("widener.server.review.desk.Tagger.of", loaded)
    monkeypatch.setattr(SpawnProcess, "start", start)
    monkeypatch.setattr(SpawnProcess, "join", lambda _: None)
    monkeypatch.setattr(examples, "tally", lambda _: {"labels": {"SHIP": 1}})
    with store.opened(tmp_path / "my.case") as case, warnings.catch_warnings(action="ignore"):
        desk = Desk(case, Asked([str(file("a.txt", SPANISH))], tagger=asked), loaded)
        teaching = Teaching()
        teaching.start(desk)
        assert teaching.state(desk)["model"] == "my.case.model"
        case.run("DELETE FROM answers")
        models.read.clear()
        desk.settle()
    assert tuple(model for model, text in models.read if text == SPANISH) == expected


@pytest.mark.parametrize(
    ("model", "language", "chosen"),
    [(None, "en-GB", None), (None, "pt_BR", "multilingual"), ("english", "es", "english")],
)
def test_the_language_chooses_the_model_unless_one_is_named(model, language, chosen):
    assert TagOptions(model, language=language).chosen_model == chosen


@pytest.mark.large
def test_the_commands_with_the_real_models(cli, file, tmp_path):
    letter = file(
        "a.txt", "我叫李明，住在北京。我在2021年3月3日给你们写了一封信，但是没有收到回答。"
    )
    run = cli("redact", letter)
    assert not re.search("李明|北京|2021", run.out) and "一封信" in run.out
    assert "not English (zh)" in run.err
    for command in ("tag", "index"):
        run = cli(command, letter, "--language", "zh", "--patterns")
        assert "北京" in run.out and "2021年3月3日" in run.out and "warning" not in run.err
    assert cli("tag", letter, "--language", "zh", "--shards", tmp_path / "job").status == 0
    assert '"multilingual"' in "".join(f.read_text("utf-8") for f in tmp_path.glob("job/*.json"))

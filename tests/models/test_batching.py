import random
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from widener.models.model import Model
from widener.models.running.batcher import Batcher
from widener.models.running.encoder import Input


def window(n, first=0):
    return Input(np.arange(first, first + n))


@pytest.mark.parametrize("precision", ["int8", "fp32"])
@pytest.mark.parametrize("task", ["tag", "classify"])
def test_a_windows_logits_do_not_depend_on_its_company(tiny, task, precision):
    head = "ForTokenClassification" if task == "tag" else "ForSequenceClassification"
    encoder = Model.find(tiny("bert", head), task).encoder(task, precision, threads=2)
    draw = np.random.default_rng(0)
    windows = [Input(draw.integers(5, 100, draw.integers(3, 64))) for _ in range(60)]
    alone = [next(encoder.stream([(None, [one])]))[1][0] for one in windows]

    def agrees(seed):
        order = random.Random(seed).sample(range(60), 40)
        results = encoder.stream((i, [windows[i]]) for i in order)
        return [i for i, (logits,) in results if np.array_equal(logits, alone[i])] == order

    with ThreadPoolExecutor(3) as pool:
        assert all(pool.map(agrees, range(6)))


@pytest.mark.parametrize("precision", ["int8", "fp32"])
@pytest.mark.parametrize("n_wanted", [1, 5])
def test_leaving_pieces_out_does_not_change_the_others(tiny, precision, n_wanted):
    model = Model.find(tiny("bert", "ForTokenClassification"), "tag")
    encoder, wanted = model.encoder("tag", precision), np.arange(n_wanted) * 2 + 1
    whole = [window(12, 5), window(14, 30)]
    ((_, expected),) = encoder.stream([(None, whole)])
    for n in (1, 2):
        ((_, given),) = encoder.stream([(None, [w._replace(wanted=wanted) for w in whole[:n]])])
        assert all(np.array_equal(given[i][wanted], expected[i][wanted]) for i in range(n))


def test_a_real_model_gives_a_document_the_same_result_in_any_company(tagger):
    texts = [f"Ilsa Brenmark met {'the very ' * n}Odo Varnick in Leeds." for n in range(6)]
    alone = {text: tagger.tag(text) for text in texts}
    mixed = random.Random(0).choices(texts, k=12)
    assert list(tagger.tag_many(mixed)) == [alone[text] for text in mixed]


def test_short_documents_share_batches():
    sizes, submitted = [], threading.Event()

    def run(windows, _):
        submitted.wait()
        sizes.append(len(windows))
        return [one.ids for one in windows]

    def requests():
        yield from ((i, [window(10, i)]) for i in range(25))
        submitted.set()

    results = Batcher(run, 1).stream(requests())
    assert [(key, rows[0]) for key, (rows,) in results] == [(i, i) for i in range(25)]
    assert len(sizes) == 2


def test_a_failure_reaches_the_caller_and_the_next_call_works():
    batcher = Batcher(lambda windows, _: [1 // int(one.ids[0]) for one in windows], 1)
    with pytest.raises(ZeroDivisionError):
        list(batcher.stream([("bad", [window(3, 0)])]))
    assert list(batcher.stream([("good", [window(3, 1)]), ("none", [])])) == [
        ("good", [1]),
        ("none", []),
    ]

"""Our graphs against `transformers`."""

import numpy as np
import pytest
import torch
import transformers

from tests.tiny import FAMILIES
from widener.models.model import Model
from widener.models.running.encoder import Input
from widener.models.running.torch_encoder import TorchEncoder
from widener.models.weights.checkpoint import HEADS


def windows(model, pairs=False):
    random = np.random.default_rng(0)
    lengths = (3, 17, 18, model.window())
    return [
        Input(random.integers(5, 100, n), np.arange(n) * 2 // n if pairs else None) for n in lengths
    ]


def run(encoder, inputs):
    ((_, logits),) = encoder.stream([(None, inputs)])
    return np.concatenate(logits)


def reference(model, task, inputs):
    loaded = getattr(transformers, f"AutoModel{HEADS[task][0]}").from_pretrained(
        model.checkpoint.folder, dtype=torch.float32
    )
    rows = []
    for ids, types, _ in inputs:
        more = {} if types is None else {"token_type_ids": torch.tensor(types)[None]}
        with torch.no_grad():
            output = loaded(torch.tensor(ids)[None], **more)
        logits = (
            torch.stack([output.start_logits, output.end_logits], -1)
            if task == "answer"
            else output.logits
        )
        rows.append(logits.reshape(-1, logits.shape[-1]).numpy())
    return np.concatenate(rows)


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("task", HEADS)
def test_logits(tiny, family, task):
    model = Model.find(tiny(family, HEADS[task][0], ("a", "b")), task)
    inputs = windows(model, pairs=family == "bert")
    expected = reference(model, task, inputs)
    assert np.abs(run(model.encoder(task, "fp32"), inputs) - expected).max() < 1e-3
    assert (
        np.abs(run(TorchEncoder.load(model.checkpoint, task, "cpu", None), inputs) - expected).max()
        < 1e-3
    )
    assert (
        1e-4
        < np.abs(run(model.encoder(task, "int8"), inputs) - expected).mean()
        < 0.1 * np.abs(expected).mean()
    )


@pytest.mark.large
def test_a_model_from_the_hub():
    model = Model.find("dslim/bert-base-NER", "tag")
    text = "Ilsa Brenmark's naïve 北京 plan, for Quorix."
    ids = model.vocabulary.tokenizer.encode(text).ids
    assert (
        ids == transformers.AutoTokenizer.from_pretrained(model.checkpoint.folder)(text).input_ids
    )
    inputs = [Input(np.array(ids))]
    assert (
        np.abs(run(model.encoder("tag", "fp32"), inputs) - reference(model, "tag", inputs)).max()
        < 1e-3
    )


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
def test_half_precision_weights_in_shards(tiny, tmp_path, dtype):
    loaded = transformers.AutoModelForTokenClassification.from_pretrained(tiny("bert"))
    loaded.to(dtype).save_pretrained(tmp_path, max_shard_size="50KB")
    transformers.AutoTokenizer.from_pretrained(tiny("bert")).save_pretrained(tmp_path)
    model = Model.find(tmp_path, "tag")
    assert len(model.checkpoint.weights) > 1
    inputs = windows(model)
    assert (
        np.abs(run(model.encoder("tag", "fp32"), inputs) - reference(model, "tag", inputs)).max()
        < 1e-3
    )

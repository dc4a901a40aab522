"""Where a model's time goes on one core, by ONNX operator: [MODEL]."""

import json
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import onnxruntime

import widener
from benchmarks.common import english, heading, row
from widener.models.finding.lookup import find_checkpoint


def main(model: str = "english-fast") -> None:
    heading("onnxruntime")
    tagger, texts = widener.Tagger(model, threads=1), [d.text for d in english("testa")[::4]]
    session, feeds, inside = tagger.engine.encoder.session, [], []
    run = session.run

    def timed(names: object, feed: dict) -> object:
        began = time.thread_time()
        result = run(names, feed)
        feeds.append(feed)
        inside.append(time.thread_time() - began)
        return result

    session.run = timed
    began = time.process_time()
    list(tagger.tag_many(texts))
    share = sum(inside) / (time.process_time() - began)
    row("outside ONNX Runtime", f"{1 - share:.0%}")

    with tempfile.TemporaryDirectory() as folder:
        options = session.get_session_options()
        options.enable_profiling, options.profile_file_prefix = True, f"{folder}/profile"
        profiled = onnxruntime.InferenceSession(session._model_path, options)
        for feed in feeds:
            profiled.run(None, feed)
        events = json.loads(Path(profiled.end_profiling()).read_text())
    spent = Counter()  # microseconds
    for event in events:
        if event["cat"] == "Node":
            spent[event["args"]["op_name"]] += event["dur"]
    for name, own in spent.most_common(8):
        row(name, f"{share * own / spent.total():.0%}")

    config = find_checkpoint(model, "tag").config
    width, inner = config["hidden_size"], config["intermediate_size"]
    per_piece = config["num_hidden_layers"] * width * (4 * width + 2 * inner)
    products = sum(own for name, own in spent.items() if "MatMul" in name)
    rate = per_piece * sum(len(feed["ids"]) for feed in feeds) / products / 1e3
    row("matrix products, billion multiply-adds a second", f"{rate:.0f}")


if __name__ == "__main__":
    main(*sys.argv[1:])

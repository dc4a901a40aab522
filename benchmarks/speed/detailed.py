"""The speed of `english-detailed` against `english`: python -m benchmarks.speed.detailed"""

from benchmarks.common import heading, row
from benchmarks.panel import panel, raw
from benchmarks.speed.models import rates
from benchmarks.taggers import tagger

if __name__ == "__main__":
    heading("onnxruntime")
    kinds = panel("dev")
    texts = [raw(d).text for kind in ("news", "world news", "web") for d in kinds[kind][::8]]
    speeds = rates({model: tagger(model) for model in ("english", "english-detailed")}, texts)
    for model, speed in speeds.items():
        row(model, f"{speed:.0f} words a second | {speed / speeds['english']:.2f}")

"""F1 against cost on dev: python -m benchmarks.accuracy.cost MODEL PLOT.png [SINGLE_MODEL]"""

import sys

from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter

from benchmarks.common import english, heading, readings_of, row
from widener.models.model import Model

PASSES = {f"{n} vote{'s' * (n > 1)}": {"votes": n} for n in (1, 2, 3, 5)}
PAPERS = {method: {"method": method} for method in ("first", "cmv", "cmv-sum")}
DECODERS = {"viterbi": "legal sequences", "argmax": "argmax"}
MARKERS = {"single": "s", "3 votes, centre weights": "D", "first": "^", "cmv": "x", "cmv-sum": "+"}


def plot(points: dict[str, dict[str, tuple[float, float]]], path: str) -> None:
    """`points` has the cost and F1 of each reading, for each decoder."""
    figure = Figure(figsize=(7.2, 3.9), layout="constrained")
    axes = figure.subplots()
    for colour, (decoder, own) in enumerate(points.items()):
        style = {"color": f"C{colour}"}
        axes.plot(*zip(*map(own.get, PASSES), strict=True), "o-", label=DECODERS[decoder], **style)
        for name, marker in MARKERS.items():
            if name in own:
                axes.plot(*own[name], marker, fillstyle="none", **style)
    for name in PASSES:
        place = {"xytext": (0, -14), "textcoords": "offset points", "ha": "center"}
        axes.annotate(name, points["viterbi"][name], fontsize=8, **place)
    for name, marker in MARKERS.items():  # these may lie on each other, so the legend names them
        axes.plot([], [], marker, color="0.3", fillstyle="none", label=name)
    axes.set(xscale="log", xlabel="pieces processed for each piece of text", ylabel="dev F1")
    axes.set_xticks([1, 2, 3, 5, 10, 20], ["1", "2", "3", "5", "10", "20"])
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.margins(0.12)
    axes.grid(alpha=0.3)
    axes.legend(loc="lower right", ncols=2, fontsize=9)
    figure.savefig(path, dpi=110)


if __name__ == "__main__":
    heading("onnxruntime")
    model, path, *single = sys.argv[1:]
    dev, vocabulary = english("testa"), Model.find(model, "tag").vocabulary
    n_pieces = len(vocabulary.pieces([d.words(s) for d in dev for s in d.sentences]).ids)
    ours = PASSES | {"3 votes, centre weights": {"vote_weights": "centre"}} | PAPERS
    points = {decoder: {} for decoder in DECODERS}
    for folder, readings in [(model, ours), *((one, {"single": {}}) for one in single)]:
        changes = {
            (name, decoder): own | {"decode": decoder, "mention_vote": 0}
            for name, own in readings.items()
            for decoder in DECODERS
        }
        for (name, decoder), (scores, pieces) in readings_of(folder, dev, changes).items():
            points[decoder][name] = (pieces / n_pieces, 100 * scores.f1)
    for name, (cost, f1) in points["viterbi"].items():
        row(name, f"{cost:.1f} | {f1:.2f} | {points['argmax'][name][1]:.2f}")
    plot(points, path)

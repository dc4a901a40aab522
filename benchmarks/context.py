"""What context buys: python -m benchmarks.context PACKED_MODEL SINGLE_MODEL, on the test set."""

import sys

from benchmarks.common import english, heading, readings_of, row

if __name__ == "__main__":
    heading("onnxruntime")
    packed, single = sys.argv[1:]
    for model, changes in (
        (single, {"single, no mention vote": {"mention_vote": 0}, "single, as recorded": {}}),
        (packed, {"packed, as recorded": {}, "packed, one vote": {"votes": 1}}),
        (packed, {"cmv-sum": {"method": "cmv-sum"}}),
    ):
        for name, (scores, pieces) in readings_of(model, english("testb"), changes).items():
            row(name, f"F1 {100 * scores.f1:.2f}, {pieces:,} pieces")

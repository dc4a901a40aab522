"""Lets several readings of the same documents share their forward passes."""

from collections.abc import Iterable, Iterator, Sequence

from widener.context.pieces import Floats
from widener.models.running.encoder import Encoder, Input, Key


class RememberingEncoder:
    """Runs a window of a single text once, and keeps its logits."""

    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self._logits: dict[bytes, Floats] = {}
        self.n_pieces = 0  # asked for, whether remembered or not

    def stream(
        self, requests: Iterable[tuple[Key, Sequence[Input]]]
    ) -> Iterator[tuple[Key, list[Floats]]]:
        def unseen() -> Iterator[tuple[tuple[Key, list[bytes], list[bytes]], list[Input]]]:
            for key, inputs in requests:
                self.n_pieces += sum(len(window.ids) for window in inputs)
                names = [window.ids.tobytes() for window in inputs]
                new = {
                    n: window._replace(wanted=None)  # another reading may want others
                    for n, window in zip(names, inputs, strict=True)
                    if n not in self._logits
                }
                yield (key, names, list(new)), list(new.values())

        for (key, names, new), logits in self._encoder.stream(unseen()):
            self._logits.update(zip(new, logits, strict=True))
            yield key, [self._logits[name] for name in names]

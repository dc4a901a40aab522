"""What `widener redact` masks, when it is given the texts as one folder."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import widener
from benchmarks.masking.gold import Span
from widener.case import store


def masks_of(texts: Sequence[str], **options: object) -> list[list[Span]]:
    with TemporaryDirectory() as temporary:
        folder, case = Path(temporary, "in"), Path(temporary, "case")
        folder.mkdir()
        for number, text in enumerate(texts):
            (folder / f"{number:05}.txt").write_bytes(text.encode())
        widener.redact_files(folder, output=Path(temporary, "out"), case=case, **options)
        with store.opened(case) as stored:
            passages = list(stored.passages("role = 'body'"))
            assert [one.text for one in passages] == list(texts)
            return [[m[:2] for m in stored.marks(one.id) if m.stand_in] for one in passages]

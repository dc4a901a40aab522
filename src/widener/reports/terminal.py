"""Text with its entities highlighted, for a terminal."""

import os
from collections.abc import Iterable
from typing import TextIO

from widener.document import Document
from widener.reports.highlight import Palette, printable, stretches

_BACKGROUNDS = (153, 223, 157, 183, 217, 229, 159, 252, 218, 187)  # pale shades of the 256


def write_terminal(documents: Iterable[Document], file: TextIO) -> None:
    coloured = file.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    palette = Palette()
    for i, document in enumerate(documents):
        parts = ["\n"] if i else []
        if document.id not in (None, "stdin"):
            parts.append(f"== {printable(str(document.id))} ==\n")
        for text, entity in stretches(document):
            text = printable(text)
            if entity and coloured:
                style = f"\x1b[38;5;16;48;5;{_BACKGROUNDS[palette[entity.label]]}m"
                text = (
                    style
                    + text.replace("\n", f"\x1b[0m\n{style}")
                    + f" \x1b[1m{printable(entity.label)}\x1b[0m"
                )
            elif entity:
                text = f"[{text} {printable(entity.label)}]"
            parts.append(text)
        file.write("".join(parts).rstrip("\n") + "\n")
        file.flush()

"""Text with its entities highlighted, for a terminal."""

import os
from collections.abc import Iterable
from typing import TextIO

from widener.document import Document
from widener.errors import printable
from widener.reports.highlight import Palette, Part, parts

_BACKGROUNDS = (153, 223, 157, 183, 217, 229, 159, 252, 218, 187)  # pale shades of the 256


def write_terminal(documents: Iterable[Document], file: TextIO) -> None:
    coloured = file.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    palette = Palette()

    def shown(part: Part) -> str:
        if isinstance(part, str):
            return printable(part)
        if isinstance(part, int):
            return f"-- page {part} --\n"
        text, label = printable(part.text), printable(part.label)
        if not coloured:
            return f"[{text} {label}]"
        style = f"\x1b[38;5;16;48;5;{_BACKGROUNDS[palette[part.label]]}m"
        return style + text.replace("\n", f"\x1b[0m\n{style}") + f" \x1b[1m{label}\x1b[0m"

    for i, document in enumerate(documents):
        heading = "\n" if i else ""
        if document.id not in (None, "stdin"):
            heading += f"== {printable(str(document.id))} ==\n"
        file.write((heading + "".join(map(shown, parts(document)))).rstrip("\n") + "\n")
        file.flush()

"""WebVTT and SRT transcripts: what is said, and by whom. A copy keeps the timings."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape, unescape

from widener.document import Document
from widener.documents.edits import Edits, apply, spread
from widener.documents.passages import Attached, Passage
from widener.documents.traced import BLANK_LINE, Traced
from widener.documents.whole import document
from widener.files.findings import Item, Note
from widener.files.source import Source

_TIME = r"(?:\d+:)?\d\d?:\d\d[.,]\d{1,3}"
_TIMING = re.compile(rf"\s*({_TIME})\s*-->\s*({_TIME})(.*)")
_SETTING = re.compile(
    r"(?:vertical|line|position|size|align):(?:[-\d.%,]|rl|lr|start|center|end|left|right)+"
)
_TAG = re.compile(rf"(</?(?:[vcibu]|lang|ruby|rt|font)(?:[.\s][^<>]*)?>|<{_TIME}>|\n)")
_KEPT_TAG = re.compile(rf"</?[ibu]>|</v>|<{_TIME}>|\n")
_VOICE = re.compile(r"<v[^\s>]*\s+([^>]+)>")


@dataclass(eq=False)
class _Piece:
    text: str
    form: str = "{}"  # how it is written
    is_said: bool = True  # else it is markup


@dataclass
class _Cue:
    timing: str
    pieces: list[_Piece]


class _Transcript:
    def __init__(self, source: Source) -> None:
        text = source.text()
        self.is_vtt = text.startswith("WEBVTT")
        self.cues: list[_Cue] = []
        self.has_more = False  # notes, or text that is in no cue
        for block in re.split(r"\n\s*\n", "\n".join(text.splitlines())):
            self._add(block.split("\n"))
        if not self.cues and not self.is_vtt:
            raise source.error(None, "no timings, so this is no transcript. Try --from text.")

    def _add(self, lines: list[str]) -> None:
        starts = [i for i, line in enumerate(lines) if _TIMING.match(line)]
        is_head = not self.cues and lines[0].startswith("WEBVTT")
        self.has_more |= starts[0] > 1 if starts else bool(lines[0].strip()) and not is_head
        for start, end in zip(starts, [*starts[1:], len(lines)], strict=False):
            timing = _TIMING.match(lines[start])
            assert timing
            end -= end < len(lines) and lines[end - 1].strip().isdigit()  # the next one's number
            settings = filter(_SETTING.fullmatch, timing[3].split())
            pieces = list(self._pieces("\n".join(lines[start + 1 : end])))
            self.cues.append(_Cue(" ".join([timing[1], "-->", timing[2], *settings]), pieces))

    def _pieces(self, text: str) -> Iterator[_Piece]:
        read = unescape if self.is_vtt else str
        for i, part in enumerate(_TAG.split(text)):
            if not i % 2:
                yield _Piece(read(part))
            elif voice := _VOICE.fullmatch(part):
                yield _Piece(read(voice[1]), "<v {}>")
            elif _KEPT_TAG.fullmatch(part):
                yield _Piece(part, is_said=False)

    def trace(self) -> Traced[_Piece]:
        """A sentence, and a name, may run on over lines and cues, until another voice speaks."""
        traced: Traced[_Piece] = Traced()
        for cue in self.cues:
            traced.gap("\n" if traced.last in (".", "?", "!") else " ")
            for piece in cue.pieces:
                is_voice = piece.form != "{}"
                traced.gap(BLANK_LINE if is_voice else " " * (piece.text == "\n"))
                traced.add(piece.text if piece.is_said else "", piece)
                traced.gap("\t" * is_voice)
        return traced


def read_subtitles(source: Source) -> Iterator[Item]:
    transcript = _Transcript(source)
    yield document(source, transcript.trace().text)
    if transcript.has_more:
        yield Note("transcripts with notes or text outside their cues, not read", source.name)


def passages(source: Source, attached: Attached) -> Iterator[Passage]:
    return (Passage(item) for item in read_subtitles(source) if isinstance(item, Document))


def rewrite(source: Source, edits: Edits) -> Iterator[bytes]:
    transcript = _Transcript(source)
    traced = transcript.trace()
    shares = spread(traced, edits.taker(source)(traced.text))

    def written(piece: _Piece) -> str:
        text = apply(piece.text, shares.get(piece, ()))
        is_escaped = piece.is_said and transcript.is_vtt
        return piece.form.format(escape(text, quote=False) if is_escaped else text)

    yield b"WEBVTT\n\n" * transcript.is_vtt
    for number, cue in enumerate(transcript.cues, 1):
        lines = filter(str.strip, "".join(map(written, cue.pieces)).split("\n"))
        said = "\n".join(lines) or "\u2026"  # players pass over a cue with no text
        yield f"{number}\n{cue.timing}\n{said}\n\n".encode()
    if transcript.has_more:
        edits.omit(source.name, "notes, styles or text outside the cues, left out")

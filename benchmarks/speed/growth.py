"""Does time grow in step with the input, and is every limit a quick refusal?

python -m benchmarks.speed.growth [LENGTH [NAME...]]
    Runs of each kind of character, at LENGTH and ten times it, for all readers or those named.
python -m benchmarks.speed.growth limits
    Input past each limit, with 2 GB of memory (on Linux).
"""

import gc
import gzip
import html
import io
import json
import random
import resource
import subprocess
import sys
import tempfile
import time
import warnings
import zipfile
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import widener
from benchmarks.common import WIDENER, heading, row
from widener.formats.registry import READERS
from widener.rules import Rules
from widener.segment import Segmenter

WORST_RATIO = 30  # linear is 10, and quadratic 100
NOISE = 0.05  # seconds, below which a ratio says nothing
KINDS = [
    *"aA1 \t\n\r.,;-_@/\\\"'<[{(#|=&\u0301\u200d\u00a0\u4e2d\U0001f600\U0001f1eb",
    *["a ", "A. ", "1 ", "1.", "a-", "a@", "O ", "B-", "a\n", "\r\n", "a\u0301", '""', "<b>"],
]


def cell(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def spanned(text: str) -> dict:
    return {"text": f"Odo {text} Tea", "label": [[0, 3, "PER"]]}


def task(field: str, text: str, start: object) -> str:
    value = {"start": start, "end": start or 3, "startOffset": 0, "endOffset": 3, "labels": ["X"]}
    return json.dumps([{"data": {field: text}, "annotations": [{"result": [{"value": value}]}]}])


def docx(text: str) -> bytes:
    space = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    body = f"<w:body><w:p><w:r><w:t>{html.escape(text)}</w:t></w:r></w:p></w:body>"
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as package:
        package.writestr("word/document.xml", f"<w:document {space}>{body}</w:document>")
    return saved.getvalue()


def xlsx(text: str) -> bytes:
    import openpyxl

    book = openpyxl.Workbook()
    for value in ("text", *(text[at : at + 30_000] for at in range(0, len(text), 30_000))):
        book.active.append([value])
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def pdf(text: str) -> bytes:
    written = f"Odo {text}".encode("cp1252", "replace").hex()
    lines = "".join(f"<{written[at : at + 160]}> ' " for at in range(0, len(written), 160))
    page = f"BT /F 2 Tf 2.4 TL 9 9000 Td {lines}ET"
    font = "/Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 9010]/Resources<<{font}>>/Contents 4 0 R>>",
        f"<</Length {len(page)}>>stream\n{page}\nendstream",
    ]
    body = "".join(f"{i} 0 obj\n{one}\nendobj\n" for i, one in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode()


def ours(suffix: str, text: str) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        document = widener.Document(f"Odo {text}", entities=(widener.Entity(0, 3, "X", "Odo"),))
        widener.write([document], path := Path(folder, f"a{suffix}"))
        return path.read_bytes()


WEBANNO = "#FORMAT=WebAnno TSV 3.3\n#T_SP=a.Name|value\n\n\n#Text=Odo {0}\n1-1\t0-3\tOdo\t{0}\n"
MAIL = "From: Odo <odo@example.org>\nSubject: Hello\n\n{0}\n"
# A file's name begins with its reader's.
FILES: dict[str, Callable[[str], str | bytes]] = {
    "text.txt": str,
    "text, detected": str,
    "csv, a cell.csv": lambda text: f"id,text\n1,{cell(text)}\n",
    "csv, raw.csv": lambda text: f"text,labels\n{text},{text}\n",
    "csv, columns.csv": lambda text: "text,{0}\na,{0}\n".format(
        ",".join(map(str, range(len(text) // 4)))
    ),
    "csv, words.csv": lambda text: f"word,tag\nOdo,B-PER\n{cell(text)},O\n",
    "conll.conll": lambda text: f"Odo B-PER\nleft O\n{text} O\n",
    "conll, a tag.conll": lambda text: f"Odo\tB-PER\nleft\tB-{text}\n",
    "conllu.conllu": lambda text: f"1\t{text}" + "\t_" * 7 + f"\tNER=O|{text}\n",
    "iob.iob": lambda text: f"Odo|B-PER {text}|O\n",
    "webanno.tsv": WEBANNO.format,
    "jsonl.jsonl": lambda text: json.dumps(spanned(text)),
    "json.json": lambda text: json.dumps([spanned(text)]),
    "json, raw.json": lambda text: f'[{{"text": "a", "b": {text}}}]',
    "doccano.jsonl": lambda text: json.dumps({"text": text, "label": [[1, len(text) // 2, "X"]]}),
    "prodigy.jsonl": lambda text: json.dumps({"text": text, "_view_id": "ner", "answer": "accept"}),
    "label-studio.json": lambda text: task("text", f"Odo {text}", 0),
    "label-studio, HTML.json": lambda text: task("html", f"Odo {text}", "/text()[1]"),
    "brat.ann": lambda text: f"T1\tPER 0 3\tOdo{text}\n",
    "parquet.parquet": partial(ours, ".parquet"),
    "spacy.spacy": partial(ours, ".spacy"),
    "html.html": "<p>{}</p>".format,
    "eml.eml": MAIL.format,
    "mbox.mbox": ("From odo Mon Jan  1 00:00:00 2024\n" + MAIL).format,
    "docx.docx": docx,
    "xlsx.xlsx": xlsx,
    "pdf.pdf": pdf,
}


def cpu_seconds(work: Callable[[], object]) -> float:
    gc.freeze()  # or one run pays for collecting what the libraries hold
    began = time.process_time()
    with suppress(widener.InputError):  # a refusal has to be quick too
        work()
    return time.process_time() - began


def is_steep(short: float, long: float) -> bool:
    return long > max(WORST_RATIO * short, NOISE)


def at_both_sizes(seconds: Callable[[str], float], kind: str, length: int) -> list[float]:
    for _ in range(2):  # a steep result has to come twice
        times = [seconds(kind * (n // len(kind))) for n in (length, 10 * length)]
        if not is_steep(*times):
            break
    return times


def growth(folder: Path, length: str = "1000", *only: str) -> bool:
    assert {name.split(",")[0].split(".")[0] for name in FILES} == READERS.keys()
    (folder / "brat.txt").write_text("Odo left")

    def reading(name: str, text: str) -> float:
        content = FILES[name](text)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return cpu_seconds(lambda: list(widener.read(folder / name)))

    rules = Rules(True, {"X": ["a a a b", "Odo"]})
    subjects = {name: partial(reading, name) for name in FILES} | {
        "the segmenter": lambda text: cpu_seconds(lambda: Segmenter().split(f"Odo{text}")),
        "the rules": lambda text: cpu_seconds(lambda: rules.find(f"Odo{text}")),
    }
    chance = random.Random(0)
    mixtures = ["".join(chance.choices(KINDS, k=3)) for _ in range(8)]
    linear = True
    for name, seconds in subjects.items():
        if only and not any(part in name for part in only):
            continue
        seconds("Odo 1")  # loads what it needs
        times = {kind: at_both_sizes(seconds, kind, int(length)) for kind in KINDS + mixtures}
        slowest = max(times, key=lambda kind: times[kind][1])
        steep = [kind for kind in times if is_steep(*times[kind])]
        verdict = f"too steep for {steep!a}" if steep else "linear"
        row(
            name,
            "slowest {!a}: {:.3f} s, then {:.3f} s; ".format(slowest, *times[slowest]) + verdict,
        )
        linear &= not steep
    return linear


# What opens each file, and what follows it for 100 million characters.
TOO_LARGE = {
    "text.txt": ("", "Odo left.\n"),
    "line.txt": ("", "a"),
    "words.conll": ("", "Odo B-PER\nleft O\n"),
    "sentences.conll": ("", "a O\n\n"),
    "cell.csv": ('id,text\n1,"', "Odo left.\n"),
    "row.csv": ("id,text\n1", ',"a\nb"'),
    "header.csv": ("text", ",a"),
    "record.jsonl": ('{"text": "', "Odo left. "),
    "record.json": ('[{"text": "', "Odo, left. "),
    "lists.json": ('[{"text": "a", "b": [', '"Odo left",'),
}


def limits(folder: Path) -> bool:
    def cap() -> None:
        resource.setrlimit(resource.RLIMIT_AS, (2 * 10**9,) * 2)

    refused = True
    for name, (opening, unit) in TOO_LARGE.items():
        block = gzip.compress((unit * (10**6 // len(unit))).encode())
        (path := folder / f"{name}.gz").write_bytes(gzip.compress(opening.encode()) + 100 * block)
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        run = subprocess.run(
            [*WIDENER, "convert", path], capture_output=True, text=True, preexec_fn=cap
        )
        seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
        row(
            name,
            f"{seconds:.1f} s: {run.stderr.strip().partition('.gz')[2][:110] or run.stderr[-110:]}",
        )
        refused &= run.returncode == 1 and "limit of" in run.stderr
    return refused


if __name__ == "__main__":
    heading()
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as scratch:
        passed = (
            limits(Path(scratch)) if "limits" in sys.argv else growth(Path(scratch), *sys.argv[1:])
        )
    sys.exit(not passed)

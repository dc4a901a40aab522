"""What a case costs: memory, time beyond the model's, a decision, and being killed.

python -m benchmarks.speed.case memory [SHARE [INPUT...]]
    Peak memory and CPU time for each input, at a share of its full size.
python -m benchmarks.speed.case time [FOLDER]
    The time of all else as a share of english-fast's, for each input and for a folder of your own.
python -m benchmarks.speed.case decision [N_DOCUMENTS]
python -m benchmarks.speed.case kills [N_KILLS]

The inputs are invented, and their cast grows with their size. Except under `time`, an expression
finds the names, so that a full size takes minutes. Under `memory`, english-fast is loaded as well.
"""

import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Iterator
from contextlib import chdir
from dataclasses import replace
from pathlib import Path

import widener
from benchmarks.common import heading, process, row
from widener.case import store
from widener.case.asking import tag_here
from widener.case.decide import Decision, add_decision
from widener.tagger import TagOptions

MODEL = TagOptions("english-fast", threads=1)
ITSELF = [sys.executable, "-m", "benchmarks.speed.case", "run"]
SYLLABLES = [a + b for a in "bdfghklmnprstv" for b in ("a", "e", "i", "o", "u", "an", "el", "or")]
SENTENCES = [
    "We spoke with {0} about the repairs, and agreed that the work should start before winter.",
    "The invoice was sent twice, so please disregard the second copy and tell the accounts office.",
    "Nothing in this letter changes the terms that were set out when the tenancy first began.",
    "If that does not suit you, write to {1} or ring {2} in the morning.",
    "There was no answer when the surveyor called, and the meter could not be read that day.",
    "It would help to have the photographs and the receipts by the end of the month.",
    "Mr {3} said that the boiler had been making the same noise for several weeks.",
    "The committee will look at the matter again once both sides have had time to reply.",
]
NAME = re.compile(r"(?<=Mr )[A-Z][a-z]+|\b[A-Z][a-z]+ [A-Z][a-z]+ick\b")


def person(number: int) -> tuple[str, str, str, str]:
    """A name, an e-mail address, a phone number and the surname."""
    chance = random.Random(number)
    first, last = ("".join(chance.choices(SYLLABLES, k=2)).title() for _ in range(2))
    phone = f"020 7{chance.randrange(1000):03} {chance.randrange(10_000):04}"
    return f"{first} {last}ick", f"{first}.{last}ick@example.org".lower(), phone, f"{last}ick"


def prose(number: int, n_sentences: int) -> str:
    chance = random.Random(number)
    cast = [person(number), person(chance.randrange(number + 1))]
    sentences = chance.choices(SENTENCES, k=n_sentences)
    return "\n".join(one.format(*chance.choice(cast)) for one in sentences) + "\n"


def small_files(folder: Path, share: float, n_sentences: int = 4) -> None:
    for i in range(int(100_000 * share)):
        (folder / f"{i // 1000}").mkdir(exist_ok=True)
        (folder / f"{i // 1000}" / f"{i}.txt").write_text(prose(i, n_sentences))


def table(folder: Path, share: float) -> None:
    with (folder / "tenants.csv").open("w") as file:
        file.write("id,name,email,phone,status,note\n")
        for i in range(int(100_000 * share)):
            name, email, phone, _ = person(i)
            file.write(f'{i},{name},{email},{phone},open,"{name} wrote. {prose(i, 1).strip()}"\n')


def mailbox(folder: Path, share: float) -> None:
    with (folder / "all.mbox").open("w") as file:
        for i in range(10**9):
            if file.tell() > 200_000_000 * share:
                return
            (name, email, *_), (other, to, *_) = person(i), person(i // 2)
            file.write(f"From {email} Mon Jan  1 09:00:00 2024\nFrom: {name} <{email}>\n")
            file.write(f"To: {other} <{to}>\nSubject: The repairs\n\n{prose(i, 50)}\n")


INPUTS = {"files": small_files, "table": table, "mailbox": mailbox}


def by_expression(batches, options, progress, *, threshold) -> Iterator:
    """A runner that takes no time."""
    for number, documents in batches:
        yield number, [replace(one, entities=tuple(_people(one.text))) for one in documents]


def _people(text: str) -> Iterator[widener.Entity]:
    return (widener.Entity(*found.span(), "PER", found[0], 0.99) for found in NAME.finditer(text))


def with_model_loaded(batches, options, progress, *, threshold) -> Iterator:
    tagger = widener.Tagger.of(options)
    tagger.tag(prose(0, 500))
    yield from by_expression(batches, options, progress, threshold=threshold)


def run(folder: str, runner: str, *stored: str) -> None:
    """What the child processes do."""
    own = {name: name for name in stored} | ({"log": "log.csv"} if stored else {})
    with chdir(folder):  # or its random name would be searched, as any folder's is
        widener.redact_files("in", output="out", tagger=MODEL, runner=globals()[runner], **own)


def made(scratch: Path, name: str, share: float) -> Path:
    (folder := Path(tempfile.mkdtemp(dir=scratch)) / "in").mkdir()
    INPUTS[name](folder, share)
    return folder


def memory(scratch: Path, share: str = "1", *names: str) -> None:
    for name in names or INPUTS:
        folder, before = made(scratch, name, float(share)), sum(os.times()[2:4])
        _, peak = process(*ITSELF, folder.parent, "with_model_loaded")
        row(
            f"{name}, at {share}", f"{peak:.0f} MB, {sum(os.times()[2:4]) - before:.0f} CPU seconds"
        )


def beyond_the_model(scratch: Path, *folders: str) -> None:
    tagger, seconds = widener.Tagger.of(MODEL), []

    def timed(batches, options, progress, *, threshold):
        asked, began = iter(list(batches)), time.process_time()
        tagged = list(tag_here(asked, tagger, lambda _: None, threshold=threshold))
        seconds.append(time.process_time() - began)
        return tagged

    def measure(name: str, folder: Path) -> str:
        began, output = time.process_time(), tempfile.mkdtemp(dir=scratch)
        widener.redact_files(folder, output=output, tagger=MODEL, runner=timed)
        rest = time.process_time() - began - seconds[-1]
        return (
            f"{rest:.1f} CPU seconds beside the model's {seconds[-1]:.1f}: {rest / seconds[-1]:.2f}"
        )

    for name in INPUTS:
        measure(name, made(scratch, name, 0.0001))  # loads the libraries
        row(name, measure(name, made(scratch, name, 0.005 if name == "mailbox" else 0.02)))
    for folder in folders:
        row(folder, measure(folder, Path(folder)))


def decision(scratch: Path, n_documents: str = "2000") -> None:
    """Each is stored, applied and numbered, and one document's marks are read as a page would."""
    (scratch / "in").mkdir()
    small_files(scratch / "in", int(n_documents) / 100_000, n_sentences=30)
    run(str(scratch), "by_expression", "case", "key")
    with store.opened(scratch / "case") as case:
        people = "SELECT passage, start, end FROM marks WHERE person AND passage % 97 = 1"
        places = case.run(f"{people} GROUP BY passage LIMIT 9").fetchall()
        row("marks", f"{case.one('SELECT count(*) FROM marks'):,}")
        kinds = {
            "keep a name everywhere": [Decision("kept", None, [one], 0) for one in places[:3]],
            "relabel a name everywhere": [
                Decision("masked", "ORG", [one], 0) for one in places[3:]
            ],
            "add a name": [Decision("masked", "PER", phrase=person(i)[0]) for i in (5, 50, 150)],
            "add a word of every document": [Decision("masked", "MISC", phrase="committee")],
        }
        for kind, decisions in kinds.items():
            seconds = []
            for one in decisions:
                began = time.process_time()
                add_decision(case, one)
                case.marks(places[0][0])
                seconds.append(time.process_time() - began)
            row(kind, f"{statistics.median(seconds):.2f} CPU seconds")


def kills(scratch: Path, n_kills: str = "50") -> None:
    """Runs are killed at random moments, and each that comes to its end is compared."""

    def result(folder: Path) -> dict[str, bytes]:
        files = [*(folder / "out").rglob("*"), folder / "key", folder / "log.csv"]
        return {str(f.relative_to(folder)): f.read_bytes() for f in files if f.is_file()}

    def fresh() -> tuple[Path, list[str], dict[str, str]]:
        folder = made(scratch, "files", 0.0015).parent
        table(folder / "in", 0.0015), mailbox(folder / "in", 0.0003)
        (folder / "tmp").mkdir()
        command = [*ITSELF, str(folder), "by_expression", "case", "key"]
        return folder, command, os.environ | {"TMPDIR": str(folder / "tmp")}

    def exposed(folder: Path) -> list[Path]:
        """The case's journal is part of it, and the key's next version is as private as the key."""
        own = ("in", "case", "case-journal", "key", ".widener-")
        files = (f for f in folder.rglob("*") if not f.relative_to(folder).parts[0].startswith(own))
        return [f for f in files if f.is_file() and re.search(rb"[a-z]ick\b", f.read_bytes())]

    folder, command, environment = fresh()
    began = time.perf_counter()
    subprocess.run(command, env=environment, check=True)
    whole, expected = time.perf_counter() - began, result(folder)
    expected.pop("out/.widener-output")  # whose lines may come in any order
    chance, n_killed, n_runs, n_same, n_exposed = random.Random(0), 0, 0, 0, 0
    while n_killed < int(n_kills):
        folder, command, environment = fresh()
        while True:
            with subprocess.Popen(command, env=environment) as child:
                try:
                    limit = chance.uniform(0.1, 0.7) * whole if n_killed < int(n_kills) else None
                    assert child.wait(limit) == 0
                    break
                except subprocess.TimeoutExpired:
                    child.kill()
            n_killed, n_exposed = n_killed + 1, n_exposed + len(exposed(folder))
        ended = result(folder)
        ended.pop("out/.widener-output")
        n_runs, n_same = n_runs + 1, n_same + (ended == expected)
    row(f"{n_killed} kills", f"{n_same} of {n_runs} runs ended with the same bytes")
    row("files with unmasked text, outside the case and the key", n_exposed)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    if sys.argv[1:2] == ["run"]:
        run(*sys.argv[2:])
    else:
        measures = {
            "memory": memory,
            "time": beyond_the_model,
            "decision": decision,
            "kills": kills,
        }
        if sys.argv[1:2] not in [[name] for name in measures]:
            sys.exit(__doc__)
        heading()
        with tempfile.TemporaryDirectory() as temporary:
            measures[sys.argv[1]](Path(temporary), *sys.argv[2:])

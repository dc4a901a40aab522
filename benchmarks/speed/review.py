"""What a person waits for on the review page of a large case.

python -m benchmarks.speed.review [N_FILES]

The files are invented, and an expression finds their names. Each figure is in CPU seconds of the
command's process. The first is all that it has used by the time that the page has its first view.
"""

import subprocess
import sys
import tempfile
from pathlib import Path
from uuid import uuid4

import httpx
import psutil

import widener
from benchmarks.common import heading, row
from benchmarks.speed.case import MODEL, by_expression, person, small_files


def main(scratch: Path, n_files: int) -> None:
    (scratch / "in").mkdir()
    small_files(scratch / "in", n_files / 100_000, n_sentences=30)
    own = {"case": scratch / "case", "tagger": MODEL, "runner": by_expression}
    widener.redact_files(scratch / "in", output=scratch / "out", numbered=True, **own)
    for sitting in ("the first sitting, which numbers the names across files", "a later sitting"):
        command = [sys.executable, "-m", "widener", "review", scratch / "case", "--no-browser"]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as child:
            try:
                url, token = child.stderr.readline().split()[-1].split("#")
                headers = {"X-API-Key": token}
                with httpx.Client(
                    base_url=url, headers=headers, timeout=600, trust_env=False
                ) as to:
                    sit(sitting, to, psutil.Process(child.pid))
            finally:
                child.terminate()


def sit(sitting: str, client: httpx.Client, server: psutil.Process) -> None:
    used = 0.0

    def timed(what: str, step: dict | None = None, **look: object) -> dict:
        nonlocal used
        if step:
            client.post("review/step", json={"id": uuid4().hex, "step": step}).raise_for_status()
        view = client.post("review/view", json=look).raise_for_status().json()
        before, used = used, sum(server.cpu_times()[:2])
        row(what, f"{used - before:.2f}")
        return view

    view = timed(f"start and open, in {sitting}")
    if sitting == "a later sitting":
        timed("open the page again")
        timed("search", sought=person(7)[3])
        place = view["names"][3]["place"]
        timed("keep a name", {"kind": "settle", "place": place, "status": "kept", "label": "PER"})
        timed("undo that", {"kind": "undo"})
        timed("check a file", {"kind": "check", "file": view["sheet"]["id"], "checked": True})
        timed("choose another policy", {"kind": "choose", "base": "direct"})


if __name__ == "__main__":
    heading()
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary), int(sys.argv[1]) if sys.argv[1:] else 2000)

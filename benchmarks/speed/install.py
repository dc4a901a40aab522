"""Installs the wheel, and then the committed repository, each in an empty environment, and tags."""

import json
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

from benchmarks.common import row

ROOT = Path(__file__).resolve().parents[2]


def try_install(requirement: str, scratch: Path) -> str:
    venv.create(scratch, with_pip=True)
    subprocess.run([scratch / "bin/pip", "install", "--quiet", requirement], check=True)
    assert not list(scratch.glob("lib/*/site-packages/torch"))
    size = sum(path.lstat().st_size for path in scratch.rglob("*")) / 1e6
    command = [scratch / "bin/widener", "tag", ROOT / "examples/article.txt"]
    subprocess.run([*command, "-o", "page.html"], cwd=scratch, check=True)
    entities = json.loads(subprocess.check_output(command, cwd=scratch))["entities"]
    return f"{size:.0f} MB, {len(entities)} entities found"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        build = [
            sys.executable,
            "-m",
            "pip",
            "wheel",
            "--quiet",
            "--no-deps",
            "-w",
            temporary,
            ROOT,
        ]
        subprocess.run(build, check=True)
        (wheel,) = Path(temporary).glob("*.whl")
        row("wheel", try_install(str(wheel), Path(temporary, "wheel")))
        row("git", try_install(f"git+{ROOT.as_uri()}", Path(temporary, "git")))

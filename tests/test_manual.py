import re
import subprocess
import sys
from pathlib import Path

import pytest

import widener
from docs import api

ROOT = Path(__file__).parents[1]


def test_the_reference_is_what_the_docstrings_give():
    assert api.PAGE.read_text("utf-8") == api.page(), "run `make docs`"


def test_the_reference_wants_every_argument_explained_and_no_other():
    def paint(wall: str, colour: str) -> None:
        """Paint.

        Args:
            wall: What to paint.
        """

    with pytest.raises(ValueError, match="does not explain colour"):
        api.entry("#", "paint", paint)
    paint.__doc__ += "    colour, brush: With what."
    with pytest.raises(ValueError, match=r"explains \['brush'\]"):
        api.entry("#", "paint", paint)


def test_the_readmes_python_passes_strict_mypy(tmp_path):
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.S)
    assert examples
    (tmp_path / "readme.py").write_text("\n".join(examples), "utf-8")
    command = [sys.executable, "-m", "mypy", "--strict", tmp_path / "readme.py"]
    checked = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert checked.returncode == 0, checked.stdout


def test_the_command_and_the_package_give_one_version(cli):
    assert cli("--version").out == f"widener {widener.__version__}\n"

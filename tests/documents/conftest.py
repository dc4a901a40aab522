import shutil
import subprocess
from types import SimpleNamespace

import pytest

from tests.redaction.listed import Listed
from widener import redact_files


@pytest.fixture
def redact(file, tmp_path):
    """Masks one file in which the model finds what `people` matches, and gives its copy."""

    def run(name, data, people="Odo Varnick", **options):
        output = tmp_path / "out"
        result = redact_files(file(name, data), output=output, tagger=Listed(people), **options)
        (path,) = result.written
        unread = [line.split(": ", 1)[1] for line in result.unread]
        return SimpleNamespace(path=path, data=path.read_bytes(), unread=unread)

    return run


@pytest.fixture
def poppler():
    """The text that another reader finds in a PDF, which it must take without a complaint."""
    if not shutil.which("pdftotext"):
        pytest.skip("needs poppler-utils")

    def run(path):
        drawn = subprocess.run(["pdftoppm", "-r", "20", path], capture_output=True, check=True)
        read = subprocess.run(["pdftotext", "-layout", path, "-"], capture_output=True, check=True)
        assert drawn.stderr + read.stderr == b""
        return " ".join(read.stdout.decode().split())

    return run


@pytest.fixture
def libreoffice():
    from widener.documents.office.converted import program

    if not program():
        pytest.skip("needs LibreOffice")

import pytest

from tests.redaction.listed import Listed
from widener import redact_files


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def model():
    return Listed("Odo Varnick", "Ilsa Brenmark")


@pytest.fixture
def run(model):
    def redact(*inputs, output="out", **options):
        model.asked.clear()
        return redact_files(*inputs or ["in"], output=output, **{"tagger": model} | options)

    return redact


@pytest.fixture
def out(tmp_path):
    """The output folder's files, but for widener's record of them."""

    def read(folder="out"):
        files = (path for path in (tmp_path / folder).rglob("[!.]*") if path.is_file())
        return {path.relative_to(tmp_path / folder).as_posix(): path.read_bytes() for path in files}

    return read

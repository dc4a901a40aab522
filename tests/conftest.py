import os
import shutil
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

import widener
from widener.cli import main
from widener.training.checks import prepare_torch

prepare_torch()
settings.register_profile(
    "seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def graph_cache(tmp_path_factory):
    folder = tmp_path_factory.mktemp("graphs")
    os.environ["WIDENER_CACHE"] = str(folder)
    yield
    shutil.rmtree(folder)


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """A function from a family and a head to a model's folder."""
    from tests.tiny import save_model

    return cache(lambda *args, **more: save_model(tmp_path_factory.mktemp("model"), *args, **more))


@pytest.fixture(scope="session")
def tagger():
    """The default model, downloaded on first use."""
    return widener.Tagger()


@pytest.fixture(scope="session")
def corpora():
    folder = Path(os.environ.get("WIDENER_CORPORA", "../shared/data"))
    if not folder.is_dir():
        pytest.skip(f"no corpora in {folder}: set WIDENER_CORPORA")
    return folder


@pytest.fixture
def file(tmp_path):
    def make(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return make


@pytest.fixture
def cli(capfd):
    def run(*arguments):
        capfd.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        out, err = capfd.readouterr()
        return SimpleNamespace(status=stop.value.code, out=out, err=err)

    return run


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    path = (
        shutil.which("chromium")
        or shutil.which("chromium-browser")
        or shutil.which("google-chrome")
    )
    if not path:
        pytest.skip("Chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser):
    """A page that notes its requests, and fails the test on a script error or a dialog."""
    page = browser.new_page()
    page.requests, troubles = [], []
    page.on("request", lambda request: page.requests.append(request.url))
    page.on("pageerror", lambda error: troubles.append(error))
    page.on("dialog", lambda dialog: (troubles.append(dialog.message), dialog.dismiss()))
    yield page
    page.close()
    assert not troubles


@pytest.fixture(scope="session")
def base(tiny):
    """An untrained encoder."""
    return tiny("bert", "ForPreTraining", spread=0.1)

import pytest

from tests.server.servers import serving


@pytest.fixture(scope="module")
def client():
    """Of a server whose tagger knows a few names."""
    with serving() as client:
        yield client

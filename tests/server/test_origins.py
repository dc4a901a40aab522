"""Only the server's own page, and programs, may use it."""

import pytest

from tests.server.servers import serving

TEXT = {"text": "Paris"}


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Host": "localhost:8000", "Origin": "http://localhost:8000"}, 200),
        ({"Host": "[::1]:8000"}, 200),
        ({"Origin": "https://proxy.example", "Sec-Fetch-Site": "same-origin"}, 200),
        ({"Host": "other.example"}, 403),
        ({"Host": "127.0.0.1.other.example", "Sec-Fetch-Site": "same-origin"}, 403),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "localhost:8000", "Origin": "http://localhost:3000"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
    ],
)
def test_a_foreign_host_or_a_post_from_another_site_is_refused(client, headers, status):
    assert client.post("/v1/tag", json=TEXT, headers=headers).status_code == status


def test_the_page_is_not_given_to_a_foreign_host_nor_put_in_a_frame(client):
    assert client.get("/", headers={"Host": "other.example"}).status_code == 403
    assert "frame-ancestors 'none'" in client.get("/").headers["content-security-policy"]


def test_another_name_can_be_allowed():
    with serving(hosts=["Proxy.example"]) as client:
        assert client.get("/health", headers={"Host": "proxy.example:443"}).status_code == 200

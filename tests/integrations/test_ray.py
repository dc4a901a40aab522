"""A real local Ray, on loopback, started as `tag --ray` starts it."""

import ipaddress
import os
import select
import socket
import time
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas
import psutil
import pyarrow
import pytest

from tests.helpers import found
from tests.test_shards import texts
from widener import Document, Tagger, WidenerError
from widener.integrations.ray import TagBatch
from widener.integrations.ray_session import connected
from widener.integrations.ray_shards import tag_on_ray
from widener.tagger import TagOptions


@pytest.fixture(scope="module")
def proxy():
    """In place of the one that refuses Ray's web requests: one at which they would wait."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield listener


@pytest.fixture(scope="module")
def ray(proxy):
    with (
        patch("widener.integrations.ray_session._deaf_socket", lambda: proxy),
        connected(None) as ray,
    ):
        yield ray


def children():
    return [
        child
        for child in psutil.Process().children(recursive=True)
        if child.status() != psutil.STATUS_ZOMBIE
    ]


def test_the_shards_are_those_of_one_process(ray, tiny, cli, file, tmp_path):
    command = [
        "tag",
        file("a.jsonl", texts(300)),
        "-m",
        tiny("bert"),
        "--shard-size",
        120,
        "--regex",
        r"NUMBER=\d+",
        "--shards",
    ]
    assert (
        cli(*command, tmp_path / "plain").status
        == cli(*command, tmp_path / "ray", "--ray").status
        == 0
    )
    plain, spread = (
        {path.name: path.read_text() for path in (tmp_path / name).glob("shard-*")}
        for name in ("plain", "ray")
    )
    assert (len(spread), spread) == (3, plain)
    assert "NUMBER" in spread["shard-000002.jsonl"]


def test_redact_gives_the_bytes_of_one_process(ray, tiny, cli, file, tmp_path):
    command = ["redact", file("a.jsonl", texts(3000)), "-m", tiny("bert"), "--numbered"]
    plain, spread = cli(*command), cli(*command, "--ray", "--case", tmp_path / "case")
    assert (spread.status, spread.out) == (0, plain.out)
    assert "-1]" in spread.out


def test_ray_makes_no_web_request(ray, proxy):
    (reporter,) = [child for child in children() if "dashboard.py" in " ".join(child.cmdline())]
    assert reporter.environ()["http_proxy"] == f"http://127.0.0.1:{proxy.getsockname()[1]}"
    (logs,) = [one.partition("=")[2] for one in reporter.cmdline() if one.startswith("--log-dir")]
    # It says this once it is past the point where it would look for a cloud.
    while "Usage reporting is disabled" not in Path(logs, "dashboard.log").read_text():
        assert reporter.status() != psutil.STATUS_ZOMBIE
        time.sleep(0.1)
    assert not select.select([proxy], [], [], 0)[0]


def test_workers_have_the_users_home_and_proxy(ray):
    seen = ray.remote(lambda: (Path.home(), os.getenv("https_proxy"))).remote()
    assert ray.get(seen) == (Path.home(), os.getenv("https_proxy") or os.getenv("HTTPS_PROXY", ""))


def test_ray_keeps_to_loopback(ray):
    addresses = {
        ipaddress.ip_address(address.ip.removeprefix("::ffff:"))
        for process in (psutil.Process(), *children())
        if process.is_running() and process.name() in ("gcs_server", "raylet")
        for connection in process.net_connections("inet")
        for address in filter(None, (connection.laddr, connection.raddr))
    }
    assert addresses
    assert all(address.is_loopback for address in addresses)


def test_nothing_is_lost_or_doubled_when_a_worker_is_killed(ray, tiny):
    shards = [
        (i, [Document(f"Ilsa saw Odo {i} {j} today. " * 80, j) for j in range(20)])
        for i in range(20)
    ]
    killed = []

    def kill_a_worker(_):
        for child in children() if not killed else ():
            if "ray::_tag" in " ".join(child.cmdline()):
                child.kill()
                killed.append(child)

    tagged = list(tag_on_ray(iter(shards), TagOptions(tiny("bert")), kill_a_worker))
    tagger = Tagger(tiny("bert"))
    assert killed
    assert sorted(tagged) == [(i, list(tagger.tag_many(documents))) for i, documents in shards]


def test_a_model_that_a_worker_cannot_load_ends_the_job(ray):
    with pytest.raises(WidenerError, match="no such model folder"):
        list(tag_on_ray(iter([(0, [Document("a")])]), TagOptions("./missing"), print, "auto"))


def test_a_batch_that_kills_every_worker_ends_the_job(ray, tiny):
    class Fatal:
        def __reduce__(self):
            return os._exit, (1,)

    shards = iter([(0, [Document("a", meta={"fatal": Fatal()})])])
    with pytest.raises(WidenerError, match="died 4 times"):
        list(tag_on_ray(shards, TagOptions(tiny("bert")), print))


@pytest.mark.parametrize("batch_format", ["numpy", "pyarrow"])
def test_map_batches(ray, tiny, batch_format):
    rows = [
        {"n": i, "text": text} for i, text in enumerate(["", "Ilsa Brenmark is here", "we saw Odo"])
    ]
    dataset = ray.data.from_items(rows).map_batches(
        TagBatch,
        fn_constructor_args=[tiny("bert")],
        batch_size=2,
        batch_format=batch_format,
        compute=ray.data.ActorPoolStrategy(size=1),
    )
    tagged = {
        row["n"]: [(e["text"], e["label"]) for e in row["entities"]] for row in dataset.take_all()
    }
    assert tagged == {row["n"]: found(Tagger(tiny("bert")).tag(row["text"])) for row in rows}


@pytest.mark.parametrize("kind", [dict, pandas.DataFrame, pyarrow.table])
def test_the_type_of_entities_is_the_same_in_a_batch_that_has_none(ray, tiny, kind):
    tag = ray.remote(TagBatch).remote(tiny("bert"))
    full, empty, missing = (
        ray.get(tag.__call__.remote(kind({"text": np.array([text], object)})))["entities"]
        for text in ("we saw Odo", "", None)
    )
    assert full.type == empty.type == missing.type
    assert (bool(full.to_pylist()[0]), empty.to_pylist(), missing.to_pylist()) == (
        True,
        [[]],
        [None],
    )


def test_called_directly_it_gives_arrays_for_arrays(tiny):
    result = TagBatch(tiny("bert"))({"text": np.array(["we saw Odo", "", None], object)})
    full, empty, missing = result["entities"]
    assert [(e["text"], e["label"]) for e in full] == found(Tagger(tiny("bert")).tag("we saw Odo"))
    assert (empty, missing) == ([], None)

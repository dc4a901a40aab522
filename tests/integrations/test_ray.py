"""A real local Ray, on loopback, started as `tag --ray` starts it."""

import ipaddress

import psutil
import pytest

from tests.helpers import found
from tests.test_shards import texts
from widener import Document, Tagger, WidenerError
from widener.integrations.ray import TagBatch, connected, ray_runner


@pytest.fixture(scope="module")
def ray():
    with connected(None) as ray:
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


def test_ray_keeps_to_loopback_and_starts_nothing_that_reports(ray):
    assert not [child for child in children() if "dashboard.py" in " ".join(child.cmdline())]
    addresses = {
        ipaddress.ip_address(address.ip.removeprefix("::ffff:"))
        for process in (psutil.Process(), *children())
        if process.is_running() and process.name() in ("gcs_server", "raylet")
        for connection in process.net_connections("inet")
        for address in filter(None, (connection.laddr, connection.raddr))
    }
    assert addresses
    assert all(address.is_loopback for address in addresses)


def test_nothing_is_lost_or_doubled_when_an_actor_is_killed(ray, tiny):
    shards = [
        (i, [Document(f"Ilsa saw Odo {i} {j} today. " * 80, j) for j in range(20)])
        for i in range(20)
    ]
    killed = []

    def kill_an_actor(_):
        if not killed:
            killed.append(
                next(child for child in children() if "_TagPickled" in " ".join(child.cmdline()))
            )
            killed[0].kill()

    options = {"model": str(tiny("bert")), "device": "cpu", "threads": None}
    tagged = list(ray_runner(iter(shards), options, None, kill_an_actor))
    tagger = Tagger(tiny("bert"))
    assert len(killed) == 1
    assert sorted(tagged) == [(i, list(tagger.tag_many(documents))) for i, documents in shards]


def test_a_model_that_an_actor_cannot_load_ends_the_job(ray):
    options = {"model": "./missing", "device": "cpu", "threads": None}
    with pytest.raises(WidenerError, match="no such model folder"):
        list(ray_runner(iter([(0, [Document("a")])]), options, None, print))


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

"""Joins a Ray cluster, or starts a local Ray that talks to no one else."""

import logging
import os
import re
import secrets
import site
import socket
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

from widener.errors import WidenerError, first_line, require

_ONLY_LOOPBACK = "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"  # when 0; despite its name, on any system
_QUIET: dict[str, Any] = {"logging_level": logging.ERROR, "log_to_driver": False}


@contextmanager
def connected(address: str | None) -> Iterator[Any]:
    """The `ray` module, joined to the cluster at `address` or to a new local one."""
    require("ray", "ray", "--ray")
    if not address and "ray" not in sys.modules:  # it reads these once
        os.environ[_ONLY_LOOPBACK] = "0"
        os.environ.setdefault("RAY_BACKEND_LOG_LEVEL", "fatal")  # it logs harmless notes as errors
        os.environ.setdefault("RAY_AUTH_TOKEN", secrets.token_hex())  # or it is sought in a home
    import ray

    if ray.is_initialized():
        yield ray
        return
    with ExitStack() as stack:
        try:
            if address:
                ray.init(address, **_QUIET)
            else:
                _start_local(ray, stack)
        except WidenerError:
            raise
        except Exception as error:  # a start that times out raises nothing narrower
            raise WidenerError(
                f"Cannot start or reach Ray ({first_line(error)}). Check --ray-address."
            ) from error
        stack.callback(ray.shutdown)
        yield ray


def _start_local(ray: Any, stack: ExitStack) -> None:
    """Ray has no setting that stops it from asking three clouds' metadata servers where it is.

    It asks, even with its dashboard and usage reports off, unless its home holds a cluster's
    configuration. So its own processes get a home with one. In case a release asks all the same,
    their web requests go to a proxy that refuses them. Workers get the user's settings back.
    """
    if os.environ.get(_ONLY_LOOPBACK) != "0":
        raise WidenerError(
            "Ray was imported earlier, and would listen on the network. "
            f"Call ray.init() yourself, or set {_ONLY_LOOPBACK}=0 before importing it."
        )
    home = stack.enter_context(TemporaryDirectory(prefix="widener-ray-"))
    Path(home, "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
    proxy = f"http://127.0.0.1:{stack.enter_context(_deaf_socket()).getsockname()[1]}"
    proxies = {"http_proxy": proxy, "https_proxy": proxy, "no_proxy": "127.0.0.1,localhost"}
    homes = dict.fromkeys(("HOME", "USERPROFILE"), home)
    usual = {name: os.getenv(name) or os.getenv(name.upper(), "") for name in proxies}
    usual |= dict.fromkeys(homes, str(Path.home()))
    own = {"RAY_USAGE_STATS_ENABLED": "0", "PYTHONUSERBASE": site.getuserbase()}
    with patch.dict(os.environ, proxies | homes | own):
        ray.init(
            "local",
            include_dashboard=False,
            object_store_memory=1_000_000_000,
            resources={"TPU": 0},  # it would look one up in the metadata too
            runtime_env={"env_vars": usual},
            **_QUIET,
        )


def _deaf_socket() -> socket.socket:
    """Holds a port on which nothing listens."""
    held = socket.socket()
    held.bind(("127.0.0.1", 0))
    return held


def failure(error: Exception) -> WidenerError:
    # Ray gives the worker's traceback as text, where the first error is the cause.
    named = re.search(r"^[\w.]+(?:Error|Exception): (.+)", str(error), re.MULTILINE)
    cause = named[1].rstrip(".") if named else first_line(error)
    return WidenerError(f"The job failed on Ray ({cause}). Run it again to go on.")

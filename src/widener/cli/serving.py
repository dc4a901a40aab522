"""`serve`."""

import os
import signal
import sys
import threading
from functools import cache
from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from widener.cli.console import say
from widener.cli.options import ModelOptions, RuleOptions
from widener.errors import require, warn
from widener.options import DEFAULT_MODEL, keep_documents_apart
from widener.segment import Segmenter


def serve(
    *,
    host: Annotated[str, Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free one.")] = 8000,
    queue: Annotated[int, Option(min=0, help="Requests of one size that may wait.")] = 64,
    max_bytes: Annotated[int, Option(min=1, help="The largest body.")] = 10_000_000,
    language: Annotated[str, Option(help="The language, for splitting sentences.")] = "en",
    lines: Annotated[
        Literal["prose", "sentence"], Option(help="What a line of text is.")
    ] = "prose",
    model: ModelOptions,
    rules: RuleOptions,
) -> None:
    """Serve a tagger over HTTP, with a page to review masking on, and a Label Studio backend.

    If WIDENER_API_KEY is set, requests must carry it.
    """
    keep_documents_apart(model.wrap, "the server")
    for module in ("fastapi", "uvicorn"):
        require(module, "serve", "The server")
    from widener.pipeline import for_masking
    from widener.server.app import create_app, listen, run
    from widener.server.guard import Guard
    from widener.tagger import Tagger

    key = os.environ.get("WIDENER_API_KEY")
    with listen(host, port) as listener:
        options = model.options(Segmenter(language, lines), rules.rules())
        tagger, masking, loading = Tagger.of(options), for_masking(options), threading.Lock()
        is_same = masking.model == (options.model or DEFAULT_MODEL)
        load = cache(lambda: tagger if is_same else Tagger.of(masking))

        def for_the_page() -> Tagger:
            with loading:
                return load()

        # At least two, so that one long document does not hold up all others.
        guard = Guard(key, max_bytes, max(model.threads or os.cpu_count() or 1, 2), queue)
        address, port = listener.getsockname()[:2]
        if not key and not address.startswith(("127.", "::1")):
            warn(
                f"anyone who can reach {host} can use this server. "
                "Set WIDENER_API_KEY to require a key."
            )
        app = create_app(tagger, f"widener {Path(tagger.model_name).name}", guard, for_the_page)
        say(f"Serving on http://{f'[{host}]' if ':' in host else host}:{port}")
        # uvicorn passes the signal on once it has drained, and that is a clean end.
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
        run(app, listener)

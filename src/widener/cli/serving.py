"""`serve` and `review`."""

import os
import secrets
import signal
import socket
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from widener.cli.console import say, step_bars
from widener.cli.options import InputOptions, Language, ModelOptions, RuleOptions
from widener.cli.redaction import MaskOptions, MaskRules
from widener.errors import UsageError, WidenerError, require, warn
from widener.options import keep_documents_apart
from widener.segment import Segmenter

if TYPE_CHECKING:
    from fastapi import FastAPI

    from widener.tagger import Tagger, TagOptions

_MAX_BYTES = 10_000_000


def serve(
    *,
    host: Annotated[str, Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free one.")] = 8000,
    allow_host: Annotated[
        list[str] | None,
        Option(
            metavar="NAME", help="Another name that the server is reached by, as behind a proxy."
        ),
    ] = None,
    queue: Annotated[int, Option(min=0, help="Requests of one size that may wait.")] = 64,
    max_bytes: Annotated[int, Option(min=1, help="The largest body.")] = _MAX_BYTES,
    language: Language = "en",
    lines: Annotated[
        Literal["prose", "sentence"], Option(help="What a line of text is.")
    ] = "prose",
    model: ModelOptions,
    rules: RuleOptions,
) -> None:
    """Serve a tagger over HTTP, with a page to review masking on, and a Label Studio backend.

    If WIDENER_API_KEY is set, requests must carry it.
    """
    _require_server(model)
    from widener.case.review.asked import Asked
    from widener.rules import Rules
    from widener.server.app import create_app, listen
    from widener.server.guard import Guard
    from widener.server.origins import is_loopback
    from widener.server.review.desks import TemporaryDesks

    key = os.environ.get("WIDENER_API_KEY")
    with listen(host, port) as listener:
        segmenter, found = Segmenter(language, lines), rules.rules()
        tagger, options = model.tagger(segmenter, found), model.options(segmenter)
        asked = Asked(rules=Rules(True, found.terms, found.expressions), tagger=options)
        desks = TemporaryDesks(asked, _loading(None if found else tagger))
        # At least two, so that one long document does not hold up all others.
        guard = Guard(key, max_bytes, max(model.threads or os.cpu_count() or 1, 2), queue)
        address, port = listener.getsockname()[:2]
        if not key and not is_loopback(address):
            warn(
                f"anyone who can reach {host} can use this server. "
                "Set WIDENER_API_KEY to require a key."
            )
        hosts = [host, *(allow_host or ())] if is_loopback(address) or allow_host else None
        app = create_app(tagger, f"widener {Path(tagger.model_name).name}", guard, desks, hosts)
        say(f"Serving on http://{f'[{host}]' if ':' in host else host}:{port}")
        _run(app, listener)


def review(
    case: Annotated[Path, Argument(help="The private file that stores the review.")],
    inputs: Annotated[
        list[str] | None, Argument(metavar="INPUT...", help="Files and folders to add to it.")
    ] = None,
    *,
    port: Annotated[
        int | None, Option(min=0, max=65535, help="[default: the case's last, or any free one]")
    ] = None,
    browser: Annotated[bool, Option(help="Open the page in a browser.")] = True,
    masking: MaskOptions,
    rules: MaskRules,
    model: ModelOptions,
    source: InputOptions,
) -> None:
    """Check and correct the masking of a case, on a page that saves each decision.

    The case is made if it is new, and remembers its inputs and options. `redact --case` writes
    what the page shows.
    """
    _require_server(model)
    from widener.case import store
    from widener.case.review.asked import Asked
    from widener.pipeline import amendment
    from widener.redaction.policy import Policy
    from widener.server.app import listen, review_app
    from widener.server.guard import Guard
    from widener.server.review.desk import Desk
    from widener.server.review.desks import StoredDesk

    if "-" in (inputs or ()):
        raise UsageError("A review reads its inputs again later, so give files or folders, not -.")
    if case.is_dir():
        raise UsageError(f"{case} is a folder. Name the case first: widener review my.case {case}")
    asked = Asked(
        inputs or (),
        Policy.load(masking.policy) if masking.policy else None,
        amendment(**masking.amendments),
        rules=rules.rules(),
        threshold=masking.threshold,
        tagger=model.options(source.segmenter),
        reading=source.read_options,
        retag=bool(model.model),
        pictures=masking.pictures,
    )
    with store.opened(case) as stored:
        with step_bars() as progress:
            desk = Desk(stored, asked, _loading(), progress)
        # The address stays the same, so that a page that was left open goes on after a restart.
        token, last = stored.get("address", (secrets.token_urlsafe(24), 0))
        try:
            listener = listen("127.0.0.1", last if port is None else port)
        except WidenerError:
            if port is not None:
                raise
            token, listener = secrets.token_urlsafe(24), listen("127.0.0.1", 0)
        with listener:
            stored.set("address", (token, port := listener.getsockname()[1]))
            stored.save()
            address = f"http://127.0.0.1:{port}/#{token}"
            say(f"Each decision is saved at once, and Ctrl-C ends the sitting. Open {address}")
            if browser:
                import webbrowser

                threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
            _run(review_app(StoredDesk(desk), Guard(token, _MAX_BYTES, 4, 64)), listener)


def _require_server(model: ModelOptions) -> None:
    keep_documents_apart(model.wrap, "the server")
    for module in ("fastapi", "uvicorn"):
        require(module, "serve", "The server")


def _loading(loaded: "Tagger | None" = None) -> Callable[["TagOptions"], "Tagger"]:
    """Each of the page's models is loaded once, when there is first something for it to tag."""
    from widener.tagger import Tagger

    lock, taggers = threading.Lock(), {loaded.chosen_model: loaded} if loaded else {}

    def load(options: "TagOptions") -> Tagger:
        with lock:
            if options.chosen_model not in taggers:
                taggers[options.chosen_model] = Tagger.of(options)
            return taggers[options.chosen_model]

    return load


def _run(app: "FastAPI", listener: socket.socket) -> None:
    from widener.server.app import run

    # uvicorn passes the signal on once it has drained, and that is a clean end.
    for stop in (signal.SIGTERM, signal.SIGINT):
        signal.signal(stop, lambda *_: sys.exit(0))
    run(app, listener)

"""The server under 16 clients on loopback, against the library on the same texts: [MODEL]."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx
import psutil

import widener
from benchmarks.common import WIDENER, english, heading, n_words, row, seconds

CLIENTS = 16
MODEL = sys.argv[1] if sys.argv[1:] else "english"


def measure(client: httpx.Client, server: psutil.Process) -> None:
    def post(text: str) -> list[tuple]:
        entities = client.post("/v1/tag", json={"text": text}).raise_for_status().json()["entities"]
        return [(e["start"], e["end"], e["label"], e["score"]) for e in entities]

    documents, tagger = english("testb")[::3], widener.Tagger(MODEL)
    texts = [document.text for document in documents]
    with ThreadPoolExecutor(CLIENTS) as pool:
        expected = [
            [(e.start, e.end, e.label, e.score) for e in d.entities] for d in tagger.tag_many(texts)
        ]
        row("the same entities as the library", list(pool.map(post, texts)) == expected)
        works = (lambda: list(tagger.tag_many(texts)), lambda: list(pool.map(post, texts)))
        rounds = [[seconds(work) for work in works] for _ in range(2)]
        library, served = (n_words(documents) / min(times) for times in zip(*rounds, strict=True))
        row("words/s", f"{served:,.0f} against {library:,.0f}: {served / library:.0%}")
        sentences = [line for document in english("testb") for line in document.text.splitlines()]
        for done in range(500, 2001, 500):
            list(pool.map(post, sentences[done - 500 : done]))
            row(f"memory after {done:,} more requests", f"{server.memory_info().rss / 1e6:.0f} MB")


if __name__ == "__main__":
    heading("fastapi", "uvicorn")
    with subprocess.Popen(
        [*WIDENER, "serve", "--port", "0", "-m", MODEL], stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            with httpx.Client(
                base_url=process.stderr.readline().split()[-1], timeout=120, trust_env=False
            ) as http:
                measure(http, psutil.Process(process.pid))
        finally:
            process.terminate()

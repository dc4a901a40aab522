"""One sentence's wait at a server that is kept busy with 1 MB documents, on loopback.

Arguments go to `widener serve`.
"""

import asyncio
import os
import subprocess
import sys
import time
from itertools import cycle

import httpx
import numpy as np
import psutil

from benchmarks.common import WIDENER, english, heading, row

LONG_CLIENTS = 2 * max(os.cpu_count() or 1, 2)  # twice what the server reads at a time
SECONDS = 30


async def waits(client: httpx.AsyncClient, sentences: list[str], seconds: float) -> str:
    times, deadline = [], time.perf_counter() + seconds
    for sentence in cycle(sentences):
        if (began := time.perf_counter()) > deadline:
            break
        (await client.post("/v1/tag", json={"text": sentence})).raise_for_status()
        times.append(time.perf_counter() - began)
        await asyncio.sleep(0.05)
    median, high, longest = np.percentile(times, [50, 95, 100])
    return f"median {median:.3f} s, 95% {high:.3f} s, longest {longest:.3f} s, of {len(times)}"


async def measure(url: str, server: psutil.Process) -> None:
    corpus = "\n\n".join(document.text for document in english("train"))
    sentences = [line for line in corpus[-100_000:].splitlines() if len(line.split()) > 15]

    async with httpx.AsyncClient(base_url=url, timeout=None, trust_env=False) as client:

        async def send_long() -> None:
            while True:
                (await client.post("/v1/tag", json={"text": corpus[:1_000_000]})).raise_for_status()

        row("one sentence, alone", await waits(client, sentences, 3))
        async with asyncio.TaskGroup() as group:
            senders = [group.create_task(send_long()) for _ in range(LONG_CLIENTS)]
            busy = await waits(client, sentences, SECONDS)
            row(f"beside {LONG_CLIENTS} clients that send 1 MB", busy)
            for sender in senders:
                sender.cancel()
    before = sum(server.cpu_times()[:2])
    await asyncio.sleep(10)
    row("CPU in the 10 s after they go", f"{sum(server.cpu_times()[:2]) - before:.1f} s")


if __name__ == "__main__":
    heading("fastapi", "uvicorn")
    command = [*WIDENER, "serve", "--port", "0", *sys.argv[1:]]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            url = next(line for line in process.stderr if line.startswith("Serving")).split()[-1]
            asyncio.run(measure(url, psutil.Process(process.pid)))
        finally:
            process.kill()

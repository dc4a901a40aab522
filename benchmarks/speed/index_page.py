"""The index page at 10,000 documents: its size, and Chromium's CPU seconds for each act."""

import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.accuracy.names import invented
from benchmarks.common import heading, row
from widener.reports.index import index


def main() -> None:
    heading("playwright")
    found = index(invented(200_000, per_document=20))
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        path = Path(folder) / "index.html"
        found.write(path)
        size = f"{path.stat().st_size / 1e6:.0f} MB"
        row(f"{len(found.documents):,} documents, {len(found.names):,} names", size)
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        session = page.context.new_cdp_session(page)
        session.send("Performance.enable", {"timeDomain": "threadTicks"})
        acts = {
            "opening": lambda: page.goto(path.as_uri(), timeout=120_000),
            "a search": lambda: page.fill("#search", "ka"),
            "choosing a name": lambda: page.click("#names li:nth-child(2) a"),
            "choosing a companion": lambda: page.click("#together a"),
        }
        spent = 0.0
        for name, act in acts.items():
            act()
            page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
            metrics = session.send("Performance.getMetrics")["metrics"]
            total = next(one["value"] for one in metrics if one["name"] == "TaskDuration")
            row(name, f"{total - spent:.2f} s")
            spent = total


if __name__ == "__main__":
    main()

"""Time the making of a report on a cold and a warm cache, and its use in headless Chromium.

python -m benchmarks.report ~/src/geant4
"""

import json
import os
import shutil
from collections import defaultdict
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import click
from playwright.sync_api import Browser, sync_playwright

from benchmarks.cost import FAULTRANK, run

_STEPS = (
    lambda page: page.locator(".ranking .name").first.click(),
    lambda page: page.keyboard.press("Escape"),
    lambda page: page.select_option("#level", "function"),
    lambda page: page.click("#sort-name"),
    lambda page: page.locator("#find").press_sequentially("get"),
    lambda page: page.fill("#find", ""),
    lambda page: page.click("#more-distributions summary"),
    lambda page: page.locator("#folders a").first.click(),
)


@click.command()
@click.argument("checkout", type=click.Path(exists=True))
@click.option("--runs", default=3, show_default=True)
def main(checkout: str, runs: int) -> None:
    """Print the median of each time. Only the first run is cold."""
    times = defaultdict(list)
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        page = Path(folder, "report.html")
        for name, seconds in _make(checkout, page, "cold").items():
            times[name].append(seconds)
        for _ in range(runs):
            measured = _make(checkout, page, "warm")
            with playwright.chromium.launch(executable_path=shutil.which("chromium")) as browser:
                measured |= _open(browser, page)
            for name, seconds in measured.items():
                times[name].append(seconds)
        print(f"{'size':28}{page.stat().st_size / 1e6:6.1f} MB")
    for name, values in times.items():
        print(f"{name:28}{median(values):6.2f} s")
    print(f"{'load average':28}{os.getloadavg()[0]:6.1f}")


def _make(checkout: str, page: Path, cache: str) -> dict[str, float]:
    cost = run([*FAULTRANK, "report", checkout, "-o", str(page)], page.with_name("cache"))
    return {f"making {cache}, wall": cost.wall, f"making {cache}, CPU": cost.cpu}


def _open(browser: Browser, file: Path) -> dict[str, float]:
    """CPU times are of the page's own thread, and so depend little on what else is running."""
    page = browser.new_page(viewport={"width": 1360, "height": 900})
    page.set_default_timeout(0)
    browser.start_tracing(page=page, categories=["toplevel", "blink.user_timing"])
    page.goto(file.as_uri())
    page.wait_for_selector("body.complete")
    for step in _STEPS:
        step(page)
        page.wait_for_timeout(200)
    events = json.loads(browser.stop_tracing())["traceEvents"]
    usable = next(event for event in events if event["name"] == "usable")
    tasks = [
        e for e in events if (e["pid"], e["tid"]) == (usable["pid"], usable["tid"]) and "tdur" in e
    ]
    return {
        "usable, wall": page.evaluate("performance.getEntriesByName('usable')[0].startTime") / 1e3,
        "usable, CPU": usable["tts"] / 1e6,
        "longest task, wall": max(task["dur"] for task in tasks) / 1e6,
        "longest task, CPU": max(task["tdur"] for task in tasks) / 1e6,
    }


if __name__ == "__main__":
    main()

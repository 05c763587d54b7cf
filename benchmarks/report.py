"""Time the making of a report on a warm cache, and its opening in headless Chromium.

python -m benchmarks.report ~/src/geant4
"""

import os
import shutil
from collections import defaultdict
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import click
from playwright.sync_api import Browser, sync_playwright

from benchmarks.cost import FAULTRANK, run

_WATCH_TASKS = """
window.longestTask = 0;
new PerformanceObserver((tasks) => {
  longestTask = Math.max(longestTask, ...tasks.getEntries().map((task) => task.duration));
}).observe({ type: "longtask", buffered: true });
"""
_OPENING = """({
  "first screen painted": performance.getEntriesByName("first-contentful-paint")[0].startTime,
  "table and details usable": performance.getEntriesByName("usable")[0].startTime,
  "every chart drawn": performance.now(),
  "longest wait for input": longestTask,
})"""
_SORTING = """() => {
  const start = performance.now();
  const level = document.getElementById("table-level");
  level.value = "function";
  level.dispatchEvent(new Event("change"));
  document.querySelector("#table th.identity button").click();
  return performance.now() - start;
}"""


@click.command()
@click.argument("checkout", type=click.Path(exists=True))
@click.option("--runs", default=3, show_default=True)
def main(checkout: str, runs: int) -> None:
    """Print the median of each time. A first run, which is not counted, fills the cache."""
    times = defaultdict(list)
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        page = Path(folder, "report.html")
        _make(checkout, page)
        for _ in range(runs):
            measured = _make(checkout, page)
            with playwright.chromium.launch(executable_path=shutil.which("chromium")) as browser:
                measured |= _open(browser, page)
            for name, seconds in measured.items():
                times[name].append(seconds)
        print(f"{'size':28}{page.stat().st_size / 1e6:6.1f} MB")
    for name, values in times.items():
        print(f"{name:28}{median(values):6.2f} s")
    print(f"{'load average':28}{os.getloadavg()[0]:6.1f}")


def _make(checkout: str, page: Path) -> dict[str, float]:
    cost = run([*FAULTRANK, "report", checkout, "-o", str(page)], page.with_name("cache"))
    return {"making, wall": cost.wall, "making, CPU": cost.cpu}


def _open(browser: Browser, file: Path) -> dict[str, float]:
    page = browser.new_page(viewport={"width": 1360, "height": 900})
    page.set_default_timeout(0)
    page.add_init_script(_WATCH_TASKS)
    page.goto(file.as_uri())
    page.wait_for_selector("body.ready:not(:has([aria-busy]))")
    milliseconds = page.evaluate(_OPENING) | {"sorting all functions": page.evaluate(_SORTING)}
    return {name: value / 1000 for name, value in milliseconds.items()}


if __name__ == "__main__":
    main()

"""Times the explorer's first picture, and steps of a pan over large tables, in Chromium."""

import contextlib
import shutil
import statistics
import subprocess
import sys
import time

from playwright.sync_api import sync_playwright

STEPS = 40
# A step lasts from a key until the frame that shows it is over.
STEP = """async (key) => {
  const started = performance.now();
  const event = new KeyboardEvent("keydown", { key, shiftKey: true });
  document.getElementById("canvas").dispatchEvent(event);
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  return performance.now() - started;
}"""
CHECKSUM = """() => {
  const canvas = document.getElementById("canvas");
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  return data.reduce((sum, byte) => (sum * 31 + byte) % 1000003, 0);
}"""
# Each has a game, a view of about 10^6 cells, and the keys that pan there and back.
PANS = [
    ("wythoff", "zoom=0.55", ("ArrowRight", "ArrowUp", "ArrowLeft", "ArrowDown")),
    ("0.6", "wrap=1000&zoom=0.55", ("ArrowDown", "ArrowUp")),
]


@contextlib.contextmanager
def exploring(game):
    command = [sys.executable, "-m", "sprague", "explore", game, "--no-browser"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, text=True, **pipes) as process:
        try:
            yield process.stdout.readline().strip()
        finally:
            process.terminate()


def wait_until_idle(page):
    for status in ("#table-status", "#law-status"):
        page.wait_for_timeout(500)
        page.locator(f"{status}:empty").wait_for(state="attached", timeout=120_000)


with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    for game, view, keys in PANS:
        page = browser.new_page(viewport={"width": 1920, "height": 1080})
        started = time.perf_counter()
        with exploring(game) as address:
            page.goto(address)
            page.locator("#canvas[data-shape]:not([data-shape=''])").wait_for()
            first = time.perf_counter() - started
            page.goto(f"{address}#{view}")
            for key in keys:
                page.evaluate(STEP, key)
                wait_until_idle(page)
            steps = [page.evaluate(STEP, keys[step % len(keys)]) for step in range(STEPS)]
            shape = page.locator("#canvas").get_attribute("data-shape")
            print(
                f"{game}: first picture {first:.2f} s; table {shape}: a step takes "
                f"{statistics.median(steps):.0f} ms, at most {max(steps):.0f} ms; "
                f"checksum {page.evaluate(CHECKSUM)}"
            )
            page.close()

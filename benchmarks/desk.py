"""Measures how soon the desk answers a key, and how soon the queue has learnt from it."""

from pathlib import Path
from typing import NamedTuple

from benchmarks.harness import chromium, serving

_KEYS = "pss" * 10
_PAUSE_MS = 500
# The page counts the papers that are left when the new order has come.
_TIME_A_KEY = """async (key) => {
  const [left, start] = [document.querySelector("[data-left]"), performance.now()];
  const counted = left.textContent;
  const frame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  await frame();
  const answered = performance.now();
  while (left.textContent === counted) await frame();
  return [(answered - start) / 1000, (performance.now() - start) / 1000];
}"""


class KeyTimes(NamedTuple):
    answered: list[float]
    reordered: list[float]


def seconds_after_keys(site: Path) -> KeyTimes:
    """The site gets ten picks and twenty skips."""
    times = KeyTimes([], [])
    with serving(site) as url, chromium() as browser:
        page = browser.new_page()
        page.goto(f"{url}desk/", timeout=0)
        page.wait_for_selector('main[aria-busy="false"]', timeout=0)
        for key in _KEYS:
            page.wait_for_timeout(_PAUSE_MS)
            answered, reordered = page.evaluate(_TIME_A_KEY, key)
            times.answered.append(answered)
            times.reordered.append(reordered)
    return times

"""Measures how long a saved note takes to show in a browser that has its page open in `papershelf serve`."""

import time
from pathlib import Path

from benchmarks.harness import chromium, serving

# The pauses before each save: some come while the server still works on the last one.
_PAUSES = (3.0, 0.5, 0.5, 5.0, 1.5)


def seconds_until_notes_show(site: Path) -> list[float]:
    """Time each note from its write until the page, which reloads by itself, has it."""
    papers = sorted((site / "content/papers").iterdir())
    paper, seconds = papers[len(papers) // 2], []
    with serving(site) as url, chromium() as browser:
        page = browser.new_page()
        page.goto(f"{url}papers/{paper.stem}/")
        for number, pause in enumerate(_PAUSES):
            time.sleep(pause)
            start = time.perf_counter()
            paper.write_text(f"{paper.read_text('utf-8')}\nSaved note {number}.\n", "utf-8")
            page.wait_for_function("note => document.body?.textContent.includes(note)", arg=f"note {number}.")
            seconds.append(time.perf_counter() - start)
    return seconds

"""Mutated dumps through every reader, the paper file and the renderer: `python -m tests.fuzz [SECONDS [SEED]]`."""

import random
import sys
import time
import traceback

from tests.support.damage import mutated, mutated_workbook
from tests.support.data_layouts import DATA_LAYOUTS
from tests.support.internals import ShelfError, check_past_the_reader, read
from tests.support.layouts import LAYOUTS, PAPERS
from tests.support.library_layouts import excel, hugo_page


def check(text):
    try:
        entries = read(text)
    except ShelfError:
        return
    for facts in entries:
        check_past_the_reader(facts)


def main(seconds=60, seed=0):
    rng, texts, faults, runs = random.Random(seed), [layout(PAPERS) for layout in LAYOUTS], set(), 0
    texts += map(hugo_page, PAPERS)
    texts += (layout(PAPERS) for layout in DATA_LAYOUTS)
    workbook = excel(PAPERS)
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        text, runs = mutated(rng, texts) if runs % 20 else mutated_workbook(rng, workbook), runs + 1
        try:
            check(text)
        except Exception as error:
            if (place := str(traceback.extract_tb(error.__traceback__)[-1])) not in faults:
                faults.add(place)
                print(traceback.format_exc(limit=-2)[-1500:])
    print(f"{runs} inputs, {len(faults)} kinds of fault")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))

"""Random damage to dumps."""

import io
import zipfile

PIECES = [
    *'{}[]<>"\\,;&$@#|*`\n\t\0',
    "\\u0000",
    "\\ud800",
    "null",
    "[]",
    "{}",
    "9" * 30,
    "²",
    "·",
    "Feb 30",
    "<!--",
    "$x^",
    "http://[",
]


def mutated(rng, texts):
    text = rng.choice(texts)
    for _ in range(rng.randint(1, 5)):
        start, other = rng.randrange(len(text) + 1), rng.choice(texts)
        piece = rng.choice(
            [rng.choice(PIECES) * rng.choice([1, 1, 2, 300]), other[rng.randrange(len(other)) :][:60], ""]
        )
        text = text[:start] + piece + text[start + rng.choice([0, 0, 1, 8, 80]) :]
    return text


def mutated_workbook(rng, data):
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(file, "w") as new:
        damaged = rng.choice(old.namelist())
        for name in old.namelist():
            new.writestr(name, mutated(rng, [old.read(name).decode()]) if name == damaged else old.read(name))
    return file.getvalue()

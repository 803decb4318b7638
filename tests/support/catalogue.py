"""A small list with nested sections, and a way to see the structure of the README that is made of it."""

import re


def row(title, number, remark=""):
    return f"- **{title}**, *Stone Conference 2025*, [paper](https://arxiv.org/abs/2501.1000{number}){remark}\n"


ZINC = row("Zinc Traces in River Pebbles", 1)
WEIGHING = row("Weighing Pebbles by Their Sound", 2)
BUCKETS = row("Buckets Beat Sieves for Sorting Stones", 3, " - It shows that a plain bucket is all that one needs.")
MAPPING = row("Mapping Gravel Pits from Orbit", 4)
ANGLES = row("Angles of Repose in Wet Heaps", 5)
CLAY = row("Clay Coats on Buried Cobbles", 6)
LIST = f"""# Awesome Stones

## Contents

- [Pebbles](#pebbles)
- [Gravel](#gravel)

## Pebbles

Small and round. See [the primer](https://example.org/a_primer).

### 🪨 Surveys ([top](#contents))

{ZINC}{WEIGHING}
### Sorting

{BUCKETS}{ZINC}
## Gravel

### Surveys

{MAPPING}
<details><summary>more</summary>

{ANGLES}
</details>

## License

CC0
"""
OUTLINE = {
    "Pebbles": [],
    "Pebbles/Surveys": ["Zinc", "Weighing"],
    "Pebbles/Sorting": ["Buckets", "Zinc"],
    "Gravel": [],
    "Gravel/Surveys": ["Mapping", "Angles"],
}


def outline(readme):
    """Return the first word of each title, by the path of its section."""
    found, path = {}, []
    for signs, name, word in re.findall(r"(?m)^(##+) (.+)|^- \*\*(\w+)", readme):
        if word:
            found["/".join(path)].append(word)
        elif name != "Contents":
            path[len(signs) - 2 :] = [name]
            found["/".join(path)] = []
    return found

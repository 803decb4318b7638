"""content/dropped/from-backup.tsv: fingerprints of the papers that the site of a restored backup had dropped."""

from collections.abc import Collection

from site_builder.store.content import Content
from site_builder.store.site import DROPPED

FILE = f"{DROPPED}/from-backup.tsv"
_EXPLANATION = "# A new paper with one of these fingerprints is dropped, as it was on the site of a restored backup."


def read(content: Content) -> set[str]:
    return {line.strip() for line in content.text(FILE).splitlines() if line.strip() and not line.startswith("#")}


def write(content: Content, fingerprints: Collection[str]) -> None:
    lines = (_EXPLANATION, *sorted(fingerprints))
    content.write(FILE, "".join(f"{line}\n" for line in lines).encode() if fingerprints else None)

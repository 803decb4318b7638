"""Read data, in which every value has a label: JSON and YAML, XML, sheets and labelled text.

Each splitter makes items of the slots that values.py gives, and `read_data` hands them to the mapper.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence

from site_builder.biblio.placeholders import is_blank
from site_builder.ingest.formats._shared.columns import bare, meaning
from site_builder.ingest.formats.base import RawDump
from site_builder.ingest.shapes.data import misplaced
from site_builder.ingest.shapes.data.dialects import ANY_OTHER, Dialect, dialect_of
from site_builder.ingest.shapes.data.meanings import fields_by_label
from site_builder.ingest.shapes.data.values import slot_of
from site_builder.ingest.shapes.labels import field_of
from site_builder.ingest.shapes.mapper import names_a_paper, read_items
from site_builder.ingest.shapes.slots import Item
from site_builder.text.plural import count_of

_ITEMS_TO_JUDGE_BY = 200


def read_data(items: Sequence[Item], raw: RawDump, *, has_private_comments: bool = False) -> None:
    """Add the papers among the items to `raw`, in the order of their lines with what the splitter has put there."""
    items = misplaced.with_facts_from_bibtex(misplaced.with_numbered_authors_joined(items), raw.name)
    items = misplaced.without_talks(items, raw)
    samples = _samples(items)
    dialect = dialect_of({bare(name): texts for name, texts in samples.items()})
    fields = fields_by_label(samples, has_private_comments) | _fields_in(dialect, samples)
    if dialect.mend:
        mended = [_mended(item, dialect) for item in items]
        left_out = [item.line for item, kept in zip(items, mended, strict=True) if not kept]
        if left_out and dialect.no_paper:
            cause = f"Left out: {count_of(len(left_out), dialect.no_paper)}"
            raw.warn(left_out[0], cause, "Only papers are read, so nothing needs doing unless one is missing.")
        items = list(filter(None, mended))
    if items and "coauthors" in map(bare, samples) and "authors" not in map(field_of, samples):
        cause = "This list names only co-authors, so its owner may be missing from the authors"
        raw.warn(items[0].line, cause, "Add the name, and ingest it again.")
    has_identifiers = any(names_a_paper(texts[0]) for texts in samples.values())
    start = len(raw.entries)
    read_items(items, raw, may_refuse=not has_identifiers and not start, dialect=fields)
    misplaced.put_in_place(raw.entries[start:], raw)
    raw.entries.sort(key=lambda entry: entry.line or 0)


def _samples(items: Sequence[Item]) -> dict[str, list[str]]:
    """Return some texts of each slot whose field the splitter has left open."""
    samples: dict[str, list[str]] = defaultdict(list)
    for item in items[:: len(items) // _ITEMS_TO_JUDGE_BY + 1]:
        for slot in item.slots:
            if not slot.field:
                samples[slot.name].append(slot.text)
    for name in {slot.name for item in items for slot in item.slots if not slot.field} - samples.keys():
        samples[name].append("")
    return {name: [text for text in texts if not is_blank(text)] or [""] for name, texts in samples.items()}


def _fields_in(dialect: Dialect, names: Collection[str]) -> dict[str, str]:
    rest = dialect.fields.get(ANY_OTHER)
    return {bare(name): rest for name in names if rest and not meaning(name.rpartition(".")[2])} | dict(dialect.fields)


def _mended(item: Item, dialect: Dialect) -> Item | None:
    assert dialect.mend
    row = defaultdict(str, {bare(slot.name): slot.text for slot in (*item.shared, *item.slots)})
    changes = dialect.mend(row)
    if changes is None:
        return None
    marks = {name: changes.pop(name) for name in dialect.marks if name in changes}
    changed = {bare(name): (name, value) for name, value in changes.items()}
    slots, shared = (
        [slot_of(slot.name, changed.pop(key)[1]) if (key := bare(slot.name)) in changed else slot for slot in some]
        for some in (item.slots, item.shared)
    )
    slots += (slot_of(name, value) for name, value in changed.values())
    return item._replace(slots=slots, shared=shared, marks={**item.marks, **marks})

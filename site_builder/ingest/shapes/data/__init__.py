"""The splitters for data, in which every value has a label: JSON and YAML, XML, sheets and labelled text.

Each makes items of the slots that values.py gives, and `read_data` hands them to the mapper in their tool's dialect.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence

from site_builder.biblio import identifiers
from site_builder.biblio.placeholders import is_blank
from site_builder.ingest.formats._shared.columns import PERSONAL_KINDS, bare, meaning
from site_builder.ingest.formats._shared.lost_fields import is_bookkeeping
from site_builder.ingest.formats.base import RawDump
from site_builder.ingest.shapes.data.dialects import ANY_OTHER, Dialect, dialect_of
from site_builder.ingest.shapes.data.misplaced import put_in_place
from site_builder.ingest.shapes.data.values import OWN, slot_of
from site_builder.ingest.shapes.labels import NONE, NOTES, field_of, own_key
from site_builder.ingest.shapes.looks import word_count
from site_builder.ingest.shapes.mapper import names_a_paper, read_items
from site_builder.ingest.shapes.slots import Item
from site_builder.model.kinds import kind_named
from site_builder.text.plural import count_of

_ITEMS_TO_JUDGE_BY = 200
_SIGNS_OF_PAPERS = {"authors", "doi", "arxiv", "pmid", "venue"}
_SIGN_OF_OTHER_THINGS = re.compile(
    r"(?:unit)?price|sku|(?:in)?stock|e?mail(?:address)?|(?:tele)?phone|salary|(?:fir|la)stname"
)
_PRIVATE = re.compile(
    r"(?<!num_)(?<!of_)(?<![^\W_])(?:notes?|comments?|remarks?|private|confidential|internal|my|personal|memo|thoughts?|opinions?|todo|annotations?)(?![^\W_])(?!_count)"
)
_DATABASE = re.compile(
    r"arxiv|scopus|pubmed|crossref|dblp|openalex|(?:google|semantic)scholar|webofscience|wos|huggingface|hf|manual"
)
_PICTURE_OR_FILE = re.compile(
    r"""(?:^|_) (?: ima?ge? | thumb(?:nail)? | teaser | avatar | icon | logo | (?:file|local)_?(?:path|name)? )
        (?: _?(?:url|path|link|src) )? $ | _path$ | ^media_url$""",
    re.VERBOSE,
)
# The DOI under such a label is not the paper's.
_OTHER_WORK = re.compile(
    r"(?<!meta)data|software|zenodo|suppl|errat|correction|slides|poster|video|talk|related|cite[ds]|book"
)
_LINK_TO_NO_PAPER = re.compile(r"(?:venue|conf(?:erence)?|workshop|author|lab)_(?:url|link|website|homepage)")
_WORDS_OF_A_VOLUME = 3  # With more, it is the book or the journal itself.
_WORDS_OF_A_TITLE = 5  # On average. The names of people, products and packages are shorter.
_WORDS_BESIDE_AUTHORS = 2


def read_data(items: Sequence[Item], raw: RawDump, *, has_private_comments: bool = False) -> None:
    """Add the papers among the items to `raw`, in the order of their lines with what the splitter has put there."""
    samples = _samples(items)
    dialect = dialect_of({bare(name): texts for name, texts in samples.items()})
    fields = _usual_fields(samples, has_private_comments) | _fields_in(dialect, samples)
    if dialect.mend:
        mended = [_mended(item, dialect) for item in items]
        left_out = [item.line for item, kept in zip(items, mended, strict=True) if not kept]
        if left_out and dialect.no_paper:
            cause = f"Left out: {count_of(len(left_out), dialect.no_paper)}"
            raw.warn(left_out[0], cause, "Only papers are read, so nothing needs doing unless one is missing.")
        items = list(filter(None, mended))
    has_identifiers = any(names_a_paper(texts[0]) for texts in samples.values())
    start = len(raw.entries)
    read_items(items, raw, may_refuse=not has_identifiers and not start, dialect=fields)
    put_in_place([entry.fields for entry in raw.entries[start:]])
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


def _usual_fields(samples: Mapping[str, list[str]], has_private_comments: bool) -> dict[str, str]:
    """Settle the labels that mean something else in data than in a document, or that the labels beside them settle."""
    named = Counter(map(field_of, samples))
    labels = set(map(bare, samples))
    fields = {bare(name): field for name, texts in samples.items() if (field := _unusual_field(name, texts))}
    are_private = has_private_comments and "categories" not in named  # Beside its categories, comments are arXiv's.
    fields |= {bare(name): NOTES if are_private else "remarks" for name in samples if field_of(name) == "remarks"}
    if named["venue"] > 1:
        fields["source"] = NONE
    volumes = [text for name, texts in samples.items() if bare(name) == "volume" for text in texts]
    if not named["venue"] and sum(map(word_count, volumes)) > _WORDS_OF_A_VOLUME * len(volumes):
        fields["volume"] = "venue"
    if "summarybymachine" in labels or any(any(texts) for name, texts in samples.items() if bare(name) == "abstract"):
        fields["summary"] = "summary"
    return fields | _titles(samples, named)


def _unusual_field(name: str, texts: list[str]) -> str:
    field, label = field_of(name), bare(name)
    if field == "kind" and any(texts) and not any(kind_named(text) or bare(text) in PERSONAL_KINDS for text in texts):
        return OWN + own_key(name)
    if meaning(name):
        return ""
    words = own_key(re.sub("(?<=[a-z])(?=[A-Z])", " ", name))
    if _PRIVATE.search(words):
        return NOTES
    if label == "source":
        return NONE if all(_DATABASE.fullmatch(bare(text)) for text in texts) else ""
    is_of_other_work = not field and _OTHER_WORK.search(words) and any(map(identifiers.doi_in, texts))
    is_no_name = field == "short_title" and len(set(texts)) < 0.9 * len(texts)  # Such as the acronyms of journals.
    if label == "status" or is_of_other_work or is_no_name or _LINK_TO_NO_PAPER.fullmatch(words):
        return OWN + words
    return NONE if _PICTURE_OR_FILE.search(words) or (field != "short_title" and is_bookkeeping(name)) else ""


def _titles(samples: Mapping[str, list[str]], named: Collection[str]) -> dict[str, str]:
    """A label "Title" is believed whatever stands under it, but "Name" only where the list is plainly one of papers."""
    ranks = {name: found.rank for name in samples if (found := meaning(name)) and found.field == "title"}
    has_signs = not _SIGNS_OF_PAPERS.isdisjoint(named)
    if not has_signs and any(_SIGN_OF_OTHER_THINGS.fullmatch(bare(name)) for name in samples):
        return {bare(name): NONE for name in samples if field_of(name) == "title"}
    if not ranks:
        return {}
    best = min(ranks, key=ranks.__getitem__)
    others = {bare(name): OWN + "name" for name in ranks if bare(name) == "name"}
    if bare(best) != "name":
        return others | ({bare(best): "title"} if "title" in bare(best) else {})
    words = sum(map(word_count, samples[best])) / len(samples[best])
    return {} if words >= (_WORDS_BESIDE_AUTHORS if has_signs else _WORDS_OF_A_TITLE) else others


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

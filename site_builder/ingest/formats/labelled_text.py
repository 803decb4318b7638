"""Read text in which each value follows its label: "Title: …", "[Title] …", "{Title}: …" or RefWorks' "T1 …".

Such lists are typed by hand, or come from RefWorks, CNKI and NoteExpress.
"""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from site_builder.errors import excerpt
from site_builder.ingest.formats._shared.columns import meaning
from site_builder.ingest.formats.base import RawDump, Reader
from site_builder.ingest.shapes.data import read_data
from site_builder.ingest.shapes.data.values import shared_slots, slot_of
from site_builder.ingest.shapes.labels import field_of
from site_builder.ingest.shapes.slots import Item

_HEAD_CHARS = 30_000
_MARKDOWN = re.compile(r"(?m)^(?:#{1,6} |\*\*[^*\s])|\]\(http")
_LINES_ABOVE = 10
_FACTS = {"authors", "abstract", "venue", "year", "date", "doi", "links", "arxiv"}
_LONGEST_STRAY_HEADING = 60
_WORDS = r"[^\W\d](?:[\w ()/&;'-]|\.(?!\ )){0,39}?"
_LABEL = re.compile(
    rf"""[ \t]{{0,8}} (?:\d{{1,5}}[.)][ \t]+ | \[\d{{1,5}}\][ \t]+)?
        (?: [\[{{【] ({_WORDS}) [\]}}】] (?!\() [:：]? | ({_WORDS}) [ \t]{{0,20}} (?: :(?!//) | ： | =(?=\s) ) )""",
    re.VERBOSE,
)
_TAG = re.compile(r"([A-Z][A-Z\d])(?: |$)")
_START_OF_REFWORKS = re.compile(r"(?m)^RT [A-Z].*\n(?:.*\n){0,200}?T1 ")
_GAP = re.compile(r"[\W_]*|\W*(?:(?:paper|record|entry|result|article|no\.?) ?#?)?\d{1,5}(?: of \d+)?\W*", re.I)
_BILINGUAL = re.compile(r"(?<=[A-Za-z])-[\u4e00-\u9fff].*")  # CNKI's "Title-题名"
_PART_OF_ABSTRACT = re.compile("background|objectives?|aims?|purpose|methods|results|findings|conclusions?", re.I)


class Line(NamedTuple):
    number: int
    label: str  # It is "" in a line that goes on with the value before it.
    text: str  # It is "" too in a gap: a blank line, a rule or a running number.


def recognises(text: str) -> bool:
    head = text[:_HEAD_CHARS]
    lines = [line for line in _lines_of(head) if line.label or line.text]
    fields = Counter(field_of(line.label) for line in lines if line.label)
    titles = fields["title"]
    if not any(line.label for line in lines[:_LINES_ABOVE]) or 2 * len(_MARKDOWN.findall(head)) > titles:
        return False
    share = fields.total() / len(lines)
    if titles > 1:  # Abstracts may go on over many lines.
        return share > 0.1 and not _FACTS.isdisjoint(fields)
    if titles:
        is_front_matter = head.lstrip().startswith(("---", "+++"))
        return not is_front_matter and bool(lines[0].label and fields["authors"]) and len(_FACTS & fields.keys()) > 1
    return fields["authors"] > 1 and len(fields) > 1 and share > 0.9  # The owner can map the titles.


def read(text: str, raw: RawDump) -> None:
    items, strays = _items_in(_lines_of(text))
    start = (items[0].line or 0) if items else 0
    if stray := next(
        (line for line in strays if line.number > start and len(line.text) > _LONGEST_STRAY_HEADING), None
    ):
        cause = f"Text without a label was passed over, such as {excerpt(stray.text)}"
        raw.warn(stray.number, cause, "If it belongs to a paper, put a label before it.")
    read_data(items, raw, has_private_comments=True)


def _lines_of(text: str) -> list[Line]:
    """What looks like a label is one if it names a field or comes again. Otherwise it is prose with a colon in it."""
    pattern = _TAG if _START_OF_REFWORKS.search(text, 0, 20_000) else _LABEL
    found = [(line, pattern.match(line)) for line in text.split("\n")]
    labels = [_BILINGUAL.sub("", match[match.lastindex or 0]).strip() if match else "" for _, match in found]
    counts = Counter(labels)
    often = max(count for label, count in counts.items() if label or len(counts) == 1) // 10
    lines, is_in_abstract = [], False
    for number, ((line, match), label) in enumerate(zip(found, labels, strict=True), 1):
        is_tag = pattern is _TAG or _BILINGUAL.search(match[0] if match else "")
        is_known = meaning(label) if is_in_abstract else field_of(label)
        is_label = is_tag or is_known or counts[label] > max(often, is_in_abstract)
        if match and is_label and not (is_in_abstract and _PART_OF_ABSTRACT.fullmatch(label)):
            lines.append(Line(number, label, line[match.end() :].strip()))
            is_in_abstract = field_of(label) == "abstract"
        else:
            lines.append(Line(number, "", "" if _GAP.fullmatch(line[:200]) else line.strip()))
    return lines


def _items_in(lines: list[Line]) -> tuple[list[Item], list[Line]]:
    """Return the items, and the lines that belong to none."""
    strays: list[Line] = []
    blocks = list(_blocks(lines, strays))
    counts = Counter(line.label for line in lines)
    has_head = (
        len(blocks) > 2
        and all(counts[line.label] == 1 for line in blocks[0] if field_of(line.label) in ("title", ""))
        and not _has_title(blocks[0])
    )
    shared = shared_slots((line.label, line.text) for line in blocks.pop(0)) if has_head else []
    records = [record for block in _joined(blocks) for record in _parted(block)]
    return [Item(one[0].number, [slot_of(line.label, line.text) for line in one], shared) for one in records], strays


def _has_title(block: list[Line]) -> bool:
    return any(field_of(line.label) == "title" for line in block)


def _blocks(lines: list[Line], strays: list[Line]) -> Iterator[list[Line]]:
    """Yield the values between gaps, each with the lines that go on with it. Only prose goes on after a gap."""
    values: list[tuple[Line, list[str]]] = []
    starts, follows_gap = [], True
    for line in lines:
        if line.label:
            starts += [len(values)] if follows_gap else []
            values.append((line, [line.text]))
        elif line.text:
            last, texts = values[-1] if values else (line, [""])
            goes_on = last.label and (
                not follows_gap
                or texts == [""]
                or (field_of(last.label) == "abstract" and line.text.endswith((".", "。")))
            )
            if not goes_on:
                strays.append(line)
                continue
            texts.append(line.text)
        follows_gap = not line.label and not line.text
    for start, end in zip(starts, [*starts[1:], len(values)], strict=False):
        yield [line._replace(text=_text(line.label, texts)) for line, texts in values[start:end]]


def _text(label: str, lines: list[str]) -> str:
    is_list = field_of(label) in ("authors", "keywords") and not lines[0] and not any("," in line for line in lines)
    return ("; " if is_list else " ").join(line.removeprefix("- ") for line in lines if line)


def _joined(blocks: list[list[Line]]) -> Iterator[list[Line]]:
    """A gap may also stand within a record. One begins where a label comes for the second time."""
    record: list[Line] = []
    labels: set[str] = set()
    for block in blocks:
        if any(line.label in labels for line in block) and (_has_title(block) or block[0].label == record[0].label):
            yield record
            record, labels = [], set()
        record += block
        labels.update(line.label for line in block)
    if record:
        yield record


def _parted(block: list[Line]) -> Iterator[list[Line]]:
    """Without gaps, a record begins at the label that began the first, or at a second title."""
    record: list[Line] = []
    titles: set[str] = set()
    for line in block:
        is_start = line.label == block[0].label and record and record[-1].label != line.label
        if (is_start and (titles or field_of(line.label) == "")) or line.label in titles:
            yield record
            record, titles = [], set()
        record.append(line)
        if field_of(line.label) == "title":
            titles.add(line.label)
    yield record


READER = Reader("labelled", recognises, read, order=65, other_names=("refworks", "cnki"))

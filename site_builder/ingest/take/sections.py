"""Finds the sections in which each entry of a list stands, from its headings or columns, for `--sections topics`."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence

from site_builder import limits
from site_builder.biblio import credentials
from site_builder.errors import Problem
from site_builder.ingest.read.dump import NewDump
from site_builder.library.match.evidence import compare
from site_builder.library.match.profile import Profile
from site_builder.model.dump import Entry, Stretch
from site_builder.model.private_values import PUBLISHED_FORMAT, in_full
from site_builder.text.clean import clean
from site_builder.text.slugs import slugify

_COLUMNS = ("section", "subsection", "subsubsection")
_BETWEEN_LEVELS = re.compile(r" (?:>|›|»|/|→) ")
_NOT_FOR_READERS = re.compile(r"(?i)\b(?:private|personal|internal|my)\b")

SectionPath = tuple[str, ...]  # The names of a section and of those around it, the outermost first.


def with_sections(new: NewDump, take: Collection[str]) -> NewDump:
    """Give each entry its `sections` in place of the tags or columns that named them, and its remarks as a summary."""
    are_remarks_private = "none" in take or new.dump.format != PUBLISHED_FORMAT
    are_remarks_private |= any(one.field == "source_notes" and _NOT_FOR_READERS.search(one.name) for one in new.slots)
    outline = sorted(new.outline, key=lambda stretch: stretch.line)
    has_headings = any(_path_at(outline, entry.line) for entry in new.entries)
    entries = [_under_headings(entry, outline) if has_headings else _by_columns(entry) for entry in new.entries]
    if not any(entry.sections for entry in entries):
        return new
    return new._replace(entries=entries if are_remarks_private else _with_remarks(entries))


def missing_sections(dumps: Iterable[NewDump]) -> list[Problem]:
    remedy = "Put the papers under headings, or name the column, as in --map 'Area=section'."
    without = (new for new in dumps if not any(entry.sections for entry in new.entries))
    return [Problem("This list has no sections", remedy, new.dump.name, 1) for new in without]


def _path_at(outline: Sequence[Stretch], line: int | None) -> SectionPath:
    after = bisect_right(outline, line or 0, key=lambda stretch: stretch.line)
    return section_path(outline[after - 1].path) if after else ()


def section_path(names: Iterable[str]) -> SectionPath:
    return tuple(filter(None, (clean(credentials.out_of_text(name)) for name in names)))[: limits.NESTING]


def _under_headings(entry: Entry, outline: Sequence[Stretch]) -> Entry:
    path = _path_at(outline, entry.line)
    from_headings = [tag for tag in entry.facts.tags if any(f"-{slugify(tag)}-" in f"-{slugify(one)}-" for one in path)]
    return _without_tags(entry, from_headings)._replace(sections=(path,) if path else ())


def _by_columns(entry: Entry) -> Entry:
    """A sheet has a column for each level, or one with `Parent > Child`. Without those, tags and categories serve."""
    facts = entry.facts
    extra = dict(facts.extra)
    if given := " > ".join(str(extra.pop(key)) for key in _COLUMNS if key in extra):
        names = given.split(";")
        entry = entry._replace(facts=facts._replace(extra=tuple(extra.items())))
    else:
        names = list(facts.tags or facts.categories)
        entry = _without_tags(entry, facts.tags)
    return entry._replace(sections=tuple(filter(None, (section_path(_BETWEEN_LEVELS.split(name)) for name in names))))


def _without_tags(entry: Entry, tags: Collection[str]) -> Entry:
    facts, whole = (
        one and one._replace(tags=tuple(tag for tag in one.tags if tag not in tags))
        for one in (entry.facts, entry.with_private)
    )
    return entry._replace(facts=facts or entry.facts, with_private=whole)


def _with_remarks(entries: Sequence[Entry]) -> list[Entry]:
    """Make each paper's remarks its summary. One that stands in several sections may have a remark in each."""
    papers = list(_keys_of_papers(entries))
    remarks: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for paper, whole in zip(papers, map(in_full, entries), strict=True):
        remarks[paper] |= dict.fromkeys(filter(None, (whole.summary, *whole.source_notes)))
    return [
        _with_summary(entry, remarks[paper]) if in_full(entry).source_notes or len(remarks[paper]) > 1 else entry
        for paper, entry in zip(papers, entries, strict=True)
    ]


def _keys_of_papers(entries: Iterable[Entry]) -> Iterator[str]:
    """The entries of one paper share a key. An identifier that was copied from another row joins nothing."""
    first_with: dict[str, Entry] = {}
    for entry in entries:
        title = entry.facts.title.casefold()
        key = entry.facts.arxiv or entry.facts.doi or title
        first = first_with.setdefault(key, entry)
        is_same = first is entry or compare(Profile(first.facts, first), Profile(entry.facts, entry)).is_same
        yield key if is_same else title


def _with_summary(entry: Entry, remarks: Iterable[str]) -> Entry:
    summary = " ".join(remark if remark[-1] in ".!?;:,。" else f"{remark};" for remark in remarks).removesuffix(";")
    whole = in_full(entry)
    facts = entry.facts._replace(summary=summary[: limits.FIELD_CHARS], source_notes=())
    return entry._replace(facts=facts._replace(code=whole.code, links=whole.links), with_private=None)

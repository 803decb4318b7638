"""`--sections topics` makes a list's sections into topics, each with its papers in their order.

A later version is joined with topics.yml as git would do it: what the list has changed since its last version comes in,
and what the owner has changed stays. As in git, `base` is the list's last version, `ours` is topics.yml, and `theirs`
is the list's new version.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import chain, count
from typing import NamedTuple

from site_builder import limits
from site_builder.biblio import credentials
from site_builder.errors import excerpt
from site_builder.ingest.read.dump import NewDump
from site_builder.ingest.take.keep import Taken
from site_builder.ingest.take.sections import SectionPath, section_path
from site_builder.library.shelf import Shelf
from site_builder.model.dump import Stretch
from site_builder.model.paper import UNSORTED, Topic
from site_builder.store.history import list_versions
from site_builder.store.history.list_versions import ListVersion
from site_builder.store.settings import topics_file
from site_builder.store.site import paper_files
from site_builder.text.clean import clean
from site_builder.text.markdown import own_list
from site_builder.text.plural import count_of
from site_builder.text.slugs import slugify

_MOST_NAMED = 8


class _Section(NamedTuple):
    description: str
    papers: dict[str, None]  # Their slugs, in order.


def take_sections(shelf: Shelf, texts: Sequence[Taken]) -> list[str]:
    """Bring topics.yml up to date with lists whose papers are on the shelf, and return what to tell the user."""
    lists = [(text.whole, sections) for text in texts if (sections := _sections_in(shelf, text))]
    listed = {slug for _, sections in lists for slug in _papers_in(sections.values())}
    return [line for new, sections in lists for line in _take_list(shelf, new, sections, listed)]


def _take_list(shelf: Shelf, new: NewDump, sections: Mapping[SectionPath, _Section], all_listed: set[str]) -> list[str]:
    dump, papers = new.dump, _papers_in(sections.values())
    last = _last_version(shelf, dump.id, sections, papers)
    if dump.id in last.dumps[:-1]:
        return [f"{dump.name} is an earlier version of its list, so the topics stay as they are."]
    on_file = topics_file.read(shelf.content)
    starters = set() if last.dumps else _unwanted_starters(shelf, on_file, all_listed | _papers_in(on_file))
    ours = {topic.slug: topic for topic in on_file if topic.slug not in starters}
    base = _base_of(shelf, last, ours)
    theirs = _as_topics(sections, base, ours)
    joined = _joined(shelf, base, ours, theirs, papers)
    topics_file.write(shelf.content, joined)
    list_versions.write(shelf.content, ListVersion(tuple(dict.fromkeys((*last.dumps, dump.id))), [*theirs.values()]))
    added = len(theirs.keys() - base.keys() - ours.keys())
    told = [f"{dump.name} has {count_of(len(theirs), 'section')}, {added:,} of them new in {topics_file.TOPICS_FILE}."]
    told[0] += " They replace the starter topics." if starters else ""
    if dropped := (_papers_in(base.values()) - papers) & _papers_in(joined):
        told.append(f"It no longer lists {_first_few(sorted(dropped))}. A paper stays until you delete its file.")
    if not last.dumps and (others := _headings_without_papers(new.outline, sections)):
        told.append(f"No paper stands under {_first_few(others)}. Keep those parts outside the export's markers.")
    return told


def _papers_in(sections: Iterable[_Section | Topic]) -> set[str]:
    return {slug for section in sections for slug in section.papers or ()}


def _headings_without_papers(outline: Iterable[Stretch], sections: Collection[SectionPath]) -> list[str]:
    paths = (path for stretch in outline if (path := section_path(stretch.path)) and path not in sections)
    outermost = (next(name for at, name in enumerate(path) if path[: at + 1] not in sections) for path in paths)
    return [excerpt(name) for name in dict.fromkeys(outermost) if name != own_list.CONTENTS]


def _first_few(names: Sequence[str]) -> str:
    more = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + (f" and {more:,} more" if more > 0 else "")


def forget_sections(shelf: Shelf, dumps: Collection[str]) -> None:
    """The papers that went with these dumps leave their sections, and sections that are empty then go too."""
    for version in list(list_versions.read(shelf.content)):
        left = tuple(id for id in version.dumps if id not in dumps)
        if left != version.dumps:
            ours = {topic.slug: topic for topic in topics_file.read(shelf.content)}
            base = _base_of(shelf, version, ours)
            topics = _joined(shelf, base, ours, {}, set())
            topics_file.write(shelf.content, topics)
            list_versions.remove(shelf.content, version)
            if left:
                emptied = ours.keys() - {topic.slug for topic in topics}
                kept = [
                    one._replace(papers=tuple(slug for slug in one.papers or () if _is_on_file(shelf, slug)))
                    for one in base.values()
                    if one.slug not in emptied
                ]
                list_versions.write(shelf.content, ListVersion(left, kept))


def _sections_in(shelf: Shelf, text: Taken) -> dict[SectionPath, _Section]:
    """Return a list's sections with their papers, each after the sections around it."""
    descriptions = {section_path(one.path): one.description for one in reversed(text.whole.outline) if one.description}
    dump_of = {entry.position: part.dump.id for part in text.dumps for entry in part.entries}
    sections: dict[SectionPath, _Section] = {}
    for entry in text.whole.entries:
        id = shelf.id_of((dump_of[entry.position], entry.position)) if entry.position in dump_of else ""
        for path in entry.sections if id and shelf.open(id).is_published else ():
            for around in (path[:depth] for depth in range(1, len(path) + 1)):
                if around not in sections:
                    description = clean(credentials.out_of_text(descriptions.get(around, "")))
                    sections[around] = _Section(description[: limits.FIELD_CHARS], {})
            sections[path].papers[shelf.open(id).slug] = None
    return sections


def _current_slug(shelf: Shelf, slug: str) -> str:
    """Follow a paper that was renamed or merged."""
    paper = shelf.with_slug(slug)
    return paper.slug if paper else shelf.open(shelf.history.whole(slug)).slug


def _with_current_slugs(shelf: Shelf, topic: Topic) -> Topic:
    if not topic.papers:
        return topic
    return topic._replace(papers=tuple(dict.fromkeys(_current_slug(shelf, slug) for slug in topic.papers)))


def _last_version(shelf: Shelf, dump: str, paths: Collection[SectionPath], papers: set[str]) -> ListVersion:
    """Find this list's last version by its papers and sections, since many lists are called README.md."""
    names = {name for path in paths for name in path}

    def likeness(version: ListVersion) -> float:
        had = {_current_slug(shelf, slug) for slug in _papers_in(version.topics)}
        shared = len(had & papers) / max(1, len(had))
        has_its_sections = any(topic.name in names for topic in version.topics)
        return 2 if dump in version.dumps else shared if has_its_sections or had == papers else 0

    best = max(list_versions.read(shelf.content), key=likeness, default=ListVersion())
    return best if likeness(best) >= 1 / 2 else ListVersion()


def _unwanted_starters(shelf: Shelf, topics: Sequence[Topic], papers: Collection[str]) -> set[str]:
    """Where lists are most of the site, their sections replace the starter topics that the owner has not touched."""
    if 2 * len(papers) <= shelf.paper_count():
        return set()
    untouched = set(topics) & set(topics_file.starter_topics())
    if not untouched:
        return set()
    every_paper = (shelf.open(shelf.id_of(path)) for path in paper_files(shelf.content).values())
    named = {
        slugify(name)
        for paper in every_paper
        for key in ("topics", "not_topics")
        for name in paper.edits.added.get(key, ())
    }
    named |= {topic.parent for topic in topics if topic not in untouched}
    named |= set(re.findall(r"topic:\W?([\w-]+)", repr(shelf.site.settings)))
    return {topic.slug for topic in untouched if named.isdisjoint((topic.slug, slugify(topic.name)))}


def _paths_of(topics: Mapping[str, Topic]) -> dict[SectionPath, str]:
    def path(slug: str) -> SectionPath:
        return (*path(topics[slug].parent), topics[slug].name.casefold()) if slug in topics else ()

    return {path(slug): slug for slug in topics}


def _mostly_the_same(one: Collection[str] | None, other: Collection[str] | None) -> bool:
    return bool(one and other and 2 * len(set(one) & set(other)) > max(len(one), len(other)))


def _base_of(shelf: Shelf, last: ListVersion, ours: Mapping[str, Topic]) -> dict[str, Topic]:
    """Return the last version under today's slugs. A section with a new slug is found by its papers or its name."""
    base = [_with_current_slugs(shelf, topic) for topic in last.topics]
    known = {topic.slug for topic in base}
    unknown = [_with_current_slugs(shelf, one) for one in ours.values() if one.is_section and one.slug not in known]
    now: dict[str, str] = {}
    for old in (topic for topic in base if topic.slug not in ours):
        children = {topic.slug for topic in base if topic.parent == old.slug}
        parents = {ours[slug].parent for slug in children & ours.keys()}
        for new in unknown:
            is_same = _mostly_the_same(old.papers, new.papers) or new.slug in parents
            if new.slug not in now.values() and (is_same or (not old.papers and new.name == old.name)):
                now.setdefault(old.slug, new.slug)
    renamed = (one._replace(slug=now.get(one.slug, one.slug), parent=now.get(one.parent, one.parent)) for one in base)
    return {topic.slug: topic for topic in renamed}


def _as_topics(
    sections: Mapping[SectionPath, _Section], base: Mapping[str, Topic], ours: Mapping[str, Topic]
) -> dict[str, Topic]:
    """A section keeps its topic if it has the same place or, under another name, mostly the same papers."""
    without_rules = {slug for slug, topic in ours.items() if topic.is_section or not topics_file.has_rules(topic)}
    known = {path: slug for path, slug in _paths_of(ours).items() if slug in without_rules} | _paths_of(base)
    slugs = {path: known.pop(key) for path in sections if (key := tuple(map(str.casefold, path))) in known}
    vacant = {slug: topic for slug, topic in base.items() if slug not in slugs.values()}
    for path in reversed([path for path in sections if path not in slugs]):
        parents = {base[slug].parent for child, slug in slugs.items() if child[:-1] == path and slug in base}
        own = sections[path].papers
        if alike := [slug for slug, old in vacant.items() if _mostly_the_same(old.papers, own) or slug in parents]:
            slugs[path] = vacant.pop(alike[0]).slug
    names, taken = Counter(slugify(path[-1], "section") for path in sections), {*base, *ours, UNSORTED}
    for path in (path for path in sections if path not in slugs):
        slugs[path] = _new_slug(path, taken, is_namesake=names[slugify(path[-1], "section")] > 1)
        taken.add(slugs[path])
    return {
        slugs[path]: Topic(slugs[path], path[-1], about, parent=slugs.get(path[:-1], ""), papers=tuple(papers))
        for path, (about, papers) in sections.items()
    }


def _new_slug(path: SectionPath, taken: Collection[str], is_namesake: bool) -> str:
    depths = range(2 if is_namesake and len(path) > 1 else 1, len(path) + 1)
    slugs = [slugify(" ".join(path[-depth:]), "section") for depth in depths]
    return next(slug for slug in chain(slugs, (f"{slugs[0]}-{number}" for number in count(2))) if slug not in taken)


def _joined(
    shelf: Shelf, base: Mapping[str, Topic], ours: Mapping[str, Topic], theirs: Mapping[str, Topic], listed: set[str]
) -> list[Topic]:
    """`listed` has all papers of the new version. A paper that it lacks keeps its place as long as it has a file."""
    joined = dict(ours)
    for slug in {**base, **theirs}:
        old, new = base.get(slug), theirs.get(slug)
        if slug not in ours:
            # A section that the owner has deleted comes back only for papers that are new in it.
            added = tuple(one for one in new.papers or () if one not in (old.papers or ())) if new and old else ()
            if new and (not old or added):
                joined[slug] = new._replace(papers=added) if old else new
            continue
        topic, old = _with_current_slugs(shelf, ours[slug]), old or Topic(slug, "")
        had, has = old.papers or (), (new.papers if new else ()) or ()
        gone = {one for one in set(had) - set(has) if one in listed or not _is_on_file(shelf, one)}
        topic = topic._replace(papers=tuple(one for one in _in_order(had, topic.papers or (), has) if one not in gone))
        for key in ("name", "description", "parent"):
            if new and getattr(topic, key) == getattr(old, key):
                topic = topic._replace(**{key: getattr(new, key)})
        joined[slug] = topic
    return _tidied(joined, _in_order([*base], [*ours], [*theirs]), base, theirs)


def _is_on_file(shelf: Shelf, slug: str) -> bool:
    paper = shelf.with_slug(slug)
    return bool(paper.path) if paper else shelf.has_file(slug)


def _tidied(
    topics: dict[str, Topic], order: Sequence[str], base: Mapping[str, Topic], theirs: Mapping[str, Topic]
) -> list[Topic]:
    """Leave out the empty sections that the list no longer has, and parents that are gone."""
    for slug in reversed([slug for slug in base if slug in topics and slug not in theirs]):
        is_parent = any(topic.parent == slug for topic in topics.values())
        if not is_parent and topics[slug] == base[slug]._replace(papers=()):
            del topics[slug]
    in_order = (topics[slug] for slug in dict.fromkeys((*order, *topics)) if slug in topics)
    return [topic if topic.parent in topics else topic._replace(parent="") for topic in in_order]


def _in_order(base: Sequence[str], ours: Sequence[str], theirs: Sequence[str]) -> list[str]:
    """Join two versions of a sequence. The owner's order stands if it was changed, and otherwise that of the list."""
    in_base, in_ours = set(base), set(ours)
    theirs = [one for one in theirs if one in in_ours or one not in in_base]
    is_as_it_was = [one for one in ours if one in in_base] == [one for one in base if one in in_ours]
    leading, other = (theirs, ours) if base and is_as_it_was else (ours, theirs)
    # What only the other has goes behind its neighbour there. What it has at its end stays at the end.
    behind: dict[str, list[str]] = {one: [] for one in ("", *leading)}
    last = ""
    for one in other:
        if one in behind:
            last = one
        else:
            behind[last].append(one)
    at_end, behind[last] = behind[last], []
    return [*behind[""], *(one for item in leading for one in (item, *behind[item])), *at_end]

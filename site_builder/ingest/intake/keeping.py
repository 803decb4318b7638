"""Which entries of a dump are taken: those for papers that the site has, and those of new papers that match `keep`.

What is taken of a text at one time is a dump of its own, so a wider rule can later take more of the same text.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from site_builder.analyse import query
from site_builder.analyse.load import with_topics
from site_builder.ingest.combine import combine
from site_builder.ingest.dumps.read import NewDump
from site_builder.ingest.intake.following import follow
from site_builder.ingest.intake.most_alike import Ranker, Top
from site_builder.ingest.papers.placing import groups_of_new_papers
from site_builder.ingest.papers.shelf import Shelf
from site_builder.ingest.years import dated, with_own_year
from site_builder.model.dump import Dump, Entry, Ref
from site_builder.model.paper import Paper, Topic
from site_builder.store import config, names_file
from site_builder.text import dates
from site_builder.text.slugs import short_hash


class Taken(NamedTuple):
    """What becomes of one text."""

    whole: NewDump
    earlier: list[NewDump]  # The parts of it that are on file.
    now: NewDump
    passed_over: int

    @property
    def dumps(self) -> list[NewDump]:
        return [*self.earlier, self.now] if self.now.entries or not self.earlier else self.earlier


def take(
    shelf: Shelf, dumps: Sequence[NewDump], top: Top | None = None, *, ignore_earlier_parts: bool = False
) -> list[Taken]:
    earlier = [[] if ignore_earlier_parts else _parts_on_file(shelf, new) for new in dumps]
    rest = list(map(_not_yet_taken, dumps, earlier))
    taken = {new.dump.id: sum(len(part.entries) for part in parts) for new, parts in zip(dumps, earlier, strict=True)}
    unwanted = _unwanted(shelf, rest, top, taken)
    found = []
    for new, parts, left in zip(dumps, earlier, rest, strict=True):
        wanted = [entry for entry in left.entries if entry.ref not in unwanted]
        found.append(Taken(new, parts, _part_of(new, wanted), len(left.entries) - len(wanted)))
    return found


def _not_yet_taken(new: NewDump, parts: Sequence[NewDump]) -> NewDump:
    on_file = {entry.position for part in parts for entry in part.entries}
    return new._replace(entries=[entry for entry in new.entries if entry.position not in on_file])


def _parts_on_file(shelf: Shelf, new: NewDump) -> list[NewDump]:
    parts = []
    for dump in shelf.history.dumps():
        if new.dump.id in (dump.id, dump.part_of) and shelf.has_dump(dump.id):
            entries = _entries_of_part(shelf, dump, new) if dump.part_of else new.entries
            parts.append(new._replace(dump=new.dump._replace(id=dump.id), entries=entries))
    return parts


def _entries_of_part(shelf: Shelf, part: Dump, new: NewDump) -> list[Entry]:
    """They need not be at the positions that they had, if the text reads differently now."""
    old = shelf.entries_as_read(part.id)
    on_file = {(entry.position, entry.facts) for entry in old}
    same = [entry for entry in new.entries if (entry.position, entry.facts) in on_file]
    if len(same) == len(old):
        return same
    followed = follow(old, new.entries)
    return [entry for entry in new.entries if entry.ref in followed]


def _part_of(new: NewDump, entries: Sequence[Entry]) -> NewDump:
    if len(entries) == len(new.entries):
        return new
    taken = [(entry.position, entry.facts.title) for entry in entries]
    id = short_hash(f"{new.dump.id} {taken}", len(new.dump.id))
    dump = with_own_year(new.dump, new.entries)._replace(id=id, part_of=new.dump.id)
    homes = {entry.position: new.homes[entry.position] for entry in entries if entry.position in new.homes}
    return new._replace(dump=dump, entries=[entry._replace(dump=id) for entry in entries], homes=homes)


class _NewPaper(NamedTuple):
    paper: Paper
    entries: Sequence[Entry]

    @property
    def dump_ids(self) -> set[str]:
        return {entry.dump for entry in self.entries}


def _unwanted(shelf: Shelf, dumps: Sequence[NewDump], top: Top | None, taken: Mapping[str, int]) -> set[Ref]:
    """A paper is judged with all its entries, and comes in if any of their dumps wants it.

    `taken` says for each dump how much of its text came in before.
    """
    if not top and not any(new.keep.text for new in dumps):
        return set()
    topics, name_rules = config.load_topics(shelf.content.root), names_file.read(shelf.content)
    tests = {new.dump.id: query.compiled(new.keep, topics, name_rules) for new in dumps}
    papers = _new_papers(shelf, dumps, topics)
    wanted = [one for one in papers if any(tests[dump_id](one.paper) for dump_id in one.dump_ids)]
    if top and wanted:
        wanted = _most_alike(shelf, wanted, top, taken)
    taken_now = {entry.ref for one in wanted for entry in one.entries}
    return {entry.ref for one in papers for entry in one.entries} - taken_now


def _new_papers(shelf: Shelf, dumps: Sequence[NewDump], topics: Sequence[Topic]) -> list[_NewPaper]:
    entries: dict[Ref, Entry] = {}
    homes: dict[Ref, str] = {}
    for new in dumps:
        dump = with_own_year(new.dump, new.entries)
        entries |= {entry.ref: dated(entry, dump) for entry in new.entries}
        homes |= new.homes_by_ref
    groups = groups_of_new_papers(shelf, list(entries.values()), homes)
    papers = with_topics([Paper("", combine(group), added=dates.today()) for group in groups], topics)
    return list(map(_NewPaper, papers, groups))


def _most_alike(shelf: Shelf, papers: Sequence[_NewPaper], top: Top, taken: Mapping[str, int]) -> list[_NewPaper]:
    """A text that is ingested again has had its share. A paper that is only listed as replaced uses up none."""
    news = [one for one in papers if not all(entry.is_replacement for entry in one.entries)]
    ranker = Ranker(shelf.site, top.like, [one.paper for one in news])
    if not top.is_for_each_dump:
        return [news[at] for at in ranker.best(range(len(news)), top.papers)]
    chosen = set()
    for dump_id, count in taken.items():
        chosen.update(ranker.best([at for at, one in enumerate(news) if dump_id in one.dump_ids], top.papers - count))
    return [news[at] for at in sorted(chosen)]

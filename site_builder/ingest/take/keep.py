"""Which entries of a dump are taken: those for papers that the site has, and those of new papers that match `keep`.

What is taken of a text at one time is a dump of its own, so a wider --keep can later take more of the same text.
"""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from site_builder.analyse import query
from site_builder.analyse.load import with_topics
from site_builder.biblio import dates
from site_builder.ingest.read.dump import NewDump
from site_builder.ingest.take import private_values
from site_builder.ingest.take.keep_top import Ranker, Shares, Top, entry_hash
from site_builder.ingest.take.same_entries import found_again
from site_builder.library.combine import combine
from site_builder.library.placing import groups_of_new_papers
from site_builder.library.shelf import Shelf
from site_builder.library.years import dated, with_own_year
from site_builder.model.dump import Entry, Ref
from site_builder.model.paper import Paper, Topic
from site_builder.model.private_values import in_full
from site_builder.store.history import judged
from site_builder.store.settings import names_file, topics_file
from site_builder.store.settings.config import load_settings
from site_builder.text.slugs import short_hash


class Taken(NamedTuple):
    """What is taken of one text."""

    whole: NewDump
    earlier: list[NewDump]  # These parts of it are on file already.
    now: NewDump
    passed_over: int
    was_judged: bool = False  # If so, its rule was not applied again.

    @property
    def dumps(self) -> list[NewDump]:
        return [*self.earlier, self.now] if self.now.entries or not self.earlier else self.earlier


class _Text(NamedTuple):
    """A text before it is judged."""

    whole: NewDump
    earlier: list[NewDump]
    rest: NewDump  # This has the entries that are not on file yet.
    was_judged: bool


def select_entries(
    shelf: Shelf, dumps: Sequence[NewDump], top: Top | None = None, *, ignore_earlier_parts: bool = False
) -> list[Taken]:
    """Decide for each text which of its entries come in now."""
    texts = [_text(shelf, private_values.with_held(shelf, new), ignore_earlier_parts) for new in dumps]
    judged_before = {entry.ref for text in texts for entry in _judged_before(shelf, text)}
    shares = Shares(shelf, top) if top else None
    unwanted = _unwanted(shelf, [text.rest for text in texts], judged_before, shares)
    taken = []
    for text in texts:
        wanted = [entry for entry in text.rest.entries if entry.ref not in unwanted]
        now = _part_of(text.whole, wanted)
        taken.append(Taken(text.whole, text.earlier, now, len(text.rest.entries) - len(wanted), text.was_judged))
        if shares:
            shares.save(text.whole.dump.id, now.dump.id if wanted else "")
    return taken


def _text(shelf: Shelf, new: NewDump, ignore_earlier_parts: bool) -> _Text:
    earlier = [] if ignore_earlier_parts else _parts_on_file(shelf, new)
    on_file = {entry.position for part in earlier for entry in part.entries}
    rest = new._replace(entries=[entry for entry in new.entries if entry.position not in on_file])
    was_judged = new.is_judged_once and (bool(earlier) or judged.is_passed_over(shelf.content, new.dump.id))
    return _Text(new, earlier, rest, was_judged)


def _judged_before(shelf: Shelf, text: _Text) -> Sequence[Entry]:
    """Return the entries that were passed over before, in this text or in the file before it was edited."""
    entries = text.rest.entries
    if text.was_judged:
        return entries
    if not text.whole.is_judged_once:
        return []
    earlier_files = judged.entries_passed_over(shelf.content, text.whole.dump.name)
    earlier = [hashes for dump_id, hashes in earlier_files if not dump_id or shelf.history.knows(dump_id)]
    if not earlier:
        return []
    listed = set(map(entry_hash, entries))
    # An earlier file of this name was this file only if most of what was passed over is still there.
    passed_over = {one for hashes in earlier if 2 * len(hashes & listed) > len(hashes) for one in hashes}
    return [entry for entry in entries if entry_hash(entry) in passed_over]


def remember_passed_over(shelf: Shelf, texts: Sequence[Taken]) -> None:
    """Write down what the rules passed over, since receipts show only what was taken."""
    for text in texts:
        if text.passed_over and not text.earlier and not text.now.entries:
            judged.mark_passed_over(shelf.content, text.whole.dump.id)
        if text.passed_over and not text.was_judged:
            taken = {entry.position for new in text.dumps for entry in new.entries}
            left = (entry_hash(entry) for entry in text.whole.entries if entry.position not in taken)
            dump_id = text.dumps[0].dump.id if taken else ""
            judged.mark_entries_passed_over(shelf.content, text.whole.dump.name, dump_id, set(left))


def _parts_on_file(shelf: Shelf, new: NewDump) -> list[NewDump]:
    parts = []
    for dump in shelf.history.dumps():
        if new.dump.id in (dump.id, dump.part_of) and shelf.has_dump(dump.id):
            entries = new.entries
            if dump.part_of:
                found = found_again(shelf.entries_as_read(dump.id), entries, is_whole=False)
                entries = [entry for entry in entries if entry.ref in found]
            parts.append(new._replace(dump=new.dump._replace(id=dump.id), entries=entries))
    return parts


def _part_of(new: NewDump, entries: Sequence[Entry]) -> NewDump:
    """Return a dump of just these entries of the text."""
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


def _unwanted(
    shelf: Shelf, dumps: Sequence[NewDump], judged_before: Collection[Ref], shares: Shares | None
) -> set[Ref]:
    """Return the entries of the new papers that no rule wants.

    A paper is judged with all its entries, and comes in if the rule of any of their dumps wants it. An entry that was
    judged before has no say. A bare identifier gives nothing to judge, and comes in.
    """
    if not shares and not judged_before and not any(new.keep.text for new in dumps):
        return set()
    topics, name_rules = topics_file.load_topics(shelf.content.root), names_file.read(shelf.content)
    fields = load_settings(shelf.content.root).fields
    rules = {new.dump.id: query.compiled(new.keep, topics, name_rules, fields) for new in dumps}

    def is_wanted(new: _NewPaper) -> bool:
        dump_ids = {entry.dump for entry in new.entries if entry.ref not in judged_before}
        return any(rules[dump_id](new.paper) for dump_id in dump_ids)

    papers = [one for one in _new_papers(shelf, dumps, topics) if not any(entry.facts.waiting for entry in one.entries)]
    wanted = list(filter(is_wanted, papers))
    if shares and wanted:
        open_dumps = [new for new in dumps if any(entry.ref not in judged_before for entry in new.entries)]
        wanted = _most_alike(shelf, wanted, open_dumps, shares)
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
    with_private = ([entry._replace(facts=in_full(entry)) for entry in group] for group in groups)
    papers = with_topics([Paper("", combine(group), added=dates.today()) for group in with_private], topics)
    return list(map(_NewPaper, papers, groups))


def _most_alike(shelf: Shelf, papers: Sequence[_NewPaper], dumps: Sequence[NewDump], shares: Shares) -> list[_NewPaper]:
    """Choose the papers that `keep_top` takes. One that is only listed as replaced is left out, and uses no share."""
    news = [one for one in papers if not all(entry.is_replacement for entry in one.entries)]
    ranker = Ranker(shelf.site, shares.top.like, [one.paper for one in news])
    chosen: set[int] = set()
    for together in [[new] for new in dumps] if shares.top.is_for_each_dump else [dumps]:
        ids = {new.dump.id for new in together}
        listed = ([entry for entry in one.entries if entry.dump in ids] for one in news)
        listings = {at: entries for at, entries in enumerate(listed) if entries}
        chosen |= shares.choose(together, listings, ranker)
    return [news[at] for at in sorted(chosen)]

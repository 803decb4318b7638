"""`keep_top`: taking only the few new papers that are most like those which the owner already values.

A share is the number of papers that one file, one run of `fetch` or one day of Daily Papers may give. Shares are
counted in content/judged/, so that meeting the same papers again brings no more of them. A paper belongs to the shares
for which it first competed, and is taken only while all of them have room.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

from site_builder.analyse import query
from site_builder.analyse.corpus import tokenise
from site_builder.analyse.digest import NOTHING_IN_COMMON, Digest
from site_builder.analyse.load import load
from site_builder.analyse.similarity.likeness import Likeness
from site_builder.biblio import dates
from site_builder.errors import ShelfError, excerpt, refusal
from site_builder.ingest.read.dump import NewDump
from site_builder.library.match.profile import title_key
from site_builder.library.shelf import Shelf
from site_builder.library.years import with_own_year
from site_builder.model.dump import Dump, Entry, Ref
from site_builder.model.paper import Paper
from site_builder.model.query import Query
from site_builder.runtime.runner import BATCH, batches
from site_builder.store import sentence_vectors
from site_builder.store.history import judged
from site_builder.store.site import Site
from site_builder.text.slugs import short_hash

_FILES, _DAILY_PAPERS = "files", "Daily Papers"
_HASH_LENGTH = 10
_DAY = re.compile(r"\d{4}-\d\d-\d\d")


class Top(NamedTuple):
    """Only so many new papers are wanted: those most like the site's papers that match a query."""

    papers: int
    like: Query
    is_for_each_dump: bool = True  # Otherwise the number is for all dumps together.
    share: int = 0  # One day of a source may give so many. `papers` is lower once some have been fetched today.


def wanted_top(site: Site, count: int | None, like: str | None) -> Top | None:
    """Read `keep_top` from the options, or else from the settings. A count of 0 turns the setting off."""
    count = site.settings.keep_top if count is None else count
    if not count and like is not None:
        raise refusal("--like does not say how many papers to keep", "Add `--keep-top N`.")
    return Top(count, site.settings.keep_like if like is None else Query(like), share=count) if count else None


def liked_papers(site: Site, digest: Digest, like: Query) -> list[int]:
    matching = query.select(digest.papers, query.compiled_for(digest, like), site.runner)
    if not matching:
        cause = f"No paper of the site matches {excerpt(like.text)}, so none can be like those"
        remedy = (
            "Pick a few papers, name others with --like or `keep_like:`, or take all with `--keep-top 0` or --sync."
        )
        if "tag:" in like.text:
            remedy = f"A library's own tags need `--take tags`. {remedy}"
        raise refusal(cause, remedy, like.file, like.line)
    liked = [paper for paper in matching if not paper.skip] or matching
    return sorted((digest.number_of_slug[paper.slug] for paper in liked), reverse=True)


class Ranker:
    """It ranks as the queue does. The new papers join the site's, so that the words of both have their weight."""

    def __init__(self, site: Site, like: Query, new: Sequence[Paper]) -> None:
        digest = load(site, with_drafts=True)
        self._liked, self._first_new = liked_papers(site, digest, like), len(digest.papers)
        self._skips = sorted(set(digest.skips) - set(self._liked))
        self._learner = Likeness(
            tokens=[*digest.likeness.tokens, *map(tokenise, batches(new, BATCH))],
            slugs=[*digest.likeness.slugs, *(paper.facts.title for paper in new)],  # These have no slug yet.
            sentence_vectors=partial(_sentence_vectors, site, digest.papers, new),
            is_stable=False,  # The new papers may be of fields that the site has not seen.
        ).learner
        if not self._learner.usable(self._liked):
            site.say(NOTHING_IN_COMMON)

    def ranked(self, among: Sequence[int]) -> list[int]:
        """Sort these positions among the new papers, the best first."""
        ranked = self._learner.ranked(self._liked, self._skips, [self._first_new + position for position in among])
        return [number - self._first_new for number in ranked]


def _sentence_vectors(site: Site, papers: Sequence[Paper], new: Sequence[Paper]) -> list[bytes]:
    """Return vectors only if the new papers can be embedded now, since a guess from words would mislead."""
    origin = sentence_vectors.read(site.root).origin
    if not origin:
        return []
    try:
        from site_builder.analyse.sentence_model import SentenceModel

        model = SentenceModel(origin.model, site.say, may_download=False)
    except ShelfError:
        site.say(f"The model {origin.model} is not at hand, so the new papers are judged by their words alone.")
        return []
    vectors = sentence_vectors.of_papers(site.root, papers)
    if not vectors or model.origin != origin:
        return []
    for done, paper in enumerate(new, 1):
        vectors.append(model.vector(sentence_vectors.text_of(paper.facts)))
        site.runner.progress("Embedding the new papers", done, len(new))
    return vectors


class _Claim(NamedTuple):
    """A paper that a source lists competes for a share. The paper is known by its hash."""

    share: str
    source: str
    paper: str


class Shares:
    """How much of each share is used, and which papers have competed for it."""

    def __init__(self, shelf: Shelf, top: Top) -> None:
        self.top, self._shelf = top, shelf
        self._used: Counter[str] = Counter()
        self._competitors: defaultdict[str, set[str]] = defaultdict(set)
        self._shares_of: defaultdict[tuple[str, str], list[str]] = defaultdict(list)  # The key is a source and a paper.
        self._counted_dumps: set[str] = set()
        # For each text, this has the claims that are yet to be saved: 1 if the paper was taken, and otherwise 0.
        self._unsaved: defaultdict[str, Counter[_Claim]] = defaultdict(Counter)
        for use in judged.share_uses(shelf.content):
            if not use.dump or shelf.history.knows(use.dump):
                self._counted_dumps.add(use.dump)
                self._used[use.share] += use.taken
                for paper in use.papers:
                    self._enter(_Claim(use.share, use.source, paper))

    def _enter(self, claim: _Claim) -> bool:
        """Note the claim, and return whether it is new."""
        shares = self._shares_of[claim.source, claim.paper]
        if claim.share in shares:
            return False
        shares.append(claim.share)
        self._competitors[claim.share].add(claim.paper)
        return True

    def choose(self, dumps: Sequence[NewDump], listings: Mapping[int, Sequence[Entry]], ranker: Ranker) -> set[int]:
        """Choose the papers that one file or one run of `fetch` gives. `listings` has each paper's entries there."""
        entries = [entry for own in listings.values() for entry in own]
        claims = (
            self._claims_of_file(dumps[0], entries)
            if self.top.is_for_each_dump
            else self._claims_of_run(dumps, entries)
        )
        for (text_id, _), own in claims.items():
            self._unsaved[text_id].update(dict.fromkeys(filter(self._enter, own), 0))

        def has_room(entry: Entry) -> bool:
            return all(self._used[claim.share] < self.top.share for claim in claims[entry.ref])

        best: set[int] = set()
        for number in ranker.ranked([number for number, own in listings.items() if any(map(has_room, own))]):
            if len(best) < self.top.papers and (entry := next(filter(has_room, listings[number]), None)):
                best.add(number)
                self._used.update(claim.share for claim in claims[entry.ref])
                self._unsaved[entry.dump].update(claims[entry.ref])
        return best

    def _claims_of_run(self, dumps: Sequence[NewDump], entries: Sequence[Entry]) -> dict[Ref, list[_Claim]]:
        """Return what each entry competes for. What a source listed in an earlier run stays in that run's share."""
        run = short_hash(" ".join((dates.today(), *(new.dump.id for new in dumps))), _HASH_LENGTH)
        sources = {new.dump.id: " ".join(new.dump.name.split()) for new in dumps}
        claims = {}
        for entry in entries:
            source, paper = sources[entry.dump], entry_hash(entry)
            claims[entry.ref] = [_Claim(next(iter(self._shares_of[source, paper]), run), source, paper)]
            if day := _daily_papers_day(entry, dates.year_of(dates.today())):
                claims[entry.ref].append(_Claim(day, _DAILY_PAPERS, paper))
        return claims

    def _claims_of_file(self, new: NewDump, entries: Sequence[Entry]) -> dict[Ref, list[_Claim]]:
        """Return what each entry competes for. What an earlier copy of the file listed stays in that one's share."""
        listed = set(map(entry_hash, new.entries))
        met_again = self._files_met_again(listed)
        earlier_share = {paper: share for share in met_again for paper in self._competitors[share] & listed}
        is_same_day = bool(met_again) and _is_same_day(new.entries, self._competitors[met_again[0]])
        own_share = met_again[0] if is_same_day else new.dump.id
        self._count_unlisted_dumps(new, listed, own_share)
        year = with_own_year(new.dump, new.entries).year or dates.year_of(dates.today())
        claims = {}
        for entry in entries:
            paper, day = entry_hash(entry), _daily_papers_day(entry, year)
            claims[entry.ref] = [_Claim(earlier_share.get(paper, own_share), _FILES, paper)]
            if day and (not self._competitors[day] or not self._competitors[day].isdisjoint(listed)):
                claims[entry.ref].append(_Claim(day, _DAILY_PAPERS, paper))
        return claims

    def _files_met_again(self, listed: set[str]) -> list[str]:
        """Return the shares of earlier files that overlap these papers in most of either list, the closest first."""
        overlaps = Counter(share for paper in listed for share in self._shares_of[_FILES, paper])
        return [
            share
            for share, count in overlaps.most_common()
            if 2 * count > min(len(listed), len(self._competitors[share]))
        ]

    def _count_unlisted_dumps(self, new: NewDump, listed: set[str], share: str) -> None:
        """Count against the share what came of this text or its day while content/judged/ was not being kept."""
        history = self._shelf.history
        for dump in history.dumps():
            if dump.id not in self._counted_dumps and self._is_of_text_or_day(dump, new.dump, listed):
                self._counted_dumps.add(dump.id)
                for ref in history.refs_in(dump.id):
                    brought_its_paper = history.refs_of(history.home(ref))[:1] == [ref]
                    self._used[share] += brought_its_paper

    def _is_of_text_or_day(self, dump: Dump, text: Dump, listed: set[str]) -> bool:
        if dump.part_of == text.id:
            return True
        is_its_day = bool(dump.heading_day) and dump.heading_day == text.heading_day
        return is_its_day and not listed.isdisjoint(map(entry_hash, self._shelf.entries_as_read(dump.id)))

    def save(self, text_id: str, dump_id: str) -> None:
        """Write down the text's claims. `dump_id` is that of what is being taken of the text, or ""."""
        by_share: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        for claim, taken in self._unsaved.pop(text_id, Counter()).items():
            by_share[claim.share, claim.source][claim.paper] = taken
        if uses := [
            judged.ShareUse(*key, dump_id, papers.total(), frozenset(papers)) for key, papers in by_share.items()
        ]:
            judged.add_share_uses(self._shelf.content, text_id, uses)


def entry_hash(entry: Entry) -> str:
    """Return a hash that stays the same when the entry's votes, links or abstract change."""
    return short_hash(f"{title_key(entry.facts.title)} {entry.facts.doi}", _HASH_LENGTH)


def _daily_papers_day(entry: Entry, year: int) -> str:
    """Return the day of Daily Papers on which the entry stands, which names its share, or ""."""
    day = f"{year}-{entry.listed_on}" if len(entry.listed_on) == len("07-18") else entry.listed_on
    return day if _DAY.fullmatch(day) else ""


def _is_same_day(entries: Sequence[Entry], met: set[str]) -> bool:
    """Whether a list is an earlier one with a few late papers, and not a later one that overlaps it."""
    old = [entry for entry in entries if entry_hash(entry) in met]
    added = [entry for entry in entries if entry_hash(entry) not in met]
    if len(added) >= len(old):
        return False
    if days := {entry.listed_on for entry in added} - {""}:
        return days <= {entry.listed_on for entry in old}
    latest = max(map(_published, old))
    is_news = all(_published(entry) or entry.facts.upvotes is not None for entry in added)
    return is_news and all(_published(entry) <= latest for entry in added)


def _published(entry: Entry) -> str:
    """Return the day of publication, which only a list of news gives, or ""."""
    return entry.yearless_day or (entry.facts.date if dates.is_day(entry.facts.date) else "")

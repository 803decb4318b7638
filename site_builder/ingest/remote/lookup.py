"""Asking a service for papers, and which of its results `enrich` takes."""

import math
from collections.abc import Mapping, Sequence
from http import HTTPStatus
from typing import NamedTuple

from site_builder.ingest.match.evidence import SAME_FROM, compare
from site_builder.ingest.match.profile import Profile
from site_builder.ingest.readers.base import ServiceError
from site_builder.ingest.sources._base import Candidates, Lookup
from site_builder.ingest.sources._client import Client
from site_builder.ingest.sources._errors import HttpStatusError
from site_builder.model.dump import Entry
from site_builder.model.fields import IDENTIFIERS, Facts
from site_builder.model.paper import Paper
from site_builder.runtime.batches import batches

_TELLING_TITLE_WORDS = 4
_SURE_FROM = SAME_FROM + 1
_HEAD_COUNT_SLACK = 2
_WORTH_STORING = {*IDENTIFIERS, "preprint_doi", "authors", "date", "abstract", "venue", "volume", "pages", "retracted"}


class Answer(NamedTuple):
    matches: dict[str, Entry]  # The verified match of each paper that has one, by slug.
    retracts: list[str]


def is_incomplete(facts: Facts) -> bool:
    has_everything = facts.identifiers() and facts.authors and facts.date and facts.abstract
    return not has_everything or facts.date_inferred


def tells_more(ours: Facts, theirs: Facts) -> bool:
    """A paper is asked for again and again, and only an answer with news in it is stored."""
    gained = theirs.known().keys() - ours.known().keys()
    is_now_published = Profile(ours).is_preprint and bool(theirs.venue) and not Profile(theirs).is_preprint
    is_surer = ours.waiting or ours.date_inferred or len(theirs.authors) > len(ours.authors)
    return bool(gained & _WORTH_STORING) or is_now_published or is_surer


def look_up(client: Client, lookup: Lookup, papers: Sequence[Paper]) -> Answer:
    candidates = _candidates(client, lookup, papers)
    profiles = {entry: Profile(entry.facts) for entry in candidates.entries}
    answer = Answer({}, list(candidates.retracts))
    for paper in papers:
        if match := _only_match(paper.facts, profiles, lookup):
            answer.matches[paper.slug] = match
    rest = [paper for paper in papers if paper.slug not in answer.matches]
    if rest and not candidates.is_all and len(papers) > 1:
        # One paper spoilt the request, or drowned the others in results.
        for half in batches(rest, math.ceil(len(rest) / 2)):
            of_half = look_up(client, lookup, half)
            answer.matches.update(of_half.matches)
            answer.retracts.extend(of_half.retracts)
    return answer


def _candidates(client: Client, lookup: Lookup, papers: Sequence[Paper]) -> Candidates:
    """A request that the service rejects brings none, and is worth making again for fewer papers."""
    try:
        return lookup.find(client, [paper.facts for paper in papers])
    except ServiceError:
        return Candidates([], is_all=False)
    except HttpStatusError as error:
        if error.status in (HTTPStatus.BAD_REQUEST, HTTPStatus.REQUEST_URI_TOO_LONG):
            return Candidates([], is_all=False)
        raise


def _only_match(facts: Facts, candidates: Mapping[Entry, Profile], lookup: Lookup) -> Entry | None:
    """The one candidate that is this paper. If two fit, neither is taken, unless the other is a preprint."""
    ours = Profile(facts)
    has_only_a_short_title = lookup.by == "title" and all(len(title) < _TELLING_TITLE_WORDS for title in ours.titles)
    needed = _SURE_FROM if has_only_a_short_title else SAME_FROM
    fitting = []
    for entry, theirs in candidates.items():
        if lookup.by == "doi" and facts.doi not in entry.facts.dois:
            continue  # It is the answer for another paper of the batch.
        score = compare(ours, theirs).score
        if score > _SURE_FROM or (score >= needed and _head_counts_agree(facts, entry.facts)):
            fitting.append(entry)
    published = [entry for entry in fitting if candidates[entry].is_published]
    distinct = {_identity(entry.facts): entry for entry in published or fitting}
    return next(iter(distinct.values())) if len(distinct) == 1 else None


def _head_counts_agree(ours: Facts, theirs: Facts) -> bool:
    return not ours.head_count or abs(ours.head_count - len(theirs.authors)) <= _HEAD_COUNT_SLACK


def _identity(facts: Facts) -> str | Facts:
    """The same for two versions of one paper."""
    return next(iter(facts.identifiers().values()), facts)

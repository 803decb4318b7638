"""Searches PubMed through its E-utilities, and looks papers up there by PMID."""

import datetime as dt
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple
from xml.etree import ElementTree

from site_builder.biblio import dates
from site_builder.errors import excerpt, refusal
from site_builder.ingest.sources._base import (
    CONTACT,
    Candidates,
    ListSetting,
    Lookup,
    Option,
    Pages,
    Query,
    Service,
    Source,
    TextSetting,
    Wanted,
    in_slices,
)
from site_builder.ingest.sources._client import Client
from site_builder.ingest.sources._service import TRY_LATER, BadReplyError, Reply
from site_builder.model.fields import Facts
from site_builder.runtime.runner import batches

if TYPE_CHECKING:
    from site_builder.ingest.read.dump import NewDump

SERVICE = Service(  # PubMed allows three requests a second.
    "PubMed", gap=0.35, origin="https://eutils.ncbi.nlm.nih.gov", variable="PAPERSHELF_PUBMED_URL", longest_query=1000
)
_WITH_A_KEY = SERVICE._replace(gap=0.11)  # With a key, it allows ten.
_KEY = TextSetting("ncbi_api_key", "NCBI_API_KEY")
_MOST_HITS = 9_999
_ENTRIES_AT_ONCE = 70  # So many fit into an address.
_DELETED_MEANWHILE = 2
_LISTING_DAYS = 7
_INDEXING_DAYS = 30  # Most entries get their subject headings and their type within so long after they came.
_LATE_INDEXING_DAYS = 730
_ASKS_FOR_INDEXING = re.compile(r"\[(?:mesh|mh|majr|sh|pt|publication type|subheading)", re.IGNORECASE)  # sepsis[MeSH]
_FIRST_FETCH_AT_LEAST = 20


class _Hits(NamedTuple):
    pmids: list[str]
    total: int
    unknown_terms: list[str]


def _search(term: str) -> Query:
    return Query(f"PubMed {term}", partial(_new_entries, term), catches_up=True)


def _new_entries(term: str, client: Client, wanted: Wanted) -> Pages:
    if wanted.limit or not wanted.since:
        most = min(wanted.limit or _FIRST_FETCH_AT_LEAST, _MOST_HITS)
        newest = _hits(client, {"term": term}, most)
        if newest.unknown_terms:
            client.say(f"PubMed does not know {', '.join(map(excerpt, newest.unknown_terms))}, and leaves that out.")
        yield from _listed_entries(client, _all_of(newest, client, {"term": term}, most))
    if not wanted.limit:
        asks_for_indexing = bool(_ASKS_FOR_INDEXING.search(term))
        if asks_for_indexing and wanted.since:
            yield from _indexed_late(client, term, wanted.since)
        overlap_days = _INDEXING_DAYS if asks_for_indexing else _LISTING_DAYS
        yield from in_slices(wanted, partial(_entered, client, term), overlap_days, first_days=7)


def _indexed_late(client: Client, term: str, since: str) -> Pages:
    """Yield older entries that have come to match lately. PubMed's "MeSH date" is the day on which one was indexed."""
    indexed = f'"{dates.days_after(since, -_LISTING_DAYS)}"[mhda] : "{dates.today()}"[mhda]'.replace("-", "/")
    first, last = (dates.days_after(since, -days) for days in (_LATE_INDEXING_DAYS, _INDEXING_DAYS + 1))
    return _entered(client, f"({term}) AND ({indexed})", first, last)


def _entered(client: Client, term: str, first: str, last: str) -> Pages:
    """Yield the entries that came into PubMed on those days. Too many for one search are asked for in halves."""
    search = {"term": term, "datetype": "edat", "mindate": first.replace("-", "/"), "maxdate": last.replace("-", "/")}
    hits = _hits(client, search, _MOST_HITS, may_be_halved=True)
    if hits.total <= _MOST_HITS:
        yield from _listed_entries(client, _all_of(hits, client, search, _MOST_HITS))
    elif first == last:
        cause = f"It has {hits.total:,} hits on {first}, and PubMed gives no more than {_MOST_HITS:,}"
        raise refusal(cause, "Narrow the query.")
    else:
        middle = dates.days_after(first, (dt.date.fromisoformat(last) - dt.date.fromisoformat(first)).days // 2)
        yield from _entered(client, term, first, middle)
        yield from _entered(client, term, dates.days_after(middle, 1), last)


def _all_of(hits: _Hits, client: Client, search: Mapping[str, str], most: int) -> list[str]:
    """Return the PMIDs of that first page, and of those after it."""
    pmids = list(hits.pmids)
    while len(pmids) < min(hits.total, most):
        hits = _hits(client, search, most, start=len(pmids))
        pmids += hits.pmids
    return pmids[:most]


def _hits(
    client: Client, search: Mapping[str, str], most: int, start: int = 0, *, may_be_halved: bool = False
) -> _Hits:
    """A search that `may_be_halved` need list nothing if it has too many hits, since only their count is used."""
    url = _url(client, "esearch", {**search, "retstart": start, "retmax": most - start})
    return client.get(_service(client), url, partial(_read_hits, start, may_be_halved))


def _read_hits(start: int, may_be_halved: bool, reply: Reply) -> _Hits:
    if b"<!ENTITY" in reply.body:
        raise BadReplyError("The reply declares entities")
    try:
        result = ElementTree.fromstring(reply.body)
    except ElementTree.ParseError:
        raise BadReplyError("The reply cannot be read") from None
    count = result.findtext("Count", "").strip()
    if not count.isdecimal():  # Its search fails now and then, and says so with status 200.
        raise BadReplyError(result.findtext("ERROR") or "The reply is no search result")
    pmids = [pmid.text.strip() for pmid in result.iterfind("IdList/Id") if pmid.text]
    will_be_halved = may_be_halved and int(count) > _MOST_HITS
    if not pmids and start < int(count) and not will_be_halved:
        raise BadReplyError("An empty page came in mid-listing")
    return _Hits(pmids, int(count), [term.text or "" for term in result.iterfind("ErrorList/*")])


def _listed_entries(client: Client, pmids: Sequence[str]) -> Iterator["NewDump"]:
    """A search has just listed these PMIDs, so those that a reply leaves out are asked for once more."""
    missing = dict.fromkeys(pmids)
    for _ in range(2):
        for page in _entries(client, list(missing)):
            yield page
            for entry in page.entries:
                missing.pop(entry.facts.pmid, None)
    if len(missing) > max(_DELETED_MEANWHILE, len(pmids) // 10) or len(missing) == len(pmids) > 1:
        raise refusal(f"It lists {len(missing):,} records that it does not give", TRY_LATER)
    if missing:
        client.say(f"PubMed lists but does not give {', '.join(list(missing)[:20])}; they may have been deleted.")


def _entries(client: Client, pmids: Sequence[str]) -> Iterator["NewDump"]:
    for some in batches(pmids, _ENTRIES_AT_ONCE):
        url = _url(client, "efetch", {"id": ",".join(some), "retmode": "xml"})
        yield client.page(_service(client), url, "pubmed-xml")


def _by_pmid(client: Client, papers: Sequence[Facts]) -> Candidates:
    return Candidates.of(_entries(client, [facts.pmid for facts in papers]))


def _service(client: Client) -> Service:
    return _WITH_A_KEY if client.settings[_KEY.key] else SERVICE


def _url(client: Client, utility: str, parameters: Mapping[str, object]) -> str:
    who = {"tool": "papershelf", "email": client.settings[CONTACT.key], "api_key": client.settings[_KEY.key]}
    given = {name: value for name, value in who.items() if value}
    return SERVICE.url(f"/entrez/eutils/{utility}.fcgi", {"db": "pubmed", **parameters, **given})


SOURCE = Source(
    SERVICE,
    settings=[ListSetting("pubmed_queries", _search), CONTACT, _KEY],
    options=[Option("--pubmed", "QUERY", "A PubMed query, such as 'sepsis[Title]'.", _search)],
    lookups=[Lookup("pmid", _ENTRIES_AT_ONCE, _by_pmid, "pubmed-xml", may_have_news=lambda _paper: True)],
)

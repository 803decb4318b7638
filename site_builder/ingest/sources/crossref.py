"""Asks Crossref for the papers of journals, and looks papers up there by DOI and by title."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from http import HTTPStatus
from typing import TYPE_CHECKING
from urllib.parse import quote

from site_builder.biblio import dates
from site_builder.biblio.tex.plain import without_tex
from site_builder.errors import excerpt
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
    Wanted,
    in_slices,
)
from site_builder.ingest.sources._client import Client
from site_builder.ingest.sources._service import HttpStatusError
from site_builder.model.fields import Facts

if TYPE_CHECKING:
    from site_builder.ingest.read.dump import NewDump

SERVICE = Service("Crossref", gap=1.0, origin="https://api.crossref.org", variable="PAPERSHELF_CROSSREF_URL")
_WITH_A_CONTACT = SERVICE._replace(gap=0.35)
_ISSN = re.compile(r"(\d{4})[-–]?(\d{3}[\dX])")
_PAGE_SIZE = 200  # A work comes with its references, so 1,000 could be over the limit of a reply.
_INDEXING_DAYS = 7  # A work can be found only some time after it was registered.
_FIRST_FETCH_AT_LEAST = 20
_RESULTS_FOR_A_TITLE = 5
_TITLE_WORDS = 40


def _journal(issn: str) -> Query:
    issn = _ISSN.sub(r"\1-\2", issn.strip().upper())
    return Query(f"Journal {issn}", partial(_new_works, issn), catches_up=True)


def _new_works(issn: str, client: Client, wanted: Wanted) -> Pages:
    if wanted.limit or not wanted.since:
        newest_first = {"filter": f"issn:{issn}", "sort": "created", "order": "desc"}
        pages = list(_works(client, newest_first, most=wanted.limit or _FIRST_FETCH_AT_LEAST))
        if not any(page.entries for page in pages):
            client.say(
                f"Crossref has no paper with the ISSN {issn}. The journal may have another for its online edition."
            )
        yield from pages
    if not wanted.limit:
        yield from in_slices(wanted, partial(_created, client, issn), _INDEXING_DAYS, first_days=7)


def _created(client: Client, issn: str, first: str, last: str) -> Pages:
    """List works by the day on which Crossref got them.

    That of publication may be just a year, or lie in the future.
    """
    until = f",until-created-date:{last}" if last < dates.today() else ""
    return _works(client, {"filter": f"issn:{issn},from-created-date:{first}{until}"})


def _works(client: Client, parameters: Mapping[str, object], most: int | None = None) -> Iterator["NewDump"]:
    """Yield pages of works, without the entries for whole issues and volumes, which have no title."""
    cursor, count = "*", 0
    while cursor and (most is None or count < most):
        rows = min(_PAGE_SIZE, most - count) if most else _PAGE_SIZE
        page = _page(client, "/works", {**parameters, "rows": rows, "cursor": cursor})
        yield page._replace(entries=[entry for entry in page.entries if not entry.facts.waiting])
        count += page.size
        has_more = page.size >= rows or (page.size > 0 and count < (page.total or 0))
        cursor = page.next_cursor if has_more else ""


def _page(client: Client, path: str, parameters: Mapping[str, object]) -> "NewDump":
    if contact := client.settings[CONTACT.key]:
        return client.page(_WITH_A_CONTACT, SERVICE.url(path, {**parameters, "mailto": contact}), "crossref")
    return client.page(SERVICE, SERVICE.url(path, parameters), "crossref")


def _by_doi(client: Client, papers: Sequence[Facts]) -> Candidates:
    """A comma would end the filter, so a DOI that has one is asked for by itself."""
    dois = list(dict.fromkeys(facts.doi for facts in papers))
    pages = [page for doi in dois if "," in doi for page in _one_work(client, doi)]
    if filters := [f"doi:{doi}" for doi in dois if "," not in doi]:
        pages.append(_page(client, "/works", {"filter": ",".join(filters), "rows": len(filters)}))
    return Candidates.of(pages)


def _one_work(client: Client, doi: str) -> list["NewDump"]:
    try:
        return [_page(client, f"/works/{quote(doi, safe='')}", {})]
    except HttpStatusError as error:
        if error.status == HTTPStatus.NOT_FOUND:
            return []
        raise


def _by_title(client: Client, papers: Sequence[Facts]) -> Candidates:
    """Crossref answers any title with something, and `enrich` checks whether that is the paper."""
    searches = ({"query.bibliographic": _citation(facts), "rows": _RESULTS_FOR_A_TITLE} for facts in papers)
    found = Candidates.of(_page(client, "/works", search) for search in searches)
    # A referee's report, a figure or a data set may bear its paper's title.
    return found._replace(entries=[entry for entry in found.entries if entry.facts.kind])


def _citation(facts: Facts) -> str:
    return " ".join((*without_tex(facts.title).split()[:_TITLE_WORDS], *facts.authors[:1]))


def _check_issn(issn: str) -> None:
    if not _ISSN.fullmatch(issn.strip().upper()):
        raise ValueError(f"{excerpt(issn)} is not an ISSN like 1234-5679")


SOURCE = Source(
    SERVICE,
    settings=[ListSetting("journals", _journal, _check_issn, split_at_commas=True), CONTACT],
    options=[Option("--journal", "ISSN", "A journal, through Crossref.", _journal, _check_issn)],
    lookups=[
        Lookup("doi", 40, _by_doi, "crossref", may_have_news=lambda _paper: True),
        Lookup("title", 10, _by_title, "crossref", suits=lambda facts: not facts.identifiers()),
    ],
)

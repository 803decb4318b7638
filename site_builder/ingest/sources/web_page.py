"""Reads the page behind a link that names no identifier, for what its tags say of the paper."""

from collections.abc import Sequence
from urllib.parse import quote, urlsplit

from site_builder.biblio import links
from site_builder.biblio.pasted_links import identifier_in_link
from site_builder.errors import Problem, ShelfError
from site_builder.ingest.sources._address import Address
from site_builder.ingest.sources._base import Candidates, Lookup, Service, Source
from site_builder.ingest.sources._client import Client
from site_builder.ingest.sources._service import HttpStatusError, Reply
from site_builder.model.dump import Entry
from site_builder.model.fields import Facts
from site_builder.runtime.decoding import decode, stated_encoding

SERVICE = Service("the web", gap=0.3, is_any_page=True)
_BY_HAND = "Add the paper by its identifier or title, or type its title into its file."


def _by_link(client: Client, papers: Sequence[Facts]) -> Candidates:
    (link,) = (facts.links[0] for facts in papers)
    address = Address(link.replace("{", quote("{")))  # Or `${PAPERSHELF_…}` in a link would send that variable away.
    try:
        service = SERVICE._replace(name=urlsplit(address.name).hostname or "")
        entry = _entry(client.get(service, address.written, lambda reply: reply), link)
    except HttpStatusError as error:
        cause = f"The page answers with HTTP status {error.status}"
    except ValueError:
        cause = "The page cannot be read"
    else:
        if entry:
            return Candidates([entry])
        cause = "This is no page that names a paper in its tags"
    return Candidates([], warnings=[Problem(cause, _BY_HAND, address.shown)])


def _entry(reply: Reply, link: str) -> Entry | None:
    """A short link may also lead to an address that holds an identifier."""
    # The readers are slow to import, and every command imports this file.
    from site_builder.ingest.clean import clean_entry
    from site_builder.ingest.formats._shared.meta_tags import paper_on

    try:
        text = decode(reply.body, reply.asked.shown, stated_encoding(reply.body, reply.charset)).text
    except ShelfError:
        text = ""
    fields = identifier_in_link(reply.url) | paper_on(text)
    if not fields:
        return None
    entry, _ = clean_entry(fields, date_order="")
    return entry._replace(facts=entry.facts._replace(links=links.distinct((link, *entry.facts.links))))


SOURCE = Source(
    SERVICE,
    lookups=[Lookup("links", 1, _by_link, "html", suits=lambda facts: facts.waiting)],
    order=1,  # A service that knows the identifier is asked first.
)

"""Reading a dump: a reader is one module and one line of READERS."""

from collections.abc import Callable
from typing import NamedTuple

from site_builder.ingest.readers import (
    arxiv_mail,
    bibtex,
    feed,
    hf_text,
    json_records,
    markdown_list,
    plain_lists,
    ris,
    saved_page,
    table,
)
from site_builder.ingest.readers.base import Reading


class Reader(NamedTuple):
    recognises: Callable[[str], bool]
    read: Callable[[str, Reading], None]
    other_names: tuple[str, ...] = ()


# In the order in which they are tried: the more distinctive a format, the earlier.
READERS = {
    "json": Reader(json_records.recognises, json_records.read, ("jsonl", "csl-json", "hf-api-json")),
    "feed": Reader(feed.recognises, feed.read, ("arxiv-api", "arxiv-rss", "atom", "rss")),
    "html": Reader(saved_page.recognises, saved_page.read, ("hf-html", "arxiv-list-html")),
    "arxiv-mail": Reader(arxiv_mail.recognises, arxiv_mail.read),
    "ris": Reader(ris.recognises, ris.read),
    "bibtex": Reader(bibtex.recognises, bibtex.read, ("biblatex",)),
    "ids": Reader(plain_lists.recognises_identifiers, plain_lists.read_identifiers),
    "csv": Reader(table.recognises, table.read, ("tsv",)),
    "hf-text": Reader(hf_text.recognises, hf_text.read),
    "markdown": Reader(markdown_list.recognises, markdown_list.read),
    "titles": Reader(lambda _: False, plain_lists.read_titles),
}
FORMAT_NAMES = {name: format for format, reader in READERS.items() for name in (format, *reader.other_names)}

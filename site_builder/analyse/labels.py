"""A label is a term of the search index that is not in a paper's text, such as its whole title or `:id:` and its DOI.

The rows of query/filters.py add those that filters look up.
"""

import zlib

from site_builder.analyse.terms.stems import STOP_WORDS, stem
from site_builder.biblio.links import find_urls
from site_builder.biblio.pasted_identifiers import link_key
from site_builder.biblio.tex.plain import without_tex
from site_builder.model.own_fields import OwnType
from site_builder.model.paper import Paper
from site_builder.text import markdown
from site_builder.text.words import words


def labels(paper: Paper) -> list[str]:
    facts = paper.facts
    titles = (facts.title, *facts.former_titles)
    with_and_without_tex = dict.fromkeys((*titles, *map(without_tex, titles)))
    found = list(map(_title_label, with_and_without_tex))
    found += [f":id:{identifier}" for identifier in all_identifiers(paper)]
    return found + words_beside_the_text(paper)


def all_identifiers(paper: Paper) -> list[str]:
    return list(filter(None, (*paper.facts.identifiers().values(), paper.facts.preprint_doi, *_link_keys(paper))))


def _link_keys(paper: Paper) -> list[str]:
    """Return those of all links that the paper's page shows."""
    facts = paper.facts
    written = (text for text in (paper.styled_abstract, paper.notes, *paper.edition_comments) if "/" in text)
    urls = [*facts.links, *facts.code, *(url for text in written for url in find_urls(markdown.without_comments(text)))]
    urls += (value for field, values in paper.filled if field.type == OwnType.LINK for value in values)
    return list(dict.fromkeys(map(link_key, urls)))


def words_beside_the_text(paper: Paper) -> list[str]:
    """Plain words find a paper by these too, but quotes and `-` do not."""
    found = [word for membership in paper.memberships for word in words(membership.name)]
    found += (word for field, values in paper.filled if field.has_words for word in words(" ".join(values)))
    # A host alone is typed like a word, and a search also looks for the pieces of a word as one.
    found += ("".join(words(key)) for key in _link_keys(paper) if "/" not in key)
    return list(dict.fromkeys([*found, paper.facts.pmid] if paper.facts.pmid else found))


def _title_label(title: str) -> str:
    """The label is a word of the title and a hash of all of it.

    The word puts it in a shard that the search fetches anyway.
    """
    title_words = words(title)
    first_word = next((word for word in title_words if word not in STOP_WORDS), "")
    checksum = zlib.crc32("".join(title_words).encode())
    return f"{stem(first_word)}:={checksum:x}"

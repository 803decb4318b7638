"""How format 1 combined a paper's entries. Whatever differed from this in a file was the owner's edit.

This must never change, however library/combine.py does: the upgrade would take a better rule for the owner's hand.
"""

import re
from collections.abc import Iterable, Sequence

from rapidfuzz import fuzz

from site_builder.biblio import links
from site_builder.library.match.profile import title_key
from site_builder.model.dump import Entry
from site_builder.model.fields import NO_FACTS, Facts

_PREPRINT_DOI = re.compile(r"10\.(?:1101/\d|2139/|21203/|3123[45]/|31219/|20944/|36227/|26434/|5281/|22541/|13140/)")
_SLIP_FROM = 96  # Titles this alike are one title, misspelt.


def combine(entries: Sequence[Entry]) -> Facts:
    if not entries:
        return NO_FACTS
    facts = entries[0].facts if len(entries) == 1 else _best_of(entries)
    return facts if facts.title else facts._replace(title=f"arXiv:{facts.arxiv}")


def _best_of(entries: Sequence[Entry]) -> Facts:
    # An entry with no version number is taken to be as new as its day says.
    numbered = [(entry.as_of, entry.version) for entry in entries if entry.version]

    def newness(entry: Entry) -> tuple[object, ...]:
        version = entry.version or max((number for day, number in numbered if day < entry.as_of), default=0)
        return version, entry.as_of, len(entry.facts.title), len(entry.facts.abstract), repr(entry.facts)

    all_facts = list(dict.fromkeys(entry.facts for entry in sorted(entries, key=newness, reverse=True)))
    titles = [facts.title for facts in all_facts if not facts.waiting]
    title = _title(titles)
    abstract = _abstract([facts.abstract for facts in all_facts if facts.abstract])
    authors = max((facts.authors for facts in all_facts), key=lambda names: (len(names), len("".join(names))))
    count = next((facts.author_count for facts in all_facts if facts.author_count), None)
    published = max(
        all_facts, key=lambda facts: (bool(facts.venue), bool(facts.pages), bool(facts.volume), len(facts.venue))
    )
    in_place = [published, *all_facts]
    date, date_inferred = _date(all_facts)

    def first(name: str, among: Sequence[Facts] = all_facts) -> str:
        return next(filter(None, (str(getattr(facts, name)) for facts in among)), "")

    def gathered(name: str) -> tuple[str, ...]:
        items = sorted((index, item) for facts in all_facts for index, item in enumerate(getattr(facts, name)))
        return tuple({item.casefold(): item for _, item in items}.values())

    return Facts(
        title=title,
        former_titles=former_titles(title, [*titles, *gathered("former_titles")]),
        authors=authors,
        author_count=count if count and count > len(authors) else None,
        organization=first("organization"),
        date=date,
        date_inferred=date_inferred,
        arxiv=first("arxiv"),
        doi=next((one.doi for one in in_place if one.doi and not _PREPRINT_DOI.match(one.doi)), first("doi")),
        venue=published.venue,
        kind=first("kind", in_place),
        volume=first("volume", in_place),
        issue=first("issue", in_place),
        pages=first("pages", in_place),
        categories=gathered("categories"),
        keywords=gathered("keywords"),
        tags=gathered("tags"),
        code=_current_links(gathered("code"), all_facts, abstract),
        links=links.distinct(gathered("links")),
        upvotes=max((facts.upvotes for facts in all_facts if facts.upvotes is not None), default=None),
        abstract=abstract,
    )


def _title(titles: list[str]) -> str:
    """Return the newest title, in the best of its spellings."""
    if not titles:
        return ""
    whole = [title for title in titles if not title.endswith(("…", "..."))] or titles
    newest = title_key(whole[0])
    spellings = [title for title in whole if title_key(title) == newest]

    def quality(title: str) -> tuple[object, ...]:
        accents = sum(not character.isascii() and character.isalpha() for character in title)
        return not title.isupper(), not title.endswith("]"), accents, sum(map(str.isupper, title)), title

    return max(spellings, key=quality)


def former_titles(title: str, others: Iterable[str]) -> tuple[str, ...]:
    keys, kept = [title_key(title)], []
    for other in others:
        key = title_key(other)
        if all(fuzz.ratio(key, known) < _SLIP_FROM for known in keys) and not other.startswith("arXiv:"):
            keys.append(key)
            kept.append(other)
    return tuple(sorted(kept))


def _abstract(abstracts: list[str]) -> str:
    """Return the newest abstract, unless it is a summary of another or another cut short."""
    longest = max(map(len, abstracts), default=0)
    for abstract in abstracts:
        start = abstract.rstrip(".… ")
        is_cut = not abstract.endswith(".") or abstract.endswith("...") or len(abstract) < 0.8 * longest
        if len(abstract) >= longest / 2 and not (
            is_cut and any(len(other) > len(abstract) and other.startswith(start) for other in abstracts)
        ):
            return abstract
    return max(abstracts, key=len, default="")


def _date(all_facts: Sequence[Facts]) -> tuple[str, bool]:
    """Return the earliest date that is no guess, as exactly as any source gives it, and whether all are guesses."""
    certain = {facts.date for facts in all_facts if facts.date and not facts.date_inferred}
    known = certain or {facts.date for facts in all_facts if facts.date}
    exact = [date for date in known if not any(other != date and other.startswith(date) for other in known)]
    return min(exact, default=""), bool(known) and not certain


def _current_links(urls: Sequence[str], all_facts: Sequence[Facts], abstract: str) -> tuple[str, ...]:
    """Where the abstract now names a repository, one that only an older abstract named has been replaced."""
    current = set(filter(links.is_code, links.find_urls(abstract)))
    replaced = {url for facts in all_facts for url in links.find_urls(facts.abstract)} - current if current else set()
    return links.distinct(url for url in urls if url not in replaced)

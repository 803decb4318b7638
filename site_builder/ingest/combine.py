"""A paper's facts from its entries, whatever their order, and the owner's edits on top of them."""

from collections.abc import Iterable, Sequence
from typing import Any

from rapidfuzz import fuzz

from site_builder.ingest.match.profile import Profile, title_key
from site_builder.model.dump import Entry
from site_builder.model.fields import FIELDS, NO_FACTS, Facts, Field, Holds, Rule
from site_builder.text import links, names

_SLIP_FROM = 96  # Titles this alike are one title, misspelt.


def combine(entries: Sequence[Entry]) -> Facts:
    if not entries:
        return NO_FACTS
    facts = entries[0].facts if len(entries) == 1 else _best_of(entries)
    return facts if facts.title else facts._replace(title=facts.waiting_title)


def _best_of(entries: Sequence[Entry]) -> Facts:
    records = _newest_first(entries)
    published = max(records, key=_detail_of_publication)
    values = {name: _by_rule(name, field, records, published) for name, field in FIELDS.items()}

    titles = [record.title for record in records if not record.waiting]
    title = _title(titles)
    abstract = _abstract([record.abstract for record in records if record.abstract])
    authors = max((record.authors for record in records), key=lambda listed: (len(listed), len("".join(listed))))
    date, date_inferred = _date(records)
    doi = next(filter(None, (Profile(record).published_doi for record in (published, *records))), values["doi"])
    preprints = (record.doi for record in records if record.doi != doi and not Profile(record).published_doi)
    return Facts(**values)._replace(
        title=title,
        former_titles=former_titles(title, [*titles, *values["former_titles"]]),
        authors=authors,
        cited_as=tuple(name for name in values["cited_as"] if names.parse(name).spoken in authors + values["editors"]),
        author_count=values["author_count"] if (values["author_count"] or 0) > len(authors) else None,
        more_authors=any(record.more_authors and len(record.authors) == len(authors) for record in records),
        kind="" if values["kind"] == "unpublished" and values["venue"] else values["kind"],
        date=date,
        date_inferred=date_inferred,
        doi=doi,
        preprint_doi=values["preprint_doi"] or next(filter(None, preprints), ""),
        code=_current_links(values["code"], records, abstract),
        abstract=abstract,
    )


def _newest_first(entries: Sequence[Entry]) -> list[Facts]:
    numbered = [entry for entry in entries if entry.version]

    def newness(entry: Entry) -> tuple[object, ...]:
        # A record with no version number is taken to be as new as its day says.
        version = entry.version or max((other.version for other in numbered if other.as_of < entry.as_of), default=0)
        return version, entry.as_of, len(entry.facts.title), len(entry.facts.abstract), repr(entry.facts)

    return list(dict.fromkeys(entry.facts for entry in sorted(entries, key=newness, reverse=True)))


def _detail_of_publication(record: Facts) -> tuple[object, ...]:
    is_published = bool(record.venue) and not Profile(record).is_preprint
    return is_published, bool(record.venue), bool(record.pages), bool(record.volume), len(record.venue)


def _by_rule(name: str, field: Field, records: Sequence[Facts], published: Facts) -> Any:
    """A field's value. For one with a rule of its own, the value from which that rule starts."""
    empty = getattr(NO_FACTS, name)
    if field.rule is Rule.PUBLISHED:
        records = [published, *records]
    known = [value for record in records if (value := getattr(record, name)) != empty]
    if not known:
        return empty
    if field.rule is Rule.HIGHEST:
        return max(known)
    if field.is_list and field.rule in (Rule.ALL, Rule.OWN):
        items = _all_items(known)
        return links.distinct(items) if field.holds is Holds.URLS and field.rule is Rule.ALL else items
    return known[0]


def _all_items(lists: Sequence[tuple[str, ...]]) -> tuple[str, ...]:
    """The first item of each list, then the second of each, and so on; each in one spelling."""
    by_place = sorted((place, item) for items in lists for place, item in enumerate(items))
    return tuple({item.casefold(): item for _, item in by_place}.values())


def _title(titles: list[str]) -> str:
    """The newest title, in the best of its spellings."""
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
        is_stand_in = other.startswith(("arXiv:", "doi:", "PMID:"))
        if not is_stand_in and all(fuzz.ratio(key, known) < _SLIP_FROM for known in keys):
            keys.append(key)
            kept.append(other)
    return tuple(sorted(kept))


def _abstract(abstracts: list[str]) -> str:
    """The newest, unless it is a summary of another, or another cut short."""
    longest = max(map(len, abstracts), default=0)
    for abstract in abstracts:
        start = abstract.rstrip(".… ")
        is_cut = not abstract.endswith(".") or abstract.endswith("...") or len(abstract) < 0.8 * longest
        if len(abstract) >= longest / 2 and not (
            is_cut and any(len(other) > len(abstract) and other.startswith(start) for other in abstracts)
        ):
            return abstract
    return max(abstracts, key=len, default="")


def _date(records: Sequence[Facts]) -> tuple[str, bool]:
    """The earliest that is no guess, as exactly as any source gives it."""
    certain = {record.date for record in records if record.date and not record.date_inferred}
    known = certain or {record.date for record in records if record.date}
    exact = [date for date in known if not any(other != date and other.startswith(date) for other in known)]
    return min(exact, default=""), bool(known) and not certain


def _current_links(urls: Sequence[str], records: Sequence[Facts], abstract: str) -> tuple[str, ...]:
    """Where the abstract now names a repository, one that only an older abstract named has been replaced."""
    current = set(filter(links.is_code, links.find_urls(abstract)))
    replaced = {url for record in records for url in links.find_urls(record.abstract)} - current if current else set()
    return links.distinct(url for url in urls if url not in replaced)


def combine_by_choice(entries: Sequence[Entry], kept: Sequence[Entry], chosen_title: str) -> Facts:
    """After a merge by the owner, the paper that was kept gives the title, the abstract and the identifiers.

    The title stays the one that was chosen, as long as an entry has it.
    """
    facts, of_kept = combine(entries), combine(kept)
    titles = [entry.facts.title for entry in entries if not entry.facts.waiting]
    title = chosen_title if chosen_title in titles or not kept or of_kept.waiting else of_kept.title
    chosen: dict[str, Any] = of_kept.identifiers() | {"abstract": of_kept.abstract or facts.abstract}
    older = (old for entry in entries for old in entry.facts.former_titles)
    return facts._replace(title=title, former_titles=former_titles(title, [*titles, *older]), **chosen)

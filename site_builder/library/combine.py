"""Combine a paper's entries into its facts, whatever their order."""

from collections.abc import Iterable, Sequence
from typing import Any

from rapidfuzz import fuzz

from site_builder.biblio import dates, identifiers, links, names
from site_builder.biblio.venues import year_named
from site_builder.library.match import weights
from site_builder.library.match.evidence import publication_evidence
from site_builder.library.match.profile import Profile, title_key
from site_builder.model.dump import Entry
from site_builder.model.fields import FIELDS, NO_FACTS, Facts, Field, Holds, OwnKeys, Rule

_SLIP_FROM = 96  # Titles this alike are one title, misspelt.


_ANOTHER_PUBLICATION = {weights.DIFFERENT_VENUE, weights.DIFFERENT_VOLUME}
_DAYS_TO_ANNOUNCE = 14


def combine(entries: Sequence[Entry]) -> Facts:
    if not entries:
        return NO_FACTS
    facts = entries[0].facts if len(entries) == 1 else _best_of(entries)
    if not facts.title:
        return facts._replace(title=facts.waiting_title)
    if not facts.date and (implied := [entry.implied_date for entry in entries if entry.implied_date]):
        return facts._replace(date=min(implied))
    return facts


def _best_of(entries: Sequence[Entry]) -> Facts:
    newest_first = _newest_first(entries)
    published = max(newest_first, key=_detail_of_publication)
    values = {name: _by_rule(name, field, newest_first, published) for name, field in FIELDS.items()}

    titles = [facts.title for facts in newest_first if not facts.waiting]
    title = _title(titles)
    whole_abstract = _abstract([facts.abstract for facts in newest_first if facts.abstract and not facts.is_snippet])
    abstract = whole_abstract or _abstract([facts.abstract for facts in newest_first if facts.abstract])
    by_people = next((facts.summary for facts in newest_first if facts.summary and not facts.summary_by_machine), "")
    authors = max((facts.authors for facts in newest_first), key=lambda listed: (len(listed), len("".join(listed))))
    date, date_inferred = _date(newest_first)
    doi = next(filter(None, (Profile(facts).published_doi for facts in (published, *newest_first))), values["doi"])
    preprints = (facts.doi for facts in newest_first if facts.doi != doi and not Profile(facts).published_doi)
    combined = Facts(**values)._replace(
        title=title,
        former_titles=former_titles(title, [*titles, *values["former_titles"]]),
        authors=authors,
        cited_as=tuple(name for name in values["cited_as"] if names.parse(name).spoken in authors + values["editors"]),
        author_count=values["author_count"] if (values["author_count"] or 0) > len(authors) else None,
        more_authors=any(facts.more_authors and len(facts.authors) == len(authors) for facts in newest_first),
        kind="" if values["kind"] == "unpublished" and values["venue"] else values["kind"],
        date=date,
        date_inferred=date_inferred,
        doi=doi,
        preprint_doi=values["preprint_doi"] or next(filter(None, preprints), ""),
        code=_current_links(values["code"], newest_first, abstract),
        abstract=abstract,
        is_snippet=bool(abstract) and not whole_abstract,
        summary=by_people or values["summary"],
        summary_by_machine=bool(values["summary"]) and not by_people,
        extra=_own_keys(newest_first),
        withdrawn=values["withdrawn"] and _is_still_withdrawn(entries),
    )
    return combined._replace(cited_date=cited_date(entries, published, combined))


def _own_keys(newest_first: Sequence[Facts]) -> OwnKeys:
    """Each key has the value of the newest entry that has it."""
    return tuple({key: value for facts in reversed(newest_first) for key, value in facts.extra}.items())


def _is_still_withdrawn(entries: Sequence[Entry]) -> bool:
    """A later version reinstates a preprint, and a journal's article stands whatever became of its preprint."""
    in_journal = [entry for entry in entries if Profile(entry.facts).published_doi]
    latest = max(entry.version for entry in entries)
    return any(entry.facts.withdrawn for entry in in_journal or entries if entry.version in (0, latest))


def _newest_first(entries: Sequence[Entry]) -> list[Facts]:
    numbered = [entry for entry in entries if entry.version]

    former = {title_key(title) for entry in entries for title in entry.facts.former_titles}

    def newness(entry: Entry) -> tuple[object, ...]:
        is_outdated = title_key(entry.facts.title) in former  # An export knows better than a dump that came after it.
        # An entry with no version number is taken to be as new as its day says.
        version = entry.version or max((other.version for other in numbered if other.as_of < entry.as_of), default=0)
        lengths = len(entry.facts.title), len(entry.facts.abstract)
        return not is_outdated, version, entry.as_of, lengths, repr(entry.facts)

    return list(dict.fromkeys(entry.facts for entry in sorted(entries, key=newness, reverse=True)))


def _detail_of_publication(facts: Facts) -> tuple[object, ...]:
    is_published = bool(facts.venue) and not Profile(facts).is_preprint
    return is_published, bool(facts.venue), bool(facts.pages), bool(facts.volume), len(facts.venue)


def _by_rule(name: str, field: Field, newest_first: Sequence[Facts], published: Facts) -> Any:
    """Return a field's value. For one with a rule of its own, the value from which that rule starts."""
    empty = getattr(NO_FACTS, name)
    if field.rule is Rule.PUBLISHED:
        newest_first = [published, *newest_first]
    known = [value for facts in newest_first if (value := getattr(facts, name)) != empty]
    if not known:
        return empty
    if field.rule is Rule.HIGHEST:
        return max(known)
    if field.is_list and field.rule in (Rule.ALL, Rule.OWN):
        items = _all_items(known)
        return links.distinct(items) if field.holds is Holds.URLS and field.rule is Rule.ALL else items
    return known[0]


def _all_items(lists: Sequence[tuple[str, ...]]) -> tuple[str, ...]:
    """Return the first item of each list, then the second of each, and so on; each in one spelling."""
    by_place = sorted((place, item) for items in lists for place, item in enumerate(items))
    return tuple({item.casefold(): item for _, item in by_place}.values())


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
        is_stand_in = other.startswith(("arXiv:", "doi:", "PMID:"))
        if not is_stand_in and all(fuzz.ratio(key, known) < _SLIP_FROM for known in keys):
            keys.append(key)
            kept.append(other)
    return tuple(sorted(kept))


def _abstract(abstracts: list[str]) -> str:
    """Return the newest abstract, unless it is a summary of another, or another cut short."""
    longest = max(map(len, abstracts), default=0)
    for abstract in abstracts:
        start = abstract.rstrip(".… ")
        is_cut = not abstract.endswith(".") or abstract.endswith("...") or len(abstract) < 0.8 * longest
        if len(abstract) >= longest / 2 and not (
            is_cut and any(len(other) > len(abstract) and other.startswith(start) for other in abstracts)
        ):
            return abstract
    return max(abstracts, key=len, default="")


def _date(newest_first: Sequence[Facts]) -> tuple[str, bool]:
    """Return the earliest date that is no guess, as exactly as any source gives it, and whether it is a guess."""
    certain = {facts.date for facts in newest_first if facts.date and not facts.date_inferred}
    known = certain or {facts.date for facts in newest_first if facts.date}
    exact = [date for date in known if not any(other != date and other.startswith(date) for other in known)]
    return min(exact, default=""), bool(known) and not certain


def _current_links(urls: Sequence[str], newest_first: Sequence[Facts], abstract: str) -> tuple[str, ...]:
    """Where the abstract now names a repository, one that only an older abstract named has been replaced."""
    current = set(filter(links.is_code, links.find_urls(abstract)))
    replaced = (
        {url for facts in newest_first for url in links.find_urls(facts.abstract)} - current if current else set()
    )
    return links.distinct(url for url in urls if url not in replaced)


def combine_by_choice(entries: Sequence[Entry], kept: Sequence[Entry], chosen_title: str) -> Facts:
    """After a merge by the owner, the paper that was kept gives the title, the abstract and the identifiers.

    The title stays the one that was chosen, as long as an entry has it.
    """
    facts, of_kept = combine(entries), combine(kept)
    titles = [entry.facts.title for entry in entries if not entry.facts.waiting]
    title = chosen_title if chosen_title in titles or not kept or of_kept.waiting else of_kept.title
    chosen: dict[str, Any] = {**of_kept.identifiers(), "extra": _own_keys([of_kept, facts])}
    if of_kept.abstract and (facts.is_snippet or not of_kept.is_snippet):
        chosen["abstract"] = of_kept.abstract
    older = (old for entry in entries for old in entry.facts.former_titles)
    return facts._replace(title=title, former_titles=former_titles(title, [*titles, *older]), **chosen)


def cited_date(entries: Sequence[Entry], published: Facts, combined: Facts) -> str:
    """Return when the paper appeared in the venue that its citation names, or "" if the other facts say as much.

    `published` is the entry that gave the venue.

    An article is cited by its issue, so an entry with a volume counts most, and a later date outweighs the day of going
    online.
    """
    named = Profile(published)
    if published.venue and named.is_preprint:
        return published.cited_date
    of_preprints = {entry.facts.date for entry in entries if _is_only_a_preprint(entry.facts)}
    candidates = [
        (bool(entry.facts.volume), date, bool(entry.facts.cited_date))
        for entry in entries
        if (date := _date_of_publication(entry, of_preprints))
        and _ANOTHER_PUBLICATION.isdisjoint(publication_evidence(named, Profile(entry.facts)))
    ]
    _, date, is_stated = max(candidates, default=(False, "", False))
    otherwise = combined._replace(cited_date="").as_cited()
    is_known = otherwise.date.startswith(date) and not otherwise.date_inferred
    return "" if is_known and not is_stated else date


def _is_only_a_preprint(facts: Facts) -> bool:
    return Profile(facts).is_preprint or (bool(facts.arxiv or facts.preprint_doi) and not facts.venue)


def _date_of_publication(entry: Entry, of_preprints: set[str]) -> str:
    facts = entry.facts
    if facts.cited_date:
        return facts.cited_date
    if _is_only_a_preprint(facts) or not (facts.venue or facts.volume or facts.doi):
        return ""
    if facts.date_inferred or not facts.date or facts.date in of_preprints or _is_dated_by_arxiv(entry):
        return year_named(facts.venue, near=facts.date)
    return facts.date if facts.kind or facts.volume else facts.as_cited().date


def _is_dated_by_arxiv(entry: Entry) -> bool:
    """arXiv names the journal of a preprint, but goes on giving the day on which a version was submitted."""
    facts = entry.facts
    if not facts.arxiv or not dates.is_day(facts.date) or facts.volume or facts.pages:
        return False
    submitted = identifiers.arxiv_month(facts.arxiv)
    is_near = facts.date < dates.days_after(dates.last_day(submitted), _DAYS_TO_ANNOUNCE)
    return is_near or (bool(entry.version) and not facts.kind)

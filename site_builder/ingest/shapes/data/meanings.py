"""Settle the labels that mean something else in data than in a document, or that only the other columns explain."""

import re
from collections import Counter
from collections.abc import Mapping

from site_builder.biblio import identifiers
from site_builder.biblio.references import read_reference
from site_builder.ingest.formats._shared.columns import PERSONAL_KINDS, bare, meaning
from site_builder.ingest.formats._shared.left_over import is_bookkeeping
from site_builder.ingest.shapes.data.values import starts_with_venue
from site_builder.ingest.shapes.labels import NONE, NOTES, REFERENCE, field_of, own_key
from site_builder.ingest.shapes.looks import Look, look_of, word_count
from site_builder.model.kinds import kind_named
from site_builder.store.papers.record import OWN_KEY

Samples = Mapping[str, list[str]]  # Some texts of each slot, by its name.

_SIGNS_OF_PAPERS = {"authors", "doi", "arxiv", "pmid", "venue"}
_SIGN_OF_OTHER_THINGS = re.compile(
    r"(?:unit)?price|sku|(?:in)?stock|e?mail(?:address)?|(?:tele)?phone|salary|(?:fir|la)stname"
)
_PRIVATE = re.compile(
    r"""(?<!num_) (?<!of_) (?<![^\W_])
        (?: notes? | comments? | remarks? | private | confidential | internal | my | personal | memo | thoughts?
          | opinions? | todo | annotations? ) (?![^\W_]) (?!_count)""",
    re.VERBOSE,
)
_DATABASE = re.compile(
    r"arxiv|scopus|pubmed|crossref|dblp|openalex|(?:google|semantic)scholar|webofscience|wos|huggingface|hf|manual"
)
_PICTURE_OR_FILE = re.compile(
    r"""(?:^|_) (?: ima?ge? | thumb(?:nail)? | teaser | avatar | icon | logo | (?:file|local)_?(?:path|name)? )
        (?: _?(?:url|path|link|src) )? $ | _path$ | ^media_url$""",
    re.VERBOSE,
)
# The DOI under such a label is not the paper's.
_OTHER_WORK = re.compile(
    r"(?<!meta)data|software|zenodo|suppl|errat|correction|slides|poster|video|talk|related|cite[ds]|book"
)
_LINK_TO_NO_PAPER = re.compile(r"(?:venue|conf(?:erence)?|workshop|author|lab)_(?:url|link|website|homepage)")
_ABOUT_AN_AUTHOR = re.compile(r"(?:affiliation|institution|city|country|gender|number|num|no|n)_(?:\w+_)?authors?")
_OTHER_PEOPLE = re.compile(
    "review|chair|advis|supervis|read|added|screen|cod(?:er|ed)|assign|discuss|organi[sz]|present|lead|moderat|by$"
)
_OF_A_JOURNAL = {"venue", "volume", "kind", "series", "organization", "pages"}  # Beside these, "number" is an issue.
_WORDS_OF_A_VOLUME = 3  # With more, it is the book or the journal itself.
_WORDS_OF_A_TITLE = 5  # On average. The names of people, products and packages are shorter.
_WORDS_BESIDE_AUTHORS = 2
_TEXTS_TO_JUDGE_BY = 20


def fields_by_label(samples: Samples, has_private_comments: bool) -> dict[str, str]:
    """Return the fields that differ from what the mapper would take the labels for. Keys are as `bare` writes them."""
    named = Counter(map(field_of, samples))
    texts_of = {bare(name): texts for name, texts in samples.items()}
    fields = {bare(name): field for name, texts in samples.items() if (field := _unusual_field(name, texts))}
    are_private = has_private_comments and "categories" not in named  # Beside its categories, comments are arXiv's.
    fields |= {bare(name): NOTES if are_private else "remarks" for name in samples if field_of(name) == "remarks"}
    if named["venue"] > 1:
        fields["source"] = NONE
    if not named["venue"] and _mean_words(texts_of.get("volume", [""])) > _WORDS_OF_A_VOLUME:
        fields["volume"] = "venue"
    if _OF_A_JOURNAL.isdisjoint(named):
        fields["number"] = OWN_KEY + "number"
    if "summarybymachine" in texts_of or any(texts_of.get("abstract", ())):
        fields["summary"] = "summary"
    conference, venue = texts_of.get("conference", []), texts_of.get("venue", [])
    if len(conference) >= len(venue) > 0 and _venues(conference) > 0.5 > _venues(venue):
        fields["venue"] = OWN_KEY + "location"  # Beside a conference, it is the building in which that meets.
    return fields | _told_by_values(samples, named, fields) | _titles(samples, named)


def _unusual_field(name: str, texts: list[str]) -> str:
    field, label = field_of(name), bare(name)
    if field == "kind" and any(texts) and not any(kind_named(text) or bare(text) in PERSONAL_KINDS for text in texts):
        return OWN_KEY + own_key(name)
    if meaning(name):
        return ""
    words = own_key(re.sub("(?<=[a-z])(?=[A-Z])", " ", name))
    if _PRIVATE.search(words):
        return NOTES
    if label == "source":
        return NONE if all(_DATABASE.fullmatch(bare(text)) for text in texts) else ""
    is_of_other_work = not field and _OTHER_WORK.search(words) and any(map(identifiers.doi_in, texts))
    is_no_name = field == "short_title" and len(set(texts)) < 0.9 * len(texts)  # Such as the acronyms of journals.
    if is_of_other_work or is_no_name or _LINK_TO_NO_PAPER.fullmatch(words) or _ABOUT_AN_AUTHOR.fullmatch(words):
        return OWN_KEY + words
    return NONE if _PICTURE_OR_FILE.search(words) or (field != "short_title" and is_bookkeeping(name)) else ""


def _told_by_values(samples: Samples, named: Counter[str], settled: Mapping[str, str]) -> dict[str, str]:
    """Where no label names the authors or the venue, they may stand under a word of the list's own."""
    untold = {
        bare(name): texts
        for name, texts in samples.items()
        if field_of(name) in ("", "address") and bare(name) not in settled
    }
    fields: dict[str, str] = {}
    if not named["authors"]:
        people = [label for label, texts in untold.items() if _share(texts, Look.NAMES) > 0.6]
        people = [label for label in people if len(set(untold[label])) > 1 and not _OTHER_PEOPLE.search(label)]
        fields |= dict.fromkeys(people if len(people) == 1 else (), "authors")
    for name, texts in samples.items():  # Beside a title, "cite" may be only the rest of a reference.
        if named["title"] and field_of(name) == REFERENCE and not any(map(read_reference, texts[:_TEXTS_TO_JUDGE_BY])):
            untold[bare(name)], fields[bare(name)] = texts, OWN_KEY + own_key(name)
    if not named["venue"]:
        shares = {label: _venues(texts) for label, texts in untold.items() if fields.get(label) != "authors"}
        if shares and shares[best := max(shares, key=shares.__getitem__)] >= 0.5:
            fields[best] = "venue"
    return fields


def _titles(samples: Samples, named: Counter[str]) -> dict[str, str]:
    """A label "Title" is believed whatever stands under it, but "Name" only where the list is plainly one of papers."""
    has_signs = not _SIGNS_OF_PAPERS.isdisjoint(named)
    if not has_signs and any(_SIGN_OF_OTHER_THINGS.fullmatch(bare(name)) for name in samples):
        return {bare(name): NONE for name in samples if field_of(name) == "title"}
    ranks = {
        name: found.rank
        for name, texts in samples.items()
        if (found := meaning(name)) and found.field == "title"
        if "title" in bare(name) or _share(texts, Look.LINK, Look.IDENTIFIER) <= 0.5  # "Paper" is often a link.
    }
    if not ranks:  # "Publication" is the journal only where something else is the title.
        unsure = (name for name in samples if bare(name) in ("publication", "publicationtitle", "booktitle"))
        are_titles = {bare(name): "title" for name in unsure if _are_titles(samples[name])}
        return are_titles if len(are_titles) == 1 and not named["title"] else {}
    best = min(ranks, key=ranks.__getitem__)
    others = {bare(name): OWN_KEY + "name" for name in ranks if bare(name) == "name"}
    for name in samples:
        if bare(name) in ("paper", "article") and name != best and _mean_words(samples[name]) <= 1:
            others[bare(name)] = "links"
    if bare(best) != "name":
        return others | ({bare(best): "title"} if "title" in bare(best) else {})
    return {} if _mean_words(samples[best]) >= (_WORDS_BESIDE_AUTHORS if has_signs else _WORDS_OF_A_TITLE) else others


def _are_titles(texts: list[str]) -> bool:
    is_varied = len(set(texts)) > 0.9 * len(texts) and _mean_words(texts) >= _WORDS_OF_A_TITLE
    return is_varied and _share(texts, Look.TITLE) > 0.7


def _mean_words(texts: list[str]) -> float:
    return sum(map(word_count, texts)) / len(texts)


def _share(texts: list[str], *looks: Look) -> float:
    some = texts[:_TEXTS_TO_JUDGE_BY]
    return sum(bool(text) and look_of(text) in looks for text in some) / len(some)


def _venues(texts: list[str]) -> float:
    some = texts[:_TEXTS_TO_JUDGE_BY]
    return sum(map(starts_with_venue, some)) / len(some)

"""Clean each field of an entry on its own."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from site_builder import limits
from site_builder.biblio import name_lists, names, pages
from site_builder.biblio.names import Name
from site_builder.biblio.placeholders import without_placeholder
from site_builder.biblio.repair import repair
from site_builder.ingest.clean.dating import date_of, date_or_nothing, date_text
from site_builder.ingest.clean.identifiers import Identifiers, Remarks
from site_builder.ingest.clean.own_keys import own_keys_of
from site_builder.ingest.clean.values import (
    Mend,
    UnreadableError,
    labels_of,
    number_in,
    plain_number,
    python_list,
    text_at,
    text_of,
    unique,
    urls_of,
)
from site_builder.ingest.formats._shared.columns import listed
from site_builder.model.fields import FIELDS, IDENTIFIERS, Facts, Holds
from site_builder.text.clean import clean

_CATEGORY = re.compile(
    r"""[a-z]{2,8} (?:-[a-z]{2,3})? \. [A-Za-z-]{2,12}  # cs.LG, cond-mat.soft
      | [a-z]{2,5} - [a-z]{2,3}                         # hep-th""",
    re.VERBOSE,
)
_LONGEST_CATEGORY = 60
_SPECIAL_FIELDS = "title former_titles authors editors cited_as date pages categories source_notes abstract".split()
_PLAIN_FIELDS = FIELDS.keys() - _SPECIAL_FIELDS - IDENTIFIERS.keys()
_ABSTRACT_LABEL = re.compile(
    r"""^ [*_]{0,2} (?:Abstract|ABSTRACT|abstract|Zusammenfassung|Résumé|Resumen|摘[ ]?要) [*_]{0,2} [ ]?
          (?:[:：.—–]|-[ ]) [*_]{0,2} [ ]? (?=[^\s.])
      | ^ [\[【] (?:Abstract|摘[ ]?要) [\]】] [:：]? [ ]?""",
    re.VERBOSE,
)
_PAGES_LABEL = re.compile(r"^(?:pp?\.|pp |pages? ) ?(?=\d)", re.IGNORECASE)
_SUMMARY_LABEL = re.compile(r"^TL;? ?DR ?[:：] ?", re.IGNORECASE)
_EXCERPT = re.compile(r"(?:…|\.\.\.) ")  # No abstract starts in the middle of a sentence.
_WORDS_IN_A_NAME = 3
_NEEDED_FULL_STOP = re.compile(r"(?:\.\.|\b(?:\w|etc|al|Inc|vs)\.)$")  # "So...", "the U.S.", "et al."

_END_OF_LIST = 200
_GIVEN = ("given", "first", "firstName", "first_name", "dropping-particle")
_FAMILY = ("non-dropping-particle", "family", "last", "lastName", "last_name")


def facts_of(
    fields: dict[str, Any],
    identifiers: Identifiers,
    remarks: Remarks,
    mend: Mend,
    date_order: str,
    complaints: list[str],
) -> Facts:
    title = _title(fields, mend)
    if not title and not identifiers.by_name:
        raise UnreadableError("it has no title")
    plain = {name: _plain_value(name, value, mend) for name, value in fields.items() if name in _PLAIN_FIELDS}
    plain.update(identifiers.by_name)
    if plain.get("cite_key") == text_at(fields, "slug"):  # Our own export of a paper that has none.
        del plain["cite_key"]
    if is_cut_short(fields.get("authors")):
        plain["more_authors"] = True
    authors = people_of(fields.get("authors"))
    if not authors and any(map(_is_nested, listed(fields.get("authors")))):
        complaints.append("No name could be read among this entry's authors, so the paper has none")
    authors += [names.Name(group) for group in labels_of(fields.get("group_authors"), "authors", ";")]
    editors = people_of(fields.get("editors"))
    abstract = without_placeholder(_ABSTRACT_LABEL.sub("", mend(text_at(fields, "abstract"))))
    plain["is_snippet"] = bool(abstract) and (plain.get("is_snippet") or bool(_EXCERPT.match(abstract)))
    plain |= _summary(fields, plain, abstract, mend)
    if _only_shortens(plain.get("short_title", ""), title) and "backup" not in fields:
        del plain["short_title"]
    return Facts(
        **plain,
        title=title,
        former_titles=labels_of(fields.get("former_titles"), "former_titles", separators="\n"),
        authors=tuple(name.spoken for name in authors),
        editors=tuple(name.spoken for name in editors),
        cited_as=labels_of(fields.get("cited_as"), "cited_as", ";") or names.unusual([*authors, *editors]),
        source_notes=remarks.notes,
        date=date_of(fields, date_order, complaints),
        pages=_pages(fields),
        categories=_categories(fields.get("categories")),
        abstract=abstract,
        extra=own_keys_of(fields, mend),
    )


def _summary(fields: dict[str, Any], plain: dict[str, Any], abstract: str, mend: Mend) -> dict[str, Any]:
    """What a person wrote goes before what a machine did."""
    summary = without_placeholder(_SUMMARY_LABEL.sub("", plain.get("summary", "")))
    if summary == abstract and "backup" not in fields:
        summary = ""
    names_its_model = isinstance(fields.get("summary"), dict) and "model" in fields["summary"]  # Semantic Scholar
    is_by_machine = names_its_model or plain.get("summary_by_machine")
    if not summary:
        summary, is_by_machine = without_placeholder(mend(text_at(fields, "machine_summary"))), True
    return {"summary": summary, "summary_by_machine": bool(summary and is_by_machine)}


def _only_shortens(short_title: str, title: str) -> bool:
    """Reference managers fill their short title with the title, or with all of it up to a colon. That is no name."""
    is_start = bool(short_title) and title.casefold().startswith(short_title.casefold())
    return is_start and (len(short_title) == len(title) or len(short_title.split()) > _WORDS_IN_A_NAME)


def _plain_value(name: str, value: Any, mend: Mend) -> Any:
    """Return the value of a field that needs no more than the cleaning of its type."""
    match FIELDS[name].holds:
        case Holds.TEXT:
            return mend(text_of(value, name))
        case Holds.MARK:
            return plain_number(clean(text_of(value, name)))
        case Holds.NUMBER:
            return number_in(text_of(value, name))
        case Holds.FLAG:
            return text_of(value, name).lower() in ("true", "yes", "1")
        case Holds.DATE:
            return date_or_nothing(date_text(value))
        case Holds.LIST:
            return labels_of(value, name, mend=mend) if value else ()
        case Holds.URLS:
            return urls_of(value)


def _title(fields: dict[str, Any], mend: Mend) -> str:
    title, subtitle = (text_at(fields, name, limits.TITLE_CHARS) for name in ("title", "subtitle"))
    title = mend(f"{title}: {subtitle}" if title and subtitle else title)
    if title.endswith(".") and not _NEEDED_FULL_STOP.search(title[-5:]):
        title = title.removesuffix(".").rstrip()
    return title if any(map(str.isalnum, title)) else ""


def _pages(fields: dict[str, Any]) -> str:
    """An article that has a number in the place of pages is cited by that."""
    written = _PAGES_LABEL.sub("", text_at(fields, "pages"))
    if not written:
        first, last, number = (
            plain_number(text_at(fields, name).strip()) for name in ("first_page", "last_page", "article_number")
        )
        first_has_both = "-" in first.strip("-") and first.endswith(last)
        written = first if first_has_both else _run(first, last) or number
    return pages.tidy(clean(written)) if written else ""


def _run(first: str, last: str) -> str:
    """An end page may have only the digits that differ from those of the first."""
    run = "-".join(filter(None, (first, last)))
    numbers = pages.pages_in(run)
    return pages.in_full(run) if numbers and numbers.first <= numbers.last else run


def _categories(value: object) -> tuple[str, ...]:
    if not value:
        return ()
    found = []
    for label in labels_of(value, "categories"):
        words = label.split()
        if all(map(_CATEGORY.fullmatch, words)):  # arXiv parts its categories with spaces.
            found += words
        elif len(label) <= _LONGEST_CATEGORY:
            found.append(label)
    return unique(found)


def people_of(value: object) -> list[Name]:
    """A reader hands a name over as a text, unless it knows more, and biblio/names.py does the rest.

    `{"family", "given", "suffix"}` has its parts, `{"person"}` is "Example, Ada" or "Example AB", and `{"literal"}`
    stays whole.
    """
    people = _people(value)
    if len(people) > limits.LIST_ITEMS:
        raise UnreadableError(f"its authors are over the limit of {limits.LIST_ITEMS:,} names")
    return names.tidy(name for person in people for name in _names_in(person))


def _is_nested(person: object) -> bool:
    return isinstance(person, dict) and any(part and isinstance(part, (dict, list)) for part in person.values())


def is_cut_short(value: object) -> bool:
    """Whether the list says "et al." or the like. In BibTeX and CSL, that is a last name "others"."""
    last = value[-1] if isinstance(value, list) and value else value
    texts = last.values() if isinstance(last, dict) else [last]
    return any(isinstance(text, str) and names.AND_OTHERS.search(text.strip()[-_END_OF_LIST:]) for text in texts)


def _people(value: object) -> list[object]:
    if isinstance(value, str):
        text = text_of(value, "authors", limits.AUTHORS_CHARS)
        members = python_list(text)
        return list(name_lists.split_authors(repair(text)) if members is None else members)
    return listed(value)


def _names_in(person: object) -> Iterator[str | Name]:
    if isinstance(person, list):  # The arXiv snapshot, in which any part may be missing.
        person = dict(zip(("family", "given", "suffix"), person, strict=False))
    if not isinstance(person, dict):
        text = repair(text_of(person, "authors", limits.AUTHORS_CHARS))
        yield from map(_checked, name_lists.split_authors(text) if name_lists.is_many_names(text) else [text])
    elif whole := _joined(person, "literal") or ("sequence" in person and _joined(person, "name")):  # CSL; Crossref
        yield "" if names.AND_OTHERS.fullmatch(whole) else Name(whole)
    elif "person" in person:
        text = _text(person["person"])
        yield name if (name := names.of_person(text)).given else name.family
    else:
        given, family, suffix = _joined(person, *_GIVEN), _joined(person, *_FAMILY), _joined(person, "suffix")
        if given and family:
            yield names.from_parts(family, given, suffix)
        else:
            yield family or given or _text(person.get("author", person))


def _joined(person: Mapping[str, object], *keys: str) -> str:
    return " ".join([text for key in keys if person.get(key) and (text := _text(person[key]))])


def _text(value: object) -> str:
    return repair(text_of(value, "authors", limits.TITLE_CHARS))


def _checked(name: str) -> str:
    return text_of(name, "authors", limits.TITLE_CHARS)

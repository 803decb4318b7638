"""From a record as its source spelt it to clean facts. Every format passes through here."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from site_builder.ingest.readers.columns import Joined, is_blank
from site_builder.model import limits
from site_builder.model.dump import Entry
from site_builder.model.errors import excerpt
from site_builder.model.fields import FIELDS, IDENTIFIERS, Facts, Holds
from site_builder.text import dates, ids, links, names
from site_builder.text.clean import clean
from site_builder.text.repair import repair

_KINDS = {
    "preprint": "preprint unpb",
    "conference": "conference inproceedings conf cpaper conferencepaper paperconference",
    "article": "article jour ejour journalarticle articlejournal",
    "chapter": "chapter incollection inbook chap booksection bookchapter",
    "book": "book proceedings",
    "thesis": "thesis phdthesis mastersthesis thes",
    "report": "report techreport rprt",
}
_KIND_OF = {name: kind for kind, spellings in _KINDS.items() for name in spellings.split()}
_CATEGORY = re.compile(r"[a-z]{2,8}(?:-[a-z]{2,3})?\.[A-Za-z-]{2,12}|[a-z]{2,5}-[a-z]{2,3}")
_SPECIAL_FIELDS = ("title", "former_titles", "authors", "date", "arxiv", "doi", "pages", "categories", "abstract")
_PLAIN_FIELDS = FIELDS.keys() - _SPECIAL_FIELDS
_ABSTRACT_LABEL = re.compile(r"^(?:Abstract|ABSTRACT) ?[:.—–] ?(?=\w)")
_LEAP_YEAR = 2000
_PREPRINT_VENUE = re.compile(r"(?:arxiv|corr\b)", re.I)


class UnreadableError(ValueError):
    """Raised for a record that cannot be read; the rest of the file still is."""


def clean_record(fields: dict[str, Any], date_order: str) -> tuple[Entry, list[str]]:
    """The entry, and complaints about what it had to leave out. Raises UnreadableError or dates.AmbiguousDateError."""

    def text(key: str, limit: int = limits.FIELD_CHARS) -> str:
        return _text(fields[key], key, limit) if key in fields else ""

    values = {name: _plain_value(name, value) for name, value in fields.items() if name in _PLAIN_FIELDS}
    complaints: list[str] = []
    remarks = repair(" ".join(_strings(fields.get("remarks", ()), "remarks")))
    values["title"] = _title(text("title", limits.TITLE_CHARS), text("subtitle", limits.TITLE_CHARS))
    values["arxiv"], version, values["doi"] = _identifiers(fields, values.get("links", ()), remarks)
    if not values["title"] and not values["arxiv"]:
        raise UnreadableError("it has no title")
    if not values["arxiv"] and re.match(r"[\d.,]{4}", text("arxiv")):
        complaints.append(f"{excerpt(text('arxiv'))} is not an arXiv identifier like 2501.10000, so the paper has none")
    facts = Facts(
        **values,
        former_titles=_unique(map(repair, _items(fields.get("former_titles"), "former_titles", "\n"))),
        authors=_authors(fields.get("authors")),
        date=_date(fields, date_order, complaints),
        pages=_pages(text("pages"), text("first_page"), text("last_page")),
        categories=_categories(fields.get("categories")),
        abstract=_ABSTRACT_LABEL.sub("", repair(text("abstract"))),
    )
    entry = Entry(
        _consistent(facts, remarks),
        version=version,
        as_of=_lenient_date(text("updated"), date_order),
        yearless_day=_yearless_day(text("yearless")),
        wanted_slug=text("slug")[:200],
    )
    return entry, complaints


def _plain_value(name: str, value: Any) -> Any:
    """A field for which its type says all."""
    match FIELDS[name].holds:
        case Holds.TEXT:
            return repair(_text(value, name))
        case Holds.MARK:
            return _whole(clean(_text(value, name)))
        case Holds.NUMBER:
            return _number(_text(value, name))
        case Holds.FLAG:
            return _text(value, name).lower() in ("true", "yes", "1")
        case Holds.DATE:
            return _lenient_date(date_text(value), "")
        case Holds.IDENTIFIER:
            return IDENTIFIERS[name].find(clean(_text(value, name)))
        case Holds.LIST:
            return _labels(value, name)
        case Holds.URLS:
            return _urls(value)


def _consistent(facts: Facts, remarks: str) -> Facts:
    """The rules that span fields."""
    mentioned = links.find_urls(facts.abstract) + [url for url in links.find_urls(remarks) if _is_project(url)]
    urls = [url for url in (*facts.links, *mentioned) if not links.repeats_identifier(url)]
    code = links.distinct([*facts.code, *filter(links.is_code, urls)])
    if _PREPRINT_VENUE.match(facts.venue):
        facts = facts._replace(venue="", volume="")
    return facts._replace(
        author_count=facts.author_count if (facts.author_count or 0) > len(facts.authors) else None,
        date_inferred=facts.date_inferred and bool(facts.date),
        kind=_kind(facts.kind, facts.venue),
        code=code,
        links=links.distinct(url for url in urls if not links.is_code(url) and url not in code),
    )


def _yearless_day(text: str) -> str:
    """The text if it is a day like "02-29" in some year, or ""."""
    day = dates.month_and_day(_lenient_date(f"{_LEAP_YEAR}-{text}", "")) if text else ""
    return day if "-" in day else ""


def _text(value: object, key: str, limit: int = limits.FIELD_CHARS) -> str:
    if isinstance(value, Joined):
        value = value.value
    if isinstance(value, list):
        value = " ".join(_text(item, key, limit) for item in value[: 1 if key != "abstract" else None])
    elif isinstance(value, dict):
        named = (
            value[name]
            for name in ("fullname", "display_name", "name", "text", "value", "term", "href", "url")
            if name in value
        )
        value = _text(next(named, None), key, limit)
    text = "" if value is None else str(value)
    if len(text) > limit:
        raise UnreadableError(f"its {key} field is over the limit of {limit:,} characters")
    return text


def _strings(values: Iterable[object], key: str) -> list[str]:
    return [_text(value, key) for value in values]


def _items(value: object, key: str, separators: str) -> Iterator[str]:
    """The members of a list, which the source may have given as one text."""
    values = value if isinstance(value, list) else [] if value is None else [Joined(value)]
    if len(values) > limits.LIST_ITEMS:
        raise UnreadableError(f"its {key} are over the limit of {limits.LIST_ITEMS:,} items")
    for item in values:
        text = _text(item, key)
        if not isinstance(item, Joined):
            yield text
        elif (listed := _python_list(text)) is not None:
            yield from listed
        else:
            yield from text.split(next((mark for mark in separators if mark in text), "\n"))


def _python_list(text: str) -> list[str] | None:
    """A list as pandas, or our own CSV export, writes it into one cell."""
    if not re.match(r"\[(?:['\"]|\]$)", text) or not text.endswith("]"):
        return None
    found = re.findall(r"'((?:[^'\\]|\\.)*+)'|\"((?:[^\"\\]|\\.)*+)\"", text)
    return [re.sub(r"\\([\"'\\])", r"\1", single or double) for single, double in found]


def _unique(texts: Iterable[str]) -> tuple[str, ...]:
    kept: dict[str, str] = {}
    for text in texts:
        if not is_blank(text):
            kept.setdefault(text.casefold(), text)
    return tuple(kept.values())


def _labels(value: object, key: str) -> tuple[str, ...]:
    return _unique(map(repair, _items(value, key, ";|,"))) if value else ()


def _categories(value: object) -> tuple[str, ...]:
    found = []
    for label in _labels(value, "categories"):
        parts = label.split()
        found += parts if all(map(_CATEGORY.fullmatch, parts)) else [label] * (len(label) <= 60)
    return _unique(found)


def _title(title: str, subtitle: str) -> str:
    title = repair(f"{title}: {subtitle}" if title and subtitle else title)
    if title.endswith(".") and not re.search(r"(?:\.\.|\b(?:\w|etc|al|Inc|vs)\.)$", title[-5:]):
        title = title[:-1].rstrip()
    return title if any(map(str.isalnum, title)) else ""


def _urls(values: Iterable[object]) -> tuple[str, ...]:
    found = []
    for text in _strings(values, "links"):
        text = clean(text).replace("\\_", "_")
        if links.is_web_url(text):
            found.append(text)
        else:
            found += links.find_urls(re.sub(r"(?<![\w./])(?=www\.|arxiv\.org/|doi\.org/)", "https://", text))
    return tuple(found)


def _is_project(url: str) -> bool:
    return links.is_code(url) or ".github.io" in url


def _identifiers(fields: dict[str, Any], urls: Iterable[str], remarks: str) -> tuple[str, int, str]:
    """Only from fields that speak of this paper; an abstract or a comment may name any other."""
    given = {key: clean(_text(fields[key], key)) for key in ("arxiv", "doi", "id", "venue", "volume") if key in fields}
    doi_texts = [given.get("doi", ""), *(url for url in (given.get("id", ""), *urls) if "doi.org/" in url)]
    dois = list(filter(None, map(ids.doi_in, doi_texts)))
    own_id = given.get("id", "")
    texts = [ids.arxiv_from_number(given.get("arxiv", "")), *dois, *urls, own_id if len(own_id) > 8 else ""]
    texts += [given.get("venue", ""), given.get("volume", "") if "abs/" in given.get("volume", "") else ""]
    texts += re.findall(r"(?i)(?:^|_eprint: ?)(?:arxiv(?: preprint)?[: ]+)+\S+", remarks)
    found = [identifier for identifier in map(ids.arxiv_in, filter(None, texts)) if identifier[0]]
    arxiv = found[0][0] if found else ""
    version = max((version for identifier, version in found if identifier == arxiv), default=0)
    return arxiv, version, next((doi for doi in dois if not ids.is_arxiv_doi(doi)), "")


def _authors(value: object) -> tuple[str, ...]:
    if isinstance(value, dict) and "author" in value:  # DBLP
        value = value["author"]
    if isinstance(value, list) and len(value) == 1 and isinstance(value[0], str) and " and " not in value[0]:
        value = value[0] if value[0].count(",") > 2 or ";" in value[0] else value
    if isinstance(value, str):
        text = _text(value, "authors", limits.AUTHORS_CHARS)
        listed = _python_list(text)
        value = names.split_authors(repair(text)) if listed is None else listed
    people = value if isinstance(value, list) else [value] if value else []
    if len(people) > limits.LIST_ITEMS:
        raise UnreadableError(f"its authors are over the limit of {limits.LIST_ITEMS:,} names")
    return names.tidy_authors(repair(_person(person)) for person in people) if people else ()


def _person(person: object) -> str:
    parts: list[object] = [person]
    if isinstance(person, list):  # The arXiv snapshot: family name, given names, suffix.
        parts = [*person[1:2], *person[:1], *person[2:3]]
    elif isinstance(person, dict):
        keys = (
            "literal given first firstName first_name dropping-particle"
            " non-dropping-particle family last lastName last_name suffix"
        )
        parts = [person[key] for key in keys.split() if key in person] or [person.get("author", person)]
    return " ".join(_text(part, "authors", limits.TITLE_CHARS) for part in parts)


def date_text(value: object) -> str:
    if isinstance(value, dict):  # CSL
        parts = value.get("date-parts")
        if isinstance(parts, list) and parts and isinstance(parts[0], list):
            return "-".join(str(part) for part in parts[0][:3] if part)
        value = value.get("raw") or value.get("literal")
    return _text(value, "date")


def _lenient_date(text: str, order: str) -> str:
    try:
        return dates.parse(text, order) if text else ""
    except ValueError:
        return ""


def _date(fields: dict[str, Any], order: str, complaints: list[str]) -> str:
    full, year = date_text(fields.get("date")), _lenient_date(date_text(fields.get("year")), order)
    if len(year) == 4 and (month := _text(fields.get("month"), "month").strip()):
        number = month if month.isdigit() else dates.month_number(month[:3])
        day = _text(fields.get("day"), "day")
        year = _lenient_date(f"{year}-{number}-{day}", "") or _lenient_date(f"{year}-{number}", "") or year
    try:
        date = dates.parse(full, order) if full else ""
    except dates.AmbiguousDateError:
        raise
    except ValueError:
        date = _lenient_date(f"{full} {year[:4]}", order) if year and not re.search(r"\d{4}", full) else ""
        if not date and not year:
            complaints.append(f"The date {excerpt(full)} is not a date like 2025-07-18, so the paper has none")
    if not (date or year or full) and re.search("[1-9]", unread := date_text(fields.get("year"))):
        return _date({"date": unread}, order, complaints)
    # Where the two disagree the later is a day of export or of a reprint.
    return max(date, year, key=len) if not date or not year or date[:4] == year[:4] else min(date, year)


def _number(text: str) -> int | None:
    found = re.fullmatch(r"(\d{1,3}(?:[, .’']\d{3}){1,2}|\d{1,9})(?:[.,]0{1,2})?", clean(text)) if text else None
    return int(re.sub(r"\D", "", found[1])) if found else None


def _whole(text: str) -> str:
    """Without the `.0` that a column with gaps gets from pandas."""
    return text[:-2] if text.endswith(".0") and text[:-2].isdigit() else text


def _kind(text: str, venue: str) -> str:
    kind = _KIND_OF.get(re.sub("[^a-z]", "", text.lower()), "") if text else ""
    return kind if venue or kind not in ("article", "preprint") else ""


def _pages(pages: str, first: str, last: str) -> str:
    pages = pages or "-".join(filter(None, (_whole(first.strip()), _whole(last.strip()))))
    return re.sub(r" ?[-–—]+ ?", "-", clean(pages)) if pages else ""

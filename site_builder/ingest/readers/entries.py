"""From a record as its source spelt it to clean facts. Every format passes through here."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from site_builder.ingest.readers.columns import Joined, is_blank
from site_builder.model import limits
from site_builder.model.errors import excerpt
from site_builder.model.paper import Facts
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
_PREPRINT_VENUE = re.compile(r"(?:arxiv|corr\b)", re.I)


class UnreadableError(ValueError):
    """Costs one record."""


class Cleaned(NamedTuple):
    facts: Facts
    version: int = 0
    updated: str = ""
    day: str = ""  # "MM-DD", where the source left the year out.
    slug: str = ""
    complaints: tuple[str, ...] = ()


def clean_record(fields: dict[str, Any], date_order: str) -> Cleaned:
    """Raises UnreadableError, or dates.AmbiguousDateError."""

    def text(key: str, limit: int = limits.FIELD_CHARS) -> str:
        return _text(fields[key], key, limit) if key in fields else ""

    title = _title(text("title", limits.TITLE_CHARS), text("subtitle", limits.TITLE_CHARS))
    abstract = re.sub(r"^(?:Abstract|ABSTRACT) ?[:.—–] ?(?=\w)", "", repair(text("abstract")))
    urls, code = _urls(fields.get("urls", ())), _urls(fields.get("code", ()))
    remarks = repair(" ".join(_strings(fields.get("remarks", ()), "remarks")))
    arxiv, version, doi = _identifiers(fields, urls, remarks)
    if not title and not arxiv:
        raise UnreadableError("it has no title")
    mentioned = links.find_urls(abstract) + [url for url in links.find_urls(remarks) if _is_project(url)]
    others = [url for url in (*urls, *mentioned) if not links.repeats_identifier(url)]
    complaints: list[str] = []
    if not arxiv and re.match(r"[\d.,]{4}", text("arxiv")):
        complaints.append(f"{excerpt(text('arxiv'))} is not an arXiv identifier like 2501.10000, so the paper has none")
    date = _date(fields, date_order, complaints)
    authors = _authors(fields.get("authors"))
    count = _number(text("author_count"))
    venue, volume = repair(text("venue")), clean(text("volume"))
    if _PREPRINT_VENUE.match(venue):
        venue = volume = ""
    code_links = links.distinct([*code, *filter(links.is_code, others)])
    facts = Facts(
        title=title,
        former_titles=_unique(repair(item) for item in _items(fields.get("former_titles"), "former_titles", "\n")),
        authors=authors,
        author_count=count if count and count > len(authors) else None,
        organization=repair(text("organization")),
        date=date,
        date_inferred=bool(date) and text("date_inferred").lower() in ("true", "yes", "1"),
        arxiv=arxiv,
        doi=doi,
        venue=venue,
        kind=_kind(text("kind"), venue),
        volume=_whole(volume),
        issue=_whole(clean(text("issue"))),
        pages=_pages(text("pages"), text("first_page"), text("last_page")),
        categories=_categories(fields.get("categories")),
        keywords=_labels(fields.get("keywords"), "keywords"),
        tags=_labels(fields.get("tags"), "tags"),
        code=code_links,
        links=links.distinct(url for url in others if not links.is_code(url) and url not in code_links),
        upvotes=_number(text("upvotes")),
        abstract=abstract,
    )
    updated = _lenient_date(text("updated"), date_order)
    day = _lenient_date(f"2000-{fields['yearless']}", "")[5:] if "yearless" in fields else ""
    return Cleaned(facts, version, updated, day if len(day) == 5 else "", text("slug")[:200], tuple(complaints))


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


def _urls(values: Iterable[object]) -> list[str]:
    found = []
    for text in _strings(values, "links"):
        text = clean(text).replace("\\_", "_")
        if links.is_web_url(text):
            found.append(text)
        else:
            found += links.find_urls(re.sub(r"(?<![\w./])(?=www\.|arxiv\.org/|doi\.org/)", "https://", text))
    return found


def _is_project(url: str) -> bool:
    return links.is_code(url) or ".github.io" in url


def _identifiers(fields: dict[str, Any], urls: list[str], remarks: str) -> tuple[str, int, str]:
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

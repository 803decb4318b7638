"""This file makes every address in a site, relative to its root. Templates know it as `urls`."""

from site_builder.biblio import dates

HOME = ""
PAPERS = "papers/"
TOPICS = "topics/"
TOPIC_NAMES = f"{TOPICS}names.json"
ARCHIVE = "archive/"
PICKS = "picks/"
EDITIONS = "editions/"
SCHEDULE = "schedule/"
CALENDAR = "schedule.ics"
SEARCH = "search/"
READING_LIST = "list/"
FOR_YOU = "for-you/"
NEW = "new/"
ADDITIONS_BY_HAND = f"{NEW}by-hand.json"
LATEST_ADDITION = f"{NEW}latest.json"
MAP = "map/"
MAP_DATA = f"{MAP}points.json"
SEARCH_API = f"{SEARCH}api.js"
SEARCH_INDEX = f"{SEARCH}index.json"
SEARCH_VERSION = f"{SEARCH}version.json"  # Each search asks for it, and so notices a new deployment.
SEARCH_DATA = f"{SEARCH}data/"
ATTACHMENTS = "files/"
ACCENT_STYLE = "css/accent.css"
NOT_FOUND = "404.html"
SITEMAP = "sitemap.xml"


def paper(slug: str) -> str:
    return f"{PAPERS}{slug}/"


def topic(slug: str) -> str:
    return f"{TOPICS}{slug}/"


def groups(kind: str) -> str:
    """Return the index of "authors", "venues", "tags", or a field's "by/NAME"."""
    return f"{kind}/"


def group(kind: str, slug: str) -> str:
    return f"{groups(kind)}{slug}/"


def on_one_paper(kind: str) -> str:
    """Return the page that a script fills for any name that has none of its own."""
    return group(kind, "one")


def name_on_one_paper(kind: str, paper: str, place: int) -> str:
    return f"{on_one_paper(kind)}?paper={paper}&n={place}"


def orders(first_page: str) -> str:
    """Return the file that has a long list's other orders."""
    return f"{first_page}page/orders.json"


def edition(name: str) -> str:
    return f"{EDITIONS}{name}/"


def week(day: str) -> str:
    return f"{ARCHIVE}{dates.week_of(day)}/"


def month(name: str) -> str:
    """`name` is like "2025-07"."""
    return f"{ARCHIVE}{name}/"


def additions(part: int) -> str:
    return f"{NEW}additions-{part}.json"


def plain_page(slug: str) -> str:
    return f"{slug}/"


def attachment(file: str) -> str:
    """Return the address of a file that the owner links to. `file` starts at the site's folder."""
    return ATTACHMENTS + (file.removeprefix("content/") if file.startswith("content/") else f"site/{file}")


def feed(of: str = HOME) -> str:
    return f"{of}feed.xml"


def page_of(first_page: str, number: int) -> str:
    """Return a page of a long list."""
    return first_page if number == 1 else f"{first_page}page/{number}/"


def sitemap_part(number: int) -> str:
    return f"sitemap-{number}.xml"


def file_of(path: str) -> str:
    """Return the file that a host sends for an address."""
    return f"{path}index.html" if path == HOME or path.endswith("/") else path


def root_from(path: str) -> str:
    """Return the way from a page up to the site's root."""
    return "../" * path.count("/") or "./"

"""Every address in a site, relative to its root. Templates know this module as `urls`."""

from site_builder.model.dump import Dump

HOME = ""
PAPERS = "papers/"
TOPICS = "topics/"
ARCHIVE = "archive/"
SEARCH = "search/"
READING_LIST = "list/"
MAP = "map/"
MAP_DATA = f"{MAP}points.json"
SEARCH_INDEX = f"{SEARCH}index.json"
SEARCH_DATA = f"{SEARCH}data/"
NOT_FOUND = "404.html"
SITEMAP = "sitemap.xml"


def paper(slug: str) -> str:
    return f"{PAPERS}{slug}/"


def topic(slug: str) -> str:
    return f"{TOPICS}{slug}/"


def dump(dump: Dump) -> str:
    return f"{ARCHIVE}{dump.slug}/"


def plain_page(slug: str) -> str:
    return f"{slug}/"


def feed(of: str = HOME) -> str:
    return f"{of}feed.xml"


def page_of(first_page: str, number: int) -> str:
    """A page of a long list."""
    return first_page if number == 1 else f"{first_page}page/{number}/"


def sitemap_part(number: int) -> str:
    return f"sitemap-{number}.xml"


def file_of(path: str) -> str:
    """The file that a host sends for an address."""
    return f"{path}index.html" if path == HOME or path.endswith("/") else path


def root_from(path: str) -> str:
    """The way from a page up to the site's root."""
    return "../" * path.count("/") or "./"

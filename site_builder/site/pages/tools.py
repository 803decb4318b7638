"""The pages that a script fills: the search, the reading list and the map."""

from collections.abc import Iterator

from site_builder.analyse.digest import Digest
from site_builder.model import urls
from site_builder.model.page import Page
from site_builder.site.field_map import MOST_POINTS


def pages(digest: Digest) -> Iterator[Page]:
    total, gettext = len(digest.papers), digest.language.gettext
    yield Page(urls.SEARCH, "search.html", gettext("Search"), context={"total": total})
    yield Page(urls.READING_LIST, "list.html", gettext("My list"))
    yield Page(urls.MAP, "map.html", gettext("Map"), context={"total": total, "drawn": min(total, MOST_POINTS)})

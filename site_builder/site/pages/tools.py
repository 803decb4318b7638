"""The pages that a script fills: the search, the reading list, the map and the recommendations."""

from collections.abc import Iterator

from site_builder.analyse.contents import Contents
from site_builder.analyse.digest import Digest
from site_builder.model import urls
from site_builder.model.page import Page
from site_builder.site.map_data import MOST_POINTS
from site_builder.site.search.tastes import RANKED_PAPERS


def pages(digest: Digest) -> Iterator[Page]:
    total, gettext = len(digest.papers), digest.language.gettext
    yield Page(urls.SEARCH, "search.html", gettext("Search"), context={"total": total})
    yield Page(urls.READING_LIST, "list.html", gettext("My list"))
    yield Page(urls.MAP, "map.html", gettext("Map"), context={"total": total, "drawn": min(total, MOST_POINTS)})
    yield _for_you(digest)


def _for_you(digest: Digest) -> Page:
    contents = Contents(digest)
    topics = [
        (topic.slug, contents.distinct_name(topic.slug)) for topic in contents.below("") if digest.members[topic.slug]
    ]
    context = {"topics": topics, "ranked": RANKED_PAPERS if len(digest.papers) > RANKED_PAPERS else None}
    title = digest.language.gettext("For you")
    return Page(urls.FOR_YOU, "for_you.html", title, context=context, in_sitemap=False, gives_way=True)

"""`for-you/`, which a script fills with the papers that are most like a reader's stars."""

from collections.abc import Iterator

from site_builder.analyse.digest import Digest
from site_builder.model import urls
from site_builder.model.page import Page
from site_builder.site.search.tastes import RANKED_PAPERS


def pages(digest: Digest) -> Iterator[Page]:
    topics = [(topic.slug, topic.name) for topic in digest.topics if digest.members[topic.slug]]
    context = {"topics": topics, "ranked": RANKED_PAPERS if len(digest.papers) > RANKED_PAPERS else None}
    title = digest.language.gettext("For you")
    yield Page(urls.FOR_YOU, "for_you.html", title, context=context, in_sitemap=False, gives_way=True)

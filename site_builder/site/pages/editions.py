"""Each edition's page, the list of them, and their feed."""

from collections.abc import Iterator

from site_builder.analyse.digest import Digest
from site_builder.model import urls
from site_builder.model.page import Page
from site_builder.site.pages.feeds import NEVER_UPDATED, first_recent_day
from site_builder.site.paging import paged
from site_builder.view.edition import for_mail, for_page, teaser
from site_builder.view.templates import Link

_EDITIONS_IN_FEED = 20  # And any more that are recent.


def pages(digest: Digest) -> Iterator[Page]:
    name = digest.language.gettext("Editions")
    teasers = [teaser(digest, edition) for edition in digest.editions]
    for pager, on_page in paged(urls.EDITIONS, teasers, digest.settings.page_size):
        context: dict[str, object] = {"editions": on_page, "pager": pager}
        yield Page(pager.own_path, "editions.html", pager.title(name, digest.language), context=context, gives_way=True)

    links = {at: Link(one.title, one.path) for at, one in enumerate(teasers)}
    for at, (edition, short) in enumerate(zip(digest.editions, teasers, strict=True)):
        later, earlier = links.get(at - 1), links.get(at + 1)
        context = {"edition": for_page(digest, edition), "earlier": earlier, "later": later}
        yield Page(short.path, "edition.html", short.title, short.summary, context, edition.papers, origin=edition.file)

    if base_url := digest.settings.base_url:
        entries = [
            (digest.feed_id.of_edition(edition.name, base_url), for_mail(digest, edition))
            for at, edition in enumerate(digest.editions)
            if at < _EDITIONS_IN_FEED or edition.date >= first_recent_day(digest.editions[0].date)
        ]
        updated = entries[0][1].time if entries else NEVER_UPDATED
        feed = {"id": digest.feed_id.of_feed(urls.EDITIONS, base_url), "path": urls.EDITIONS, "updated": updated}
        title = f"{name} · {digest.settings.title}"
        context = {"feed": feed, "entries": entries}
        yield Page(urls.feed(urls.EDITIONS), "editions.xml", title, context=context, in_sitemap=False, gives_way=True)

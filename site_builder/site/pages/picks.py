"""The papers that the owner has picked, the latest first."""

from collections.abc import Iterator

from site_builder.analyse.digest import Digest
from site_builder.model import urls
from site_builder.model.page import Page
from site_builder.site.paging import paged


def pages(digest: Digest) -> Iterator[Page]:
    for pager, papers in paged(urls.PICKS, digest.picks, digest.settings.page_size):
        context = {"papers": papers, "pager": pager, "total": len(digest.picks)}
        title = pager.title(digest.language.gettext("Picks"), digest.language)
        yield Page(pager.own_path, "picks.html", title, context=context, cards=papers, gives_way=True)

"""Where a text is shown. Its links must work from there, which need not be the page that it was written for."""

from collections.abc import Sequence
from typing import TYPE_CHECKING
from urllib.parse import urljoin

from site_builder.model import urls
from site_builder.model.links import OwnLink
from site_builder.model.paper import Paper
from site_builder.store.writing.own_links import target_of

if TYPE_CHECKING:
    from markdown_it.token import Token


class Place:
    """`root` is the way to the site's root, or the site's whole address. `page` is the text's own page."""

    def __init__(self, root: str, page: str, links: Sequence[OwnLink], *, is_own_page: bool = False) -> None:
        self._root, self._page, self.is_own_page = root, page, is_own_page
        self._links = {link.target: link for link in links}

    @property
    def is_simple(self) -> bool:
        """Whether this is a mail or a feed, where MathML, forms and anchors do not survive."""
        return "://" in self._root

    def address(self, link: "Token") -> str | None:
        """Return where a link or an image leads, or None if it leads nowhere."""
        target = target_of(link)
        if target is not None:
            return self.address_of(target)
        url = str(link.attrGet("src") or link.attrGet("href"))
        return f"https:{url}" if url.startswith("//") and self.is_simple else url

    def address_of(self, target: str) -> str | None:
        address = self._links[target].address if target in self._links else None
        return None if address is None else self._from_here(address)

    def title_of(self, target: str) -> str:
        return self._links[target].title if target in self._links else ""

    def anchor(self, name: str) -> str:
        return self._from_here(f"{self._page}#{name}")

    def _from_here(self, address: str) -> str:
        if self.is_own_page and address.startswith(f"{self._page}#"):
            return address.removeprefix(self._page)
        if self.is_simple and address.startswith("../"):
            return urljoin(self._root, address)
        return self._root + address


def place_of_note(paper: Paper, root: str) -> Place:
    """Return the place of a paper's note that is shown elsewhere than on the paper's own page."""
    return Place(root, urls.paper(paper.slug), paper.own_links)

"""A long list, cut into pages."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeVar

from site_builder.model import urls
from site_builder.runtime.batches import batches
from site_builder.store.language import Language

T = TypeVar("T")


class Pager(NamedTuple):
    """One page's place among the others."""

    number: int
    total: int
    first_page: str

    def path(self, number: int) -> str:
        return urls.page_of(self.first_page, number)

    @property
    def own_path(self) -> str:
        return self.path(self.number)

    def title(self, of_list: str, language: Language) -> str:
        if self.number == 1:
            return of_list
        return language.gettext("%(title)s, page %(page)s", title=of_list, page=self.number)

    @property
    def nearby(self) -> list[int | None]:
        """The pages to link to; None stands for a gap."""
        links: list[int | None] = []
        last = 0
        for number in sorted({1, self.number - 1, self.number, self.number + 1, self.total}):
            if 1 <= number <= self.total:
                links += [number] if number == last + 1 else [None, number]
                last = number
        return links


def paged(first_page: str, items: Sequence[T], size: int) -> Iterator[tuple[Pager, Sequence[T]]]:
    """Each page with its items. An empty list has one page."""
    parts = batches(items, size) or [[]]
    for number, part in enumerate(parts, 1):
        yield Pager(number, len(parts), first_page), part

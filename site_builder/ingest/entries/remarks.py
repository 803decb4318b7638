"""What a record says on the side. It may name the paper's identifiers and its code."""

import re
from typing import Any, NamedTuple, Self

from site_builder.ingest.entries.values import Mend, labels_of, texts_of
from site_builder.text import links
from site_builder.text.repair import repair

_ONLY_A_LINK = re.compile(r"(?:(?:Code|Project)[\w :]{0,30})?https?://\S+", re.I)


class Remarks(NamedTuple):
    of_source: tuple[str, ...]  # Such as arXiv's comments. They are public, and are not kept.
    notes: tuple[str, ...]  # A person's. They are private, and are kept as `source_notes`.

    @classmethod
    def of(cls, fields: dict[str, Any], mend: Mend) -> Self:
        of_source = tuple(map(repair, texts_of(fields.get("remarks", ()), "remarks")))
        return cls(of_source, labels_of(fields.get("source_notes"), "source_notes", separators="", mend=mend))

    def urls_with(self, abstract: str) -> list[str]:
        """Those of the abstract, and those of code or a project here. A note gives one only if it says nothing else."""
        public = " ".join((*self.of_source, *filter(_ONLY_A_LINK.fullmatch, self.notes)))
        return links.find_urls(abstract) + [url for url in links.find_urls(public) if _is_project(url)]


def _is_project(url: str) -> bool:
    return links.is_code(url) or ".github.io" in url

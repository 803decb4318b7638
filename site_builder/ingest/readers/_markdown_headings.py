"""What the headings above an item of a Markdown list say about it: whether it is a paper, and of which year."""

import re
from typing import Any

from site_builder.ingest.readers._citation import YEAR
from site_builder.ingest.readers.base import any_of
from site_builder.text import ids

_NOT_PAPERS_WORD = any_of(
    "contents?|toc|legends?|conventions?|criteria",
    "tutorials?|courses?|lectures?|talks|slides|blogs?|posts|projects?|podcasts|workshops|^books",
    "contributors?|contribution|license|citation|acknowledge?ments?",
    "repos?|repositor(?:y|ies)|lists|news|updates",
)
_NOT_PAPERS = re.compile(any_of(rf"\b{_NOT_PAPERS_WORD}$", "^(?:how to )?contribut", "^star history"))
_TOOLS_WORD = any_of("tools|toolkits|toolboxes|libraries|frameworks|software|resources|implementations|^videos?")
_MOSTLY_NOT_PAPERS = re.compile(rf"\b{_TOOLS_WORD}$")


class Headings:
    """The headings under which the reader now stands, the outermost first."""

    def __init__(self) -> None:
        self._by_level: dict[int, str] = {}

    def enter(self, level: int, heading: str) -> None:
        # A table of contents has no subsections, whatever the levels of the headings say.
        self._by_level = {
            above: name for above, name in self._by_level.items() if above < level and "content" not in name.lower()
        }
        self._by_level[level] = heading

    def allow(self, fields: dict[str, Any]) -> bool:
        """Whether an item counts as a paper here."""
        return all(_allows(heading, fields) for heading in self._by_level.values())

    def dated(self, fields: dict[str, Any]) -> dict[str, Any]:
        """With the year of the nearest heading that is one, if the item gives no date itself."""
        years = [name for name in self._by_level.values() if re.fullmatch(YEAR, name)]
        if years and "date" not in fields and "year" not in fields:
            return fields | {"year": years[-1]}
        return fields


def _allows(heading: str, fields: dict[str, Any]) -> bool:
    subjects = _subjects(heading)
    if not subjects or any(map(_may_be_papers, subjects)):
        return True
    if subjects == ["tutorial"]:  # A conference's tutorial is a publication: it is cited with its authors and date.
        return "date" in fields and str(fields.get("authors", "")).count(",") >= 2
    return bool(_MOSTLY_NOT_PAPERS.search(subjects[-1])) and any(map(_has_identifier, fields.get("links", [])))


def _subjects(heading: str) -> list[str]:
    """Of "Blogs & Online Courses (2024)" they are "blogs" and "online courses"."""
    without_remark = re.sub(r"\(.*", "", heading.lower())
    subjects = [" ".join(re.findall("[a-z]+", part)) for part in re.split(r"[/&,]| and ", without_remark)]
    return [subject for subject in subjects if subject]


def _may_be_papers(subject: str) -> bool:
    return not _NOT_PAPERS.search(subject) and not _MOSTLY_NOT_PAPERS.search(subject)


def _has_identifier(url: str) -> bool:
    arxiv, _ = ids.arxiv_in(url)
    return bool(arxiv) or "doi.org/" in url

"""What a section of a Markdown list holds, to judge by its heading: papers, or courses, tools and the like."""

import re
from enum import IntEnum
from functools import lru_cache

from site_builder.ingest.readers.base import any_of


class Contents(IntEnum):
    """The higher, the more an item must show to count as a paper."""

    PAPERS = 0
    EITHER = 1  # "Training tools" are programs, but "Stone tools" is a subject.
    OTHER_THINGS = 2  # "Blogs", "Online courses", "License"


_OTHER_THING = any_of(
    "tutorials?|courses?|lectures?|talks|slides|blogs?|posts|projects?|podcasts|workshops",
    "repos?|repositor(?:y|ies)|lists",
    "toc|legends?|conventions?|criteria|contributors?|contribut(?:e|ing|ions?)|license|acknowledge?ments?",
)
_ABOUT_THE_LIST = any_of("contents?|news|updates|citations?|star history")  # But "Fake News" is a subject.
_TOOLS = any_of("tools|toolkits|toolboxes|libraries|frameworks|software|resources|implementations|^videos?")
_FILLER = any_of(
    "the|of|to|how|this|what|s|table|paper|list|project|awesome|inclusion",
    "other|more|related|useful|latest|recent|online|video|blog|open source",
)
_ONLY_OTHER_THINGS = re.compile(rf"(?:{_FILLER} )*(?:{_OTHER_THING}|{_ABOUT_THE_LIST})|(?:how to )?contributing to .*")
_ENDS_IN_OTHER_THINGS = re.compile(rf"\b(?:{_OTHER_THING}|{_TOOLS})$")


@lru_cache(maxsize=64)
def contents_under(heading: str) -> Contents:
    """Of a heading with several parts, such as "Surveys & Blogs", the one that is most like papers counts."""
    without_remark = heading.lower().partition("(")[0]
    parts = (" ".join(re.findall(r"[^\W\d]+", part)) for part in re.split(r"[/&,]| and ", without_remark))
    return min(map(_contents_of_part, filter(None, parts)), default=Contents.PAPERS)


def _contents_of_part(words: str) -> Contents:
    if _ONLY_OTHER_THINGS.fullmatch(words):
        return Contents.OTHER_THINGS
    return Contents.EITHER if _ENDS_IN_OTHER_THINGS.search(words) else Contents.PAPERS

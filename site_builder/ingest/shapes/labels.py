"""What a slot's label says of its field. The usual names of each field are in its row of the field table."""

import re
from functools import lru_cache
from typing import NamedTuple

from site_builder.ingest.formats._shared.columns import bare, meaning

NONE = "none"  # The field of what is not kept.
REFERENCE = "reference"  # The field of a slot that holds a whole reference.
NOTES = "source_notes"


# What hand-made lists say besides. The values must bear these out, since "Source" and "Name" may be anything.
_ALSO_CALLED = {
    "short_title": "shorttitle shortname acronym abbreviation abbr method methodname model modelname alias 简称",
    "summary": "tldr onelinesummary onesentencesummary highlight takeaway 一句话总结",
    "authors": "writtenby by people 著者",
    "venue": "source conf pub where publishedat presentedat acceptedby 会议 期刊 来源 发表",
    "date": "time when 时间 发表时间 发布时间 发表日期 发布日期",
    "organization": "affiliations institutions institute 机构 单位",
    "keywords": "关键词 关键字",
    "code": "sourcecode 代码",
    NOTES: "remark remarks mynotes thoughts 备注 笔记",
    REFERENCE: "reference citation cite",
}
_FIELD_OF = {label: field for field, labels in _ALSO_CALLED.items() for label in labels.split()}
_TELLING_WORDS = {  # In a label that is more than a field's name: "Title & Authors", "Conf./Journal".
    "links": re.compile(r"\b(?:links?|urls?)$|链接|地址"),
    "title": re.compile(r"\btitle\b|标题|题目"),
    "authors": re.compile(r"\bauthors?(?: s)?$|作者"),
    "venue": re.compile(r"\b(?:venue|journal|conf|conference)(?: ?(?:details|info|long|full))?$"),
    "date": re.compile(r"^pub\w* (?:date|time)|^date pub"),
    "year": re.compile(r"^preprint year$"),
    "abstract": re.compile(r"\babstract$|摘要"),
}
_LOOSE_RANK = 100


class Label(NamedTuple):
    field: str
    rank: int  # Of two slots for one field, that of the lower rank fills it.

    @property
    def is_loose(self) -> bool:
        """Whether only one word of the label tells the field."""
        return self.rank > _LOOSE_RANK


@lru_cache(maxsize=4096)
def label_of(name: str) -> Label | None:
    """Of a path such as "content.title", the last part counts."""
    for label in (name, name.rpartition(".")[2]):
        if found := meaning(label):
            return Label(*found)
        if field := _FIELD_OF.get(bare(label)):
            return Label(field, _LOOSE_RANK)
    words = " ".join(re.findall(r"[^\W_]+", name[:100].lower()))
    return next((Label(field, _LOOSE_RANK + 1) for field, word in _TELLING_WORDS.items() if word.search(words)), None)


def field_of(name: str) -> str:
    found = label_of(name) if name else None
    return found.field if found else ""


def own_key(name: str) -> str:
    """Return the key under which a slot without a field is kept: "Reading time" is `reading_time`."""
    return "_".join(re.findall(r"[^\W_]+", name[:100].lower()))

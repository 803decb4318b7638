"""Tell which reference manager wrote a file, since some put their user's tags among the authors' keywords."""

import re
from collections.abc import Mapping, Sequence

from site_builder.model.private_values import is_zoteros_key
from site_builder.text.patterns import any_of

_FILE_OF_ZOTERO = r"zotero[/\\]{1,2}storage|\bfiles/\d+/"
_MIXING_BIBTEX = re.compile(
    any_of(
        _FILE_OF_ZOTERO,
        r"^\s{0,20}file\s{0,20}=.{0,1000}:(?:application/pdf|text/html)",  # Zotero ends a file with its media type.
        r"^\t(?:urldate|shorttitle) = \{",  # Zotero indents with a tab.
        r"^%.{0,200}(?:Better ?BibTeX|Zotero|BibDesk|Paperpile)",
        r"^\s{0,20}(?:date-added|bdsk-\w+-\d)\s{0,20}=",  # BibDesk
        r"=\s{0,20}.All Papers/",  # Paperpile
    ),
    re.IGNORECASE | re.MULTILINE,
)
_MIXING_RIS = re.compile(
    any_of(
        _FILE_OF_ZOTERO,
        r"^Y2  - \d{4}/\d\d/\d\d/\d\d:",  # Zotero gives the time of access.
        r"^DA  - \d{4}/(?:\d\d)?//",
        r"^N1  - <(?:p|div|h\d)\b",
        r"^DP  - (?!.{0,40}(?:Ovid|EBSCO|ProQuest|NLM))\S",  # Where Zotero found it. Those four name themselves.
        r"^L1  - (?:file:|/|[A-Z]:\\)",  # Mendeley's file on the user's disk.
    ),
    re.IGNORECASE | re.MULTILINE,
)
_MIXING_ENDNOTE = re.compile(
    r"<source-app[^<>]{0,200}(?:Zotero|Mendeley)|<database[^<>]{0,200}My ?(?:Library|Collection)\.enl"
)
_ZOTERO_ID = re.compile(r"https?://zotero\.org/.*|\d+/[A-Z0-9]{8}")
_JABREF_MARK = re.compile(r"prio[1-3]|rank[1-5]|read|skimmed|printed|relevant|qualityAssured")
_JABREF_KEYWORD_GROUP = re.compile(r"(?m)^\d+ KeywordGroup:[^;\n]*+;\d\\;keywords\\;([^;\\\n]++)")


def bibtex_mixes_tags(text: str, cite_keys: Sequence[str]) -> bool:
    return 2 * sum(map(is_zoteros_key, cite_keys)) > len(cite_keys) or bool(_MIXING_BIBTEX.search(text))


def ris_mixes_tags(text: str) -> bool:
    return bool(_MIXING_RIS.search(text))


def endnote_xml_mixes_tags(text: str) -> bool:
    return bool(_MIXING_ENDNOTE.search(text, 0, 10_000))


def csl_mixes_tags(item: Mapping[str, object]) -> bool:
    id = str(item.get("id"))
    return bool(_ZOTERO_ID.fullmatch(id)) or is_zoteros_key(id)


def jabref_keyword_groups(text: str) -> frozenset[str]:
    """Return the keywords by which JabRef's user has put entries into groups."""
    return frozenset(_JABREF_KEYWORD_GROUP.findall(text))


def jabref_marks(keywords: str, of_groups: frozenset[str]) -> list[str]:
    """Return the keywords that say what JabRef's user thinks of a paper, or in which group it is."""
    words = map(str.strip, re.split("[,;]", keywords))
    return [word for word in words if word in of_groups or _JABREF_MARK.fullmatch(word)]

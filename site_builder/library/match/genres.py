"""Tell from an entry's own words whether it is a notice about another paper, a yearly report or a book's blurb."""

import re

_QUOTE = r"""[ ]?[:"“'‘«]"""
_APART = r"(?:[:.?(\[–—]|[ ]-|--)[ ]?"  # What sets a last word off from the title before it.
_AUTHORS = r"(?:(?:the[ ])?authors?['’]?s?['’]?[ ])?"
# A correction may differ from its paper's title only by citing it, in brackets.
_CITED_BY_WEB_OF_SCIENCE = r"vol\.?[ ]\d+,[ ]pg\.?[ ]\w+,[ ]\d{4}"  # vol 14, pg 703, 2005
_CITED_BY_SCOPUS = r"(?<=\()[^()]{3,100}\([^()]{,20}\d{4}\)[ ]\d[^()]{,12}\([^()]{1,20}\)"  # Gut (2005) 14 (703-712)
# For each kind of notice: how its title starts, and how it ends. Words that also start ordinary titles, as in
# "Response to Treatment" and "Correction of Myopia", need a colon or a quotation after them.
_NOTICES = {
    "retraction": (
        rf"retraction(?:[ ]not(?:e|ice)|(?:[ ](?:of|to|for))?{_QUOTE})|notice[ ]of[ ]retraction"
        r"|(?:editorial[ ])?expression[ ]of[ ]concern",
        r"retraction(?:[ ]of[ ]vol\b.{,40})?",
    ),
    "erratum": (
        rf"errat(?:um|a)\b|corrigend(?:um|a)|addendum|correction[ ]to\b"
        rf"|(?:author[ ]|publisher[ ])?correction(?:[ ]for)?{_QUOTE}",
        rf"erratum|corrigendum|correction|addendum|{_CITED_BY_WEB_OF_SCIENCE}|{_CITED_BY_SCOPUS}",
    ),
    "reply": (
        rf"{_AUTHORS}(?:(?:in[ ]|a[ ])?(?:reply|rejoinder)\b"
        rf"|(?:in[ ]|a[ ])?response(?:[ ]to)?(?:{_QUOTE}|[ ](?:the[ ])?(?:letter|comment)))",
        rf"{_AUTHORS}(?:in[ ]|a[ ])?(?:reply|response|rejoinder)|a[ ](?:reply|response|rejoinder)[ ]to[ ].{{,60}}",
    ),
    "comment": (
        r"(?:a[ ]|editorial[ ]|invited[ ])?comment(?:s|ary)?(?:[ ]on\b|[ ]to\b|:)|re:"
        rf"|letter[ ](?:to[ ]the[ ]editor|regarding|by)\b|discussion[ ](?:of|on){_QUOTE}",
        r"(?:a[ ])?comment(?:s|ary)?|discussion",
    ),
    "review": (rf"book[ ]reviews?\b|reviewed[ ]works?\b|review[ ]of{_QUOTE}|rezension", r"book[ ]review"),
}
_NOTICE_TITLES = {
    kind: re.compile(rf"^\[?(?:{start})|{_APART}(?:{end})[.)\]]*$", re.IGNORECASE)
    for kind, (start, end) in _NOTICES.items()
}
_STAMP = re.compile(
    r"""^(?:retracted(?:[ ]article|[ ]chapter)?|withdrawn):[ ]  # RETRACTED: The Title
      | ^(?-i:REMOVED|TEMPORARY[ ]REMOVAL):[ ]
      | [ ]\(retracted[ ]article\b.{,60}$                       # The Title (Retracted article. See vol. 5, ...)""",
    re.VERBOSE | re.IGNORECASE,
)
_MENTION = re.compile(r"\.\[\w+ .*")  # The Title.[Erratum appears in ...]
_YEARLY = re.compile(r"\b(?:annual|yearly|year ?book|year in review|jahresbericht|rapport annuel)\b", re.IGNORECASE)
_BLURB = re.compile(
    r"\bth(?:is|ese) (?:[\w-]+ ){,3}?"  # This open access book
    r"(?:(?:hand|text)?book|volume|proceedings|anthology|encyclopa?edia|special issue)\b",
    re.IGNORECASE,
)


def notice_in(title: str) -> str:
    """Return the kind of notice about another paper that has this title, or ""."""
    title = _MENTION.sub("", title)
    return next((kind for kind, pattern in _NOTICE_TITLES.items() if pattern.search(title)), "")


def without_stamp(title: str) -> str:
    """A publisher stamps the title of the retracted paper itself, which stays the paper that it was."""
    return _STAMP.sub("", title)


def corrected_title(title: str) -> str:
    """Return an erratum's title without the words that make it one, which each database writes in its own way."""
    return _NOTICE_TITLES["erratum"].sub("", title) or title


def is_yearly(title: str) -> bool:
    return bool(_YEARLY.search(title))


def is_blurb(abstract: str) -> bool:
    """Whether it describes a whole book or issue."""
    return bool(_BLURB.search(abstract))

"""Folding text and splitting it into words. static/search/words.js does the same; one table tests both."""

import re
import unicodedata

GREEK = dict(
    zip(
        "αβγδεζηθικλμνξοπρσςτυφχψω",
        (
            "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma sigma tau"
            " upsilon phi chi psi omega"
        ).split(),
        strict=True,
    )
)
LETTERS = {"ß": "ss", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "æ": "ae", "œ": "oe", "ı": "i", "ς": "σ"}
IDEOGRAPHS = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"

# British to American. Both the index and the query pass through these, so a word needs no true American form.
SPELLINGS = (
    (r"^(.{2,}[^aeiouvwcr]|.{3,}[aeo]r|.{3,}ic)is(e|es|ed|er|ers|ing|able|ation|ations|ational)$", "$1iz$2"),
    (r"^(.{2,}l)ys(e|ed|er|ers|ing)$", "$1yz$2"),
    (r"^(.{2,}[bdilmnprv])our(s|ed|ing|al|ally|able|ably|ite|ites|ful|less|hood|hoods|ization)?$", "$1or$2"),
    (r"^(.*(?:cent|met|lit|fib|theat|calib))re(s?)$", "$1er$2"),
    (r"^(.*cent)r(ed|ing)$", "$1er$2"),
    (r"^(.*(?:mode|labe|trave|cance|signa|channe|leve|fue|tunne|counse))ll(ed|ing|er|ers)$", "$1l$2"),
    (r"^(.{3,}log)ue(s?)$", "$1$2"),
    (r"^(defen|licen|offen)ce(s?)$", "$1se$2"),
    (r"^(.*program)me(s?)$", "$1$2"),
    (r"^(.*)ae(m|diat|sth|col|tiol|ol)(.*)$", "$1e$2$3"),
    (r"^(f?)oe(dem|sophag|strog|tal|tus)(.*)$", "$1e$2$3"),
    (r"^(gr)ey(s|scale)?$", "$1ay$2"),
    (r"^(art)efact(s?)$", "$1ifact$2"),
    (r"^(sul)ph(.+)$", "$1f$2"),
    (r"^(ag)eing()$", "$1ing$2"),
)

_SPELLINGS = [(re.compile(pattern), replacement.replace("$", "\\")) for pattern, replacement in SPELLINGS]
_BRITISH_SIGN = re.compile("is[eia]|ys|our|[tb]r[ei]|ll[ei]|logue|nce|mme|[ao]e|grey|tef|lph|gei")
_MARKS = re.compile("[\u0300-\u036f]")
_LONE_GREEK = re.compile("(?<![α-ωΑ-Ω])[α-ωΑ-Ω](?![α-ωΑ-Ω])")
_LETTERS = str.maketrans(LETTERS)
_ALNUM = rf"[^\W_{IDEOGRAPHS}]"
_WORD = re.compile(
    rf"(?<!{_ALNUM})[a-zA-Z]/[a-zA-Z](?!{_ALNUM})"
    rf"|{_ALNUM}+(?:(?<=[a-zA-Z])(?:\+\+|[#*+](?!{_ALNUM})))?"
    rf"|(?=\w)[{IDEOGRAPHS}]"
)
_POSSESSIVE = re.compile(r"['’][sS](?![a-zA-Z0-9])")
_LONGEST_WORD = 60


def cased_words(text: str) -> list[str]:
    """The words of a text without accents, in their own letter case, which shows the parts of `ThunderKittens`."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", _MARKS.sub("", unicodedata.normalize("NFKD", text)))
        text = _LONE_GREEK.sub(lambda found: f"-{GREEK.get(found[0].lower(), '')}-", text)
    return [word[:_LONGEST_WORD] for word in _WORD.findall(_POSSESSIVE.sub("", text))]


def lower(word: str) -> str:
    return word.lower() if word.isascii() else word.lower().translate(_LETTERS)


def words(text: str) -> list[str]:
    return [lower(word) for word in cased_words(text)]


def american(word: str) -> str:
    if _BRITISH_SIGN.search(word):
        for pattern, replacement in _SPELLINGS:
            if found := pattern.match(word):
                word = found.expand(replacement)
    return word


def singular(word: str) -> str:
    """Lighter than stemming, which would take `generation` for `general`."""
    if len(word) < 4 or word[-1] != "s" or word.endswith(("ss", "is", "ous")):
        return word
    if word.endswith("ies"):
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("sses", "xes", "shes", "tches", "oaches", "rches")) else word[:-1]


def is_ideograph(word: str) -> bool:
    return len(word) == 1 and ("\u3040" <= word <= "\u9fff" or "\uac00" <= word <= "\ud7af")

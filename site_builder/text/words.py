"""Folding text and splitting it into words. static/search/words.js does the same; one table tests both."""

import re
import unicodedata

LONGEST_WORD = 60

_GREEK_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma sigma tau"
    " upsilon phi chi psi omega"
)
_NAME_OF_GREEK_LETTER = dict(zip("αβγδεζηθικλμνξοπρσςτυφχψω", _GREEK_NAMES.split(), strict=True))
_LONE_GREEK_LETTER = re.compile("(?<![α-ωΑ-Ω])[α-ωΑ-Ω](?![α-ωΑ-Ω])")
_PLAIN_LETTERS = str.maketrans(
    {"ß": "ss", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "æ": "ae", "œ": "oe", "ı": "i", "ς": "σ"}
)
_ACCENT = re.compile("[\u0300-\u036f]")
_POSSESSIVE = re.compile(r"['’][sS](?![a-zA-Z0-9])")

IDEOGRAPHS = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"  # Japanese, Chinese, Korean
_ALNUM = rf"[^\W_{IDEOGRAPHS}]"  # Any other letter or digit.
_SLASHED_PAIR = rf"(?<!{_ALNUM})[a-zA-Z]/[a-zA-Z](?!{_ALNUM})"  # `I/O`
_SYMBOLS = rf"(?:(?<=[a-zA-Z])(?:\+\+|[#*+](?!{_ALNUM})))"  # The ends of `C++`, `C#` and `S*`.
_IDEOGRAPH_WORD = rf"(?=\w)[{IDEOGRAPHS}]"
_WORD = re.compile(f"{_SLASHED_PAIR}|{_ALNUM}+{_SYMBOLS}?|{_IDEOGRAPH_WORD}")

_SHORTEST_PLURAL = 4
_SINGULAR_ENDINGS = ("ss", "is", "ous")
_PLURALS_WITH_ES = ("sses", "xes", "shes", "tches", "oaches", "rches")

# These make British spellings American. Both the index and the query pass through them, so the result need be no word.
# The browser gets them in index.json, so they are written as JavaScript reads them.
SPELLINGS = (
    # optimise
    (r"^(.{2,}[^aeiouvwcr]|.{3,}[aeo]r|.{3,}ic)is(e|es|ed|er|ers|ing|able|ation|ations|ational)$", "$1iz$2"),
    (r"^(.{2,}l)ys(e|ed|er|ers|ing)$", "$1yz$2"),  # analyse
    # behaviour
    (r"^(.{2,}[bdilmnprv])our(s|ed|ing|al|ally|able|ably|ite|ites|ful|less|hood|hoods|ization)?$", "$1or$2"),
    (r"^(.*(?:cent|met|lit|fib|theat|calib))re(s?)$", "$1er$2"),  # centre
    (r"^(.*cent)r(ed|ing)$", "$1er$2"),  # centred
    (r"^(.*(?:mode|labe|trave|cance|signa|channe|leve|fue|tunne|counse))ll(ed|ing|er|ers)$", "$1l$2"),  # modelling
    (r"^(.{3,}log)ue(s?)$", "$1$2"),  # catalogue
    (r"^(defen|licen|offen)ce(s?)$", "$1se$2"),  # defence
    (r"^(.*program)me(s?)$", "$1$2"),  # programme
    (r"^(.*)ae(m|diat|sth|col|tiol|ol)(.*)$", "$1e$2$3"),  # anaemia
    (r"^(f?)oe(dem|sophag|strog|tal|tus)(.*)$", "$1e$2$3"),  # oedema
    (r"^(gr)ey(s|scale)?$", "$1ay$2"),  # grey
    (r"^(art)efact(s?)$", "$1ifact$2"),  # artefact
    (r"^(sul)ph(.+)$", "$1f$2"),  # sulphur
    (r"^(ag)eing()$", "$1ing$2"),  # ageing
)
_SPELLINGS = [(re.compile(pattern), replacement.replace("$", "\\")) for pattern, replacement in SPELLINGS]
# A word that any of the spellings would change has one of these, and most words have none.
_BRITISH_SIGN = re.compile("is[eia]|ys|our|[tb]r[ei]|ll[ei]|logue|nce|mme|[ao]e|grey|tef|lph|gei")


def cased_words(text: str) -> list[str]:
    """Split a text into words without accents. They keep their case, which shows the parts of `ThunderKittens`."""
    if not text.isascii():
        unaccented = _ACCENT.sub("", unicodedata.normalize("NFKD", text))
        text = _LONE_GREEK_LETTER.sub(_greek_name, unicodedata.normalize("NFC", unaccented))
    return [word[:LONGEST_WORD] for word in _WORD.findall(_POSSESSIVE.sub("", text))]


def _greek_name(letter: re.Match[str]) -> str:
    """Spell a letter out between hyphens, which make it a word of its own."""
    return f"-{_NAME_OF_GREEK_LETTER.get(letter[0].lower(), '')}-"


def lower(word: str) -> str:
    return word.lower() if word.isascii() else word.lower().translate(_PLAIN_LETTERS)


def words(text: str) -> list[str]:
    """Split a text into folded words: "Zoë's α-Net" gives `zoe`, `alpha` and `net`."""
    if len(text) <= LONGEST_WORD and text.isascii() and text.replace(" ", "").isalnum():
        return text.lower().split()  # Most names take this short cut.
    return list(map(lower, cased_words(text)))


def american(word: str) -> str:
    if _BRITISH_SIGN.search(word):
        for pattern, replacement in _SPELLINGS:
            if found := pattern.match(word):
                word = found.expand(replacement)
    return word


def singular(word: str) -> str:
    """Remove a plural ending. Stemming would go too far, and take `generation` for `general`."""
    if len(word) < _SHORTEST_PLURAL or word[-1] != "s" or word.endswith(_SINGULAR_ENDINGS):
        return word
    if word.endswith("ies"):
        return word.removesuffix("ies") + "y"
    return word.removesuffix("es" if word.endswith(_PLURALS_WITH_ES) else "s")


def is_ideograph(word: str) -> bool:
    """Whether it is one character of Japanese, Chinese or Korean, each of which counts as a word."""
    return len(word) == 1 and ("\u3040" <= word <= "\u9fff" or "\uac00" <= word <= "\ud7af")

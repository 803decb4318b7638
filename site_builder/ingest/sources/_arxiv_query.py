"""Spells a query out so that arXiv has nothing to guess. It rewrites what is loose, and not always in the same way."""

import re
from dataclasses import dataclass

_BY_ARCHIVE = {
    "astro-ph": "CO EP GA HE IM SR",
    "cond-mat": "dis-nn mes-hall mtrl-sci other quant-gas soft stat-mech str-el supr-con",
    "cs": "AI AR CC CE CG CL CR CV CY DB DC DL DM DS ET FL GL GR GT HC IR IT LG LO MA MM MS NA NE NI OH OS PF PL RO SC"
    " SD SE SI SY",
    "econ": "EM GN TH",
    "eess": "AS IV SP SY",
    "math": "AC AG AP AT CA CO CT CV DG DS FA GM GN GR GT HO IT KT LO MG MP NA NT OA OC PR QA RA RT SG SP ST",
    "nlin": "AO CD CG PS SI",
    "physics": "acc-ph ao-ph app-ph atm-clus atom-ph bio-ph chem-ph class-ph comp-ph data-an ed-ph flu-dyn gen-ph"
    " geo-ph hist-ph ins-det med-ph optics plasm-ph pop-ph soc-ph space-ph",
    "q-bio": "BM CB GN MN NC OT PE QM SC TO",
    "q-fin": "CP EC GN MF PM PR RM ST TR",
    "stat": "AP CO ME ML OT TH",
}
_UNDIVIDED = "gr-qc hep-ex hep-lat hep-ph hep-th math-ph nucl-ex nucl-th quant-ph".split()
_ONCE_UNDIVIDED = ("astro-ph", "cond-mat", "q-bio")  # Their older papers have the archive's bare name.

CATEGORIES = [*(f"{archive}.{name}" for archive, names in _BY_ARCHIVE.items() for name in names.split()), *_UNDIVIDED]
ARCHIVES = list(_BY_ARCHIVE)
_AS_SEARCHED = {name.lower(): name for name in CATEGORIES} | {
    archive: f"{archive}*" if archive in _ONCE_UNDIVIDED else f"{archive}.*" for archive in ARCHIVES
}
_TOKEN = re.compile(
    r"""(?: (?P<field> abs|all|au|cat|co|doi|id|jr|rn|ti|title|submittedDate|lastUpdatedDate ) : \s* )?
        (?P<text> "[^"]*" | \[[^\]]*\] | [()] | [^\s()]+ )""",
    re.VERBOSE,
)
_OPERATORS = ("AND", "OR", "ANDNOT", "NOT")
_CURLY_QUOTES = str.maketrans("“”„", '"""')


def _as_searched(category: str) -> str:
    """`cat:` matches a whole name, letter for letter, so an archive needs a wildcard."""
    return _AS_SEARCHED.get(category.lower(), category)


@dataclass
class _Term:
    field: str  # Empty for a bracket or an operator, and for a word that is sought everywhere.
    words: list[str]

    def __str__(self) -> str:
        start = f"{self.field}:" if self.field else ""
        joined = (" OR " if self.field == "cat" else " AND ").join(start + word for word in self.words)
        return f"({joined})" if len(self.words) > 1 else joined

    @property
    def is_syntax(self) -> bool:
        return not self.field and self.words[0] in ("(", ")", *_OPERATORS)


def spelt_out(query: str) -> str:
    """An archive's name means all its categories, `au:del_maestro` one name, and words in a row all of them."""
    parts: list[str] = []
    before = _Term("", ["("])
    for term in _terms(query):
        is_beside_a_bracket = before.words == [")"] or term.words == ["("]
        follows_a_term = not before.is_syntax or before.words == [")"]
        is_a_term = not term.is_syntax or term.words == ["("]
        is_beside_a_category = (before.field == "cat") != (term.field == "cat")
        if follows_a_term and is_a_term and (is_beside_a_bracket or is_beside_a_category):
            parts.append("AND")  # Without it, all of a category would come.
        parts.append(str(term))
        before = term
    return "".join(
        part if not at or part == ")" or parts[at - 1] == "(" else f" {part}" for at, part in enumerate(parts)
    )


def categories_in(query: str) -> list[str]:
    return list(dict.fromkeys(word for term in _terms(query) if term.field == "cat" for word in term.words))


def _terms(query: str) -> list[_Term]:
    terms: list[_Term] = []
    fields_of_brackets = [""]  # In `ti:(a b)`, which means either word, each takes the field before the bracket.
    for token in _TOKEN.finditer(query.translate(_CURLY_QUOTES)):
        field, text, around = token["field"] or "", token["text"], fields_of_brackets[-1]
        if text == "(":
            fields_of_brackets.append(field or around)
        elif text == ")" and len(fields_of_brackets) > 1:
            fields_of_brackets.pop()
        if text in ("(", ")") or (not field and text in (*_OPERATORS, "and", "or")):
            terms.append(_Term("", [text.upper()]))
            continue
        is_bare = not field and not around
        field = field or around or ("cat" if "." in text and _as_searched(text) in CATEGORIES else "")
        last = terms[-1] if terms and not terms[-1].is_syntax else None
        if is_bare and last and (last.field == "cat") == (field == "cat"):
            last.words.append(_word(last.field, text))
        else:
            terms.append(_Term(field, [_word(field, text)]))
    return terms


def _word(field: str, text: str) -> str:
    if field == "cat":
        return _as_searched(text.strip('",'))
    if field == "au" and "_" in text:
        return '"' + text.strip('"').replace("_", " ") + '"'
    return text

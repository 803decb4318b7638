"""Databases write texts such as "n/a" or "No abstract available" where a value is missing."""

import re
from typing import Any

_LONGEST = 600
_END_OF_SENTENCE = re.compile(r"[.;!](?:\s+|$)")
_BRACKETS = re.compile(r"[\[\]()<>*_]")
_NOTICE = re.compile(
    r"""(?:sorry,?[ ]|unfortunately,?[ ])?
    (?: (?:there[ ]is[ ])? no[ ](?:english[ ])?(?:abstract|summary|description)s?
          (?:[ ](?:is|was|are|has[ ]been))? (?:[ ]currently)?
          (?:[ ](?:available|provided|given|found|supplied|required|received)\b.* | [ ]for[ ]this\b.*)?
      | (?:an[ ]|the[ ])? (?:abstract|summary) (?:[ ]for[ ]this[ ]\w+)? :? (?:[ ]is|[ ]was)? (?:[ ]currently)?
          [ ](?:not[ ](?:available|provided|supplied|applicable|required|found)|unavailable|missing)
          (?:,?[ ](?:for|from|in|at|please)\b.*)?
      | (?:this|the)[ ]\w+[ ](?:does[ ]not[ ](?:have|contain|include)[ ]an|has[ ]no)[ ]abstract
      | without[ ]abstract | abstract | n/a | none | null | not[ ](?:available|applicable) | unavailable
      | (?:click[ ]to[ ](?:in|de)crease[ ]image[ ]size[ ]?)+
      | kein(?:e|[ ]abstract)(?:[ ]zusammenfassung)?[ ](?:verfügbar|vorhanden) | ohne[ ]zusammenfassung
      | (?:pas[ ]de|aucun|sans)[ ]résumé(?:[ ]disponible)? | résumé[ ]non[ ]disponible
      | (?:sin[ ]resumen|sem[ ]resumo) | resum(?:en|o)[ ](?:no|não)[ ]dispon[ií][bv](?:le|el)
      | 暂?无摘要。?
    )""",
    re.VERBOSE,
)
_ADVICE = re.compile(r"\b(?:please|pdf|full[ -]text|access|publisher|preview|first page|subscri|copyright|rights)|©")
_BLANKS = {
    *("", "-", "–", "—", "n/a", "na", "#n/a", "null", "none", "nan", "unknown", "...", "['n/a']"),
    *("[no abstract available]", "[no author name available]"),
}


def is_placeholder(abstract: str) -> bool:
    """Whether it says only that there is no abstract, and perhaps where to read the paper instead."""
    if not abstract or len(abstract) > _LONGEST:
        return False
    notice, *rest = _END_OF_SENTENCE.split(_BRACKETS.sub("", abstract).strip().lower())
    return bool(_NOTICE.fullmatch(notice)) and all(_ADVICE.search(sentence) for sentence in rest if sentence)


def without_placeholder(abstract: str) -> str:
    return "" if is_placeholder(abstract) else abstract


def is_blank(value: object) -> bool:
    if isinstance(value, str):
        return len(value) < 40 and value.strip().lower() in _BLANKS  # The length spares lowering each abstract.
    return value is None or value == [] or value == {}


def known(fields: dict[str, Any]) -> dict[str, Any]:
    """Return the fields that are not blank."""
    return {name: value for name, value in fields.items() if not is_blank(value)}

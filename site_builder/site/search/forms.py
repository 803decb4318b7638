"""The forms in which each term is written: `univers` as "universal" and as "university"."""

from typing import NamedTuple

import numpy as np

from site_builder.analyse.arrays import Longs
from site_builder.analyse.corpus import Corpus
from site_builder.analyse.stems import exact_form

MOST_FORMS = 28  # As many bits as a varint holds. Any further forms of a term count as its last.


class Forms(NamedTuple):
    of_term: dict[str, list[str]]  # In alphabetical order. A term that is only written as itself is left out.
    number_of_word: list[Longs]  # For each batch, the position in such a list of each of its `words`.


def forms(corpus: Corpus) -> Forms:
    form_of = {word: exact_form(word) for word, stem in corpus.stem_of.items() if word != stem}
    found: dict[str, set[str]] = {}
    for word, form in form_of.items():
        found.setdefault(corpus.stem_of[word], set()).add(form)
    for term, own in found.items():
        if corpus.stem_of.get(term) == term:
            form_of[term] = exact_form(term)
            own.add(form_of[term])
    of_term = {term: sorted(own) for term, own in found.items()}
    number = {word: min(of_term[corpus.stem_of[word]].index(form), MOST_FORMS - 1) for word, form in form_of.items()}
    return Forms(
        of_term, [np.array([number.get(word, 0) for word in batch.words], np.int64) for batch in corpus.batches]
    )

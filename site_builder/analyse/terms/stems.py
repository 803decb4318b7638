"""A stem makes `pruned` and `pruning` one term. A stop word says nothing about a paper.

static/search/stems.js does the same; one list of words tests both.
"""

import re
from functools import lru_cache

from lunr.stemmer import PorterStemmer
from lunr.stop_word_filter import WORDS

from site_builder.text.words import american, singular

STOP_WORDS = frozenset(WORDS) | {"s", "t", "via", "such", "been", "being", "each", "those", "through", "between"}
_IRREGULAR = (
    "alias:aliases analysis:analyses apparatus:apparatuses atlas:atlases axis:axes bias:biases branch:branches "
    "bus:buses campus:campuses canvas:canvases child:children cookie:cookies corpus:corpora crisis:crises "
    "criterion:criteria diagnosis:diagnoses echo:echoes fetus:fetuses fungus:fungi gas:gases hypothesis:hypotheses "
    "index:indices lens:lenses locus:loci man:men matrix:matrices metastasis:metastases mouse:mice movie:movies "
    "news:news nucleus:nuclei phenomenon:phenomena prosthesis:prostheses spectrum:spectra status:statuses "
    "stimulus:stimuli thesis:theses tooth:teeth vertex:vertices virus:viruses woman:women"
)
IRREGULAR_PLURALS = [pair.split(":") for pair in _IRREGULAR.split()]  # `singular` would get these wrong.
_SINGULAR_OF = {word: pair[0] for pair in IRREGULAR_PLURALS for word in pair}
# "Economics" and "dynamics" are no plurals, unlike these.
_PLURAL_IN_ICS = re.compile(
    "(?:^(?:top|metr|rubr|fabr|crit|clin|log|tact|mosa|rel|lyr|com|class|epidem|pandem|academ|ceram|harmon)"
    "|heurist|characterist|biot|plast|therapeut|diagnost|psychot|anesthet|analges)ics$"
)
CACHED_WORDS = 2**15
_LAST_LETTERS_OF_SUFFIXES = "sdgylirnmetcu"  # The stemmer is slow, and changes no word that ends otherwise.
_stemmer = PorterStemmer()


@lru_cache(maxsize=CACHED_WORDS)
def exact_form(word: str) -> str:
    """Return the word as quotes mean it: American and singular, unless that makes or unmakes a stop word."""
    form = american(word)
    if not form.endswith("ics") or _PLURAL_IN_ICS.search(form):
        form = _SINGULAR_OF.get(word) or singular(form)
    return word if word in STOP_WORDS or form in STOP_WORDS else form


@lru_cache(maxsize=CACHED_WORDS)
def stem(word: str) -> str:
    """Return lunr's stem of the exact form. A stop word is its own stem, so that `is` does not become `i`."""
    word = exact_form(word)
    if word in STOP_WORDS or not word.isascii() or not word.isalpha() or word[-1] not in _LAST_LETTERS_OF_SUFFIXES:
        return word
    stemmed = str(_stemmer.stem(word))
    return word if stemmed in STOP_WORDS else stemmed

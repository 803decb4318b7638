"""Whether two records are one paper: a sum of named pieces of evidence, so that every verdict can be explained."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rapidfuzz import fuzz
from rapidfuzz.distance import OSA, Indel

from site_builder.ingest.match.profile import SMALL_WORDS, Profile
from site_builder.text.words import singular

SAME_FROM = 4.0
DOUBTFUL_FROM = 1.5
_CONTRADICTS = -2.0
_LONG_TITLE = 5

_GENERIC = frozenset(
    (
        "editorial editor editors note notes introduction preface foreword letter letters message chair chairs"
        " book review reviews index author authors front back matter cover contents table guest keynote address"
        " panel abstract abstracts erratum errata correction corrigendum reply response comment comments"
        " commentary discussion conclusion conclusions news obituary proceedings special issue section untitled"
        " welcome announcement announcements program committee title page acknowledgments references appendix"
        " column report call papers this article summary overview brief highlights"
    ).split()
)
# Words that make another paper of an otherwise equal title.
_MARKER = re.compile(
    r"not?|non|without|never|t|cannot|i|vi{0,3}|errat(?:um|a)|corrigendum"
    r"|correction|retraction|reply|response|comments?|revisited|addendum|supplement\w*|.*[\d+#*].*"
)
_VENUE_FILLER = frozenset(
    ("proceedings proc conference conf international int intl annual journal j acm ieee symposium").split()
)


class Evidence(NamedTuple):
    name: str
    weight: float


class Verdict(NamedTuple):
    evidence: tuple[Evidence, ...]
    score: float

    @property
    def is_same(self) -> bool:
        return self.score >= SAME_FROM

    @property
    def conflicts(self) -> bool:
        """Evidence against, as opposed to too little evidence for. No chain of matches may join such records."""
        return not self.is_same and any(weight <= _CONTRADICTS for _, weight in self.evidence)

    @property
    def rests_on_abstract(self) -> bool:
        return self.score - sum(weight for name, weight in self.evidence if "abstract" in name) < 0

    @property
    def reason(self) -> str:
        names = [name for name, _ in self.evidence]
        if "same abstract" in names and not any(name.startswith("same title") for name in names):
            return "same abstract under another title"
        return next(
            (name for name in names if re.search("same (?:arXiv|DOI|title|record)", name)), "similar title and details"
        )


def compare(a: Profile, b: Profile) -> Verdict:
    if a.facts.arxiv and a.facts.arxiv == b.facts.arxiv:
        is_retitled = any(name == "different title" for name, _ in _title(a, b))
        return Verdict((Evidence(f"same arXiv identifier{' under another title' * is_retitled}", 100),), 100)
    evidence = (*_title(a, b), *_abstract(a, b), *_authors(a, b), *_publication(a, b))
    if a.facts == b.facts and (a.facts.abstract or a.pages or a.facts.links):
        evidence += (Evidence("same record", 3),)
    score = sum(weight for _, weight in evidence)
    found = {name for name, _ in evidence}
    for barrier in _barriers(a, b, found):
        evidence += (Evidence(barrier, -5),)
        score = min(score - 5, SAME_FROM - 1)
    if {
        "same title",
        "same authors",
    } <= found:  # Such as a conference paper and its journal version: the owner decides.
        score = max(score, DOUBTFUL_FROM)
    return Verdict(evidence, score)


def _barriers(a: Profile, b: Profile, found: set[str]) -> Iterator[str]:
    """What no amount of likeness outweighs."""
    if a.facts.arxiv and b.facts.arxiv:
        yield "different arXiv identifiers"
    same_place = "same volume and pages" in found
    if a.published_doi and b.published_doi and a.published_doi != b.published_doi and not same_place:
        yield "different DOIs"
    elif "different venue" in found and found & {"different volume", "published in different years"}:
        yield "published in different places"
    elif {a.facts.kind, b.facts.kind} in ({"book", "article"}, {"book", "conference"}) and "same DOI" not in found:
        yield "a book and a paper"


def _title(a: Profile, b: Profile) -> Iterator[Evidence]:
    found = [_compare_titles(one, other) for one in a.titles for other in b.titles]
    if found:
        yield max(found, key=lambda evidence: evidence.weight)


def _compare_titles(a: tuple[str, ...], b: tuple[str, ...]) -> Evidence:
    ours, theirs = ([word for word in title if word not in SMALL_WORDS] or list(title) for title in (a, b))
    if "".join(a) == "".join(b) or "".join(ours) == "".join(theirs):
        is_generic = _is_generic(ours) or _is_generic(theirs)
        return Evidence("same title, but a recurring one", 0) if is_generic else Evidence("same title", 4)
    differences = _differences(ours, theirs)
    changed = [word for one, other in differences for word in (*one, *other)]
    shorter = min(len(ours), len(theirs))
    if not changed and _is_generic(ours):
        return Evidence("same title, but a recurring one", 0)
    if not changed:
        return Evidence("same title but for spelling", 3.5)
    if len(changed) <= 4 and len(changed) < shorter + 2 and any(map(_MARKER.fullmatch, changed)):
        return Evidence("titles differ in a number, symbol or negation", -3.5)
    only_added = not any(one for one, _ in differences) or not any(other for _, other in differences)
    if only_added and shorter >= 2 and not _is_generic(min(ours, theirs, key=len)):
        if any(word.startswith(("errat", "corrig", "correction", "reply", "comment", "retract")) for word in changed):
            return Evidence("one title is a note on the other", -3.5)
        return Evidence("one title extends the other", 1.5 if shorter >= 4 else 1)
    if fuzz.ratio(" ".join(ours), " ".join(theirs)) >= 80:
        return Evidence("similar title", 0)
    return Evidence("different title", -1.5)


def _is_generic(title: list[str]) -> bool:
    return all(word in _GENERIC or singular(word) in _GENERIC for word in title)


def _differences(a: list[str], b: list[str]) -> list[tuple[list[str], list[str]]]:
    """The runs of words that differ by more than a slip of spelling or spacing."""
    runs, at_a, at_b = [], 0, 0
    for block in Indel.opcodes(a, b).as_matching_blocks():
        one, other = a[at_a : block.a], b[at_b : block.b]
        if (one or other) and not _is_slip("".join(one), "".join(other)):
            runs.append((one, other))
        at_a, at_b = block.a + block.size, block.b + block.size
    return runs


def _is_slip(a: str, b: str) -> bool:
    if singular(a) == singular(b):
        return True
    shorter, longer = sorted((a, b), key=len)
    if len(shorter) < 5 or re.sub(r"[^\d+#*]", "", a) != re.sub(r"[^\d+#*]", "", b):
        return False
    # Two edits would take "hypertension" for "hypotension", and "supervised" for "unsupervised".
    return (
        OSA.distance(a, b) <= 1
        and longer[1:] != shorter
        and not re.search("[iv]$", a[-1] + b[-1] if a[:-1] == b[:-1] or longer[:-1] == shorter else "")
    )


def _abstract(a: Profile, b: Profile) -> Iterator[Evidence]:
    if a.has_abstract and b.has_abstract:
        ours, theirs = a.abstract_pairs, b.abstract_pairs
        shared = len(ours & theirs) / max(1, min(len(ours), len(theirs)))
        whole = len(ours & theirs) / max(1, len(ours), len(theirs))
        if shared >= 0.7 and whole >= 0.5 and min(len(ours), len(theirs)) >= 20:
            yield Evidence("same abstract", 6)
        elif shared >= 0.4:
            yield Evidence("similar abstract", 3)
        elif shared < 0.12:
            yield Evidence("different abstract", -3)


def _authors(a: Profile, b: Profile) -> Iterator[Evidence]:
    if not a.people or not b.people:
        return
    fewer, more = sorted((a.people, b.people), key=len)
    found = sum(any(_same_person(one, other) for other in more) for one in fewer) / len(fewer)
    if found >= 0.75:
        yield (
            Evidence("same authors", 2.5)
            if len(fewer) >= 0.7 * len(more)
            else Evidence("authors agree, as far as listed", 2)
        )
    elif found >= 0.4:
        yield Evidence("some authors in common", 0.5)
    else:
        yield Evidence("different authors", -2 if found else -4)


def _same_person(a: list[str], b: list[str]) -> bool:
    if a[-1] in b or b[-1] in a:
        return (
            len(a) == 1
            or len(b) == 1
            or a[-1] != b[-1]
            or a[0][0] == b[0][0]
            or len(a[-1]) > 5
            or bool({*a[:-1]} & {*b[:-1]})
        )
    return min(len(a[-1]), len(b[-1])) >= 4 and (
        fuzz.ratio(a[-1], b[-1]) >= 80 or a[-1] in "".join(b) or b[-1] in "".join(a)
    )


def _publication(a: Profile, b: Profile) -> Iterator[Evidence]:
    same_doi = bool(a.facts.doi) and a.facts.doi == b.facts.doi
    if same_doi:
        yield Evidence("same DOI", 3.5)
    same_pages = bool(a.pages and b.pages and a.pages[0] == b.pages[0])
    same_place = same_pages and a.volume is not None and a.volume == b.volume
    if same_pages:
        # Several abstracts may share one page of a supplement; a run of pages holds one paper.
        is_run = a.pages == b.pages and a.pages is not None and a.pages[1] > a.pages[0] + 1
        yield Evidence("same volume and pages", 3 if is_run else 2) if same_place else Evidence("same pages", 1.5)
    if not same_doi and not same_place:
        yield from _different_place(a, b)
    if a.year and b.year:
        gap = abs(a.year - b.year)
        if not gap:
            yield Evidence("same year", 0.5)
        elif same_doi or same_place:
            return
        elif a.is_published and b.is_published:
            same_issue = same_pages or (a.volume is not None and a.volume == b.volume)
            yield Evidence("published in different years", -0.5 if gap == 1 and same_issue else -3.5)
        elif gap > 4:
            yield Evidence("years far apart", -3)


def _different_place(a: Profile, b: Profile) -> Iterator[Evidence]:
    if a.volume and b.volume and a.volume != b.volume:
        yield Evidence("different volume", -3.5)
    if (
        a.pages
        and b.pages
        and (a.pages[1] < b.pages[0] or b.pages[1] < a.pages[0])
        and 1 not in (a.pages[0], b.pages[0])
    ):
        # Short titles recur in a journal. A long one on other pages is a reprint, a meeting's abstract or a slip.
        is_long = all(len(title) >= _LONG_TITLE for title in (*a.titles[:1], *b.titles[:1]))
        yield Evidence("different pages", -2 if is_long and a.year == b.year else -4)
    if a.venue_words and b.venue_words:
        # A venue has too many names for a mismatch to say much: "NIPS", "NeurIPS", "Adv. Neural Inf. Process. Syst."
        yield (
            Evidence("same venue", 0.5)
            if _same_venue(a.venue_words, b.venue_words)
            else Evidence("different venue", -1)
        )


def _same_venue(a: list[str], b: list[str]) -> bool:
    ours, theirs = ([word for word in venue if word not in _VENUE_FILLER] or venue for venue in (a, b))
    fewer, more = sorted((ours, theirs), key=len)
    initials = ("".join(word[0] for word in venue) for venue in (more, max(a, b, key=len)))
    if any(len(fewer[0]) > 2 and fewer[0] in letters for letters in initials):
        return True
    return all(any(other.startswith(word) or word.startswith(other) for other in more) for word in fewer)

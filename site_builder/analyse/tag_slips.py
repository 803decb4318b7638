"""A tag that the owner typed on one paper, and that is a letter away from one in use, is probably a slip."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from site_builder.analyse.naming import as_typed
from site_builder.errors import Problem, excerpt
from site_builder.model.paper import Paper
from site_builder.store.content import Content
from site_builder.store.papers import record
from site_builder.store.settings import names_file
from site_builder.text.words import singular, words

_SHORTEST_WORD = 5  # "RNA" and "DNA", or "type I" and "type II", differ on purpose.
_LONGEST_TAG = 60


def tag_slips(papers: Sequence[Paper], rules: Sequence[names_file.NameRule], content: Content) -> Iterator[Problem]:
    spellings = Counter(tag for paper in papers for tag in paper.facts.tags)
    uses, first_spelling = Counter[str](), dict[str, str]()
    for tag, count in spellings.items():
        uses[as_typed(tag)] += count
        first_spelling.setdefault(as_typed(tag), tag)
    settled = {as_typed(spelling) for rule in rules if rule.kind == names_file.TAGS for spelling in rule.spellings}
    lone = {tag: key for key, tag in first_spelling.items() if uses[key] == 1 and key not in settled}
    typed = [(paper, tag) for paper in papers for tag in _typed_by_owner(paper, lone.keys() & paper.facts.tags)]
    if not typed:
        return

    # Two tags that are a letter apart share a variant. Each variant names the commonest, and then the earliest.
    usual: dict[str, str] = {}
    for key, _ in uses.most_common():
        for variant in _variants(key):
            usual.setdefault(variant, key)
    place = {key: at for at, (key, _) in enumerate(uses.most_common())}
    for paper, tag in typed:
        key, beside = lone[tag], set(map(as_typed, paper.facts.tags))
        near = sorted({usual[variant] for variant in _variants(key)} - beside, key=place.__getitem__)
        if meant := next((other for other in near if _is_slip(key, other, paper)), ""):
            remedy = (
                f"Did you mean {excerpt(first_spelling[meant])}? If not, list it under `tags:` in {names_file.FILE}."
            )
            line = _line_of(tag, content.text(paper.file))
            yield Problem(f"No other paper has the tag {excerpt(tag)}", remedy, paper.file, line)


def _typed_by_owner(paper: Paper, tags: set[str]) -> list[str]:
    from_dumps = set(record.parse(paper.record).marks.get("tags", ())) if tags else set()
    return sorted(tag for tag in tags if record.mark(tag) not in from_dumps)


def _variants(key: str) -> list[str]:
    return [key, *(key[:at] + key[at + 1 :] for at in range(len(key)))] if len(key) <= _LONGEST_TAG else []


def _is_slip(key: str, other: str, paper: Paper) -> bool:
    """A word that the paper itself uses is meant, as "nitrite" is beside "nitrate"."""
    if re.sub(r"\D", "", key) != re.sub(r"\D", "", other):
        return False
    if key.replace(" ", "") == other.replace(" ", ""):
        return True
    differing = [(ours, theirs) for ours, theirs in zip(key.split(), other.split(), strict=False) if ours != theirs]
    if len(differing) != 1 or key.count(" ") != other.count(" "):
        return False
    [(ours, theirs)] = differing
    if singular(ours) == singular(theirs):
        return True
    if (
        len(theirs) < _SHORTEST_WORD
        or not ours.isalpha()
        or ours[0] != theirs[0]
        or not _is_one_slip_apart(ours, theirs)
    ):
        return False
    return singular(ours) not in map(singular, words(f"{paper.facts.title} {paper.facts.abstract}"))


def _is_one_slip_apart(ours: str, theirs: str) -> bool:
    """Of two words that share a variant, one has a letter more, another letter, or two letters swapped."""
    if len(ours) != len(theirs):
        return True
    wrong = [at for at, (one, other) in enumerate(zip(ours, theirs, strict=True)) if one != other]
    return len(wrong) == 1 or (wrong == [wrong[0], wrong[0] + 1] and sorted(ours) == sorted(theirs))


def _line_of(tag: str, text: str) -> int:
    start = found.start() if (found := re.search(r"(?m)^tags:", text)) else 0
    return text.count("\n", 0, max(text.find(tag, start), start)) + 1

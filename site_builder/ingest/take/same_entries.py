"""Telling which entry of a file's new version is which of the last, even where the owner has corrected it."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any

from site_builder.library.match import weights
from site_builder.library.match.cluster import Comparer
from site_builder.library.match.evidence import OTHER_TITLES, author_evidence, compare, publication_evidence
from site_builder.library.match.keys import candidate_pairs, match_keys
from site_builder.library.match.profile import Profile, title_key, title_words
from site_builder.library.match.titles import title_evidence
from site_builder.model.dump import Entry, Ref
from site_builder.model.fields import IDENTIFIERS, Facts

_LETTERS_AT_AN_END = 20
_NO_LABELS: dict[str, Any] = dict.fromkeys(("source_notes", "tags", "keywords", "extra"), ())
_SURE_ENOUGH = 2.5  # This is the score of a similar title by the same authors.

Pairs = Iterator[tuple[Entry, Entry]]


def pair_entries(old: Sequence[Entry], new: Sequence[Entry], *, is_same_text: bool = False) -> dict[Ref, Entry]:
    """Return the old entry that each new entry is, if it has one. The surest signs are tried first."""
    paired: dict[Ref, Entry] = {}
    steps: list[Callable[[Sequence[Entry], Sequence[Entry]], Pairs]] = [
        _by_sign(lambda entry: (entry.key, entry.facts), even_if_many=True),
        # A tool may hand out its keys anew at each export, so all that an entry says comes before its key.
        _by_sign(lambda entry: entry.facts._replace(cite_key="", **_NO_LABELS), even_if_many=True),
        *(_by_identifier(name) for name in IDENTIFIERS),
        _by_sign(lambda entry: entry.key and (entry.key, title_key(entry.facts.title)), only_if=_could_be_corrected),
        _by_sign(lambda entry: title_key(entry.facts.title), only_if=_is_more_than_a_heading),
        _by_likeness,
        _by_sign(lambda entry: entry.key, only_if=_could_be_corrected),
    ]
    if is_same_text:  # No entry has come or gone, so weaker signs will do. A title may have lost its "(ICLR)".
        steps += [
            _by_sign(lambda entry: entry.key),
            *(_by_sign(lambda entry, name=name: getattr(entry.facts, name)) for name in IDENTIFIERS),
            _by_sign(lambda entry: entry.facts.links),
            _by_sign(lambda entry: entry.facts.links and (entry.facts.links, _title_start(entry)), even_if_many=True),
            _by_sign(_title_start),
            _by_sign(lambda entry: title_key(entry.facts.title)[-_LETTERS_AT_AN_END:]),
        ]
    for step in steps:
        taken = {entry.ref for entry in paired.values()}
        old, new = [entry for entry in old if entry.ref not in taken], [one for one in new if one.ref not in paired]
        paired |= {after.ref: before for before, after in step(old, new)}
    return paired


def _by_sign(
    sign: Callable[..., Hashable], only_if: Callable[[Facts, Facts], bool] = lambda *_: True, even_if_many: bool = False
) -> Callable[[Sequence[Entry], Sequence[Entry]], Pairs]:
    """Make a step that pairs the entries which share a sign that no other has."""

    def step(old: Sequence[Entry], new: Sequence[Entry]) -> Pairs:
        with_sign: defaultdict[Hashable, tuple[list[Entry], list[Entry]]] = defaultdict(lambda: ([], []))
        for side, entries in enumerate((old, new)):
            for entry in entries:
                with_sign[sign(entry)][side].append(entry)
        for found, (before, after) in with_sign.items():
            if found and (even_if_many or len(before) == len(after) == 1):
                yield from (pair for pair in zip(before, after, strict=False) if only_if(pair[0].facts, pair[1].facts))

    return step


def _title_start(entry: Entry) -> str:
    return title_key(entry.facts.title)[:_LETTERS_AT_AN_END]


def _by_identifier(name: str) -> Callable[[Sequence[Entry], Sequence[Entry]], Pairs]:
    """Make a step that pairs by an identifier, unless that was moved from a wrong entry to the right one."""

    def step(old: Sequence[Entry], new: Sequence[Entry]) -> Pairs:
        old_titles, new_titles = ({title_key(entry.facts.title) for entry in entries} for entries in (old, new))
        for before, after in _by_sign(lambda entry: getattr(entry.facts, name))(old, new):
            one, other = title_key(before.facts.title), title_key(after.facts.title)
            has_moved = one != other and (one in new_titles or other in old_titles)
            if not has_moved and _could_be_corrected(before.facts, after.facts):
                yield before, after

    return step


def _could_be_corrected(before: Facts, after: Facts) -> bool:
    """Whether two entries share more than authors, year and venue, which a person's other papers share too."""
    ours, theirs = Profile(before), Profile(after)
    found = {*title_evidence(ours, theirs), *publication_evidence(ours, theirs)}
    if ours.notice != theirs.notice:
        return False
    if before.identifiers().items() & after.identifiers().items():  # A book's chapters may all have its DOI.
        is_by_others = weights.NO_AUTHOR_SHARED in author_evidence(ours, theirs)
        return found.isdisjoint(OTHER_TITLES) or not (is_by_others or compare(ours, theirs).conflicts)
    has_same_title = not found.isdisjoint((weights.SAME_TITLE, weights.SAME_TITLE_MISSPELT))
    if has_same_title or (ours.facts.abstract and ours.facts.abstract == theirs.facts.abstract):
        return True
    if before.identifiers().keys() & after.identifiers().keys():
        return False
    if weights.SAME_RECURRING_TITLE in found:
        return not compare(ours, theirs).conflicts
    shorter, longer = sorted((title_words(before.title), title_words(after.title)), key=len)
    is_completed = weights.DIFFERENT_TITLE in found and longer[: len(shorter)] == shorter
    return found.isdisjoint(OTHER_TITLES) or is_completed or weights.SAME_VOLUME_AND_PAGE_RUN in found


def _is_more_than_a_heading(before: Facts, after: Facts) -> bool:
    """Whether the shared title names one paper, unlike "Editorial"."""
    return compare(Profile(Facts(title=before.title)), Profile(Facts(title=after.title))).is_same


def _by_likeness(old: Sequence[Entry], new: Sequence[Entry]) -> Pairs:
    """Pair by title, authors and abstract alone, since it is the rest that gets corrected."""
    entries = [*old, *new]
    telling = (Profile(entry.facts).facts for entry in entries)
    facts = [Facts(one.title, authors=one.authors, abstract=one.abstract) for one in telling]
    pairs = (pair for pair in candidate_pairs(list(map(match_keys, facts)), len(old)) if pair[0] < len(old))
    taken: set[int] = set()
    for first, second, _ in Comparer(facts).matches(pairs, _SURE_ENOUGH):
        if taken.isdisjoint((first, second)) and not _are_two_papers(entries[first].facts, entries[second].facts):
            taken.update((first, second))
            yield entries[first], entries[second]


def _are_two_papers(before: Facts, after: Facts) -> bool:
    """Whether a likeness of title and authors is outweighed, as by another DOI."""
    return not _could_be_corrected(before, after) and not compare(Profile(before), Profile(after)).is_same


def found_again(old: Sequence[Entry], new: Sequence[Entry], is_whole: bool) -> dict[Ref, Entry]:
    """Return the entry on file that each new entry of a known text is. Its position may have changed."""
    on_file = {entry.ref: entry for entry in old}
    old, new = _without_labels(old), _without_labels(new)
    at_place = {(entry.position, entry.facts): entry for entry in old}
    found = {entry.ref: before for entry in new if (before := at_place.get((entry.position, entry.facts)))}
    if len(found) < len(old):
        found = (
            pair_within_one_text(old, [entry._replace(dump=old[0].dump) for entry in new])
            if is_whole
            else pair_entries(old, new)
        )
    return {(new[0].dump, position): on_file[before.ref] for (_, position), before in found.items()}


def pair_within_one_text(old: Sequence[Entry], new: Sequence[Entry]) -> dict[Ref, Entry]:
    """Pair two readings of one text. If no entry has moved, an unrecognisable one goes by its position."""
    paired = pair_entries(_without_labels(old), _without_labels(new), is_same_text=True)
    has_same_positions = [entry.ref for entry in old] == [entry.ref for entry in new]
    if has_same_positions and all(ref == before.ref for ref, before in paired.items()):
        return {entry.ref: entry for entry in old}
    return paired


def _without_labels(entries: Sequence[Entry]) -> list[Entry]:
    """Blank the notes and tags, since an entry is the same one whether or not they were taken."""
    return [entry._replace(facts=entry.facts._replace(**_NO_LABELS)) for entry in entries]

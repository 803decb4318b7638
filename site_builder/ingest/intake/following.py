"""Which record of a library's new version is which of the last, even where the owner has corrected it."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence

from rapidfuzz import fuzz

from site_builder.ingest.match.cluster import Comparer
from site_builder.ingest.match.evidence import compare
from site_builder.ingest.match.keys import candidate_pairs, match_keys
from site_builder.ingest.match.profile import Profile, title_key
from site_builder.model.dump import Entry, Ref
from site_builder.model.fields import IDENTIFIERS, Facts

_ALIKE_TITLES = 60
_LETTERS_AT_AN_END = 20
_SURE_ENOUGH = 2.5  # A similar title by the same authors.

Pairs = Iterator[tuple[Entry, Entry]]


def follow(old: Sequence[Entry], new: Sequence[Entry], *, is_same_text: bool = False) -> dict[Ref, Entry]:
    """For each new entry that has one, the old entry that it is. The surest signs are tried first."""
    followed: dict[Ref, Entry] = {}
    steps: list[Callable[[Sequence[Entry], Sequence[Entry]], Pairs]] = [
        _by(lambda entry: entry.key and (entry.key, title_key(entry.facts.title))),
        _by(lambda entry: entry.facts, even_if_many=True),
        # A key may only be a row's number, or have passed to another record, so a title that is still there wins.
        _by(lambda entry: entry.key, only_if=could_be_corrected),
        *(_by(lambda entry, name=name: getattr(entry.facts, name)) for name in IDENTIFIERS),
        _by(lambda entry: title_key(entry.facts.title), only_if=_is_more_than_a_heading),
        _by(lambda entry: "" if entry.key.isdigit() else entry.key, only_if=_has_no_other_identifier),
        _by_likeness,
    ]
    if is_same_text:  # No record has come or gone, so weaker signs will do. A title may have lost its "(ICLR)".
        steps += [
            _by(lambda entry: entry.facts.links),
            _by(lambda entry: entry.facts.links and (entry.facts.links, _title_start(entry)), even_if_many=True),
            _by(_title_start),
            _by(lambda entry: title_key(entry.facts.title)[-_LETTERS_AT_AN_END:]),
        ]
    for step in steps:
        taken = {entry.ref for entry in followed.values()}
        old, new = [entry for entry in old if entry.ref not in taken], [one for one in new if one.ref not in followed]
        followed |= {after.ref: before for before, after in step(old, new)}
    return followed


def _by(
    sign: Callable[..., Hashable], only_if: Callable[[Facts, Facts], bool] = lambda *_: True, even_if_many: bool = False
) -> Callable[[Sequence[Entry], Sequence[Entry]], Pairs]:
    """A step that pairs the entries which share a sign that no other has."""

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


def could_be_corrected(before: Facts, after: Facts) -> bool:
    """Whether they have more in common than their key."""
    if fuzz.ratio(before.title.lower(), after.title.lower()) >= _ALIKE_TITLES:
        return True
    shared_identifiers = before.identifiers().items() & after.identifiers().items()
    same_people = bool(before.authors) and (before.authors, before.year) == (after.authors, after.year)
    return bool(shared_identifiers) or same_people or (bool(before.abstract) and before.abstract == after.abstract)


def _has_no_other_identifier(before: Facts, after: Facts) -> bool:
    """With another title, other authors and another DOI, it is another paper that has been given the key."""
    return not before.identifiers().keys() & after.identifiers().keys()


def _is_more_than_a_heading(before: Facts, after: Facts) -> bool:
    """Two editorials are not one for their title."""
    return compare(Profile(Facts(title=before.title)), Profile(Facts(title=after.title))).is_same


def _by_likeness(old: Sequence[Entry], new: Sequence[Entry]) -> Pairs:
    """By title, authors and abstract alone, since it is the rest that gets corrected."""
    entries = [*old, *new]
    records = [
        Facts(entry.facts.title, authors=entry.facts.authors, abstract=entry.facts.abstract) for entry in entries
    ]
    pairs = (pair for pair in candidate_pairs(list(map(match_keys, records)), len(old)) if pair[0] < len(old))
    taken: set[int] = set()
    for first, second, _ in Comparer(records).matches(pairs, _SURE_ENOUGH):
        if taken.isdisjoint((first, second)):
            taken.update((first, second))
            yield entries[first], entries[second]

"""content/feed-entries.tsv: the papers and editions whose entries in the feeds keep the ids of an earlier release.

Up to format 2 an entry's id came from its slug alone. A site without this file may have published such ids, so the
first command that writes lists all that it has. The lines of two git branches are simply added up.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import partial
from typing import NamedTuple

from site_builder import limits
from site_builder.errors import refusal
from site_builder.model.edition import Edition
from site_builder.store.content import Content
from site_builder.store.git import conflicts
from site_builder.store.history import ledger
from site_builder.store.history.homes import History
from site_builder.store.papers import record
from site_builder.store.papers.identity import Claim, identify, read_paper
from site_builder.store.settings import config
from site_builder.store.settings.language import Language
from site_builder.store.site import DROPPED, PAPERS, paper_files
from site_builder.store.writing import editions
from site_builder.text.slugs import short_hash

FILE = "content/feed-entries.tsv"
HEADER = "# What is listed here keeps the id under which feed readers know it. Leave this file as it is.\n"

# Each line starts with one of these words.
_PAPER, _PART, _EDITION, _SITE, _DUMP, _FORMAT = _KINDS = ("paper", "part", "edition", "site", "dump", "format")
_LONGEST_LEDGER_HEADER = 200
_LEDGER_FORMAT = re.compile(rb'\{"papershelf": (\d+)')

_Line = tuple[str, ...]


class OldIds(NamedTuple):
    """What the file lists."""

    papers: Mapping[str, str]  # This has the slug from which each paper's entry got its id.
    parts: Mapping[str, str]  # These papers had no entry of their own, being merged or deleted.
    editions: Collection[str]
    site: str  # It tells the site from others, where content/feed-id.txt did not.
    dumps: Collection[str]  # The papers of these dumps are listed.
    since_format: int  # A dump of a lower format was ingested by an earlier release. It is 0 for a new site.


def read(content: Content) -> OldIds | None:
    """Return None if there is no such file."""
    if content.read(FILE) is None:
        return None
    text = content.text(FILE, limits.DUMP_BYTES)
    conflicts.refuse_markers(text, FILE)
    listed: dict[str, dict[str, str]] = {kind: {} for kind in _KINDS}
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip() or line.startswith("#"):
            continue
        kind, *names = line.split()
        if kind not in listed or len(names) not in (1, 2) or (kind == _FORMAT and not names[0].isdecimal()):
            raise refusal("This row is damaged", "Restore the file from git.", FILE, number)
        listed[kind].setdefault(names[0], names[-1])  # Where two git branches listed a paper, the first counts.
    return OldIds(
        papers=listed[_PAPER],
        parts=listed[_PART],
        editions=listed[_EDITION].keys(),
        site=min(listed[_SITE], default=""),
        dumps=listed[_DUMP].keys(),
        since_format=min(map(int, listed[_FORMAT]), default=0),
    )


def bring_up_to_date(content: Content, has_feed_id: bool) -> None:
    old_ids = read(content)
    if old_ids is None:
        content.write_text(FILE, HEADER + _as_text(_all_lines(content, has_feed_id)))
    elif old_ids.since_format and (late := _as_text(_late_lines(content, old_ids))):
        content.write_text(FILE, f"{content.text(FILE, limits.DUMP_BYTES).rstrip()}\n{late}")


def _as_text(lines: Iterable[_Line]) -> str:
    return "".join("\t".join(line) + "\n" for line in lines)


def _all_lines(content: Content, has_feed_id: bool) -> list[_Line]:
    """List all that the site has. The result depends on the content alone, so git branches agree."""
    history = History(content)
    dumps = history.dumps()
    lines = [
        *_paper_lines(content, history).values(),
        *((_EDITION, edition.name) for edition in _published_editions(content)),
        *((_DUMP, dump.id) for dump in dumps),
    ]
    if not lines:
        return []
    if not has_feed_id:
        unique = f"{dumps[0].id} {dumps[0].added}" if dumps else _as_text(lines)
        lines.insert(0, (_SITE, short_hash(unique, 16)))
    return [(_FORMAT, str(config.FORMAT)), *lines]


def _published_editions(content: Content) -> list[Edition]:
    return [edition for edition in editions.read_all(content, Language()) if not edition.is_draft]


def _paper_lines(content: Content, history: History) -> dict[str, _Line]:
    """Return each paper's line by its id. A line has the id, and then the slug if that differs."""
    with_files = _slugs_by_id(content, DROPPED) | _slugs_by_id(content, PAPERS)
    merged = {merge.other: merge.other_slug for merge in history.decisions() if history.merge_of(merge.other) == merge}
    slugs = {home: home for home in history.homes()} | merged | with_files
    lines: dict[str, _Line] = {}
    for id, slug in sorted(slugs.items()):
        kind = _PAPER if id in with_files else _PART
        lines[id] = (kind, id) if slug == id else (kind, id, slug)
    return lines


def _slugs_by_id(content: Content, folder: str) -> dict[str, str]:
    claims = {
        path: Claim(slug, record.id_in(content.text(path))) for slug, path in paper_files(content, folder).items()
    }
    return {id: claims[path].slug for path, id in identify(claims, partial(read_paper, content)).items()}


def _late_lines(content: Content, old_ids: OldIds) -> Iterator[_Line]:
    """List what an earlier release published from another git branch, as a nightly job does that is upgraded last."""
    dumps = _unlisted_old_dumps(content, old_ids)
    if not dumps:
        return
    history = History(content)
    homes = {history.home(ref) for dump in filter(history.knows, dumps) for ref in history.refs_in(dump)}
    late = set()
    for id in homes - old_ids.papers.keys() - old_ids.parts.keys():
        first_dump, _ = history.refs_of(id)[0]
        if first_dump in dumps:
            late.add(id)
    papers = [line for id, line in _paper_lines(content, history).items() if id in late]
    slugs = {line[-1] for line in papers}
    yield from papers
    for edition in _published_editions(content):
        if edition.name not in old_ids.editions and any(block.slug in slugs for block in edition.blocks):
            yield _EDITION, edition.name
    yield from ((_DUMP, dump) for dump in sorted(dumps))


def _unlisted_old_dumps(content: Content, old_ids: OldIds) -> set[str]:
    dumps = set()
    for path in content.paths(ledger.FOLDER):
        dump = ledger.dump_of(path)
        if dump and dump not in old_ids.dumps and _format_of(content, path) < old_ids.since_format:
            dumps.add(dump)
    return dumps


def _format_of(content: Content, path: str) -> int:
    """Read the content format from the first line of a ledger, without reading the rest."""
    if content.unsaved(path):
        return config.FORMAT
    with open(content.root / path, "rb") as file:
        found = _LEDGER_FORMAT.match(file.readline(_LONGEST_LEDGER_HEADER))
    return int(found[1]) if found else config.FORMAT

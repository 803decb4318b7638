"""The search index is many small files, so that a search fetches only a few, and index.json names them all.

static/search/index.js reads them, and describes each key of index.json.
"""

import hashlib
import re
from collections.abc import Sequence
from typing import NamedTuple

from site_builder.analyse.contents import Contents
from site_builder.analyse.digest import Digest
from site_builder.analyse.field_order import by_field
from site_builder.analyse.naming import Naming, as_typed, key_of_rule, spellings_that_ask_for
from site_builder.analyse.query.filters import HAS
from site_builder.analyse.terms.stems import IRREGULAR_PLURALS, STOP_WORDS
from site_builder.biblio.tex.plain import readable
from site_builder.model import urls
from site_builder.model.own_fields import OwnField
from site_builder.model.page import File
from site_builder.model.paper import Paper, Topic
from site_builder.runtime.runner import batches
from site_builder.site.search.data_files import DataFiles, as_json
from site_builder.site.search.hints import HINTS, MOST_HINTED_PAPERS
from site_builder.site.search.postings import LEVELS
from site_builder.site.search.segments import Segment, growth_of_files
from site_builder.site.search.tastes import add_tastes
from site_builder.store.settings.language import Language
from site_builder.store.settings.names_file import KINDS
from site_builder.text.words import SPELLINGS
from site_builder.view import wording

FORMAT = 4

# These say how much goes into one file.
_TITLES_A_CHUNK = 20
_PAPERS_A_RELATED_FILE = 250

_NOT_PLAIN_LETTERS = re.compile("[^A-Za-z0-9]+")
_VERSION_DIGITS = 12
_DATE_DIGITS = len("YYYYMMDD")


class IndexFiles(NamedTuple):
    parts: list[File]
    contents: File  # It names all the parts.
    version: File


def index_files(segments: Sequence[Segment], digest: Digest) -> IndexFiles:
    files, papers = DataFiles(), digest.papers
    for segment in segments:
        files.by_path |= segment.files
    chunk_size = _TITLES_A_CHUNK * growth_of_files(len(papers))
    chunks = ([_row_of_titles(paper, digest.language) for paper in chunk] for chunk in batches(papers, chunk_size))
    related = batches(digest.likeness.for_pages.lasting_related, _PAPERS_A_RELATED_FILE)
    ruled_kinds = {rule.kind for rule in digest.name_rules}
    name_of = Contents(digest).distinct_name
    meta = {
        "format": FORMAT,
        "papers": len(papers),
        "levels": LEVELS,
        "hints": HINTS,
        "mostHinted": MOST_HINTED_PAPERS,
        "has": list(HAS),
        "stopWords": sorted(STOP_WORDS),
        "spellings": SPELLINGS,
        "plurals": IRREGULAR_PLURALS,
        "topics": [[topic.slug, name_of(topic.slug)] for topic in digest.topics],
        "segments": [_add_segment(segment, digest, files) for segment in segments],
        "chunkSize": chunk_size,
        "chunks": [files.add_json(chunk) for chunk in chunks],
        "relatedSize": _PAPERS_A_RELATED_FILE,
        "related": [files.add_json(rows) for rows in related],
        "names": {kind: files.add_json(_name_rules(digest, kind)) for kind in KINDS if kind in ruled_kinds},
        "fields": [
            [field.name, field.type, files.add_json(_column(digest, field))] for field in digest.settings.fields
        ],
        "tastes": add_tastes(digest, files),
    }
    version = hashlib.sha256(as_json(meta)).hexdigest()[:_VERSION_DIGITS]
    data_files = [File(path, data) for path, data in files.by_path.items()]
    contents = File(urls.SEARCH_INDEX, as_json(meta | {"version": version}))
    return IndexFiles(data_files, contents, File(urls.SEARCH_VERSION, as_json(version)))


def _add_segment(segment: Segment, digest: Digest, files: DataFiles) -> dict[str, object]:
    """Add what the segment's papers are filtered and sorted by, and return its part of index.json."""
    papers = digest.papers[segment.first_paper : segment.end]
    return {
        "firstPaper": segment.first_paper,
        "starts": [shard.start for shard in segment.shards],
        "shards": [shard.name for shard in segment.shards],
        "places": files.add_json([shard.places for shard in segment.shards]),
        "lexicon": segment.lexicon,
        "authors": segment.authors,
        "facets": files.add_json(_facets(papers, digest.topics)),
        "dates": files.add_json([_as_number(paper.facts.date) for paper in papers]),
        "added": files.add_json([_as_number(paper.day_added) for paper in papers]),
    }


def _row_of_titles(paper: Paper, language: Language) -> tuple[str | int, ...]:
    """Return the title, slug and any standing. A slug that starts the title's plain letters is just its length."""
    title = readable(paper.facts.title)
    plain_title = _NOT_PLAIN_LETTERS.sub("-", title).lower()
    slug = len(paper.slug) if plain_title.startswith(paper.slug) else paper.slug
    return (title, slug, wording.standing(paper.facts, language)) if paper.facts.standing else (title, slug)


def _facets(papers: Sequence[Paper], topics: Sequence[Topic]) -> dict[str, object]:
    """Return what results are filtered by. Each list has one item a paper."""
    topic_number = {topic.slug: number for number, topic in enumerate(topics)}
    return {
        "years": [int(paper.facts.year or 0) for paper in papers],
        "code": [1 if paper.facts.code else 0 for paper in papers],
        "topics": [[topic_number[member.topic] for member in paper.memberships] for paper in papers],
    }


def _column(digest: Digest, field: OwnField) -> list[tuple[int, tuple[str, ...]]]:
    """Return the papers that have a value, in the field's order. A new paper without one thus changes nothing."""
    in_order = by_field(digest.papers, digest.newest_first, field)
    return [(number, values) for number in in_order if (values := digest.papers[number].values_in(field.name))]


def _name_rules(digest: Digest, kind: str) -> list[dict[str, object]]:
    """Return the rules for one kind of name, each with the papers that it holds on."""
    naming = Naming(kind, digest.name_rules)
    papers: dict[str, list[int]] = {key_of_rule(rule): [] for rule in naming.rules}
    for number, paper in enumerate(digest.papers):
        for key in papers.keys() & naming.keys(paper):
            papers[key].append(number)
    return [
        {
            "askedBy": list(dict.fromkeys(map(as_typed, spellings_that_ask_for(rule)))),
            "keys": naming.keys_of_rule(rule),
            "isForAllPapers": not rule.papers,
            "papers": papers[key_of_rule(rule)],
        }
        for rule in naming.rules
    ]


def _as_number(date: str) -> int:
    """Return YYYYMMDD, with zeros for what is not known."""
    return int(date.replace("-", "").ljust(_DATE_DIGITS, "0"))

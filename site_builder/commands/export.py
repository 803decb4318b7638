"""`papershelf export` writes the papers, or an edition, in another tool's format."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from site_builder import export as formats
from site_builder import limits
from site_builder.analyse import query
from site_builder.analyse.digest import Digest
from site_builder.analyse.editions import gone_papers
from site_builder.analyse.load import load
from site_builder.errors import Problem, excerpt, refusal
from site_builder.export._request import Request
from site_builder.library import backup
from site_builder.library.shelf import Shelf
from site_builder.library.upgrade import upgrade, with_records
from site_builder.model.edition import Edition
from site_builder.model.paper import UNSORTED, Paper
from site_builder.model.query import Query
from site_builder.runtime import files
from site_builder.store import yamlio
from site_builder.store.content import Content
from site_builder.store.history import dropped_in_backup
from site_builder.store.papers.edits import edits_in
from site_builder.store.settings import topics_file
from site_builder.store.site import DROPPED, PAGES, Site, paper_files
from site_builder.store.writing import editions
from site_builder.text.markdown import own_list


class Options(NamedTuple):
    format: str
    topics: Sequence[str] = ()
    where: str = ""
    edition: str = ""
    by: str = "topic"
    style: str = ""
    out: Path | None = None


def export(site: Site, options: Options, warn: Callable[[Problem], None]) -> Iterator[str]:
    is_backup = options.format == "jsonl"  # Any other export is for others, and has no draft but an edition by name.
    file = options.edition and editions.path_of(Content(site.root), options.edition)
    digest = load(site, with_drafts=is_backup, draft_edition=lambda edition: edition.file == file)
    edition = _edition(digest, file, warn) if file else None
    papers = [digest.papers[number] for number in edition.papers] if edition else digest.papers
    papers = _in_topics(digest, papers, options.topics)
    if options.where:
        papers = query.select(papers, query.compiled_for(digest, Query(options.where)), site.runner)
    if not papers and (options.where or options.topics):
        warn(Problem("No paper matches, so the export is empty", "Try the query with `papershelf list`."))
    if is_backup:  # It tells which values are the owner's, which an older format's files do not.
        papers = with_records(site, papers)
    by_slug = sorted(papers, key=lambda paper: paper.slug)
    histories = _histories(site, by_slug, is_whole=len(papers) == len(digest.papers)) if is_backup else {}
    above = _above_the_list(options.out) if options.format == "markdown" else ""
    request = Request(by_slug, digest, site.root, edition, options.by, warn, histories, above, options.style)
    return formats.write(options.format, request)


def _above_the_list(out: Path | None) -> str:
    if not out or not out.is_file():
        return ""
    text = files.read_bytes(out, limits.DUMP_BYTES, out).decode("utf-8-sig", "replace")
    start, _ = own_list.span_in(text, out) or (None, None)
    return text[:start]


def _histories(site: Site, papers: Sequence[Paper], is_whole: bool) -> dict[str, dict[str, Any]]:
    """The first line of a whole site's backup also has the fingerprints of what was dropped."""
    content = Content(site.root)
    with_a_past = [paper for paper in papers if len(paper.entries) > 1 or edits_in(paper).hides_any()]
    dropped = dropped_in_backup.read(content)
    histories: dict[str, dict[str, Any]] = {}
    if with_a_past or paper_files(content, DROPPED):
        upgrade(content, site.runner)
        shelf = Shelf(site, content)
        histories = {paper.slug: backup.history_of(shelf, shelf.open(shelf.id_of(paper.file))) for paper in with_a_past}
        dropped |= backup.fingerprints_of_dropped(shelf)
    if papers and is_whole and dropped:
        histories.setdefault(papers[0].slug, {})["dropped"] = sorted(dropped)
    return histories


def _in_topics(digest: Digest, papers: Sequence[Paper], slugs: Sequence[str]) -> Sequence[Paper]:
    """Return the papers that are in any of these topics, or all if no topic is given."""
    for slug in slugs:
        if slug not in digest.topic_of_slug:
            remedy = yamlio.suggestion(slug, digest.topic_of_slug)
            raise refusal(f"Unknown topic {excerpt(slug)}", remedy, topics_file.TOPICS_FILE)
    return [paper for paper in papers if not slugs or not set(slugs).isdisjoint(paper.topic_slugs or [UNSORTED])]


def _edition(digest: Digest, file: str, warn: Callable[[Problem], None]) -> Edition:
    edition = next(one for one in digest.editions if one.file == file)
    if edition.is_draft:
        warn(Problem("This edition is a draft, so it has no page yet", "Run `papershelf edition publish`.", file, 1))
    broken_links = (problem for problem in digest.linked.problems if problem.file == edition.file)
    for problem in (*gone_papers([edition], {}), *broken_links):
        warn(problem)
    return edition


def write_file(root: Path, out: Path, text: str, *, between_markers: bool) -> None:
    """Write an export into the user's file wholly or not at all. Outside the markers, every byte stays."""
    target = out.resolve()
    content, pages = (root / "content").resolve(), (root / PAGES).resolve()
    if target.is_relative_to(content) and not target.is_relative_to(pages):
        raise refusal("An export cannot go among the site's papers and history", "Give --out another place.", out)
    if target.exists() and not target.is_file():
        raise refusal("This is no ordinary file", "Give --out a file, or leave it out.", out)
    before = files.read_bytes(target, limits.DUMP_BYTES, out) if target.exists() else None
    after = (with_list(before or b"", text, out) if between_markers else text).encode()
    if after != before:
        files.replace_file(target, after, keep_mode=True)


def with_list(before: bytes, new_list: str, name: Path) -> str:
    """Put the list between the file's markers, or at its end if it has none."""
    if not before:
        return new_list
    try:
        text = before.decode()
    except UnicodeDecodeError as error:
        line = before.count(b"\n", 0, error.start) + 1
        raise refusal("The file is not in UTF-8", "Save it as UTF-8.", name, line) from None
    line_end = "\r\n" if "\r\n" in text else "\n"
    new_list = new_list.removesuffix("\n").replace("\n", line_end)
    if span := own_list.span_in(text, name):
        start, end = span
        return text[:start] + new_list + text[end:]
    gap = line_end if text.endswith("\n") else 2 * line_end
    return text + gap + new_list + line_end

"""`papershelf check`: the content, and the built site's links and size."""

import html
import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from site_builder.commands.review import doubtful_pairs
from site_builder.model import limits
from site_builder.model.errors import Problem, ShelfError, excerpt
from site_builder.model.paper import Progress
from site_builder.runtime import files
from site_builder.runtime.parallel import Workers, batches
from site_builder.site.digest import Digest
from site_builder.site.lists import Lists
from site_builder.site.load import load_all
from site_builder.site.site import distinct_paths, paper_routes, plans
from site_builder.store import config, output
from site_builder.store.site import Site

_LINK = re.compile(
    r"""<(?:a|link|script|img|form|source|iframe)\b[^<>]*?\s(?:href|src|action)=(?:"([^"]*)"|'([^']*)'|([^\s"'>]+))"""
)
_ANCHOR = re.compile(r"""\s(?:id|name)=["']?([^\s"'>]+)""")
_MOST_BROKEN_LINKS = 200


class HostLimits(NamedTuple):
    name: str
    files: int | None = None
    total_bytes: int | None = None
    file_bytes: int | None = None


HOSTS = {
    "github": HostLimits("GitHub Pages", total_bytes=1000**3),
    "gitlab": HostLimits("GitLab Pages", total_bytes=1000**3),
    "readthedocs": HostLimits("Read the Docs"),
    "cloudflare": HostLimits("Cloudflare Pages", files=20_000, file_bytes=25 * limits.MB),
}


class Report(NamedTuple):
    papers: int
    files: int
    size: int
    errors: list[Problem]
    warnings: list[Problem]


def check(site: Site, out: Path, progress: Progress) -> Report:
    errors: list[Problem] = []
    warnings: list[Problem] = []
    papers = 0
    try:
        loaded = load_all(site, progress)
        papers = len(loaded.digest.items)
        errors += loaded.unknown_topics
        warnings += [*loaded.warnings, *_duplicates(site, loaded.digest)]
        planned = plans(loaded.digest, Lists(loaded.digest), {})
        distinct_paths([*((plan.page.file, plan.origin) for plan in planned), *paper_routes(loaded.digest)])
    except ShelfError as error:
        errors += error.problems
    if not (out / "index.html").is_file():
        warnings.append(
            Problem(
                "There is no built site here, so its links and size were not checked",
                "Run `papershelf build` first.",
                str(out),
            )
        )
        return Report(papers, 0, 0, errors, warnings)
    sizes = {path: (out / path).stat().st_size for path in files.walk(out)}
    errors += _over_limits(site, out, sizes, papers)
    ours = set(output.written_before(out)) or sizes.keys()
    pages = [path for path in sizes if path.endswith(".html") and path in ours]
    broken: dict[tuple[str, str], Problem] = {}
    with Workers(len(pages)) as workers:
        work = batches(pages, 500)
        for done, found in enumerate(workers.map(partial(_broken_links, out, _base_path(out)), work)):
            broken = found | broken  # A link that is broken on every page is reported once.
            progress("Checking links", 500 * done, len(pages))
    errors += sorted(broken.values())[:_MOST_BROKEN_LINKS]
    return Report(papers, len(sizes), sum(sizes.values()), errors, warnings)


def _duplicates(site: Site, digest: Digest) -> Iterator[Problem]:
    file_of = {item.paper.slug: item.file for item in digest.items}
    for first, second, verdict in doubtful_pairs(site, [item.paper for item in digest.items]):
        evidence = ", ".join(name for name, _ in verdict.evidence)
        cause = f"{'A likely' if verdict.is_same else 'A possible'} duplicate of {file_of[first.slug]} ({evidence})"
        remedy = f"Run `papershelf merge {first.slug} {second.slug}`, or `papershelf review` to compare them."
        yield Problem(cause, remedy, file_of[second.slug], 1)


def _over_limits(site: Site, out: Path, sizes: dict[str, int], papers: int) -> Iterator[Problem]:
    host = HOSTS[site.settings.host]
    papers = min(papers, site.settings.max_papers or papers)
    for amount, limit, unit in ((len(sizes), host.files, "files"), (sum(sizes.values()), host.total_bytes, "bytes")):
        if limit and amount > limit:
            remedy = (
                f"Set `max_papers: {max(1, int(0.9 * papers * limit / amount))}`"
                " to publish only the latest, or choose another `host`."
            )
            yield Problem(
                f"The site has {amount:,} {unit}, and {host.name} takes {limit:,}", remedy, config.SETTINGS_FILE
            )
    for path, size in sizes.items():
        if host.file_bytes and size > host.file_bytes:
            cause = f"The file has {size:,} bytes, and {host.name} takes {host.file_bytes:,}"
            yield Problem(cause, "Make it smaller, or host it elsewhere.", str(out / path))


def _base_path(out: Path) -> str:
    """The path for which the site was built, which --base-url may have set."""
    found = re.search(r'<link rel="canonical" href="([^"]*)"', (out / "index.html").read_text("utf-8", "replace"))
    return unquote(urlsplit(html.unescape(found[1])).path) if found else "/"


def _broken_links(out: Path, base: str, pages: Sequence[str]) -> dict[tuple[str, str], Problem]:
    @lru_cache(maxsize=1 << 16)
    def file_at(target: str) -> str:
        return next((name for name in (target, f"{target}/index.html") if (out / name).is_file()), "")

    @lru_cache(maxsize=64)
    def anchors(file: str) -> frozenset[str]:
        return frozenset(map(html.unescape, _ANCHOR.findall((out / file).read_text("utf-8", "replace"))))

    broken: dict[tuple[str, str], Problem] = {}
    for page in pages:
        text = (out / page).read_text("utf-8", "replace")
        for found in _LINK.finditer(text):
            link = html.unescape(found[1] or found[2] or found[3] or "")
            if re.match(r"[a-zA-Z][\w+.-]*:|//", link) or "data-back" in text[found.start() : found.end()]:
                continue
            address, _, fragment = link.partition("#")
            address = unquote(address.partition("?")[0])
            target = (
                posixpath.normpath(posixpath.join(base, posixpath.dirname(page), address)) if address else base + page
            )
            if not f"{target}/".startswith(base):
                continue  # It leads to the site around the digest.
            file = file_at(target[len(base) :] or ".") if "\0" not in target and len(target) < 250 else ""
            if not file:
                cause = f"Broken link {excerpt(link, 120)}: there is no such page"
            elif fragment not in ("", "top") and file.endswith(".html") and unquote(fragment) not in anchors(file):
                cause = f"Broken link {excerpt(link, 120)}: the page has no such anchor"
            else:
                continue
            remedy = "Correct it in the notes, page or template that it comes from, and build again."
            broken.setdefault(
                (target, fragment), Problem(cause, remedy, str(out / page), text.count("\n", 0, found.start()) + 1)
            )
    return broken

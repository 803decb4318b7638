"""Finding the links of a built site that lead nowhere."""

import html
import posixpath
import re
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache, partial
from pathlib import Path
from urllib.parse import unquote, urlsplit

from site_builder.errors import Problem, excerpt
from site_builder.runtime.runner import Runner

_LINK = re.compile(
    r"""
    <(?:a|link|script|img|form|source|iframe)\b [^<>]*?     # <a class="tag"
    \s(?:href|src|action)=                                  # href=
    (?: "([^"]*)" | '([^']*)' | ([^\s"'>]+) )               # "../topics/"
    """,
    re.VERBOSE,
)
_ANCHOR = re.compile(r"""\s(?:id|name)=["']?([^\s"'>]+)""")
_CANONICAL = re.compile(r'<link rel="canonical" href="([^"]*)"')
_OTHER_ORIGIN = re.compile(r"[a-zA-Z][\w+.-]*:|//")
_MOST_REPORTED = 200
_LONGEST_PATH = 250
_REMEDY = "Correct it in the notes, page or template that it comes from, and build again."


def broken_links(out: Path, pages: Sequence[str], runner: Runner, reported: Collection[str]) -> list[Problem]:
    """A link that is broken on every page is reported once, and not at all if its address is among the `reported`."""
    base = _base_path(out)
    broken: dict[str, Problem] = {}
    for found in runner.by_batch("Checking links", partial(_broken_in, out, base), pages, 500):
        broken = found | broken
    for address in reported:
        path, _, fragment = address.partition("#")
        broken.pop(f"{posixpath.normpath(base + unquote(path.partition('?')[0]))}#{fragment}", None)
    return sorted(broken.values())[:_MOST_REPORTED]


def anchors_in(page: str) -> frozenset[str]:
    return frozenset(map(html.unescape, _ANCHOR.findall(page)))


def is_anchor(fragment: str) -> bool:
    """Whether a fragment names an anchor, and is not meant for a script as `#papers=a,b` is."""
    return fragment not in ("", "top") and "=" not in fragment


def _text(file: Path) -> str:
    return file.read_text("utf-8", "replace")


def _base_path(out: Path) -> str:
    """Read the path for which the site was built, which --base-url may have set."""
    found = _CANONICAL.search(_text(out / "index.html"))
    return unquote(urlsplit(html.unescape(found[1])).path) if found else "/"


def _own_links(text: str) -> Iterator[tuple[int, str]]:
    """Yield the offset and address of each link on this origin, except the one back to the site around it."""
    for found in _LINK.finditer(text):
        link = html.unescape(found[1] or found[2] or found[3] or "")
        if not _OTHER_ORIGIN.match(link) and "data-back" not in found[0]:
            yield found.start(), link


def _broken_in(out: Path, base: str, pages: Sequence[str]) -> dict[str, Problem]:
    """Find the broken links of these pages, keyed by where they lead."""

    @lru_cache(maxsize=1 << 16)
    def file_at(path: str) -> str:
        if "\0" in path or len(path) >= _LONGEST_PATH:
            return ""
        return next((name for name in (path, f"{path}/index.html") if (out / name).is_file()), "")

    @lru_cache(maxsize=64)
    def anchors(file: str) -> frozenset[str]:
        return anchors_in(_text(out / file))

    def fault(target: str, fragment: str) -> str:
        if not f"{target}/".startswith(base):  # It leads to the site around the digest.
            return ""
        file = file_at(target[len(base) :] or ".")
        if not file:
            return "there is no such page"
        if is_anchor(fragment) and file.endswith(".html") and unquote(fragment) not in anchors(file):
            return "the page has no such anchor"
        return ""

    broken: dict[str, Problem] = {}
    for page in pages:
        text = _text(out / page)
        for offset, link in _own_links(text):
            address, _, fragment = link.partition("#")
            path = unquote(address.partition("?")[0])
            target = posixpath.normpath(posixpath.join(base, posixpath.dirname(page), path)) if path else base + page
            if cause := fault(target, fragment):
                line = text.count("\n", 0, offset) + 1
                problem = Problem(f"Broken link {excerpt(link, 120)}: {cause}", _REMEDY, str(out / page), line)
                broken.setdefault(f"{target.removesuffix('/index.html')}#{fragment}", problem)
    return broken

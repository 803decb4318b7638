"""Writes .gitignore. Raw exports hold private notes, so a site's own folder admits only what is the site's."""

import os
import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from site_builder.errors import Problem
from site_builder.runtime import files
from site_builder.store.git.run import git
from site_builder.store.settings import theme

FILE = ".gitignore"
_ALL = "/*"
_FORMER_STARTER = ["/public/", "/.papershelf-cache/"]
_OF_LIBRARIES = (".bib", ".ris", ".rdf", ".nbib", ".enw", ".ciw")
_OF_DUMPS = (*_OF_LIBRARIES, ".csv", ".tsv", ".xlsx", ".json", ".jsonl", ".xml", ".txt", ".html", ".eml", ".gz", ".zip")
_OF_PROJECTS = ("package.json", "index.html", "CMakeLists.txt", "pom.xml")


class Plan(NamedTuple):
    text: str | None  # None leaves the file as it is.
    warnings: list[Problem]


def plan(root: Path) -> Plan:
    """The owner's own file is never changed, and in a folder that holds another project only exports are left out."""
    others = _others_in(root)
    exports = [name for name in others if _is_export(root / name)]
    if os.path.lexists(root / FILE) and ((root / FILE).is_symlink() or _rules(root) != _FORMER_STARTER):
        if {_ALL, "*", "/*.rdf", "*.rdf"}.intersection(_rules(root)):
            return Plan(None, [])
        lines = " ".join(f"`{rule}`" for rule in _rules_in(theme.starter_text("gitignore-shared")))
        cause = "This file is yours, and was kept. It lets git commit raw exports, which may hold private notes"
        return Plan(None, [Problem(cause, f"Keep exports in another folder, or add these lines: {lines}.", FILE)])
    if exports == others:
        return Plan(theme.starter_text("gitignore"), _left_out(exports))
    own = [name for name in exports if name.endswith(".bib")]  # A project may cite from it.
    text = theme.starter_text("gitignore-shared") + "".join(f"!/{_literal(name)}\n" for name in own)
    hidden = [name for name in exports if name.endswith(_OF_LIBRARIES) and name not in own]
    cause = "This folder holds other files too, so git is told to leave out only reference managers' exports"
    if admitted := [name for name in exports if name not in hidden]:
        cause += f", and would commit {_listed(admitted)}"
    return Plan(text, [Problem(cause, "Keep all raw exports in another folder.", FILE), *_left_out(hidden)])


def _left_out(exports: list[str]) -> list[Problem]:
    cause = f"Git is told to leave out what seem to be raw exports: {_listed(exports)}"
    remedy = "If one is committed already, `git rm --cached` it; the history still has it. To admit one, add `!/NAME`."
    return [Problem(cause, remedy, FILE)] if exports else []


def _listed(names: list[str]) -> str:
    return ", ".join(names[:10]) + (", …" if names[10:] else "")


def _literal(name: str) -> str:
    return re.sub(r"[\\*?\[]", r"\\\g<0>", name)


def _rules(root: Path) -> list[str]:
    return _rules_in((root / FILE).read_text("utf-8-sig", "replace")) if (root / FILE).is_file() else []


def _rules_in(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip() and not line.startswith("#")]


def _admits(rules: Iterable[str], name: str) -> bool:
    return any(fnmatchcase(name, rule[1:].strip("/")) for rule in rules if rule.startswith("!"))


def _others_in(root: Path) -> list[str]:
    """Return what is in the site's folder, and is neither the site's nor a tool's."""
    rules = _rules_in(theme.starter_text("gitignore"))
    names = sorted(os.listdir(root)) if root.is_dir() else []
    names = [name for name in names if not files.is_hidden(name) and name != "public" and not _admits(rules, name)]
    return [name for name in names if not (root / name / "pyvenv.cfg").exists()]


def _is_export(path: Path) -> bool:
    """Zotero exports a folder, with the papers' attachments in files/."""
    if path.is_dir():
        is_attachments = path.name == "files" and any(path.parent.glob("*.rdf"))
        return is_attachments or all(map(_is_export, (one for one in path.iterdir() if not one.name.startswith("."))))
    return path.name.lower().endswith((*_OF_DUMPS, ".pdf")) and path.name not in _OF_PROJECTS


def unless_admitted(root: Path, path: Path) -> list[Problem]:
    """Warn if CI needs this path and the starter's rules leave it out."""
    root, path = root.resolve(), path.resolve()
    name = path.relative_to(root).parts[0] if root in path.parents else ""
    if not name or _ALL not in _rules(root) or _admits(_rules(root), name):
        return []
    return [Problem(f"CI needs {name}, and git is told to leave it out", f"Add the line `!/{_literal(name)}`.", FILE)]


def linked_but_ignored(root: Path, paths: Iterable[str]) -> Iterator[Problem]:
    """Warn of linked files that git leaves out, since such a link works here and is broken in CI."""
    outside = [path for path in paths if not path.startswith(("content/", "../")) and (root / path).is_file()]
    for path in _git_files(root, outside, "--others", "--ignored"):
        remedy = f"Move it into content/, or add the line `!/{_literal(path.partition('/')[0])}` to {FILE}."
        yield Problem("A link leads to this file, and git leaves it out, so CI will not find it", remedy, path)


def dumps_in_git(root: Path, dump_names: Iterable[str]) -> Iterator[Problem]:
    """Warn of ingested files in the site's folder that git has, or would take. A list in Markdown is public anyway."""
    present = set(os.listdir(root)).intersection(dump_names)
    exports = [name for name in present if name.lower().endswith(_OF_DUMPS)]
    for name in _git_files(root, exports, "--cached", "--others"):
        cause = "Git publishes this raw export, with any private notes in it"
        yield Problem(cause, "Move it to another folder. If it is committed already, the history still has it.", name)


def _git_files(root: Path, paths: list[str], *kinds: str) -> list[str]:
    """Return the paths that git lists as of these kinds. Where there is no repository, it lists none."""
    listed = git(root, "ls-files", "-z", "--exclude-standard", *kinds, "--", *paths) if paths else None
    return [os.fsdecode(path) for path in (listed or b"").split(b"\0") if path]

"""`papershelf init`: a new site, or what an existing one lacks."""

import json
import os
import re
import shlex
from collections.abc import Callable
from importlib import metadata
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit
from urllib.request import url2pathname

from site_builder.model.errors import Problem, excerpt, refusal
from site_builder.runtime import files
from site_builder.store import config, theme, yamlio
from site_builder.store.site import PAGES, PAPERS, open_site

_STARTER = theme.PACKAGE / "store/starter"
_SITE_FILES = {
    config.SETTINGS_FILE: "site.yml",
    config.TOPICS_FILE: "topics.yml",
    "content/.gitattributes": "gitattributes",
    ".gitignore": "gitignore",
}
CI_FILES = {
    "github": ".github/workflows/publish.yml",
    "gitlab": ".gitlab-ci.yml",
    "readthedocs": ".readthedocs.yaml",
}
_HOW_TO_NAME = "Give `--install-from git+https://HOST/PATH.git`, or the path of a copy inside your repository."


class Report(NamedTuple):
    created: list[str]
    kept: list[str]
    warnings: list[Problem]


def init(root: Path, ci: str | None, install_from: str | None, say: Callable[[str], None]) -> Report:
    wanted = {path: (_STARTER / name).read_text("utf-8") for path, name in _SITE_FILES.items()}
    name = re.sub(r"[-_\s]+", " ", root.resolve().name).strip()
    title = yamlio.scalar(name[:1].upper() + name[1:] if name.isprintable() and name else config.Settings().title)
    wanted[config.SETTINGS_FILE] = (
        wanted[config.SETTINGS_FILE].replace("@HOST@", ci or "github").replace("@TITLE@", title)
    )
    report = Report([], [], [])
    if ci:
        wanted["inbox/.gitkeep"] = ""
        wanted[CI_FILES[ci]] = (
            "" if (root / CI_FILES[ci]).exists() else _ci_file(root, ci, install_from, report.warnings)
        )
    if (root / "content").is_dir():
        with open_site(root, say):  # Like any command, it first undoes what a killed one left.
            pass
    for path in wanted:
        (report.kept if os.path.lexists(root / path) else report.created).append(path)
    for path in report.created:
        files.refuse_links(root, path)
    for path in report.created:
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        files.replace_file(root / path, wanted[path].encode())
    for folder in (PAPERS, PAGES):
        if not (root / "content").is_symlink() and not os.path.lexists(root / folder):
            (root / folder).mkdir()
    return report


def _ci_file(root: Path, ci: str, install_from: str | None, warnings: list[Problem]) -> str:
    source = install_from or _own_source()
    if not source.isprintable() or "${{" in source or source.startswith("-"):
        raise refusal(f"{excerpt(source)} cannot be written into a CI file", _HOW_TO_NAME)
    if re.match(r"[a-z+]+://", source):
        source = (
            re.sub(r"(?<=//)[^/@]*@", "", source) if "http" in source.partition(":")[0] else source
        )  # No token is committed.
        source = f"git+{source}" if re.match(r"https?://.*\.git(?:@|$)", source) else source
        is_reachable = bool(re.match(r"(?:git\+)?https?://(?!localhost|127\.)", source))
    elif Path(source).exists():
        path = Path(source).resolve()
        is_reachable = path.is_relative_to(root.resolve())
        source = f"./{path.relative_to(root.resolve()).as_posix()}".removesuffix("/.") if is_reachable else str(path)
    else:
        raise refusal(
            f"{excerpt(source)} is no URL and no existing path, and Papershelf is on no package index", _HOW_TO_NAME
        )
    if not is_reachable:
        cause = f"CI will install Papershelf from {source}, which a hosted runner probably cannot reach"
        warnings.append(
            Problem(
                cause,
                f"Change the `pip install` lines, or delete the file and run init again. {_HOW_TO_NAME}",
                CI_FILES[ci],
            )
        )
    return (_STARTER / f"{ci}.yml").read_text("utf-8").replace("@SOURCE@", shlex.quote(source))


def _own_source() -> str:
    """Where pip took this installation from (PEP 610)."""
    try:
        origin = json.loads(metadata.distribution("papershelf").read_text("direct_url.json") or "{}")
    except metadata.PackageNotFoundError:
        origin = {}
    url = str(origin.get("url", ""))
    if vcs := origin.get("vcs_info"):
        return f"{vcs['vcs']}+{url}@{vcs['commit_id']}" + (
            f"#subdirectory={origin['subdirectory']}" if "subdirectory" in origin else ""
        )
    if url.startswith("file:"):
        path = url2pathname(urlsplit(url).path)
        return path if Path(path).exists() else url
    if url or (theme.PACKAGE.parent / "pyproject.toml").exists():
        return url or str(theme.PACKAGE.parent)
    raise refusal("It is not recorded where this Papershelf was installed from", _HOW_TO_NAME)

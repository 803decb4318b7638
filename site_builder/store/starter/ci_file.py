"""Writes the files with which a host builds a site and takes suggestions.

They must say where to get Papershelf, which is on no package index.
"""

import json
import re
import shlex
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit
from urllib.request import url2pathname

from site_builder.errors import Problem, excerpt, refusal
from site_builder.store import transaction
from site_builder.store.git.run import git
from site_builder.store.settings import theme

SUGGESTION_FORM = ".github/ISSUE_TEMPLATE/suggest-a-paper.yml"
UNKNOWN_REPOSITORY = "OWNER/REPOSITORY"
# For each host, the files and the texts that they are made from. The first publishes the site.
FILES = {
    "github": {
        ".github/workflows/publish.yml": "github.yml",
        ".github/workflows/suggestion.yml": "github-suggestion.yml",
        SUGGESTION_FORM: "github-form.yml",
    },
    "gitlab": {".gitlab-ci.yml": "gitlab.yml"},
    "readthedocs": {".readthedocs.yaml": "readthedocs.yml"},
}
_ON_GITHUB = re.compile(r"(?:\w+://)?(?:[^/@]*@)?github\.com[:/](?P<repository>[\w.-]+/[\w.-]+?)(?:\.git)?/?")
_HOW_TO_NAME = "Give `--install-from git+https://HOST/PATH.git`, or the path of a copy inside your repository."
_URL = re.compile(r"(?P<scheme>[a-z+]+)://")
_USER_AND_TOKEN = re.compile(r"(?<=//)[^/@]*@")
_GIT_REPOSITORY = re.compile(r"https?://.*\.git(?:@|$)")  # https://example.org/papershelf.git@v1
_PUBLIC_URL = re.compile(r"(?:git\+)?https?://(?!localhost|127\.)")


class _Requirement(NamedTuple):
    """A requirement is what follows `pip install`."""

    text: str
    is_reachable: bool  # A hosted runner can reach it.

    @property
    def with_embeddings(self) -> str:
        return f"papershelf[embeddings] @ {self.text}" if _URL.match(self.text) else f"{self.text}[embeddings]"


def texts_and_warnings(
    root: Path, ci: str, paths: Sequence[str], install_from: str | None
) -> tuple[dict[str, str], list[Problem]]:
    requirement = _requirement(root, install_from or _installed_from())
    source, embeddings = _as_one_word(requirement.text, ci), _as_one_word(requirement.with_embeddings, ci)
    texts = {
        path: theme.starter_text(FILES[ci][path]).replace("@SOURCE@", source).replace("@EMBEDDINGS@", embeddings)
        for path in paths
    }
    if requirement.is_reachable:
        return texts, []
    cause = f"CI will install Papershelf from {requirement.text}, which a hosted runner probably cannot reach"
    remedy = f"Change the `pip install` lines, or delete the file and run init again. {_HOW_TO_NAME}"
    return texts, [Problem(cause, remedy, path) for path, text in texts.items() if "pip install" in text]


def unless_it_sends(root: Path, ci: str) -> list[Problem]:
    """Warn of a workflow that an earlier release wrote."""
    path, name = next(iter(FILES[ci].items()))
    if "ci send" not in theme.starter_text(name) or b"ci send" in (transaction.current(root, path) or b""):
        return []
    remedy = f"To renew it, delete it and run `papershelf init --ci {ci}` again."
    return [Problem("This workflow was kept, and sends no editions", remedy, path)]


def form_address(root: Path) -> str:
    """Until git knows the repository, OWNER/REPOSITORY stands for it."""
    origin = git(root, "remote", "get-url", "origin") if (root / ".git").exists() else None
    found = _ON_GITHUB.fullmatch((origin or b"").decode(errors="replace").strip())
    repository = found["repository"] if found else UNKNOWN_REPOSITORY
    return f"https://github.com/{repository}/issues/new?template={Path(SUGGESTION_FORM).name}"


def _as_one_word(text: str, ci: str) -> str:
    if ci == "readthedocs":  # It puts each command in single quotes, so none may stand inside.
        if "'" in text:
            raise refusal(f"{excerpt(text)} has a single quote, which Read the Docs cannot run", _HOW_TO_NAME)
        return re.sub(r"[^\w@%+=:,./-]", r"\\\g<0>", text)
    return shlex.quote(text)


def _requirement(root: Path, place: str) -> _Requirement:
    if not place.isprintable() or "${{" in place or place.startswith("-"):
        raise refusal(f"{excerpt(place)} cannot be written into a CI file", _HOW_TO_NAME)
    if url := _URL.match(place):
        return _from_url(place, url["scheme"])
    if Path(place).exists():
        return _from_path(Path(place).resolve(), root.resolve())
    cause = f"{excerpt(place)} is no URL and no existing path, and Papershelf is on no package index"
    raise refusal(cause, _HOW_TO_NAME)


def _from_url(url: str, scheme: str) -> _Requirement:
    if "http" in scheme:  # No token is committed. The `git@` of an ssh address is none.
        url = _USER_AND_TOKEN.sub("", url)
    if _GIT_REPOSITORY.match(url):
        url = f"git+{url}"
    return _Requirement(url, is_reachable=bool(_PUBLIC_URL.match(url)))


def _from_path(path: Path, root: Path) -> _Requirement:
    if path == root:
        return _Requirement(".", is_reachable=True)
    if path.is_relative_to(root):
        return _Requirement(f"./{path.relative_to(root).as_posix()}", is_reachable=True)
    return _Requirement(str(path), is_reachable=False)


def _installed_from() -> str:
    """Return the URL or path that this installation came from."""
    origin = _origin_noted_by_pip()
    url = str(origin.get("url", ""))
    if vcs := origin.get("vcs_info"):
        folder = f"#subdirectory={origin['subdirectory']}" if "subdirectory" in origin else ""
        return f"{vcs['vcs']}+{url}@{vcs['commit_id']}{folder}"
    if url.startswith("file:"):
        path = url2pathname(urlsplit(url).path)
        return path if Path(path).exists() else url
    if url:
        return url
    checkout = theme.PACKAGE.parent
    if (checkout / "pyproject.toml").exists():
        return str(checkout)
    raise refusal("It is not recorded where this Papershelf was installed from", _HOW_TO_NAME)


def _origin_noted_by_pip() -> dict[str, Any]:
    """Return what pip notes of a package that came from no index (PEP 610)."""
    try:
        text = metadata.distribution("papershelf").read_text("direct_url.json")
    except metadata.PackageNotFoundError:
        return {}
    return dict(json.loads(text or "{}"))

"""A link may publish the files in the site's folder that are not its sources or its history."""

import os
from pathlib import Path

from site_builder import limits
from site_builder.errors import refusal
from site_builder.model import urls
from site_builder.runtime import files
from site_builder.store.history import feed_id
from site_builder.store.site import DROPPED, PAGES, PAPERS, is_markdown

# An owner may keep any of these elsewhere, behind a symbolic link. The innermost come first.
_MAY_BE_LINKED = (PAPERS, PAGES, "content/editions", "content", "static")
_HISTORY = ("content/dumps", "content/ingested", "content/decisions", DROPPED, feed_id.FILE)
_PRIVATE = (*_HISTORY, "templates", "inbox", "public")
_SETTINGS = (".yml", ".yaml", ".tsv", ".toml")  # These are private directly in the site's folder or in content/.


def address_of(root: Path, path: str) -> str:
    """Return where a file is published, or refuse one that must not be. `path` starts at the site's folder."""
    real = _real_path(root, path)
    if real is None:
        raise refusal("it is outside the site, so it is not published", "Copy the file in.")
    if _is_private(path) or _is_private(real):
        raise refusal("this file is private, so it is not published", "To publish it, copy it into static/.")
    if not files.is_plain_relative(path) or not path.isprintable():
        raise refusal("its name is not valid on every system", "Rename the file.")
    if (root / path).stat().st_size > limits.ATTACHMENT_BYTES:
        cause = f"it is over the size limit of {limits.ATTACHMENT_BYTES // limits.MB} MB"
        raise refusal(cause, "Put it on another host, and link to it there.")
    return path.removeprefix("static/") if path.startswith("static/") else urls.attachment(path)


def _real_path(root: Path, path: str) -> str | None:
    """Follow symbolic links, and return None if that leads out of the site."""
    if path.startswith("../"):
        return None
    real = Path(os.path.realpath(root / path))
    for folder in ("", *_MAY_BE_LINKED):
        real_folder = os.path.realpath(root / folder)
        if real.is_relative_to(real_folder):
            return (Path(folder) / real.relative_to(real_folder)).as_posix()
    return None


def _is_private(path: str) -> bool:
    """Markdown is private too, since it may hold comments or be a draft. On some systems Site.yml is site.yml."""
    path = path.lower()
    if path.startswith("static/"):
        return files.is_hidden(path)
    folder, _, _ = path.rpartition("/")
    return (
        files.is_hidden(path)
        or is_markdown(path)
        or any(f"{path}/".startswith(f"{private}/") for private in _PRIVATE)
        or (folder in ("", "content") and path.endswith(_SETTINGS))
    )

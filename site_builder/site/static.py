"""Static files are published translated, and with the modules that a first search needs in one file."""

from collections.abc import Mapping
from pathlib import Path

from site_builder.analyse.digest import Digest
from site_builder.model import urls
from site_builder.model.page import File
from site_builder.site.search.scripts import ENTRY_POINTS, joined, modules_of
from site_builder.store.settings import theme
from site_builder.store.settings.language import Language
from site_builder.view.translating.in_static_files import translated

_PLACE_OF_INDEX = b"const BUILT_IN_META = null;"  # This line is in static/search/index.js.


def static_files_of(root: Path, digest: Digest) -> dict[str, Path]:
    """Return the theme's files and those that the owner links to, by their addresses."""
    return {**digest.linked.files, **theme.static_files(root)}


def static_file(path: str, static_files: Mapping[str, Path], language: Language, index: bytes | None = None) -> File:
    """`index` is the content of index.json. Writing it into api.js saves a first search one round of requests."""
    content = _script(path, static_files) if path in ENTRY_POINTS else static_files[path].read_bytes()
    if not path.startswith(urls.ATTACHMENTS):
        content = translated(path, content, language)
    if index and path == urls.SEARCH_API:
        content = content.replace(_PLACE_OF_INDEX, _PLACE_OF_INDEX.replace(b"null", index))
    return File(path, content)


def _script(path: str, static_files: Mapping[str, Path]) -> bytes:
    """Only the theme's own modules are joined. If the site replaces one, the browser loads each by itself."""
    built_in = theme.BUILT_IN / "static"
    modules = modules_of(path, built_in)
    if all(static_files[module.path] == built_in / module.path for module in modules):
        return joined(modules).encode()
    return static_files[path].read_bytes()

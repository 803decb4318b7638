"""The static files as they are published."""

from collections.abc import Mapping
from pathlib import Path

from site_builder.analyse.digest import Digest
from site_builder.model import urls
from site_builder.model.page import File
from site_builder.site.search.bundle import ENTRY_POINTS, bundle, with_index
from site_builder.site.translating.in_static_files import translated
from site_builder.store import theme
from site_builder.store.language import Language


def static_files_of(root: Path, digest: Digest) -> dict[str, Path]:
    """By their addresses: the theme's files, and those that the owner links to."""
    return {**digest.linked.files, **theme.static_files(root)}


def static_file(path: str, static_files: Mapping[str, Path], language: Language, index: bytes | None = None) -> File:
    """The search's modules are joined, unless the site replaces one that may be among them. `index` is index.json."""
    if path in ENTRY_POINTS:
        folders = (urls.SEARCH, f"{Path(path).parent}/")
        modules = (file for other, file in static_files.items() if other.startswith(folders))
        if all(file.is_relative_to(theme.BUILT_IN / "static") for file in modules):
            code = translated(path, bundle(static_files[path]), language)
            return File(path, with_index(code, index) if index and path == urls.SEARCH_API else code)
    content = static_files[path].read_bytes()
    return File(path, content if path.startswith(urls.ATTACHMENTS) else translated(path, content, language))

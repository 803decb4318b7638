"""The static files as they are published."""

from collections.abc import Mapping
from pathlib import Path

from site_builder.model import urls
from site_builder.model.page import File
from site_builder.site.search.bundle import ENTRY_POINTS, bundle
from site_builder.store import theme


def static_file(path: str, static_files: Mapping[str, Path]) -> File:
    """The search's modules are joined, unless the site replaces one of them."""
    if path in ENTRY_POINTS:
        modules = (file for other, file in static_files.items() if other.startswith(urls.SEARCH))
        if all(file.is_relative_to(theme.BUILT_IN / "static") for file in modules):
            return File(path, bundle(static_files[path]))
    return File(path, static_files[path].read_bytes())

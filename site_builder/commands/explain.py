"""`papershelf ingest --explain`: showing how files would be read."""

from collections.abc import Sequence

from site_builder.ingest.read import slots
from site_builder.ingest.read.dump import Explanation, ReadOptions
from site_builder.ingest.read.dump_files import explain_dump_files
from site_builder.store import maps
from site_builder.store.content import Content
from site_builder.store.history import list_versions
from site_builder.store.site import Site


def as_remembered(site: Site, options: ReadOptions) -> ReadOptions:
    """Add what the owner has said earlier with --map and --sections."""
    content = Content(site.root)
    catalogues = {id for version in list_versions.read(content) for id in version.dumps}
    return options._replace(maps={**maps.read(content), **options.maps}, catalogues=catalogues)


def explain(site: Site, paths: Sequence[str], options: ReadOptions) -> list[Explanation]:
    files = explain_dump_files(site, paths, as_remembered(site, options))
    slots.choices_by_shape(options.maps.get(maps.NOW, {}), [slot for file in files for slot in file.slots], paths[0])
    return files

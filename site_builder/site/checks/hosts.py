"""How large a site each host takes."""

from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from site_builder import limits
from site_builder.errors import Problem
from site_builder.store.settings import config

_ROOM_TO_GROW = 0.9


class HostLimits(NamedTuple):
    name: str
    files: int | None = None
    total_bytes: int | None = None
    file_bytes: int | None = None
    entries: int | None = None  # Files and folders together.


HOSTS = {
    "github": HostLimits("GitHub Pages", total_bytes=1000**3),
    "gitlab": HostLimits("GitLab Pages", total_bytes=1000**3, entries=200_000),
    "readthedocs": HostLimits("Read the Docs"),
    "cloudflare": HostLimits("Cloudflare Pages", files=20_000, file_bytes=25 * limits.MB),
}


def over_limits(settings: config.Settings, out: Path, sizes: Mapping[str, int], papers: int) -> Iterator[Problem]:
    """`sizes` has the bytes of each file in `out`."""
    host = HOSTS[settings.host]
    papers = min(papers, settings.max_papers or papers)
    folders = {folder for path in sizes for folder in PurePosixPath(path).parents[:-1]} if host.entries else set()
    for amount, limit, unit in (
        (len(sizes), host.files, "files"),
        (len(sizes) + len(folders), host.entries, "files and folders"),
        (sum(sizes.values()), host.total_bytes, "bytes"),
    ):
        if limit and amount > limit:
            fitting = max(1, int(_ROOM_TO_GROW * papers * limit / amount))
            cause = f"The site has {amount:,} {unit}, and {host.name} takes {limit:,}"
            remedy = f"Set `max_papers: {fitting}` to publish only the latest, or choose another `host`."
            yield Problem(cause, remedy, config.SETTINGS_FILE)
    for path, size in sizes.items():
        if host.file_bytes and size > host.file_bytes:
            cause = f"The file has {size:,} bytes, and {host.name} takes {host.file_bytes:,}"
            yield Problem(cause, "Make it smaller, or host it elsewhere.", str(out / path))

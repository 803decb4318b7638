"""`papershelf build`: nothing if neither the input nor the output has changed, and otherwise the whole site."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from site_builder import files, output, theme
from site_builder.errors import Problem, refuse_warnings
from site_builder.model import Progress
from site_builder.slugs import short_hash
from site_builder.store import cache
from site_builder.store.site import Site


class Report(NamedTuple):
    out: str
    papers: int
    topics: int
    unsorted: int
    files: int
    written: int
    removed: int
    warnings: list[Problem]


def _fingerprint(paths: Iterable[str], extra: str = "") -> str:
    stamps = "\n".join(f"{path} {files.stamp(path)}" for path in paths)
    return hashlib.sha256(f"{extra}\n{stamps}".encode("utf-8", "replace")).hexdigest()


def _inputs(site: Site) -> str:
    linked = [
        site.root / "content" / name
        for name in ("papers", "pages", "dumps")
        if (site.root / "content" / name).is_symlink()
    ]
    folders = (
        site.root / "content",
        *linked,
        *theme.template_folders(site.root),
        site.root / "static",
        theme.BUILT_IN / "static",
    )
    return _fingerprint((f"{folder}/{name}" for folder in folders for name in files.walk(folder)), repr(site.settings))


def _outputs(out: Path) -> str:
    return _fingerprint(
        f"{out}/{path}" for path in (output.MANIFEST, output.DRAFTS, *sorted(output.written_before(out)))
    )


def build(site: Site, out: Path, strict: bool, progress: Progress) -> Report:
    output.check_place(out, site.root)
    record, inputs = f"build-{short_hash(str(out.resolve()))}", _inputs(site)
    if (data := cache.read(site.root, record)) and (last := json.loads(data))[:2] == [inputs, _outputs(out)]:
        report = Report(*last[2])._replace(out=str(out), written=0, removed=0)
        report = report._replace(warnings=[Problem(*problem) for problem in report.warnings])
        if strict:
            refuse_warnings(report.warnings)
        return report
    from site_builder.jobs.generate import generate  # Its imports alone take longer than finding nothing to do.

    report = Report(str(out), *generate(site, out, strict, progress))
    cache.write(site.root, record, json.dumps([inputs, _outputs(out), report]).encode())
    return report

"""`papershelf build`: nothing if neither the input nor the output has changed, and otherwise the site."""

import hashlib
import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from site_builder.model.errors import Problem, refuse_warnings
from site_builder.model.paper import Progress
from site_builder.runtime import cache, files
from site_builder.store import config, output, theme
from site_builder.store.site import Site
from site_builder.text.slugs import short_hash

_NO_BASE_URL = Problem(
    "No feeds and no sitemap were written, because `base_url` is not set",
    "Set it to the site's address, or give --base-url.",
    config.SETTINGS_FILE,
)


class Report(NamedTuple):
    out: str
    papers: int
    topics: int
    unsorted: int
    files: int
    written: int
    removed: int
    warnings: list[Problem]


def _fingerprint(paths: Iterable[str]) -> str:
    stamps = "\n".join([f"{path} {files.stamp(path)}" for path in paths])
    return hashlib.sha256(stamps.encode("utf-8", "replace")).hexdigest()


def _of_folders(*folders: Path) -> str:
    return _fingerprint(path for folder in folders for path in files.walk(folder, f"{folder}/"))


def _inputs(site: Site) -> str:
    content = site.root / "content"
    linked = [path for path in content.iterdir() if path.is_symlink()]
    return repr(site.settings) + _of_folders(content, *linked, site.root / "static", theme.BUILT_IN / "static")


def _outputs(out: Path) -> str:
    prefix = f"{out.resolve()}/"
    return _fingerprint(prefix + path for path in (output.MANIFEST, output.DRAFTS, *output.written_before(out)))


def build(site: Site, out: Path, strict: bool, progress: Progress) -> Report:
    output.check_place(out, site.root)
    site = site._replace(root=site.root.resolve())
    record = f"build-{short_hash(str(out.resolve()))}"
    templates = _of_folders(*theme.template_folders(site.root))
    inputs, last = _inputs(site) + templates, json.loads(cache.read(site.root, record) or b"{}")
    is_intact = bool(last) and last["outputs"] == _outputs(out)
    if is_intact and last["inputs"] == inputs:
        report = Report(*last["report"])
        report = report._replace(
            out=str(out), written=0, removed=0, warnings=[Problem(*one) for one in report.warnings]
        )
        refuse_warnings(report.warnings if strict else ())
        return report
    build_id = os.urandom(16).hex()
    report = _build(site, out, strict, (build_id, last["id"] if is_intact else "", templates), progress)
    now = {"id": build_id, "inputs": inputs, "outputs": _outputs(out), "report": report}
    cache.write(site.root, record, json.dumps(now).encode())
    return report


def _build(site: Site, out: Path, strict: bool, identity: tuple[str, str, str], progress: Progress) -> Report:
    # These imports alone take longer than finding that there is nothing to do.
    from site_builder.runtime.parallel import Workers
    from site_builder.site.generate import Identity, generate
    from site_builder.site.load import load

    paths = site.paper_files()
    with Workers(len(paths)) as workers:
        loaded = load(site, paths, workers, progress, site.settings.max_papers)
        warnings = [*loaded.warnings, *loaded.unknown_topics, *([] if site.settings.base_url else [_NO_BASE_URL])]
        refuse_warnings(warnings if strict else ())
        folder = output.Output(out)
        written = generate(site.root, loaded, Identity(*identity), folder, workers, progress)
    count, removed = folder.finish()
    items, topics = loaded.digest.items, loaded.digest.topics
    unsorted = sum(not item.memberships for item in items)
    return Report(str(out), len(items), len(topics), unsorted, count, written, removed, warnings)

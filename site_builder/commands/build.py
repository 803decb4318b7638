"""`papershelf build` turns content/ into a static site."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from site_builder.errors import Problem, refuse_warnings
from site_builder.runtime.cache import LastBuild
from site_builder.store import output
from site_builder.store.settings import config
from site_builder.store.site import Site

_NO_BASE_URL = Problem(
    "No feeds and no sitemap were written, because `base_url` is not set",
    "Set it to the site's address, or give --base-url.",
    config.SETTINGS_FILE,
)


class Report(NamedTuple):
    papers: int
    topics: int
    unsorted: int
    files: int
    written: int
    removed: int
    warnings: list[Problem]
    notices: list[Problem]  # These need no mending, so `--strict` lets them pass.


def build(site: Site, out: Path, strict: bool) -> Report:
    output.check_place(out, site.root)
    last_build = LastBuild(site.root, out, (site.settings, site.fingerprint()), lambda: output.fingerprint(out))
    if report := last_build.report_if_current(Report):
        refuse_warnings(report.warnings if strict else ())
        return report._replace(written=0, removed=0)

    # These imports alone take longer than finding that there is nothing to do.
    from site_builder.analyse.load import load
    from site_builder.site.pages import feeds, own_pages
    from site_builder.site.publish import publish
    from site_builder.view.translating import messages

    digest = load(site, site.settings.max_papers)
    warnings = [*digest.warnings, *digest.mistakes, *messages.unused_translations(site.root, digest.language)]
    if not site.settings.base_url:
        warnings.append(_NO_BASE_URL)

    def warn(broken_links: Sequence[Problem]) -> None:
        warnings.extend(broken_links)
        refuse_warnings(warnings if strict else ())

    last_build.also_reads(str(site.root / path) for path in digest.linked.looked_for)
    files, written, removed = publish(site, digest, out, last_build, warn)

    unsorted = sum(not paper.memberships for paper in digest.papers)
    notices = [
        *feeds.notices(digest),
        *messages.notices(digest.language, site.settings.language),
        *own_pages.notices(digest),
    ]
    report = Report(len(digest.papers), len(digest.topics), unsorted, files, written, removed, warnings, notices)
    last_build.save(report)
    return report

"""Bringing content/ up to today's format, in memory. The result depends on the content alone, so git branches agree."""

import re
from collections.abc import Sequence

from site_builder.library.upgrade.from_2 import upgrade_from_2
from site_builder.model.paper import Paper
from site_builder.runtime.runner import Runner
from site_builder.store import yamlio
from site_builder.store.content import Content
from site_builder.store.history import format_1
from site_builder.store.papers import paper_file
from site_builder.store.settings import config
from site_builder.store.site import Site

_ATTRIBUTES = "content/.gitattributes"
_UNION_RULE = re.compile(r"(?m)^(?:# When two branches add the same paper, .*|papers/\*\.md +merge=union *)(?:\n|\Z)")
_FORMAT_VALUE = re.compile(r"""(?m)((?:^|[{,])[ \t]*["']?format["']?:)(?:[ \t]*["']?\d+["']?)?""")
_BEFORE_THE_FIRST_KEY = re.compile(r"(?:[ \t]*(?:#.*|---.*)?\n)*(?P<indent>[ \t]*)(?P<brace>\{)?")
UPGRADED = f"Upgraded content/ to format {config.FORMAT}. Commit it, and upgrade Papershelf wherever else it is used."
_HAD_CREDENTIALS = "Passwords or keys were taken out of stored links. Git's history still has them, so change them."


def upgrade(content: Content, runner: Runner, *, is_after_a_merge: bool = False) -> list[str]:
    """Return what to tell the user. A site that was upgraded before is checked too, as git may bring old files."""
    settings = content.text(config.SETTINGS_FILE)
    stated = yamlio.load(settings, config.SETTINGS_FILE)
    has_old_files = bool(format_1.ledger_paths(content) or format_1.decision_paths(content))
    if stated.number("format") == config.FORMAT and not has_old_files:
        return [_HAD_CREDENTIALS] if is_after_a_merge and upgrade_from_2(content) else []
    if has_old_files:
        from site_builder.library.upgrade.from_1 import upgrade_from_1

        upgrade_from_1(content, runner)
    content.write_text(config.SETTINGS_FILE, _with_todays_format(settings, "format" in stated))
    if attributes := content.text(_ATTRIBUTES):  # With that rule, git joins two abstracts without a word.
        content.write_text(_ATTRIBUTES, _UNION_RULE.sub("", attributes))
    return [UPGRADED, _HAD_CREDENTIALS] if upgrade_from_2(content) else [UPGRADED]


def with_records(site: Site, papers: Sequence[Paper]) -> Sequence[Paper]:
    """Return the papers with the records that an upgrade would give them, and write nothing."""
    content = Content(site.root)
    if not format_1.ledger_paths(content):
        return papers
    upgrade(content, site.runner)
    upgraded = (paper_file.parse(content.text(paper.file), paper.slug, paper.file, []) for paper in papers)
    return [paper._replace(record=new.record) for paper, new in zip(papers, upgraded, strict=True)]


def _with_todays_format(settings: str, states_one: bool) -> str:
    if states_one:
        return _FORMAT_VALUE.sub(rf"\1 {config.FORMAT}", settings, count=1)
    start = _BEFORE_THE_FIRST_KEY.match(settings)
    assert start  # It matches even nothing.
    separator = ", " if start["brace"] else f"\n{start['indent']}"
    return f"{start[0]}format: {config.FORMAT}{separator}{settings[start.end() :]}"

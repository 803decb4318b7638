"""From format 2 to 3: the links that came from dumps lose their credentials, wherever content/ has them."""

import json
import re
from collections.abc import Mapping

from site_builder import limits
from site_builder.biblio import credentials
from site_builder.store.content import Content
from site_builder.store.history import decision_files, ledger, receipts, visits
from site_builder.store.papers import paper_file, record
from site_builder.store.papers.identity import parse_paper
from site_builder.store.papers.old_credentials import without_credentials
from site_builder.store.site import DROPPED, paper_files

_MARK = re.compile(r"(?<=[=.])[0-9a-f]{6}\b")
_FILES_IN_A_MERGE = ("other_before", "kept_before", "kept_after")


def upgrade_from_2(content: Content) -> bool:
    """Return whether it found credentials. A file without any stays as it is, so this can be run again."""
    before = content.changes()
    new_marks: dict[str, str] = {}
    for path in filter(ledger.dump_of, content.paths(ledger.FOLDER)):
        _clean_ledger(content, path, new_marks)
    for path in (*paper_files(content).values(), *paper_files(content, DROPPED).values()):
        content.write_text(path, _clean_paper(content.text(path), path, new_marks))
    for path in content.paths(decision_files.FOLDER):
        if path.endswith(".yml"):
            _clean_decision(content, path, new_marks)
    _clean_names(content)
    return content.changes() != before


def _clean_ledger(content: Content, path: str, new_marks: dict[str, str]) -> None:
    """Clean one ledger, and note in `new_marks` what becomes of the mark of each changed item of a list."""
    lines = (content.read(path) or b"").decode("utf-8", "surrogateescape").split("\n")
    for number, line in enumerate(lines[1:], 1):
        if not _may_have_credentials(line):
            continue
        try:
            values = json.loads(line)
            safe = {name: _clean_value(value, new_marks) for name, value in values.items()}
        except (ValueError, TypeError, AttributeError, RecursionError):
            raise ledger.damaged(path, number + 1) from None
        if safe != values:
            lines[number] = json.dumps(safe, ensure_ascii=False)
    if (cleaned := "\n".join(lines).encode("utf-8", "surrogateescape")) != content.read(path):
        content.write(path, cleaned)


def _clean_value(value: object, new_marks: dict[str, str]) -> object:
    if not isinstance(value, list):
        return credentials.out_of_text(value) if isinstance(value, str) else value
    safe = {item: credentials.out_of_text(item) for item in value}
    changed = {record.mark(item): record.mark(now) for item, now in safe.items() if now != item}
    new_marks |= changed
    return list(dict.fromkeys(safe.values())) if changed else value


def _may_have_credentials(text: str) -> bool:
    """This quick test spares parsing most files."""
    return credentials.out_of_text(text) != text


def _clean_paper(text: str, path: str, new_marks: Mapping[str, str]) -> str:
    if not _may_have_credentials(text) and new_marks.keys().isdisjoint(_MARK.findall(text)):
        return text
    paper = parse_paper(text, path)
    return paper_file.render(without_credentials(paper, new_marks), (paper, text))


def _clean_decision(content: Content, path: str, new_marks: Mapping[str, str]) -> None:
    old = decision_files.read(content, path)
    safe = {
        key: _clean_paper(str(text), path, new_marks) for key, text in old.details.items() if key in _FILES_IN_A_MERGE
    }
    if old.chosen_title:
        safe["title"] = credentials.out_of_text(old.chosen_title)
    if (new := old.with_details(**safe)) != old:
        content.write_text(path, new.render())


def _clean_names(content: Content) -> None:
    """Take credentials out of the names of dumps and sources, and out of the receipts' file names."""
    for path, receipt in receipts.read_all(content).items():
        if receipt.dump.name != json.loads(content.text(path, limits.DUMP_BYTES))["name"]:
            content.write(path, None)
            content.write(receipt.new_path(), receipt.render().encode())
    failing = visits.read(content.root, visits.FAILING)
    safe = {credentials.out_of_name(name): visit for name, visit in failing.items()}
    if safe != failing:
        visits.write(content, visits.FAILING, safe)

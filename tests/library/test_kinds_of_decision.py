import sys

import pytest

from site_builder.library import decisions
from site_builder.library.open_and_save import changing
from site_builder.store.site import open_site
from tests.support import PREFILL, ROUNDING, tree

ONE, OTHER = "chunked-prefill-for-smooth-serving", "careful-rounding-for-weight-quantization"

RIVALS = """
from dataclasses import dataclass

from site_builder.library.decisions import Decision


@dataclass(frozen=True, kw_only=True)
class Rivals(Decision):
    KIND = "rivals"

    about: str = ""

    @classmethod
    def apply(cls, shelf, first, second, about):
        cls(papers=(first.id, second.id), about=about).record(shelf)

    def undo(self, shelf):
        self.withdraw(shelf)
        return f"They agree about {self.about}."
"""


@pytest.fixture
def rivals(tmp_path, monkeypatch):
    (tmp_path / "rivals.py").write_text(RIVALS)
    monkeypatch.setattr(decisions, "__path__", [*decisions.__path__, str(tmp_path)])
    decisions.kinds.cache_clear()
    yield decisions.kinds()["rivals"]
    del sys.modules[f"{decisions.__name__}.rivals"]


def test_a_kind_of_decision_is_one_new_file(site, rivals):
    site.ingest([PREFILL, ROUNDING])
    before = tree(site.content)
    with open_site(site.root, print) as opened, changing(opened) as shelf:
        rivals.apply(shelf, shelf.named(ONE), shelf.named(OTHER), "1984")
    assert len(list(site.content.glob("decisions/*-rivals-*"))) == 1
    site.build()
    assert "They agree about 1984." in site.ok("undo", OTHER).out
    assert tree(site.content) == before


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("decision: merge", "decision: marge", 2, "Unknown decision"),
        ("title: Chunked", "titel: Chunked", 7, "Unknown key"),
        (f"title: {PREFILL['title']}", "title: [one]", 7, "wrong type"),
        ("other_file: content/papers/", "other_file: ../", 8, "A merge names a file"),
    ],
)
def test_a_damaged_decision_is_refused_by_file_and_line(site, old, new, line, cause):
    site.ingest([PREFILL, ROUNDING])
    site.ok("merge", ONE, OTHER)
    (file,) = site.content.glob("decisions/*")
    file.write_text(file.read_text().replace(old, new, 1))
    before = tree(site.content)
    for command in (["undo", OTHER], ["review"]):
        message = site.refused(*command)
        assert f"{file.name}:{line}" in message and cause in message
    assert tree(site.content) == before

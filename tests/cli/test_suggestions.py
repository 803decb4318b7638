import random
import re

import pytest

from site_builder.text.markdown import escape_paragraphs
from tests.support import git
from tests.support.hosts import GitHub
from tests.support.stand_ins import Service, listed

pytestmark = pytest.mark.slow
WHY = (
    "--pick $(touch hacked) `touch hacked` <script>alert(1)</script> ![](https://evil.example/a.png) [[nowhere]] "
    "[arxiv.org](https://evil.example) <https://evil.example> \\[x^2\\] $y$ &amp; %% <!-- @everyone closes #7 [^1]",
    "::set-output name=x::y ##[error]z",
    "> [!by] The Owner",
    "### Your name",
    "### Link to the paper",
    "1. last",
)


@pytest.fixture
def init_options():
    return ("--topics", "none")


@pytest.fixture
def hub(site, service):
    service.papers = listed(3)
    return GitHub(site)


def form(link, why="_No response_", name="_No response_"):
    return f"### Link to the paper\n\n{link}\n\n### Why is it worth reading?\n\n{why}\n\n### Your name\n\n{name}"


def link(service, number):
    return f"https://arxiv.org/abs/{service.papers[number]['arxiv']}"


def suggest(hub, body, **about):
    """Return the branch of the pull request, if there is one, and the reply."""
    failed, calls = hub.issue(body, **about)
    assert not failed, hub.log
    (reply,) = (call[-1] for call in calls if call[:2] == ["issue", "comment"])
    return next((call[call.index("--head") + 1] for call in calls if call[0] == "pr"), None), reply


def merge(site, branch):
    """GitHub's button knows no `merge=union`."""
    (site.root / ".git/info").mkdir(exist_ok=True)
    (site.root / ".git/info/attributes").write_text("*.tsv merge=text\n")
    git(site, "pull", "--no-rebase", "--no-ff", "origin", branch)


def test_a_strangers_text_stays_text_and_waits_for_the_merge(site, service, hub):
    service.papers[0]["title"] = "Fixes #7 for @everyone [skip ci] with **Coral**"
    name = "--pick <b>[Ada](https://evil.example)"
    failed, (pull, reply) = hub.issue(form(link(service, 0), "\n\n".join(WHY), name).replace("\n", "\r\n"))
    branch = pull[pull.index("--head") + 1]
    assert not failed and hub.git("rev-parse main") == hub.sha and not list(hub.folder.rglob("hacked"))
    written = " ".join([*pull, *reply, hub.git(f"log --format=%B main..{branch}"), hub.log])
    assert "Closes #1." in written and not re.search(r"#7|@everyone|\*|\[|::|evil", written)

    merge(site, branch)
    site.build("--strict")
    site.ok("check", "--strict")
    notes = site.page(f"papers/{site.paper()['slug']}").select_one(".notes")
    assert not notes.select("img, script, math, blockquote, code, ol") and not site.paper()["pick"]
    assert len(notes.select("[data-by]")) == 1 and all(a.text == a["href"] for a in notes.select("a"))
    assert [p.text for p in notes.select("p")][-len(WHY) :] == list(WHY) and f"{name} (@visitor)" in notes.text


def test_any_signs_are_shown_as_typed(site):
    rng, signs = random.Random(0), [*"\\`*_[]()<>~|$%&#+=:-!^.; x1", "[[", "]]", "$$", "<!--", "-->", "%%", "&amp;"]
    typed = [" ".join("".join(rng.choices(signs, k=rng.randint(1, 12))).split()) or "x" for _ in range(1500)]
    typed = ["\n".join(typed[at : at + rng.randint(1, 3)]) for at in range(0, len(typed), 2)]
    site.ingest([{"title": "A Paper on Coral"}])
    site.ok("note", "a-paper-on-coral", "--by", "Ada", "--", escape_paragraphs("\n\n".join(typed)))
    site.build("--strict")
    shown = [p.decode_contents(formatter=None) for p in site.page("papers/a-paper-on-coral").select(".notes p")]
    assert [re.sub("<br/?>", "", p) for p in shown[-len(typed) :]] == typed
    assert sum(p.count("<br") for p in shown) == sum(p.count("\n") for p in typed)


def test_open_suggestions_merge_and_none_is_made_twice(site, service, hub):
    first, _ = suggest(hub, form(link(service, 0), "Good."))
    second, _ = suggest(hub, form(link(service, 1)), number=2)
    third, reply = suggest(hub, form(link(service, 0)), number=3)
    assert third is None and "suggested in #1 too" in reply
    assert suggest(hub, form(link(service, 2), "Swapped."), action="edited")[0] is None
    merge(site, first)
    merge(site, second)
    assert sorted(paper["notes"] for paper in site.papers()) == ["", "> [!by] @visitor\n> Good."]
    site.build("--strict")
    hub.push()
    _, (close, reply) = hub.issue(form(link(service, 0), "Again."), number=4)
    assert close == ["issue", "close", "4"] and "has this paper already" in reply[-1]


def test_what_cannot_be_added_is_answered_and_may_be_edited(service, hub):
    many = " ".join(f"arXiv:2503.{number:05}" for number in range(90))
    for body, answer in [
        (form(many), "one paper"),
        (form("_No response_"), "nothing to add"),
        (form("file:`@everyone"), "`“file:'@everyone” names no paper`"),
        (form(link(service, 0), "x" * 2001), "2,000 characters"),
    ]:
        branch, reply = suggest(hub, body)
        assert branch is None and answer in reply
    assert not service.requests and "everyone" not in hub.log
    assert suggest(hub, form(link(service, 0)), action="edited")[0]


def test_no_private_address_is_read(hub):
    private = Service()
    suggest(hub, form(f"{private.url}/paper"))
    private.shutdown()
    assert not private.requests


def test_other_issues_are_left_alone(hub):
    for body in (None, "The site is down.", "See the field ### Link to the paper"):
        assert hub.issue(body) == ([], [])


def test_where_pull_requests_are_forbidden_the_editors_get_a_link(service, hub):
    (hub.tools / "forbidden").touch()
    _, reply = suggest(hub, form(link(service, 0)))
    branch = hub.git("branch --list 'suggestion/*'")
    assert branch and f"https://hub.example/lab/digest/pull/new/{branch}" in reply and "::warning" in hub.log


def test_a_failure_is_owned_up_to(service, hub):
    hub.refuse_pushes()
    failed, (reply,) = hub.issue(form(link(service, 0)))
    assert failed and "failed on our side" in reply[-1]

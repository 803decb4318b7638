import shutil

import pytest
import yaml

from tests.support import CORAL, PREFILL, REPOSITORY, ROUNDING, SERVING, V1, V2, V3, made_up, need, run
from tests.support.hosts import PAGES_URL, SOURCE, WORKFLOW, GitHub, GitLab, read_the_docs_commands, shell
from tests.support.receivers import TOKEN, VARIABLES, Discord, Slack
from tests.support.stand_ins import NOON, listed

DAY = 24 * 60 * 60


@pytest.fixture
def init_options():
    return ("--topics", "none")


@pytest.fixture(params=[pytest.param(one, marks=pytest.mark.slow) for one in (GitHub, GitLab)])
def host(request, site, service):
    return request.param(site)


@pytest.fixture
def chats(monkeypatch):
    for name in VARIABLES:
        monkeypatch.delenv(name, raising=False)
    slack, discord = Slack(), Discord()
    yield slack, discord
    slack.shutdown()
    discord.shutdown()


def publish(site, name, paper):
    site.ingest([paper])
    site.ok("edition", "new", name, "--publish")


def test_workflows_pass_actionlint_and_ours_is_the_starter(site):
    need(shutil.which("actionlint"), "actionlint on PATH")
    site.ok("init", "--ci", "github", "--install-from", SOURCE)
    assert shell(f"actionlint .github/workflows/*.yml {REPOSITORY / WORKFLOW}", site.root) == ""
    written = (site.root / WORKFLOW).read_text().replace(f"papershelf[embeddings] @ {SOURCE}", ".[embeddings]")
    assert written.replace(SOURCE, ".") == (REPOSITORY / WORKFLOW).read_text()


def test_only_the_sending_step_gets_the_channels_and_no_suggestion_gets_a_secret(site):
    site.ok("init", "--ci", "github", "--install-from", SOURCE)
    text = (site.root / WORKFLOW).read_text()
    (step,) = (step for step in yaml.safe_load(text)["jobs"]["send"]["steps"] if "ci send" in step.get("run", ""))
    assert all(text.count(f"secrets.{name}") == 1 and name in step["env"] for name in VARIABLES)
    assert "secrets." not in (site.root / ".github/workflows/suggestion.yml").read_text()


def test_an_older_site_gets_the_new_files_and_keeps_its_own(site):
    site.write(WORKFLOW, "name: Mine\n")
    result = site.ok("init", "--ci", "github", "--install-from", SOURCE)
    assert "sends no editions" in result.err and (site.root / WORKFLOW).read_text() == "name: Mine\n"
    assert "created .github/workflows/suggestion.yml" in result.out and "suggest_url: https://github.com/" in result.out
    (site.root / WORKFLOW).unlink()
    assert not site.ok("init", "--ci", "github", "--install-from", SOURCE).err


@pytest.mark.parametrize("origin", ["git@github.com:lab/di.gest.git", "https://me:token@github.com/lab/di.gest"])
def test_init_works_out_where_suggestions_go(tmp_path, origin):
    shell(f"git init -q && git remote add origin {origin}", tmp_path)
    assert "suggest_url" not in run("init", tmp_path, "--ci", "github", "--install-from", SOURCE).out
    assert run("-C", tmp_path, "build").status == 0
    link = '<a href="https://github.com/lab/di.gest/issues/new?template=suggest-a-paper.yml">Suggest a paper</a>'
    assert link in (tmp_path / "public/index.html").read_text()


def fill_inbox(site, service):
    site.append("content/site.yml", f"sources:\n  feeds: [{service.url}/gone]\n")
    service.pages["/gone"] = (404, {}, "")
    site.write(
        "inbox/$(touch hacked).txt", site.dump([PREFILL | {"title": "`touch hacked` $(touch hacked)"}]).read_text()
    )
    site.write("inbox/odd.csv", "title,date\nA Paper,03/04/2025\n")


@pytest.mark.slow
def test_read_the_docs_builds_from_the_inbox(site, service, tmp_path):
    site.ok("init", "--ci", "readthedocs", "--install-from", SOURCE)
    fill_inbox(site, service)
    for command in read_the_docs_commands(site.root)[1:]:
        shell(command, site.root, READTHEDOCS_CANONICAL_URL=PAGES_URL, READTHEDOCS_OUTPUT=str(tmp_path / "out"))
    assert f"{PAGES_URL}papers/touch-hacked" in (tmp_path / "out/html/feed.xml").read_text()
    assert service.requests and not list(tmp_path.rglob("hacked"))


def test_a_morning_ingests_enriches_and_sends_only_what_may_go_unread(site, service, host, chats, monkeypatch):
    slack, _ = chats
    service.papers = listed(1)
    fill_inbox(site, service)
    site.write("inbox/ids.txt", f"arXiv:{service.papers[0]['arxiv']}\n")
    host.variables |= {"EDITION_DAY": "daily", "EDITION_UNREAD": "false"}
    host.secrets["PAPERSHELF_SLACK_URL"] = slack.url
    host.push()
    assert host.run("schedule") == [], host.log
    feed = (host.pages / "feed.xml").read_text()
    assert f"{PAGES_URL}papers/touch-hacked" in feed and service.papers[0]["title"] in feed
    assert not list(host.folder.rglob("hacked")) and not (host.pages / "editions/2026-05-29").exists()
    assert "draft: true" in host.git("show main:content/editions/2026-05-29.md") and not slack.payloads

    monkeypatch.setenv("SOURCE_DATE_EPOCH", str(NOON + DAY))
    host.variables["EDITION_UNREAD"] = "true"
    assert host.run("schedule") == [], host.log
    assert f"{PAGES_URL}editions/2026-05-30/" in slack.text and (host.pages / "editions/2026-05-30").exists()


def test_publishing_and_pushing_sends_once_whatever_fails_or_moves(site, host, chats):
    slack, discord = chats
    publish(site, "old", CORAL)
    site.write("content/sent.tsv", "older\tsmtp\t2026-05-01\tsent\t1\n")  # It was sent by hand.
    host.push()
    host.sha = host.git("rev-parse main")
    host.secrets |= {"PAPERSHELF_SLACK_URL": slack.url, "PAPERSHELF_DISCORD_URL": discord.url}
    publish(site, "new", PREFILL)
    host.push()
    discord.faults[0] = (404, {}, "")
    host.before_job["send"] = lambda: (publish(site, "undeployed", ROUNDING), host.push())
    slack.before_reply = host.push
    assert host.run() == ["send"], host.log
    assert PREFILL["title"] in slack.text and len(slack.payloads) == 1 and not discord.payloads

    assert host.run(jobs=["send"]) == [], host.log
    assert (len(slack.payloads), len(discord.payloads)) == (1, 1) and TOKEN not in host.log
    host.pull()
    assert (site.content / "sent.tsv").read_text().count("\tsent\t") == 3
    assert (site.content / "editions/undeployed.md").exists()


def test_a_pull_request_is_built_and_sends_nothing(site, host, chats):
    host.secrets["PAPERSHELF_SLACK_URL"] = chats[0].url
    publish(site, "new", PREFILL)
    host.push()
    assert host.run("pull_request") == [] and "Checked 1 paper" in host.log
    assert not chats[0].payloads and not host.pages.exists() and host.git("rev-parse main") == host.sha


@pytest.mark.slow
@pytest.mark.parametrize("refused", ["before", "after"])
def test_a_record_that_cannot_be_pushed_never_means_a_second_sending(site, service, chats, refused):
    host, (slack, _) = GitHub(site), chats
    host.secrets["PAPERSHELF_SLACK_URL"] = slack.url
    publish(site, "new", PREFILL)
    host.push()
    host.refuse_pushes(refused == "before")
    slack.before_reply = lambda: host.refuse_pushes(refused == "after")
    host.run()
    assert len(slack.payloads) == (refused == "after") and ("Nothing was sent" in host.log) == (refused == "before")
    host.refuse_pushes(False)
    assert host.run(jobs=["send"]) == [] and len(slack.payloads) == 1


def test_ci_reconciles_with_a_push_that_came_in_between(site, host):
    def work():
        site.ingest([V2])
        site.append(f"content/papers/{SERVING}.md", "\nMine.\n")
        host.push()

    site.ingest([V1])
    site.write("inbox/new.txt", site.dump([V3]).read_text())
    host.push()
    host.before_job = {"update": work, "publish": work}
    assert host.run() == [], host.log
    host.pull()
    assert (site.paper()["title"], site.paper()["notes"], len(site.paper()["sources"])) == (V3["title"], "Mine.", 3)


def test_ci_deploys_and_then_fails_on_the_third_day_of_a_failing_source(site, service, host):
    site.append("content/site.yml", f"sources:\n  feeds: [{service.url}/gone]\n")
    site.write("content/failing.tsv", f"{service.url.removeprefix('http://')}/gone\t2026-05-28\t2\n")
    service.pages["/gone"] = (404, {}, "")
    host.push()
    assert len(host.run()) == 1 and "has failed on 3 days" in host.log and (host.pages / "index.html").exists()


@pytest.mark.parametrize("fault", ["refused", "conflict"])
def test_ci_deploys_although_it_cannot_push_and_then_fails(site, host, fault):
    def meanwhile():
        shell("mkdir content/pages && echo Ours > content/pages/about.md", host.folder / "runner")
        site.write("content/pages/about.md", "Theirs\n")
        host.push()

    site.write("inbox/new.txt", site.dump([PREFILL]).read_text())
    host.push()
    host.refuse_pushes(fault == "refused")
    host.before_job = {"update": meanwhile, "publish": meanwhile} if fault == "conflict" else {}
    assert host.run() == ["saved"] and "was not pushed" in host.log and (host.pages / "index.html").exists()
    assert fault != "conflict" or "Theirs" in (host.pages / "about/index.html").read_text()


def test_steps_that_push_do_not_run_outside_ci(site, monkeypatch):
    monkeypatch.delenv("CI", raising=False)
    assert "only where CI is set" in site.refused("ci", "save", "content", "--branch", "main")


def editions(site):
    return sorted(path.stem for path in site.content.glob("editions/*"))


@pytest.mark.parametrize(
    ("schedule", "days_later", "made"),
    [
        ("Fri", 0, {"2026-w22": "Week 22, 2026"}),
        (" friday ", 1, {}),
        ("weekly", 3, {"2026-w23": "Week 23, 2026"}),
        ("daily", 1, {"2026-05-30": "30 May 2026"}),
        ("monthly", 3, {"2026-06": "Jun 2026"}),
        ("31", 32, {"2026-06": "Jun 2026"}),
        ("29", 2, {}),
        ("", 0, {}),
    ],
)
def test_schedules(site, monkeypatch, schedule, days_later, made):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", str(NOON + days_later * DAY))
    site.ingest([PREFILL])
    site.ok("ci", "edition", "--day", schedule)
    assert editions(site) == list(made)
    assert all(title in (site.content / f"editions/{name}.md").read_text() for name, title in made.items())


def test_an_unknown_schedule_is_refused(site):
    assert "`daily`" in site.refused("ci", "edition", "--day", "fortnightly")


def test_drafts_neither_pile_up_nor_hold_papers_nor_lose_the_owners_words(site, monkeypatch):
    def morning(number):
        monkeypatch.setenv("SOURCE_DATE_EPOCH", str(NOON + number * DAY))
        return site.ok("ci", "edition", "--day", "daily")

    assert "No paper" in morning(-1).out and not editions(site)
    site.ingest(made_up(20))
    site.write("content/editions/mine.md", "---\ndraft: true\n---\nAn idea.\n")
    for number in (0, 1, 1):
        morning(number)
    assert editions(site) == ["2026-05-30", "mine"]
    assert (site.content / "editions/2026-05-30.md").read_text().count("../papers/") == 15
    site.append("content/editions/2026-05-30.md", "\nMy comment.\n")
    assert "still waits" in morning(2).err and editions(site) == ["2026-05-30", "mine"]
    site.ok("edition", "publish", "2026-05-30")
    morning(3)
    assert (site.content / "editions/2026-06-01.md").read_text().count("../papers/") == 5
    site.build("--strict")

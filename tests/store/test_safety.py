"""A full disk, an interruption, a kill or a second command loses nothing, and no write lands outside the site."""

import errno
import itertools
import os
import shutil
import signal
import subprocess
import sys

import pytest

from tests.support import BASE, CORAL, PREFILL, REPOSITORY, ROUNDING, faults, made_up, tree
from tests.support.stand_ins import articles

FULL_DISK = OSError(errno.ENOSPC, "No space left on device")
ONE, OTHER = "chunked-prefill-for-smooth-serving", "careful-rounding-for-weight-quantization"


@pytest.fixture
def stocked(site, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1780000000")
    site.ingest([PREFILL, PREFILL | {"title": "Weave"}, ROUNDING], "--sync")
    site.append(f"content/papers/{ONE}.md", "\nMy note.\n")
    return site


def commands(site):
    return {
        "ingest": ("ingest", site.dump([ROUNDING | {"date": "2025"}, CORAL], "more.txt")),
        "merge": ("merge", ONE, OTHER),
        "split": ("split", ONE),
        "drop": ("drop", ONE),
        "forget": ("forget", "dump-0.txt"),
        "sync": ("ingest", site.dump([CORAL], "dump-0.txt"), "--sync"),
        "upgrade": ("reconcile",),
    }


def before_and_after(site, command):
    """Yields for ever, each time with content/ put back as it was."""
    saved = site.root / "saved"
    shutil.copytree(site.content, saved)
    site.ok(*command)
    states = tree(saved), tree(site.content)
    for count in itertools.count():
        shutil.rmtree(site.content)
        shutil.copytree(saved, site.content)
        yield count, states


def run_with_a_fault(site, command, fault, count):
    with faults.at_write("content", count, faults.raising(fault)):
        return site.run(*command)


def start_with_a_fault(site, command, fault, count):
    arguments = [sys.executable, "-P", faults.__file__, fault, str(count), "-C", site.root, *command]
    return subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)


@pytest.mark.slow
@pytest.mark.parametrize(
    "command", ["fetch --pubmed x", "fetch --biorxiv all", "fetch --journal 1234-5679", "fetch --arxiv x", "enrich"]
)
@pytest.mark.parametrize("fault", [FULL_DISK, KeyboardInterrupt()])
def test_after_a_fault_at_any_write_the_next_run_gets_the_rest(site, service, monkeypatch, command, fault):
    site.ok(*command.split())
    papers = [*articles(1, seed=1, day="2026-06-20"), *articles(1, seed=2, day="2026-06-01")]
    if command == "enrich":
        site.ingest([{"doi": papers[0]["doi"]}, {"pmid": papers[1]["pmid"]}])
    service.records = service.preprints = service.works = papers
    service.papers = [paper | {"arxiv": f"2606.0000{9 - number}"} for number, paper in enumerate(papers)]
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1782200000")
    for count, _ in before_and_after(site, command.split()):
        status = run_with_a_fault(site, command.split(), fault, count).status
        site.ok(*command.split())
        found = sorted((paper["title"], len(paper["sources"])) for paper in site.papers())
        assert found == sorted((paper["title"], 1 + (command == "enrich")) for paper in papers)
        if not status:
            break
    assert count > 5


@pytest.mark.slow
@pytest.mark.parametrize("name", ["ingest", "merge", "split", "drop", "forget", "sync", "upgrade"])
@pytest.mark.parametrize("fault", [FULL_DISK, KeyboardInterrupt()])
def test_a_fault_at_any_write_changes_all_or_nothing(stocked, name, fault):
    if name == "upgrade":
        shutil.rmtree(stocked.content)
        shutil.copytree(REPOSITORY / "tests/fixtures/format-1", stocked.content)
    command = commands(stocked)[name]
    for count, (before, after) in before_and_after(stocked, command):
        result = run_with_a_fault(stocked, command, fault, count)
        assert (result.status, tree(stocked.content)) in ((1, before), (0, after))
        if not result.status:
            break
    assert count > 5


@pytest.mark.slow
@pytest.mark.parametrize("name", ["ingest", "merge"])
def test_a_kill_at_any_write_is_undone_by_the_next_command(stocked, name):
    command = commands(stocked)[name]
    for count, states in before_and_after(stocked, command):
        status = start_with_a_fault(stocked, command, "die", count).wait()
        stocked.ok("review")
        assert status in (0, 9) and tree(stocked.content) in states
        if not status:
            break
    assert count > 5


def kill_midway(site, *command):
    with start_with_a_fault(site, command, "stall", 100) as process:
        assert process.stdout.readline().startswith("stalled")
        process.kill()
    assert process.returncode == -signal.SIGKILL


@pytest.mark.slow
def test_a_real_kill_during_ingest(site):
    dump = site.dump(made_up(1300))
    kill_midway(site, "ingest", dump)
    assert len(list(site.content.glob("papers/*.md"))) == 100
    assert site.papers() == [] and not (site.content / ".pending").exists()
    assert site.ok("ingest", dump, "--json").json["papers"] == 1300


@pytest.mark.slow
def test_a_killed_build_leaves_whole_files_and_the_next_is_clean(site):
    site.ingest(made_up(1300))
    kill_midway(site, "build", "--base-url", BASE)
    written = list(site.public.glob("papers/*/index.html"))
    assert 0 < len(written) < 1300
    assert all(page.read_text().endswith("</html>\n") for page in site.public.rglob("*.html"))
    site.file(written[0].parent.name).unlink()
    site.build()
    site.build("--out", site.root / "clean")
    assert tree(site.public) == tree(site.root / "clean")


@pytest.mark.slow
def test_a_full_disk_at_any_point_of_a_build_spoils_nothing(stocked):
    stocked.build()
    for count in itertools.count(0, 9):
        stocked.write("content/site.yml", f"title: Site {count}\n")
        with faults.at_write("public", count, faults.raising(FULL_DISK), calls=["write"]):
            status = stocked.run("build", "--base-url", BASE).status
        assert all(page.read_text().endswith("</html>\n") for page in stocked.public.rglob("*.html"))
        stocked.build()
        stocked.build("--out", stocked.root / f"clean-{count}")
        assert tree(stocked.public) == tree(stocked.root / f"clean-{count}")
        if not status:
            break
    assert count > 50


@pytest.mark.slow
def test_commands_at_once_take_turns(site):
    processes = [site.start("ingest", site.dump([PREFILL, *made_up(40, seed)])) for seed in range(3)]
    assert [process.wait() for process in processes] == [0, 0, 0] and len(site.papers()) == 121


def test_deleting_the_cache_does_not_let_a_second_command_in(site):
    site.ok("review")
    with site.locked():
        shutil.rmtree(site.root / ".papershelf-cache")
        second = site.start("ingest", site.dump([PREFILL]))
        assert "Waiting" in second.stderr.readline() and not list(site.content.glob("papers/*"))
    assert second.wait() == 0 and len(site.papers()) == 1


def test_an_edit_during_an_ingest_is_not_overwritten(stocked):
    with faults.at_write("content", 0, lambda: stocked.append(f"content/papers/{OTHER}.md", "\nJust now.\n")):
        result = stocked.run(*commands(stocked)["ingest"])
    assert result.status == 1 and OTHER in result.err
    assert [(paper["notes"], paper["date"]) for paper in stocked.papers()] == [("My note.", None), ("Just now.", None)]


def test_a_read_only_folder(stocked, monkeypatch):
    replace = os.replace

    def guarded(source, target):
        if "/content/dumps/" in str(target):
            raise PermissionError(errno.EACCES, "Permission denied", target)
        replace(source, target)

    monkeypatch.setattr(os, "replace", guarded)  # chmod would not stop root.
    assert "permissions" in stocked.refused(*commands(stocked)["ingest"])


@pytest.mark.parametrize("link", ["content/dumps", "content/dropped", "public", "public/papers", ".papershelf-cache"])
def test_no_link_leads_a_write_outside(site, tmp_path, link):
    (outside := tmp_path / "outside").mkdir()
    shutil.rmtree(site.root / link, ignore_errors=True)
    (site.root / link).parent.mkdir(exist_ok=True)
    (site.root / link).symlink_to(outside)
    results = [site.run(*command) for command in (("ingest", site.dump([PREFILL, CORAL])), ("drop", ONE), ("build",))]
    assert any("symbolic link" in result.err for result in results) and tree(outside) == {}


def test_a_forged_list_of_files_deletes_nothing_outside(site):
    site.build()
    site.write("keep/it.txt", "mine")
    (site.public / "link").symlink_to(site.root / "keep")
    site.append("public/.papershelf-files", f"../keep/it.txt\n{site.root}/keep/it.txt\nlink/it.txt\n")
    site.build()
    assert (site.root / "keep/it.txt").exists()


@pytest.mark.parametrize("out", [".", "..", "content", "content/papers/x", "static"])
def test_out_may_not_overlap_the_sources(site, out):
    assert "own files" in site.refused("build", "--out", site.root / out)


def test_a_damaged_or_foreign_cache_changes_nothing(stocked, new_site):
    other = new_site()
    other.ingest([CORAL])
    other.build()
    shutil.copytree(other.root / ".papershelf-cache", stocked.root / ".papershelf-cache", dirs_exist_ok=True)
    assert stocked.ingest([ROUNDING, CORAL])["new"] == 1 and stocked.build()["papers"] == 3
    for file in stocked.root.glob(".papershelf-cache/*"):
        file.write_bytes(file.read_bytes()[:100])
    assert stocked.ingest([CORAL])["new"] == 0 and stocked.build()["papers"] == 3

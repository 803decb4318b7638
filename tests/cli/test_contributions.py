import pytest

from tests.support import commit, git
from tests.support.catalogue import LIST, outline
from tests.support.hosts import GitHub, GitLab
from tests.support.stand_ins import listed

NEW = "---\ntitle: Flint Knapping at Scale\narxiv: 2502.20000\ntopics: [{}]\n---\n"


@pytest.fixture
def catalogue(site):
    site.ingest(LIST, "--sections", "topics")
    site.append("content/site.yml", "readme: README.md\n")
    site.write("README.md", "# Stones\n\nOur own words.\n")
    return site


@pytest.mark.parametrize(
    ("name", "text", "status", "annotation"),
    [
        ("new.md", NEW.format("gravel-surveys"), 0, ""),
        ("new.md", NEW.format(""), 0, "::warning {},line=1::This paper is in no section"),
        ("new.md", NEW.format("Surveys"), 1, "::error {},line=4::Unknown topic “Surveys”"),
        ("new.md", NEW.format("sorting").replace("2502.20000", "soon"), 1, "::error {},line=3::“soon” is not a valid"),
        ("new.yml", NEW.format("sorting"), 1, "::error {},line=1::This file is not read as a paper"),
        ("new.md", "---\ntitle: Weighing pebbles\narxiv: 2501.10002\n---\n", 1, "{},line=1::This paper is listed al"),
        ("new.md", "---\ntitle: Weighing Pebbles by Their Sound\n---\n", 1, "under Pebbles › Surveys"),
    ],
)
def test_the_check_says_what_is_wrong_with_a_new_file(catalogue, monkeypatch, name, text, status, annotation):
    commit(catalogue)
    catalogue.write(f"content/papers/{name}", text)
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    result = catalogue.run("ci", "check", "--since", "HEAD")
    assert result.status == status, result.err
    place = f"file={catalogue.content}/papers/{name}"
    assert annotation.format(place) in result.err if annotation else not result.err


def test_a_duplicate_from_before_does_not_fail_a_pull_request(catalogue):
    catalogue.write("content/papers/again.md", "---\ntitle: Weighing Pebbles by Their Sound\n---\n")
    commit(catalogue)
    catalogue.write("content/papers/new.md", NEW.format("sorting"))
    assert catalogue.ok("ci", "check", "--since", "HEAD").out == "Checked 1 new paper: 0 errors.\n"
    assert "not in this checkout" in catalogue.refused("ci", "check", "--since", "nowhere")


@pytest.mark.slow
@pytest.mark.parametrize("host", [GitHub, GitLab])
def test_ci_refuses_a_duplicate_and_writes_the_readme_after_a_merge(catalogue, host):
    hub = host(catalogue)
    catalogue.write("content/papers/new.md", "---\ntitle: Weighing Pebbles by Their Sound\n---\n")
    hub.push()
    assert hub.run("pull_request")
    assert "This paper is listed already" in hub.log

    catalogue.write("content/papers/new.md", "---\ntitle: Flint Knapping at Scale\ntopics: [sorting]\n---\n")
    hub.push()
    assert not hub.run(jobs=None), hub.log
    hub.pull()
    readme = (catalogue.root / "README.md").read_text("utf-8")
    assert readme.startswith("# Stones\n\nOur own words.\n")
    assert outline(readme)["Pebbles/Sorting"][-1] == "Flint"


@pytest.mark.slow
@pytest.mark.parametrize(("answer", "topics"), [("Gravel > Surveys", ["gravel-surveys", "gravel"]), ("Surveys", [])])
def test_a_suggestion_may_name_its_section(catalogue, service, answer, topics):
    service.papers = listed(1)
    hub = GitHub(catalogue)
    link = f"https://arxiv.org/abs/{service.papers[0]['arxiv']}"
    failed, calls = hub.issue(f"### Link to the paper\n\n{link}\n\n### Section\n\n{answer}")
    assert not failed, hub.log
    (request,) = (call for call in calls if call[0] == "pr")
    assert ("several of that name" in request[-1]) == (not topics)
    git(catalogue, "pull", "--no-rebase", "origin", request[request.index("--head") + 1])
    assert [paper["topics"] for paper in catalogue.papers() if paper["arxiv"] in link] == [topics]

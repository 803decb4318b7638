import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import yaml

from tests.support import (
    PREFILL,
    REPOSITORY,
    SERVING,
    V1,
    V2,
    V3,
    all_facts,
    commit,
    git,
    need,
    run,
    tree,
)
from tests.support.internals import scale_down_host
from tests.support.stand_ins import Service

SOURCE = "git+https://git.example/papershelf.git@v1"
WORKFLOW = ".github/workflows/publish.yml"
GITLAB = {
    "DIGEST_PUSH_TOKEN": "token",
    "CI_SERVER_URL": "http://git.example:8443/lab",
    "CI_SERVER_HOST": "git.example",
    "CI_PROJECT_PATH": "origin",
    "CI_COMMIT_BRANCH": "main",
    "CI_PAGES_URL": "https://example.org/",
}
GITLAB_REMOTE = "http://oauth2:token@git.example:8443/lab/"


def shell(script, folder, **variables):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        ["bash", "-e", "-c", script],
        cwd=folder,
        env=os.environ | variables | {"PATH": path, "GIT_ALLOW_PROTOCOL": "file"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_init_adds_what_is_missing_and_overwrites_nothing(site):
    site.write("content/site.yml", "title: Mine\n")
    (site.content / "topics.yml").unlink()
    site.ok("init")
    assert (site.content / "site.yml").read_text() == "title: Mine\n" and "kv-cache" in (
        site.content / "topics.yml"
    ).read_text()


def test_ci_installs_from_where_this_came_from_and_never_by_name(site):
    assert "no package index" in site.refused("init", "--ci", "github", "--install-from", "papershelf")
    assert "cannot reach" in site.ok("init", "--ci", "github").err
    assert f"pip install {REPOSITORY}\n" in (site.root / WORKFLOW).read_text()
    assert not site.ok("init", "--ci", "gitlab", "--install-from", SOURCE.replace("//", "//me:secret@")).err
    assert f"pip install {SOURCE}\n" in (site.root / ".gitlab-ci.yml").read_text()


def test_workflows_pass_actionlint(site):
    need(shutil.which("actionlint"), "actionlint on PATH")
    site.ok("init", "--ci", "github", "--install-from", SOURCE)
    assert shell(f"actionlint {WORKFLOW} {REPOSITORY / WORKFLOW}", site.root) == ""
    assert (site.root / WORKFLOW).read_text().replace(f"papershelf[embeddings] @ {SOURCE}", ".[embeddings]").replace(
        SOURCE, "."
    ) == (REPOSITORY / WORKFLOW).read_text()


def steps_of(host, root):
    if host == "github":
        jobs = yaml.safe_load((root / WORKFLOW).read_text())["jobs"].values()
        return [
            step["run"]
            for job in jobs
            for step in job["steps"]
            if "run" in step and "== 'pull_request'" not in step.get("if", "")
        ]
    if host == "gitlab":
        config = yaml.safe_load((root / ".gitlab-ci.yml").read_text())
        return config["default"]["before_script"] + config["publish"]["script"] + config["sources"]["script"]
    commands = yaml.safe_load((root / ".readthedocs.yaml").read_text())["build"]["commands"]
    return [f"sh -c '{command}'" for command in commands]  # As Read the Docs runs them.


@pytest.mark.slow
@pytest.mark.parametrize("host", ["github", "gitlab", "readthedocs"])
def test_the_shell_steps_in_a_scratch_clone(site, tmp_path, host):
    service = Service()
    service.faults = {1: (404, {}, "")}
    site.ok("init", "--ci", host, "--install-from", SOURCE)
    site.append("content/site.yml", f"sources:\n  feeds: [{service.url}/gone]\n")
    site.write(
        "inbox/$(touch hacked).txt", site.dump([PREFILL | {"title": "`touch hacked` $(touch hacked)"}]).read_text()
    )
    site.write("inbox/.gitkeep", "")
    site.write("inbox/odd.csv", "title,date\nA Paper,03/04/2025\n")
    start = "git init -qb main && git add . && git -c user.name=A -c user.email=a@example.org commit -qm start"
    shell(f"{start} && git clone -q --bare . ../origin && git clone -q ../origin ../clone", site.root)
    url, clone = "https://example.org/repo", tmp_path / "clone"
    variables = {
        "BASE_URL": url,
        "EDITION_DAY": shell("LC_ALL=C date -u +%a", clone).strip(),
        "CI_PAGES_URL": url,
        "READTHEDOCS_CANONICAL_URL": url,
        "READTHEDOCS_OUTPUT": str(clone / "out"),
    }
    for step in steps_of(host, clone):
        if "pip install" not in step:
            shell(step, clone, **variables)
    service.shutdown()
    feed = (clone / ("out/html" if host == "readthedocs" else "public") / "feed.xml").read_text()
    assert f"{url}/papers/touch-hacked" in feed and service.requests and not list(tmp_path.rglob("hacked"))
    assert len(list(clone.glob("public/editions/*-w*"))) == (host != "readthedocs")
    assert ("Update the digest" in shell("git log", tmp_path / "origin")) == (host == "github")


@pytest.mark.slow
def test_the_wheel_carries_the_theme(tmp_path):
    shell(f"python -m hatchling build --target wheel --directory {tmp_path}", REPOSITORY)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "installed")
    (tmp_path / "installed/site_builder/_theme/static/from-the-wheel.txt").touch()
    shell(
        "python -m site_builder init new && python -m site_builder -C new build",
        tmp_path,
        PYTHONPATH=str(tmp_path / "installed"),
    )
    assert {"from-the-wheel.txt", "search/api.js"} <= tree(tmp_path / "new/public").keys()


def test_the_example_digest_is_made_from_the_example_dumps(site, new_site):
    site.ok("ingest", REPOSITORY / "docs/examples")
    example = new_site()
    shutil.copytree(REPOSITORY / "content", example.content, dirs_exist_ok=True)
    stored, made = (
        [paper | {"added": "", "pick": False, "notes": ""} for paper in all_facts(one)] for one in (example, site)
    )
    assert stored == made and len(made) == 60
    example.build("--strict")
    example.ok("check", "--strict")


def test_wrong_usage_and_a_missing_site(tmp_path):
    assert [run(*arguments).status for arguments in (["nonsense"], ["ingest"], ["ingest", "x", "--date", "soon"])] == [
        2,
        2,
        2,
    ]
    result = run("-C", tmp_path, "build", "--json")
    assert result.status == 1 and "init" in result.json["errors"][0]["remedy"]


@pytest.mark.slow
@pytest.mark.parametrize("host", ["github", "gitlab"])
def test_ci_reconciles_with_a_push_that_came_in_between(site, tmp_path, host):
    site.ok("init", "--ci", host, "--install-from", SOURCE)
    site.ingest([V1])
    site.write("inbox/new.txt", site.dump([V3]).read_text())
    commit(site)
    shell(
        f"git clone -q --bare . ../origin.git && git clone -q --depth 1 file://{tmp_path}/origin.git ../clone",
        site.root,
    )
    site.ingest([V2])
    site.append(f"content/papers/{SERVING}.md", "\nMine.\n")
    commit(site)
    git(site, "push", "../origin.git", "main")
    clone = tmp_path / "clone"
    shell(f"git config url.{tmp_path}/.insteadOf {GITLAB_REMOTE}", clone)
    for step in steps_of(host, clone):
        if "pip install" not in step:
            shell(step.replace("--push-option=ci.skip ", ""), clone, **GITLAB)
    git(site, "pull", "--ff-only", "../origin.git", "main")
    assert (site.paper()["title"], site.paper()["notes"], len(site.paper()["sources"])) == (V3["title"], "Mine.", 3)


@pytest.mark.slow
@pytest.mark.parametrize("host", ["github", "gitlab"])
def test_ci_deploys_and_then_fails_on_the_third_day_of_a_failing_source(site, service, tmp_path, host):
    site.ok("init", "--ci", host, "--install-from", SOURCE)
    site.append("content/site.yml", f"base_url: https://example.org/mine/\nsources:\n  feeds: [{service.url}/gone]\n")
    site.write("content/failing.tsv", f"{service.url.removeprefix('http://')}/gone\t2026-05-28\t2\n")
    service.faults = {1: (404, {}, "")}
    commit(site)
    shell("git clone -q --bare . ../origin && git clone -q ../origin ../clone", site.root)
    *publishing, last = (step for step in steps_of(host, site.root) if "pip install" not in step)
    for step in publishing:
        shell(step, tmp_path / "clone", CI_PAGES_URL="https://pages.example/", BASE_URL="https://example.org/mine/")
    assert "https://example.org/mine/papers/" in (tmp_path / "clone/public/sitemap.xml").read_text()
    with pytest.raises(AssertionError, match="has failed on 3 days"):
        shell(last, tmp_path / "clone")


@pytest.mark.slow
@pytest.mark.parametrize("fault", ["refused", "unreachable", "conflict"])
@pytest.mark.parametrize("host", ["github", "gitlab"])
def test_ci_builds_although_it_cannot_push_and_then_fails(site, tmp_path, host, fault):
    site.ok("init", "--ci", host, "--install-from", SOURCE)
    site.write("inbox/new.txt", site.dump([PREFILL]).read_text())
    commit(site)
    shell("git clone -q --bare . ../origin.git && git clone -q ../origin.git ../clone", site.root)
    clone, origin = tmp_path / "clone", tmp_path / "origin.git"
    shell(f"git config url.{tmp_path}/.insteadOf {GITLAB_REMOTE}", clone)
    shell("git config receive.advertisePushOptions true", origin)
    if fault == "refused":
        shell("mkdir -p hooks && printf '#!/bin/sh\\nexit 1' > hooks/pre-receive && chmod +x hooks/pre-receive", origin)
    elif fault == "unreachable":
        shutil.rmtree(origin)
    else:
        shell("mkdir content/pages && echo Ours > content/pages/about.md", clone)
        site.write("content/pages/about.md", "Theirs\n")
        commit(site)
        git(site, "push", origin, "main")

    output = tmp_path / "output"
    for step in steps_of(host, clone):
        if host == "github" and "papershelf build" in step:  # That job has a checkout of its own.
            shell("git reset --quiet --hard origin/main", clone)
        if "pip install" not in step:
            shell(step, clone, GITHUB_OUTPUT=str(output), **GITLAB)
    assert (clone / "public/index.html").exists()
    assert fault != "conflict" or "Theirs" in (clone / "public/about/index.html").read_text()
    if host == "github":
        assert output.read_text() == "unsaved=true\n"
        last = yaml.safe_load((clone / WORKFLOW).read_text())["jobs"]["saved"]["steps"][0]["run"]
    else:
        assert fault == "conflict" or list(clone.glob("public/papers/chunked-*"))
        (last,) = yaml.safe_load((clone / ".gitlab-ci.yml").read_text())["saved"]["script"]
    with pytest.raises(AssertionError, match="was not pushed"):
        shell(f"exec >&2; {last}", clone, UNSAVED="true")


def committed(folder):
    return set(shell("git init -q && git add . && git ls-files", folder).splitlines())


def put(folder, *paths):
    for path in paths:
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text("Text.\n")


@pytest.mark.parametrize("host", ["github", "gitlab", "readthedocs"])
def test_git_takes_only_what_belongs_to_the_site(tmp_path, host):
    put(tmp_path, "library.bib", "My Library/My Library.rdf", "My Library/files/1/notes.docx", "env/pyvenv.cfg")
    assert "My Library, library.bib" in run("init", tmp_path, "--ci", host, "--install-from", SOURCE).err
    own = {path for path in tree(tmp_path) if path.startswith(("content/", "inbox/", "."))}
    more = {"README.md", "LICENSE", "templates/card.html", "static/a.css", "inbox/a.txt", "content/papers/a/b.png"}
    put(tmp_path, *more, "today.txt", "notes.md", "vault/a.md", "public/index.html", "content/.trash/a.md")
    assert committed(tmp_path) == own | more
    assert not run("init", tmp_path).err


@pytest.mark.parametrize("rules", [None, "/public/\r\n/.papershelf-cache/\r\n"])
def test_init_hides_nothing_of_another_project(tmp_path, rules):
    put(tmp_path, "mkdocs.yml", "docs/index.md", "refs.bib", "data.csv")
    if rules:
        (tmp_path / ".gitignore").write_bytes(rules.encode())
    assert "would commit data.csv, refs.bib" in run("init", tmp_path).err
    put(tmp_path, "later.py", "library.rdf", "library.bib", "public/index.html")
    others = {path for path in committed(tmp_path) if not path.startswith("content/")}
    assert others == {".gitignore", "mkdocs.yml", "docs/index.md", "refs.bib", "data.csv", "later.py"}


def test_init_renews_only_the_rules_that_it_wrote(site):
    put(site.root, "library.rdf")
    site.write(".gitignore", "*.log\n")
    assert "`/*.rdf`" in site.ok("init").err and (site.root / ".gitignore").read_text() == "*.log\n"
    site.write(".gitignore", "/public/\n/.papershelf-cache/\n")
    assert "renewed .gitignore" in site.ok("init").out and "library.rdf" not in committed(site.root)
    put(site.root, "vendor/shelf/pyproject.toml")
    assert "`!/vendor`" in site.ok("init", "--ci", "github", "--install-from", site.root / "vendor/shelf").err


def test_check_tells_what_git_wrongly_takes_or_leaves(site):
    site.write("library.jsonl", site.dump([PREFILL]).read_text())
    site.ok("ingest", site.root / "library.jsonl")
    put(site.root, "figures/plot.svg")
    site.write("content/pages/about.md", "![](../../figures/plot.svg)")
    site.build()
    commit(site)
    (warning,) = site.ok("check", "--json").json["warnings"]
    assert warning["file"] == "figures/plot.svg" and "`!/figures`" in warning["remedy"]
    site.write(".gitignore", "/public/\n")
    (warning,) = site.ok("check", "--json").json["warnings"]
    assert warning["file"] == "library.jsonl" and "raw export" in warning["cause"]


def test_gitlab_counts_folders_too(site, monkeypatch):
    site.ingest([PREFILL])
    site.write("content/site.yml", "host: gitlab\n")
    files = site.build()["files"]
    scale_down_host(monkeypatch, "gitlab", entries=files + 3)
    assert "files and folders, and GitLab Pages takes" in site.refused("check")


def test_read_the_docs_can_install_from_an_address_with_signs(site):
    site.ok("init", "--ci", "readthedocs", "--install-from", f"{SOURCE}#egg=a&subdirectory=b c")
    install = steps_of("readthedocs", site.root)[0].replace("python -m pip install", 'printf "%s|"')
    assert shell(install, site.root) == f"{SOURCE}#egg=a&subdirectory=b c|"


def test_a_site_for_another_field_starts_without_topics(tmp_path):
    assert run("init", tmp_path, "--topics", "none").status == 0
    assert run("-C", tmp_path, "build", "--json").json["topics"] == 0

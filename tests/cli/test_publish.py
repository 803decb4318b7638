import shutil
import zipfile

import pytest

from tests.support import (
    PREFILL,
    REPOSITORY,
    all_facts,
    commit,
    run,
    tree,
)
from tests.support.hosts import SOURCE, WORKFLOW, read_the_docs_commands, shell
from tests.support.internals import scale_down_host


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
    install = read_the_docs_commands(site.root)[0].replace("python -m pip install", 'printf "%s|"')
    assert shell(install, site.root) == f"{SOURCE}#egg=a&subdirectory=b c|"


def test_a_site_for_another_field_starts_without_topics(tmp_path):
    assert run("init", tmp_path, "--topics", "none").status == 0
    assert run("-C", tmp_path, "build", "--json").json["topics"] == 0

"""The cache and the workers change how long a build takes, and never what it writes."""

import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import BASE, PREFILL, made_up, tree, with_packages
from tests.support.internals import compare_all_pairs_up_to, leave_all_jobs_to_workers, scale_down


@pytest.mark.slow
def test_only_what_changed_is_written(site):
    site.ingest(made_up(300))
    first = site.build()
    assert site.build()["written"] == 0
    site.ingest(made_up(1, seed=5))
    assert site.build()["written"] < first["written"] / 6
    (site.public / "index.html").unlink()
    assert site.build()["written"] == 1


@pytest.mark.slow
@pytest.mark.parametrize("exact_up_to", [3000, 0])
def test_an_old_papers_page_changes_only_to_name_a_new_one(site, monkeypatch, exact_up_to):
    compare_all_pairs_up_to(monkeypatch, exact_up_to)
    papers = [{key: paper[key] for key in ("title", "abstract")} for paper in made_up(204)]
    site.ingest(papers[:200])
    site.build()
    old, before = {paper["slug"] for paper in site.papers()}, tree(site.public)
    site.ingest(papers[200:])
    site.build()
    changed = [
        slug for slug in old if (site.public / (path := f"papers/{slug}/index.html")).read_bytes() != before[path]
    ]
    assert changed
    for slug in changed:
        assert {other["data-paper"] for other in site.page(f"papers/{slug}").select("[data-related] li")} - old


def damage_the_cache(site, number):
    """Flips one bit in each file, late enough to leave its seal whole."""
    cached = [file for file in site.root.glob(".papershelf-cache/*") if file.stat().st_size > 100]
    assert len(cached) > 6
    for file in cached:
        data = bytearray(file.read_bytes())
        data[len(data) * (number + 2) // 8] ^= 1
        file.write_bytes(data)
    site.write("content/pages/news.md", f"# News {number}\n")  # So that the build has work to do.


CHANGES = {
    "ingest": lambda site, slugs, n: site.ingest(made_up(3, seed=n + 1)),
    "note": lambda site, slugs, n: site.append(f"content/papers/{slugs[n]}.md", f"\nNote {n}\n"),
    "retitle": lambda site, slugs, n: site.file(slugs[n]).write_text(
        site.file(slugs[n]).read_text().replace('title: "', 'title: "On ')
    ),
    "delete": lambda site, slugs, n: site.file(slugs[n]).unlink(),
    "merge": lambda site, slugs, n: site.ok("merge", slugs[n], slugs[n + 1]),
    "drop": lambda site, slugs, n: site.ok("drop", slugs[n]),
    "settings": lambda site, slugs, n: site.write("content/site.yml", f"title: Site {n}\npage_size: {n + 2}\n"),
    "topics": lambda site, slugs, n: site.write("content/topics.yml", f"t{n}:\n  phrases: [coral, gene]\n"),
    "template": lambda site, slugs, n: site.write("templates/card.html", f"<p>{n} {{{{ paper.title }}}}</p>"),
    "page": lambda site, slugs, n: site.write("content/pages/about.md", f"# About {n}\n"),
    "damage": lambda site, slugs, n: damage_the_cache(site, n),
    "output": lambda site, slugs, n: site.write(f"public/papers/{slugs[n]}/index.html", "changed"),
}


@pytest.mark.slow
@pytest.mark.parametrize("change", CHANGES)
@settings(max_examples=2)
@given(before=st.lists(st.sampled_from(list(CHANGES)), max_size=2), number=st.integers(0, 5))
def test_an_incremental_build_equals_a_clean_one(new_site, monkeypatch, change, before, number):
    scale_down(monkeypatch, items_a_batch=5)
    site = new_site()
    site.ingest(made_up(12))
    site.build()
    for name in (*before, change):
        CHANGES[name](site, sorted(path.stem for path in site.content.glob("papers/*.md")), number)
        site.build()
    shutil.rmtree(site.root / ".papershelf-cache")
    site.build("--out", site.root / "clean")
    assert tree(site.public) == tree(site.root / "clean")


@pytest.mark.slow
def test_another_version_of_a_library_ignores_the_old_cache(site, tmp_path):
    def cache_after_a_build():
        site.write("public/index.html", "So that the build has work to do.")
        assert site.start("build", "--base-url", BASE, env=with_packages(library.parent)).wait() == 0
        return {file.read_bytes() for file in site.root.glob(".papershelf-cache/[!.]*")}

    (library := tmp_path / "libraries/some_library-1.0.dist-info").mkdir(parents=True)
    site.ingest([PREFILL])
    site.build()
    shutil.rmtree(site.root / ".papershelf-cache")
    old = cache_after_a_build()
    assert old & cache_after_a_build()
    library.rename(library.with_name("some_library-1.1.dist-info"))
    assert not old & cache_after_a_build()


@pytest.mark.slow
def test_spawned_workers_give_the_bytes_of_one_process(site, monkeypatch):
    site.ingest(made_up(30))
    assert site.start("build", "--base-url", BASE, "--out", site.root / "alone").wait() == 0
    shutil.rmtree(site.root / ".papershelf-cache")
    left_to_workers = leave_all_jobs_to_workers(monkeypatch)
    scale_down(monkeypatch, items_a_process=5, items_a_batch=7, pages_a_batch=9)
    site.build()
    assert len(left_to_workers) > 10 and len(list(site.root.glob(".papershelf-cache/read_papers-*"))) == 5
    assert tree(site.public) == tree(site.root / "alone")


@pytest.mark.slow
def test_workers_rewrite_papers_as_one_process_does(new_site, monkeypatch):
    def papers_after_a_second_dump():
        site = new_site()
        site.ingest(made_up(12))
        for file in site.content.glob("papers/*.md"):
            file.write_text(file.read_text().replace("---\n", "---\nown: {nested: [1, 2]}  # Mine.\n", 1))
        site.ingest([paper | {"keywords": ["later"]} for paper in made_up(12)])
        return tree(site.content / "papers")

    alone = papers_after_a_second_dump()
    left_to_workers = leave_all_jobs_to_workers(monkeypatch)
    scale_down(monkeypatch, items_a_process=5)
    assert papers_after_a_second_dump() == alone and left_to_workers
    assert all(b"# Mine." in text and b"later" in text for text in alone.values())

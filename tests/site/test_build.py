import gzip
import json
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import feedparser
import pytest

from tests.support import BASE, CORAL, PREFILL, ROUNDING, made_up, tree
from tests.support.internals import compare_all_pairs_up_to, scale_down, scale_down_host

SLUG = "chunked-prefill-for-smooth-serving"


def slugs_on(page, within=""):
    return [node["data-paper"] for node in page.select(f"{within} [data-paper]")]


@pytest.mark.parametrize("papers", [[], [PREFILL], [{"title": "Of"}], made_up(7)])
def test_a_site_of_any_size_has_every_page_and_no_broken_link(site, papers):
    if papers:
        site.ingest(papers)
    site.build("--strict")
    built = tree(site.public)
    pages = [
        f"{folder}index.html"
        for folder in ("", "papers/", "topics/", "topics/kv-cache/", "search/", "archive/", "list/", "map/")
    ]
    assert {*pages, "404.html", "feed.xml", "topics/kv-cache/feed.xml", "sitemap.xml", "search/api.js"} <= built.keys()
    assert all(data.rstrip().endswith(b"</html>") for path, data in built.items() if path.endswith(".html"))
    site.ok("check", "--strict")


def test_a_papers_page(site):
    site.ingest(
        [
            PREFILL
            | {
                "abstract": r"It takes $\frac{n}{2}$ steps and $5.",
                "former_titles": ["Older"],
                "authors": ["Ada Example"],
            }
        ],
        name="a.txt",
    )
    site.append(
        f"content/papers/{SLUG}.md",
        "\n# Mine\n\nSee [topics](/topics/) and ![a plot](https://example.org/a.png) for $x^2$.\n",
    )
    site.build()
    page = site.page(f"papers/{SLUG}")
    assert page.select_one("[data-abstract] math mfrac") and "steps and $5." in page.select_one("[data-abstract]").text
    assert (
        page.select_one("[data-notes] math msup")
        and page.select_one("[data-notes] a")["href"] == "../../topics/"
        and not page.img
    )
    assert all(text in page.main.text for text in ("Older", "Ada Example", "Find on arXiv", f"@misc{{{SLUG},"))
    assert "a.txt" not in page.text and page.select_one("[name=citation_author]")["content"] == "Ada Example"
    site.append("content/site.yml", "citation_tags: no\n")
    site.build()
    assert not site.page(f"papers/{SLUG}").select("[name^=citation_]")


@pytest.mark.parametrize("exact_up_to", [3000, 0])
def test_related_papers_share_their_subject(site, monkeypatch, exact_up_to):
    compare_all_pairs_up_to(monkeypatch, exact_up_to)
    subject = {paper["slug"]: paper["venue"] for paper in site.read(made_up(90))}
    site.build()
    for slug, own in subject.items():
        others = slugs_on(site.page(f"papers/{slug}"), "[data-related]")
        assert slug not in others and [subject[other] for other in others] == [own] * 5


def test_feeds_go_by_arrival_and_never_notify_twice(site):
    def entries():
        site.build()
        feed = feedparser.parse((site.public / "feed.xml").read_bytes())
        assert not feed.bozo
        return [(entry.id, entry.updated, entry.link) for entry in feed.entries]

    site.ingest([PREFILL | {"date": "2025", "arxiv": "2503.10000"}])
    site.ingest([CORAL | {"date": "1999"}, ROUNDING])
    before = entries()
    assert before[-1][2] == f"{BASE}papers/{SLUG}/"
    site.ingest([{"title": "A New Name", "url": "arxiv.org/abs/2503.10000v2"}])
    assert entries() == before
    site.ok("merge", SLUG, "coral-spawning-under-moonlight")
    assert entries() == before[1:]


def test_without_a_base_url_the_build_says_so(site):
    assert "base_url" in site.refused("build", "--strict") and not site.public.exists()
    assert "base_url" in site.ok("build").err and not (site.public / "feed.xml").exists()


def test_a_long_sitemap_gets_an_index(site, monkeypatch):
    scale_down(monkeypatch, urls_a_sitemap=25)
    site.build()
    parts = [
        node.text.removeprefix(BASE) for node in ElementTree.parse(site.public / "sitemap.xml").iterfind(".//{*}loc")
    ]
    assert len(parts) == 2 and all(len(ElementTree.parse(site.public / part).getroot()) <= 25 for part in parts)


def test_stale_pages_go_and_foreign_files_stay(site):
    site.ingest([PREFILL, CORAL])
    site.build()
    site.write(f"public/papers/{SLUG}/slides.pdf", "mine")
    site.file(SLUG).unlink()
    shutil.rmtree(site.root / ".papershelf-cache")
    site.build()
    assert [path.name for path in (site.public / "papers" / SLUG).iterdir()] == ["slides.pdf"]
    site.write("other/index.html", "mine")
    assert "will not overwrite" in site.refused("build", "--out", site.root / "other")
    assert tree(site.root / "other") == {"index.html": b"mine"}


def test_overrides(site):
    site.ingest([PREFILL])
    site.write(
        "templates/paper.html",
        '{% extends "builtin/paper.html" %}{% block head %}<meta name="own" content="{{ paper.slug }}">{% endblock %}',
    )
    site.write("static/css/site.css", "body {}")
    site.build()
    assert site.page(f"papers/{SLUG}").select_one("[name=own]")["content"] == SLUG
    assert (site.public / "css/site.css").read_text() == "body {}"


@pytest.mark.parametrize(
    ("file", "text", "line", "cause"),
    [
        ("content/papers/a.md", "---\ndate: 2020\ntitle: One: Two\n---\n", 3, "Broken YAML"),
        ("content/papers/a.md", "---\ntitle: One\n", 1, "never ends"),
        ("content/papers/a.md", "No front matter\n", 1, "no title"),
        ("content/papers/a.md", "---\ntitle: One\ndate: 03/04/2025\n---\n", 3, "date"),
        ("content/papers/a.md", "---\ntitle: We are #1\n---\n", 2, "comment"),
        ("content/papers/a.md", "---\ntitle: One\ntitle: Two\n---\n", 3, "twice"),
        ("content/papers/a.md", "---\ntitle: One\ncode: ['javascript:alert(1)']\n---\n", 3, "http"),
        ("content/papers/a.md", "---\ntitle: One\naliases: [../../out]\n---\n", 3, "slug"),
        ("content/site.yml", "title: A\nbase_ur: x\n", 2, "base_url"),
        ("content/topics.yml", "a:\n  name: A\n../b:\n  name: B\n", 3, "slug"),
        ("content/topics.yml", "a: &x\n  name: A\nb: *x\n", 1, "aliases"),
        ("content/pages/topics.md", "# Topics\n", 1, "would both be"),
        ("templates/home.html", "\n{{ nothing.here }}", 2, "nothing"),
        ("templates/footer.html", "\n\n{% if %}", 3, "Broken template"),
    ],
)
def test_a_mistake_is_named_by_file_and_line(site, file, text, line, cause):
    site.write(file, text)
    message = site.refused("build")
    assert f"{file}:{line}: " in message and cause in message


def test_check_finds_what_is_broken(site, monkeypatch):
    site.write(
        "content/papers/a.md",
        "---\ntitle: One\ntopics: [quantisation]\n---\n\nText.\n\n[a](../gone/) [b](../../topics/#gone)\n",
    )
    site.build()
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    result = site.run("check", "--json")
    assert result.status == 1 and len(result.json["errors"]) == 3
    assert all(
        text in result.err for text in ("content/papers/a.md,line=3::Unknown topic", "no such page", "no such anchor")
    )


def test_a_hosts_limit_comes_with_a_way_to_stay_under_it(site, monkeypatch):
    site.ingest(made_up(60))
    scale_down_host(monkeypatch, "github", files=site.build()["files"] - 3)
    setting = site.refused("check").split("`")[1]
    site.append("content/site.yml", f"{setting}\n")
    site.build()
    assert site.ok("check", "--json").json["papers"] == 60


@pytest.mark.slow
def test_the_real_site_is_whole_and_light(real_site):
    real_site.ok("check")
    built = tree(real_site.public)
    loaded = [
        "css/site.css",
        "css/papers.css",
        "css/marks.svg",
        "favicon.svg",
        *(f"js/{name}.js" for name in ("site", "dom", "language")),
        *(f"js/reader/{name}.js" for name in ("keys", "marks", "state", "visit")),
        "new/latest.json",
    ]
    heaviest = max(len(gzip.compress(built[f"papers/{paper['slug']}/index.html"])) for paper in real_site.papers())
    assert heaviest + sum(len(gzip.compress(built[path])) for path in loaded) < 30_000


def test_inside_a_real_mkdocs_site(site, tmp_path):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/index.md").write_text("# Docs\n")
    (tmp_path / "mkdocs.yml").write_text("site_name: Docs\n")
    subprocess.run([sys.executable, "-m", "mkdocs", "build", "--quiet"], cwd=tmp_path, check=True)
    before = tree(tmp_path / "site")
    site.ingest([PREFILL])
    site.append("content/site.yml", "back_url: ../\nback_title: Docs\n")
    site.build("--out", tmp_path / "site/digest")
    site.ok("check", "--out", tmp_path / "site/digest")
    assert {path: data for path, data in tree(tmp_path / "site").items() if not path.startswith("digest/")} == before
    assert 'href="../../../">← Docs' in (tmp_path / "site/digest/papers" / SLUG / "index.html").read_text()
    assert "will not overwrite" in site.refused("build", "--out", tmp_path / "site")


def test_another_layout_of_the_index_has_another_format(site):
    """An open page keeps its scripts through a deployment, and only this number tells it that they are too old."""
    site.ingest([CORAL, *made_up(9)])
    site.build()
    index = json.loads((site.root / "public/search/index.json").read_bytes())
    keys = """chunkSize chunks fields format has hints levels mostHinted names papers plurals related relatedSize
        segments spellings stopWords tastes topics version"""
    assert (index["format"], sorted(index)) == (4, keys.split())


def test_a_new_paper_does_not_change_every_page(site, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1780000000")
    site.ingest([PREFILL, CORAL])
    site.build()
    before = (site.public / "list/index.html").read_bytes()
    site.ingest(made_up(1))
    site.build()
    assert (site.public / "list/index.html").read_bytes() == before

"""Sentence vectors, from the real model."""

import itertools
import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.support import made_up, need, tree, with_packages

pytestmark = pytest.mark.slow


# The papers of one subject have no word in common, so only a model can tell that they belong together.
DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
VECTORS = ".papershelf-vectors/vectors.bin"
SUBJECTS = {
    "illness": ["Doctors cure tumours", "Cancer therapy trials", "Oncology patients recover", "Leukaemia drug dosing"],
    "space": ["Distant galaxies glow", "Telescope watches stars", "Astronomers find planets", "Supernova nebula light"],
    "money": ["Banks raise interest", "Stock markets tumble", "Investors fear inflation", "Currency trading profits"],
}
SUBJECT_OF = {title: subject for subject, titles in SUBJECTS.items() for title in titles}


def stored_vectors(site):
    """The file has a line that names the model, and then a key of 12 bytes and a vector for each paper."""
    model, _, data = (site.root / VECTORS).read_bytes().partition(b"\n")
    size = 12 + json.loads(model)["dimensions"]
    return {data[start : start + size] for start in range(0, len(data), size)}


@pytest.fixture(scope="module", autouse=True)
def model_folder(tmp_path_factory):
    import huggingface_hub

    folder = tmp_path_factory.mktemp("model")
    for name in ("tokenizer.json", "onnx/model_quantized.onnx"):
        try:
            path = huggingface_hub.try_to_load_from_cache(DEFAULT_MODEL, name)
            shutil.copy(path or huggingface_hub.hf_hub_download(DEFAULT_MODEL, name), folder)
        except OSError as error:
            need(False, f"the model {DEFAULT_MODEL} ({error})")
    return folder


@pytest.fixture
def titled(site):
    site.write("content/topics.yml", "")
    site.slugs = {paper["title"]: paper["slug"] for paper in site.read([{"title": title} for title in SUBJECT_OF])}
    return site


def related_titles(site, title):
    return [link.text for link in site.page(f"papers/{site.slugs[title]}").select("[data-related] a")]


def test_vectors_relate_papers_that_share_no_word(titled):
    titled.build()
    assert not any(related_titles(titled, title) for title in SUBJECT_OF)
    before, flat_map = tree(titled.content), (titled.public / "map/points.json").read_bytes()
    assert titled.ok("embed", "--json").json == {"model": DEFAULT_MODEL, "papers": 12, "embedded": 12}
    titled.build()
    assert all(SUBJECT_OF[related_titles(titled, title)[0]] == subject for title, subject in SUBJECT_OF.items())
    assert tree(titled.content) == before and (titled.public / "map/points.json").read_bytes() != flat_map
    alike = titled.ok("list", "--like", titled.slugs["Banks raise interest"], "--limit", "3", "--json").json
    assert {SUBJECT_OF[paper["title"]] for paper in alike} == {"money"}
    groups = {frozenset(topic["papers"]) for topic in titled.ok("topics", "suggest", "--count", "3", "--json").json}
    assert groups == {frozenset(map(titled.slugs.get, titles)) for titles in SUBJECTS.values()}


def test_a_topic_by_examples(titled):
    examples = [titled.slugs[title] for title in SUBJECTS["space"]]
    titled.write("content/topics.yml", f"science: {{}}\nsky:\n  parent: science\n  examples: {examples[:2]}\n")
    titled.ok("embed")
    titled.edit(examples[2], "title:", "not_topics: [sky]\ntitle:")
    for topic in ("sky", "science"):
        assert {one["slug"] for one in titled.ok("list", f"topic:{topic}", "--json").json} == {*examples} - {
            examples[2]
        }
    titled.build("--strict")
    assert "Why here: like “" in titled.page("topics/sky").text
    titled.append("content/topics.yml", "land:\n  examples:\n    - gone\n")
    assert "content/topics.yml:7: The example “gone”" in titled.refused("check")


def test_only_what_is_new_or_changed_is_embedded(titled):
    titled.ok("embed")
    slug = titled.slugs["Banks raise interest"]
    titled.append(f"content/papers/{slug}.md", "\nA note.\n")
    titled.file(slug).rename(titled.file("renamed"))
    shutil.rmtree(titled.root / ".papershelf-cache")
    assert titled.ok("embed", "--json").json["embedded"] == 0
    titled.edit("renamed", "raise", "lower")
    titled.ingest(made_up(2))
    assert titled.ok("embed", "--json").json["embedded"] == 3 and len(stored_vectors(titled)) == 14


def test_it_resumes_after_an_interruption_in_mid_write(site, monkeypatch):
    from onnxruntime import InferenceSession

    site.ingest(made_up(60))
    run, calls = InferenceSession.run, itertools.count()

    def interrupted(*arguments):
        if next(calls) == 40:
            raise KeyboardInterrupt
        return run(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(InferenceSession, "run", interrupted)
        site.refused("embed")
    with open(site.root / VECTORS, "ab") as file:
        file.write(b"half a vector")
    assert site.ok("embed", "--json").json["embedded"] == 35
    resumed = stored_vectors(site)
    (site.root / VECTORS).write_bytes(os.urandom(999))
    site.build()
    assert site.ok("embed", "--json").json["embedded"] == 60 and stored_vectors(site) == resumed


def test_papers_without_a_vector_take_part_and_build_loads_no_model(site):
    site.ingest(made_up(60))
    site.ok("embed")
    site.ingest(made_up(3, seed=1), name="new.txt")
    command = [sys.executable, "-X", "importtime", "-m", "site_builder", "-C", site.root, "build"]
    trace = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "numpy" in trace and "onnxruntime" not in trace and "huggingface" not in trace
    subject = {paper["slug"]: paper["venue"] for paper in site.papers()}
    for slug in list(subject)[-3:]:
        related = site.page(f"papers/{slug}").select("[data-related] [data-paper]")
        assert [subject[other["data-paper"]] for other in related] == [subject[slug]] * 5


def test_a_model_from_a_folder(titled, model_folder, tmp_path):
    shutil.copytree(model_folder, titled.root / "models/mini")
    titled.append("content/site.yml", "embedding_model: models/mini\n")
    assert titled.ok("embed", "--json").json["model"] == str(titled.root / "models/mini")
    assert titled.ok("embed", "--model", model_folder, "--json").json["embedded"] == 0
    assert "with any of tokenizer.json" in titled.refused("embed", "--model", tmp_path)
    (titled.root / "models/mini/model_quantized.onnx").write_text("No model.")
    assert "cannot be run" in titled.refused("embed") and len(stored_vectors(titled)) == 12


def test_without_the_extra_it_says_what_to_install(site, tmp_path):
    (tmp_path / "onnxruntime.py").write_text("raise ModuleNotFoundError(name=__name__)")
    _, message = (process := site.start("embed", env=with_packages(tmp_path))).communicate()
    assert process.returncode == 1 and "pip install '.[embeddings]'" in message


def test_keep_top_embeds_what_it_judges(titled):
    titled.ok("embed")
    titled.edit(titled.slugs["Doctors cure tumours"], "title:", "pick: true\ntitle:")
    new = ["Comets orbit suns", "Chemotherapy shrinks melanoma", "Lenders cut mortgages"]
    assert titled.ingest([{"title": title} for title in new], "--keep-top", "1")["titles"] == [new[1]]

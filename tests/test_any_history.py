"""Random histories of a site. After each step, nothing that the owner typed is lost, and all else is what entries give.

HISTORIES=500 tries more of them.
"""

import itertools
import os
import random
import re
import shutil

import pytest

from site_builder.ingest.combine import combine
from site_builder.ingest.dumps.read import read_dump
from site_builder.ingest.years import dated
from tests.support import commit, git, made_up

STEPS = 30
WORKS = made_up(6)
TYPED = re.compile(r"typed\d+x")
CHECKED = ("title", "abstract", "venue", "date", "arxiv")


class History:
    def __init__(self, site, seed):
        self.site, self.random, self.count = site, random.Random(seed), itertools.count()
        self.typed = set()  # Each edit has a word of its own.
        self.without_venue = set()
        self.dumps = {}  # By name, the entries of each version.
        self.log = []

    def run(self, *arguments):
        """A command may be refused, but never crash."""
        result = self.site.run(*arguments)
        self.log.append((*map(str, arguments), result.status, result.err))
        return result.status == 0

    def files(self, *folders):
        return sorted(file for folder in folders for file in self.site.content.glob(f"{folder}/*.md"))

    def slugs(self, count):
        slugs = [file.stem for file in self.files("papers")]
        return self.random.sample(slugs, count) if len(slugs) >= count else ["none"] * count

    def record(self, number):
        """One of several versions of a work. Some have too little in common to match by themselves."""
        version, work = self.random.randint(1, 3), WORKS[number]
        record = {"key": f"k{number}", "title": work["title"], "date": str(2020 + version), "venue": f"Place {version}"}
        if self.random.random() < 0.8:
            record["abstract"] = f"{work['abstract']} Version {version}."
        if self.random.random() < 0.7:
            record["url"] = f"arxiv.org/abs/2503.1000{number}v{version}"
            record["title"] = self.random.choice([work["title"], f"Work {number} under name {version}"])
        return record | {"keywords": self.random.sample("abcd", 2), "updated": f"202{version}-01-01"}

    def take(self, name, *options):
        numbers = self.random.sample(range(len(WORKS)), self.random.randint(1, 4))
        file = self.site.dump([self.record(number) for number in numbers], name)
        new = read_dump(file.read_bytes(), name)
        self.dumps.setdefault(name, {})[new.dump.id] = [dated(entry, new.dump) for entry in new.entries]
        self.log.append(file.read_text())
        assert self.run("ingest", file, *options)

    def ingest(self):
        self.take(f"dump-{next(self.count)}")

    def sync(self):
        self.take("library", "--sync")

    def forget(self):
        self.run("forget", self.random.choice(sorted(self.dumps)))

    def merge(self):
        self.run("merge", *self.slugs(2))

    def split(self):
        self.run("split", *self.slugs(1))

    def drop(self):
        self.run("drop", *self.slugs(1))

    def undo(self):
        named = [file.read_text().split("\n")[0].split()[-1] for file in sorted(self.site.content.glob("decisions/*"))]
        self.run("undo", self.random.choice([*named, *(file.stem for file in self.files("dropped")), "none"]))

    def rename(self):
        (slug,) = self.slugs(1)
        if slug != "none":
            self.log.append(("rename", slug, name := f"renamed-{next(self.count)}"))
            self.site.file(slug).rename(self.site.file(name))
            self.without_venue = {name if other == slug else other for other in self.without_venue}

    def write(self):
        word = f"typed{next(self.count)}x"
        self.site.write(f"content/papers/{word}.md", f"---\ntitle: On {word}\n---\n")
        self.log.append(("write", word))
        self.typed.add(word)

    def delete_cache(self):
        shutil.rmtree(self.site.root / ".papershelf-cache", ignore_errors=True)

    def edit(self):
        (slug,) = self.slugs(1)
        if slug == "none":
            return
        word, before = f"typed{next(self.count)}x", self.site.file(slug).read_text()
        pattern, replacement = self.random.choice(
            [
                (r"^title: .*", f"title: On {word}"),
                (r"^title: [^#\n]*$", rf"\g<0> # {word}"),
                (r"^title:", rf"# {word}\ntitle:"),
                (
                    r"^rating: .*|(?=\n---\n)(?<!--)",
                    f"rating: {word}" if "\nrating:" in before else f"\nrating: {word}",
                ),
                (r"^venue: .*", f"venue: {word}"),
                (r"^venue: .*\n", ""),
                (r"^keywords:.*\n", rf"\g<0>  - {word}\n"),
                (r"(?<=\n---\n\n)(?=\w)", f"[{word}](https://example.org/) "),
                (r"\Z", f"\nA note, {word}.\n"),
                (r"^A note, \w+\.", rf"\g<0> And {word}."),
            ]
        )
        after = re.sub(pattern, replacement, before, count=1, flags=re.M)
        self.site.file(slug).write_text(after)
        self.log.append(("edit", slug, pattern, word))
        self.typed = self.typed - set(TYPED.findall(before)) | set(TYPED.findall(after))
        if after != before and not replacement:
            self.without_venue.add(slug)

    def two_branches(self):
        commit(self.site)
        start = set(self.typed)
        sides = []
        for branch in (["-B", "other"], ["main"]):
            git(self.site, "checkout", *branch)
            self.log.append(branch)
            self.typed = set(start)
            for _ in range(self.random.randint(1, 3)):
                self.step(self.ON_A_BRANCH)
            commit(self.site)
            sides.append(self.typed)
        self.without_venue = set()
        self.log.append(git(self.site, "merge", "other", check=False).stdout)
        if self.run("reconcile"):
            self.typed = (sides[0] & sides[1]) | (sides[0] - start) | (sides[1] - start)
            assert git(self.site, "ls-files", "--unmerged").stdout == ""
            commit(self.site)
        else:
            assert "Both branches edited" in self.log[-1][-1]
            git(self.site, "merge", "--abort")

    ON_A_BRANCH = (ingest, ingest, sync, forget, merge, split, drop, undo, undo, rename, write, edit, edit, edit, edit)

    def step(self, choices):
        self.random.choice(choices)(self)

    def check(self):
        in_files = {word for file in self.files("papers", "dropped") for word in TYPED.findall(file.read_text())}
        assert self.typed <= in_files
        papers = self.site.papers()
        self.without_venue &= {paper["slug"] for paper in papers if not paper["aliases"]}
        listed = [(source["dump"], source["entry"]) for paper in papers for source in paper["sources"]]
        assert len(listed) == len(set(listed))
        for paper in papers:
            assert paper["slug"] not in self.without_venue or paper["venue"] is None
            if paper["sources"]:
                self.check_facts(paper)

    def check_facts(self, paper):
        on_file = {file.stem for file in self.site.content.glob("dumps/*")}
        entries = [
            next(entries for id, entries in self.dumps[source["dump"]].items() if id in on_file)[source["entry"] - 1]
            for source in paper["sources"]
        ]
        derived = combine(entries)
        for name in CHECKED:
            value = paper[name] or ""
            is_the_owners = TYPED.search(value) or (name == "venue" and not value and "venue" in paper["edited"])
            if paper["aliases"] and name == "title":  # The owner chose it, and its entry may be gone since.
                continue
            if paper["aliases"] and not is_the_owners:  # The paper that was kept may give it.
                assert not value or value in {getattr(entry.facts, name) for entry in entries}, (paper["slug"], name)
            elif not is_the_owners:
                assert value == getattr(derived, name), (paper["slug"], name)
        assert {word for word in paper["keywords"] if not TYPED.search(word)} == set(derived.keywords), paper["slug"]


@pytest.mark.parametrize("seed", range(int(os.environ.get("HISTORIES", 12))))
def test_any_history(site, seed):
    site.write("content/topics.yml", "")
    history = History(site, seed)
    history.ingest()
    try:
        for _ in range(STEPS):
            history.step((*History.ON_A_BRANCH, History.two_branches, History.two_branches, History.delete_cache))
            history.check()
        site.ok("build")
    finally:
        print(*history.log, sep="\n")

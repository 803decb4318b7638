"""Random histories of a site. After each step, no typed word is lost, no deleted word is back, and all else is what the
entries give.

HISTORIES=500 tries more of them.
"""

import itertools
import os
import random
import re
import shutil

import pytest

from tests.support import commit, git, made_up
from tests.support.internals import combine, entries_by_slug

pytestmark = pytest.mark.slow


STEPS = 30
# With abstracts of a real length, git takes a file that has moved and changed for the same file.
WORKS = [work | {"abstract": " ".join([work["abstract"]] * 4)} for work in made_up(6)]
TYPED = re.compile(r"typed\d+x")
CHECKED = ("title", "abstract", "venue", "date", "arxiv")


class History:
    def __init__(self, site, seed):
        self.site, self.random, self.count = site, random.Random(seed), itertools.count()
        self.typed = set()  # Each edit has a word of its own.
        self.deleted = set()
        self.reworded = set()  # The words on lines that were changed. Two versions of one line may both stay.
        self.without_venue = set()
        self.dumps = set()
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
        record = {"title": work["title"], "date": str(2020 + version), "venue": f"Place {version}"}
        if self.random.random() < 0.8:
            record["abstract"] = f"{work['abstract']} Version {version}."
        if self.random.random() < 0.7:
            record["url"] = f"arxiv.org/abs/2503.1000{number}v{version}"
            record["title"] = self.random.choice([work["title"], f"Work {number} under name {version}"])
        return record | {
            "volume": str(number + 1),
            "keywords": self.random.sample("abcd", 2),
            "updated": f"202{version}-01-01",
        }

    def take(self, name, *options):
        """Keys go by a record's place in the file, as if a tool had handed them out anew."""
        numbers = self.random.sample(range(len(WORKS)), self.random.randint(1, 4))
        records = [
            self.record(number) | {"key": f"example2020{key}"} for key, number in zip("abcd", numbers, strict=False)
        ]
        file = self.site.dump(records, name)
        self.dumps.add(name)
        self.log.append(file.read_text())
        assert self.run("ingest", file, *options)

    def ingest(self):
        self.take(f"dump-{next(self.count)}")

    def sync(self):
        self.take("library", "--sync")

    def back_up(self):
        """A site's own backup changes none of its papers."""
        assert self.run("reconcile")
        before, backup = self.site.papers(), self.site.ok("export", "--format", "jsonl").out
        if before:
            assert self.run("ingest", self.site.dump(backup, f"backup-{next(self.count)}"))
            for old, new in zip(before, self.site.papers(), strict=True):
                assert new | {"added": ""} == old | {"added": ""}  # Any first dump dates a paper written by hand.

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
        self.site.write(f"content/papers/{word.replace('typed', 'mine')}.md", f"---\ntitle: On {word}\n---\n")
        self.reworded.add(word)  # Its file needs a title, so undoing a merge brings this one back.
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
                (r"\Z", f"\nA note, {word}.\n"),
                (r"^A note, \w+\.", rf"\g<0> And {word}."),
                (r"\nA note, .*\n", "\0"),
                (r"\nA note, .*\n\Z", "\0"),
                (r"^(?:#|rating:|  - typed).*\n", "\0"),
                (r"^title:", "pick: true\ntitle:" if "\npick:" not in before else "title:"),
                (r"(?=\n---\n)(?<!--)", "\npick: true" if "\npick:" not in before else "\0"),
            ]
        )
        after = re.sub(pattern, replacement, before, count=1, flags=re.M).replace("\0", "")
        self.site.file(slug).write_text(after)
        self.log.append(("edit", slug, pattern, word))
        self.typed = self.typed - set(TYPED.findall(before)) | set(TYPED.findall(after))
        self.deleted |= set(TYPED.findall(before)) - self.words_in_files()
        if word in after:
            self.reworded.update(
                *(TYPED.findall(line) for line in after.split("\n") if word in line and line.count("typed") > 1)
            )
        if after != before and not replacement:
            self.without_venue.add(slug)

    def two_branches(self):
        commit(self.site)
        start, deleted_at_start = set(self.typed), set(self.deleted)
        sides, deleted = [], set()
        for branch in (["-B", "other"], ["main"]):
            git(self.site, "checkout", *branch)
            self.log.append(branch)
            self.typed, self.deleted = set(start), set(deleted_at_start)
            for _ in range(self.random.randint(1, 3)):
                self.step(self.ON_A_BRANCH)
            commit(self.site)
            sides.append(self.typed)
            deleted |= self.deleted
        self.without_venue = set()
        ours = git(self.site, "rev-parse", "HEAD").stdout.strip()
        self.log.append(git(self.site, "merge", "other", check=False).stdout)
        if self.run("reconcile"):
            self.typed = (sides[0] & sides[1]) | (sides[0] - start) | (sides[1] - start)
            self.deleted = deleted
            assert git(self.site, "ls-files", "--unmerged").stdout == ""
            commit(self.site)
        else:
            assert "Both branches edited" in self.log[-1][-1]
            git(self.site, "reset", "--hard", ours)

    ON_A_BRANCH = (back_up, ingest, ingest, sync, forget, merge, split, drop, undo, undo, rename, write, *[edit] * 7)

    def step(self, choices):
        self.random.choice(choices)(self)

    def words_in_files(self):
        return {word for file in self.files("papers", "dropped") for word in TYPED.findall(file.read_text())}

    def check(self):
        in_files = self.words_in_files()
        assert self.typed <= in_files
        assert not in_files & self.deleted - self.reworded
        papers = self.site.papers()
        self.without_venue &= {paper["slug"] for paper in papers if not paper["aliases"]}
        for paper in papers:
            assert paper["slug"] not in self.without_venue or paper["venue"] is None
        entries = self.checked_entries(papers)
        for paper in papers:
            if entries[paper["slug"]]:
                self.check_facts(paper, entries[paper["slug"]])

    def checked_entries(self, papers):
        """No entry is in two papers, and none is in a paper of another work unless the owner has merged the two."""
        entries = entries_by_slug(self.site)
        places = [(entry.dump, entry.position) for own in entries.values() for entry in own]
        assert len(set(places)) == len(places)
        for paper in papers:
            assert paper["aliases"] or len({entry.facts.volume for entry in entries[paper["slug"]]}) <= 1, paper["slug"]
        return entries

    def check_facts(self, paper, entries):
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
    history = History(site, seed)
    history.ingest()
    try:
        for _ in range(STEPS):
            history.step((*History.ON_A_BRANCH, History.two_branches, History.two_branches, History.delete_cache))
            history.check()
        site.ok("build")
    finally:
        print(*history.log, sep="\n")

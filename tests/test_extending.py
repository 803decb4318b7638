"""The examples of docs/architecture.md, added to a copy of the package, do what that page says."""

import json
import re
import shutil
import subprocess
import sys

from tests.support import REPOSITORY, ROUNDING

PMID = """    pmid: Annotated[str, Field(Holds.IDENTIFIER, Rule.NEWEST, identifier=Identifier(
        "PubMed", lambda text: text.strip("/").rpartition("/")[2], "123", "https://pubmed.example/"))] = ""
"""


def test_the_examples_of_the_architecture(site, tmp_path):
    copy = tmp_path / "copy"
    for folder in ("site_builder", "templates", "static"):
        shutil.copytree(REPOSITORY / folder, copy / folder)
    examples = dict(
        re.findall(r"```python\n# (\S+)\n(.*?)```", (REPOSITORY / "docs/architecture.md").read_text(), re.S)
    )
    table = copy / "site_builder/model/fields.py"
    table.write_text(
        table.read_text().replace("    # fmt: on", examples.pop("model/fields.py") + PMID + "    # fmt: on")
    )
    assert len(examples) == 4
    for path, code in examples.items():
        (copy / "site_builder" / path).write_text(code)

    def run(*arguments):
        command = [sys.executable, "-m", "site_builder", "-C", site.root, *arguments]
        return subprocess.run(command, cwd=copy, capture_output=True, text=True, check=True).stdout

    run("ingest", site.dump(f"SHELF MARKS\n{ROUNDING['title']} / Second\n"), site.dump([ROUNDING]))
    assert json.loads(run("export", "--format", "jsonl"))["edition"] == "Second"
    assert "ET  - Second" in run("export", "--format", "ris")
    assert run("export", "--format", "titles") == f"{ROUNDING['title']}\n"
    assert "--reef SHELF" in run("fetch", "--help")
    site.append("content/site.yml", "sources:\n  reef_shelves: [north]\n")
    site.write("templates/card.html", "<p data-paper>{{ paper.edition }}</p>")
    run("build")
    assert site.page("code").select_one("[data-paper]").text == "Second"

    same = [{"title": "Tides", "pmid": "1"}, {"title": "Kelp", "url": "https://pubmed.example/1/"}]
    report = json.loads(run("ingest", site.dump([*same, {"title": "Tides", "pmid": "2"}]), "--json"))
    assert (report["new"], report["merged"]) == (2, {"same PubMed identifier under another title": 1})

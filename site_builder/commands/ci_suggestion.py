"""`papershelf ci suggestion` turns a filled-in issue form into a pull request. Anybody may have written the issue."""

import json
import os
import re
import subprocess
from pathlib import Path
from typing import Any, NamedTuple

from site_builder.commands.add import Added, add
from site_builder.errors import Problem, ShelfError, refusal
from site_builder.ingest.remote.pasted import papers_in
from site_builder.library.edit_papers import edit_papers
from site_builder.store import yamlio
from site_builder.store.content import Content
from site_builder.store.git.remote import Remote
from site_builder.store.git.run import file_at
from site_builder.store.settings.topics_file import load_topics
from site_builder.store.site import Site
from site_builder.store.starter.ci_file import SUGGESTION_FORM
from site_builder.text.clean import clean
from site_builder.text.markdown import escape_paragraphs
from site_builder.text.slugs import slugify

_ANSWER_CHARS = 2_000
_NAME_CHARS = 50
_BRANCHES = "suggestion/"
_UNANSWERED = "_No response_"
_SETTING = "Settings > Actions > General > Allow GitHub Actions to create and approve pull requests"


class Report(NamedTuple):
    outcome: str  # Its first line holds none of the stranger's text, and is all that the log gets.
    warnings: list[Problem]


class _Suggestion(NamedTuple):
    number: int
    link: str
    why: str
    by: str
    topic: str


def suggestion(site: Site, base: Remote, event_file: Path) -> Report:
    issue = json.loads(event_file.read_text("utf-8"))["issue"]
    suggested = _read(site, issue)
    if not suggested or issue["state"] != "open":
        return Report("This issue is no open suggestion.", [])
    report = _propose(site, base, suggested)
    _gh(site, "issue", "comment", str(suggested.number), "--body", report.outcome)
    return report._replace(outcome=report.outcome.partition("\n")[0])


def _propose(site: Site, base: Remote, suggested: _Suggestion) -> Report:
    """A branch is named by its issue and its paper, so that neither gets a second pull request."""
    number = suggested.number
    earlier = dict(one.split("/", 2)[1:] for one in base.branches(_BRANCHES) if re.fullmatch(r"\w+/\d+/.+", one))
    if str(number) in earlier:  # The owner may have read it by now, and must merge what they read.
        return Report("This suggestion is with the editors already, so your edit does not change it.", [])
    try:
        paper = _add(site, suggested)
    except ShelfError as error:
        if any(problem.file.startswith("content/") and problem.line for problem in error.problems):
            raise  # It is the site that is broken.
        cause = clean(error.problems[0].cause).replace("`", "'")
        again = "To try again, edit this issue. Give one paper's link, DOI or arXiv identifier."
        return Report(f"Thank you. This could not be added.\n\n`{cause}`\n\n{again}", [])
    if file_at(base.root, "HEAD", paper.file):
        _gh(site, "issue", "close", str(number))
        return Report(f"Thank you. The digest has this paper already, as `{paper.slug}`.", [])
    if other := next((issue for issue, slug in earlier.items() if slug == paper.slug), None):
        return Report(f"Thank you. This paper has been suggested in #{other} too.", [])

    is_placed = _put_into_topic(site, paper, suggested.topic)

    # A pull request's title and text can end up in a commit, where even code may close an issue or skip CI.
    words = " ".join(re.findall(r"[^\W_]+", paper.title))[:100]
    title, branch = f"Add “{words}”", base._replace(branch=f"{_BRANCHES}{number}/{paper.slug}")
    branch.commit(f"Add the paper that was suggested in #{number}", "content")
    branch.push()
    body = f"Closes #{number}.\n\nMerging publishes the paper and the suggester's note, so read both first."
    if not is_placed:
        body += " The section that the issue names is none of the site's, or there are several of that name."
    if paper.state == "waiting":
        body += " The paper could not be looked up yet, so check its link too."
    try:
        _gh(site, "pr", "create", "--base", base.branch, "--head", branch.branch, "--title", title, "--body", body)
    except ShelfError as error:
        repository = f"{os.environ.get('GITHUB_SERVER_URL')}/{os.environ.get('GITHUB_REPOSITORY')}"
        link = f"[open its pull request]({repository}/pull/new/{branch.branch})"
        outcome = f"Thank you. The paper is ready for the editors.\n\nEditors: {link}. {_SETTING} spares you that."
        return Report(outcome, [error.problems[0]._replace(remedy=f"Switch on {_SETTING}.")])
    return Report("Thank you. The paper is now in a pull request, for the editors to decide on.", [])


def _add(site: Site, suggested: _Suggestion) -> Added:
    if max(len(suggested.link), len(suggested.why)) > _ANSWER_CHARS:
        raise refusal(f"An answer is over the limit of {_ANSWER_CHARS:,} characters", "")
    if len({one.entry for one in papers_in([suggested.link], [])}) > 1:
        raise refusal("A suggestion is for one paper, and this names several", "")
    return add(site, [suggested.link], note=escape_paragraphs(suggested.why), by=suggested.by).papers[0]


def _put_into_topic(site: Site, paper: Added, answer: str) -> bool:
    """The answer may be a topic's slug, its name, or "Parent > Name". Return false if it is none of those."""
    topics = {topic.slug: topic for topic in load_topics(site.root)}
    wanted = slugify(answer[:_ANSWER_CHARS])
    named = [
        slug
        for slug, topic in topics.items()
        if wanted in (slugify(topic.name), topic.parent and slugify(f"{topics[topic.parent].name} {topic.name}"))
    ]
    named = [wanted] if wanted in topics else named
    if answer and len(named) == 1:
        edit_papers(site, [paper.slug], lambda new: new._replace(topics=tuple(named)))
    return not answer or len(named) == 1


def _read(site: Site, issue: dict[str, Any]) -> _Suggestion | None:
    answers = _answers("\n".join((issue["body"] or "").splitlines()), _labels(site))
    if "link" not in answers:
        return None
    # The account stands beside the name, so that nobody can sign as an editor.
    name, account = clean(answers.get("name", ""))[:_NAME_CHARS].strip(), f"@{issue['user']['login']}"
    by = f"{name} ({account})" if name else account
    return _Suggestion(int(issue["number"]), answers["link"], answers.get("why", ""), by, answers.get("topic", ""))


def _labels(site: Site) -> dict[str, str]:
    """The owner may have reworded the form, and an issue has only the labels of its fields."""
    form = yamlio.load(Content(site.root).text(SUGGESTION_FORM), SUGGESTION_FORM)
    fields = (field for field in form.get("body") or () if "label" in field.section("attributes"))
    return {field.text("id") or str(at): field.section("attributes").text("label") for at, field in enumerate(fields)}


def _answers(body: str, labels: dict[str, str]) -> dict[str, str]:
    """Split an issue at its headings. `why` may have some typed into it, so for later fields the last counts."""
    headings, is_after_why = {}, False
    for field, label in labels.items():
        if found := list(re.finditer(rf"(?m)^### {re.escape(label)}[ \t]*$", body)):
            headings[field] = found[-1 if is_after_why else 0]
        is_after_why |= field == "why"
    answers = {}
    for field, heading in headings.items():
        end = min((other.start() for other in headings.values() if other.start() > heading.start()), default=None)
        answer = body[heading.end() : end].strip()
        answers[field] = "" if answer == _UNANSWERED else answer
    return answers


def _gh(site: Site, *arguments: str) -> None:
    done = subprocess.run(["gh", *arguments], cwd=site.root, capture_output=True, text=True, check=False)
    if done.returncode:
        raise refusal(f"`gh {' '.join(arguments[:2])}` failed: {clean(done.stderr)}", "Check the job's permissions.")

"""Stand-ins for GitHub and GitLab, which run a workflow's own steps in clones of a scratch repository."""

import json
import os
import re
import shutil
import subprocess
import sys

import yaml

from tests.support import REPOSITORY, commit, git

SOURCE = "git+https://git.example/papershelf.git@v1"
WORKFLOW = ".github/workflows/publish.yml"
PAGES_URL = "https://pages.example/digest/"
_FAKE_GH = """#!{python}
import json, pathlib, sys
folder = pathlib.Path(__file__).parent
if sys.argv[1] == "pr" and (folder / "forbidden").exists():
    sys.exit("GitHub Actions is not permitted to create or approve pull requests")
print(json.dumps(sys.argv[1:]), file=(folder / "calls").open("a"))
"""


def _bash(script, folder, variables, tools=""):
    path = os.pathsep.join(filter(None, [str(tools), os.path.dirname(sys.executable), os.environ["PATH"]]))
    env = os.environ | {"PYTHONPATH": str(REPOSITORY), "PATH": path, "GIT_ALLOW_PROTOCOL": "file"} | variables
    return subprocess.run(["bash", "-e", "-c", script], cwd=folder, env=env, capture_output=True, text=True)


def shell(script, folder, **variables):
    done = _bash(script, folder, variables)
    assert done.returncode == 0, done.stderr
    return done.stdout


def read_the_docs_commands(root):
    commands = yaml.safe_load((root / ".readthedocs.yaml").read_text())["build"]["commands"]
    return [f"sh -c '{command}'" for command in commands]  # As Read the Docs runs them.


class _Host:
    def __init__(self, site):
        site.ok("init", "--ci", type(self).__name__.lower(), "--install-from", SOURCE)
        self.site, self.folder = site, site.root.parent
        self.origin, self.pages, self.tools = (self.folder / name for name in ("origin.git", "pages", "tools"))
        self.variables, self.secrets, self.log = {}, {}, ""
        self.before_job = {}  # By the job's name: what happens once, just after its checkout.
        self.tools.mkdir()
        commit(site)
        shell(f"git clone -q --bare . {self.origin} && git remote add origin {self.origin}", site.root)
        self.git("config receive.advertisePushOptions true")
        self.before = self.sha = self.git("rev-parse main")

    def git(self, arguments):
        return shell(f"git {arguments}", self.origin).strip()

    def pull(self):
        git(self.site, "pull", "--no-rebase", "origin", "main")

    def push(self):
        """The owner pushes all that they have done."""
        commit(self.site)
        self.pull()
        git(self.site, "push", "origin", "main")

    def refuse_pushes(self, refuses=True):
        hook = self.origin / "hooks/pre-receive"
        hook.parent.mkdir(exist_ok=True)
        hook.write_text(f"#!/bin/sh\nexit {int(refuses)}\n")
        hook.chmod(0o755)

    def run(self, event="push", jobs=None):
        """Run the workflow, or some of its jobs again. Return the names of those that failed."""
        if not jobs:
            self.before, self.sha, self._outputs = self.sha, self.git("rev-parse main"), {}
        return self._run(event, jobs)

    def _checkout(self, job, ref, depth=1):
        clone = self.folder / "runner"
        shutil.rmtree(clone, ignore_errors=True)
        clone.mkdir()
        fetch = f"git fetch -q --depth={depth} origin {ref} && git checkout -q FETCH_HEAD"
        shell(f"git init -q && git remote add origin file://{self.origin} && {fetch}", clone)
        self.before_job.pop(job, lambda: None)()
        return clone

    def _step(self, script, folder, variables):
        done = _bash(
            re.sub(r"python -m pip install .*", "true", script), folder, variables | {"CI": "true"}, self.tools
        )
        self.log += done.stdout + done.stderr
        return done.returncode == 0

    def _deploy(self, clone):
        shutil.rmtree(self.pages, ignore_errors=True)
        shutil.copytree(clone / "public", self.pages)


class GitHub(_Host):
    def __init__(self, site):
        super().__init__(site)
        (self.tools / "gh").write_text(_FAKE_GH.format(python=sys.executable))
        (self.tools / "gh").chmod(0o755)

    def issue(self, body, number=1, action="opened"):
        """Return the jobs that failed, and the arguments of each call of `gh`."""
        issue = {"number": number, "body": body, "state": "open", "user": {"login": "visitor"}}
        calls, self._outputs = self.tools / "calls", {}
        calls.write_text("")
        event = {"action": action, "issue": issue, "changes": {"body": action == "edited"}}
        failed = self._workflow(".github/workflows/suggestion.yml", "issues", event)
        return failed, [json.loads(line) for line in calls.read_text().splitlines()]

    def _run(self, event, jobs):
        return self._workflow(WORKFLOW, event, {"before": self.before} if event == "push" else {}, jobs)

    def _workflow(self, file, event_name, event, only=None):
        (self.folder / "event.json").write_text(json.dumps(event))
        github = {"event_name": event_name, "event": event, "sha": self.sha, "ref": "refs/heads/main"}
        context = {"github": github, "vars": self.variables, "secrets": self.secrets, "needs": self._outputs}
        failed = []
        for name, job in yaml.safe_load((self.site.root / file).read_text())["jobs"].items():
            needs = [job["needs"]] if isinstance(job.get("needs"), str) else job.get("needs", [])
            is_sound = all(self._outputs[one]["result"] == "success" for one in needs)
            if not only or name in only:
                runs = _holds(job.get("if"), context, is_sound)
                self._outputs[name] = self._job(name, job, context | {"steps": {}}) if runs else {"result": "skipped"}
                failed += [name] * (self._outputs[name]["result"] == "failure")
        return failed

    def _job(self, name, job, context):
        is_sound, clone, output = True, self.folder, self.folder / "output"
        known = {"GITHUB_ACTIONS": "true", "GITHUB_REF_NAME": "main", "GITHUB_OUTPUT": str(output)}
        known |= {"GITHUB_SERVER_URL": "https://hub.example", "GITHUB_REPOSITORY": "lab/digest"}
        known |= {"GITHUB_EVENT_PATH": str(self.folder / "event.json")}
        for step in job["steps"]:
            action, outputs = step.get("uses", ""), {}
            if not _holds(step.get("if"), context, is_sound):
                continue
            if "checkout" in action:
                given = step.get("with", {})
                clone = self._checkout(name, _filled(given.get("ref", "main"), context), given.get("fetch-depth", 1))
                outputs = {"commit": shell("git rev-parse HEAD", clone).strip()}
            elif "configure-pages" in action:
                outputs = {"base_url": PAGES_URL}
            elif "deploy-pages" in action:
                self._deploy(self.folder / "runner")
            elif "run" in step:
                assert "${{" not in step["run"]
                output.write_text("")
                env = {key: _filled(value, context) for key, value in step.get("env", {}).items()}
                is_sound &= self._step(step["run"], clone, known | env)
                outputs = dict(line.split("=") for line in output.read_text().splitlines())
            context["steps"][step.get("id")] = {"outputs": outputs}
        outputs = {key: _filled(value, context) for key, value in job.get("outputs", {}).items()}
        return {"result": "success" if is_sound else "failure", "outputs": outputs}


def _value(expression, context, is_sound=True):
    def look_up(path):
        value = context
        for key in path.split("."):
            value = (value or {}).get(key)
        return value or ""

    code = re.sub(r"\b(?:github|vars|secrets|needs|steps)\.[\w.]+", r"look_up('\g<0>')", expression)
    code = code.replace("&&", " and ").replace("||", " or ").replace("!cancelled()", "True").replace("\n", " ")
    return eval(code.strip(), {"look_up": look_up, "contains": str.__contains__, "failure": lambda: not is_sound})


def _filled(text, context):
    return re.sub(r"\$\{\{(.*?)\}\}", lambda found: str(_value(found[1], context)), text)


def _holds(condition, context, is_sound):
    condition = (condition or "True").removeprefix("${{").removesuffix("}}")
    return (is_sound or re.search(r"(cancelled|failure)\(", condition)) and _value(condition, context, is_sound)


class GitLab(_Host):
    def __init__(self, site):
        super().__init__(site)
        self.variables["DIGEST_PUSH_TOKEN"] = "token"
        self._config = self.folder / "gitconfig"
        self._config.write_text(f'[url "file://{self.folder}/"]\ninsteadOf = http://oauth2:token@git.example:8443/lab/')

    def _run(self, event, only):
        config = yaml.safe_load((self.site.root / ".gitlab-ci.yml").read_text())
        known = {"CI_SERVER_URL": "http://git.example:8443/lab", "CI_PROJECT_PATH": "origin", "CI_PAGES_URL": PAGES_URL}
        known |= {"CI_PIPELINE_SOURCE": event, "CI_COMMIT_BRANCH": "main", "CI_COMMIT_SHA": self.sha}
        known |= {"CI_COMMIT_BEFORE_SHA": self.before, "GIT_CONFIG_GLOBAL": str(self._config)}
        known["CI_MERGE_REQUEST_DIFF_BASE_SHA"] = self.before
        failed = []
        for name in only or (["preview"] if event == "pull_request" else ["publish", "send", "saved", "sources"]):
            job, clone = config[name], self._checkout(name, self.sha)
            for path, data in self._outputs.items():
                (clone / path).write_bytes(data)
            secrets = self.secrets if job.get("environment", {}).get("name") == "readers" else {}
            script = "\n".join(config["default"]["before_script"] + job["script"])
            if not self._step(script, clone, known | self.variables | secrets):
                failed.append(name)
                if name == "publish":
                    break
            elif job.get("pages"):
                self._deploy(clone)
                files = (path for path in job["artifacts"]["paths"] if (clone / path).is_file())
                self._outputs = {path: (clone / path).read_bytes() for path in files}
        return failed

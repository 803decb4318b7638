"""The desk's server: who may write, and what each action leaves in the files."""

import http.client
import json
import re
from email.message import Message
from io import BytesIO
from urllib.parse import urlsplit

import pytest
from bs4 import BeautifulSoup

from site_builder.serve.desk.door import Door, Request
from site_builder.serve.preview import Preview
from tests.support import CORAL, PREFILL, REEF, ROUNDING, SERVING, WEIGHTS, tree
from tests.support.preview import eventually, fetched, serving, status

PICK = {"do": "Judge", "slug": REEF, "verdict": True, "was": None}


class Desk:
    def __init__(self, url):
        self.url, self.host = url, urlsplit(url).netloc
        self.token = re.search(r'data-token="(.+?)"', fetched(url, "desk/").decode())[1]

    def post(self, path, body, method="POST", **headers):
        headers = {"Origin": f"http://{self.host}", "X-Papershelf-Token": self.token} | headers
        connection = http.client.HTTPConnection(self.host, timeout=60)
        sent = {name: value for name, value in headers.items() if value is not None}
        connection.request(method, f"/_papershelf/{path}", body if isinstance(body, bytes) else json.dumps(body), sent)
        return connection.getresponse()

    def do(self, action, **values):
        return json.load(self.post("act", {"do": action, **values}))

    def show(self, view, **values):
        return json.load(self.post("view", {"show": view, **values}))


@pytest.fixture
def desk(site):
    site.ingest([PREFILL, ROUNDING, CORAL])
    site.append("content/site.yml", "base_url: https://example.org/digest/\n")
    with serving(site) as url:
        yield Desk(url)


def test_only_the_desks_own_page_can_write(site, desk):
    before = tree(site.content)
    for headers in (
        {"X-Papershelf-Token": None},
        {"X-Papershelf-Token": "wrong"},
        {"X-Papershelf-Token": "é"},
        {"Origin": "http://elsewhere.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Host": "elsewhere.example", "Origin": "http://elsewhere.example"},
        {"Host": "192.0.2.1", "Origin": "http://192.0.2.1"},
        {"X-Forwarded-For": "192.0.2.1"},
        {"method": "GET"},
    ):
        assert desk.post("act", PICK, **headers).status == 403, headers
        assert desk.post("view", {"show": "Queue"}, **headers).status == 403, headers
    for body in (b"", b"\xff", b"[" * 100_000, {"do": "Erase"}, PICK | {"slug": 1}, PICK | {"slug": "../site"}):
        reply = desk.post("act", body)
        assert reply.status in (400, 409) and json.load(reply)["error"]
    assert "at most 4 MB" in json.load(desk.post("act", b"", **{"Content-Length": "5000000"}))["error"]
    assert tree(site.content) == before
    assert desk.post("act", PICK).status == 200 and "pick: true" in site.file(REEF).read_text()


def test_no_script_of_the_site_and_no_other_machine_gets_the_token(site, desk):
    for destination in ("empty", "iframe"):
        assert status(desk.url, "/digest/desk/", **{"Sec-Fetch-Dest": destination}) == 403
    headers = Message()
    headers["Host"] = "localhost:8000"
    reply = Door(Preview(site.root, print)).answer(
        Request("GET", "/_papershelf/desk/", headers, "192.0.2.1", BytesIO()), "/"
    )
    assert reply.status == 403


def test_nothing_of_the_desk_is_built_and_a_page_of_its_name_stays_the_owners(site, desk):
    site.build()
    assert not [path for path, data in tree(site.public).items() if "desk" in path or b"_papershelf/" in data]
    site.write("content/pages/desk.md", "# My standing desk\n")
    eventually(lambda: b"My standing desk" in fetched(desk.url, "desk/"))
    assert status(desk.url, "/_papershelf/desk/") == 200


def test_actions_write_what_the_commands_write_and_undo_takes_it_all_back(site, desk):
    before = tree(site.content)
    done = [
        desk.do("Judge", slug=REEF, verdict=True, was=None),
        desk.do("Note", slug=REEF, text="Read it."),
        desk.do("SkipRest", query="quantization", left=1),
        desk.do("StartDraft", name="spring", picks_only=True),
        desk.do("Publish", name="spring"),
    ]
    by_the_desk = tree(site.content)
    assert b"Read it." in fetched(desk.url, "editions/spring/")
    for reply in reversed(done):
        assert desk.do("Undo", number=reply["undo"]) == {}
    assert tree(site.content) == before
    site.ok("pick", REEF, "--note", "Read it.")
    site.ok("skip", WEIGHTS)
    site.ok("edition", "new", "spring", "--picks")
    site.ok("edition", "publish", "spring")
    assert tree(site.content) == by_the_desk


def test_what_changed_meanwhile_is_never_overwritten(site, desk):
    desk.do("Judge", slug=REEF, verdict=True, was=None)
    desk.do("StartDraft", name="spring", picks_only=True)
    noted = desk.do("Note", slug=SERVING, text="Mine.")
    site.append(f"content/papers/{SERVING}.md", "\nTyped in an editor.\n")
    site.edit(WEIGHTS, "title:", "pick: true\nsummary: Theirs.\ntitle:")
    site.append("content/editions/spring.md", "\nTheir comment.\n")
    before = tree(site.content)
    for reply in (
        desk.do("Undo", number=noted["undo"]),
        desk.do("Judge", slug=WEIGHTS, verdict=False, was=None),
        desk.do("SkipRest", query="", left=0),
        desk.do("Summary", slug=WEIGHTS, text="Mine.", was=""),
        desk.do("Write", name="spring", part="comment", slug=REEF, text="Mine.", was=""),
    ):
        assert reply["error"] and tree(site.content) == before
    assert desk.do("Write", name="spring", part="introduction", text="Hello.", was="")["saved"] == "Hello."
    assert "Their comment." in (site.content / "editions/spring.md").read_text()


def test_the_queue_is_that_of_the_command(site, desk):
    desk.do("Judge", slug=SERVING, verdict=True, was=None)
    shown = BeautifulSoup("".join(desk.show("Queue")["next"]), "html.parser").select("[data-paper]")
    assert [card["data-paper"] for card in shown] == [paper["slug"] for paper in site.ok("queue", "--json").json]
    assert desk.show("Queue", query="coral")["left"] == 1
    assert "year" in desk.show("Queue", query="year:soon")["error"]


def test_a_write_does_not_set_off_a_reading_that_would_hold_up_the_next(site, desk):
    desk.do("Judge", slug=REEF, verdict=True, was=None)
    with site.locked():  # Reading all would wait for this lock, and the queue for the reading.
        assert desk.show("Queue")["left"] == 2
        assert b"Coral" in fetched(desk.url, "picks/")
    site.ok("build", "--base-url", desk.url)
    assert fetched(desk.url, "search/index.json") == (site.public / "search/index.json").read_bytes()

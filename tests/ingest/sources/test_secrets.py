"""Passwords and keys reach their own host, and nothing else."""

import base64
import json

import pytest

from tests.support import layouts, tree
from tests.support.internals import scale_down
from tests.support.stand_ins import Service, articles, listed

pytestmark = pytest.mark.usefixtures("service")
LOGIN = f"Basic {base64.b64encode('me:s3cret@ü/'.encode()).decode()}"


def with_login(url, password="s3cret%40%C3%BC%2F"):
    return url.replace("//", f"//me:{password}@")


def assert_hidden(site, result, *, but=""):
    site.build()
    files = [data for path, data in tree(site.root).items() if path != but]
    assert not any(b"s3cret" in data for data in (*files, result.out.encode(), result.err.encode()))


def test_a_feeds_password_goes_only_to_its_own_host(site, service):
    elsewhere = Service()
    feed = layouts.arxiv_rss(listed(1)).replace("https://arxiv.org/abs/2503.00000", with_login(f"{service.url}/paper"))
    service.faults = {1: (302, {"Location": "/moved"}, ""), 2: (302, {"Location": f"{elsewhere.url}/x"}, "")}
    service.faults[3] = (200, {}, feed)
    elsewhere.faults = {1: (302, {"Location": f"{service.url}/back"}, "")}
    result = site.ok("fetch", "--feed", with_login(f"{service.url}/rss"), "--json")
    elsewhere.shutdown()
    assert [headers["Authorization"] for headers in (*service.headers, *elsewhere.headers)] == [LOGIN] * 3 + [None]
    assert site.paper()["links"] == [f"{service.url}/paper"]
    assert_hidden(site, result)


def test_a_proxy_gets_its_own_password_and_only_when_it_is_used(site, service, monkeypatch):
    """Our server is also the proxy, and `localhost` plays a host that lies behind it."""
    scale_down(monkeypatch, hosts_without_proxy=("127.0.0.1",))
    monkeypatch.setenv("http_proxy", with_login(service.url))
    monkeypatch.setenv("no_proxy", "")
    behind = f"{service.url.replace('127.0.0.1', 'localhost')}/behind"
    service.faults = {1: (302, {"Location": f"{service.url}/direct"}, "")}
    assert_hidden(site, site.ok("fetch", "--feed", with_login(behind, "other")))
    assert service.targets == [behind, "/direct"]
    sent = [(headers["Proxy-Authorization"], bool(headers["Authorization"])) for headers in service.headers]
    assert sent == [(LOGIN, True), (None, False)]


@pytest.mark.parametrize("password", ["s3cret", "s3cret@x", "s3cret/x", "s3cret#x", "s3cret?x"])
@pytest.mark.parametrize("after_port", ["/rss?token=s3cret", "99999/rss"])
def test_no_message_shows_a_password(site, service, password, after_port):
    service.faults = {1: (503, {}, ""), 2: (404, {}, "")}
    result = site.run("fetch", "--feed", with_login(service.url, password) + after_port, "--remember-failures")
    assert result.status == 1
    assert_hidden(site, result)


@pytest.mark.parametrize("start", ["", "http:/"])
@pytest.mark.parametrize("is_setting", [False, True])
def test_no_message_shows_the_password_of_an_address_without_a_scheme(site, service, start, is_setting):
    address = start + with_login(service.url, "s3cret").removeprefix("http://")
    if is_setting:
        site.write("content/site.yml", f'sources:\n  feeds: ["{address}"]\n')
    result = site.run("fetch") if is_setting else site.run("fetch", "--feed", address)
    assert result.status == 1 and "127.0.0.1" in result.err and "s3cret" not in result.out + result.err


def test_a_feeds_password_can_come_from_the_environment(site, service, monkeypatch):
    site.append("content/site.yml", f"sources:\n  feeds: ['{with_login(service.url, '${PAPERSHELF_WORD}')}/rss']\n")
    assert "needs the variable PAPERSHELF_WORD" in site.refused("fetch")
    monkeypatch.setenv("PAPERSHELF_WORD", "s3cret@ü/")
    assert_hidden(site, site.ok("fetch"))
    assert service.headers[0]["Authorization"] == LOGIN


@pytest.mark.parametrize("place", ["settings", "environment"])
def test_a_key_is_sent_to_pubmed_alone_and_never_shown(site, service, monkeypatch, place):
    if place == "settings":
        site.append("content/site.yml", "sources:\n  ncbi_api_key: s3cret\n  contact_email: a@example.org\n")
    else:
        monkeypatch.setenv("NCBI_API_KEY", "s3cret")
        monkeypatch.setenv("PAPERSHELF_CONTACT_EMAIL", "a@example.org")
    service.records = articles(1)
    assert_hidden(site, site.ok("fetch", "--pubmed", "x", "--journal", "1234-5679"), but="content/site.yml")
    who = {(one.get("api_key"), one.get("email"), one.get("mailto")) for one in service.requests}
    assert who == {("s3cret", "a@example.org", None), (None, None, "a@example.org")}
    service.requests.clear()
    service.faults = {
        1: (200, {}, "<eSearchResult><ERROR>s3cret is odd</ERROR></eSearchResult>"),
        2: (400, {}, json.dumps({"error": "The key s3cret is invalid"})),
    }
    result = site.run("fetch", "--pubmed", "x", "--json")
    assert "The key … is invalid" in result.err
    assert_hidden(site, result, but="content/site.yml")


@pytest.mark.parametrize("path", ["/rss?token=${PAPERSHELF_WORD}", "/${PAPERSHELF_WORD}/rss", "/rss?apiKey=s3cret!"])
def test_a_feeds_key_is_neither_stored_nor_shown(site, service, monkeypatch, path):
    monkeypatch.setenv("PAPERSHELF_WORD", "s3cret!")
    links = [f"{service.url}/a?token=s3cret!", f"{service.url}/s3cret%21/b", with_login(service.url, "p@s3cret$")]
    items = "".join(f"<item><title>Paper {'I' * len(link)}</title><link>{link}</link></item>" for link in links)
    service.faults = {1: (200, {}, f"<rss><channel>{items}</channel></rss>"), 2: (400, {}, "bad token s3cret!")}
    assert_hidden(site, site.ok("fetch", "--feed", with_login(service.url, "other") + path))
    result = site.run("fetch", "--feed", service.url + path)
    assert "bad token …" in result.err and site.papers()
    assert_hidden(site, result)


def feed_of(title, link, description="Words."):
    item = f"<title>{title}</title><link>{link}</link><description>{description}</description>"
    return {1: (200, {}, f"<rss><channel><item>{item}</item></channel></rss>")}


@pytest.mark.parametrize("word", ["sepsis", "SARS-CoV-2"])
@pytest.mark.parametrize("query", ["searchKey={}", "key={}", "q=${{PAPERSHELF_WORD}}"])
def test_the_words_of_a_feeds_search_stay_in_its_papers(site, service, monkeypatch, word, query):
    monkeypatch.setenv("PAPERSHELF_WORD", word)
    wanted = (f"Treating {word} early", f"https://example.org/{word}-early", f"We treat {word}.")
    service.faults = feed_of(*wanted)
    site.ok("fetch", "--feed", f"{service.url}/rss?{query.format(word)}")
    assert (site.paper()["title"], *site.paper()["links"], site.paper()["abstract"]) == wanted


def test_a_password_that_is_a_word_leaves_only_the_links(site, service):
    service.faults = feed_of("Under moonlight", "https://example.org/moonlight/a?p=moonlight&amp;id=7")
    site.ok("fetch", "--feed", with_login(service.url, "moonlight"))
    assert (site.paper()["title"], site.paper()["links"]) == ("Under moonlight", ["https://example.org/a?id=7"])


@pytest.mark.parametrize("address", ["//me:s3cret77@{}/rss", "//{}/rss?token=s3cret77", "//{}/rss#token=s3cret77"])
def test_a_password_that_a_feed_repeats_in_its_text_is_not_stored(site, service, address):
    service.faults = feed_of("A Paper", "https://example.org/a?u=s3cret77", "Sent to the holder of s3cret77.")
    assert_hidden(site, site.ok("fetch", "--feed", "http:" + address.format(service.url.removeprefix("http://"))))


def test_a_key_in_a_feeds_path_is_no_part_of_its_name(site, service):
    service.papers = listed(1)
    assert_hidden(site, site.ok("fetch", "--feed", f"{service.url}/s3cret0f9e8d7c6b5a4f3e/rss;jsessionid=s3cret"))

"""A link loses its credentials, and nothing else."""

import time

import pytest

from site_builder.biblio import credentials
from tests.support.links import KEPT, H

RANDOM = "s3cret0f9e8d7c6b5a4f3e"
CLEANED = {
    "https://me:s3cret@files.example.org/a.pdf?api_key=s3cret": f"{H}/a.pdf",
    "https://me:p@s3cret@files.example.org/a": f"{H}/a",
    "https://me:s3cret/x@files.example.org/a": f"{H}/a",
    "https://s3cret@github.com/ada/weave": "https://github.com/ada/weave",
    f"{H}/a?casa_token=s3cret:x-y_z&id=7#page=2": f"{H}/a?id=7#page=2",
    f"{H}/a?id=7&accessToken=s3cret&v=2": f"{H}/a?id=7&v=2",
    f"{H}/a?key=s3cret": f"{H}/a",
    f"{H}/a?feedKey={RANDOM}&sid={RANDOM}": f"{H}/a",
    f"{H}/a?user=me&password=s3cret;s3cret&id=7": f"{H}/a?id=7",
    f"{H}/a#access_token=s3cret&page=2": f"{H}/a#page=2",
    f"{H}/a;jsessionid=s3cret.node1?id=7": f"{H}/a?id=7",
    f"{H}/(S(s3cret))/a.aspx?PHPSESSID=s3cret": f"{H}/a.aspx",
    f"{H}/a?CFID=1&CFTOKEN=s3cret&t=eyJs3cretabcd.eyJs3cretabcd.s3cret": f"{H}/a",
    f"{H}/a?X-Amz-Security-Token=s3cret&X-Amz-Expires=300&X-Amz-Signature=s3cret&hash=s3cret&pii=S1": f"{H}/a?pii=S1",
    f"{H}/a?AWSAccessKeyId=s3cret&Expires=1&Signature=s3cret%3D": f"{H}/a",
    f"{H}/a?Policy=s3cret&Signature=s3cret~x__&Key-Pair-Id=s3cret": f"{H}/a",
    f"{H}/a?sv=2020&se=2030&sr=b&sp=r&skoid=s3cret&sig=s3cret": f"{H}/a",
    f"{H}/a?X-Goog-Credential=s3cret&X-Goog-Signature=s3cret": f"{H}/a",
    f"{H}/a?expires=1&id=7&accname=s3cret&checksum=s3cret": f"{H}/a?id=7",
    f"{H}/a?guestAccessKey=s3cret&__token__=s3cret&email=s3cret%40example.org": f"{H}/a",
    f"{H}/view?file=https%3A%2F%2Fb.example%2Fa%3Ftoken%3Ds3cret": f"{H}/view?file=https%3A%2F%2Fb.example%2Fa",
    f"{H}/web/2020/https://me:s3cret@b.example/a?token=s3cret": f"{H}/web/2020/https://b.example/a",
    f"https://ezproxy.s3cret.example/login?user=me&pass=s3cret&url={H}/a?id=7&v=2": f"{H}/a?id=7&v=2",
    f"https://proxy.s3cret.example/login?url={H}/a&who=s3cret": f"{H}/a",
    "https://login.s3cret.example:2443/login?qurl=https%3a%2f%2ffiles.example.org%2fa%3fid%3d7": f"{H}/a?id=7",
    "https://go.example.net/redirector/s3cret.example?url=https%3A%2F%2Ffiles.example.org%2Fa": f"{H}/a",
    "https://files-example-org.ezproxy.s3cret.example/a?id=7": f"{H}/a?id=7",
    "https://files.example.org.libproxy.s3cret.example:2048/a": f"{H}/a",
    "https://0-files-example-org.library.s3cret.example/a": f"{H}/a",
    "https://my--files-example-org.s3cret.idm.oclc.org/a": "https://my-files.example.org/a",
}


@pytest.mark.parametrize(("link", "safe"), [*CLEANED.items(), *zip(KEPT, KEPT, strict=True)])
def test_a_link_loses_its_credentials_and_nothing_else(link, safe):
    assert credentials.out_of_text(link) == safe == credentials.out_of_text(safe)
    for sentence in ("See {}.", "(at {}), and", "[{0}]({0})", r"\href{{{}}}{{here}}", '<a href="{}">', "{0},{0}"):
        assert credentials.out_of_text(sentence.format(link)) == sentence.format(safe)


@pytest.mark.parametrize("text", ["Is token=5 enough? Set key=a1/b2.", "Mail ada@example.org (http://a.example:80)."])
def test_words_that_are_no_link_stay(text):
    assert credentials.out_of_text(text) == text


@pytest.mark.parametrize("piece", ["http://a(", "http://a)", "a.", "://a:", "a.b/?", "&a=%253D", "?url=http://a/login"])
def test_a_long_text_takes_no_longer_than_it_must(piece):
    start = time.process_time()
    credentials.out_of_text(f"http://a.example/login?{piece * 20_000}@")
    assert time.process_time() - start < 10

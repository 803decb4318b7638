"""The mail's headers, and a plain part that says all that the HTML does."""

import email
import email.policy
import re
from email.header import decode_header

from bs4 import BeautifulSoup

from tests.support import BASE
from tests.support.notes import write_wide_edition


def exported(site, name, *options):
    result = site.ok("export", "--format", "email", "--edition", name, "--base-url", BASE, *options)
    return result, email.message_from_bytes(result.out.encode("ascii"), policy=email.policy.default)


def test_the_plain_part_says_all_that_the_html_does(site):
    write_wide_edition(site)
    _, mail = exported(site, "wide")
    text, html = (part.get_content().replace("\r\n", "\n") for part in mail.iter_parts())
    page = BeautifulSoup(html, "html.parser").body
    assert set(re.findall(r"\w+", page.get_text(" "))) <= set(re.findall(r"\w+", text))
    assert all(link["href"].partition("#")[0] in text for link in page.select("a"))
    assert [mark.text for mark in page.select("sup")] == ["1", "2", "3"]
    assert re.findall(r"\[\d\](?: The \w+)?", text) == [
        *("[1]", "[1] The first", "[2]", "[2]", "[3]", "[3] The second")
    ]
    assert all(words in text for words in ("Retracted · Pick", "~~slow~~", "> 1. One\n> 2. Two\n>    - Within"))
    assert f"python weave.py {'--threads=warp,weft ' * 6}".strip() in text and "Remark\n> Weave-70B | 1,024" in text
    for shown in (text, page.text):
        assert re.search(
            r"Editor’s note\W+Mine[\W\d]+On the page\W+Bo Sample\W+Read it twice\W+Editor’s note\W+It is", shown
        )


def test_a_quotation_does_not_reach_into_the_lists_around_it(site):
    site.write("content/editions/one.md", "1. One\n\n> Quoted.\n>\n> Twice.\n\n- Last\n")
    text = next(exported(site, "one")[1].iter_parts()).get_content().replace("\r\n", "\n")
    assert "1. One\n\n> Quoted.\n>\n> Twice.\n\n- Last" in text


def test_the_headers_are_valid(site):
    title = "每周论文 😀 Ünï, “and” " * 8 + "end"
    site.write("content/site.yml", f"title: {title}\n")
    site.write("content/editions/one.md", "Hello.\n")
    result, mail = exported(site, "one", "--from", "ada@example.org", "--to", f'"{title}" <bo@example.org>, c@d.org')
    head = result.out.partition("\r\n\r\n")[0]
    assert result.err == "" and "\n" not in result.out.replace("\r\n", "")
    assert max(map(len, head.split("\r\n"))) <= 78 and not any(value.defects for value in mail.values())
    for word in re.findall(r"=\?\S+\?=", head):
        assert len(word) <= 75 and decode_header(word)[0][0].decode() in f"{title}: One"
    assert mail["Subject"] == f"{title}: One" and mail["Date"].datetime and mail["Message-ID"].endswith("@example.org>")
    assert [one.addr_spec for one in mail["To"].addresses] == ["bo@example.org", "c@d.org"]
    assert mail["From"].addresses[0].addr_spec == "ada@example.org" and "ada@example.org" in mail["List-Unsubscribe"]


def test_a_mail_that_gmail_would_clip_says_so(site):
    site.write("content/editions/one.md", "织布机。" * 3000)
    assert "Gmail clips" in exported(site, "one")[0].err


def test_a_chinese_edition_has_a_summary(site):
    site.write("content/editions/one.md", "本周 " + "织布机的论文。" * 60)
    site.build()
    summary = site.page("editions/one").select_one("meta[name=description]")["content"]
    assert summary.startswith("本周 织布机的论文。织布机") and len(summary) <= 240

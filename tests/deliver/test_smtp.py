"""Mail reaches each recipient once, and names none of them."""

import pytest
import trustme

from site_builder.deliver import _smtp
from tests.support.receivers import LOGIN, PASSWORD, MailServer, tls_of
from tests.support.stand_ins import NOON

PEOPLE = [f"reader{number:03}@example.org" for number in range(130)]


@pytest.fixture
def to(monkeypatch):
    return lambda people: monkeypatch.setenv("PAPERSHELF_MAIL_TO", ", ".join(people))


@pytest.mark.parametrize("most", [100, 30])
def test_recipients_are_batched_and_hidden(site, smtp, to, most):
    to(PEOPLE)
    smtp.most_recipients = most
    site.ok("send", "one")
    assert smtp.recipients == PEOPLE and len(smtp.envelopes) == {100: 3, 30: 5}[most]
    assert not any(b"reader" in envelope.content or envelope.mail_from != LOGIN for envelope in smtp.envelopes)
    assert smtp.mails[0]["From"] == f"Digest <{LOGIN}>"


def test_a_server_may_name_its_limit_late(site, smtp, to):
    to(PEOPLE[:20])
    smtp.faults[0] = "550 5.5.3 Too many recipients"
    site.ok("send", "one")
    assert smtp.recipients == PEOPLE[:20] and len(smtp.envelopes) == 2


def test_a_mailing_list_is_named_and_the_sender_can_be(site, smtp, to, monkeypatch):
    to(["lab@example.org"])
    monkeypatch.setenv("PAPERSHELF_MAIL_FROM", '"Example, Åda" <news@example.org>')
    site.ok("send", "one")
    (mail,) = smtp.mails
    assert (mail["To"], mail["From"].addresses[0].display_name) == ("lab@example.org", "Example, Åda")
    assert mail["List-Unsubscribe"] == "<mailto:news@example.org?subject=unsubscribe>"


def test_the_list_is_read_as_people_type_it(site, smtp, to):
    to(['"Sample, Bo" <bo@example.org>;\r\nBO@example.org cy@bücher.example', "", "dö@example.org", "nobody"])
    assert "nobody" in site.ok("send", "one").err
    assert smtp.recipients == ["bo@example.org", "cy@xn--bcher-kva.example", "dö@example.org"]


def test_it_goes_on_between_batches_although_the_list_was_edited(site, smtp, to, monkeypatch):
    to(PEOPLE)
    monkeypatch.setenv("CI", "true")
    smtp.faults[1] = "451 4.3.0 Later"
    result = site.run("send", "one")
    assert result.status == 1 and "451" in result.err and "@" not in result.out + result.err
    *_, marks = (site.content / "sent.tsv").read_text().split("\t")
    assert len(marks) < 10
    served = smtp.recipients
    leaving = {*served[:5], *[one for one in PEOPLE if one not in served][:5]}
    to([one for one in reversed(PEOPLE) if one not in leaving])
    site.ok("send", "one")
    assert smtp.recipients == [one for one in PEOPLE if one in served or one not in leaving]
    assert len({mail["Message-ID"] for mail in smtp.mails}) == 1


@pytest.mark.parametrize("is_ci", [False, True])
def test_refused_recipients_are_named_but_in_ci_counted(site, smtp, to, monkeypatch, is_ci):
    monkeypatch.setenv("GITHUB_ACTIONS", "true" if is_ci else "")
    to(PEOPLE[:4])
    smtp.replies = dict.fromkeys(PEOPLE[:4], "550 5.1.1 Unknown")
    assert "all recipients" in site.refused("send", "one")
    smtp.replies = dict.fromkeys(PEOPLE[:2], "550 5.1.1 Unknown")
    result = site.ok("send", "one", "--json")
    assert "refused 2 recipients" in result.err and smtp.recipients == PEOPLE[2:4]
    assert ("@" not in result.out + result.err) if is_ci else (f"{PEOPLE[0]}, {PEOPLE[1]}" in result.err)


def test_whoever_is_put_off_is_tried_again_for_some_days(site, smtp, to, monkeypatch):
    to(PEOPLE[:9])
    smtp.replies = dict.fromkeys(PEOPLE[3:5], "450 4.2.0 Greylisted")
    assert site.run("send", "one").status == 1
    del smtp.replies[PEOPLE[3]]
    assert site.run("send", "one").status == 1
    monkeypatch.setenv("SOURCE_DATE_EPOCH", str(NOON + 4 * 86400))
    assert PEOPLE[4] in site.ok("send", "one").err
    assert smtp.recipients == PEOPLE[:4] + PEOPLE[5:9]


@pytest.mark.parametrize("is_wrapped", [False, True])
def test_the_certificate_is_checked(site, set_up, authority, trusted, is_wrapped):
    for tls in (tls_of(trustme.CA()), tls_of(authority, "other.example")):
        wrong = set_up(MailServer(tls, is_wrapped))
        assert "certificate" in site.refused("send", "one") and wrong.mails == []
    right = set_up(MailServer(trusted, is_wrapped, password="pässword"))
    site.ok("send", "one")
    assert len(right.mails) == 1


def test_only_this_machine_may_do_without_encryption(site, set_up, monkeypatch):
    server = set_up(MailServer())
    with monkeypatch.context() as patch:
        patch.setattr(_smtp, "is_loopback", lambda _: False)
        assert "no encryption" in site.refused("send", "one")
    assert "PAPERSHELF_MAIL_FROM" in site.ok("send", "one").err
    assert server.mails[0]["From"] == "Digest <noreply@example.org>"


def test_faults_in_the_login_do_not_show_it(site, smtp, monkeypatch):
    smtp.password = "another"
    errors = [site.refused("send", "one")]
    for url in (f"https://ada:{PASSWORD}@127.0.0.1", f"smtp://ada:{PASSWORD}", ""):
        monkeypatch.setenv("PAPERSHELF_SMTP_URL", url)
        errors.append(site.refused("send", "one"))
    assert all("PAPERSHELF_SMTP_URL" in error and "zebra" not in error for error in errors)
    smtp.password = PASSWORD
    monkeypatch.setenv("PAPERSHELF_SMTP_URL", f"smtp://{LOGIN}:{PASSWORD}@{smtp.url.rpartition('@')[2]}")
    site.ok("send", "one")

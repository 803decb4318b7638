"""The theme in other languages: the shipped catalogues, a site's own, and that no English is left."""

import email
import email.policy
import io
import json
import re
import subprocess
import sys

import pytest
from babel.messages.pofile import read_po
from bs4 import BeautifulSoup

from tests.support import BASE, PREFILL, REPOSITORY, ROUNDING, tree
from tests.support.languages import (
    DATED,
    MEANWHILE,
    SHIPPED,
    entry,
    latin_words,
    speak,
)


def menu(site):
    return [link.text for link in site.page("").select("header nav a")]


def messages_of(text):
    return {message.id: message for message in read_po(io.StringIO(text)) if message.id}


@pytest.mark.parametrize("language", SHIPPED)
def test_a_shipped_catalogue_has_every_message_and_no_other(site, language):
    """`papershelf messages de --write`, in the repository, adds what is missing."""
    text = (REPOSITORY / f"templates/languages/{language}.po").read_text("utf-8")
    shipped, used = messages_of(text), messages_of(site.ok("messages", language).out)
    assert len(used) > 300 and shipped.keys() == used.keys()
    strings = {id: one.string if one.pluralizable else [one.string] for id, one in shipped.items() if not one.fuzzy}
    assert [id for id in used if not all(strings.get(id, [""]))] == []
    assert "language model" in text.splitlines()[0] and "\n#~" not in text


def test_no_script_has_a_sentence_outside_a_message():
    call = r'(?:n?gettext|Error)\(\s*(?:["`].*?["`],?\s*){1,2}'
    for path in (REPOSITORY / "static/js").rglob("*.js"):
        code = re.sub(r"/\*\*.*?\*/|//[^\n]*", "", path.read_text("utf-8"), flags=re.DOTALL)
        assert re.findall(r'["`] ?[A-Z][a-z]+(?: [a-z$]+|[.…]).*', re.sub(call, "", code)) == [], path.name
        assert path.name == "language.js" or not re.search(r'gettext\(\s*[^"\s]', code), path.name


@pytest.mark.parametrize(
    ("setting", "lang", "first_link", "date", "byline"),
    [
        ("de", "de", "Artikel", "18. Jan. 2025", "und 4 weitere"),
        ("de_AT.UTF-8", "de-AT", "Artikel", "18. Jän. 2025", "und 4 weitere"),
        ("zh-CN", "zh-CN", "论文", "2025年1月18日", "及另外 4 人"),
        ("zh_Hans", "zh-Hans", "论文", "2025年1月18日", "及另外 4 人"),
        ("en-GB", "en-GB", "Papers", "18 Jan 2025", "and 4 more"),
        ("fr", "fr", "Papers", "18 Jan 2025", "and 4 more"),
        ("xx", "xx", "Papers", "18 Jan 2025", "and 4 more"),
        ("../de", "en", "Papers", "18 Jan 2025", "and 4 more"),
    ],
)
def test_a_setting_finds_its_language(site, setting, lang, first_link, date, byline):
    site.ingest([DATED])
    speak(site, setting)
    notices = site.build("--strict")["notices"]
    home = site.page("")
    assert (home.html.attrs, menu(site)[0], home.select_one(".card time").text) == ({"lang": lang}, first_link, date)
    assert home.select_one(".card .meta span").text.endswith(byline)
    assert ("no catalogue" in json.dumps(notices)) == (setting in ("fr", "xx", "../de"))


def test_a_site_changes_a_word_and_the_next_build_follows(site):
    site.ingest([DATED])
    speak(site, "de-AT", entry("Papers", "Aufsätze") + entry("Topics", "Felder"), name="de")
    site.write("templates/languages/de_AT.po", entry("Topics", "Gebiete") + "#, fuzzy\n" + entry("Map", "Plan"))
    site.write("templates/languages/de_DE.po", entry("Papers", "Nicht hier"))
    site.build("--strict")
    assert menu(site)[:3] == ["Aufsätze", "Gebiete", "Karte"]
    site.write("templates/languages/de_AT.po", entry("Hide read", "Gelesenes weg"))
    site.build()
    assert menu(site)[1] == "Felder" and "Gelesenes weg" in site.page("").select_one("[data-tools]").text


def test_english_can_be_changed_and_a_slip_is_reported(site):
    site.write("templates/languages/en.po", entry("Papers", "Reading, 100%") + entry("My lists", "Shelf"))
    (warning,) = site.build()["warnings"]
    assert menu(site)[0] == "Reading, 100%"
    assert (warning["file"], warning["line"]) == ("templates/languages/en.po", 3) and "“My list”" in warning["remedy"]


PLURAL = 'msgid "%(num)s paper"\nmsgid_plural "%(num)s papers"\n'


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ('msgid "Map"\nmsgstr "Plan\n', 5, "no line of a catalogue"),
        ('msgid "Map"\nmsgstr "Der "Plan""\n', 5, "no line of a catalogue"),
        ('msgid "Map"\n\nmsgid "Year"\nmsgstr "Jahr"\n', 4, "missing msgstr"),
        (entry("Papers", "Noch einmal"), 4, "twice"),
        (entry("Week of %(date)s", "Woche %(datum)s"), 4, "no placeholder %(datum)s"),
        (entry("Week of %(date)s", "Woche"), 4, "lacks the placeholder %(date)s"),
        (entry("Week of %(date)s", "Woche %(date)d"), 4, "%(date)d is no placeholder"),
        (entry(MEANWHILE, '<a href="%(home)s" onclick="x()">Neu</a>'), 4, "must have the tags"),
        (entry(MEANWHILE, '</a>Neu<a href="%(home)s">'), 4, "must have the tags"),
        (PLURAL + 'msgstr[0] "eins"\n', 4, "msgstr[1] is missing"),
        (PLURAL + 'msgstr[0] "a"\nmsgstr[1] "b"\nmsgstr[2] "c"\n', 4, "more translations"),
        (entry("", "Plural-Forms: nplurals=2; plural=open(n);\n"), 1, "header"),
    ],
)
def test_a_broken_catalogue_is_refused_at_its_line(site, text, line, cause):
    first = entry("Papers", "Aufsätze")
    speak(site, "de", text if line == 1 else f"{first}\n{text}")
    error = site.refused("build")
    assert f"templates/languages/de.po:{line}:" in error and cause in error
    assert not (site.public / "index.html").exists()


def test_an_owners_template_is_translated_and_its_filters_work(site):
    footer = """{% set _ = 1 %}<footer>{{ 1200|count_of("paper") }}|{{ 2|count_of("mouse", "mice") }}|\
{{ "2025-01-05T10:00:00.000Z"|date }}|{{ _("Imprint") }}|{% trans who="<b>" %}By {{ who }}{% endtrans %}|\
{% trans num=3 %}{{ num }} cat{% pluralize %}{{ num }} cats{% endtrans %}</footer>"""
    site.write("templates/footer.html", footer)
    site.build()
    assert site.page("").footer.text == "1,200 papers|2 mice|5 Jan 2025|Imprint|By <b>|3 cats"
    assert {"Imprint", "By %(who)s"} <= messages_of(site.ok("messages").out).keys()
    speak(site, "de", entry("Imprint", "Impressum") + entry("By %(who)s", "Von %(who)s"))
    site.build("--strict")
    assert site.page("").footer.text == "1.200 Artikel|2 mice|5. Jan. 2025|Impressum|Von <b>|3 cats"


def test_an_english_build_does_not_import_babel(site):
    site.ingest([PREFILL, ROUNDING, DATED])
    command = [sys.executable, "-X", "importtime", "-m", "site_builder", "-C", site.root, "build"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "jinja2" in imports and "babel" not in imports


@pytest.mark.slow
def test_no_page_feed_or_mail_has_english(pseudo):
    mail = pseudo.ok("export", "--format", "email", "--edition", "2025-w29", "--base-url", BASE).out
    message = email.message_from_string(mail, policy=email.policy.default)
    files = {path: text.decode() for path, text in tree(pseudo.public).items() if path.endswith((".html", "feed.xml"))}
    files |= {part.get_content_type(): part.get_content() for part in message.iter_parts()}
    files["subject"] = f"<p>{message['Subject']}</p>"
    assert len(files) > 70
    for name, text in files.items():
        text = text.replace("&lt;", "<").replace("&gt;", ">").replace("<?xml", "<x") if "xml" in name else text
        soup = BeautifulSoup(text, "html.parser")
        for node in soup.select("pre, style, id, generator, updated"):
            node.extract()
        labels = [node.get(key, "") for node in soup() for key in ("aria-label", "placeholder", "title", "label")]
        labels += [node["content"] for node in soup.select("meta[name=description]")]
        assert latin_words(" ".join([soup.get_text(" "), *labels])) - pseudo.own_words == set(), name

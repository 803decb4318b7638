"""Sites in other languages."""

import io
import json
import re

from babel.messages.pofile import read_po, write_po

from tests.support import CORAL, REPOSITORY, made_up

DATED = CORAL | {"date": "2025-01-18", "authors": [f"Ada {letter}orn" for letter in "BCDHKLM"]}


# In a pseudo-language every message is in Cyrillic letters, as CLDR's Russian dates are. So a Latin word is the
# site's own, or a name, or was left in English.

NAMES = "arXiv BibTeX DOI ISBN Markdown PDF https doi org abs arxiv example digest"
QUERY_SYNTAX = (
    "author topic venue tag year added category has abstract code notes pick skip edition pmid retracted withdrawn id"
)
KINDS = [
    {"type": "book", "editor": [{"family": "Orn"}, {"family": "Urn"}], "volume": "2", "edition": "3", "page": "90"},
    {"type": "chapter", "container-title": "Lagoon", "chapter-number": "4", "page": "3-9"},
    {"type": "report", "number": "7"},
    {"type": "thesis"},
    {"type": "manuscript"},
]
TOPICS = """\
reef: {name: Reef, phrases: [coral, reef, polyp]}
lagoon: {name: Lagoon, parent: reef, phrases: [lagoon]}
gene: {name: Gene, hints: [gene, exon, promoter, enhancer, chromatin]}
wing: {name: Wing, phrases: [zilo]}
"""


def latin_words(text):
    return set(re.findall(r"[a-z]{2,}", re.sub(r"\S*://\S+", "", text.lower())))


def in_cyrillic(message):
    return re.sub(r"%\(\w+\)s|</?[a-z][^>]*>|([A-Za-z])", lambda found: "ж" if found[1] else found[0], message)


def build_in_a_pseudo_language(site):
    settings = "format: 3\nlanguage: ru\npage_size: 6\nback_url: ../\nmail_to: a@example.org\n"
    site.write("content/site.yml", settings)
    site.write("content/topics.yml", TOPICS)
    catalogue = read_po(io.StringIO(site.ok("messages").out))
    for message in filter(lambda message: message.id, catalogue):
        message.string = (in_cyrillic(message.id[1]),) * 3 if message.pluralizable else in_cyrillic(message.id)
    (site.root / "templates/languages").mkdir(parents=True)
    with open(site.root / "templates/languages/ru.po", "wb") as file:
        write_po(file, catalogue)

    papers = made_up(24)
    papers[0] |= {"authors": DATED["authors"], "date": "2024-03-18", "doi": "10.1234/5", "tags": ["polyp"]}
    papers[1] |= {"authors": ["Ada Born"], "code": ["https://example.org/gene"], "upvotes": 3, "keywords": ["exon"]}
    papers[2] |= {"author_count": 9, "retracted": True, "date": None}
    works = [kind | {"title": f"Nest {name}"} for kind, name in zip(KINDS, ("Ba", "Ko", "Lu", "Mi", "Ze"), strict=True)]
    site.ingest(papers)
    site.ingest(json.dumps(works), name="works.json")
    first, second, *others = site.slugs = [paper["slug"] for paper in site.papers()]
    site.edit(first, "\ntitle:", "\npick: true\naliases: [roost]\ntopics: [gene]\ntitle:")
    site.append(f"content/papers/{first}.md", f"\nRoost [[{second}]].\n")
    site.ok("edition", "new", "2025-w29", "--publish", "--limit", len(others) + 2)
    site.build("--strict")
    own_text = json.dumps([[*paper.values()] for paper in papers]) + " Nest Ba Ko Lu Mi Ze Orn Urn zilo corall lagon"
    site.own_words = latin_words(f"{own_text} {NAMES} {QUERY_SYNTAX}") - {"true", "null"}
    return site


SHIPPED = sorted(path.stem for path in (REPOSITORY / "templates/languages").glob("*.po"))


def speak(site, language, catalogue=None, name=None):
    site.append("content/site.yml", f"language: {language}\n")
    if catalogue is not None:
        site.write(f"templates/languages/{name or language}.po", catalogue)


def entry(message, translation):
    return f"msgid {json.dumps(message, ensure_ascii=False)}\nmsgstr {json.dumps(translation, ensure_ascii=False)}\n"


MEANWHILE = 'Meanwhile, see <a href="%(home)s">what is new</a>.'

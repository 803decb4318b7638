"""Papers that are drafts are taken out of all that is published, so that nothing names them or leads to them."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from site_builder.analyse.key_sentence import card_sentence
from site_builder.biblio.tex.plain import without_tex
from site_builder.model.dump import Dump
from site_builder.model.edition import Edition
from site_builder.model.links import OwnLink, wiki_target
from site_builder.model.page import PlainPage
from site_builder.model.paper import Paper, numbers_by_slug
from site_builder.store.papers import paper_file
from site_builder.store.settings.names_file import NameRule
from site_builder.store.writing.linked_papers import slug_meant
from site_builder.store.writing.own_links import as_target, is_elsewhere, links_in
from site_builder.text import markdown
from site_builder.text.markdown.code import replaced_outside_code
from site_builder.text.markdown.syntax import WIKI_LINK
from site_builder.text.words import words

_IN_ITS_PLACE = "…"
_TARGET = r"(?P<target> <[^<>\n]++> | (?:[^()\s]|\([^()\s]*+\))++ )"
_LABEL = r"(?<!\\) !? \[ (?P<label> (?:[^\[\]\\]|\\.|\[[^\[\]]*+\])*+ ) \]"
_INLINE_LINK = re.compile(rf"""{_LABEL} \( \s*+ {_TARGET} (?: \s++ (?:"[^"]*+"|'[^']*+') )? \s*+ \)""", re.VERBOSE)
_DEFINITION = re.compile(
    rf"(?:^|(?<=^>[ ])) [ ]{{0,3}} \[ (?P<name>[^\[\]^][^\[\]]*+) \]: \s*+ {_TARGET} .*", re.VERBOSE | re.MULTILINE
)
_REFERENCE = re.compile(rf"{_LABEL} (?: \[ (?P<name>[^\[\]]*+) \] | (?!\() )", re.VERBOSE)


class Withheld:
    def __init__(self, drafts: Sequence[Paper], published: Sequence[Paper]) -> None:
        self.papers, self._published = drafts, published
        everyones = [*drafts, *published] if drafts else []
        numbers = numbers_by_slug(everyones)
        self._by_slug = {slug: drafts[number] for slug, number in numbers.items() if number < len(drafts)}

    def out_of_paper(self, paper: Paper) -> Paper:
        links = self._other_links(paper.own_links, paper.file)
        if links == paper.own_links:
            return paper
        paper = paper._replace(own_links=links, notes=self._unlinked(paper.notes, paper.file))
        if not paper.styled_abstract:
            return paper
        abstract, styled = paper_file.read_abstract(self._unlinked(paper.styled_abstract, paper.file))
        facts = paper.facts._replace(abstract=abstract)
        return paper._replace(facts=facts, styled_abstract=styled, key_sentence=card_sentence(facts))

    def out_of_page(self, page: PlainPage) -> PlainPage:
        links = self._other_links(page.links, page.file)
        if len(links) == len(page.links):
            return page
        return page._replace(links=links, markdown=self._unlinked(page.markdown, page.file))

    def out_of_edition(self, edition: Edition) -> Edition:
        """The drafts' own lines are gone by now, and with them must go the files that their comments linked to."""
        if not self.papers:
            return edition
        blocks = [block._replace(text=self._unlinked(block.text, edition.file)) for block in edition.blocks]
        targets = {link.target for block in blocks for link in links_in(block.text, 1)}
        links = [link for link in self._other_links(edition.links, edition.file) if link.target in targets]
        return edition._replace(title=self._unlinked(edition.title, edition.file), blocks=blocks, links=links)

    def out_of_rules(self, rules: Sequence[NameRule]) -> Iterator[NameRule]:
        """The search is told the spellings of each rule."""
        return (rule for rule in rules if not rule.papers or not self._by_slug.keys() >= set(rule.papers))

    def out_of_dumps(self, dumps: Sequence[Dump]) -> Sequence[Dump]:
        """A dump's name is in an address of the archive, and may be the title of its one paper."""
        hidden = {entry.dump.id for paper in self.papers for entry in paper.entries}
        if hidden:
            hidden -= {entry.dump.id for paper in self._published for entry in paper.entries}
        return [dump for dump in dumps if dump.id not in hidden]

    def _other_links(self, links: Sequence[OwnLink], file: str) -> tuple[OwnLink, ...]:
        return tuple(link for link in links if not self._draft_at(link.target, file))

    def _draft_at(self, target: str, file: str) -> Paper | None:
        return self._by_slug.get(slug_meant(target, file)) if self._by_slug and not is_elsewhere(target) else None

    def _unlinked(self, text: str, file: str) -> str:
        """Each link to a draft becomes its text."""
        defined: dict[str, Paper] = {}

        def linked(found: re.Match[str]) -> Paper | None:
            return self._draft_at(as_target(found["target"].strip("<>")), file)

        def wiki_link(found: re.Match[str]) -> str:
            return _words_for(self._draft_at(wiki_target(found["name"].strip()), file), found["text"] or "", found[0])

        def inline_link(found: re.Match[str]) -> str:
            return _words_for(linked(found), found["label"], found[0])

        def definition(found: re.Match[str]) -> str:
            if draft := linked(found):
                defined[_reference_name(found["name"])] = draft
            return "" if draft else found[0]

        def reference(found: re.Match[str]) -> str:
            return _words_for(defined.get(_reference_name(found["name"] or found["label"])), found["label"], found[0])

        replaced = partial(replaced_outside_code, parser=markdown.parser)
        for pattern, replace in ((WIKI_LINK, wiki_link), (_INLINE_LINK, inline_link), (_DEFINITION, definition)):
            text = replaced(pattern, replace, text)
        return replaced(_REFERENCE, reference, text) if defined else text


def _reference_name(label: str) -> str:
    return " ".join(label.casefold().split())


def _words_for(draft: Paper | None, label: str, link: str) -> str:
    """A link that leads to no draft stays. Of one that does, only the text stays, unless it names that paper."""
    if draft is None:
        return link
    said = _spaced(markdown.to_text(label))
    titles = (draft.facts.title, *draft.facts.former_titles)
    names = [_spaced(name) for name in (*titles, *(title.partition(":")[0] for title in titles), *draft.slugs)]
    is_shortened = len(said.split()) > 1 and any(name.startswith(said) for name in names)
    return _IN_ITS_PLACE if not label or is_shortened or any(name in said for name in names) else label


def _spaced(text: str) -> str:
    """Return the words with a space on both sides of each, so that only whole words match."""
    return f" {' '.join(words(without_tex(text)))} "

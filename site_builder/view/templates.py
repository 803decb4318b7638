"""Jinja, with its errors turned into ours."""

import re
import traceback
from collections.abc import Mapping, MutableMapping
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import jinja2
from markupsafe import Markup

from site_builder.analyse.digest import Digest
from site_builder.biblio.tex.plain import readable
from site_builder.errors import ShelfError, refusal
from site_builder.model import urls
from site_builder.model.own_fields import OwnField
from site_builder.runtime import files
from site_builder.store.settings import theme
from site_builder.store.settings.config import MenuLink
from site_builder.store.settings.language import Language
from site_builder.view import wording
from site_builder.view.markdown_templates import for_markdown
from site_builder.view.translating.in_templates import add_translation

_OWN_CLASS = re.compile(r"'site_builder\.[\w.]+ object'")  # Its name means nothing to a template's author.
_REMEDY = "Correct the template; docs/theming.md lists its variables."
_BRIEF_CARDS_FROM_PAPERS = 5000
_MOST_BRIEF_CARDS_A_PAGE = 100


class Link(NamedTuple):
    """`path` is relative to the site's root."""

    title: str
    path: str


class SiteView(NamedTuple):
    """What templates know as `site`."""

    title: str
    description: str
    author: str
    language: str
    base_url: str
    back_url: str
    back_title: str
    suggest_url: str
    citation_tags: bool
    publish_source_notes: bool
    pages: tuple[Link, ...]
    credits_arxiv: bool
    logo: str
    preview_image: str
    accent: str
    menu: tuple[MenuLink, ...]
    fields: tuple[OwnField, ...]
    has_schedule: bool
    has_editions: bool
    has_picks: bool
    direction: str  # "ltr" or "rtl"
    voice: str  # What a note is headed with.


class _Loader(jinja2.BaseLoader):
    """The site's templates, then the built-in ones, which are also at hand as `builtin/NAME` to extend."""

    def __init__(self, root: Path) -> None:
        self.folders = theme.template_folders(root)

    def get_source(self, environment: jinja2.Environment, template: str) -> tuple[str, str, None]:
        name = template.removeprefix("builtin/")
        for folder in self.folders if name == template else [theme.BUILT_IN / "templates"]:
            if files.is_plain_relative(name) and (folder / name).is_file():
                return files.read_text(folder / name, folder / name), str(folder / name), None
        raise jinja2.TemplateNotFound(template)


class _Environment(jinja2.Environment):
    def make_globals(self, d: MutableMapping[str, Any] | None) -> dict[str, Any]:
        """Jinja's own is a ChainMap, which is slow to copy for each page."""
        return {**self.globals, **(d or {})}


@lru_cache(maxsize=1)
def _environment(root: str, _version: str, language: Language) -> jinja2.Environment:
    environment = _Environment(
        loader=_Loader(Path(root)),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    environment.globals = {name: environment.globals[name] for name in ("range", "dict", "namespace")}
    environment.globals["urls"] = urls
    add_translation(environment, language)
    return environment


@lru_cache(maxsize=64)
def _template(root: str, version: str, language: Language, name: str) -> jinja2.Template:
    environment = _environment(root, version, language)
    return (for_markdown(environment) if name.endswith(".md") else environment).get_template(name)


class Templates(NamedTuple):
    """A site's templates, with what all of them may use."""

    root: str
    version: str  # It changes with any of their files.
    language: Language
    site: SiteView
    has_brief_cards: bool

    def render(self, template: str, variables: Mapping[str, Any]) -> str:
        try:
            return _template(self.root, self.version, self.language, template).render(variables, site=self.site)
        except jinja2.TemplateSyntaxError as error:
            raise refusal(
                f"Broken template: {error.message}", _REMEDY, self._shown(error.filename), error.lineno
            ) from None
        except ShelfError:
            raise
        except Exception as error:  # A template is the owner's code, and can raise anything.
            folders = tuple(map(str, theme.template_folders(Path(self.root))))
            frames = [
                frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename.startswith(folders)
            ]
            if not frames:
                raise
            cause = f"The template failed ({type(error).__name__}: {_OWN_CLASS.sub('It', str(error))})"
            raise refusal(cause, _REMEDY, self._shown(frames[-1].filename), frames[-1].lineno) from None

    def _shown(self, file: str | None) -> Path:
        path = Path(file or "")
        return path.relative_to(self.root) if path.is_relative_to(self.root) else path

    @lru_cache(maxsize=256)  # noqa: B019 (this is a small tuple)
    def shared(self, template: str, **variables: str) -> Markup:
        """A part that many pages have in common is rendered once."""
        return Markup(self.render(template, variables))


def templates_for(root: Path, digest: Digest) -> Templates:
    language = digest.language
    language.check()
    settings = {name: value for name, value in digest.settings._asdict().items() if name in SiteView._fields}
    settings["language"] = language.tag
    site = SiteView(
        **settings,
        direction="rtl" if language.is_right_to_left else "ltr",
        voice=wording.voice(digest.settings.author, language),
        pages=tuple(
            Link(readable(page.title), urls.plain_page(page.slug))
            for page in digest.plain_pages
            if "/" not in page.slug
        ),
        has_schedule=any(field.schedule for field in digest.settings.fields),
        has_editions=bool(digest.editions),
        has_picks=bool(digest.picks),
        credits_arxiv=any(paper.facts.arxiv for paper in digest.papers),
    )
    version = files.fingerprint_of_folders(*theme.template_folders(root))
    return Templates(str(root), version, language, site, _has_brief_cards(root, digest))


def _has_brief_cards(root: Path, digest: Digest) -> bool:
    """They spare a large site's host, and cost a reader a request each. The script knows only the built-in look."""
    has_own_look = any((root / "templates" / name).exists() for name in ("card.html", "paper.html"))
    has_long_pages = digest.settings.page_size > _MOST_BRIEF_CARDS_A_PAGE
    return len(digest.papers) >= _BRIEF_CARDS_FROM_PAPERS and not has_own_look and not has_long_pages

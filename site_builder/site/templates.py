"""Jinja, with its errors turned into ours."""

import traceback
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import jinja2
from markupsafe import Markup, escape

from site_builder.model.errors import ShelfError, refusal
from site_builder.runtime import files
from site_builder.store import theme
from site_builder.store.output import File
from site_builder.text import dates
from site_builder.text.plural import count_of

_REMEDY = "Correct the template; docs/theming.md lists its variables."


class Link(NamedTuple):
    """`path` is relative to the site's root."""

    title: str
    path: str


class SiteView(NamedTuple):
    title: str
    description: str
    author: str
    language: str
    base_url: str
    back_url: str
    back_title: str
    citation_tags: bool
    pages: tuple[Link, ...]
    credits_arxiv: bool


class PageView(NamedTuple):
    path: str  # "" for the home page; otherwise it ends in a slash, or is a file's name.
    title: str
    description: str = ""

    @property
    def file(self) -> str:
        return f"{self.path}index.html" if self.path.endswith("/") or not self.path else self.path

    @property
    def root(self) -> str:
        return "../" * self.path.count("/") or "./"


class _Loader(jinja2.BaseLoader):
    """The site's templates, then the built-in ones, which are also at hand as `builtin/NAME` to extend."""

    def __init__(self, root: Path) -> None:
        self.folders = theme.template_folders(root)

    def get_source(self, environment: jinja2.Environment, template: str) -> tuple[str, str, None]:
        name = template.removeprefix("builtin/")
        for folder in self.folders if name == template else self.folders[1:]:
            if files.is_plain_relative(name) and (folder / name).is_file():
                return files.read_text(folder / name, folder / name), str(folder / name), None
        raise jinja2.TemplateNotFound(template)


def _escaped(value: object) -> str:
    """What `markupsafe.escape` gives, without making an object of each of a large site's million values."""
    if type(value) is not str:
        return value if type(value) is Markup else escape(value)
    if "&" in value or "<" in value or ">" in value or '"' in value or "'" in value:
        value = value.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
        return value.replace('"', "&#34;").replace("'", "&#39;")
    return value


class _Template(jinja2.Template):
    @classmethod
    def from_code(cls, *args: Any, **kwargs: Any) -> jinja2.Template:
        template = super().from_code(*args, **kwargs)
        template.root_render_func.__globals__["escape"] = _escaped
        return template


@lru_cache(maxsize=1)
def _environment(root: Path, _build: str) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=_Loader(root),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    environment.template_class = _Template
    environment.globals = {name: environment.globals[name] for name in ("range", "dict", "namespace")}
    environment.filters |= {"date": dates.spoken, "count_of": count_of}
    return environment


class Renderer(NamedTuple):
    """Small, so that each process can be sent one. `build` tells one build's templates from the last one's."""

    root: Path
    build: str
    site: SiteView

    def text(self, template: str, variables: Mapping[str, Any]) -> str:
        try:
            return _environment(self.root, self.build).get_template(template).render(variables, site=self.site)
        except jinja2.TemplateSyntaxError as error:
            raise refusal(
                f"Broken template: {error.message}", _REMEDY, self._shown(error.filename), error.lineno
            ) from None
        except ShelfError:
            raise
        except Exception as error:  # A template is the owner's code, and can raise anything.
            folders = tuple(map(str, theme.template_folders(self.root)))
            frames = [
                frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename.startswith(folders)
            ]
            if not frames:
                raise
            cause = f"The template failed ({type(error).__name__}: {error})"
            raise refusal(cause, _REMEDY, self._shown(frames[-1].filename), frames[-1].lineno) from None

    def _shown(self, file: str | None) -> Path:
        path = Path(file or "")
        return path.relative_to(self.root) if path.is_relative_to(self.root) else path

    def page(self, template: str, page: PageView, variables: Mapping[str, Any]) -> File:
        return page.file, self.text(
            template, {"page": page, "root": page.root, "shared": self._shared, **variables}
        ).encode()

    @lru_cache(maxsize=256)  # noqa: B019 (a renderer is a small tuple)
    def _shared(self, template: str, **variables: str) -> Markup:
        """A part that many pages have in common is rendered once."""
        return Markup(self.text(template, variables))

"""Reads the owner's settings (content/site.yml)."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from site_builder.biblio import links
from site_builder.errors import excerpt, refusal
from site_builder.model.own_fields import OwnField
from site_builder.model.query import Query
from site_builder.runtime import files
from site_builder.store import yamlio
from site_builder.store.settings import own_fields, theme
from site_builder.text.clean import clean

FORMAT = 3
"""The version of the files in content/."""

SETTINGS_FILE = "content/site.yml"
TAKE_CHOICES = ("notes", "tags", "none")
HOSTS = ("github", "gitlab", "readthedocs", "cloudflare")
_QUERY_OR_DOTS = re.compile(r"[?#]|/\.\.?(?:/|$)")  # `?page=2`, `#top`, `/./` or `/../`
_RELATIVE_URL = re.compile(r"[\w./#%~?=&+-]+|mailto:[\w.+@-]+")  # `../index.html#papers`
_MAIL_URL = re.compile(r"mailto:[^\s@?]+@[^\s?]+(?:\?.*)?", re.IGNORECASE)  # `mailto:ada@example.org?subject=A paper`


class MenuLink(NamedTuple):
    title: str
    url: str


class Settings(NamedTuple):
    title: str = "Paper digest"
    description: str = ""
    author: str = ""
    language: str = "en"
    base_url: str = ""
    back_url: str = ""
    back_title: str = ""
    suggest_url: str = ""
    home: str = "latest"
    topic_order: str = "auto"
    readme: str = ""
    page_size: int = 50
    feed_size: int | None = None
    citation_tags: bool = True
    cite_keys: str = "slug"
    bibtex_unicode: bool = False
    publish_source_notes: bool = False
    host: str = "github"
    max_papers: int | None = None
    keep: Query = Query()
    keep_top: int | None = None
    keep_like: Query = Query("has:pick")
    take: tuple[str, ...] = ()
    embedding_model: str = ""
    logo: str = ""
    preview_image: str = ""
    accent: str = ""
    menu: tuple[MenuLink, ...] = ()
    fields: tuple[OwnField, ...] = ()
    mail_from: str = ""
    mail_to: str = ""
    sources: yamlio.Fields = yamlio.Fields(SETTINGS_FILE, 1)  # ingest/sources/ checks and reads this.


def normal_base_url(url: str) -> str:
    """Return the address with a closing slash. Raises ValueError for anything but a plain http(s) address."""
    url = quote(url.strip(), safe=":/%@?#[]")
    if not links.is_web_url(url) or _QUERY_OR_DOTS.search(url):
        raise ValueError(f"{excerpt(url)} is not a full address like https://example.org/digest/")
    return url.rstrip("/") + "/"


def load_file(root: Path, name: str) -> yamlio.Fields:
    path = root / name
    return yamlio.load(files.read_text(path, name) if path.exists() else "", name)


def check_format(version: object, file: str, line: int | None) -> None:
    if version not in (None, *range(1, FORMAT + 1)):
        cause = f"This is content of format {version}, and this Papershelf reads formats up to {FORMAT}"
        raise refusal(cause, "Upgrade Papershelf.", file, line)


def load_settings(root: Path) -> Settings:
    fields = load_file(root, SETTINGS_FILE)
    check_format(fields.number("format"), SETTINGS_FILE, fields.lines.get("format"))
    fields.allow_only(("format", *Settings._fields), "setting")
    default = Settings()
    return Settings(
        title=clean(fields.text("title")) or default.title,
        description=clean(fields.text("description")),
        author=clean(fields.text("author")),
        language=clean(fields.text("language")) or default.language,
        base_url=_base_url(fields),
        back_url=_address(fields, "back_url"),
        back_title=clean(fields.text("back_title")),
        suggest_url=_suggest_url(fields),
        home=_one_of(fields, "home", ("latest", "contents")),
        topic_order=_one_of(fields, "topic_order", ("auto", "file", "size")),
        readme=_readme(fields),
        page_size=fields.number("page_size", 1) or default.page_size,
        feed_size=fields.number("feed_size", 1),
        citation_tags=fields.flag("citation_tags", default.citation_tags),
        cite_keys=_one_of(fields, "cite_keys", ("slug", "source")),
        bibtex_unicode=fields.flag("bibtex_unicode"),
        publish_source_notes=fields.flag("publish_source_notes"),
        host=_one_of(fields, "host", HOSTS),
        max_papers=fields.number("max_papers", 1),
        keep=fields.query("keep"),
        keep_top=fields.number("keep_top", 1),
        keep_like=fields.query("keep_like") if fields.text("keep_like") else default.keep_like,
        take=_take(fields),
        embedding_model=fields.text("embedding_model"),
        logo=_image(fields, "logo", root),
        preview_image=_image(fields, "preview_image", root),
        accent=_accent(fields),
        menu=_menu(fields),
        fields=own_fields.read(fields.section("fields")),
        mail_from=fields.text("mail_from"),
        mail_to=_mail_to(fields),
        sources=fields.section("sources"),
    )


def _base_url(fields: yamlio.Fields) -> str:
    url = fields.text("base_url")
    try:
        return normal_base_url(url) if url else ""
    except ValueError as error:
        raise fields.error("base_url", str(error), "Correct `base_url`.") from None


def _take(fields: yamlio.Fields) -> tuple[str, ...]:
    kinds = tuple(word for text in fields.texts("take") for word in text.lower().split())
    for kind in kinds:
        if kind not in TAKE_CHOICES:
            raise fields.error("take", f"`take` cannot be {excerpt(kind)}", "Write `notes`, `tags` or `[notes, tags]`.")
    return kinds


def _mail_to(fields: yamlio.Fields) -> str:
    """A line is taken whole, since a name may hold a comma."""
    return ", ".join(fields.texts("mail_to")) if isinstance(fields.get("mail_to"), list) else fields.text("mail_to")


def _address(fields: yamlio.Fields, key: str) -> str:
    url = fields.text(key)
    if url and not links.is_web_url(url) and (url.startswith("www.") or not _RELATIVE_URL.fullmatch(url)):
        raise fields.error(key, f"{excerpt(url)} is no address", "Give an http(s) URL or a path like `../`.")
    return url


def _suggest_url(fields: yamlio.Fields) -> str:
    url = fields.text("suggest_url")
    if url and not links.is_web_url(url) and not _MAIL_URL.fullmatch(url):
        remedy = "Give one like https://example.org/form or mailto:ada@example.org."
        raise fields.error("suggest_url", f"{excerpt(url)} is no address", remedy)
    return url


def _readme(fields: yamlio.Fields) -> str:
    path = fields.text("readme")
    if path and not (files.is_plain_relative(path) and path.lower().endswith(".md")):
        raise fields.error("readme", f"{excerpt(path)} is no Markdown file in the site's folder", "Write README.md.")
    return path


def _menu(fields: yamlio.Fields) -> tuple[MenuLink, ...]:
    """Read lines of `Title: address`, or a list of those, or a list of `{title, url}`."""
    given = fields.get("menu") or []
    menu = []
    for item in given if isinstance(given, list) else [given]:
        if not isinstance(item, yamlio.Fields):
            raise fields.error("menu", "`menu` must hold `Title: address` lines", "Indent them below it.")
        if item.keys() == {"title", "url"}:
            menu.append(MenuLink(clean(item.text("title")), _address(item, "url")))
        else:
            menu += (MenuLink(clean(title), _address(item, title)) for title in item)
    return tuple(menu)


def _image(fields: yamlio.Fields, key: str, root: Path) -> str:
    """Return the image's path in the built site. Only a preview, which others fetch, may be on another host."""
    value = fields.text(key)
    if not value or (key == "preview_image" and links.is_web_url(value)):
        return value
    path = value.removeprefix("/").removeprefix("static/")
    places = (base / "static" / path for base in (root, theme.BUILT_IN))
    if not files.is_plain_relative(path) or not any(place.is_file() for place in places):
        raise fields.error(
            key, f"There is no file {excerpt(path)} in static/", "Put the image there, and give its name."
        )
    return quote(path)


def _accent(fields: yamlio.Fields) -> str:
    """Return the accent colour as "#rrggbb", or "" if none is set."""
    if "accent" not in fields:
        return ""
    digits = fields.text("accent").lower().removeprefix("#")
    if not re.fullmatch("[0-9a-f]{3}|[0-9a-f]{6}", digits):
        raise fields.error("accent", "`accent` is no colour", 'Write it in quotes, as in `accent: "#a03c14"`.')
    return "#" + (digits if len(digits) == 6 else "".join(2 * digit for digit in digits))


def _one_of(fields: yamlio.Fields, key: str, choices: Sequence[str]) -> str:
    """Return the setting's value, which is by default the first choice."""
    value = fields.text(key) or choices[0]
    if value not in choices:
        raise fields.error(key, f"Unknown {key} {excerpt(value)}", yamlio.suggestion(value, choices))
    return value

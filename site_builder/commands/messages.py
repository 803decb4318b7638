"""`papershelf messages` lists the theme's messages as a catalogue, for the owner to fill in."""

from pathlib import Path
from typing import NamedTuple

from site_builder.errors import excerpt, refusal
from site_builder.runtime import files
from site_builder.store.settings import catalogues
from site_builder.store.settings.language import language_of, locale_of, own_catalogue, shown, tag_in
from site_builder.store.site import Site
from site_builder.view.translating.messages import english_of, uses


class Report(NamedTuple):
    file: str
    text: str
    messages: int
    untranslated: int


def messages(site: Site, setting: str, write: bool) -> Report:
    """Keep what the site's own catalogue has. Where that has nothing, a comment gives the translation in use."""
    tag = tag_in(setting)
    if not tag:
        raise refusal(f"{excerpt(setting)} is no language's tag", "Give one like `fr`, `pt-BR` or `zh-Hant`.")
    language, locale, path = language_of(site.root, tag), locale_of(tag), own_catalogue(site.root, tag)
    language.check()
    template = catalogues.empty(locale)
    for message, file in uses(site.root):
        template.add(message, locations=[(file, 0)])
    catalogue = catalogues.read(path, shown(str(path)), locale) if path.exists() else catalogues.empty(locale)
    catalogue.update(template, no_fuzzy_matching=True)

    untranslated = 0
    for entry in (entry for entry in catalogue if entry.id):
        forms = language.forms(english_of(entry.id))
        untranslated += not forms
        entry.auto_comments = [f"In use: {forms['other']}"] if forms and not any(entry.string or ()) else []
    text = catalogues.as_text(catalogue, tag)
    if write:
        _save(path, text)
    return Report(shown(str(path)), text, len(template), untranslated)


def _save(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    files.replace_file(path, text.encode())

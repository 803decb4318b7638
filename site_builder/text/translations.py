"""What a message of the theme is made of: text, placeholders like `%(title)s`, and in templates a few tags."""

import re
from collections import Counter

from markupsafe import Markup, escape

COUNT = "num"
"""The placeholder for the number by which a plural form is chosen."""

_PLACEHOLDER = re.compile(r"%\((\w+)\)s")
_PERCENT_SIGN = re.compile(r"%(?:%|\(\w+\)s|(?P<mistyped>\(\w*\)?\w?|[sd]\b))?")  # %%, %(title)s, %(title), %s, %
_TAG = re.compile(r"(</?[a-z][^<>]*>)")
_CONTROL_CHARACTER = re.compile(r"[\x00-\x1f\x7f\ufffe\uffff]")


def checked_translation(translation: str, message: str, is_plural: bool) -> str:
    """Put a translation on one line, fit for Python's `%`. Raise ValueError if it does not go with the message."""
    text = _PERCENT_SIGN.sub(_checked_percent_sign, _CONTROL_CHARACTER.sub(" ", translation))
    optional = {COUNT} if is_plural else set()
    wanted, given = (set(_PLACEHOLDER.findall(one.replace("%%", ""))) - optional for one in (message, text))
    if unknown := given - wanted:
        raise ValueError(f"The message has no placeholder %({min(unknown)})s")
    if missing := wanted - given:
        raise ValueError(f"The translation lacks the placeholder %({min(missing)})s")
    tags = _TAG.findall(message)
    kept = [tag for tag in _TAG.findall(text) if tag in tags]
    if Counter(kept) != Counter(tags) or (_are_nested(tags) and not _are_nested(kept)):
        raise ValueError(f"The translation must have the tags {' '.join(tags)}, each closed after it is opened")
    return text


def _checked_percent_sign(found: re.Match[str]) -> str:
    if found["mistyped"]:
        raise ValueError(f"{found[0]} is no placeholder; one looks like %(name)s")
    return "%%" if found[0] == "%" else found[0]


def _are_nested(tags: list[str]) -> bool:
    open_names: list[str] = []
    for tag in tags:
        name = tag.strip("</>").split()[0]
        if not tag.startswith("</"):
            open_names.append(name)
        elif not open_names or open_names.pop() != name:
            return False
    return True


def as_html(translation: str, message: str) -> Markup:
    """Only the tags that the message has are tags. All the rest is text."""
    if translation == message:
        return Markup(message)
    tags = _TAG.findall(message)
    return Markup("".join(part if part in tags else escape(part) for part in _TAG.split(translation)))

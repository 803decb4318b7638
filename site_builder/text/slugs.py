"""Names for files and URLs that are valid, and distinct, on every system."""

import hashlib
import re
from collections.abc import Container

_LENGTH = 64
_SLUG = re.compile(r"[a-z0-9]+(?:[-_.][a-z0-9]+)*")
_WINDOWS_DEVICE = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\..*)?")


def is_slug(text: str) -> bool:
    return len(text) <= 2 * _LENGTH and bool(_SLUG.fullmatch(text)) and not _WINDOWS_DEVICE.fullmatch(text)


def slugify(text: str, fallback: str = "paper") -> str:
    if not text.isascii():
        from anyascii import anyascii

        text = anyascii(text)
    text = re.sub(r"\\[a-z]+|['`^{}]", "", text.lower().replace("++", "pp").replace("c#", "c-sharp"))
    slug = "-".join(re.findall("[a-z0-9]+", text))
    if len(slug) > _LENGTH:
        slug = slug[: _LENGTH + 1].rpartition("-")[0] or slug[:_LENGTH]
        slug = re.sub(r"(?:-(?:a|an|and|by|for|from|in|of|on|the|to|via|with))+$", "", slug)
    return slug if is_slug(slug) else f"{slug}-{fallback}".lstrip("-")


def slug_of_file(stem: str) -> str:
    """A hand-written file may be called anything."""
    return stem if is_slug(stem) else slugify(stem)


def short_hash(text: str, length: int = 8) -> str:
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()[:length]


def unused(slug: str, taken: Container[str], seed: str) -> str:
    """The slug, or a variant of it that depends on the paper and not on how many came before."""
    candidate = slug
    while candidate in taken:
        seed = short_hash(seed, 16)
        candidate = f"{slug[:_LENGTH].rstrip('-_.')}-{seed[:6]}"
    return candidate

"""Names for files and URLs that are valid, and distinct, on every system."""

import hashlib
import re
from collections.abc import Container, Iterator
from functools import lru_cache

_LONGEST_MADE = 64
_LONGEST_ACCEPTED = 128
_SEED_LENGTH = 16
_SUFFIX_LENGTH = 6
_SLUG = re.compile(r"[a-z0-9]+(?:[-_.][a-z0-9]+)*")
_WINDOWS_DEVICE = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\..*)?")  # No file there may be called so.
_TEX_AND_APOSTROPHES = re.compile(r"\\[a-z]+|['`^{}]")  # These part no words: "don't" gives `dont`.
_MARKDOWN_FILE = re.compile(r"(?<![^/])(?P<stem>[^/]+)\.(?:md|markdown)$", re.IGNORECASE)
_WORD = re.compile("[a-z0-9]+")
_SMALL_WORDS_AT_END = re.compile(r"(?:-(?:a|an|and|by|for|from|in|of|on|the|to|via|with))+$")


def is_slug(text: str) -> bool:
    return len(text) <= _LONGEST_ACCEPTED and bool(_SLUG.fullmatch(text)) and not _WINDOWS_DEVICE.fullmatch(text)


@lru_cache(maxsize=1024)  # Tags recur.
def slugify(text: str, fallback: str = "paper") -> str:
    """`fallback` is added where the text alone gives no valid slug."""
    if not text.isascii():
        from anyascii import anyascii

        text = anyascii(text)
    text = text.lower().replace("++", "pp").replace("c#", "c-sharp")
    slug = "-".join(_WORD.findall(_TEX_AND_APOSTROPHES.sub("", text)))
    if len(slug) > _LONGEST_MADE:
        whole_words, _, _ = slug[: _LONGEST_MADE + 1].rpartition("-")
        slug = _SMALL_WORDS_AT_END.sub("", whole_words or slug[:_LONGEST_MADE])
    return slug if is_slug(slug) else f"{slug}-{fallback}".lstrip("-")


def slug_of_file(stem: str) -> str:
    """A hand-written file may be called anything."""
    return stem if is_slug(stem) else slugify(stem)


def short_hash(text: str, length: int = 8) -> str:
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()[:length]


def variants(slug: str, seed: object) -> Iterator[str]:
    """Yield the slug and then endless others, which depend on the seed and not on how many papers came before."""
    yield slug
    suffix = seed if isinstance(seed, str) else repr(seed)
    while True:
        suffix = short_hash(suffix, _SEED_LENGTH)
        yield f"{slug[:_LONGEST_MADE].rstrip('-_.')}-{suffix[:_SUFFIX_LENGTH]}"


def unused(slug: str, taken: Container[str]) -> str:
    return next(variant for variant in variants(slug, slug) if variant not in taken)


def slug_in(name: str) -> str:
    """A user may name a paper by its slug, its file or its URL."""
    path = name.strip().replace("\\", "/")
    if (file := _MARKDOWN_FILE.search(path)) and "://" not in path:
        return slug_of_file(file["stem"])
    path = re.split("[?#]", path)[0].removesuffix("/index.html")
    return path.rstrip("/").rpartition("/")[2].removesuffix(".md")

"""Find web addresses in text, tell code from the rest, and let only http(s) through."""

import re
from collections.abc import Iterable, Iterator

_CODE_HOSTS = r"(?:github\.com|gitlab\.com|bitbucket\.org|codeberg\.org|gitee\.com|anonymous\.4open\.science)"
_URL_CHARACTER = r"[^\s<>\"{}|\\^`“”‘’，。（）]"
_WITH_SCHEME = rf"https?://{_URL_CHARACTER}+"
# github.com/ada/weave, ada.github.io
_WITHOUT_SCHEME = rf"(?<![\w./@-])(?:(?:www\.)?{_CODE_HOSTS}/|[\w-]{{1,40}}\.github\.io\b){_URL_CHARACTER}*"
URL = re.compile(f"{_WITH_SCHEME}|{_WITHOUT_SCHEME}", re.IGNORECASE)
_URL_SIGN = re.compile(r"[:.](?://|io\b|(?:com|org|science)/)")  # Each URL has one, and it is quick to find.

_SCHEME = re.compile("https?://", re.IGNORECASE)
_REPOSITORY = re.compile(rf"https?://(?:www\.)?{_CODE_HOSTS}/[^/]+/[^/]", re.IGNORECASE)
# A paper or its slides, kept in a repository. The name of a repository itself may end in anything.
_DOCUMENT = re.compile(r"^https?://(?:[^/]*+/){3}[^?#]*\.(?:pdf|pptx?|docx?|ps)(?:[?#]|$)", re.IGNORECASE)
_WEB_URL = re.compile(r"https?://[^\s/?#<>\"\\]+[^\s<>\"\\\x00-\x1f]*", re.IGNORECASE)
_IDENTIFIER_PAGE = re.compile(r"https?://(?:[\w-]+\.)*(?:arxiv\.org/|doi\.org/|huggingface\.co/papers/)", re.IGNORECASE)

_SENTENCE_PUNCTUATION = ".,;:!?'*$"
# Where the space after a full stop was lost: github.com/ada/weave.We
_WITH_NEXT_WORD = re.compile(rf"(?P<url>\S*?{_CODE_HOSTS}/[^/]+/[^/]+?)\.(?:We|Our|The|This|In|It|Keywords)$")
_OPTIONAL_PARTS = re.compile(r"^https?://(?:www\.)?|(?:\.git|/)$")


def is_web_url(url: str) -> bool:
    return bool(_WEB_URL.fullmatch(url))


def is_code(url: str) -> bool:
    return bool(_REPOSITORY.match(url)) and not _DOCUMENT.search(url)


def repeats_identifier(url: str) -> bool:
    """Whether a paper's page makes this link anyway, from the arXiv identifier or the DOI."""
    return bool(_IDENTIFIER_PAGE.match(url))


def trim(url: str) -> str:
    """Return the text without the punctuation of the sentence around it."""
    unopened = {")": url.count(")") - url.count("("), "]": url.count("]") - url.count("[")}
    end = len(url)
    for character in reversed(url):
        if unopened.get(character, 0) > 0:
            unopened[character] -= 1
        elif character not in _SENTENCE_PUNCTUATION:
            break
        end -= 1
    url = url[:end]
    glued = _WITH_NEXT_WORD.match(url)
    return glued["url"] if glued else url


def with_scheme(url: str) -> str:
    return url if _SCHEME.match(url) else f"https://{url}"


def url_matches(text: str) -> Iterator[re.Match[str]]:
    """Return the matches of `URL`. That pattern is slow, so it only sees the words that have the sign of one."""
    if "/" not in text and ".io" not in text:
        return
    word_end = 0
    while sign := _URL_SIGN.search(text, word_end):
        word_start = text.rfind(" ", word_end, sign.start()) + 1
        word_end = text.find(" ", sign.end())
        if word_end == -1:
            word_end = len(text)
        yield from URL.finditer(text, word_start, word_end)


def find_urls(text: str) -> list[str]:
    urls = (with_scheme(trim(found[0])) for found in url_matches(text))
    return list(filter(is_web_url, urls))


def distinct(urls: Iterable[str]) -> tuple[str, ...]:
    """Return one spelling of each address, in the order given."""
    kept: dict[str, str] = {}
    for url in urls:
        kept.setdefault(_OPTIONAL_PARTS.sub("", url.lower()), url)
    return tuple(kept.values())

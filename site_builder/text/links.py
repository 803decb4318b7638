"""Web addresses: finding them in text, telling code from the rest, and letting only http(s) through."""

import re
from collections.abc import Iterable, Iterator

_CODE_HOSTS = r"(?:github\.com|gitlab\.com|bitbucket\.org|codeberg\.org|gitee\.com|anonymous\.4open\.science)"
_TAIL = r"[^\s<>\"{}|\\^`“”‘’，。（）]"
URL = re.compile(
    rf"https?://{_TAIL}+|(?<![\w./@-])(?:(?:www\.)?{_CODE_HOSTS}/|[\w-]{{1,40}}\.github\.io\b){_TAIL}*", re.I
)
_URL_SIGN = re.compile(r"[:.](?://|io\b|(?:com|org|science)/)")
_CODE = re.compile(rf"https?://(?:www\.)?{_CODE_HOSTS}/[^/]+/[^/]", re.I)
_SAFE = re.compile(r"https?://[^\s/?#<>\"\\]+[^\s<>\"\\\x00-\x1f]*", re.I)
_IDENTIFIER_PAGE = re.compile(r"https?://(?:[\w-]+\.)*(?:arxiv\.org/|doi\.org/|huggingface\.co/papers/)", re.I)


def is_web_url(url: str) -> bool:
    return bool(_SAFE.fullmatch(url))


def is_code(url: str) -> bool:
    return bool(_CODE.match(url))


def repeats_identifier(url: str) -> bool:
    """A link that the page makes anyway, from the arXiv identifier or the DOI."""
    return bool(_IDENTIFIER_PAGE.match(url))


def trim(url: str) -> str:
    """Without the punctuation of the sentence around it."""
    surplus = {")": url.count(")") - url.count("("), "]": url.count("]") - url.count("[")}
    end = len(url)
    while end and (url[end - 1] in ".,;:!?'*$" or surplus.get(url[end - 1], 0) > 0):
        end -= 1
        if url[end] in surplus:
            surplus[url[end]] -= 1
    if glued := re.match(rf"(\S*?{_CODE_HOSTS}/[^/]+/[^/]+?)\.(?:We|Our|The|This|In|It|Keywords)$", url[:end]):
        return glued[1]
    return url[:end]


def with_scheme(url: str) -> str:
    return url if re.match("https?://", url, re.I) else f"https://{url}"


def url_matches(text: str) -> Iterator[re.Match[str]]:
    """The pattern is slow, so it only sees the words that have a slash or `.io` in them."""
    if "/" not in text and ".io" not in text:
        return
    end = 0
    while sign := _URL_SIGN.search(text, end):
        start, end = text.rfind(" ", end, sign.start()) + 1, text.find(" ", sign.end()) % (len(text) + 1)
        yield from URL.finditer(text, start, end)


def find_urls(text: str) -> list[str]:
    return [url for found in url_matches(text) if is_web_url(url := with_scheme(trim(found[0])))]


def distinct(urls: Iterable[str]) -> tuple[str, ...]:
    """One spelling of each address, in the order given."""
    kept: dict[str, str] = {}
    for url in urls:
        key = re.sub(r"^https?://(?:www\.)?|(?:\.git|/)$", "", url.lower())
        kept.setdefault(key, url)
    return tuple(kept.values())

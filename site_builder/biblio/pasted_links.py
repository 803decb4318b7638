"""Turn a link as a chat, a mail or a browser hands it over into a paper's identifier or its page's address."""

import re
from urllib.parse import parse_qsl, quote, unquote

from site_builder.biblio import credentials, identifiers, links, pasted_identifiers

_MOST_WRAPPERS = 5
# These pass a click on to the link in one of their parameters.
_WRAPPER = re.compile(
    r"""https?:// (?: (?:[\w-]+\.)* (?: google(?:\.\w{2,3}){1,2}/(?:url|scholar_url)
                                      | safelinks\.protection\.(?:outlook\.com|office365\.us)/
                                      | teams\.cdn\.office\.net/[\w/.-]*
                                      | l\.(?:facebook|messenger|instagram)\.com/(?:l\.php)?
                                      | linkedin\.com/(?:redir/redirect|safety/go)/?
                                      | youtube\.com/redirect
                                      | duckduckgo\.com/l/ )
                    | slack-redir\.net/link | out\.reddit\.com/\w* )
        \? (?P<parameters> [^\#]* )""",
    re.VERBOSE | re.IGNORECASE,
)
_PROOFPOINT = re.compile(r"https://urldefense\.(?:com|us)/v3/__(?P<target>https?:/.+?)__;", re.IGNORECASE)
_TRACKING = re.compile(
    r"utm_\w*|(?:fb|g|d|ms|tw|y)cl(?:k?id)|mc_[ce]id|_hs\w+|mkt_tok|igshid|_g[al]|wt[._]\w+|ref_(?:src|url)|referrer"
    r"|trk|via|usp|dgcid|spm|s_cid|cmpid",
    re.IGNORECASE,
)
_NOT_IN_A_LINK = re.compile(r"[{}\\^$]")
_PLACE_ON_THE_PAGE = re.compile(r"#(?![!/]).*")  # After "#/" or "#!", a script chooses the page itself.
_PAGES_OF_FILES = (
    (re.compile(r"(?<=//openreview\.net/)(?:pdf|forum|attachment)\?(?:.*&)?(id=[\w-]+).*"), r"forum?\1"),
    (re.compile(r"(?<=//aclanthology\.org/)([\w.-]+)\.(?:pdf|bib)$"), r"\1/"),
    (re.compile(r"(?<=nature\.com/articles/)([\w.-]+)\.pdf$"), r"\1"),
)
_ASIDE = re.compile(
    r"""https?:// (?:[\w-]+\.)*
        (?: zoom\.us | youtu\.be | bsky\.app | discord\.gg | huggingface\.co | (?:meet|docs|calendar)\.google\.com
          | (?: x | twitter | youtube | linkedin | reddit | slack | discord | teams\.microsoft ) \.com ) /""",
    re.VERBOSE,
)
_ARXIV_MIRROR = re.compile(r"https?://[^/]*(?:arxiv|alphaxiv|ar5iv|scirate\.com|papers\.cool)[^/]*/", re.IGNORECASE)
_BEFORE_A_DOI = re.compile(rf"(?:(?<!/)/|[?&]doi=)(?={identifiers.DOI_START[:-1]}(?:/|%2[Ff]))")
_NATURE = re.compile(r"https?://(?:www\.)?nature\.com/articles/(?P<name>[a-z][\w.-]+)$")


def plain_link(link: str) -> str:
    """Return the link without wrappers, credentials and tracking. That of a PDF leads to its page, if that is known."""
    scheme, _, rest = links.with_scheme(link.replace("&amp;", "&")).partition(":")
    link = f"{scheme.lower()}:{rest}"
    for _ in range(_MOST_WRAPPERS):
        link, wrapped = _unwrapped(link), link
        if link == wrapped:
            break
    link = _NOT_IN_A_LINK.sub(lambda sign: quote(sign[0]), credentials.out_of_link(link))
    start, _, query = _PLACE_ON_THE_PAGE.sub("", link).partition("?")
    kept = [pair for pair in query.split("&") if pair and not _TRACKING.fullmatch(pair.partition("=")[0])]
    link = f"{start}?{'&'.join(kept)}" if kept else start
    for file, page in _PAGES_OF_FILES:
        link = file.sub(page, link)
    return link


def _unwrapped(link: str) -> str:
    if wrapper := _WRAPPER.match(link):
        values = (value.replace(" ", "%20") for _, value in parse_qsl(wrapper["parameters"]))
        return next(filter(links.is_web_url, values), link)
    if wrapper := _PROOFPOINT.match(link):
        return re.sub(r":/+", "://", wrapper["target"], count=1)
    return link


def identifier_in_link(link: str) -> dict[str, str]:
    """Return the identifier that an address holds, under the name of its field."""
    if identifiers.arxiv_in(link)[0]:
        return {"arxiv": link}
    as_usual = link if "/doi/" in link else _BEFORE_A_DOI.sub("/doi/", link, count=1)
    if doi := identifiers.doi_in_link(link) or identifiers.doi_in_link(as_usual):
        return {"doi": doi}
    if pmid := identifiers.pmid_in(link.replace("pubmed.gov/", "PMID:")):
        return {"pmid": pmid}
    if article := _NATURE.match(link):
        return {"doi": f"10.1038/{article['name']}"}
    readings = pasted_identifiers.readings_of(link) if _ARXIV_MIRROR.match(link) else []
    return {"arxiv": readings[0]} if readings and identifiers.arxiv_in(readings[0])[0] else {}


def is_aside(link: str) -> bool:
    """Whether it leads to code, a list, a talk, a post or a meeting, as those do that stand beside a paper's."""
    return links.is_code(link) or links.repeats_identifier(link) or bool(_ASIDE.match(link))


def page_key(link: str) -> str:
    """Return a text that is equal for two spellings of one page's address."""
    host, _, rest = plain_link(link).partition("://")[2].partition("/")
    return f"{host.lower().removeprefix('www.')}/{unquote(rest)}".rstrip("/")

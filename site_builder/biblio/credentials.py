"""Take credentials out of links: logins, keys, signatures, sessions, and a library's proxy. No other text changes."""

import re
from collections.abc import Callable
from functools import lru_cache
from urllib.parse import quote, unquote

from site_builder.biblio.identifiers import DOI_START

_LOGIN = re.compile(
    r"""(?<=://) (?: [^\s/?\#"<>]{1,2000} @                                   # user:password@
                   | [\w.%+-]{1,200} : (?!\d*(?:[/?\#]|[^\w@]*(?:\s|$))|\d+[,;)\]}])  # No port, but a password
                     [^\s"<>@]{1,200} @ )                                     # with a / that is not encoded.""",
    re.VERBOSE,
)
_REST_OF_WORD = re.compile("[/?][^ ]*")
_LINK = re.compile(
    r"""(?: (?<![A-Za-z]) [A-Za-z]{2,12} ://
          | (?<![\w.-]) (?: [\w-]{1,63} (?:\.[\w-]{1,63}){1,9} (?::\d{1,5})? (?=[/?]) ) )  # A host, or a DOI's start.
        (?: \( (?: [^\s()] | \([^\s()]*+\) )*+ \) | \[ [^\s\[\]]*+ \] | \{ [^\s{}]*+ \}
          | (?! [,;|]https?:// ) [^\s<>"`)\]}“”‘’，。（）]
        )++""",
    re.VERBOSE,
)
_SENTENCE_PUNCTUATION = ".,;:!?'*"
_SESSION_IN_PATH = re.compile(
    r"""; \w{0,9} sess(?:ion)?_?id = [^/?\#;&]*  # ;jsessionid=…
      | / \( (?:[ASF]\([\w-]+\))+ \) (?=/)       # ASP.NET's /(S(…))/""",
    re.VERBOSE | re.IGNORECASE,
)
_SEPARATOR = re.compile(r"(\{\\&\}|\\?&(?:amp;|#0?38;)*|\\?#|[?;])")  # TeX and HTML may have escaped them.
_ENCODED_LINK = re.compile(r"%(?:25)*(?:3D|40|2F)", re.IGNORECASE)
_DEEPEST_LINK = 4
_HOST_AND_PATH = re.compile(r"[\w.-]+(?::\d+)?/")

# The names of parameters are compared in lower case and without punctuation.
_SECRET_NAME = re.compile(
    r""".* (?: token | secret | pass(?:word|wd|phrase|code) | pwd | signature | credentials? | jwt | hmac
             | sess(?:ion)?(?:id|key) | (?:access|auth|api|app|private|secret|share|sharing|subscription|license
                                          |licence|user|consumer|client|developer|account|inst)(?:key|keyid)
             | (?:access|auth)code ) \d?
      | pass | pw | sig | authorization | bearer | cookie | saml(?:request|response|art) | xamz.* | xgoog.*
      | keypairid | googleaccessid | cfid | cfchl.* | hdnts | hdnea | acm | wskey | rlkey | resourcekey
      | accountid | viewonly | privatelink | tempauth | scisig | sg\d?""",
    re.VERBOSE,
)
_SECRET_UNLESS_TELLING = ("key", "auth")
_OLD_GOOGLE_SHEET = re.compile(r"https?://(?:docs|spreadsheets)\.google\.com/")  # Its `key` names the document.
_SECRET_IF_RANDOM = re.compile(r".*(?:key|auth|sig|ticket|nonce)|sid|session|code|access|otp")
_NAME_OF_A_LOOK_UP = re.compile(r".*(?:search|query|sort|cit|bib|item|doc|article|paper|record|pub|ref|topic).*key")
# These are of no use without the credential, and some say whose it was.
_BESIDE_A_PASSWORD = re.compile("user(?:name|id)?|login|uid")
_BESIDE_A_SIGNATURE = re.compile(
    r"expires?|expiry|policy|response(?:content|cache).*|hash|host|tid|sid|s[eprtvsi]|s[pi][rp]|srt|sk[a-z]{1,3}|rsc.?"
)
_BESIDE_AN_EXPIRY = re.compile("expires|md5|checksum|hash|accname")
_SIGNATURE = re.compile(".*signature|sig")
_PASSWORD = re.compile(".*pass(?:word|wd)?|pwd?")

_SECRET_VALUE = re.compile(
    r"eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*|(?:gh[pousr]_|github_pat_|glpat-|xox[abps]-|AIza)[\w-]{16,}"  # A JWT, and others.
    r"|[\w.+-]+(?:@|%40)[\w-]+\.[\w.-]+"  # Whom the link was sent to.
)
_TELLING_VALUE = re.compile(
    r"""[A-Za-z]?[a-z]{1,19} (?:[ +_-][A-Za-z]?[a-z]{1,19})*               # Words,
      | [A-Z]{2,4}[ +-]?\d{1,10}(?:[A-Z]\d?)?                              # a patent or a shelf mark,
      | \d{1,12} | [A-Z2-9]{8}                                             # a number, one of Zotero's items,
      | (?:[\w-]+[/:])* [^\W\d][^\d\s]{0,60} (?:19|20)\d\d [^\d\s]{0,40}   # or a cite key: example2020deep,
      | (?:[\w-]+[/:])* [A-Za-z][a-z]+[A-Z]{0,9} [_:+-]? \d\d [a-z]?       # conf/abc/ExampleS20""",
    re.VERBOSE,
)
_SHELF_MARK = re.compile(r"[A-Za-z.]{1,8}(?:[+.]|%20)+\d{1,6}")
_RANDOM_CHARACTERS = re.compile(r"[\w+/=%@.~:-]{16,}", re.ASCII)
_CHANGE_OF_KIND = re.compile(r"\d(?=[A-Za-z])|[A-Za-z](?=\d)")


_GATE = re.compile(
    r"""(?:https?://)? (?: [^/?\#]+ (?:/[^?\#]*)? / (?: login | signin | sso | redirector/[^/?\#]+ | scholar_url )
                                                    (?:\.\w{2,4})? /?
                         | [^/?\#]* (?: proxy | \.idm\.oclc\.org | \.safelinks\.protection\.outlook\.com ) [^/?\#]* /? )
        \? (?: [^\#]*? &(?:amp;)? )?? (?: q?url | target ) = (?P<target> https? (?: (?P<plain>://) | %3A ) .+ )""",
    re.VERBOSE | re.IGNORECASE,
)
_MOST_GATES = 4
_HOST = re.compile(r"(?P<scheme>https?://)?(?P<host>[\w.-]{1,253})(?::\d+)?(?=[/?#]|$)", re.IGNORECASE)
_ENDINGS = "com|org|net|gov|edu|int|info|io|uk|de|fr|eu|ch|nl|it|es|ca|au|jp|cn|br"
# "www-example-com.proxy.example.edu", or "www.example.com.proxy.example.edu". Some put "0-" before it.
_REWRITTEN = re.compile(
    rf"""(?:0-)? (?: (?P<hyphens> [\w-]+ - (?:{_ENDINGS}) ) (?:-s|-443)?
                   | (?P<dots> (?:[\w-]+\.)+? (?:{_ENDINGS}) (?:\.(?:{_ENDINGS}))? ) )
         \. (?P<proxy> [\w-]+ (?:\.[\w-]+)+ )""",
    re.VERBOSE,
)
_SIGN_OF_A_PROXY = re.compile(r"proxy|\bezp|\bidm\.oclc\.org$|openathens|remotexs|vpn\b|\b(?:my|lib|e)access")
_SIGN_OF_A_LIBRARY = re.compile(r"\b(?:e?lib|bib)|\.edu(?:\.\w\w)?$|\.ac\.\w\w$")
_SURELY_A_HOST = re.compile(r"(?:www|doi|dx|arxiv)[.-].*|.+[.-].+[.-](?:com|org|gov|net)")
_OWN_HYPHENS = re.compile(r"thieme\.connect|nomos\.elibrary|beck\.online")


def is_random(value: str) -> bool:
    """Whether it looks made by a machine: long, with letters and digits mixed."""
    return bool(_RANDOM_CHARACTERS.fullmatch(value)) and len(_CHANGE_OF_KIND.findall(value)) >= 4


def names_a_secret(name: str) -> bool:
    """Whether a parameter of this name is a credential, whatever its value."""
    return bool(_SECRET_NAME.fullmatch(_bare(name)))


def may_name_a_secret(name: str) -> bool:
    """Whether a parameter of this name is a credential if its value is random: `feedKey` is, `searchKey` is not."""
    name = _bare(name)
    return bool(_SECRET_IF_RANDOM.fullmatch(name)) and not _NAME_OF_A_LOOK_UP.fullmatch(name)


def out_of_text(text: str) -> str:
    """Return the text, with each link in it made safe to publish."""
    if "/" not in text and "?" not in text:
        return text
    if "@" in text:
        text = _LOGIN.sub("", text)
    return with_links_changed(text, out_of_link)


def with_links_changed(text: str, change: Callable[[str], str]) -> str:
    def changed(found: re.Match[str]) -> str:
        link = found[0].rstrip(_SENTENCE_PUNCTUATION)
        new = change(link)
        is_all = len(found[0]) == len(text)  # Then no sentence is around it, and the mark was a part of what went.
        return new if is_all and not new.endswith(link[-8:]) else new + found[0][len(link) :]

    parts: list[str] = []
    done = 0
    for rest in _REST_OF_WORD.finditer(text):  # Only a word with / or ? can hold a link, and few have one.
        start = text.rfind(" ", done, rest.start()) + 1
        parts += text[done:start], _LINK.sub(changed, text[start : rest.end()])
        done = rest.end()
    return "".join([*parts, text[done:]])


def out_of_name(name: str) -> str:
    """Make a dump's name safe. It may be a feed's address with a key in its path, or wget's file name for one."""
    if _HOST_AND_PATH.match(name):
        name = "/".join("…" if is_random(part) else part for part in out_of_text(name).split("/"))
    return without_parameters(name) if "=" in name else name


@lru_cache(maxsize=256)  # An entry's links are made safe twice, before and after it is cleaned.
def out_of_link(link: str, depth: int = 0) -> str:
    if "@" in link:
        link = _LOGIN.sub("", link)
    link = _behind_proxy(link)
    if "=" in link or "/(" in link:
        link = without_parameters(_SESSION_IN_PATH.sub("", link), depth=depth)
    return link


def without_parameters(link: str, is_secret: Callable[[str], bool] = lambda _value: False, depth: int = 0) -> str:
    """Return the link without those that are credentials, by their names or by their values.

    The others stay as they were written.
    """
    kept, *pieces = _SEPARATOR.split(link)
    separators, parameters = pieces[::2], [piece.partition("=") for piece in pieces[1::2]]
    companions = _companions({_bare(name) for name, equals, _ in parameters if equals})
    parts, opening, has_dropped = [kept], "", False
    for separator, (name, equals, value) in zip(separators, parameters, strict=True):
        opens = separator.endswith(("?", "#"))
        if equals:
            is_companion = any(companion.fullmatch(_bare(name)) for companion in companions)
            is_address = name == "key" and _OLD_GOOGLE_SHEET.match(kept) and not _SECRET_VALUE.fullmatch(value)
            has_dropped = is_companion or (_is_credential(name, value) and not is_address) or is_secret(unquote(value))
        else:  # After a semicolon, this is the rest of the value before.
            has_dropped = (has_dropped and separator == ";") or is_secret(name) or bool(_SECRET_VALUE.fullmatch(name))
        if has_dropped:
            opening = separator if opens else opening
        else:
            parts += (separator if opens else opening or separator, name, equals, _inner_link(value, depth))
            opening = ""
    return "".join(parts)


@lru_cache(maxsize=1024)
def _bare(name: str) -> str:
    return re.sub("[^a-z0-9]", "", unquote(name[-100:]).lower())


def _is_credential(name: str, value: str) -> bool:
    if _bare(name) == "signature" and _SHELF_MARK.fullmatch(value):  # So libraries call it.
        return False
    if names_a_secret(name) or _SECRET_VALUE.fullmatch(value):
        return True
    if _bare(name) in _SECRET_UNLESS_TELLING:
        return bool(value) and (len(value) > 200 or is_random(value) or not _is_telling(unquote(value)))
    return may_name_a_secret(name) and is_random(value)


def _is_telling(value: str) -> bool:
    """Whether the value names something, and so is no key."""
    return bool(_TELLING_VALUE.fullmatch(value) or re.fullmatch(rf"{DOI_START}\S+", value))


def _companions(names: set[str]) -> list[re.Pattern[str]]:
    found = []
    if any(map(_PASSWORD.fullmatch, names)):
        found.append(_BESIDE_A_PASSWORD)
    if any(map(_SIGNATURE.fullmatch, names)):
        found.append(_BESIDE_A_SIGNATURE)
    if "expires" in names and names & {"md5", "checksum", "hash"}:
        found.append(_BESIDE_AN_EXPIRY)
    return found


def _inner_link(value: str, depth: int) -> str:
    """A parameter may hold another link, percent-encoded."""
    if depth >= _DEEPEST_LINK or not _ENCODED_LINK.search(value):
        return value
    link = unquote(value)
    safe = out_of_link(link, depth + 1) if "=" in link or "//" in link else _inner_link(link, depth + 1)
    return value if safe == link else quote(safe, safe="")


def _behind_proxy(link: str) -> str:
    for _ in range(_MOST_GATES):
        if "=http" not in link or not (gate := _GATE.match(link)):
            break
        link, _, _ = gate["target"].partition("&")
        if not gate["plain"]:
            link = unquote(link).replace(" ", "%20")
        elif "?" in link:  # Then the parameters that follow are its own.
            link = gate["target"]
    start = _HOST.match(link)
    if start and (host := _host_behind(start["host"].lower())):
        return f"{start['scheme'] or ''}{host}{link[start.end() :]}"
    return link


def _host_behind(host: str) -> str:
    found = _REWRITTEN.fullmatch(host) if host.count(".") > 1 else None
    if not found:
        return ""
    behind, proxy = found["hyphens"] or found["dots"], found["proxy"]
    if not _SIGN_OF_A_PROXY.search(proxy) and not (
        _SIGN_OF_A_LIBRARY.search(proxy) and _SURELY_A_HOST.fullmatch(behind)
    ):
        return ""
    if found["dots"]:
        return behind
    dotted = "-".join(part.replace("-", ".") for part in behind.split("--"))  # Some double the host's own hyphens.
    return _OWN_HYPHENS.sub(lambda name: name[0].replace(".", "-"), dotted)

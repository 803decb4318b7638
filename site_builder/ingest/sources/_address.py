"""An address that may hold secrets: a password, a key among its parameters, or a variable of the environment."""

import os
import re
from typing import NamedTuple
from urllib.parse import parse_qsl, quote, quote_plus, unquote, urlsplit

from site_builder.model.errors import refusal

_VARIABLE = re.compile(r"\$\{(PAPERSHELF_\w+)\}")  # No other secret of a CI job can be sent away by editing site.yml.
_LOGIN = re.compile(
    r"""// (?: [^/\s]* @                        # //user:password@
             | [^/\s:]* : (?!\d+[/?]) \S* @ )  # Also if the password has a slash that should have been encoded.""",
    re.VERBOSE,
)
_LOGIN_IN_A_REPLY = re.compile(rb'(?<=://)[^/\s"<>]{1,300}@')
_NAME_OF_A_KEY = re.compile("(?:key|token|secret|password|auth|sig|signature)$", re.IGNORECASE)
_SHORTEST_KEY = 6  # Taking a shorter text out of a reply could damage its papers.
_SHOWN_CHARS = 140


class Address(NamedTuple):
    written: str

    @property
    def name(self) -> str:
        """What may be shown of it: no login, no parameters, and variables by their names."""
        forgotten = "" if "//" in self.written.partition("@")[0] else "//"  # A login may follow no scheme at all.
        return _LOGIN.sub("//", forgotten + self.written).removeprefix(forgotten).partition("?")[0]

    @property
    def shown(self) -> str:
        return self.name if len(self.name) <= _SHOWN_CHARS else f"{self.name[:_SHOWN_CHARS]}…"

    @property
    def url(self) -> str:
        """What is asked for. The login goes into a header, since a proxy is given the whole address."""
        return self._expanded.replace(f"{self._login}@", "", 1) if self._login else self._expanded

    @property
    def credentials(self) -> str:
        """As urllib3 takes them, or "". It sends a text as Latin-1, so this gives the server UTF-8."""
        user, _, password = self._login.partition(":")
        return unquote(f"{user}:{password}").encode().decode("latin-1") if self._login else ""

    def hidden_in(self, message: str) -> str:
        """A service may quote the key that it rejects."""
        for key in self._keys:
            message = message.replace(key, "…")
        return _LOGIN.sub("//", message)

    def taken_out_of(self, reply: bytes) -> bytes:
        """A private feed may repeat its login or its key in its links."""
        for key in self._keys:
            reply = reply.replace(key.encode(), b"")
        return _LOGIN_IN_A_REPLY.sub(b"", reply) if self._login else reply

    @property
    def _expanded(self) -> str:
        return _VARIABLE.sub(lambda variable: quote(_value_of(variable[1]), safe=""), self.written)

    @property
    def _login(self) -> str:
        return urlsplit(self._expanded).netloc.rpartition("@")[0]

    @property
    def _keys(self) -> list[str]:
        """Each in every spelling, the longest first. A password is often a plain word, and is not among them."""
        beside_login = _LOGIN.sub("//", self.written)
        parameters = parse_qsl(beside_login.partition("?")[2])
        keys = [value for name, value in parameters if _NAME_OF_A_KEY.search(name)]
        keys += [os.environ.get(name, "") for name in _VARIABLE.findall(beside_login)]
        spellings = {one for key in keys for one in (key, quote(key, safe=""), quote_plus(key))}
        return sorted((key for key in spellings if len(key) >= _SHORTEST_KEY), key=len, reverse=True)


def _value_of(variable: str) -> str:
    if not (value := os.environ.get(variable)):
        raise refusal(f"Its address needs the variable {variable}", "Set it in the environment.")
    return value

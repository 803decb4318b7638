"""An address may hold secrets: a password, a key among its parameters, or a variable of the environment."""

import html
import os
import re
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import quote, quote_plus, unquote, unquote_plus

from site_builder.biblio import credentials
from site_builder.errors import refusal

_VARIABLE = re.compile(r"\$\{(PAPERSHELF_\w+)\}")  # No other secret of a CI job can be sent away by editing site.yml.
_LOGIN = re.compile(
    r"""// (?: [^/\s]* @                        # //user:password@
             | [^/\s:]* : (?!\d+[/?]) \S* @ )  # Also if the password has a slash that should have been encoded.""",
    re.VERBOSE,
)
_PLAIN_WORDS = re.compile(r"[^\W\d_][a-z]{0,19}(?:[ +_-][^\W\d_][a-z]{0,19})*|\d{1,11}")  # A paper may say these.
_SHORTEST_KEY = 6  # Taking a shorter text out of a reply could damage its papers.
_SHOWN_CHARS = 140


class Address(NamedTuple):
    written: str

    @property
    def name(self) -> str:
        """Return the part that may be shown, which has no login and no parameters, and names its variables."""
        forgotten = "" if "//" in self.written.partition("@")[0] else "//"  # A login may follow no scheme at all.
        start = re.split("[?#]", _LOGIN.sub("//", forgotten + self.written).removeprefix(forgotten))[0]
        scheme, mark, rest = start.rpartition("://")
        return scheme + mark + credentials.out_of_name(rest)

    @property
    def shown(self) -> str:
        return self.name if len(self.name) <= _SHOWN_CHARS else f"{self.name[:_SHOWN_CHARS]}…"

    @property
    def url(self) -> str:
        """Return the address to ask for. The login goes into a header, since a proxy is given the whole address."""
        if unset := [name for name in _VARIABLE.findall(self.written) if not os.environ.get(name)]:
            raise refusal(f"Its address needs the variable {unset[0]}", "Set it in the environment.")
        return self._expanded.replace(f"{self._login}@", "", 1) if self._login else self._expanded

    @property
    def credentials(self) -> str:
        """Return "user:password" or "".

        urllib3 sends a text as Latin-1, so this one is recoded to give the server UTF-8.
        """
        user, _, password = self._login.partition(":")
        return unquote(f"{user}:{password}").encode().decode("latin-1") if self._login else ""

    def hidden_in(self, message: str) -> str:
        """Hide the secrets in a message, since a service may quote the key that it rejects."""
        for key in _spellings(self.secrets):
            message = message.replace(key, "…")
        return _LOGIN.sub("//", message)

    def taken_out_of(self, reply: bytes) -> bytes:
        """A private feed may repeat its key anywhere. One that could be a word of a paper is only sought in links."""
        sure = [key for key in self._sure_secrets if not _PLAIN_WORDS.fullmatch(key)]
        for key in _spellings([*sure, *filter(credentials.is_random, self.secrets)]):
            reply = reply.replace(key.encode(), b"")
        return reply

    @property
    def secrets(self) -> set[str]:
        """Return all that is or may be a secret. The words of a search are none, whatever their parameter is called."""
        doubtful = [value for name, value in self._parameters if credentials.may_name_a_secret(name)]
        variables = _values_of_variables(self.written)
        user = unquote(self._login.partition(":")[0])
        keys = [*(key for key in (*doubtful, *variables, user) if not _PLAIN_WORDS.fullmatch(key)), *self._sure_secrets]
        return {key for key in keys if len(key) >= _SHORTEST_KEY}

    @property
    def _sure_secrets(self) -> list[str]:
        host_and_path = _LOGIN.sub("//", self.written).partition("?")[0].partition("//")[2]
        path = host_and_path.partition("/")[2]
        keys = [value for name, value in self._parameters if credentials.names_a_secret(name)]
        password = unquote(self._login.partition(":")[2])
        return [*keys, *_values_of_variables(path), password]

    @property
    def _parameters(self) -> list[tuple[str, str]]:
        pairs = (pair.partition("=") for pair in re.split("[?&#]", self._expanded)[1:])
        return [(name, decoded(value)) for name, _, value in pairs for decoded in (unquote, unquote_plus)]

    @property
    def _expanded(self) -> str:
        return _VARIABLE.sub(lambda variable: quote(os.environ.get(variable[1], ""), safe=""), self.written)

    @property
    def _login(self) -> str:
        return re.split("[/?#]", self._expanded.partition("//")[2])[0].rpartition("@")[0]


def _values_of_variables(text: str) -> list[str]:
    return [os.environ.get(name, "") for name in _VARIABLE.findall(text)]


def _spellings(keys: Iterable[str]) -> list[str]:
    """Return each key as it may be spelt in text, a URL or HTML, the longest first."""
    long_enough = (key for key in keys if len(key) >= _SHORTEST_KEY)
    found = {one for key in long_enough for one in (key, quote(key, safe=""), quote_plus(key), html.escape(key))}
    return sorted(found, key=lambda key: (-len(key), key))

"""A service that sources send their requests to."""

import os
from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import urlencode


class Service(NamedTuple):
    """Where requests go, and how often."""

    name: str
    gap: float  # Seconds between two requests.
    origin: str = ""
    variable: str = ""  # The environment variable that replaces the origin.
    domain: str = ""  # Feeds on this domain count towards the same pace.
    throttles_with: tuple[int, ...] = (429,)  # The statuses by which it says that it gets too many requests.
    longest_query: int = 0  # Longer parameters are posted.

    @property
    def is_replaced(self) -> bool:
        return bool(os.environ.get(self.variable))

    def url(self, path: str, parameters: Mapping[str, object]) -> str:
        origin = os.environ.get(self.variable) or self.origin
        return f"{origin.rstrip('/')}{path}?{urlencode(parameters)}".removesuffix("?")

"""The ways in which a request fails."""

from site_builder.model.errors import Problem, ShelfError

TRY_LATER = "Try again later."


class BadReplyError(Exception):
    """Raised, with the cause, for a reply that is worth asking for again."""


class HttpStatusError(ShelfError):
    """Raised for a status such as 404, which asking again would not change."""

    def __init__(self, status: int, reason: str, url: str) -> None:
        cause = f"HTTP status {status} ({reason})" if reason else f"HTTP status {status}"
        super().__init__(Problem(cause, "Check the source.", url))
        self.status = status


class ThrottledError(ShelfError):
    """Raised when a service has turned us away for minutes on end."""

"""content/feed-id.txt: the text from which the feeds' ids are made, so that they stay when the site moves.

Format 1 made them from the site's address. So a site without this file still does, and keeps them by recording it.
"""

import uuid

from site_builder.model.errors import refusal
from site_builder.store import conflicts
from site_builder.store.content import Content
from site_builder.text import dates

FILE = "content/feed-id.txt"
_EXPLANATION = "# Feed readers know this site by the line below. Leave it as it is, even if the site moves."


def read(content: Content) -> str:
    """Empty if there is no such file."""
    text = content.text(FILE)
    conflicts.refuse_markers(text, FILE)
    lines = [line for line in map(str.strip, text.splitlines()) if line and not line.startswith("#")]
    if len(lines) > 1:
        raise refusal("This file has more than one id", "Keep the line that was published first.", FILE, 1)
    return "".join(lines)


def text_for_new_site(title: str) -> str:
    unique = uuid.uuid5(uuid.NAMESPACE_URL, f"{title} {dates.now().isoformat()}")
    return f"{_EXPLANATION}\n{unique}\n"


def record(content: Content, base_url: str) -> bool:
    """Keeps the ids that this address gave, unless CI may publish under another. Returns whether it did."""
    if not base_url or content.read(FILE) is not None:
        return False
    from site_builder.store import ci_file  # It is slow to import, and a build never needs it.

    if any("--base-url" in content.text(path) for path in ci_file.PATHS.values()):
        return False
    content.write_text(FILE, f"{_EXPLANATION}\n{base_url}\n")
    return True

"""Each source of papers has one file here. No other code uses the network.

Each file has a `SOURCE`, which declares all that the rest of Papershelf knows of it; `_base.py` has the parts.
Every command reads these files to check content/site.yml, so they import nothing heavy at their top.
"""

import os
from collections import Counter
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from site_builder.ingest.sources._base import Option, Query, Source, TextSetting
from site_builder.ingest.sources._client import Client
from site_builder.ingest.sources._service import ALLOW_PRIVATE
from site_builder.runtime.modules import modules_in

if TYPE_CHECKING:
    from site_builder.store.yamlio import Fields


def all_sources() -> list[Source]:
    sources: list[Source] = [module.SOURCE for module in modules_in(__name__)]
    return sorted(sources, key=lambda source: source.order)


def all_options() -> list[Option]:
    return [option for source in all_sources() for option in source.options]


def queries_in(section: "Fields") -> list[Query]:
    """Return the queries that `sources:` in site.yml asks for.

    An unknown key or a wrong value is refused by file and line.
    """
    settings = [setting for source in all_sources() for setting in source.settings]
    section.allow_only(list(dict.fromkeys(setting.key for setting in settings)), "source")
    return told_apart([query for setting in settings for query in setting.queries(section)])


def told_apart(queries: Sequence[Query]) -> list[Query]:
    """Feeds may differ only in what their names leave out. The second of one name is "name (2)"."""
    seen: Counter[str] = Counter()
    named = []
    for query in queries:
        seen[query.name] += 1
        is_namesake = seen[query.name] > 1 and not query.catches_up
        named.append(query._replace(name=f"{query.name} ({seen[query.name]})") if is_namesake else query)
    return named


def client_for(
    section: "Fields", say: Callable[[str], None], *, is_patient: bool = True, allow_private: bool = False
) -> Client:
    """Make a client with the contact address and the keys that `sources:` or the environment gives."""
    sources = all_sources()
    settings = (setting for source in sources for setting in source.settings)
    texts = {setting.key: setting.value(section) for setting in settings if isinstance(setting, TextSetting)}
    allow_private = allow_private or os.environ.get(ALLOW_PRIVATE, "").strip().lower() in ("1", "true", "yes")
    services = [source.service for source in sources if source.service]
    return Client(say, texts, services, is_patient=is_patient, allow_private=allow_private)


def check_settings(section: "Fields") -> None:
    """Commands that fetch nothing check the sources too, so that a mistake shows at once and not in next
    week's `fetch`.
    """
    if section:
        queries_in(section)

"""content/ingested/: for each dump, when it came and which paper each of its entries became."""

import json
import re
from typing import Any, NamedTuple

from site_builder import limits
from site_builder.biblio import credentials
from site_builder.errors import refusal
from site_builder.model.dump import Dump
from site_builder.runtime import packing
from site_builder.store.content import Content
from site_builder.store.git import conflicts
from site_builder.store.history import ledger
from site_builder.store.settings import config
from site_builder.text.slugs import short_hash

FOLDER = "content/ingested"
_ID_AND_TIME = re.compile(r"[0-9a-f]{8,64} \d{4}-(?:0[1-9]|1[0-2])-\d\dT[\d:.]+Z")
_IDS = re.compile(r"[a-z0-9_.\n-]*")


class Receipt(NamedTuple):
    dump: Dump
    papers: dict[int, str]  # This has the id of each entry's paper, by the entry's position.
    replacements: frozenset[int] = frozenset()  # The entries at these positions only announce a new version.
    by_hand: tuple[str, ...] = ()  # The papers with these ids were written or titled by hand since the dump before.
    untitled: frozenset[int] = frozenset()  # The entries at these positions are only an identifier or a link.

    def new_path(self) -> str:
        """Two git branches that ingest one dump get one name only for equal receipts."""
        return f"{FOLDER}/{self.dump.slug}-{short_hash(self.render(), 6)}.json"

    def render(self) -> str:
        about = {key: value for key, value in self.dump._asdict().items() if value}
        lists = {"replacements": sorted(self.replacements), "by_hand": self.by_hand, "untitled": sorted(self.untitled)}
        about |= {key: items for key, items in lists.items() if items}
        values = {"papershelf": config.FORMAT, **about, "papers": dict(sorted(self.papers.items()))}
        return json.dumps(values, ensure_ascii=False, indent=0) + "\n"


def dump_from(values: dict[str, Any]) -> Dump:
    """Make a dump of a receipt's values, or raise ValueError or TypeError."""
    dump = packing.checked(Dump(**values), Dump)
    if not _ID_AND_TIME.fullmatch(f"{dump.id} {dump.added}") or not ledger.DATE.fullmatch(dump.taken):
        raise ValueError(dump)
    return dump._replace(name=credentials.out_of_name(dump.name))  # Formats 1 and 2 kept it as it came.


def parse(text: str, path: str) -> Receipt:
    conflicts.refuse_markers(text, path)
    try:
        values = json.loads(text)
        config.check_format(values.pop("papershelf"), path, 2)
        papers = {int(position): paper for position, paper in values.pop("papers").items()}
        if not _IDS.fullmatch("\n".join(papers.values())):
            raise ValueError(papers)
        replacements, by_hand = frozenset(values.pop("replacements", ())), tuple(map(str, values.pop("by_hand", ())))
        untitled = frozenset(values.pop("untitled", ()))
        return Receipt(dump_from(values), papers, replacements, by_hand, untitled)
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        line = error.lineno if isinstance(error, json.JSONDecodeError) else 1
        raise refusal("This receipt of a dump is damaged", "Restore the file from git.", path, line) from None


def joined(base: Receipt, ours: Receipt, theirs: Receipt) -> Receipt:
    """Keep what either git branch changed. Where both did, a year that the owner gave wins, and otherwise ours."""
    if theirs.dump.year_from == "given" and ours.dump.year_from != "given":
        ours, theirs = theirs, ours
    about = (other if one == old else one for old, one, other in zip(base.dump, ours.dump, theirs.dump, strict=True))
    papers = {}
    for position in ours.papers.keys() | theirs.papers.keys():
        old, one, other = (receipt.papers.get(position) for receipt in (base, ours, theirs))
        if paper := (other if one == old else one):
            papers[position] = paper
    return ours._replace(dump=Dump._make(about), papers=papers)


def read_all(content: Content) -> dict[str, Receipt]:
    """Return the receipts by their paths."""
    paths = (path for path in content.paths(FOLDER) if path.endswith(".json"))
    return {path: parse(content.text(path, limits.DUMP_BYTES), path) for path in paths}

"""`papershelf review`: pairs of papers that may be one."""

from site_builder.analyse.load import load
from site_builder.library.doubtful_pairs import Pair, doubtful_pairs
from site_builder.store.site import Site


def review(site: Site) -> list[Pair]:
    return doubtful_pairs(site, load(site, with_drafts=True).papers)

"""Measures a cold first search in Chromium: all bytes, scripts included, until ten results are ready to show."""

from collections.abc import Sequence
from pathlib import Path

from benchmarks.harness import Host, chromium

# Rare and common words, alone and together, a half-typed word and a typo.
QUERIES = (
    "quantization",
    "speculative decoding",
    "large language models",
    "kv cache",
    "gpu memory bandwidth",
    "mixture of experts",
    "pipeline parallelism",
    "transf",
    "atention",
)
OURS = """async (query) => {
  const start = performance.now();
  const { results } = await (await import("/search/api.js")).search(query, { limit: 10 });
  return [performance.now() - start, results.filter((result) => result.snippet).length];
}"""
PAGEFIND = """async (query) => {
  const start = performance.now();
  const { results } = await (await import("/pagefind/pagefind.js")).search(query);
  const shown = await Promise.all(results.slice(0, 10).map((result) => result.data()));
  return [performance.now() - start, shown.length];
}"""
_SIMILAR = """async (liked) => (await import("/search/api.js")).similar(liked)"""


def first_searches(sites: Sequence[tuple[Path, str]]) -> list[tuple[list[float], list[float]]]:
    """Measure the kilobytes and milliseconds of each query on each site, in a fresh browser context."""
    hosts = [Host(folder) for folder, _ in sites]
    costs: list[tuple[list[float], list[float]]] = [([], []) for _ in sites]
    with chromium() as browser:
        for is_warm_up in (True, False):  # The first pass only fills the host's memory.
            for query in QUERIES:
                for host, (_, script), (sizes, times) in zip(hosts, sites, costs, strict=True):
                    with browser.new_context() as context:
                        page = context.new_page()
                        page.goto(f"{host.url}blank.html")
                        page.wait_for_timeout(300)
                        host.sent.clear()
                        milliseconds, shown = page.evaluate(script, query)
                    if shown < 10 and script == OURS:
                        raise RuntimeError(f"{query!r} gave only {shown} results with a snippet")
                    if not is_warm_up:
                        sizes.append(sum(host.sent) / 1000)
                        times.append(milliseconds)
    return costs


def kilobytes_of_similar(public: Path) -> float:
    """Measure all that `similar` loads for five papers, on a host that gzips."""
    host, liked = Host(public), [path.parent.name for path in sorted(public.glob("papers/*/index.html"))[1::2000]]
    with chromium() as browser:
        page = browser.new_page()
        page.goto(f"{host.url}blank.html")
        if len(page.evaluate(_SIMILAR, liked)["results"]) < 10:
            raise RuntimeError("`similar` gave too few results")
    return sum(host.sent) / 1000

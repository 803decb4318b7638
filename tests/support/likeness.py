"""A site whose papers fall into three subjects."""

from tests.support import made_up

TOPICS = "reefs:\n  phrases: [coral, reef, polyp]\nbirds:\n  phrases: [songbird, nest, wing]\n"


def stock(site, count=90):
    """The slugs by subject, which is each paper's venue."""
    site.write("content/topics.yml", TOPICS)
    site.ingest(made_up(count))
    site.subject = {paper["slug"]: paper["venue"] for paper in site.papers()}
    return {name: [slug for slug in site.subject if site.subject[slug] == name] for name in ("reef", "gene", "bird")}


def like(site, slugs, *more):
    return [one["slug"] for one in site.ok("list", *(f"--like={slug}" for slug in slugs), *more, "--json").json]


def queued(site, *more):
    return [one["slug"] for one in site.ok("queue", *more, "--json").json]

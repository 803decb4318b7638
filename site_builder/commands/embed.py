"""`papershelf embed` makes a sentence vector for each paper that lacks one."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from site_builder.analyse.load import load
from site_builder.model.progress import Progress
from site_builder.runtime.runner import batches
from site_builder.store import sentence_vectors
from site_builder.store.site import Site, locked, open_site

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
_STORED_AT_ONCE = 25


class Report(NamedTuple):
    model: str
    papers: int  # So many have a vector now.
    embedded: int  # So many got theirs in this run.


def embed(root: Path, given_model: str | None, say: Callable[[str], None], progress: Progress) -> Report:
    """The site is not locked while the model runs, and what is done is kept as it comes."""
    from site_builder.analyse.sentence_model import SentenceModel

    with open_site(root, say, progress) as site:
        papers = [paper.facts for paper in load(site, with_drafts=True).papers if not paper.facts.waiting]
        stored = sentence_vectors.read(root)
    keys = list(map(sentence_vectors.key_of, papers))
    by_key = dict(zip(keys, papers, strict=True))
    model = SentenceModel(_model_name(given_model, site, stored), say)

    is_same_model = stored.origin is not None and stored.origin.checksum == model.origin.checksum
    kept = {key: vector for key, vector in stored.vectors.items() if is_same_model and key in by_key}
    missing = [key for key in reversed(by_key) if key not in kept]  # The latest come first, as they matter most.
    with locked(sentence_vectors.made_folder(root), say):  # A second `embed` must wait.
        if stored != sentence_vectors.Stored(model.origin, kept):
            sentence_vectors.replace(root, model.origin, kept)
        done = 0
        for some in batches(missing, _STORED_AT_ONCE):
            sentence_vectors.append(root, {key: model.vector(sentence_vectors.text_of(by_key[key])) for key in some})
            done += len(some)
            progress("Embedding papers", done, len(missing))
    return Report(model.origin.model, len(papers), sum(key not in kept for key in keys))


def _model_name(given: str | None, site: Site, stored: sentence_vectors.Stored) -> str:
    if given:
        return _resolved(given, Path())
    if site.settings.embedding_model:
        return _resolved(site.settings.embedding_model, site.root)
    return stored.origin.model if stored.origin else DEFAULT_MODEL


def _resolved(name: str, base: Path) -> str:
    """A folder is named by its whole path, which tells it from a name on Hugging Face."""
    folder = base / Path(name).expanduser()
    return str(folder.resolve()) if folder.is_dir() or name.startswith((".", "~", "/")) else name

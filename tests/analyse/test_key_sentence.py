"""The sentence that stands for an abstract on a card."""

import pytest

from site_builder.analyse.key_sentence import key_sentence


def test_the_key_sentence_is_the_contribution():
    abstract = (
        "Models are everywhere, e.g. Phones. They are slow. We propose"
        " Weave, which makes them quick on small devices. We release code."
    )
    assert key_sentence("Weave: Quick Models", abstract) == "We propose Weave, which makes them quick on small devices."


@pytest.mark.parametrize(
    "opening",
    ["Building on this insight,", "To address these issues,", "To that end,", "However,", "Motivated by our findings,"],
)
def test_a_key_sentence_stands_on_its_own(opening):
    abstract = f"Models are slow. {opening} we propose Weave, which makes them quick on small devices."
    assert key_sentence("Quick Models", abstract) == "We propose Weave, which makes them quick on small devices."

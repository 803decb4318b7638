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


def test_a_full_stop_in_brackets_ends_no_sentence():
    sentence = "We study how apps are tested in 40 repositories (as of Aug. 2025) of many sizes."
    assert key_sentence("Apps", f"Tests are slow (see below. {sentence} Two parts follow. 1) Data.") == sentence

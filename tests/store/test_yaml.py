"""Whatever is written as YAML is read back the same."""

import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.internals import yamlio


@settings(max_examples=300)
@given(
    st.one_of(
        st.text(st.characters(exclude_categories=["Cs"]), min_size=1, max_size=12),
        st.sampled_from(["no", "1.10", "~", "a: b", "a #b"]),
    )
)
def test_any_text_survives_yaml(value):
    written = yamlio.field("one", value) + yamlio.field("many", [value])
    assert yamlio.load(written, "file") == yaml.safe_load(written) == {"one": value, "many": [value]}

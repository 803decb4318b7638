"""Where papers lie on the map."""

import json

import pytest

from tests.support import made_up


@pytest.mark.slow
def test_subjects_stay_together(site):
    subject = [paper["venue"] for paper in site.read(made_up(600))]
    site.build()
    data = json.loads((site.public / "map/points.json").read_text())
    points = [complex(x, y) for x, y in zip(data["x"], data["y"], strict=True)]
    nearest = [
        min((other for other in range(600) if other != at), key=lambda other: abs(points[other] - points[at]))
        for at in range(600)
    ]
    assert [subject[other] for other in nearest] == subject

"""Where papers lie on the map."""

import json

import pytest

from tests.support import SUBJECTS, made_up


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


def test_new_papers_leave_the_others_where_and_as_they_are(site):
    def dots():
        site.build()
        data = json.loads((site.public / "map/points.json").read_text())
        return list(zip(data["x"], data["y"], data["marks"], strict=True))

    site.write("content/topics.yml", json.dumps({name: {"phrases": words.split()} for name, words in SUBJECTS.items()}))
    papers = made_up(64)
    site.ingest(papers[:61])
    before = dots()
    site.ingest(papers[61:])
    after = dots()
    assert after[:61] == before and len(after) == 64

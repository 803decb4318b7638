"""A journal club's sheet, and the fields that it declares."""

SHEET = """\
Title,Authors,Year,Presenter,Rating,Meeting,Done,Slides,Aside
Kelp forests of the north,Cy Writer,2021,Ada Example; Bo Sample,"4,5",12.03.2026,yes,https://example.org/kelp,quokka
Moss on <b>granite</b>,Di Writer,2022,Ada Example,10,12.03.2026,no,,
Ferns under a closed canopy,Ed Writer,2023,Ada,3,25.06.2026,,,
Reeds in brackish water,Flo Writer,2024,,,,,,
"""
FIELDS = """
fields:
  presenter: {label: Presenter, type: list, group: true, card: true}
  rating: {label: Rating, type: number}
  meeting: {label: Meeting, type: date, schedule: true}
  done: {type: flag}
  slides: {type: link}
"""


def club(site):
    site.ingest(SHEET, "--map", "Slides=extra.slides", name="club.csv")
    site.append("content/site.yml", FIELDS)
    return site


def write_paper(site, slug, lines):
    site.write(f"content/papers/{slug}.md", f"---\ntitle: {slug}\n{lines}\n---\n")

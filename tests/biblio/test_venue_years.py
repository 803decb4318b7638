"""The year that a venue names, and its name without it."""

import pytest

from site_builder.biblio.venues import series_name, year_named


@pytest.mark.parametrize(
    ("venue", "year"),
    [
        ("ICLR2024", "2024"),
        ("NeurIPS ’24 (Oral)", "2024"),
        ("Sand Rev. 12, 2022 (2025)", "2025"),
        ("Sand Rev.25:2023,2024", "2024"),
        ("SAND 2412:112,2025", "2025"),
        ("Sand J. 7 (2024); Erratum: Sand J. 9 (2026)", "2024"),
        ("Sand J. 2024;12:2023-2030", "2024"),
        ("Shore Workshop, 2024-06-03, pp. 2023", "2024"),
        ("SHORE-24: 2024 Shore Meeting", "2024"),
        ("Sand Letters, vol. 2024", ""),
        ("Coasts 2050", ""),
        ("doi:10.5555/2024.17", ""),
    ],
)
def test_the_year_in_a_venue(venue, year):
    assert year_named(venue, near="2023-05") == year


@pytest.mark.parametrize(
    ("venue", "name"),
    [
        ("NeurIPS2023 (Oral)", "NeurIPS"),
        ("SOSP '23", "SOSP"),
        ("Proceedings of the 3rd Shore Workshop, SHORE 2023, Kiel, June 5-7, 2023", "Shore Workshop, SHORE"),
        ("Proceedings of the Shore Academy", "Proceedings of the Shore Academy"),
        ("19th Century Music", "19th Century Music"),
        ("2020", "2020"),
    ],
)
def test_a_venue_without_its_year(venue, name):
    assert series_name(venue) == name

"""Fields of the owner's own: declaring them, their values, their pages and the schedule."""

import csv
import datetime as dt
import io

import pytest
from icalendar import Calendar

from site_builder.analyse.query.filters import FILTERS, HAS
from site_builder.commands.choose import set_field
from site_builder.errors import ShelfError
from site_builder.model.own_fields import OwnField, OwnType
from site_builder.store.papers import own_values
from site_builder.store.settings.own_fields import is_free
from site_builder.store.site import open_site
from tests.support import tree
from tests.support.club import FIELDS, SHEET, club, write_paper


@pytest.mark.parametrize(
    ("type", "table"),
    [
        ("number", {"4,5": "4.5", "4.50": "4.5", 100: "100", "1,250": "1250", "1.250": "1.25", "1.250,5": "1250.5"}),
        ("number", {"1 250 000": "1250000", "−2": "-2", "0,125": "0.125", "★★★☆☆": "3", "n/a": "", 0: "0", "-0": "0"}),
        ("date", {"12.03.2026": "2026-03-12", "March 12, 2026 at 4 pm": "2026-03-12 16:00", "TBD": "", 2026: "2026"}),
        ("date", {"2026-03-12T00:00:00": "2026-03-12", "12.3.2026, 9.15 Uhr": "2026-03-12 09:15"}),
        ("date", {"2026-03-12T15:00:00Z": "2026-03-12 15:00+00:00", "12 Mar 2026 12:30am": "2026-03-12 00:30"}),
        ("date", {"2026-03-12 16:00-05:00": "2026-03-12 16:00-05:00"}),
        ("date", {"2026-03-12T09:00:00-10:00": "2026-03-12 09:00-1000"}),
        ("flag", {"Yes": "true", "x": "true", "✔️": "true", False: "false", "nein": "false", "-": ""}),
        ("link", {"www.example.org": "https://www.example.org", "[A](https://example.org/a)": "https://example.org/a"}),
        ("list", {"Ada; Bo": "Ada|Bo", "Ada, Bo": "Ada|Bo", "Example, Ada;": "Example, Ada", '["a;b"]': "a;b"}),
        ("text", {" Ada  Example ": "Ada Example", 7: "7", "None": "None"}),
    ],
)
def test_values_are_read_as_people_write_them(type, table):
    field = OwnField("own", "Own", OwnType(type))
    for written, meant in table.items():
        values = own_values.read(field, written)
        assert "|".join(values) == meant
        assert own_values.read(field, own_values.as_line(field, values)) == values


@pytest.mark.parametrize(
    ("type", "wrong"),
    [
        ("number", ["high", "1e999", "nan1", "4-5", "1,2,3", True]),
        ("date", ["03/04/2026", "2026-02-30", "next week", "2026-03-12 25:00"]),
        ("date", ["2026-03-12 16:00-17:00", "2026-03-12 9:00-10:00"]),
        ("flag", ["maybe"]),
        ("link", ["javascript:alert(1)", "slides.pdf", "ada@example.org"]),
        ("text", [["a", "b"], {"a": 1}, "a" * 6000]),
    ],
)
def test_nothing_is_made_of_a_wrong_value(type, wrong):
    for written in wrong:
        with pytest.raises(ShelfError):
            own_values.read(OwnField("own", "Own", OwnType(type)), written)


def test_an_ingest_says_how_to_declare_its_own_keys(site):
    said = site.ok("ingest", site.dump(SHEET, "club.csv")).out
    pasted = said[said.index("fields:\n") :]
    for name, type in {"presenter": "list", "rating": "number", "meeting": "date", "done": "flag"}.items():
        assert f"  {name}: {{label: {name.title()}, type: {type}}}\n" in pasted
    site.append("content/site.yml", pasted)
    assert [paper["title"] for paper in site.ok("list", "--json", "rating:4.5").json] == ["Kelp forests of the north"]
    again = site.ok("ingest", site.dump("Title,Year,Rating\nLichen on old stone walls,2020,high\n", "more.csv"))
    assert "fields:" not in again.out
    assert "`rating` is “high”" in again.err


def test_a_column_goes_to_the_field_of_its_name_or_label(site):
    site.append("content/site.yml", FIELDS + "  by: {label: Presented by}\n  thoughts: {}\n  pdf: {type: link}\n")
    sheet = """Title,Presented by,Slides,PDF,Thoughts
Kelp forests of the north,Ada,https://example.org/kelp,https://arxiv.org/pdf/2401.00001,quokka
Ferns under a closed canopy,Bo,https://example.org/ferns,https://arxiv.org/pdf/2401.00002,quokka
"""
    said = site.ok("ingest", site.dump(sheet, "club.csv")).err
    assert said.count("warning") == 1
    assert "--map Thoughts=extra.thoughts" in said
    (kelp,) = site.ok("list", "by:ada", "--json").json
    assert kelp["extra"] == {
        "by": "Ada",
        "slides": "https://example.org/kelp",
        "pdf": "https://arxiv.org/pdf/2401.00001",
    }
    assert (kelp["arxiv"], kelp["links"]) == ("2401.00001", [])


def test_an_ingest_warns_of_what_a_sheet_does_to_known_papers(site):
    site.append("content/site.yml", FIELDS)
    site.ingest([{"title": "Kelp forests of the north", "doi": "10.1234/kelp", "date": "2021-05-06"}])
    rows = [
        f"{day},Kelp forests of the north,10.1234/kelp,{by},high"
        for day, by in (("2026-03-12", "Ada"), ("2026-04-16", "Bo"))
    ]
    sheet = site.dump("\n".join(["Date,Title,DOI,Presenter,Rating", *rows]), "club.csv")
    said = site.ok("ingest", sheet).err
    assert "--map Date=extra.meeting" in said
    assert "club.csv:2: Another entry for the same paper goes before this one's `presenter` “Ada”." in said
    assert said.count("`rating` is “high”") == 1


def test_a_field_says_in_which_order_its_dates_are(site):
    site.append("content/site.yml", "fields:\n  day:\n    schedule: true\n")
    write_paper(site, "moss", "day: 3/4/2026")
    assert "`date_order: dmy` or `mdy`" in site.refused("build")
    site.append("content/site.yml", "    date_order: mdy\n")
    assert events(site)["moss"].start == dt.date(2026, 3, 4)


def test_only_declared_keys_are_published(site):
    club(site).build()
    page = site.page("papers/kelp-forests-of-the-north").select_one(".fields")
    assert "Rating 4.5" in page.text
    assert [link["href"] for link in page.select("a")] == [
        "../../by/presenter/ada-example/",
        "../../by/presenter/bo-sample/",
        "https://example.org/kelp",
    ]
    card = site.page("papers").select_one('[data-paper="kelp-forests-of-the-north"] .fields')
    assert card.text.split() == ["Presenter", "Ada", "Example,", "Bo", "Sample"]
    assert len(site.page("by/presenter/ada-example").select("[data-paper]")) == 2
    assert "Bo Sample" in site.page("by/presenter").main.text
    assert site.page("papers").select_one('a[href="../by/presenter/"]')
    assert not any(b"quokka" in path.read_bytes() for path in site.public.rglob("*") if path.is_file())
    site.ok("check")


def test_a_wrong_value_is_an_error_with_its_line(site):
    write_paper(club(site), "moss", "rating: high\nmeeting: 2026-03")
    error = site.refused("build")
    assert "moss.md:3: `rating` is “high”, which is no number" in error
    assert "moss.md:4: `meeting` is “2026-03”, but a meeting needs a day" in error


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("venue: {}", "Call yours `my_venue`"),
        ("year: {type: number}", "Call yours `my_year`"),
        ("Read By: {}", "like `read_by`"),
        ("done: {type: bool}", "Did you mean `flag`"),
        ("done: {grup: true}", "Did you mean `group`"),
        ("day: {type: text, schedule: true}", "Only a date"),
        ("day: {schedule: true, time_zone: Mars/Base}", "Unknown time zone"),
        ("day: {schedule: true, time: noonish}", "no time of day"),
        ("day: {schedule: true, time: 16:00-17:30}", "`minutes: 90`"),
        ("day: {type: date, date_order: american}", "Write `dmy` or `mdy`"),
    ],
)
def test_a_wrong_declaration_is_refused(site, line, said):
    site.write("content/site.yml", f"fields:\n  {line}\n")
    error = site.refused("build")
    assert "site.yml:2:" in error
    assert said in error


def test_no_field_can_hide_a_filter():
    assert not list(filter(is_free, (*FILTERS, *HAS)))


def test_near_misses_of_fields_and_tags_are_warnings(site):
    site.append("content/site.yml", FIELDS + "  dates: {}\n")
    write_paper(site, "a", "tags: [transformers, nitrate, rna, gpt-4, type i]\nrating: 1\nrating2: 3\ndates: soon")
    write_paper(site, "b", "tags: [transformers]\npresentor: Ada")
    write_paper(site, "c", "tags:\n  - dna\n  - gpt-5\n  - type ii\n  - transfromers")
    write_paper(site, "nitrite", "tags: [nitrite]")
    site.ingest([{"title": "A dump's own spelling", "tags": ["transformors"]}])
    warnings = [line for line in site.ok("build").err.splitlines() if "content/papers" in line]
    assert len(warnings) == 2
    assert "b.md:4: The key “presentor” means nothing to Papershelf. Did you mean `presenter`?" in warnings[0]
    assert "c.md:7: No other paper has the tag “transfromers”. Did you mean “transformers”?" in warnings[1]
    site.write("content/names.yml", "tags:\n  transfromers:\n")
    assert "transfromers" not in site.ok("build").err


def test_every_command_that_takes_a_query_knows_the_fields(site):
    site.append("content/site.yml", FIELDS + "keep: rating:>=4\n")
    site.ingest(SHEET, name="club.csv")
    assert len(site.papers()) == 2
    assert len(site.ok("queue", "--json", "rating:>5").json) == 1
    assert site.ok("export", "--format", "jsonl", "--where", "rating:>5").out.count("\n") == 1
    site.ok("edition", "new", "best", "--where", "rating:>5")
    assert "kelp" not in (site.content / "editions/best.md").read_text("utf-8")
    site.ok("check")
    assert "no number" in site.refused("list", "rating:high")


def test_list_sorts_by_a_field(site):
    titles = [paper["title"].split()[0] for paper in club(site).ok("list", "--sort", "rating", "--json").json]
    assert titles == ["Moss", "Kelp", "Ferns", "Reeds"]
    assert "Did you mean `rating`" in site.refused("list", "--sort", "ratng")


def test_the_csv_export_has_a_column_for_each_field(site):
    write_paper(club(site), "sum", 'presenter: ["=1+1"]\nrating: -2')
    rows = {row["slug"]: row for row in csv.DictReader(io.StringIO(site.ok("export", "--format", "csv").out))}
    kelp = rows["kelp-forests-of-the-north"]
    assert (kelp["presenter"], kelp["rating"], kelp["meeting"]) == ("Ada Example; Bo Sample", "4.5", "2026-03-12")
    assert (rows["sum"]["presenter"], rows["sum"]["rating"]) == ("'=1+1", "-2")
    assert "aside" not in kelp


def events(site, base="https://example.org/club/"):
    site.ok("build", "--base-url", base)
    text = (site.public / "schedule.ics").read_bytes()
    assert text.endswith(b"END:VCALENDAR\r\n")
    assert max(map(len, text.split(b"\r\n"))) <= 75
    calendar = Calendar.from_ical(text)
    assert calendar.subcomponents
    return {str(event["summary"]).split()[0]: event for event in calendar.walk("VEVENT")}


def test_the_schedule_groups_papers_by_meeting(site):
    found = events(club(site))
    assert (found["Kelp"].start, found["Kelp"].end) == (dt.date(2026, 3, 12), dt.date(2026, 3, 13))
    assert "Presenter: Ada Example, Bo Sample" in found["Kelp"]["description"]
    assert len({event["uid"] for event in found.values()}) == 3
    page = site.page("schedule")
    assert [len(meeting.select("[data-paper]")) for meeting in page.select(".meeting")] == [2, 1]
    assert page.select_one('a[href="webcal://example.org/club/schedule.ics"]')
    before = tree(site.public)
    site.ok("build", "--base-url", "https://example.org/club/")
    assert tree(site.public) == before


def test_a_time_of_day_follows_its_zone_through_the_year(site):
    site.append("content/site.yml", "fields:\n  day: {schedule: true, time: 16:00, time_zone: Europe/Berlin}\n")
    assert events(site) == {}
    write_paper(site, "winter", "day: 2026-01-08")
    write_paper(site, "summer", "day: 2026-07-09 9:30")
    found = events(site)
    assert found["winter"].start == dt.datetime(2026, 1, 8, 15, tzinfo=dt.UTC)
    assert found["summer"].end == dt.datetime(2026, 7, 9, 8, 30, tzinfo=dt.UTC)


@pytest.mark.parametrize("kept", ["reeds-in-brackish-water", "kelp"])
def test_an_event_keeps_its_identity(site, kept):
    uid = events(club(site))["Kelp"]["uid"]
    site.edit("kelp-forests-of-the-north", "12.03.2026", "2026-02-01")
    site.file("kelp-forests-of-the-north").rename(site.file("kelp"))
    moved = events(site, "https://elsewhere.example/")["Kelp"]
    assert (moved["uid"], moved.start) == (uid, dt.date(2026, 2, 1))
    site.ok("merge", kept, *{"reeds-in-brackish-water", "kelp"} - {kept})
    assert events(site)[kept.split("-")[0].title()]["uid"] == uid


def test_each_move_at_the_desk_raises_the_sequence(site):
    slug, was = "kelp-forests-of-the-north", "2026-03-12"
    assert events(club(site))["Kelp"]["sequence"] == 0
    for moves, day in enumerate(("2026-02-05", "2026-03-12"), 1):
        with open_site(site.root, print) as opened:
            set_field(opened, slug, "meeting", day, was)
            set_field(opened, slug, "done", "no", "yes")
        found, was = events(site), day
        assert (found["Kelp"]["sequence"], found["Ferns"]["sequence"]) == (moves, 0)


def test_the_event_of_a_paper_written_by_hand_follows_its_alias(site):
    write_paper(club(site), "lichen", "meeting: 2026-05-05")
    uid = events(site)["lichen"]["uid"]
    site.file("lichen").unlink()
    write_paper(site, "walls", "meeting: 2026-05-05\naliases: [lichen]")
    assert events(site)["walls"]["uid"] == uid

"""The map, in a real browser."""

import json
from collections import Counter

import pytest
from playwright.sync_api import expect

from tests.support import ROUNDING, SUBJECTS, Site, made_up
from tests.support.browsing import visit
from tests.support.internals import scale_down

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
DESKTOP = {"viewport": {"width": 1280, "height": 800}}
# Keeps the dots of the latest picture, as the canvas was told to draw them.
RECORD_DOTS = """
const pen = CanvasRenderingContext2D.prototype;
const { arc, beginPath, clearRect, fill, lineTo } = pen;
let corners;
pen.clearRect = function (...box) { window.dots = []; clearRect.apply(this, box); };
pen.beginPath = function () { corners = []; beginPath.call(this); };
pen.arc = function (x, y, ...rest) { corners.push({ x, y }); arc.call(this, x, y, ...rest); };
pen.lineTo = function (x, y) { corners.push({ x, y }); lineTo.call(this, x, y); };
pen.fill = function () {
  const [x, y] = ["x", "y"].map((axis) => corners.reduce((sum, corner) => sum + corner[axis], 0) / corners.length);
  dots.push({ x, y, corners: corners.length, colour: this.fillStyle, lit: this.globalAlpha === 1 });
  fill.call(this);
};
"""
LABELS = """() => {
  const frame = document.querySelector("canvas").getBoundingClientRect();
  return [...document.querySelectorAll(".map-labels span")].filter((label) => label.style.visibility !== "hidden")
    .map((label) => [label.textContent, label.getBoundingClientRect()])
    .map(([name, { x, y, width, height }]) => ({ name, x: x - frame.x, y: y - frame.y, width, height }));
}"""


@pytest.fixture(scope="module")
def nested(tmp_path_factory):
    """Three subjects, two of them under one parent, and each with eight subtopics that overlap."""
    site = Site(tmp_path_factory.mktemp("nested") / "digest")
    topics = {"animals": {"name": "Animals"}, "empty": {"name": "Empty", "phrases": ["volcano"]}}
    for subject, words in SUBJECTS.items():
        topics[f"all-{subject}"] = {"name": f"All {subject}"} | ({} if subject == "gene" else {"parent": "animals"})
        topics |= {word: {"name": word, "parent": f"all-{subject}", "phrases": [word]} for word in words.split()}
    site.write("content/topics.yml", json.dumps(topics))
    site.ingest([*made_up(90), ROUNDING])
    site.build()
    return site


def open_map(page, url):
    page.add_init_script(RECORD_DOTS)
    page.goto(f"{url}map/")
    page.wait_for_selector(".map-legend:not([hidden])")


def dots_of(page):
    return page.evaluate("new Promise((done) => requestAnimationFrame(() => done(dots)))")


def is_in(dot, box):
    return 0 <= dot["x"] - box["x"] <= box["width"] and 0 <= dot["y"] - box["y"] <= box["height"]


def frame_of(page):
    return page.locator("canvas").bounding_box() | {"x": 0, "y": 0}


def swipe(page, *fingers):
    """Each finger is where it starts and how far it goes, on the canvas."""
    box, browser = page.locator("canvas").bounding_box(), page.context.new_cdp_session(page)
    for step in range(11):
        points = [
            {"x": box["x"] + x + across * step / 10, "y": box["y"] + y + down * step / 10}
            for (x, y), (across, down) in fingers
        ]
        browser.send("Input.dispatchTouchEvent", {"type": "touchMove" if step else "touchStart", "touchPoints": points})
    browser.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def test_by_pointer_and_keyboard(site, url_of, page):
    site.ingest([ROUNDING])
    site.build()
    open_map(page, url_of(site))
    assert [label["name"] for label in page.evaluate(LABELS)] == ["Quantization"]
    page.hover("canvas")
    expect(page.locator(".map-card h3")).to_have_text(ROUNDING["title"])
    for key in ("Escape", "+", "ArrowRight"):
        page.press("canvas", key)
    expect(page.locator(".map-card h3")).to_be_visible()
    page.press("canvas", "Enter")
    page.wait_for_url(f"**/papers/{site.paper()['slug']}/")


@pytest.mark.parametrize("built", ["nested", "real_site"])
def test_a_label_stands_only_where_its_topic_is_the_majority(built, request, url_of, page):
    site = request.getfixturevalue(built)
    open_map(page, url_of(site))
    labels, dots = page.evaluate(LABELS), dots_of(page)
    assert len(labels) >= 3
    for label in labels:
        page.get_by_role("button", name=label["name"], exact=True).click()
        page.get_by_role("button", name="Zoom out").click(click_count=3)
        own = sum(dot["lit"] and is_in(dot, label) for dot in dots_of(page))
        assert own > sum(is_in(dot, label) for dot in dots) / 2, label


@pytest.mark.parametrize(("built", "device"), [("nested", PHONE), ("real_site", DESKTOP)])
def test_every_topic_lights_all_its_papers_and_brings_them_into_view(built, device, request, url_of, new_page):
    site = request.getfixturevalue(built)
    papers = site.papers()
    with new_page(**device) as page:
        open_map(page, url_of(site))
        assert 3 < len({dot["colour"] for dot in dots_of(page)}) <= 8  # Seven, and grey.
        for slug in sorted({slug for paper in papers for slug in paper["topics"]}):
            page.click(f"[data-lights={slug}]")
            lit = [dot for dot in dots_of(page) if dot["lit"] and is_in(dot, frame_of(page))]
            assert len(lit) == sum(slug in paper["topics"] for paper in papers), slug
            expect(page.locator("canvas")).to_be_in_viewport(ratio=0.99)


def test_each_of_many_topics_has_a_mark_of_its_own(site, url_of, page):
    words = [word for words in SUBJECTS.values() for word in words.split()][:20]
    site.write("content/topics.yml", json.dumps({word: {"phrases": [word]} for word in words}))
    site.ingest([{"title": f"{start} {word}"} for word in words for start in ("Counting", "A history of")])
    site.build()
    open_map(page, url_of(site))
    marks = Counter((dot["colour"], dot["corners"]) for dot in dots_of(page))
    assert list(marks.values()) == [2] * 20
    symbols = page.eval_on_selector_all("[data-legend] .map-mark", "all => all.map((one) => one.style.cssText)")
    assert len(set(symbols)) == 20


def test_little_of_a_real_map_is_grey(real_site, url_of, page):
    open_map(page, url_of(real_site))
    grey = page.evaluate("getComputedStyle(document.body).getPropertyValue('--map-0')")
    dots = dots_of(page)
    assert 0 < sum(dot["colour"] == grey for dot in dots) < len(dots) / 8


def test_the_legend_nests_as_the_topics_do(nested, url_of, page):
    open_map(page, url_of(nested))
    expect(page.locator("[data-lights=animals] + ul [data-lights=all-reef] + ul button")).to_have_count(8)
    expect(page.locator("[data-lights=empty]")).to_have_count(0)
    page.click("[data-lights=animals]")
    expect(page.locator(".map-status")).to_have_text("Animals All its 60 papers are lit.")
    page.click("[data-lights=unsorted]")
    expect(page.locator(".map-status")).to_have_text("Unsorted Its one paper is lit.")
    page.click("[data-lights=unsorted]")
    assert [dot["lit"] for dot in dots_of(page)] == [False] * 91


def test_without_topics_there_is_no_legend(site, url_of, page):
    site.write("content/topics.yml", "{}")
    site.ingest(made_up(9))
    site.build()
    page.add_init_script(RECORD_DOTS)
    visit(page, f"{url_of(site)}map/")
    page.wait_for_function("() => window.dots?.length")
    assert len(dots_of(page)) == 9
    expect(page.locator(".map-legend")).to_be_hidden()


def test_a_sample_has_every_topic_and_says_what_it_lacks(site, url_of, page, monkeypatch):
    scale_down(monkeypatch, points_on_the_map=5)
    site.ingest([*made_up(60), ROUNDING])
    site.build()
    open_map(page, url_of(site))
    page.click("[data-lights=quantization]")
    assert sum(dot["lit"] for dot in dots_of(page)) == 1
    page.click("[data-lights=unsorted]")
    expect(page.locator(".map-status")).to_contain_text("The map has 4 of its 60 papers.")


def test_back_and_a_reload_keep_the_view(nested, url_of, page):
    open_map(page, url_of(nested))
    page.click("[data-lights=all-bird]")
    for key in ("+", "ArrowLeft"):
        page.press("canvas", key)
    title, before = page.inner_text(".map-card h3"), dots_of(page)
    page.press("canvas", "Enter")
    page.wait_for_url("**/papers/*/")
    for come_back in (page.go_back, page.reload):
        come_back()
        expect(page.locator(".map-card h3")).to_have_text(title)
        expect(page.locator("[data-lights=all-bird]")).to_have_attribute("aria-pressed", "true")
        assert dots_of(page) == before


def test_one_finger_scrolls_the_page_until_the_map_is_zoomed(nested, url_of, new_page):
    upwards = ((160, 250), (0, -100))
    with new_page(**PHONE) as page:
        open_map(page, url_of(nested))
        whole = dots_of(page)
        swipe(page, upwards)
        page.wait_for_function("() => scrollY > 50")
        assert dots_of(page) == whole

    with new_page(**PHONE) as page:
        open_map(page, url_of(nested))
        swipe(page, ((160, 180), (0, -20)), ((160, 240), (0, 20)))
        zoomed = dots_of(page)
        swipe(page, upwards)
        assert whole != zoomed != dots_of(page)
        assert page.evaluate("scrollY") == 0


@pytest.mark.parametrize("viewport", [{"width": 360, "height": 640}, {"width": 740, "height": 360}])
def test_on_a_phone_the_card_leaves_the_map_visible(nested, url_of, new_page, viewport):
    with new_page(**PHONE | {"viewport": viewport}) as page:
        open_map(page, url_of(nested))
        dot = dots_of(page)[0]
        page.tap("canvas", position={"x": dot["x"], "y": dot["y"]})
        for part in (".map-card .card", "canvas"):
            expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
        card, frame = page.evaluate(
            "['.map-card', 'canvas'].map((part) => document.querySelector(part).getBoundingClientRect())"
        )
        assert card["top"] >= frame["bottom"] or card["left"] >= frame["right"]


def test_a_zoomed_map_prints_whole_and_then_returns(nested, url_of, new_page):
    with new_page(color_scheme="dark") as page:
        open_map(page, url_of(nested))
        page.get_by_role("button", name="Zoom in").click(click_count=3)
        zoomed = dots_of(page)
        page.evaluate("addEventListener('beforeprint', () => { window.printed = dots; })")
        page.pdf()
        assert len(zoomed) < len(page.evaluate("printed")) == 91
        assert dots_of(page) == zoomed
        page.emulate_media(media="print")
        for part in ("canvas", ".legend"):
            expect(page.locator(part)).to_be_visible()


def test_a_reload_after_a_build_keeps_the_chosen_paper(site, url_of, page):
    site.ingest([*made_up(30), ROUNDING])
    site.build()
    open_map(page, url_of(site))
    page.press("canvas", "ArrowLeft")
    chosen = page.get_attribute(".map-card [data-paper]", "data-paper")
    page.wait_for_function("(slug) => history.state?.map.slug === slug", arg=chosen)
    first = site.papers()[0]["slug"]
    assert first != chosen
    site.ok("drop", first)
    site.build()
    page.reload()
    expect(page.locator(".map-card [data-paper]")).to_have_attribute("data-paper", chosen)

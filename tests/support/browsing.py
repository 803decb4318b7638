"""Helpers for the tests that drive Chromium."""

from pathlib import Path

from playwright.sync_api import expect

from tests.support import NODE_MODULES, need

PHONE = {"width": 360, "height": 740}


def visit(page, url):
    """Opens a page, and waits until the scripts that it imports on demand have run.

    A quiet network alone does not tell, since a busy browser can be quiet for long.
    """
    scripts = []

    def note(request):
        if request.resource_type == "script" and "/js/" in request.url:
            scripts.append(request.url)

    page.on("request", note)
    page.goto(url)
    page.wait_for_load_state("networkidle")
    page.remove_listener("request", note)
    page.evaluate("scripts => Promise.allSettled(scripts.map((script) => import(script))).then(() => {})", scripts)


def open_paper_and_go_back(page, link):
    """Returns how far down the window the link stood."""
    link.scroll_into_view_if_needed()
    top = link.bounding_box()["y"]
    link.click()
    expect(page.locator("[data-abstract]")).to_be_visible()
    page.go_back()
    return top


def faults_of(page, url, paths):
    need((NODE_MODULES / "axe-core").is_dir(), "axe-core from npm")
    axe, faults = (NODE_MODULES / "axe-core/axe.min.js").read_text(), []
    page.on("request", lambda request: request.url.startswith(url) or faults.append(request.url))
    for path in paths:
        visit(page, url + path)
        page.evaluate(axe)
        violations = page.evaluate("axe.run({ preload: false, rules: { 'target-size': { enabled: true } } })")[
            "violations"
        ]
        faults += [(path, violation["id"], violation["nodes"][0]["html"][:150]) for violation in violations]
        faults += [(path, "scrolls sideways")] * page.evaluate(
            "Number(document.documentElement.scrollWidth > innerWidth)"
        )
    return faults


def download(page, label):
    with page.expect_download() as started:
        page.get_by_role("button", name=label).click()
    return Path(started.value.path()).read_text()

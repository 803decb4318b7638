"""Search, stars, a formula and the map in Firefox and WebKit. All other browser tests use Chromium."""

import os
import shutil
import subprocess
from contextlib import ExitStack, contextmanager
from urllib.parse import urlsplit

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.common.proxy import Proxy
from selenium.webdriver.remote.client_config import ClientConfig
from selenium.webdriver.support.expected_conditions import presence_of_element_located, text_to_be_present_in_element
from selenium.webdriver.support.wait import WebDriverWait
from urllib3.exceptions import ReadTimeoutError

from tests.support import CORAL, PREFILL, ROUNDING, Site, made_up, need

FORMULA = {"title": "A Bound", "slug": "bound", "abstract": r"We show that $\frac{a}{b}$ stays below $x^2$."}
PATIENCE_SECONDS = 30
# The proxy catches requests. These would look names up, or probe the network, without one.
QUIET_FIREFOX = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.proxy.failover_direct": False,
    "network.proxy.allow_bypass": False,
}


def program(name):
    need(shutil.which(name), f"{name} on PATH")
    return shutil.which(name)


@contextmanager
def firefox(proxy, environment):
    options = webdriver.FirefoxOptions()
    options.binary_location, options.proxy = program("firefox-esr"), proxy
    options.add_argument("--headless")
    for name, value in QUIET_FIREFOX.items():
        options.set_preference(name, value)
    with webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver"), env=environment)) as driver:
        yield driver


@contextmanager
def virtual_screen():
    """Yields its name. Xvfb prints the number of a free display once it is ready."""
    command = [program("Xvfb"), "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x1024x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()


@contextmanager
def webkit_session(options, environment):
    service = webdriver.WebKitGTKService(program("WebKitWebDriver"), env=environment)
    service.start()
    try:
        client = ClientConfig(service.service_url, timeout=2 * PATIENCE_SECONDS)
        with webdriver.Remote(service.service_url, options=options, client_config=client) as driver:
            yield driver
    finally:
        service.process.kill()
        service.process.wait()


@contextmanager
def webkit(proxy, environment):
    options = webdriver.WebKitGTKOptions()
    options.proxy = proxy
    with virtual_screen() as display, ExitStack() as stack:  # WebKitGTK has no headless mode.
        environment = environment | {"DISPLAY": display}
        try:
            driver = stack.enter_context(webkit_session(options, environment))
        except ReadTimeoutError:  # Its browser now and then crashes as it starts, and the driver then waits for ever.
            driver = stack.enter_context(webkit_session(options, environment))
        yield driver


class Visitor:
    def __init__(self, driver, url):
        self.driver, self.url = driver, url
        self.until = WebDriverWait(driver, PATIENCE_SECONDS, poll_frequency=0.1).until

    def open(self, path):
        self.driver.get(self.url + path)

    def find(self, selector):
        return self.until(presence_of_element_located((By.CSS_SELECTOR, selector)), selector)

    def sees(self, selector, text):
        return self.until(text_to_be_present_in_element((By.CSS_SELECTOR, selector), text), f"{text} in {selector}")


@pytest.fixture(scope="module")
def url(tmp_path_factory, url_of):
    site = Site(tmp_path_factory.mktemp("browsers") / "digest")
    site.ingest([PREFILL, ROUNDING, CORAL, FORMULA, *made_up(9)])
    site.build()
    return url_of(site)


@pytest.fixture(scope="module", params=[firefox, webkit])
def visitor(request, url, tmp_path_factory):
    """The test's file server is also the proxy, so what a browser asks of any other host ends there."""
    server = urlsplit(url)
    proxy = Proxy({"httpProxy": server.netloc, "sslProxy": server.netloc, "noProxy": [server.hostname]})
    environment = {
        "PATH": os.environ["PATH"],
        "HOME": str(tmp_path_factory.mktemp("home")),
        # No desktop services.
        "DBUS_SESSION_BUS_ADDRESS": "disabled:",
        "DBUS_SYSTEM_BUS_ADDRESS": "disabled:",
        "NO_AT_BRIDGE": "1",
    }
    with request.param(proxy, environment) as driver:
        yield Visitor(driver, url)


def test_search(visitor):
    visitor.open("search/")
    visitor.find("[data-search] [name=q]").send_keys("harbour light", Keys.ENTER)
    assert visitor.sees("[data-results] [data-paper] h3", CORAL["title"])
    assert visitor.sees("[data-results] mark", "harbour")


def test_a_star_reaches_the_list(visitor):
    visitor.open("papers/bound/")
    visitor.find("[data-star][aria-pressed=false]").click()
    visitor.find("[data-star][aria-pressed=true]")
    visitor.open("list/")
    assert visitor.sees("[data-paper=bound]", FORMULA["title"])


def test_a_formula_is_set(visitor):
    visitor.open("papers/bound/")
    numerator, denominator, base, power = (
        visitor.find(f"[data-abstract] {parent} > :{child}-child").rect
        for parent in ("mfrac", "msup")
        for child in ("first", "last")
    )
    assert numerator["y"] + numerator["height"] <= denominator["y"]
    assert power["y"] + power["height"] < base["y"] + base["height"] and power["x"] > base["x"]


def test_the_map_leads_to_a_paper_and_back(visitor):
    has_ink = """const canvas = document.querySelector("canvas");
        return canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean)"""
    visitor.open("map/")
    visitor.find("[data-lights=quantization]").click()
    assert visitor.driver.execute_script(has_ink)
    visitor.find("canvas").click()  # The topic's one paper has come to the middle.
    assert visitor.sees(".map-card h3", ROUNDING["title"])
    visitor.find(".map-card h3 a").click()
    assert visitor.sees("h1", ROUNDING["title"])
    visitor.driver.back()
    visitor.find("[data-lights=quantization][aria-pressed=true]")
    assert visitor.sees(".map-card h3", ROUNDING["title"])

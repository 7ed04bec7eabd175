"""Reports in a real browser. SCREENSHOTS=FOLDER saves a picture of each."""

import os
import shutil
from pathlib import Path

import pytest
from support import INSTANCES, TOY_GAME

import certify

playwright = pytest.importorskip("playwright.sync_api")
CHROMIUM = shutil.which("chromium")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs chromium")

SCRIPT = "</script><script>console.error(1)</script><img src=x.png>"


def awkward_names_and_the_longest_horizon():
    names = {"leader_actions": [SCRIPT, "w" * 200], "follower_actions": ["$x_1$ 防御", "[bold]"]}
    return certify.check(TOY_GAME, c=0.13, horizon=10**18, name=SCRIPT, **names)


def large_game():
    diagonal = [[(i + 1) / 1000 * (i == j) for j in range(200)] for i in range(200)]
    return certify.sse((diagonal, diagonal), name="large")


def audit():
    return certify.audit(INSTANCES / "market-log.csv", horizon=200, theta=[0.8, 0.6], sigma=0.1)


@pytest.fixture(scope="module")
def browser():
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM)


def faults(browser, path, heading):
    """What is wrong with the page, at desktop and at phone width."""
    found, page = [], browser.new_page()
    page.on("console", lambda message: found.append(f"console: {message.text}"))
    page.on("pageerror", lambda error: found.append(f"script: {error}"))
    page.on("request", lambda request: request.url == path.as_uri() or found.append("request"))
    page.goto(path.as_uri())
    if page.inner_text("h1") != heading:
        found.append("heading")
    if page.evaluate("[...document.images].some(image => !image.naturalWidth)"):
        found.append("broken image")
    for width in (1280, 360):
        page.set_viewport_size({"width": width, "height": 800})
        if page.evaluate("document.documentElement.scrollWidth") > width:
            found.append(f"wider than {width}")
        if folder := os.environ.get("SCREENSHOTS"):
            page.screenshot(path=Path(folder, f"{path.stem}-{width}.png"), full_page=True)
    page.close()
    return found


@pytest.mark.parametrize(
    ("make", "heading", "plots"),
    [
        (awkward_names_and_the_longest_horizon, SCRIPT, 5),
        (large_game, "large", 0),
        (audit, "Audit of a grim trigger", 1),
    ],
    ids=["awkward", "large", "audit"],
)
def test_a_report_opens_cleanly(browser, tmp_path, make, heading, plots):
    path = tmp_path / f"{make.__name__}.html"
    certify.report(make(), output=path)
    assert path.read_text().count("<img") == plots
    assert faults(browser, path, heading) == []


def test_a_bad_page_is_noticed(browser, tmp_path):
    (path := tmp_path / "bad.html").write_text(f'<h1 style="width: 500px">a</h1>{SCRIPT}')
    expected = {"console: 1", "request", "heading", "broken image", "wider than 360"}
    assert expected <= set(faults(browser, path, "b"))

"""Reports in a real browser. SCREENSHOTS=FOLDER saves a picture of each."""

import os
import re
import shutil
from importlib.metadata import version
from pathlib import Path

import pytest
from support import INSTANCES, TOY_GAME, run

import certify

playwright = pytest.importorskip("playwright.sync_api")
CHROMIUM = shutil.which("chromium")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs chromium")

SCRIPT = "</script><script>console.error(1)</script><img src=x.png>"


def awkward_names_and_the_longest_horizon():
    names = {"leader_actions": [SCRIPT, "w" * 200], "follower_actions": ["$x_1$ 防御", "[bold]"]}
    return certify.check(TOY_GAME, c=0.13, horizon=10**18, name=SCRIPT, **names)


def wide_game_with_ranges():
    rows = [[f"{(7 * i + 3 * j) % 10}.12345" for j in range(8)] for i in range(3)]
    names = {"follower_actions": [f"a_supplier_of_long_standing_{j}" for j in range(8)]}
    keys = {
        "horizon": 1000,
        "follower": "epsilon-greedy",
        "uncertainty": {"leader": "1%", "follower": "1%"},
    }
    return certify.check((rows, rows[::-1]), name="wide", **names, **keys)


def large_game():
    diagonal = [[(i + 1) / 1000 * (i == j) for j in range(200)] for i in range(200)]
    return certify.sse((diagonal, diagonal), name="large")


def audit():
    return certify.audit(INSTANCES / "market-log.csv", horizon=200, theta=[0.8, 0.6], sigma=0.1)


def monitor():
    arms = [SCRIPT, "a_supplier_of_long_standing_1", "a_supplier_of_long_standing_2"] * 400
    times = [f"2025-03-{1 + row // 48:02} {row // 2 % 24:02}:00" for row in range(1200)]
    rewards = [int(row < 600 or row % 3 == 2) for row in range(1200)]
    return certify.monitor({"time": times, "arm": arms, "reward": rewards, "prob": [0.3] * 1200})


@pytest.fixture(scope="module")
def browser():
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM)


# Plots are images, so their text is measured from each one's SVG and its width on the page.
SMALLEST_TEXT = r"""() => {
  const walker = document.createTreeWalker(document.querySelector("main") || document.body, 4);
  const sizes = [];
  while (walker.nextNode()) {
    const holder = walker.currentNode.parentElement;
    if (walker.currentNode.data.trim() && holder.checkVisibility())
      sizes.push(parseFloat(getComputedStyle(holder).fontSize));
  }
  for (const image of document.images) {
    if (!image.currentSrc.startsWith("data:")) continue;
    const svg = atob(image.currentSrc.split(",")[1]);
    const scale = image.width / parseFloat(svg.match(/viewBox="0 0 ([0-9.]+)/)[1]);
    for (const found of svg.matchAll(/font(?:-size)?: [^;"]*?([0-9.]+)px/g))
      sizes.push(found[1] * scale);
  }
  return Math.min(...sizes);
}"""
CUT_OFF = """() => [...document.querySelectorAll("table")].some(
  table => table.getBoundingClientRect().right > document.documentElement.clientWidth + 1)"""
VIEWS = {"desktop": ("screen", 1280), "phone": ("screen", 390), "print": ("print", 700)}


def faults(browser, path, heading=None):
    """What is wrong with the page, on a desktop, on a phone and on paper."""
    found = []
    for view, (media, width) in VIEWS.items():
        page = browser.new_page(viewport={"width": width, "height": 844})
        page.on("console", lambda message: found.append(f"console: {message.text}"))
        page.on("pageerror", lambda error: found.append(f"script: {error}"))
        page.on("request", lambda request: request.url == path.as_uri() or found.append("request"))
        page.emulate_media(media=media)
        page.goto(path.as_uri())
        tests = {
            "heading": heading is not None and page.inner_text("h1") != heading,
            "broken image": page.evaluate("[...document.images].some(i => !i.naturalWidth)"),
            "too wide": page.evaluate("document.documentElement.scrollWidth") > width,
            "small text": page.evaluate(SMALLEST_TEXT) < 11,
            "columns lost": media == "print" and page.evaluate(CUT_OFF),
        }
        found.extend(f"{view}: {fault}" for fault, is_there in tests.items() if is_there)
        if folder := os.environ.get("SCREENSHOTS"):
            page.screenshot(path=Path(folder, f"{path.stem}-{view}.png"), full_page=True)
        page.close()
    return found


@pytest.mark.parametrize(
    ("make", "heading", "plots"),
    [
        (awkward_names_and_the_longest_horizon, SCRIPT, 5),
        (wide_game_with_ranges, "wide", 1),
        (large_game, "large", 0),
        (audit, None, 1),
        (monitor, "Did an arm turn?", 1),
    ],
    ids=["awkward", "wide", "large", "audit", "monitor"],
)
def test_a_report_opens_cleanly(browser, tmp_path, make, heading, plots):
    path = tmp_path / f"{make.__name__}.html"
    certify.report(make(), output=path)
    assert path.read_text().count("<img") == plots
    assert faults(browser, path, heading) == []


def test_the_market_experiment_opens_cleanly(browser, tmp_path):
    path = tmp_path / "experiment.html"
    run("reproduce", "contextual", "--runs", 2, "--epochs", 1, "--horizon", 100, "-o", path)
    assert faults(browser, path, "Strategic linear contextual bandits") == []


def test_the_page_of_defend_opens_cleanly(browser, tmp_path):
    names = {"leader_actions": [SCRIPT, "b"], "leader_name": SCRIPT, "follower_name": "w" * 200}
    keys = {"follower": "epsilon-greedy", "horizon": 10**12, "max_loss": 0.01, **names}
    certify.defend(TOY_GAME, name=SCRIPT, output=(path := tmp_path / "defend.html"), **keys)
    assert faults(browser, path, SCRIPT) == []


def test_the_certificate_downloads_and_verifies(browser, tmp_path):
    certify.report(found := certify.sse(TOY_GAME, name="防御"), output=tmp_path / "r.html")
    page = browser.new_page()
    page.goto((tmp_path / "r.html").as_uri())
    with page.expect_download() as started:
        page.click(".download")
    assert certify.verify(started.value.path()) == certify.verify(found)
    assert f"certify {version('certify')}" in page.inner_text("main")


def test_a_bad_page_is_noticed(browser, tmp_path):
    table = '<table style="width: 900px"><tr><td style="font-size: 10px">b</table>'
    (path := tmp_path / "bad.html").write_text(f"<h1>a</h1>{table}{SCRIPT}")
    faults_of_a_view = ("heading", "broken image", "too wide", "small text", "columns lost")
    expected = {"console: 1", "request", *(f"print: {fault}" for fault in faults_of_a_view)}
    assert expected <= set(faults(browser, path, "b"))


def test_a_plot_that_is_only_shrunk_is_noticed(browser, tmp_path):
    certify.report(audit(), output=(path := tmp_path / "r.html"))
    path.write_text(re.sub("<source [^>]*>", "", path.read_text()))
    assert faults(browser, path) == ["phone: small text"]

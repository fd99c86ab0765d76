"""The HTML page, in headless Chromium."""

import hashlib
import random
import shutil
from pathlib import Path

import pytest
from studies import ROOT


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    chromium = (
        shutil.which("chromium")
        or shutil.which("chromium-browser")
        or shutil.which("google-chrome")
    )
    if not chromium:
        pytest.skip("needs Chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


def opened(browser, width):
    page, requests = browser.new_page(viewport={"width": width, "height": 800}), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(Path("page.html").absolute().as_uri())
    assert len(requests) == 1
    return page


@pytest.mark.parametrize("width", [360, 1200])
def test_the_page_is_self_contained_and_fits(browser, cli, width):
    cli("audit", "example", "--html", "page.html")
    page = opened(browser, width)
    assert page.locator("h2").all_inner_texts()[:2] == ["Verdict", "Figures"]
    assert page.locator("figure svg").count() == page.locator("figure pre").count() == 7
    gold = (ROOT / "releases/example/gold.csv").read_bytes()
    assert hashlib.sha256(gold).hexdigest() in page.content() and "Notes:" not in page.content()
    page.evaluate("document.querySelectorAll('details').forEach(one => one.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    for query in page.locator("pre").all_inner_texts():
        assert cli("sql", query, "--format", "json").json
    page.emulate_media(media="print")
    assert page.locator("figure svg").first.is_visible() and page.pdf().startswith(b"%PDF")


def test_the_page_stays_small_with_4000_annotators(browser, cli, study):
    rng = random.Random(0)
    gold = rng.choices(["no", "yes"], [4, 1], k=2000)
    marks = [
        {"item_id": n, "annotator": f"w{who}", "label": gold[n] if rng.random() < 0.8 else "yes"}
        for who in range(4000)
        for n in range(who // 4 % 50 * 40, who // 4 % 50 * 40 + 25)
    ]
    assert (
        cli(
            "audit", study.gold(gold).add("annotations", marks).save(), "--html", "page.html"
        ).status
        == 0
    )
    assert Path("page.html").stat().st_size < 500_000
    assert opened(browser, 360).evaluate("document.documentElement.scrollHeight") < 8000

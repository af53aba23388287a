import asyncio
from pathlib import Path

import pytest
from playwright.async_api import async_playwright
from playwright.sync_api import sync_playwright

import askance
from askance.playwright import audit, audit_async

PAGE = """<!doctype html><style>body { font: 16px sans-serif } .pale { color: #aaa }</style>
<p id=top class=pale>Delivery takes three days</p><a id=lost href=#a style="outline: none">Lost</a>
<main style="margin-top: 600px"><p id=low class=pale>Returns are free</p>
<button onclick="said.textContent = 'Saved'">Save</button></main>
<p id=said role=status style="margin-top: 900px"></p>"""
WINDOW = {"width": 600, "height": 400}


@pytest.fixture
def url(confined_browser):
    Path("a.html").write_text(PAGE)
    return Path("a.html").absolute().as_uri()


def selectors(audited):
    return sorted(it["selector"] for it in audited["findings"])


def test_it_finds_what_the_command_does_and_leaves_the_page_as_it_was(url, confined_browser):
    expected = askance.audit(url, viewport=(600, 400))
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=confined_browser).new_page(
            viewport=WINDOW
        )
        page.goto(url)
        page.evaluate("scrollTo(0, 50)")
        before = page.content()
        audited = audit(page, focus=True, output="report.html")
        assert selectors(audited) == ["#lost", "#low", "#top"]
        assert [audited[key] for key in ("findings", "checked")] == [
            expected[key] for key in ("findings", "checked")
        ]
        assert "FAILED" in audited["summary"] and "data:image" in Path("report.html").read_text()

        assert selectors(audit(page.locator("main"))) == ["#low"]
        assert (page.evaluate("scrollY"), page.content()) == (50, before)
        page.keyboard.press("Tab")
        assert page.evaluate("document.activeElement.id") == "lost"
        with pytest.raises(ZeroDivisionError):
            audit(page, lambda _: 1 / 0)
        with pytest.raises(ValueError, match="matches nothing"):
            audit(page, include="nav")
        with pytest.raises(TypeError, match="no keyword"):
            audit(page, viewport=(9, 9))


def test_an_action_is_judged_in_the_asynchronous_api_too(url, confined_browser):
    async def run():
        async with async_playwright() as playwright:
            browser = await playwright.chromium.launch(executable_path=confined_browser)
            page = await browser.new_page(viewport=WINDOW)
            await page.goto(url)
            with pytest.raises(TypeError, match="audit_async"):
                audit(page)
            save = page.get_by_role("button")
            return await audit_async(save, lambda it: it.click(), exclude=page.locator(".pale"))

    audited = asyncio.run(run())
    assert (audited["feedback"][0]["action"], selectors(audited)) == ("clicking “Save”", ["#said"])

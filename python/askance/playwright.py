"""The audit, on a page that Playwright has open in Chromium.

from askance.playwright import audit

def test_basket(page):
    page.goto("/basket")
    audited = audit(page)
    assert audited["passed"], audited["summary"]
"""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Sequence
from typing import TYPE_CHECKING, Any

from ._audit import Audited
from ._host import Host
from ._observer import Observer
from ._options import PlaywrightOptions
from ._values import Name

if TYPE_CHECKING:
    from playwright import async_api, sync_api
    from typing_extensions import Unpack

    _Part = str | sync_api.Locator | async_api.Locator

__all__ = ["AuditedPage", "Options", "audit", "audit_async"]


class Options(PlaywrightOptions, total=False):
    """The keywords of `audit` and `audit_async`."""

    include: _Part | Sequence[_Part]
    """CSS selectors or locators. Only what is in them is audited, and each must match."""
    exclude: _Part | Sequence[_Part]
    """CSS selectors or locators. Nothing in them is audited."""
    observers: Sequence[Observer]
    """Those to judge for, besides the usual four."""
    focus: bool
    """Press Tab round the page, which runs its handlers. A level for that rule does so too."""
    name: str
    """What the report and the baseline call this page in this state."""
    output: Name | Sequence[Name]
    """An .html report, JUnit's .xml or an .md summary to write."""


class AuditedPage(Audited):
    """What `audit` gives."""

    summary: str
    """The list that the command prints."""


def audit(
    target: sync_api.Page | sync_api.Locator,
    action: Callable[[Any], object] | None = None,
    **keywords: Unpack[Options],
) -> AuditedPage:
    """Audits a page as it is now, and gives it back its scrolling, focus and styles.

    Without an `action`, a locator as the `target` is the part to audit. An `action` is called with
    the target, as in `audit(save, lambda it: it.click())`. Its feedback is then judged from the
    last thing that it used, and the whole page is audited after it.

    Problems are not raised: test the result's "passed". It raises `ValueError` if the page cannot
    be audited.
    """
    work = Host(target, action, keywords, Options, is_async=False).run()
    try:
        # With Playwright's plain functions it has nothing to wait for.
        work.send(None)
    except StopIteration as end:
        audited: AuditedPage = end.value
        return audited
    raise AssertionError("a plain call was awaited")


async def audit_async(
    target: async_api.Page | async_api.Locator,
    action: Callable[[Any], Awaitable[object]] | None = None,
    **keywords: Unpack[Options],
) -> AuditedPage:
    """As `audit`, for Playwright's asynchronous API."""
    audited: AuditedPage = await Host(target, action, keywords, Options, is_async=True).run()
    return audited

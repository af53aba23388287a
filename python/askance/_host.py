"""Carries out the audit's requests on a page of Playwright's, in either of its APIs.

Each verb is documented as `Ask` in the library's `hosted` module.
"""

import contextlib
import inspect
import json
import time
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from . import _native
from ._files import warn
from ._observer import loaded
from ._settings import check_names

# How long a part that is to be included may take to appear, as in Playwright's own assertions.
_PATIENCE_MS = 5000

_MARK = "(elements, name) => elements.forEach((it) => it.setAttribute(name, ''))"
_UNMARK = "(elements, name) => elements.forEach((it) => it.removeAttribute(name))"


class Host:
    def __init__(
        self,
        target: object,
        action: Callable[[Any], object] | None,
        keywords: Mapping[str, Any],
        known: type,
        *,
        is_async: bool,
    ) -> None:
        check_names(keywords, known)
        self.target: Any = target
        self.page: Any = getattr(target, "page", target)
        if not hasattr(self.page, "main_frame"):
            raise TypeError("this is no Page or Locator of Playwright's; give one first")
        if inspect.iscoroutinefunction(self.page.screenshot) != is_async:
            raise TypeError(f"this page needs {'`audit`' if is_async else '`await audit_async`'}")
        browser = self.page.context.browser
        if browser and browser.browser_type.name != "chromium":
            raise ValueError(f"an audit needs Chromium; skip it in {browser.browser_type.name}")
        self.action, self.is_async = action, is_async
        self.sessions: list[Any] = []
        self.frames: dict[Any, tuple[str, int | None]] = {}
        self.events: list[tuple[str, object]] = []
        # The audit knows selectors alone, so a locator's matches are marked with an attribute.
        self.marks: list[tuple[Any, str, bool]] = []
        self.raised: Exception | None = None

        given = dict(keywords)
        own = [target] if target is not self.page and not action else []
        given["include"] = self.selectors(own, True) + self.selectors(given.get("include"), True)
        given["exclude"] = self.selectors(given.get("exclude"), False)
        if isinstance(observers := given.get("observers", ()), str):
            raise TypeError(f"observers must be a list, such as [{observers!r}]")
        given["observers"] = [json.loads(loaded(it).stored) for it in observers]
        name, focus = given.pop("name", None), bool(given.pop("focus", False))
        hosting = {"name": name, "focus": focus, "has_action": action is not None}
        self.audit = _native.Hosted(given, json.dumps(hosting))

    def selectors(self, parts: object, is_needed: bool) -> list[object]:
        selectors: list[object] = []
        for part in parts if isinstance(parts, list | tuple) else [parts] if parts else []:
            if hasattr(part, "evaluate_all"):
                attribute = f"data-askance-locator-{len(self.marks) + 1}"
                self.marks.append((part, attribute, is_needed))
                part = f"[{attribute}]"
            selectors.append(part)
        return selectors

    async def done(self, result: Any) -> Any:  # noqa: ANN401
        return await result if self.is_async and inspect.isawaitable(result) else result

    async def run(self) -> Any:  # noqa: ANN401
        try:
            if not self.action:
                await self.mark()
            elif self.target is not self.page:
                await self.done(self.target.scroll_into_view_if_needed())
            ask = self.audit.resume(None, b"")
            while ask:
                ask = self.audit.resume(*await self.reply(json.loads(ask)))
        except ValueError:
            if self.raised:
                raise self.raised from None
            raise
        finally:
            await self.leave()
        judged = json.loads(self.audit.judge())
        warn(judged["warnings"])
        return {**judged["audited"], "summary": judged["summary"]}

    async def reply(self, ask: dict[str, Any]) -> tuple[str, bytes]:
        try:
            value, error = await self.done(await self.do(ask)), None
        except Exception as cause:  # noqa: BLE001 The audit decides which failures end it.
            value, error = None, str(cause)
        picture = value if isinstance(value, bytes) else b""
        events, self.events = self.events, []
        reply = {"value": None if picture else value, "error": error, "events": events}
        reply |= {"is_closed": self.page.is_closed(), "now_ms": 1000 * time.monotonic()}
        # A page's text may hold half of a UTF-16 pair, and Rust's may not.
        return json.dumps(reply, ensure_ascii=False).encode(errors="replace").decode(), picture

    async def do(self, ask: dict[str, Any]) -> object:
        page = self.page
        match ask["verb"]:
            case "describe":
                size, cookies = page.viewport_size, await self.done(page.context.cookies())
                pairs = [(it["name"], it["value"]) for it in cookies]
                viewport = size and (size["width"], size["height"])
                return {"url": page.url, "viewport": viewport, "cookies": pairs}
            case "sessions":
                return await self.open_sessions()
            case "send":
                return self.sessions[ask["session"]].send(ask["method"], ask["params"])
            case "screenshot":
                return page.screenshot(caret="initial", scale="device", clip=ask["clip"])
            case "press":
                return page.keyboard.press(ask["key"])
            case "load":
                return page.wait_for_load_state("load")
            case "wait":
                return page.wait_for_timeout(ask["ms"])
        try:
            await self.done(self.action and self.action(self.target))
            await self.mark()
        except Exception as cause:
            self.raised = cause
            raise
        return None

    def hear(self, name: str, params: dict[str, object]) -> None:
        kept = {key: params.get(key) for key in ("requestId", "frameId", "type")}
        self.events.append((name, kept))

    async def open_sessions(self) -> list[int]:
        page = self.page
        if not self.sessions:
            self.sessions.append(await self.done(page.context.new_cdp_session(page)))
            for name in _native.Hosted.events():
                self.sessions[0].on(name, partial(self.hear, name))
        frames = [it for it in page.frames if it != page.main_frame]
        for frame in frames:
            if frame in self.frames and self.frames[frame][0] == frame.url:
                continue
            self.frames[frame] = (frame.url, None)
            # Only a frame from another site has a session of its own.
            with contextlib.suppress(Exception):
                self.sessions.append(await self.done(page.context.new_cdp_session(frame)))
                self.frames[frame] = (frame.url, len(self.sessions) - 1)
        return [0, *(number for it in frames if (number := self.frames[it][1]))]

    async def mark(self) -> None:
        for locator, attribute, is_needed in self.marks:
            if is_needed:
                await self.done(locator.first.wait_for(state="attached", timeout=_PATIENCE_MS))
            await self.done(locator.evaluate_all(_MARK, attribute))

    async def leave(self) -> None:
        """The page, or a frame, may have gone."""
        steps = [session.detach for session in self.sessions]
        for _, attribute, _ in self.marks:
            marked = [frame.locator(f"[{attribute}]") for frame in self.page.frames]
            steps += [partial(it.evaluate_all, _UNMARK, attribute) for it in marked]
        for step in steps:
            with contextlib.suppress(Exception):
                await self.done(step())

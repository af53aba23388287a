"""What is wrong with a page or a screenshot."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypedDict, overload

from . import _native
from ._check import AnyPicture, sources
from ._files import warn
from ._observer import Observer, loaded
from ._options import AuditOptions
from ._settings import split
from ._values import Name

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Problem(TypedDict):
    """What one rule finds wrong with one element."""

    rule: str
    level: Literal["error", "warning"]
    """Only an error fails the audit."""
    selector: str
    """It finds the element alone in its document. In a picture it is a box, as "24,16,90x34"."""
    frame: str | None
    """The selector of the frame that holds the element, if one does."""
    text: str
    """The start of the element's words, or else its label."""
    box: list[int]
    """Left, top, width and height in the whole page, in the picture's pixels."""
    observers: list[str]
    """The names of those who are affected."""
    title: str
    """What is wrong, in a few words."""
    message: str
    """What was measured, and what is needed."""
    fix: str
    """What to change."""
    css: str | None
    """That change as CSS declarations for the element, if it can be made there."""
    measured: float
    """The figure in the message: a ratio, CSS pixels, steps of colour, thresholds or seconds."""
    needed: float
    """The least that would pass, in the same unit."""
    colours: list[str]
    """The two colours that are too alike. There are none for a finding about size."""
    suggested_colour: str | None
    """The colour that the fix names in place of the first of those."""
    cause: int
    """Findings with one cause have one number. They count from 1, in order."""


class Undecided(TypedDict):
    """An element that a rule could not decide. It is named as in a `Problem`."""

    rule: str
    selector: str
    frame: str | None
    text: str
    why: str


class ZoomNeeded(TypedDict):
    """The browser's zoom from which an observer with low vision reads at full speed."""

    observer: str
    most_text: int
    """In percent, for nine words in ten."""
    all_text: int
    """In percent, for the smallest print too."""


class Audited(TypedDict):
    """What `audit` gives for one input: a line of `askance audit --json`."""

    format: int
    input: str
    """Its name. An address has none of the parts that may be secret."""
    passed: bool
    """Whether no finding is an error."""
    observers: list[str]
    """The names of those who were judged for."""
    geometry: dict[str, Any]
    """How it was taken to be viewed."""
    page: dict[str, Any] | None
    """How it was opened, if it is a page."""
    checked: dict[str, int]
    """How many elements each rule decided. A rule that is off is left out."""
    findings: list[Problem]
    """One for each element and rule, from the worst, but for known and ignored ones."""
    known: list[Problem]
    """The findings that the baseline has."""
    mended: list[dict[str, str]]
    """The baseline's findings that are gone."""
    ignored: list[Problem]
    """The findings that an ignore of the configuration covers."""
    undecided: list[Undecided]
    exempt: int
    """How many things are disabled, hidden on purpose, or kept for screen readers."""
    zoom: list[ZoomNeeded]
    """One for each observer with low vision."""
    tab_path: list[dict[str, Any]]
    """The stops of the Tab key, in order."""
    feedback: list[dict[str, Any]]
    """What followed each click, fill and key, with each of its messages."""


@overload
def audit(
    source: Name | AnyPicture,
    *,
    observers: Sequence[Observer] = (),
    progress: Callable[[float], object] | None = None,
    **keywords: Unpack[AuditOptions],
) -> Audited: ...
@overload
def audit(
    source: list[Name] | tuple[Name, ...] = (),
    *,
    observers: Sequence[Observer] = (),
    progress: Callable[[float], object] | None = None,
    **keywords: Unpack[AuditOptions],
) -> list[Audited]: ...
def audit(
    source: Name | AnyPicture | list[Name] | tuple[Name, ...] = (),
    *,
    observers: Sequence[Observer] = (),
    progress: Callable[[float], object] | None = None,
    **keywords: Unpack[AuditOptions],
) -> object:
    """`askance audit`: faint or small text and controls, cues by colour, focus and feedback.

    `source` is a URL, a file or a screenshot in memory, and the result is what `--json` prints, as
    a dict. A list of files, folders, sitemaps and URLs gives a list, and so does `config` with no
    source. `observers` are judged for besides the usual four, as with `--for`. `rules` sets levels,
    as in "text-size=error" or "colour-only=off". `baseline` names a file of known findings, and
    `output` names a report. `Page` lists the keywords for pages, and `display`, `ppd`, `screen`
    and `scale` are as in `Settings`.

    Problems are not raised: test the result's "passed". It raises `ValueError` if any input cannot
    be audited, and `OSError` for a file that cannot be opened or written.

    >>> audited = askance.audit("examples/page.png")
    >>> audited["checked"]["text-contrast"] > 10, audited["undecided"][-1]["rule"]
    (True, 'focus')
    """
    if isinstance(observers, str):
        raise TypeError(f"observers must be a list, such as [{observers!r}]")
    if keywords.get("base_url") and isinstance(source, str | list | tuple):
        # Paths under the base are no files.
        inputs, image = [source] if isinstance(source, str) else list(source), None
    else:
        inputs, image = sources(source)
    settings, rest = split(keywords, AuditOptions)
    stored = [json.loads(loaded(observer).stored) for observer in observers]
    request = {"inputs": inputs, "observers": stored, **rest}
    text, report = _native.audit(settings, request, image, progress)
    warn(report["warnings"])
    audited = json.loads(text)
    if isinstance(source, list | tuple):
        return audited
    if len(audited) > 1:
        raise ValueError(
            f"the source gives {len(audited)} audits; put it in a list, to get them all"
        )
    return audited[0]

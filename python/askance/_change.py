"""Whether people notice what changes between two pictures."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, overload

from numpy.typing import ArrayLike

from . import _native
from ._check import AnyPicture, Targets, sources, target_keywords
from ._files import warn
from ._observer import Observer, loaded
from ._options import ChangeOptions
from ._renderer import points
from ._settings import split
from ._values import Name

if TYPE_CHECKING:
    from typing_extensions import Unpack


@overload
def check_change(
    before: Name | AnyPicture,
    after: Name | AnyPicture,
    gaze: ArrayLike | None = None,
    targets: Targets | None = None,
    *,
    observers: None = None,
    **keywords: Unpack[ChangeOptions],
) -> dict[str, Any]: ...
@overload
def check_change(
    before: Name | AnyPicture,
    after: Name | AnyPicture,
    gaze: ArrayLike | None = None,
    targets: Targets | None = None,
    *,
    observers: Sequence[Observer],
    **keywords: Unpack[ChangeOptions],
) -> list[dict[str, Any]]: ...
def check_change(
    before: Name | AnyPicture,
    after: Name | AnyPicture,
    gaze: ArrayLike | None = None,
    targets: Targets | None = None,
    *,
    observers: Sequence[Observer] | None = None,
    **keywords: Unpack[ChangeOptions],
) -> object:
    """`askance check --then`: whether each change between two pictures is noticed from a gaze.

    `before` and `after` are two files, or two pictures in memory, of one size. The result is what
    `--json` prints, as a dict. Each separate change is judged, unless `targets` gives boxes.
    `require="noticed"` sets the result's "passed". The rest is as for `check`.

    >>> before = np.full((100, 1200), 255, np.uint8)
    >>> after = before.copy()
    >>> after[45:55, 1100:1110] = 210
    >>> [change] = askance.check_change(before, after, [(1080, 50), (50, 50)])["changes"]
    >>> change["box"], [it["answer"]["answer"] for it in change["from"]]
    ([1100, 45, 10, 10], ['yes', 'no'])
    """
    if isinstance(observers, str):
        raise TypeError("observers must be a list to compare; for one, give observer")
    (first_names, first), (second_names, second) = sources(before), sources(after)
    images = None if first is None or second is None else (first, second)
    if images is None and (len(first_names), len(second_names)) != (1, 1):
        raise TypeError("give two files or two pictures in memory; `load` reads a file")
    settings, rest = split(keywords, ChangeOptions)
    request = {
        **({} if images else {"before": first_names[0], "then": second_names[0]}),
        "gaze": None if gaze is None else points(gaze),
        "observers": [json.loads(loaded(observer).stored) for observer in observers or ()],
        **target_keywords(targets),
        **rest,
    }
    text, report = _native.check_change(settings, request, images)
    warn(report["warnings"])
    findings = json.loads(text)
    return findings[0] if observers is None else findings

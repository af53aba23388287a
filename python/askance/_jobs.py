"""From file to file, as the command line does it."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from . import _native
from ._files import Name, must_exist, warn
from ._gaze import Reading, reading_keywords
from ._renderer import points
from ._settings import Page, Settings, options, page_keywords

if TYPE_CHECKING:
    from typing_extensions import Unpack


class PageAndSettings(Page, Settings, total=False):
    pass


class ReadingAndSettings(Reading, Settings, total=False):
    pass


@dataclass(frozen=True, kw_only=True)
class Report:
    """What `render_file` or `replay` did."""

    written: list[Path]
    notes: list[str]
    """What was assumed, such as the geometry."""
    warnings: list[str]
    failures: list[str]
    """Of several inputs or trials, those that were given up. Each is also a warning."""


def render_file(
    source: Name | Sequence[Name],
    output: Name | None = None,
    gaze: ArrayLike | None = None,
    *,
    look_at: str | Sequence[str] | None = None,
    overlay: bool = False,
    progress: Callable[[float], object] | None = None,
    **settings: Unpack[PageAndSettings],
) -> Report:
    """`askance render`: a picture, a video, a page, a folder or a list of them, to files.

    `output` is a file for one input, else a folder. `look_at` is a CSS selector or several, which
    give the gaze on a page. `progress` gets the share that is done. `Settings` and `Page` list the
    other keywords.

    If the only input fails, it raises `ValueError`, or `OSError` for a file that cannot be opened
    or written. Ctrl-C stops it and leaves no partial file.

    >>> report = askance.render_file("examples/page.png", tmp_path / "seen.png", (500, 190))
    >>> [path.name for path in report.written], report.notes[0][:16]
    (['seen.png'], 'glance at 45 ppd')
    """
    inputs = [source] if isinstance(source, str | os.PathLike) else list(source)
    if len(inputs) == 1:
        must_exist(inputs[0])
    if look_at is not None and gaze is not None:
        raise ValueError("give gaze or look_at, not both")
    rest: dict[str, Any] = dict(settings)
    page = page_keywords({key: rest.pop(key) for key in Page.__annotations__ if key in rest})
    keywords = {
        "inputs": inputs,
        "output": output,
        "gazes": [] if gaze is None else points(gaze),
        "in_fractions": False,
        "overlay": overlay,
        "page": {**page, "look_at": [look_at] if isinstance(look_at, str) else list(look_at or ())},
    }
    report = Report(**_native.render_files(options(rest), keywords, progress))
    warn(report.warnings + report.failures)
    return report


def replay(
    stimulus: Name,
    recording: Name,
    output: Name | None = None,
    *,
    stills: Name | None = None,
    cumulative: Name | None = None,
    trial: int | None = None,
    all: bool = False,
    scanpath: bool = False,
    beside: bool = False,
    fps: float | None = None,
    offset: float | None = None,
    progress: Callable[[float], object] | None = None,
    **settings: Unpack[ReadingAndSettings],
) -> Report:
    """`askance replay`: a picture or a video through a recorded gaze, to a video or to stills.

    The keywords are that command's options, so `trial` counts from 1 and `offset` is in
    milliseconds; `Settings` and `Reading` list the rest. Errors, `progress` and Ctrl-C are as in
    `render_file`.

    >>> seen = tmp_path / "ever-seen.png"
    >>> askance.replay("examples/page.png", "examples/gaze.csv", cumulative=seen).written == [seen]
    True
    """
    os.stat(stimulus)
    os.stat(recording)
    rest: dict[str, Any] = dict(settings)
    reading = {key: rest.pop(key) for key in Reading.__annotations__ if key in rest}
    keywords = {
        "stimulus": stimulus,
        "recording": recording,
        "output": output,
        "stills": stills,
        "cumulative": cumulative,
        "trial": trial,
        "all": all,
        "scanpath": scanpath,
        "beside": beside,
        "fps": fps,
        "reading": reading_keywords(reading),
        "offset": offset,
    }
    report = Report(**_native.replay(options(rest), keywords, progress))
    warn(report.warnings + report.failures)
    return report

"""The keywords that every way of rendering takes."""

import multiprocessing
import os
import sys
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypedDict, cast

from . import _native
from ._observer import Observer, loaded

_IMPORTED_BY = os.getpid()

# Without it, the Wayland library that graphics drivers load prints a line that begins "error:".
if sys.platform == "linux":
    os.environ.setdefault("XDG_RUNTIME_DIR", f"/run/user/{os.getuid()}")

Mode = Literal["glance", "texture", "contrast", "bands", "mip", "sectors", "displace"]
Curve = Literal["physical", "simple", "display"]
Display = Literal["phone", "tablet", "laptop", "desktop"]
Step = tuple[str, str | float] | tuple[str, str, str]


class Screen(NamedTuple):
    """A flat screen that shows the picture pixel for pixel, with the eye opposite its centre.

    >>> renderer = askance.Renderer(screen=askance.Screen(68.6, (2560, 1440), 60))
    """

    diagonal_cm: float
    resolution: tuple[int, int]
    distance_cm: float


class Settings(TypedDict, total=False):
    """The keywords of `render`, `Renderer` and `Foveate`. All may be left out."""

    mode: Mode
    """How the periphery is modelled. Default "glance"."""
    ppd: float
    """The picture's pixels per degree, 2 to 1000. Default 45 times the scale."""
    scale: float
    """Device pixels per CSS pixel, 2 for most laptops' screenshots. Default the file's, else 1."""
    screen: Screen
    """True angles, in place of `ppd`."""
    display: Display
    """A usual screen at its usual distance, as `--device`. The three above override it."""
    observer: Observer | None
    """Whose eyes, as `--observer`: "age-70+deuteranopia", a measured field's table, an array with a
    row of x, y and loss for each point, or a list of those to combine. Default typical."""
    seed: int
    """Chooses the noise of "glance", "displace" and "texture". Default 0."""
    fovea: float
    """Within this many degrees the output is the input. Default 0.5."""
    cmf_a: float
    """The constant of cortical magnification, in degrees. Default 2.78."""
    curve: Curve
    """For "mip". Default "physical"."""
    grid: Literal["cortical", "rect", "polar"]
    """For "sectors". Default "cortical"."""
    sector_step: float
    """A sector's width as a share of eccentricity plus `cmf_a`. Default 0.05."""
    luminance: float
    """To which the eye is adapted, in cd/m². Default 100."""
    background: tuple[int, int, int]
    """Behind transparent pixels, 0 to 255. Default white."""
    backend: Literal["auto", "cpu", "gpu"]
    """Default "auto", which in a worker process is the CPU."""
    threads: int
    """For each call. Default every core, or one in a worker process."""


class Page(TypedDict, total=False):
    """The keywords of `load` and `render_file` for web pages. All may be left out."""

    viewport: tuple[int, int]
    """The browser window's width and height in CSS pixels. Default the display's, or (1440, 900)."""
    full_page: bool
    """Whether to capture the page's whole height."""
    dark: bool
    """Whether to ask the page for its dark colour scheme."""
    storage_state: str | os.PathLike[str]
    """A file of cookies and local storage, as the viewer or Playwright saves it."""
    steps: Sequence[Step]
    """Done in order, each with a CSS selector: `("click", S)`, `("hover", S)`, `("fill", S, TEXT)`,
    `("fill_env", S, VARIABLE)`, `("wait_for", S)`, `("hide", S)`, and `("scroll", S)` or
    `("scroll", PIXELS)`."""
    timeout: float
    """Seconds that a page may take to load, or to answer a step. Default 30."""


def _padded(number: int, step: object) -> tuple[object, ...]:
    """The message does not show the step, which may hold a password."""
    if not isinstance(step, tuple | list) or len(step) not in (2, 3):
        raise TypeError(f'step {number} must be a tuple such as ("click", "#accept")')
    return (*step, None)[:3]


def page_keywords(page: Mapping[str, Any]) -> dict[str, Any]:
    for name in page.keys() - Page.__annotations__.keys():
        raise TypeError(
            f"{name!r} is no keyword; for pages there are {', '.join(Page.__annotations__)}"
        )
    steps = [_padded(number, step) for number, step in enumerate(page.get("steps", ()), 1)]
    unset = dict.fromkeys(["viewport", "storage_state", "timeout"])
    return {**unset, "full_page": False, "dark": False, "look_at": [], **page, "steps": steps}


def in_worker() -> bool:
    return os.getpid() != _IMPORTED_BY or multiprocessing.parent_process() is not None


def settled(settings: Mapping[str, Any]) -> Settings:
    """Checks the settings, and reads an observer's table once for all their uses."""
    kept = dict(settings)
    if (observer := kept.pop("observer", None)) is not None:
        kept["observer"] = loaded(observer)
    options(kept)
    return cast(Settings, kept)


def options(settings: Mapping[str, Any]) -> _native.Options:
    """Checks the settings, and fills in the defaults of this process."""
    for name in settings.keys() - Settings.__annotations__.keys():
        raise TypeError(f"{name!r} is no setting; they are {', '.join(Settings.__annotations__)}")
    if settings.get("observer") is not None:
        settings = {**settings, "observer": loaded(settings["observer"]).stored}
    if in_worker():
        settings = {"threads": 1, **settings}
        if settings.get("backend", "auto") == "auto":
            settings = {**settings, "backend": "cpu"}
    try:
        return _native.Options(**settings)
    except (TypeError, OverflowError):
        # The native message may not say which.
        for name, value in settings.items():
            try:
                _native.Options(**{name: value})
            except TypeError as error:
                raise TypeError(f"{name} cannot be {value!r}: {error}") from None
            except OverflowError:
                raise ValueError(f"{name} is {value!r}, which is negative or too large") from None
        raise

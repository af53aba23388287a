"""Files and pages as arrays, and arrays as files."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Literal, cast, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._options import LoadOptions, Settings
from ._pictures import Picture, Pixels, take
from ._renderer import points_on
from ._settings import check_names, options
from ._values import Name

if TYPE_CHECKING:
    from PIL.Image import Image
    from torch import Tensor
    from typing_extensions import Unpack


def must_exist(source: Name) -> None:
    """Raises the `OSError` that opening a file would. An address is left to the browser."""
    if not _native.is_page(source) and not os.fspath(source).lower().startswith("file://"):
        os.stat(source)


def warn(remarks: Iterable[str]) -> None:
    """To be called from a public function, whose caller is named."""
    for remark in remarks:
        warnings.warn(remark, stacklevel=3)


@overload
def load(
    path: Name, *, with_scale: Literal[False] = False, **keywords: Unpack[LoadOptions]
) -> NDArray[Any]: ...
@overload
def load(
    path: Name, *, with_scale: Literal[True], **keywords: Unpack[LoadOptions]
) -> tuple[NDArray[Any], float]: ...
def load(path: Name, *, with_scale: bool = False, **keywords: Unpack[LoadOptions]) -> object:
    """Reads a picture as the command line does: upright, in sRGB, RGB or RGBA, uint8 or uint16.

    Of a video, it reads the frame at `time_ms`. A URL or an HTML file is captured in the user's
    browser, at `scale` or on a `display`; `Page` lists the other keywords for that. `with_scale`
    gives the array and its pixels per CSS pixel: `scale` if given, else what the file says, else the
    display's, else 1.

    Raises `OSError` if the file cannot be opened, `ValueError` if it is no picture or a step
    fails, and `MemoryError` if it does not fit.

    >>> askance.load("examples/page.png").shape
    (900, 1440, 3)
    >>> image, scale = askance.load("examples/page.png", with_scale=True)
    >>> seen = askance.render(image, scale=scale)
    """
    must_exist(path)
    check_names(keywords, LoadOptions)
    pixels, found, remarks = _native.load(options({}), {"input": path, **keywords})
    warn(remarks)
    return (pixels, found or 1.0) if with_scale else pixels


def as_whole(pixels: Pixels) -> Pixels:
    """Floats as 16 bits."""
    if pixels.dtype.kind != "f":
        return pixels
    if not (pixels.min(initial=0) >= 0 and pixels.max(initial=0) <= 1):
        raise ValueError("image holds floats outside 0 to 1, or NaN; scale or clip them")
    whole: Pixels = np.rint(pixels * 65535).astype(np.uint16)
    return whole


def overlay(image: Picture, gaze: ArrayLike | None = None, **settings: Unpack[Settings]) -> Picture:
    """`image` with a cross on each gaze, and rings of eccentricity if there is only one.

    Give it the `gaze` and the settings that it was rendered with.

    >>> grey = np.full((200, 300), 128, np.uint8)
    >>> int(askance.overlay(grey, (150.5, 100.5), ppd=20)[100, 150])
    255
    """
    pixels, restore = take(image)
    whole, channels = as_whole(pixels), pixels.shape[2]
    drawn = _native.overlay(options(settings), whole, points_on(pixels, gaze))[..., :channels]
    if whole is not pixels:
        drawn = np.where(drawn == whole, pixels, drawn / np.float32(65535))
    return cast(Picture, restore(np.ascontiguousarray(drawn)))


def save(
    path: Name,
    image: NDArray[Any] | Image | Tensor,
    gaze: ArrayLike | None = None,
    *,
    overlay: bool = False,
    **settings: Unpack[Settings],
) -> None:
    """Writes a rendered picture, whole or not at all, in the format that its name asks for.

    A PNG records the `gaze` and the settings given here, as the command line's do, so give those
    that it was rendered with. `overlay` draws the gaze first. Floats are written as 16 bits.

    >>> seen = askance.render(askance.load("examples/page.png"), (500, 190), scale=2)
    >>> askance.save(tmp_path / "seen.png", seen, (500, 190), scale=2)
    >>> askance.load(tmp_path / "seen.png", with_scale=True)[1]
    2.0
    """
    chosen, pixels = options(settings), as_whole(take(image)[0])
    gazes = points_on(pixels, gaze)
    drawn = _native.overlay(chosen, pixels, gazes) if overlay else pixels
    _native.save(chosen, path, drawn, gazes, overlay)

"""Reading a picture file."""

import os
import warnings
from typing import Any

from numpy.typing import NDArray

from . import _native


def load(path: str | os.PathLike[str]) -> NDArray[Any]:
    """Reads a picture as the command line does: upright, in sRGB, RGB or RGBA, uint8 or uint16.

    Raises `OSError` if the file cannot be opened, and `ValueError` if it is no picture.

    >>> askance.load("examples/page.png").shape
    (900, 1440, 3)
    """
    os.stat(path)
    pixels, warning = _native.load(path)
    if warning:
        warnings.warn(f"{path}: {warning}", stacklevel=2)
    return pixels

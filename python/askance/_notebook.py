"""Showing results in a notebook."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._pictures import take

if TYPE_CHECKING:
    from PIL.Image import Image
    from torch import Tensor

_GAP = 8


@dataclass(frozen=True)
class Shown:
    """What IPython draws as a picture."""

    width: int
    height: int
    png: bytes = field(repr=False)

    def _repr_png_(self) -> bytes:
        return self.png


def show(image: NDArray[Any] | Image | Tensor, *others: NDArray[Any] | Image | Tensor) -> Shown:
    """Pictures side by side over white, drawn when this ends a notebook's cell.

    >>> image = askance.load("examples/page.png")
    >>> askance.show(image, askance.render(image))
    Shown(width=2888, height=900)
    """
    panels = [take(each)[0] for each in (image, *others)]
    height = max(panel.shape[0] for panel in panels)
    width = sum(panel.shape[1] + _GAP for panel in panels) - _GAP
    sheet, left = np.full((height, width, 3), 255, np.uint8), 0
    for panel in panels:
        shares = panel / (1 if panel.dtype.kind == "f" else np.iinfo(panel.dtype).max)
        if shares.shape[2] == 4:
            shares = 1 - (1 - shares[..., :3]) * shares[..., 3:]
        sheet[: panel.shape[0], left : left + panel.shape[1]] = np.rint(255 * shares.clip(0, 1))
        left += panel.shape[1] + _GAP
    return Shown(width, height, _native.png(sheet))

"""From arrays, PIL images and tensors to what the engine takes, and back to the same kind.

PIL and torch are optional. They are imported only once the caller has shown one of their objects.
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from ._native import MAX_PIXELS

if TYPE_CHECKING:
    from PIL.Image import Image
    from torch import Tensor

Picture = TypeVar("Picture", bound="NDArray[Any] | Image | Tensor")
Pixels = NDArray[Any]
"""Contiguous, height by width by 1, 3 or 4 channels, of uint8, uint16 or float32."""
Restore = Callable[[Pixels], Any]
"""Can be pickled."""

_CHANNELS = (1, 3, 4)


def is_tensor(value: object) -> bool:
    return "torch" in sys.modules and isinstance(value, sys.modules["torch"].Tensor)


def take(image: Any) -> tuple[Pixels, Restore]:  # noqa: ANN401
    if isinstance(image, np.ndarray):
        return _take_array(image)
    if is_tensor(image):
        return _take_tensor(image)
    if "PIL.Image" in sys.modules and isinstance(image, sys.modules["PIL.Image"].Image):
        return _take_pil(image)
    raise TypeError(
        f"image is a {type(image).__name__}, but must be a NumPy array, a PIL image or a torch "
        "tensor; askance.load reads a file"
    )


def _take_array(array: NDArray[Any]) -> tuple[Pixels, Restore]:
    if array.ndim != 2 and (array.ndim != 3 or array.shape[2] not in _CHANNELS):
        hint = ""
        if array.ndim == 4:
            hint = "; Renderer.render_batch takes several"
        elif array.ndim == 3 and array.shape[0] in _CHANNELS:
            hint = "; move the channels last"
        raise ValueError(
            f"image has shape {array.shape}, but must be (height, width) or "
            f"(height, width, 1, 3 or 4){hint}"
        )
    if array.dtype.kind != "f" and array.dtype.name not in ("uint8", "uint16"):
        raise TypeError(
            f"image has dtype {array.dtype}, but must be uint8, uint16, or float from 0 to 1"
        )
    # Before any copy is made.
    if array.shape[0] * array.shape[1] > MAX_PIXELS:
        raise ValueError(
            f"image has shape {array.shape}, past the limit of {MAX_PIXELS // 10**6} megapixels"
        )
    working = "float32" if array.dtype.kind == "f" else array.dtype.name
    pixels = np.require(np.atleast_3d(array), working, ["C", "A", "E"])
    return pixels, partial(_to_array, array.shape, array.dtype)


def _to_array(shape: tuple[int, ...], dtype: np.dtype[Any], pixels: Pixels) -> NDArray[Any]:
    return pixels.reshape(shape).astype(dtype, copy=False)


def _take_tensor(tensor: Tensor) -> tuple[Pixels, Restore]:
    if tensor.device.type != "cpu":
        raise ValueError(f"image is on {tensor.device}, but must be on the CPU; call .cpu()")
    if tensor.requires_grad:
        raise ValueError("image requires grad, but askance is not differentiable; call .detach()")
    channels_first = tensor.ndim == 3 and tensor.shape[0] in _CHANNELS
    ordered = tensor.permute(1, 2, 0) if channels_first else tensor
    # NumPy has no bfloat16.
    pixels, restore = _take_array(
        (ordered.float() if tensor.is_floating_point() else ordered).numpy()
    )
    return pixels, partial(_to_tensor, restore, channels_first, tensor.dtype)


def _to_tensor(restore: Restore, channels_first: bool, dtype: Any, pixels: Pixels) -> Tensor:  # noqa: ANN401
    import torch

    tensor = torch.from_numpy(restore(pixels)).to(dtype)
    return tensor.permute(2, 0, 1).contiguous() if channels_first else tensor


def _take_pil(image: Image) -> tuple[Pixels, Restore]:
    """Palettes and other colour spaces come back as RGB or RGBA, and one bit as eight."""
    info: dict[str, Any] = {
        key: image.info[key] for key in ("dpi", "exif", "icc_profile") if key in image.info
    }
    if image.mode.startswith(("I", "F")):
        pixels, restore = _take_array(np.asarray(image))
        return pixels, partial(_to_pil, restore, None, info)
    mode = {"1": "L", "L": "L", "LA": "LA"}.get(image.mode, "RGB")
    if image.has_transparency_data:
        mode = {"L": "LA", "RGB": "RGBA"}.get(mode, mode)
    if image.mode in ("CMYK", "LAB"):
        info.pop("icc_profile", None)
    working = "RGBA" if mode == "LA" else mode
    pixels, restore = _take_array(
        np.asarray(image if image.mode == working else image.convert(working))
    )
    return pixels, partial(_to_pil, restore, mode, info)


def _to_pil(restore: Restore, mode: str | None, info: dict[str, Any], pixels: Pixels) -> Image:
    import PIL.Image

    image = PIL.Image.fromarray(restore(pixels))
    image = image.convert(mode) if mode == "LA" else image
    image.info.update(info.items())
    return image

"""Times odak's foveation and OpenCV's blur and pyramid blend on one picture, beside `askance bench`.

pip install odak opencv-python-headless pillow
python scripts/time_odak.py PICTURE [--device cuda]
"""

import argparse
import math
import statistics
import time
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
import torch
from numpy.typing import NDArray
from odak.learn.perception import MetamerMSELoss, RadiallyVaryingBlur
from PIL import Image

WIDTH, HEIGHT = 1920, 1080
# In any one unit: the width and distance that give 45 pixels per degree.
SCREEN_WIDTH, DISTANCE = 0.447, 0.6
PPD = 45
# The pyramid blend's last level, and the constant of cortical magnification in degrees.
LEVELS, CMF_A = 5, 2.78


def load(path: Path) -> NDArray[np.uint8]:
    """The picture repeated to fill the size, as `askance bench` does it."""
    tile = np.asarray(Image.open(path).convert("RGB"))
    repeats = (-(-HEIGHT // tile.shape[0]), -(-WIDTH // tile.shape[1]), 1)
    return np.ascontiguousarray(np.tile(tile, repeats)[:HEIGHT, :WIDTH])


def pyramid(picture: NDArray[np.uint8]) -> list[NDArray[np.uint8]]:
    levels = [picture]
    for _ in range(LEVELS):
        levels.append(cv2.pyrDown(levels[-1]))
    return levels


def blend(levels: list[NDArray[np.uint8]], gaze: list[float]) -> NDArray[np.uint8]:
    """From coarse to fine, each level mixed in where it resolves what the eye does (Geisler & Perry 1998).

    It works on the sRGB bytes as they are, with no colour decay, thresholds or crowding.
    """
    seen = levels[-1]
    for level in reversed(range(LEVELS)):
        height, width = levels[level].shape[:2]
        across = (np.arange(width, dtype=np.float32) / width - gaze[0]) * WIDTH
        down = (np.arange(height, dtype=np.float32) / height - gaze[1]) * HEIGHT
        degrees = np.sqrt(across**2 + down[:, None] ** 2) / PPD
        own = np.clip(level + 1 - np.log2(1 + degrees / CMF_A), 0, 1)
        seen = cv2.blendLinear(
            levels[level], cv2.pyrUp(seen, dstsize=(width, height)), own, 1 - own
        )
    return seen


def median_ms(frame: Callable[[list[float]], object], frames: int) -> float:
    """With the gaze moving every frame, after one frame to warm up."""
    times = []
    for index in range(frames + 1):
        start = time.perf_counter()
        seen = frame([0.5 + 0.35 * math.sin(0.7 * index), 0.5 + 0.35 * math.sin(1.1 * index)])
        if isinstance(seen, torch.Tensor) and seen.is_cuda:
            torch.cuda.synchronize()
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times[1:])


def main() -> None:
    parser = argparse.ArgumentParser(description="Times askance's peers at 1080p.")
    parser.add_argument("picture", type=Path)
    parser.add_argument("--device", default="cpu", help="cpu or cuda, for odak")
    parser.add_argument("--frames", type=int, default=5)
    arguments = parser.parse_args()
    # odak makes its own tensors on the default device, so this is its faster set-up.
    torch.set_default_device(arguments.device)
    picture = load(arguments.picture)
    levels = pyramid(picture)
    image = torch.tensor(picture / np.float32(255)).permute(2, 0, 1)[None].contiguous()
    geometry = {"real_image_width": SCREEN_WIDTH, "real_viewing_distance": DISTANCE}
    blur = RadiallyVaryingBlur()
    metamer = MetamerMSELoss(device=torch.device(arguments.device), **geometry)
    methods: dict[str, Callable[[list[float]], object]] = {
        "OpenCV Gaussian blur in floats, sigma 2": lambda _: cv2.GaussianBlur(
            picture.astype(np.float32), (0, 0), 2
        ).astype(np.uint8),
        "OpenCV pyramid blend, new gaze": lambda gaze: blend(levels, gaze),
        "OpenCV pyramid blend, new picture and gaze": lambda gaze: blend(pyramid(picture), gaze),
        "RadiallyVaryingBlur": lambda gaze: blur.blur(image, centre=gaze, **geometry),
        "MetamerMSELoss.gen_metamer": lambda gaze: metamer.gen_metamer(image, gaze),
    }
    with torch.no_grad():
        for name, frame in methods.items():
            print(f"{name}: {median_ms(frame, arguments.frames):.1f} ms", flush=True)


if __name__ == "__main__":
    main()

"""Times odak's foveation on one picture, for comparison with `askance bench`.

pip install odak pillow
python scripts/time_odak.py PICTURE [--device cuda]
"""

import argparse
import math
import statistics
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from odak.learn.perception import MetamerMSELoss, RadiallyVaryingBlur
from PIL import Image

WIDTH, HEIGHT = 1920, 1080
# In any one unit: the width and distance that give 45 pixels per degree.
SCREEN_WIDTH, DISTANCE = 0.447, 0.6


def load(path: Path) -> torch.Tensor:
    """The picture repeated to fill the size, as `askance bench` does it."""
    tile = np.asarray(Image.open(path).convert("RGB"), dtype=np.float32) / 255
    repeats = (-(-HEIGHT // tile.shape[0]), -(-WIDTH // tile.shape[1]), 1)
    return torch.tensor(np.tile(tile, repeats)[:HEIGHT, :WIDTH]).permute(2, 0, 1)[None].contiguous()


def median_ms(frame: Callable[[list[float]], torch.Tensor], frames: int) -> float:
    """With the gaze moving every frame, after one frame to warm up."""
    times = []
    for index in range(frames + 1):
        start = time.perf_counter()
        seen = frame([0.5 + 0.35 * math.sin(0.7 * index), 0.5 + 0.35 * math.sin(1.1 * index)])
        if seen.is_cuda:
            torch.cuda.synchronize()
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times[1:])


def main() -> None:
    parser = argparse.ArgumentParser(description="Times odak's foveation at 1080p.")
    parser.add_argument("picture", type=Path)
    parser.add_argument("--device", default="cpu", help="cpu or cuda")
    parser.add_argument("--frames", type=int, default=5)
    arguments = parser.parse_args()
    # odak makes its own tensors on the default device, so this is its faster set-up.
    torch.set_default_device(arguments.device)
    image = load(arguments.picture)
    geometry = {"real_image_width": SCREEN_WIDTH, "real_viewing_distance": DISTANCE}
    blur = RadiallyVaryingBlur()
    metamer = MetamerMSELoss(device=torch.device(arguments.device), **geometry)
    methods: dict[str, Callable[[list[float]], torch.Tensor]] = {
        "RadiallyVaryingBlur": lambda gaze: blur.blur(image, centre=gaze, **geometry),
        "MetamerMSELoss.gen_metamer": lambda gaze: metamer.gen_metamer(image, gaze),
    }
    with torch.no_grad():
        for name, frame in methods.items():
            print(f"{name}: {median_ms(frame, arguments.frames):.1f} ms", flush=True)


if __name__ == "__main__":
    main()

"""Times the Python package on a photograph, and prints the tables of docs/speed.md."""

import argparse
import itertools
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
import PIL.Image
from numpy.typing import NDArray

import askance
from askance import _native

ROUNDS = 15
MODES: list[Any] = ["bands", "glance"]


def seconds(call: Callable[..., object], *arguments: object, **keywords: object) -> float:
    start = time.perf_counter()
    call(*arguments, **keywords)
    return time.perf_counter() - start


def with_mirrored(image: NDArray[np.uint8]) -> list[NDArray[np.uint8]]:
    """Two pictures to take turns, since an engine spends nothing on the one that it has already."""
    return [image, np.ascontiguousarray(image[:, ::-1])]


def overhead(image: NDArray[np.uint8], mode: Any) -> str:  # noqa: ANN401
    """The two take turns, on the same gazes, so that a busy machine slows both."""
    rust, python, images = [], [], with_mirrored(image)
    for gazes in np.random.default_rng(0).uniform(0, (1920, 1080), (ROUNDS, 4, 2)).tolist():
        rust += _native.time_in_rust(_native.Options(mode=mode, backend="cpu"), images, gazes)[1:]
        python += [
            seconds(askance.render, each, gaze, mode=mode, backend="cpu")
            for each, gaze in zip(itertools.cycle(images), gazes)
        ][1:]
    added = median(call / alone for call, alone in zip(python, rust, strict=True)) - 1
    return f"| `{mode}` | {1000 * median(rust):.1f} | {1000 * median(python):.1f} | {added:.1%} |"


def throughput(photograph: PIL.Image.Image, size: tuple[int, int], mode: Any, folder: Path) -> str:  # noqa: ANN401
    """From file to file, each picture also has a seed of its own, as in askance.dataset."""
    image = photograph.resize(size)
    image.save(folder / "in.jpg", quality=90)
    arrays, foveate = with_mirrored(np.asarray(image)), askance.Foveate(mode=mode, threads=1)
    in_memory = median(seconds(foveate, array) for array in arrays * 5 * ROUNDS)

    def one_file(seed: int) -> None:
        files, gaze = (
            (folder / "in.jpg", folder / "out.png"),
            np.random.default_rng(seed).random(2) * size,
        )
        askance.render_file(*files, gaze, mode=mode, backend="cpu", threads=1, seed=seed)

    on_disk = median(seconds(one_file, seed) for seed in range(10 * ROUNDS))
    gigabytes = (folder / "out.png").stat().st_size / 1000
    return (
        f"| {size[0]}x{size[1]} | `{mode}` | {1 / in_memory:.0f} | {1 / on_disk:.0f} "
        f"| {1e6 * on_disk / 3600:.1f} | {gigabytes:.0f} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photograph", type=Path)
    photograph = PIL.Image.open(parser.parse_args().photograph).convert("RGB")
    print(f"{askance.Renderer(backend='cpu').device}\n")
    print("| 1080p | Rust, ms | `askance.render`, ms | Added |\n|---|--:|--:|--:|")
    for mode in MODES:
        print(overhead(np.asarray(photograph.resize((1920, 1080))), mode))
    print(
        "\n| One core | Mode | Arrays a second | JPEG to PNG, a second | Core-hours a million | GB a million |"
    )
    print("|---|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for size in [(224, 224), (640, 480)]:
            for mode in MODES:
                print(throughput(photograph, size, mode, Path(folder)))


if __name__ == "__main__":
    main()

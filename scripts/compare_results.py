"""Checks that two folders hold the same results, to within rounding. For scripts/platforms."""

import math
import re
import subprocess
import sys
from pathlib import Path

NUMBER = re.compile(r"(-?\d+(?:\.\d+)?(?:e-?\d+)?)")
# Systems' mathematical libraries differ in their last bit.
LEVELS_APART = 1
NUMBERS_APART = 1e-3


def pixels(path: Path) -> bytes:
    command = ["ffmpeg", "-v", "error", "-i", str(path), "-f", "rawvideo", "-pix_fmt", "rgba", "-"]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout


def pictures_agree(first: Path, second: Path) -> bool:
    one, other = pixels(first), pixels(second)
    if one == other or len(one) != len(other):
        return one == other
    return all(abs(a - b) <= LEVELS_APART for a, b in zip(one, other, strict=True))


def texts_agree(first: Path, second: Path) -> bool:
    """Whatever separates the parts of paths. Words are at even places, and numbers at odd."""
    one, other = (
        NUMBER.split(re.sub(r"\\+", "/", path.read_text(encoding="utf-8")))
        for path in (first, second)
    )
    return one[::2] == other[::2] and all(
        math.isclose(float(a), float(b), rel_tol=NUMBERS_APART)
        for a, b in zip(one[1::2], other[1::2], strict=True)
    )


def main(first: Path, second: Path) -> None:
    names, others = (
        {path.relative_to(folder) for path in folder.rglob("*") if path.is_file()}
        for folder in (first, second)
    )
    differing = names ^ others
    for name in names & others:
        agree = pictures_agree if name.suffix == ".png" else texts_agree
        if not agree(first / name, second / name):
            differing.add(name)
    if differing:
        sys.exit(f"error: {first} and {second} differ in {sorted(map(str, differing))}")
    print(f"all {len(names)} files agree")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))

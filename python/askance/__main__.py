"""The `askance` command, which the package includes."""

import sys

from . import _native


def main() -> int:
    return _native.command([sys.executable, "-m", "askance"], ["askance", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())

"""Observers, from names, tables and arrays."""

import hashlib
import os
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _native

_Part: TypeAlias = str | os.PathLike[str] | NDArray[Any]
Observer: TypeAlias = _Part | Sequence[_Part]


@dataclass(frozen=True)
class Loaded:
    """An observer whose table has been read. It can be pickled."""

    stored: str
    name: str

    def __repr__(self) -> str:
        return repr(self.name)

    def fingerprint(self) -> str:
        """Its name, with what tells one measured field from another but gives nothing away."""
        digest = hashlib.sha256(self.stored.encode()).hexdigest()[:12]
        return f"{self.name} {digest}" if "measured-field" in self.name else self.name


def loaded(observer: object) -> Loaded:
    if isinstance(observer, Loaded):
        return observer
    parts = list(observer) if isinstance(observer, list | tuple) else [observer]
    names = [os.fspath(part) for part in parts if isinstance(part, str | os.PathLike)]
    arrays = [part for part in parts if isinstance(part, np.ndarray)]
    is_field = all(it.ndim == 2 and it.shape[1] == 3 and it.dtype.kind in "iuf" for it in arrays)
    if len(names) + len(arrays) < len(parts) or len(arrays) > 1 or not is_field:
        raise TypeError(
            'observer must be a name such as "age-70", a table\'s path, a NumPy array with a row '
            "of x, y and loss for each point, or a list of those to combine"
        )
    stored, name, remarks = _native.read_observer(names, arrays[0].tolist() if arrays else None)
    for remark in remarks:
        warnings.warn(remark, stacklevel=4)
    return Loaded(stored, name)

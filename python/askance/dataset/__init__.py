"""Foveates a folder or bucket of pictures into another, on Ray Data. Needs `askance[ray]`."""

try:
    from ._run import Report, foveate
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f"askance.dataset needs {error.name}; install askance with its extra, askance[ray]",
        name=error.name,
    ) from error

__all__ = ["Report", "foveate"]

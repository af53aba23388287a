"""A whole run: what is left to do, Ray Data doing it, and the manifest."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import pyarrow
import ray
import ray.data

from .. import _native
from .._observer import loaded
from .._renderer import points
from .._settings import Settings, settled
from . import _plan
from ._store import Store
from ._worker import Job, Worker

if TYPE_CHECKING:
    from typing_extensions import Unpack

_MANIFEST = "askance-manifest.json"
_MANIFEST_FORMAT = 1
_FORMATS = ("png", "jpg", "webp", "tif")
# Pictures in one task: a few seconds' work, which is what a lost worker costs.
_LARGEST_TASK = 256


@dataclass(kw_only=True)
class Report:
    """What a run did. The manifest holds the same."""

    rendered: int = 0
    skipped: int = 0
    """Already in the destination."""
    failed: dict[str, str] = field(default_factory=dict)
    """The cause, by the picture's name."""
    warnings: dict[str, str] = field(default_factory=dict)


def foveate(
    source: str | os.PathLike[str],
    destination: str | os.PathLike[str],
    *,
    gaze: Literal["centre", "random"] | tuple[float, float] = "centre",
    format: Literal["png", "jpg", "webp", "tif"] = "png",
    redo: bool = False,
    address: str | None = None,
    workers: int | None = None,
    gpus_per_worker: float = 1.0,
    **settings: Unpack[Settings],
) -> Report:
    """Renders every picture under `source` to the same place under `destination`.

    Each is a folder that every node can reach, or a URI such as `s3://bucket/prefix`. A picture's
    noise, and its gaze if "random", follow from `seed` and its name alone. What is already in the
    destination is skipped. Bad files stop nothing, and are listed in `askance-manifest.json` there.

    A destination begun with another version of the model is refused, since its pictures would not
    match. With `redo`, its outputs for the pictures under `source` are removed and made again.

    It runs on the cluster at `address`, else on the one already joined, else on this machine.
    There are `workers` actors, by default as many as fit. Each takes `threads` CPUs, by default
    one, and with `backend="gpu"` also `gpus_per_worker`.

    >>> report = askance.dataset.foveate("examples", tmp_path, gaze="random", ppd=30, workers=1)
    >>> report.rendered, sorted(file.name for file in tmp_path.iterdir())
    (1, ['askance-manifest.json', 'page.png'])
    """
    settings = settled({"threads": 1, **settings})
    # `auto` could choose differently on each node.
    settings["backend"] = "gpu" if settings.get("backend", "").lower() == "gpu" else "cpu"
    if format not in _FORMATS:
        raise ValueError(f"format is {format!r}, but must be one of {', '.join(_FORMATS)}")
    if (
        (workers is not None and workers < 1)
        or settings["threads"] < 1
        or not 0 <= gpus_per_worker <= 1
    ):
        raise ValueError("workers and threads must be at least 1, and gpus_per_worker from 0 to 1")
    job = Job(Store(source), Store(destination), _checked_gaze(gaze), settings)
    if job.source.overlaps(job.destination):
        raise ValueError(
            f"{job.destination.root} and the source lie one within the other; keep them apart"
        )
    names = _plan.pictures(job.source.names())
    if not names:
        raise FileNotFoundError(
            f"{job.source.root}: is missing or holds no pictures; check the name"
        )

    done = set(job.destination.names())
    heading, outputs = _heading(job, format), _plan.outputs(names, format)
    if _MANIFEST in done and (model := _earlier_model(job, heading)) != heading["model"]:
        if not redo:
            raise ValueError(
                f"{job.destination.path(_MANIFEST)}: what is there was made with version {model} of "
                f"the model, whose pictures differ from version {heading['model']}'s; give "
                "redo=True (--redo) to make them all again, or another destination"
            )
        # The manifest changes only afterwards, so a run that stops here is refused again.
        for stale in done & {output for output in outputs.values() if output}:
            job.destination.remove(stale)
            done.remove(stale)
    report, left = Report(), {}
    for name, output in outputs.items():
        if output is None or name.encode(errors="replace").decode() != name:
            report.failed[name] = "its name clashes with another's, or is not Unicode; rename it"
        elif output in done:
            report.skipped += 1
        else:
            left[name] = output

    gpus = gpus_per_worker if settings["backend"] == "gpu" else 0
    for row in _on_ray(job, left, heading, address, workers, gpus) if left else []:
        if row["error"]:
            report.failed[row["name"]] = row["error"]
        if row["warning"]:
            report.warnings[row["name"]] = row["warning"]
        report.rendered += not row["error"]
    report.failed, report.warnings = (
        dict(sorted(report.failed.items())),
        dict(sorted(report.warnings.items())),
    )
    job.destination.remove_unfinished()
    _write_manifest(job, {**heading, "finished": True, **asdict(report)})
    return report


def _checked_gaze(gaze: str | tuple[float, float]) -> str | list[float]:
    if isinstance(gaze, str):
        if gaze.lower() in ("centre", "center", "random"):
            return gaze.lower().replace("center", "centre")
    elif len(given := points(gaze)) == 1 and all(abs(value) <= 1e6 for value in given[0]):
        return given[0]
    raise ValueError(f"gaze is {gaze!r}, but must be 'centre', 'random' or (x, y) in pixels")


def _heading(job: Job, format: str) -> dict[str, Any]:
    """The manifest's account of the run."""
    recipe = {"gaze": job.gaze, "format": format, **job.settings}
    del recipe["threads"], recipe["backend"]
    if (observer := loaded(recipe.pop("observer", "typical"))).name != "typical":
        recipe["observer"] = observer.fingerprint()
    recipe = json.loads(json.dumps(recipe, default=lambda value: np.asarray(value).tolist()))
    return {
        "format": _MANIFEST_FORMAT,
        "version": _native.VERSION,
        "model": _native.MODEL_VERSION,
        "settings": recipe,
    }


def _earlier_model(job: Job, heading: dict[str, Any]) -> object:
    """The model version of the run that began the destination. Fails if it had other settings."""
    path = job.destination.path(_MANIFEST)
    try:
        manifest = json.loads(job.destination.read(_MANIFEST))
        earlier, is_later = manifest["settings"], manifest["format"] > _MANIFEST_FORMAT
    except (ValueError, KeyError, TypeError) as error:
        raise ValueError(f"{path}: is damaged ({error!r}); remove it to carry on") from None
    if is_later:
        raise ValueError(f"{path}: was written by a later askance; upgrade it")
    if earlier != heading["settings"]:
        raise ValueError(
            f"{path}: what is there was made with {earlier}, not {heading['settings']}; give the same, or another destination"
        )
    return manifest.get("model", 1)


def _write_manifest(job: Job, manifest: dict[str, Any]) -> None:
    job.destination.write(_MANIFEST, json.dumps(manifest, indent=2).encode())


def _on_ray(
    job: Job,
    left: dict[str, str],
    heading: dict[str, Any],
    address: str | None,
    workers: int | None,
    gpus: float,
) -> Iterator[dict[str, str]]:
    """Leaves Ray as it found it."""
    was_joined = ray.is_initialized()
    if was_joined and address:
        raise ValueError("this process has already joined a Ray cluster; leave out address")
    if not was_joined:
        os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
        ray.init(address=address or "local", include_dashboard=False)
    try:
        threads, resources = job.settings["threads"], ray.cluster_resources()
        fitting = int(
            min(
                resources.get("CPU", 0) / threads,
                resources.get("GPU", 0) / gpus if gpus else np.inf,
            )
        )
        if not (workers or fitting):
            raise RuntimeError(
                f"the cluster has no room for a worker with {threads} CPUs and {gpus} GPUs; "
                "add a node, or give workers if it scales itself"
            )
        _write_manifest(job, {**heading, "finished": False})
        workers = min(workers or fitting, len(left))
        size = max(1, min(_LARGEST_TASK, len(left) // (4 * workers)))
        table = pyarrow.table({"name": list(left), "output": list(left.values())})
        # Blocks put by this process outlive any worker's node.
        blocks = [
            table.take(np.arange(start, min(start + size, len(left))))
            for start in range(0, len(left), size)
        ]
        results = ray.data.from_arrow(blocks).map_batches(
            Worker,
            fn_constructor_args=(job,),
            batch_size=size if gpus else None,
            compute=ray.data.ActorPoolStrategy(
                min_size=1, initial_size=min(workers, max(fitting, 1)), max_size=workers
            ),
            num_cpus=threads,
            num_gpus=gpus,
        )
        yield from results.iter_rows()
    finally:
        if not was_joined:
            ray.shutdown()

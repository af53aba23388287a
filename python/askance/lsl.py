"""Prints a Lab Streaming Layer gaze stream as lines. Needs `askance[lsl]`.

    python -m askance.lsl | askance view picture.png --gaze-from -

liblsl finds and reads streams over the network, as its `lsl_api.cfg` directs.
"""

from __future__ import annotations

import argparse
import errno
import json
import math
import os
import re
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import TYPE_CHECKING
from xml.etree import ElementTree

if TYPE_CHECKING:
    from pylsl import StreamInfo, StreamInlet

__all__: list[str] = []

_CONNECT_S = 10.0
# In silence, an empty line is printed this often, which is how a closed pipe is noticed.
_SILENCE_S = 0.5
# An age outside this means that the source does not stamp its samples by LSL's clock.
_LIKELY_AGES_MS = (-100.0, 60_000.0)
# As for Pupil Core's recordings.
_LEAST_CONFIDENCE = 0.6
# Trackers send one of these as both x and y for an eye that they have lost.
_LOST_CODES = (0, -1, -999, -9999, 9999, 32767, -32768)


class _Problem(Exception):
    """What is wrong, and what to do about it."""


@dataclass(frozen=True)
class _Channel:
    """As XDF's gaze meta-data describe one. Each is empty if the stream does not say."""

    label: str = ""
    type: str = ""
    eye: str = ""
    unit: str = ""
    coordinate_system: str = ""


@dataclass(frozen=True)
class _Layout:
    """Where a sample keeps its gaze, by the channels' indices."""

    # The x and y of each eye, or of both together.
    pairs: list[tuple[int, int]]
    # Pupil Core's positions are fractions, with y upwards.
    is_pupil: bool
    confidence: int | None

    def position(self, sample: Sequence[float]) -> tuple[float, float] | None:
        if self.confidence is not None and not sample[self.confidence] >= _LEAST_CONFIDENCE:
            return None
        eyes = [(sample[x], sample[y]) for x, y in self.pairs]
        eyes = [(x, y) for x, y in eyes if math.isfinite(x) and math.isfinite(y)]
        # A code for one eye would spoil the mean. With no other eye, the viewer judges it.
        eyes = [(x, y) for x, y in eyes if x != y or x not in _LOST_CODES] or eyes[:1]
        if not eyes:
            return None
        x, y = fmean(eye[0] for eye in eyes), fmean(eye[1] for eye in eyes)
        return x, 1 - y if self.is_pupil else y


def _say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def _channels(description: str, count: int) -> list[_Channel]:
    found = ElementTree.fromstring(description).findall("desc/channels/channel")
    fields = _Channel.__dataclass_fields__
    channels = [_Channel(*(it.findtext(field, "").strip() for field in fields)) for it in found]
    return (channels + [_Channel()] * count)[:count]


def _listed(channels: list[_Channel]) -> str:
    return ", ".join(f"{index + 1} {it.label!r}" for index, it in enumerate(channels))


def _named(channels: list[_Channel], name: str) -> int:
    labels = [channel.label.casefold() for channel in channels]
    if name and labels.count(name.casefold()) == 1:
        return labels.index(name.casefold())
    if name.isdecimal() and 1 <= int(name) <= len(channels):
        return int(name) - 1
    raise _Problem(f"no one channel is {name!r}; give --channels two of {_listed(channels)}")


def _usual_pairs(channels: list[_Channel]) -> list[tuple[int, int]]:
    """By their types, else by their labels. Both eyes' own pair wins over each eye's."""
    xs, ys = (
        [index for index, it in enumerate(channels) if it.type.casefold() == kind]
        for kind in ["screenx", "screeny"]
    )
    if xs and len(xs) == len(ys):
        pairs = list(zip(xs, ys, strict=True))
        eyes = [channels[x].eye.casefold() for x in xs]
        if sorted(eyes) == ["left", "right"] or len(pairs) == 1:
            return pairs
        if eyes.count("both") == 1:
            return [pairs[eyes.index("both")]]
    labels = [re.sub(r"[\W_]", "", channel.label.casefold()) for channel in channels]
    for names in ["normpos#", "gaze#", "#", "screen#", "left# right#", "leftgaze# rightgaze#"]:
        wanted = [(name.replace("#", "x"), name.replace("#", "y")) for name in names.split()]
        if all(labels.count(label) == 1 for pair in wanted for label in pair):
            return [(labels.index(x), labels.index(y)) for x, y in wanted]
    if len(channels) == 2 and not any(labels):
        return [(0, 1)]
    raise _Problem(
        "the stream does not say which channels are x and y; "
        f"give --channels two of {_listed(channels)}"
    )


def _layout(channels: list[_Channel], given: list[str] | None) -> _Layout:
    if given:
        pairs = [(_named(channels, given[0]), _named(channels, given[1]))]
    else:
        pairs = _usual_pairs(channels)
    labels = [channel.label for channel in channels]
    is_pupil = labels[pairs[0][1]] == "norm_pos_y"
    has_confidence = is_pupil and "confidence" in labels
    return _Layout(pairs, is_pupil, labels.index("confidence") if has_confidence else None)


def _announce(name: str, channels: list[_Channel], layout: _Layout) -> None:
    pairs = (",".join(channels[it].label or str(it + 1) for it in pair) for pair in layout.pairs)
    _say(f"following {name!r}: {' and '.join(pairs)}")
    x = channels[layout.pairs[0][0]]
    if layout.is_pupil:
        _say("its y is turned to count from the top")
    if layout.is_pupil or x.unit.casefold().startswith("normali"):
        _say("its positions are fractions; give askance view --fractions")
    if x.coordinate_system == "world":
        _say("warning: its positions may be in a scene camera's picture; map them to the screen")


def _choose(streams: list[StreamInfo], name: str | None) -> StreamInfo:
    def listed(some: list[StreamInfo]) -> str:
        return ", ".join(sorted(f"{it.name()!r} ({it.type()}, on {it.hostname()})" for it in some))

    gazes = [it for it in streams if it.type().casefold() == "gaze"]
    fitting = gazes if name is None else [it for it in streams if it.name() == name]
    # A tracker may give its gaze and its events one name.
    fitting = [it for it in fitting if it in gazes] or fitting
    if len(fitting) == 1:
        return fitting[0]
    if fitting:
        remedy = "choose one with --name" if name is None else "stop or rename all but one"
        raise _Problem(f"there are several streams: {listed(fitting)}; {remedy}")
    wanted = "of type Gaze" if name is None else f"named {name!r}"
    others = f", or give --name one of {listed(streams)}" if streams else ""
    raise _Problem(
        f"no stream {wanted} was found; start the tracker's, give a longer --wait{others}"
    )


def _clock_offset_s(inlet: StreamInlet, patience_s: float) -> float:
    """From the source's clock to ours. NaN while they have not been compared."""
    from pylsl.util import TimeoutError as NoAnswer

    try:
        return float(inlet.time_correction(patience_s))
    except NoAnswer:
        return math.nan


def _relay(inlet: StreamInlet, layout: _Layout, clock: Callable[[], float]) -> None:
    """Prints the newest sample each time that there are any, for ever."""
    # Only the first comparison takes time, and no sample should wait for it.
    _clock_offset_s(inlet, _CONNECT_S)
    has_doubted_clock = False
    while True:
        sample, stamp = inlet.pull_sample(timeout=_SILENCE_S)
        if sample is None:
            print(flush=True)
            continue
        while (newer := inlet.pull_sample(timeout=0.0))[0] is not None:
            sample, stamp = newer
        x, y = layout.position(sample) or (None, None)
        line = {"x": x, "y": y}
        age_ms = 1000 * (clock() - stamp - _clock_offset_s(inlet, 0.0))
        if _LIKELY_AGES_MS[0] <= age_ms <= _LIKELY_AGES_MS[1]:
            line["age_ms"] = round(max(age_ms, 0.0), 3)
        elif not has_doubted_clock:
            has_doubted_clock = True
            _say("warning: ages are left out while its time stamps do not fit LSL's clock")
        print(json.dumps(line), flush=True)


def _follow(name: str | None, given: list[str] | None, wait_s: float) -> None:
    try:
        import pylsl
        from pylsl.util import LostError
        from pylsl.util import TimeoutError as NoAnswer
    except ImportError as error:
        raise _Problem(f"{error}; install askance with its extra, askance[lsl]") from error
    except RuntimeError as error:
        raise _Problem(f"pylsl cannot load liblsl: {error}") from error

    stream = _choose(pylsl.resolve_streams(wait_s), name)
    if stream.channel_format() == pylsl.cf_string:
        raise _Problem(f"{stream.name()!r} holds text, not numbers; choose another with --name")
    inlet = pylsl.StreamInlet(stream, max_buflen=1, max_chunklen=1)
    try:
        channels = _channels(inlet.info(_CONNECT_S).as_xml(), stream.channel_count())
        layout = _layout(channels, given)
        _announce(stream.name(), channels, layout)
        _relay(inlet, layout, pylsl.local_clock)
    except LostError as error:
        raise _Problem(f"{stream.name()!r} has gone; start it and this again") from error
    except NoAnswer as error:
        remedy = f"let LSL through the firewall of {stream.hostname()}"
        raise _Problem(f"{stream.name()!r} does not answer; {remedy}") from error


def _two_names(text: str) -> list[str]:
    names = [name.strip() for name in text.split(",")]
    if len(names) != 2:
        raise argparse.ArgumentTypeError("expected two labels or numbers, such as 2,3")
    return names


def _main() -> int:
    parser = argparse.ArgumentParser(
        prog="python -m askance.lsl",
        description="Prints an LSL gaze stream as lines for askance view --gaze-from -",
    )
    parser.add_argument("--name", help="the stream (default: the only one of type Gaze)")
    parser.add_argument(
        "--channels",
        type=_two_names,
        metavar="X,Y",
        help="by label, or by number from 1 (default: as the stream describes them)",
    )
    parser.add_argument(
        "--wait", type=float, default=2.0, metavar="S", help="seconds to look for (default: 2)"
    )
    arguments = parser.parse_args()
    if not 0 < arguments.wait <= 3600:
        parser.error("--wait must be over 0 and at most 3600")
    try:
        _follow(arguments.name, arguments.channels, arguments.wait)
    except _Problem as problem:
        _say(f"error: {problem}")
        return 1
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        # Python would try the same output again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        # Windows calls a closed pipe an invalid argument.
        if error.errno not in (errno.EPIPE, errno.EINVAL):
            _say(f"error: cannot write to standard output: {error}")
            return 1
    return 0


if __name__ == "__main__":
    sys.exit(_main())

"""`python -m askance.lsl`, against real outlets. Discovery stays on loopback."""

import json
import math
import os
import signal
import subprocess
import sys
import threading
import uuid

import pylsl
import pytest

PATIENCE_S = 60

# The session keeps these streams apart from any others on the machine.
CONFIG = f"""
[ports]
IPv6 = disable
[multicast]
ResolveScope = machine
MachineAddresses = {{127.0.0.1}}
ListenAddress = 127.0.0.1
[lab]
KnownPeers = {{127.0.0.1}}
SessionID = {uuid.uuid4()}
[tuning]
MulticastMinRTT = 0.05
UnicastMinRTT = 0.05
TimeProbeCount = 4
TimeUpdateMinProbes = 1
TimeProbeInterval = 0.01
[log]
level = -3
"""


@pytest.fixture(scope="module", autouse=True)
def outlets_stay_on_loopback():
    pylsl.set_config_content(CONFIG)


@pytest.fixture
def bridge(tmp_path):
    (tmp_path / "lsl_api.cfg").write_text(CONFIG)
    started = []

    def bridge(*arguments, **environment):
        process = subprocess.Popen(
            [sys.executable, "-m", "askance.lsl", "--wait", "0.7", *arguments],
            env=os.environ | {"LSLAPICFG": str(tmp_path / "lsl_api.cfg")} | environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        started.append((process, threading.Timer(PATIENCE_S, process.kill)))
        started[-1][1].start()
        return process

    yield bridge
    for process, watchdog in started:
        watchdog.cancel()
        with process:
            process.kill()


def outlet(name, channels, kind="Gaze"):
    info = pylsl.StreamInfo(name, kind, len(channels), 2000, "double64", source_id="")
    described = info.desc().append_child("channels")
    for fields in channels:
        channel = described.append_child("channel")
        for key, value in fields.items():
            channel.append_child_value(key, value)
    return pylsl.StreamOutlet(info)


def next_line(process):
    for line in process.stdout:
        if line.strip():
            return json.loads(line)
    pytest.fail(process.stderr.read())


def relayed(source, process, sample, stamp=0.0):
    assert source.wait_for_consumers(PATIENCE_S)
    source.push_sample(sample, stamp)
    return next_line(process)


def position(line):
    return line["x"], line["y"]


def ending(process):
    said = process.stderr.read()
    assert "Traceback" not in said and "Exception" not in said
    return process.wait(), said


def test_each_eyes_channels_are_found_and_the_newest_sample_wins(bridge):
    eyes = [{"type": f"Screen{axis}", "eye": eye} for eye in ["left", "right"] for axis in "XY"]
    source = outlet("eyes", [{"type": "Diameter"}, *eyes])
    process = bridge()
    line = relayed(source, process, [3, 100, 200, 110, 220], pylsl.local_clock() - 5)
    assert position(line) == (105, 210)
    # It was stamped as five seconds old.
    assert line["age_ms"] > 4900
    for lost in [math.nan, 0, -32768]:
        assert position(relayed(source, process, [3, lost, lost, 110, 220])) == (110, 220)
    assert position(relayed(source, process, [math.nan] * 5)) == (None, None)
    assert relayed(source, process, [3, 1, 2, 1, 2], 1.8e9) == {"x": 1, "y": 2}

    source.push_chunk([[3, x, 7, x, 7] for x in range(1000, 2000)])
    seen = [next_line(process)["x"]]
    while seen[-1] != 1999:
        seen.append(next_line(process)["x"])
    assert seen == sorted(set(seen)) and len(seen) < 1000

    process.stdout.close()
    code, said = ending(process)
    assert code == 0 and "following 'eyes'" in said and "ages are left out" in said


def test_streams_and_channels_are_chosen(bridge, tmp_path):
    def labelled(labels):
        return [{"label": label} for label in labels.split()]

    pupil = outlet("pupil", labelled("confidence norm_pos_x norm_pos_y"))
    odd = outlet("odd", labelled("a b c"))
    (tmp_path / "pylsl.py").write_text("raise ImportError('No module named pylsl')")
    without_pylsl = os.pathsep.join([str(tmp_path), *sys.path])
    for arguments, environment, words in [
        ([], {}, "choose one with --name"),
        (["--name", "gone"], {}, "no stream named 'gone' was found"),
        (["--name", "odd"], {}, "give --channels two of 1 'a', 2 'b', 3 'c'"),
        ([], {"PYTHONPATH": without_pylsl}, "askance[lsl]"),
    ]:
        code, said = ending(bridge(*arguments, **environment))
        assert code == 1 and words in said

    first, second = bridge("--name", "pupil"), bridge("--name", "odd", "--channels", "C,1")
    assert position(relayed(pupil, first, [0.9, 0.25, 0.125])) == (0.25, 0.875)
    assert position(relayed(pupil, first, [0.2, 0.25, 0.125])) == (None, None)
    first.send_signal(signal.SIGINT)
    code, said = ending(first)
    assert code == 130 and "--fractions" in said

    assert position(relayed(odd, second, [10, 20, 30])) == (30, 10)
    del odd
    code, said = ending(second)
    assert code == 1 and "'odd' has gone" in said

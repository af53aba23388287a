"""Today's code opens each stored file whole, or still writes every key of it with its meaning."""

import csv
import json
import math
import os
import shlex
import shutil
import subprocess
import sys
import time
from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import unquote

import numpy as np
import pytest
from PIL import Image

import askance

from .conftest import (
    COMMAND,
    LONG,
    MODEL,
    MODEL_SETTINGS,
    SAMPLES,
    SCREEN,
    assert_holds,
    json_lines,
    record,
)

FIRST, SECOND = SAMPLES / "8f3c3f8", SAMPLES / "e62b81c"


def read(path):
    """A file of JSON, of JSON's lines, or of CSV."""
    text = Path(path).read_text(encoding="utf-8")
    if Path(path).suffix == ".csv":
        return list(csv.DictReader(text.splitlines()))
    return json_lines(text) if Path(path).suffix == ".jsonl" else json.loads(text)


def types_by_path(value):
    """The JSON types under each path of keys. Null is no type, since most values may be null."""
    types = defaultdict(set)

    def visit(value, path):
        types[path] |= {float if type(value) is int else type(value)} - {type(None)}
        if isinstance(value, dict):
            for key, inner in value.items():
                visit(inner, f"{path}.{key}")
        elif isinstance(value, list):
            for inner in value:
                visit(inner, f"{path}[]")

    visit(value, "$")
    return types


def assert_keeps_keys(now, then):
    now, then = types_by_path(now), types_by_path(then)
    assert {path for path in then if not path.endswith("[]")} - now.keys() == set()
    assert [path for path in then if then[path] and not now[path] <= then[path]] == []


def only(value, keys):
    return {key: value[key] for key in keys.split()}


def test_pictures_open_and_their_records_keep_their_keys(run):
    for name, options in [("plain.png", ""), ("screen.png", f"{SCREEN} --scale 2 {MODEL}")]:
        then = record(FIRST / name)
        gazes = " ".join(f"--gaze {x},{y}" for x, y in then["gazes"])
        run(f"render in.png {options} {gazes} --mode {then['settings']['mode']} -o out.png")
        assert_keeps_keys(record("out.png"), then)
        assert_holds(record("out.png"), only(then, "format gazes settings"))
        assert np.array_equal(askance.load(FIRST / name), Image.open(FIRST / name))
    assert askance.load(FIRST / "screen.png", with_scale=True)[1] == 2


def test_the_json_of_gaze(run):
    assert_holds(json.loads(run("gaze recording.csv --json").stdout), read(FIRST / "gaze.json"))


def test_the_json_of_validate(run):
    ran = run("validate --quick --only reading --backend cpu --json -o report", code=None)
    now, then = json.loads(ran.stdout), read(FIRST / "validate.json")
    assert ran.returncode == (0 if now["passed"] else 1)
    assert_keeps_keys(now, then)
    assert now["format"] == then["format"]
    for check in now["checks"]:
        least, most = check["limits"]
        inside = [
            (least is None or least <= value) and (most is None or value <= most)
            for value in check["values"]
        ]
        assert check["met"] == all(inside), check
    assert {path.suffix for path in Path("report").iterdir()} >= {".html", ".json", ".md"}


def test_the_json_of_bench(run):
    now = json.loads(run("bench in.png --mode mip --seconds 0 --backend cpu --json").stdout)
    then = read(FIRST / "bench.json")
    assert_keeps_keys(now, then)
    assert now["format"] == then["format"]
    assert_holds(now["devices"][0]["rows"][0], only(then["devices"][0]["rows"][0], "size mode"))


@pytest.mark.ray
def test_a_data_set_is_known_by_its_settings_and_model_and_is_redone():
    from askance.dataset import foveate

    shutil.copytree(FIRST / "dataset", ".", dirs_exist_ok=True)
    manifest, settings = "seen/askance-manifest.json", {"gaze": "random", "ppd": 10, "seed": 5}
    then, picture = read(manifest), record("seen/a.png")
    with pytest.raises(ValueError, match="was made with {"):
        foveate("source", "seen", **settings | {"ppd": 11}, redo=True)
    with pytest.raises(ValueError, match="version 1 of the model"):
        foveate("source", "seen", **settings)
    assert (read(manifest), record("seen/a.png")) == (then, picture)

    foveate("source", "seen", **settings, redo=True)
    assert_keeps_keys(read(manifest), then)
    assert_holds(read(manifest), {key: then[key] for key in then.keys() - {"version"}})
    wanted = {**only(picture, "gazes settings"), "model": askance.MODEL_VERSION}
    assert_holds(record("seen/a.png"), wanted)


def meaning(findings):
    """What a better model would leave as it is: the question, its geometry, and the clear verdicts."""

    def passes(score):
        return None if score is None else score >= 0.5

    def sighting(seen):
        verdicts = {"visible": passes(seen["visible"]), "readable": passes(seen["readable"])}
        return {**verdicts, **only(seen, "off_screen")}

    return {
        **only(findings, "format input size observer compared_with page targets_found passed"),
        "geometry": only(findings["geometry"], "ppd viewing scale display"),
        "loses": bool(findings["losses"]),
        "gazes": [only(gaze, "look_at assumed screen") for gaze in findings["gazes"]],
        "rules": [only(rule, "rule passed") for rule in findings["rules"]],
        "targets": [
            {**only(target, "name kind"), "from": list(map(sighting, target["from"]))}
            for target in findings["targets"]
        ],
    }


def test_the_json_of_check_on_a_picture(run):
    question = "--gaze 100,34 --gaze 410,38 --targets areas.csv"
    question += " --for typical --for central-scotoma:3 --require visible --require terms:readable"
    now = json_lines(run(f"check shop.png {question} --json", 3).stdout)
    then = read(SECOND / "check-picture.jsonl")
    assert_keeps_keys(now, then)
    assert_holds(meaning(now[0]), meaning(then[0]))
    assert_holds(meaning(now[1]), only(meaning(then[1]), "observer compared_with loses passed"))
    for target, stored in zip(now[0]["targets"], then[0]["targets"], strict=True):
        places = [only(seen, "gaze eccentricity_deg") for seen in stored["from"]]
        assert_holds(target, {"box": stored["box"], "from": places})
        assert 0 < target["reach_deg"]["readable"] < target["reach_deg"]["visible"] <= 90


def test_the_json_of_check_on_a_page(run, browser):
    question = "--viewport 480x160 --hover h1 --look-at h1 --target 'buy=#buy' --target '#foot'"
    [now] = json_lines(run(f"check http://shop.test/shop.html {question} --json").stdout)
    [then] = read(SECOND / "check-page.jsonl")
    assert_keeps_keys(now, then)
    assert_holds(meaning(now), meaning(then))
    assert now["targets"][0]["box"] == then["targets"][0]["box"]


@pytest.mark.parametrize("name", ["rows.csv", "rows.json", "rows.jsonl"])
def test_rows_are_known_as_askances_own_and_keep_their_values(run, name):
    shutil.copy(SECOND / name, ".")
    os.utime(name, (0, 0))
    run(f"check shop.png --recording study.csv --targets areas.csv -o {name}")
    now, then = read(name), read(SECOND / name)
    assert os.stat(name).st_mtime > 0
    assert_keeps_keys(now, then)
    for row in then:
        del row["model"], row["readable_share"]
    assert_holds(now, then)


def test_a_report_is_known_as_askances_own(run):
    shutil.copy(SECOND / "report.html", ".")
    run("check shop.png --gaze 100,34 --target renamed=356,16,108x44 -o report.html")
    assert "renamed" in Path("report.html").read_text(encoding="utf-8")


def test_a_login_gives_the_page_all_its_cookies_and_local_storage(run, browser, shop):
    os.mkdir("account")
    Path("account/index.html").write_text(
        "<p>Logged in</p><script>fetch('/stored/' + JSON.stringify(localStorage))</script>"
    )
    shutil.copy(SECOND / "login.json", ".")
    page = "http://shop.localhost/account/ --viewport 200x100 --mode mip"
    run(f"render {page} --storage-state login.json -o seen.png")
    login, requests = read("login.json"), dict(shop.requests)
    cookies = {f"{cookie['name']}={cookie['value']}" for cookie in login["cookies"]}
    assert set(requests["/account/"].split("; ")) == cookies
    [report] = [path for path in requests if path.startswith("/stored/")]
    items = {item["name"]: item["value"] for item in login["origins"][0]["localStorage"]}
    assert json.loads(unquote(report.removeprefix("/stored/"))) == items
    # The other cookie is for /account alone.
    assert requests[report] == "session=made-up-session"


def test_a_log_gives_its_gaze_its_losses_and_its_geometry(run):
    shutil.copy(SECOND / "log.csv", ".")
    frames = read("log.csv")
    # Before its one stall, the frames that held a sample for over 100 ms had no gaze either.
    shown = [
        frame
        for frame in frames
        if frame["state"] == "new" or (frame["state"] == "held" and float(frame["delay_ms"]) <= 100)
    ]
    [trial] = json.loads(run("gaze log.csv --json").stdout)["trials"]
    wanted = {"stimulus": "shop.png", "samples": len(frames), "valid_samples": len(shown)}
    assert_holds(trial, {**wanted, "fixations": [{"x": 100, "y": 33.33}, {"x": 410, "y": 37.33}]})
    rows = json_lines(run("check shop.png --recording log.csv --targets areas.csv --json").stdout)
    assert_holds(rows, [{"fixations": count, "ppd": 30} for count in (1, 1, 0)])


@contextmanager
def running(line, **options):
    with subprocess.Popen(line, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@pytest.mark.skipif(sys.platform != "linux", reason="needs Xvfb")
@pytest.mark.parametrize("is_tracked", [False, True])
def test_the_viewer_uses_its_stored_settings_and_logs_the_same_columns(
    folder, monkeypatch, is_tracked
):
    os.makedirs("config/askance")
    shutil.copy(FIRST / "settings.json", "config/askance")
    saved, deadline = Path("in-1.askance.png"), time.monotonic() + LONG
    server = shlex.split("Xvfb -displayfd 1 -nolisten tcp -noreset -screen 0 1400x860x24")
    keys = shlex.split("xdotool search --onlyvisible --name askance windowfocus key ctrl+s")
    options = f"--mode mip --backend cpu --scale 2 {MODEL} {SCREEN} --log log.csv"
    options += " --gaze-from -" * is_tracked
    with running(server, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as screen:
        monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
        monkeypatch.setenv("DISPLAY", f":{int(screen.stdout.readline())}")
        monkeypatch.setenv("WINIT_X11_SCALE_FACTOR", "1")
        monkeypatch.setenv("XDG_CONFIG_HOME", str(folder / "config"))
        with running(
            [COMMAND, "view", "in.png", *options.split()], stdin=subprocess.PIPE
        ) as viewer:
            while not saved.exists():
                assert viewer.poll() is None and time.monotonic() < deadline
                subprocess.run(keys, check=False, capture_output=True, timeout=LONG)
                time.sleep(0.3)

    settings = record(saved)["settings"]
    assert_holds(settings, {"mode": "mip", **MODEL_SETTINGS})
    screen, card = settings["viewing"]["screen"], read(FIRST / "settings.json")["calibration"]
    pixels_per_cm = math.hypot(*screen["resolution"]) / screen["diagonal_cm"]
    wanted = [card["points_per_cm"], card["distance_cm"]]
    # Only under a tracker is a picture saved in this screen's degrees, and not in its own.
    assert ([pixels_per_cm, screen["distance_cm"]] == pytest.approx(wanted)) == is_tracked

    now, then = read("log.csv")[0], read(SECOND / "log.csv")[0]
    assert list(now)[: len(then)] == list(then)
    assert_holds(now, {"time_ms": then["time_ms"], "stimulus": "in.png"})
    assert (now["state"] == "pointer") != is_tracked

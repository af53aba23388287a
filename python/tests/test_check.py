import csv
import json
import subprocess

import numpy as np
import PIL.Image
import pytest

import askance

TOTAL = (40, 92, 50, 24)


@pytest.fixture
def basket(tmp_path, monkeypatch):
    image = askance.load("examples/page.png")[200:420, 1000:]
    monkeypatch.chdir(tmp_path)
    PIL.Image.fromarray(image).save("basket.png")
    PIL.Image.fromarray(255 - (255 - image) // 40).save("pale.png")
    return image


def test_arrays_files_and_the_command_agree(basket, command):
    flags = "check basket.png --gaze 400,10 --target total=40,92,50x24 --require readable --json"
    ran = subprocess.run([command, *flags.split()], capture_output=True, check=False)
    asked = {"gaze": (400, 10), "targets": {"total": TOTAL}, "require": "readable"}
    found = askance.check("basket.png", output="report.html", **asked)
    assert (ran.returncode, found["passed"]) == (3, False) and found == json.loads(ran.stdout)
    assert askance.check(basket, **asked)["targets"] == found["targets"]
    assert askance.check(["basket.png", "pale.png"], **asked)[0] == found
    with open("report.html") as report:
        assert "Failed:" in report.read()
    odd_name = askance.check(basket[..., 0], targets={"a=b (it's": TOTAL})["targets"][0]
    assert (odd_name["name"], odd_name["box"]) == ("a=b (it's", list(TOTAL))


def test_what_cannot_be_judged_is_raised(basket):
    with pytest.raises(ValueError, match="outside the picture"):
        askance.check(basket, targets=(400, 0, 100, 10))
    with pytest.raises(TypeError, match="must be .x, y, width, height."):
        askance.check(basket, targets=[(1, 2, 3)])
    with pytest.raises(FileNotFoundError):
        askance.check(["basket.png", "missing.png"])


def test_someone_elses_page_is_replaced_only_by_force(basket, tmp_path):
    page = tmp_path / "mine.html"
    page.write_text("Mine")
    with pytest.raises(OSError, match="force"):
        askance.check(basket, targets=TOTAL, output=page)
    assert page.read_text() == "Mine"
    askance.check(basket, targets=TOTAL, output=page, force=True)
    assert "What can be seen and read" in page.read_text()


def rows(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


def test_the_shipped_attention_and_clutter_predict_people(shared):
    """On pictures that they were fitted on. scripts/fit_attention.py cross-validates."""
    folder, scores = shared / "human/attention", []
    fixations = rows(folder / "fixations.csv")
    for page in sorted({row["page"] for row in fixations})[::4]:
        density = askance.attention(askance.load(folder / page), ppd=50)
        points = [(float(row["y"]), float(row["x"])) for row in fixations if row["page"] == page]
        at = np.clip(points, 0, np.array(density.shape) - 1).astype(int)
        scores.append((density[tuple(at.T)].mean() - density.mean()) / density.std())
    assert np.mean(scores) >= 1.5

    folder = shared / "human/clutter"
    for category in ("advert", "chart"):
        rated = [row for row in rows(folder / "ratings.csv") if row["category"] == category][::2]
        ours = [askance.clutter(askance.load(folder / row["picture"]), ppd=45) for row in rated]
        assert np.corrcoef(ours, [float(row["complexity"]) for row in rated])[0, 1] >= 0.72


def test_maps_have_the_pictures_size_and_follow_the_gaze_and_the_geometry(basket):
    left, right = (askance.attention(basket / 255, (x, 100)) for x in (40, 400))
    assert left.shape == basket.shape[:2] and left.sum() == pytest.approx(1)
    assert left[:, :220].sum() > right[:, :220].sum() + 0.2
    assert askance.clutter_map(basket).mean() == pytest.approx(askance.clutter(basket), rel=0.05)
    assert askance.clutter(basket, ppd=90) != askance.clutter(basket, ppd=45)


def test_a_change_is_judged_alike_in_memory_and_in_files(tmp_path):
    before = np.full((200, 1200, 3), 255, np.uint8)
    after = before.copy()
    after[80:120, 1000:1150] = 30
    paths = [tmp_path / "before.png", tmp_path / "after.png"]
    for path, image in zip(paths, [before, after], strict=True):
        askance.save(path, image)
    keywords = {"observers": ["typical", "tunnel:10"], "require": "noticed", "ppd": 45}
    in_memory = askance.check_change(before, after, (50, 100), **keywords)
    in_files = askance.check_change(*paths, (50, 100), **keywords)
    assert [it["passed"] for it in in_memory] == [True, False]
    assert [it["changes"] for it in in_memory] == [it["changes"] for it in in_files]
    with pytest.raises(ValueError, match="one size"):
        askance.check_change(before, after[:100], (50, 100))
    with pytest.raises(TypeError, match="two files or two pictures"):
        askance.check_change(paths[0], after)

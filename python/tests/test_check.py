import asyncio
import base64
import csv
import io
import json
import subprocess

import mcp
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


def pictures(result):
    files = [base64.b64decode(part.data) for part in result.content if part.type == "image"]
    return [np.asarray(PIL.Image.open(io.BytesIO(file))) for file in files]


def test_an_assistant_renders_checks_and_compares_and_overwrites_nothing(basket, command, tmp_path):
    async def session():
        server = mcp.StdioServerParameters(command=str(command), args=["mcp"], cwd=tmp_path)
        async with mcp.Client(server) as client:
            tools = {tool.name: tool for tool in (await client.list_tools()).tools}
            assert list(tools) == ["render", "check", "compare"]
            assert {"input", "gazes", "targets"} <= tools["check"].input_schema["properties"].keys()

            view = {"input": "basket.png", "gazes": ["400,10"]}
            seen = await client.call_tool("render", view)
            assert np.array_equal(
                pictures(seen)[0], askance.render(basket, (400, 10), backend="cpu")
            )
            asked = {"gazes": ["400,10"], "targets": ["total=40,92,50x24"], "require": ["visible"]}
            checked = await client.call_tool("check", view | asked)
            assert checked.structured_content["passed"] and len(pictures(checked)) == 2
            assert json.loads(checked.content[0].text) == checked.structured_content
            both = await client.call_tool("compare", {"inputs": ["basket.png", "pale.png"]} | asked)
            assert both.structured_content["side_by_side"][0]["verdicts"][1] == "not visible"
            assert len(pictures(both)) == 2 and len(list(tmp_path.iterdir())) == 2

            (tmp_path / "link.png").symlink_to("nowhere.png")
            for tool, output in [("render", "seen.png"), ("check", "report.html")]:
                assert not (await client.call_tool(tool, view | {"output": output})).is_error
            before = {path: path.read_bytes() for path in tmp_path.iterdir() if path.exists()}
            for tool, more, saying in [
                ("render", {"output": "seen.png", "mode": "mip"}, "already exists"),
                ("render", {"output": "link.png"}, "already exists"),
                ("check", {"output": "report.html", "ppd": 20}, "already exists"),
                ("check", {"targets": ["0,0,999x9"]}, "outside the picture"),
                ("check", {"gaze": "1,1"}, "unknown field"),
                ("render", {"input": "missing.png"}, "missing.png"),
            ]:
                refused = await client.call_tool(tool, view | more)
                assert refused.is_error and saying in refused.content[0].text
            assert before == {
                path: path.read_bytes() for path in tmp_path.iterdir() if path.exists()
            }
            assert len(before) == 4

    asyncio.run(session())

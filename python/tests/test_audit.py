import json
import subprocess
import sys
from pathlib import Path

import pytest

import askance

ROOT = Path(__file__).parents[2]
PAGE = """<body style="font: 16px sans-serif"><p>Pick by midsummer</p>
<p id=pale style="color: #aaa">Delivery takes three days</p>
<p id=small style="font-size: 10px">Your subscription renews each month</p>"""
SMALL = {"viewport": (400, 200)}


@pytest.fixture(autouse=True)
def page(confined_browser):
    Path("a.html").write_text(PAGE)


def levels(audited):
    return [(it["selector"], it["rule"], it["level"]) for it in audited["findings"]]


def test_the_result_is_the_commands_and_has_the_keys_that_its_types_name(command):
    flags = "audit a.html --viewport 400x200 --for central-scotoma:3 --json"
    ran = subprocess.run([command, *flags.split()], capture_output=True, check=False)
    audited = askance.audit("a.html", observers=["central-scotoma:3"], **SMALL)
    assert audited == json.loads(ran.stdout) and not audited["passed"]
    assert audited.keys() == askance.Audited.__annotations__.keys()
    assert audited["findings"][0].keys() == askance.Problem.__annotations__.keys()
    assert audited["zoom"][0].keys() == askance.ZoomNeeded.__annotations__.keys()


def test_rules_steps_and_the_geometry_reach_the_job():
    [audited] = askance.audit([Path("a.html")], **SMALL)
    assert levels(audited) == [
        ("#pale", "text-contrast", "error"),
        ("#small", "text-size", "warning"),
    ]
    steps = [("hide", "#pale")]
    strict = askance.audit("a.html", rules="text-size=error", steps=steps, scale=2, **SMALL)
    assert levels(strict) == [("#small", "text-size", "error")] and strict["geometry"]["ppd"] == 90


def test_what_cannot_be_audited_is_raised():
    Path("blank.html").write_text("")
    with pytest.raises(ValueError, match="blank.html"):
        askance.audit(["a.html", "blank.html"], **SMALL)
    with pytest.raises(FileNotFoundError):
        askance.audit("missing.png")
    with pytest.raises(ValueError, match="names no rule"):
        askance.audit("a.html", rules=["contrast=off"])
    with pytest.raises(TypeError, match="'mode' is no keyword"):
        askance.audit("a.html", mode="mip")
    with pytest.raises(TypeError, match="must be a list"):
        askance.audit("a.html", observers="age-75")


def test_a_configuration_gives_a_list_and_a_baseline_passes_what_it_knows():
    Path("askance.toml").write_text('pages = ["a.html"]\nbaseline = "known.json"')
    askance.audit(config="askance.toml", update_baseline=True, **SMALL)
    [audited] = askance.audit(config="askance.toml", **SMALL)
    assert audited["passed"] and [it["selector"] for it in audited["known"]] == ["#pale", "#small"]


def test_the_package_has_the_command(command):
    arguments = ["audit", "a.html", "--viewport", "400x200"]
    ours, built = (
        subprocess.run([*program, *arguments], capture_output=True, check=False)
        for program in ([sys.executable, "-m", "askance"], [command])
    )
    assert (ours.returncode, ours.stdout) == (3, built.stdout)

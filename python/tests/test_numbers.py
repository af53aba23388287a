"""The model's numbers, and recordings."""

import csv
import json
import subprocess

import numpy as np
import pytest

import askance
from askance import model


def test_castle_csf_matches_the_reference(shared):
    rows = list(csv.DictReader((shared / "reference/castlecsf.csv").read_text().splitlines()))
    names = ["frequency_cpd", "eccentricity_deg", "area_deg2", "luminance_cd_m2", "sensitivity"]
    channels = list(dict.fromkeys(row["channel"] for row in rows))
    for theirs, ours in zip(channels, ["achromatic", "red-green", "yellow-violet"], strict=True):
        chosen = [
            row for row in rows if row["channel"] == theirs and row["visual_field_deg"] == "0"
        ]
        frequency, r, area, luminance, expected = (
            [float(row[name]) for row in chosen] for name in names
        )
        found = model.castle_csf(frequency, r, area=area, luminance=luminance, channel=ours)
        np.testing.assert_allclose(found, expected, rtol=0.01, atol=1e-3)


def test_sectors_equal_the_command_lines(command):
    options = [
        "inspect",
        "sectors",
        "--cmf-a",
        "1.5",
        "--max-eccentricity",
        "20",
        "--rings",
        "12",
        "--json",
    ]
    rings = json.loads(subprocess.check_output([command, *options]))
    radii, spokes = model.sectors(12, 20, cmf_a=1.5)
    assert [{"radius_deg": r, "spokes": n} for r, n in zip(radii, spokes, strict=True)] == rings


def test_curves_follow_their_keywords_and_keep_the_shape():
    assert model.mip_level([[3.0]], curve="simple", cmf_a=1).tolist() == [[2.0]]
    assert model.mip_level(3, ppd=105, cmf_a=1) == pytest.approx(3)
    assert model.mip_level(25, curve="display", ppd=10, size=(400, 300)) == pytest.approx(6)
    assert model.sector_width(9, cmf_a=1, sector_step=0.1) == pytest.approx(1)
    assert model.castle_csf([[1], [2]], [0, 5, 10]).shape == (2, 3)


@pytest.mark.parametrize(
    ("call", "saying"),
    [
        (lambda: model.mip_level(-1), "eccentricity"),
        (lambda: model.mip_level(1, curve="display"), "size"),
        (lambda: model.sectors(1, 10), "rings"),
        (lambda: model.castle_csf(np.nan), "frequency"),
        (lambda: model.castle_csf(1, channel="blue"), "one of"),
        (lambda: askance.read_gaze("examples/page.html"), "page.html: is no gaze table"),
    ],
)
def test_bad_values_are_named(call, saying):
    with pytest.raises(ValueError, match=saying):
        call()


def test_a_recording_on_the_screen_and_on_a_picture(tmp_path):
    path = tmp_path / "gaze.csv"
    path.write_text("t;x;y\n1000;0,25;0,5\n1100;;\n1200;0,5;0,5\n1300;0,75;0,5")

    def trial(**keywords):
        return askance.read_gaze(path, fractions=True, **keywords).trials[0]

    assert trial().in_fractions and trial().time_ms.tolist() == [0, 100, 200, 300]
    screen = {"resolution": (400, 200)}
    np.testing.assert_equal(trial(**screen).xy[:2], [[100, 100], [np.nan, np.nan]])
    assert trial(**screen).fixation_start_ms.tolist() == [0, 200, 300]
    assert trial(**screen, ppd=100).fixation_duration_ms.tolist() == [100, 200]
    for placement, first in [(None, [0, 50]), ("centre", [-50, 50])]:
        placed = trial(**screen, picture=(100, 100), placement=placement)
        assert placed.xy[0].tolist() == placed.fixation_xy[0].tolist() == first

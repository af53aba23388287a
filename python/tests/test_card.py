import os
import subprocess
import sys

import pytest

from askance.dataset._card import use_given_card

CARDS = "0, GPU-aa11-0, 00000000:18:00.0\n1, GPU-bb22-1, 00000000:3B:00.0\n"


@pytest.fixture
def two_cards(tmp_path, monkeypatch):
    program = tmp_path / "nvidia-smi"
    program.write_text(f"#!/bin/sh\nprintf '{CARDS}'\n")
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("ASKANCE_GPU", "")


@pytest.mark.parametrize(
    ("given", "address"),
    [
        ("0", "00000000:18:00.0"),
        ("1", "00000000:3B:00.0"),
        ("GPU-bb22", "00000000:3B:00.0"),
        ("", ""),
    ],
)
def test_a_worker_takes_the_card_that_ray_gave(two_cards, monkeypatch, given, address):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", given)
    use_given_card()
    assert os.environ["ASKANCE_GPU"] == address


def test_no_other_card_stands_in(two_cards, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "7")
    with pytest.raises(RuntimeError, match="card 7"):
        use_given_card()
    program = "import askance, numpy; askance.render(numpy.zeros((8, 8), 'uint8'), backend='gpu')"
    monkeypatch.setenv("ASKANCE_GPU", "ffff:ff:00.0")
    run = subprocess.run(
        [sys.executable, "-c", program], check=False, capture_output=True, text=True
    )
    assert run.returncode and "ASKANCE_GPU is ffff:ff:00.0" in run.stderr

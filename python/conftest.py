import os
import shutil
from pathlib import Path

import numpy as np
import pytest

import askance

ROOT = Path(__file__).parent.parent


@pytest.fixture(autouse=True)
def examples_run_at_the_root(doctest_namespace, monkeypatch, tmp_path):
    doctest_namespace.update(askance=askance, np=np, tmp_path=tmp_path)
    monkeypatch.chdir(ROOT)


@pytest.fixture
def image():
    return np.random.default_rng(0).integers(0, 256, (97, 161, 3), np.uint8)


@pytest.fixture
def command():
    """The command line, which `cargo test` has built."""
    return os.environ.get("ASKANCE_COMMAND", ROOT / "target/debug/askance")


@pytest.fixture
def confined_browser(tmp_path, monkeypatch, examples_run_at_the_root):
    """Works in an empty folder, and gives the path of a browser that is confined to loopback."""
    monkeypatch.chdir(tmp_path)
    Path("browser").mkdir()
    Path("browser/real").symlink_to(shutil.which(os.environ.get("ASKANCE_BROWSER", "chromium")))
    Path("browser/run").symlink_to(ROOT / "crates/browser/tests/pages/browser.sh")
    monkeypatch.setenv("ASKANCE_BROWSER", str(tmp_path / "browser/run"))
    return tmp_path / "browser/run"


@pytest.fixture
def shared():
    """Data from others, which is not ours to keep in the repository."""
    path = ROOT.parent / "shared"
    if not path.exists():
        assert "CI" not in os.environ, f"{path} is missing"
        pytest.skip(f"{path} is missing")
    return path

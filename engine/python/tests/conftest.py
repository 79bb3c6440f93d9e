"""The tests use the installed package, and compare it with the command that make built."""

import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[3]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """The current folder, with the files that the manual's examples name."""
    (tmp_path / "samples").symlink_to(ROOT / "samples")
    (tmp_path / "leaky_relu.run").symlink_to(ROOT / "build/samples/leaky_relu.run")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def root():
    return ROOT


@pytest.fixture
def native():
    return lambda *words: json.loads(subprocess.check_output([ROOT / "build/pipescope", *words, "--json"]))


def real_folder(variable, usual):
    path = Path(os.environ.get(variable, usual))
    if not path.exists():
        (pytest.fail if os.environ.get("PIPESCOPE_NO_SKIPS") else pytest.skip)(f"{path} is absent")
    return path


@pytest.fixture
def corpus():
    return real_folder("PIPESCOPE_CORPUS", Path.home() / ".cache/pipescope/corpus")


@pytest.fixture
def shared():
    return real_folder("PIPESCOPE_SHARED", ROOT.parent / "shared")


@pytest.fixture
def changed():
    """Writes the sample add-single.s with one change, and returns its name."""

    def write(old, new):
        text = Path("samples/add-single.s").read_text()
        assert old in text
        Path("changed.s").write_text(text.replace(old, new))
        return "changed.s"

    return write

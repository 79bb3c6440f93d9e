import re
import subprocess
import sys
from pathlib import Path

import pytest

MANUAL = (Path(__file__).resolve().parents[3] / "docs/python.md").read_text("utf-8")


@pytest.mark.parametrize(
    "code",
    re.findall(r"^```python\n(.*?)^```", MANUAL, re.DOTALL | re.MULTILINE),
    ids=lambda code: f"{len(code)}-characters",
)
def test_an_example_runs(code):
    names = {}
    exec(code, names)
    for name in re.findall(r"^def (test_\w+)", code, re.MULTILINE):
        names[name]()


def test_the_jobs_gate_passes_one_way_and_trips_the_other(root):
    gate = re.search(r"run: (pipescope diff.*)", MANUAL)[1]
    environment = {"PATH": str(Path(sys.executable).parent), "GITHUB_STEP_SUMMARY": "summary.md"}
    Path("add.launch.json").write_text('{"blocks": 8, "args": [{"buffer": "x"}, {"buffer": "y"}, {"buffer": "z"}]}')
    for status, order in enumerate([("single", "double"), ("double", "single")]):
        for side, sample in zip(("old.o", "new.o"), order):
            subprocess.check_call([root / "build/pipescope", "asm", f"samples/add-{sample}.s", "-o", side])
        assert subprocess.call(gate, shell=True, env=environment) == status
    assert "slower" in Path("summary.md").read_text()

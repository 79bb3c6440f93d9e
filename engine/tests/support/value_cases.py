"""Draws the inputs of the real launches' references, and judges what a run made of them.

    value_cases.py draw|judge REFERENCES FOLDER SEED

Both print JSON, by case: `draw` the arrays that it saved, and `judge` the wrong elements of each output.
"""

import json
import sys
from pathlib import Path

import numpy as np

action, references_folder, folder, seed = sys.argv[1:]
sys.dont_write_bytecode = True
sys.path.insert(0, references_folder)
import references  # noqa: E402


def path_of(case, use, name):
    return str(Path(folder) / f"{case}.{use}.{name}.npy")


def draw(name, case):
    def saved(use, arrays):
        for buffer, array in arrays.items():
            np.save(path_of(name, use, buffer), array)
        return {buffer: path_of(name, use, buffer) for buffer in arrays}

    return {
        "inputs": saved("input", case.inputs),
        "expected": saved("expected", case.outputs),
        "outputs": {buffer: path_of(name, "output", buffer) for buffer in case.outputs},
        "bfloat16": sorted(case.bfloat16),
        "rtol": case.rtol,
        "atol": case.atol,
    }


def judge(name, case):
    paths = {buffer: Path(path_of(name, "output", buffer)) for buffer in case.outputs}
    return {
        buffer: references.mismatches(case, buffer, np.load(path)) if path.exists() else None
        for buffer, path in paths.items()
    }


step = draw if action == "draw" else judge
cases = references.CASES.items()
print(json.dumps({name: step(name, make(np.random.default_rng(int(seed)))) for name, make in cases}))

"""Prints the seconds of a whole call on 64 MB tensors, and of those the seconds inside the engine's functions."""

import sys
import time

import numpy as np

import pipescope
from pipescope import _engine

package, runs = sys.argv[1], int(sys.argv[2])
inside = []


def timed(function):
    def call(*arguments):
        start = time.perf_counter()
        result = function(*arguments)
        inside.append(time.perf_counter() - start)
        return result

    return call


library = _engine._library()
for name in ("pipescope_add_encoded_file", "pipescope_add_array", "pipescope_request"):
    setattr(library, name, timed(getattr(library, name)))

x = np.random.default_rng(0).standard_normal((4096, 4096), np.float32)
expected = np.where(x > 0, x, x / 2)
times = []
for _ in range(runs):
    inside.clear()
    start = time.perf_counter()
    outputs = pipescope.run(package, inputs={"x": x}, attrs={"slope": 0.5}, progress=False)
    times.append((time.perf_counter() - start, sum(inside)))
    assert np.array_equal(outputs["y"], expected)
    del outputs
print(*sorted(times, key=lambda pair: pair[0] / pair[1])[runs // 2])

"""NumPy's side of values.mjs: values.py sigmoid|matmul SIZE FOLDER RUNS.

Saves the inputs and the result in FOLDER, and prints the least seconds that computing it took.
"""

import os
import sys
import timeit

for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ[variable] = "1"

import numpy as np  # noqa: E402

name, size, folder, runs = sys.argv[1:]
random = np.random.default_rng(1)
if name == "sigmoid":
    x = random.uniform(-8, 8, int(size)).astype(np.float32)
    saved = {"x": x}

    def work():
        return 1 / (1 + np.exp(-x))
else:
    saved = {key: random.uniform(-1, 1, (int(size), int(size))).astype(np.float16) for key in "ab"}
    a, b = (array.astype(np.float32) for array in saved.values())

    def work():
        return a @ b


for key, array in {**saved, "expected": work()}.items():
    np.save(f"{folder}/{key}.npy", array)
print(min(timeit.repeat(work, number=1, repeat=int(runs))))

import json
import os
import pickle
import shutil
import signal
import subprocess
import threading
from pathlib import Path

import numpy as np
import pytest

import pipescope

SINGLE, DOUBLE = "samples/add-single.s", "samples/add-double.s"
SHAPED = {"inputs": {"x": "float16:8x2048"}}


def test_the_package_is_installed_outside_the_checkout(root):
    assert root not in Path(pipescope.__file__).parents
    assert pipescope.__version__ == json.loads((root / "package.json").read_text())["version"]


@pytest.mark.parametrize("path", [SINGLE, "samples/mixed.s", "samples/task-graph"])
def test_a_report_is_the_commands(native, path):
    report = pipescope.analyze(Path(path))
    assert report == native("analyze", path)
    assert pickle.loads(pickle.dumps(report)) == report


def test_keywords_are_the_commands_options(native):
    report = pipescope.analyze("leaky_relu.run", **SHAPED, attrs={"slope": np.float32(0.5)}, chip="910B4", blocks=2)
    options = ["--input", "x=float16:8x2048", "--attr", "slope=0.5", "--chip", "910B4", "--blocks", "2"]
    assert report == native("analyze", "leaky_relu.run", *options)
    warm = pipescope.analyze(SINGLE, blocks=2, setup={"edits": {"l2": "warm"}})
    assert warm == native("analyze", SINGLE, "--blocks", "2", "--l2", "warm")


def test_sweep_and_tune_are_the_commands(native):
    given = ["leaky_relu.run", "--input", "x=float16:8x2048", "--vary"]
    swept = native("sweep", *given, "x.1=64,128", "--vary", "slope=0.5")
    assert pipescope.sweep("leaky_relu.run", **SHAPED, vary={"x.1": range(64, 129, 64), "slope": [0.5]}) == swept
    assert pipescope.tune("leaky_relu.run", **SHAPED, vary="blocks=1..4") == native("tune", *given, "blocks=1..4")


def test_diff_gives_a_bare_kernel_the_others_launch(root, native):
    subprocess.check_call([root / "build/pipescope", "asm", DOUBLE, "-o", "bare.o"])
    for old, new in [(SINGLE, "bare.o"), ("bare.o", SINGLE), ("bare.o", "bare.o")]:
        assert pipescope.diff(old, new) == native("diff", old, new)
    assert pipescope.diff(SINGLE, "bare.o").new["run"]["blocks"] == 8


def test_a_real_kernel_is_analysed(corpus, shared):
    kernel = corpus / "CenZhihan_LLM4AscendC/AddCustom_6b4edd934cf3a660c0cd2e16b3659524.42d498.o"
    run = pipescope.analyze(kernel, launch=shared / "cases/llm4-add.launch.json")["run"]
    assert (run["outcome"], run["gm_write_bytes"]) == ("ends", 16384)


def test_failures_have_the_engines_message():
    Path("launch.json").write_text('{"version": 1, "args": [],\n"blocks": 2,}')
    with pytest.raises(pipescope.Error, match=r"launch\.json: line 2.*comma") as caught:
        pipescope.analyze(SINGLE, launch="launch.json")
    assert (caught.value.kind, caught.value.line) == ("input", 2)
    with pytest.raises(pipescope.Error, match="Ascend1"):
        pipescope.analyze(SINGLE, chip="Ascend1")
    with pytest.raises(FileNotFoundError, match=r"absent\.o"):
        pipescope.analyze("absent.o")
    with pytest.raises(TypeError, match="no option 'input'; there are launch, inputs"):
        pipescope.analyze(SINGLE, input={})


def test_a_folder_leaves_out_tensors_and_tells_of_damage():
    os.mkdir("out")
    with pytest.raises(pipescope.Error, match="out holds no file"):
        pipescope.analyze("out")
    shutil.copy(SINGLE, "out")
    np.save("out/x.npy", np.zeros(5 << 20, np.uint8))
    pipescope.analyze("out").assert_sound()
    Path("out/cut.o").write_bytes(b"\x7fELF\2\1\1")
    with pytest.raises(AssertionError, match=r"Not checked: .*cut\.o"):
        pipescope.analyze("out").assert_sound()


def test_ctrl_c_cancels_the_engine_and_the_session_goes_on():
    stages = []

    def interrupt(progress):
        stages.append(progress.stage)
        os.kill(os.getpid(), signal.SIGINT)

    # Were the GIL held, no progress would be heard. Left alone, this takes minutes.
    session = pipescope.Session(interrupt)
    session.add_file("long.s", ".blocks 1\n.kernel long, vector\nfor i in 0..2000000000\nNOP\nendfor\nEND\n")
    setup = {"folding": "off", "instruction_limit": 4_000_000_000}
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        session.request("analyze", setup=setup)
    signal.signal(signal.SIGINT, previous)
    for thread in threading.enumerate():
        if thread.name == "pipescope":
            thread.join(30)
            assert not thread.is_alive()
    assert stages == ["Executing"]
    with pytest.raises(pipescope.Error, match="no analysis"):
        session.request("report")

import gc
import sys
import types

import ml_dtypes
import numpy as np
import pytest

import pipescope

X = np.random.default_rng(1).normal(size=(16, 256)).astype(np.float32)


def relu(x):
    return pipescope.run("leaky_relu.run", inputs={"x": x}, attrs={"slope": 0.5})


@pytest.mark.parametrize(
    "x", [X, X.astype(np.float16), X.T, X[::2, ::-1], X.astype(">f4"), np.broadcast_to(X[0], X.shape)]
)
def test_any_layout_gives_numpys_answer(x):
    outputs = relu(x)
    assert list(outputs) == ["y"]
    assert outputs["y"].dtype.name == x.dtype.name
    np.testing.assert_array_equal(outputs["y"], np.where(x > 0, x, x / 2))


def test_a_real_package_gives_numpys_answer(corpus):
    x, y = X.ravel(), X.ravel()[::-1]
    outputs = pipescope.run(corpus / "CenZhihan_LLM4AscendC/AddCustom.4becc8.run", inputs={"x": x, "y": y})
    np.testing.assert_array_equal(outputs["z"], x + y)


def test_a_large_output_is_lent_and_outlives_its_report():
    x = np.ones((256, 2048), np.float32)
    y = relu(x)["y"]
    gc.collect()
    relu(-x)
    assert not y.flags.owndata and y.base.base is not None
    np.testing.assert_array_equal(y, x)


def test_an_input_that_the_kernel_writes_stays_as_it_was(changed):
    x = np.ones(524288, np.float32)
    outputs = pipescope.run(changed("z + first", "x + first"), inputs={"x": x, "y": x})
    assert (outputs["x"] == 2).all() and (x == 1).all()
    with pytest.raises(KeyError, match="the kernel gives x"):
        outputs["z"]


def copied(changed, x):
    kernel = changed("z_block + offset, z_local", "z_block + offset, x_local")
    return pipescope.run(kernel, inputs={"x": x}, outputs={"z": "bfloat16:1048576"})


def test_bfloat16_goes_in_and_out(changed):
    x = np.resize(X, 1048576).astype(ml_dtypes.bfloat16)
    outputs = copied(changed, x)
    assert outputs.report["values"]["tensors"][0]["dtype"] == "bfloat16"
    assert outputs["z"].dtype == ml_dtypes.bfloat16
    assert outputs["z"].tobytes() == x.tobytes()


class Tensor:
    """As much of PyTorch's as is used, with its refusals: the real one is too large to install for a test."""

    def __init__(self, array, device="cpu", requires_grad=True):
        self.array, self.dtype, self.requires_grad = array, array.dtype, requires_grad
        self.device = types.SimpleNamespace(type=device)

    def detach(self):
        return Tensor(self.array, requires_grad=False)

    def view(self, dtype):
        return Tensor(self.array.view(dtype), requires_grad=self.requires_grad)

    def numpy(self):
        assert not self.requires_grad and self.dtype != ml_dtypes.bfloat16
        return self.array


def test_tensors_of_pytorch(monkeypatch, changed):
    torch = types.SimpleNamespace(Tensor=Tensor, bfloat16=ml_dtypes.bfloat16, int16=np.int16)
    monkeypatch.setitem(sys.modules, "torch", torch)
    np.testing.assert_array_equal(relu(Tensor(X))["y"], relu(X)["y"])
    outputs = copied(changed, Tensor(np.ones(1048576, ml_dtypes.bfloat16)))
    assert outputs.report["values"]["tensors"][0]["dtype"] == "bfloat16"
    assert (outputs["z"] == 1).all()
    with pytest.raises(TypeError, match=r"give its \.cpu"):
        relu(Tensor(X, "npu"))


@pytest.mark.parametrize("x", [np.array(["a"]), np.array([None]), [1.0, 2.0], "x.npy"])
def test_what_is_no_tensor_is_refused_by_name(x):
    with pytest.raises(TypeError, match=r"inputs\.x"):
        relu(x)


def test_an_input_that_is_forgotten_is_told_of():
    with pytest.warns(UserWarning, match="x is all zeros"):
        pipescope.run("leaky_relu.run")

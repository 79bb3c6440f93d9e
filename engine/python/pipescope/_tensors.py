"""NumPy arrays and PyTorch tensors to the engine's, and back. NumPy is imported late, to keep the command quick."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from numpy.typing import NDArray


def elements_of(name: str, tensor: Any) -> tuple[NDArray[Any], str]:
    """Little-endian and in C order, with the name of their type. They are copied only if they are not so already."""
    import numpy as np

    torch = sys.modules.get("torch")
    dtype = None
    if torch and isinstance(tensor, torch.Tensor):
        if tensor.device.type != "cpu":
            raise TypeError(f"{name} is on {tensor.device}; give its .cpu()")
        tensor = tensor.detach()
        if tensor.dtype == torch.bfloat16:
            tensor, dtype = tensor.view(torch.int16), "bfloat16"
        tensor = tensor.numpy()
    if not hasattr(tensor, "__array__"):
        raise TypeError(f"{name} must be a NumPy array or a PyTorch tensor, not a {type(tensor).__name__}")
    array = np.asarray(tensor)
    if array.dtype.hasobject or array.dtype.fields or array.dtype.kind in "SUmM":
        raise TypeError(f"{name} holds {array.dtype}, and not numbers")
    if array.dtype.name in ("int4", "uint4"):
        raise TypeError(f"{name} has one 4-bit element in each byte; pack two in each, and give it as int8")
    if array.dtype.byteorder == ">":
        array = array.astype(array.dtype.newbyteorder("<"))
    return np.require(array, requirements=["C", "A"]), dtype or array.dtype.name


def typed(raw: NDArray[Any], dtype: str, shape: list[int]) -> NDArray[Any]:
    """Elements for which there is no dtype, such as packed 4-bit ones, stay bytes."""
    import ml_dtypes
    import numpy as np

    try:
        elements = raw.view(np.dtype(getattr(ml_dtypes, dtype, dtype)))
    except TypeError:
        return raw
    return elements.reshape(shape) if elements.size == np.prod(shape) else raw

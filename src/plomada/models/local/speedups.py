"""Speeds up large batches without changing their numbers. Importing this module imports torch."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import torch
from transformers.cache_utils import DynamicLayer

_ROWS_WORTH_IT = 16


class _PreallocatedLayer(DynamicLayer):  # type: ignore[misc]
    """transformers copies the whole cache at every token. This one writes into room set aside."""

    keys: Any
    values: Any
    most: int
    room: tuple[Any, ...] = ()

    def update(self, keys: Any, values: Any, *_: Any, **__: Any) -> tuple[Any, Any]:
        start, end = self.keys.shape[2], self.keys.shape[2] + keys.shape[2]
        # The first time, and whenever rows have left the batch.
        if not self.room or self.keys.data_ptr() != self.room[0].data_ptr():
            held = (self.keys, self.values)
            self.room = tuple(each.new_empty(*each.shape[:2], self.most, each.shape[3]) for each in held)
            self.room[0][:, :, :start], self.room[1][:, :, :start] = held
        self.room[0][:, :, start:end], self.room[1][:, :, start:end] = keys, values
        self.keys, self.values = (each[:, :, :end] for each in self.room)
        return self.keys, self.values


def preallocate_cache(cache: Any, tokens: int) -> None:
    """Set aside room for so many more tokens. Layers with a sliding window keep their own ways."""
    for place, layer in enumerate(cache.layers):
        if type(layer) is DynamicLayer:
            roomy = cache.layers[place] = _PreallocatedLayer()
            roomy.__dict__.update(vars(layer), most=layer.keys.shape[2] + tokens)


class _ThroughOneDNN(torch.overrides.TorchFunctionMode):  # type: ignore[misc]
    def __torch_function__(self, call: Callable[..., Any], _: Any, args: Any = (), kwargs: Any = None) -> Any:
        if call is torch.nn.functional.linear and args[0].shape[:-1].numel() >= _ROWS_WORTH_IT:
            return call(args[0].contiguous().to_mkldnn(), *args[1:], **(kwargs or {})).to_dense()
        return call(*args, **(kwargs or {}))


def fast_matmul(model: Any) -> AbstractContextManager[Any]:
    """Multiply through oneDNN, in full precision. torch's default library is slow on AMD's processors."""
    suits = (
        (model.device.type, model.dtype) == ("cpu", torch.float32)
        and torch.backends.mkldnn.is_available()
        and torch.backends.cpu.get_cpu_capability().startswith("AVX")
    )
    return _ThroughOneDNN() if suits else nullcontext()

"""Multiplies by a dense layer's weights, in full precision, with the faster library at hand."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import torch
from torch.nn import functional
from transformers.pytorch_utils import Conv1D

from plomada.models.local.engine.trial import onednn_wins
from plomada.store.os_hints import discard_memory

_USUAL_ROWS = 256


class Activation(NamedTuple):
    """As a function, and by the names under which oneDNN applies it within the product."""

    apply: Callable[[Any], Any]
    name: str
    variant: str = ""


_NONE = Activation(lambda x: x, "none")
_TANH_GELU = Activation(partial(functional.gelu, approximate="tanh"), "gelu", "tanh")
# By transformers' names.
ACTIVATIONS = {
    "gelu": Activation(functional.gelu, "gelu", "none"),
    "gelu_fast": _TANH_GELU,
    "gelu_new": _TANH_GELU,
    "gelu_pytorch_tanh": _TANH_GELU,
    "relu": Activation(functional.relu, "relu"),
    "silu": Activation(functional.silu, "swish"),
}


def dense(layer: Any, x: Any, activation: Activation = _NONE) -> Any:
    weight = _weight_of(layer)
    if _suits(x) and x.numel():
        name, variant = activation[1:]
        return torch.ops.mkldnn._linear_pointwise(x, weight, layer.bias, name, [], variant)
    return activation.apply(functional.linear(x, weight.to_dense(), layer.bias))


class OneDNNLinear(torch.nn.Linear):  # type: ignore[misc]
    def forward(self, x: Any) -> Any:
        return dense(self, x)


def speed_up(model: Any, pack: bool) -> None:
    """Send the model's own dense layers through oneDNN, where that wins. Never for a caller's model.

    With `pack`, their weights are replaced by a form that only oneDNN reads, and reads faster.
    """
    if not _suits(next(model.parameters())):
        return
    model.requires_grad_(False)
    uses = Counter(each.data_ptr() for _, each in model.named_parameters(remove_duplicate=False))
    for layer in model.modules():
        if type(layer) is torch.nn.Linear or (pack and type(layer) is Conv1D):
            # An output layer often shares the table of embeddings, and would then hold it a second time.
            if pack and uses[layer.weight.data_ptr()] == 1:
                _pack(layer)
            elif type(layer) is Conv1D:
                continue
            layer.__class__ = OneDNNLinear


def _pack(layer: Any) -> None:
    plain, packed = layer.weight, torch.ops.mkldnn._reorder_linear_weight(_weight_of(layer), _USUAL_ROWS)
    del layer.weight
    layer.weight = packed
    layer.out_features, layer.in_features = packed.shape
    # They lie in a mapped file that stays open for the other weights, so dropping them frees nothing.
    if plain.is_contiguous():
        discard_memory(plain.data_ptr(), plain.nbytes)


def _weight_of(layer: Any) -> Any:
    return layer.weight.T if type(layer) is Conv1D else layer.weight


def _suits(tensor: Any) -> bool:
    return bool(tensor.is_cpu and tensor.dtype == torch.float32 and onednn_wins())

"""A chain of plain convolutions and dense layers, which is what every picture network here is."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from edge.vision.types import Floats, Image

Weights = dict[str, Floats]
"""A trained network, as `models/weights/` keeps it."""

HAS_BFLOAT16 = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
"""Training in it is a third quicker on such a processor, and forty times slower on another."""

TRAINING_FLOAT = torch.bfloat16 if HAS_BFLOAT16 else torch.float32

SMALL_VIEW_PX = 128
"""Up to this size, a first layer is quicker as a product of matrices than as PyTorch's convolution."""


@dataclass(frozen=True)
class Layer:
    """Followed by a ReLU unless it is the last. Without a kernel, it is dense."""

    channels: int
    kernel: int = 0
    stride: int = 1
    spread: int = 1  # It gives a square of this side for each place, which makes the picture larger again.
    joins: int | None = None  # The earlier layer whose output is added to its own.

    @property
    def outputs(self) -> int:
        return self.channels * self.spread**2


@dataclass(frozen=True)
class Design:
    view: tuple[int, int]  # The height and width of its input.
    input_step: float  # What one int8 step of a view is to the first layer.
    layers: Sequence[Layer]
    channels: int = 1  # Of its input.
    is_padded: bool = False  # If so, it has only convolutions, and they keep the picture's edges.
    output_limit: float = math.inf  # Outputs are cut off here, which leaves finer int8 steps for those that matter.

    def fan_ins(self) -> Iterator[int]:
        """For each layer, how many numbers each of its outputs is made from."""
        height, width, channels = *self.view, self.channels
        for layer in self.layers:
            yield channels * (layer.kernel**2 or height * width)
            height, width = (
                (side - layer.kernel) // layer.stride + 1 if layer.kernel else 1 for side in (height, width)
            )
            channels = layer.channels


def _spread(x: Tensor, side: int) -> Tensor:
    """As TFLite's DEPTH_TO_SPACE does it."""
    count, height, width, _ = x.shape
    return x.reshape(count, height, width, side, -1).transpose(2, 3).reshape(count, height * side, width * side, -1)


class Chain(nn.Module):
    """Pictures have their channels last, as in TFLite, and so each layer's weights are a matrix in that order."""

    def __init__(self, design: Design, batch_norm: bool = True) -> None:
        super().__init__()
        self.design = design
        sizes = list(zip(design.fan_ins(), (layer.outputs for layer in design.layers), strict=True))
        self.linears = nn.ModuleList(nn.Linear(*size) for size in sizes)
        # The first layer's output is the largest, and normalising it would take a third of the time.
        wanted = range(1, len(sizes) - 1) if batch_norm else ()
        self.norms = nn.ModuleDict({str(at): nn.BatchNorm2d(sizes[at][1], momentum=0.03) for at in wanted})

    @classmethod
    def of(cls, design: Design, weights: Weights) -> Self:
        chain = cls(design, batch_norm=False)
        chain.linears.load_state_dict({name: torch.tensor(array) for name, array in weights.items()})
        return chain

    def activations(self, views: Tensor) -> Iterator[Tensor]:
        """Each layer's output, for views of (count, height, width) in int8 steps, and perhaps channels."""
        x = views.reshape(*views.shape[:3], -1)
        earlier: list[Tensor] = []
        for at, (layer, linear) in enumerate(zip(self.design.layers, self.linears, strict=True)):
            norm = self.norms[str(at)] if str(at) in self.norms else None  # noqa: SIM401 (a ModuleDict has no `get`)
            weight = linear.get_parameter("weight") * (self.design.input_step if at == 0 else 1)
            bias = None if norm else linear.get_parameter("bias")
            if layer.kernel == 1 and not norm:
                x = functional.linear(x, weight, bias)
            elif at == 0 and max(self.design.view) <= SMALL_VIEW_PX:
                patches = x.unfold(1, layer.kernel, layer.stride).unfold(2, layer.kernel, layer.stride)
                x = functional.linear(patches.flatten(3), weight, bias)
            elif layer.kernel:
                kernels = weight.view(layer.outputs, layer.kernel, layer.kernel, -1).permute(0, 3, 1, 2)
                padding = (layer.kernel - layer.stride) // 2 * self.design.is_padded
                x = functional.conv2d(x.permute(0, 3, 1, 2), kernels, bias, layer.stride, padding)
                x = (norm(x) if norm else x).permute(0, 2, 3, 1)
            else:
                x = functional.linear(x.flatten(1), weight, bias)
                x = norm(x[..., None, None])[..., 0, 0] if norm else x
            x = x if at == len(self.linears) - 1 else x.relu()
            x = _spread(x, layer.spread) if layer.spread > 1 else x
            x = x if layer.joins is None else x + earlier[layer.joins]
            earlier.append(x)
            yield x

    def forward(self, views: Tensor) -> Tensor:
        with torch.autocast("cpu", enabled=self.training and HAS_BFLOAT16):
            return list(self.activations(views))[-1].float()

    def outputs(self, views: Image) -> Floats:
        with torch.no_grad():
            outputs = self.eval().forward(torch.from_numpy(views.astype(np.float32)))
        return outputs.clamp(-self.design.output_limit, self.design.output_limit).numpy()

    def weights(self) -> Weights:
        """With each normalisation folded into the layer before it."""
        state = {name: tensor.detach().clone() for name, tensor in self.linears.state_dict().items()}
        for at, norm in self.norms.items():
            own = norm.state_dict()
            gain = own["weight"] / (own["running_var"] + 1e-5).sqrt()
            state[f"{at}.weight"] *= gain[:, None]
            state[f"{at}.bias"] = own["bias"] - own["running_mean"] * gain
        return {name: tensor.numpy() for name, tensor in state.items()}

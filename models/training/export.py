"""The one exporter: writes a chain as a TFLite model that is int8 in, out and throughout."""

from dataclasses import dataclass

import flatbuffers
import numpy as np
import torch
from ai_edge_litert import schema_py_generated as schema

from edge.vision.types import Floats, Image
from models.training.chain import Chain, Design, Weights

KEPT_SHARE = 0.99999  # Of a hidden layer's values. The few above are clipped, which leaves finer steps for the rest.
LOWEST = -128  # The int8 that stands for 0 in every layer.
NUDGE = 4e-7  # Outputs are made larger by this share, a few steps of a float32, so that exact halves round up.
# With their versions, which tflite-runtime 2.14 has.
_OPERATORS = {"CONV_2D": 3, "FULLY_CONNECTED": 4, "RESHAPE": 1, "DEPTH_TO_SPACE": 2, "ADD": 2}


@dataclass(frozen=True)
class _Tensor:
    index: int
    shape: tuple[int, ...]
    step: Floats
    zero: int


def _safe_divisors() -> Floats:
    """Those by which XNNPACK and TFLite's own kernels round every positive result alike.

    A layer's output is a whole sum, divided by a number that follows from the steps. XNNPACK rounds that once. TFLite
    multiplies by a fraction, rounds, halves a few times and rounds again, so its 2.4996 may become 3. With an even
    divisor, a sum that misses a half misses it by 1, and the first rounding must not close that gap.
    """
    even = np.arange(2, 8192, 2)
    fraction, _ = np.frexp(1 / even)
    least_gap = 1 - NUDGE * 255 * even
    return np.asarray(even[fraction * least_gap > 1 / 2])


def _step_for_weights(least: Floats, x: _Tensor, output: _Tensor) -> Floats:
    """The finest that gives a safe divisor. Later layers would magnify any difference between the runtimes."""
    gain = output.step.astype(float) / x.step
    divisors = _safe_divisors()
    divisor = divisors[(np.searchsorted(divisors, gain / least) - 1).clip(0)]
    return np.asarray(np.maximum(gain / divisor * (1 + NUDGE), least))


class _Graph:
    def __init__(self) -> None:
        self.buffers = [schema.BufferT()]
        self.graph = schema.SubGraphT(tensors=[], operators=[])

    def tensor(self, shape: tuple[int, ...], step: Floats, zero: int = 0, values: Floats | None = None) -> _Tensor:
        """A constant if it has `values`. Its `step` is one number, or one for each output channel."""
        tensor = schema.TensorT(shape=list(shape), type=schema.TensorType.INT8)
        if len(step):
            tensor.quantization = schema.QuantizationParametersT(scale=step.tolist(), zeroPoint=[zero] * len(step))
        if values is not None:
            tensor.type = getattr(schema.TensorType, values.dtype.name.upper())
            tensor.buffer = len(self.buffers)
            self.buffers.append(schema.BufferT(data=np.frombuffer(values.tobytes(), np.uint8)))
        self.graph.tensors.append(tensor)
        return _Tensor(len(self.graph.tensors) - 1, shape, step, zero)

    def apply(self, name: str, inputs: list[_Tensor], output: _Tensor, options: object = None) -> _Tensor:
        operator = schema.OperatorT(list(_OPERATORS).index(name), [each.index for each in inputs], [output.index])
        if options:
            operator.builtinOptions = options
            operator.builtinOptionsType = getattr(schema.BuiltinOptions, type(options).__name__.removesuffix("T"))
        self.graph.operators.append(operator)
        return output

    def flattened(self, x: _Tensor) -> _Tensor:
        width = int(np.prod(x.shape[1:]))
        shape = self.tensor((2,), np.empty(0), values=np.array([-1, width], np.int32))
        return self.apply("RESHAPE", [x, shape], self.tensor((1, width), x.step, x.zero))

    def lowered(self, x: _Tensor, steps: int) -> _Tensor:
        amount = self.tensor((1,), x.step, LOWEST + steps, values=np.array([LOWEST], np.int8))
        return self.apply("ADD", [x, amount], self.tensor(x.shape, x.step, LOWEST + steps), schema.AddOptionsT())

    def parameters(self, x: _Tensor, output: _Tensor, weight: Floats, bias: Floats) -> list[_Tensor]:
        """A step for each channel of a convolution. tflite-runtime 2.14 allows a dense layer only one."""
        largest = abs(weight).reshape(len(weight) if weight.ndim == 4 else 1, -1).max(axis=1)
        step = _step_for_weights(np.maximum(largest, 1e-4) / 127, x, output)
        steps = (weight.T / step).T.round().astype(np.int8, order="C")
        return [
            self.tensor(weight.shape, step, values=steps),
            self.tensor(bias.shape, step * x.step, values=(bias / (step * x.step)).round().astype(np.int32)),
        ]

    def to_bytes(self) -> bytes:
        numbers = {getattr(schema.BuiltinOperator, name): version for name, version in _OPERATORS.items()}
        codes = [schema.OperatorCodeT(number, None, version, number) for number, version in numbers.items()]
        model = schema.ModelT(version=3, operatorCodes=codes, subgraphs=[self.graph], buffers=self.buffers)
        builder = flatbuffers.Builder()
        builder.Finish(model.Pack(builder), b"TFL3")
        return bytes(builder.Output())


def _step_and_lift(values: Floats, is_last: bool) -> tuple[Floats, int]:
    """The runtimes round negative halves differently, so the last layer is lifted above 0, and lowered once rounded."""
    low, high = (min(values.min(), 0), values.max()) if is_last else (0, np.quantile(values, KEPT_SHARE))
    step = np.array([max(max(high, 0) - low, 1e-3) / 255], np.float32)
    return step, round(-low / step[0])


def to_int8(design: Design, weights: Weights, views: Image) -> bytes:
    """It takes views just as the scan cuts them. `views` are examples, which show the range of each layer."""
    with torch.no_grad():
        seen = [x.numpy() for x in Chain.of(design, weights).activations(torch.from_numpy(views).float())]
    seen[-1] = seen[-1].clip(-design.output_limit, design.output_limit)
    graph = _Graph()
    x = graph.tensor((1, *design.view, design.channels), np.array([design.input_step]))
    graph.graph.inputs = [x.index]
    earlier: list[_Tensor] = []
    padding = schema.Padding.SAME if design.is_padded else schema.Padding.VALID
    for at, (layer, values) in enumerate(zip(design.layers, seen, strict=True)):
        is_last = at == len(seen) - 1
        step, lift = _step_and_lift(values, is_last)
        shape = (1, *values.shape[1:])
        output = graph.tensor((1, *(side // layer.spread for side in shape[1:-1]), layer.outputs), step, LOWEST)
        relu = schema.ActivationFunctionType.NONE if is_last else schema.ActivationFunctionType.RELU
        weight, bias = weights[f"{at}.weight"], weights[f"{at}.bias"] + lift * step
        if layer.kernel:
            kernels = weight.reshape(layer.outputs, layer.kernel, layer.kernel, -1)
            options = schema.Conv2DOptionsT(padding, layer.stride, layer.stride, relu)
            x = graph.apply("CONV_2D", [x, *graph.parameters(x, output, kernels, bias)], output, options)
        else:
            x = graph.flattened(x) if len(x.shape) > 2 else x
            options = schema.FullyConnectedOptionsT(relu)
            x = graph.apply("FULLY_CONNECTED", [x, *graph.parameters(x, output, weight, bias)], output, options)
        if layer.spread > 1:
            x = graph.apply(
                "DEPTH_TO_SPACE", [x], graph.tensor(shape, step, LOWEST), schema.DepthToSpaceOptionsT(layer.spread)
            )
        if layer.joins is not None:
            x = graph.apply("ADD", [x, earlier[layer.joins]], graph.tensor(shape, step, LOWEST), schema.AddOptionsT())
        earlier.append(x)
    graph.graph.outputs = [graph.lowered(x, lift).index]
    return graph.to_bytes()

"""The one exporter: writes a chain as a TFLite model that is int8 in, out and throughout."""

from dataclasses import dataclass

import flatbuffers
import numpy as np
import torch
from ai_edge_litert import schema_py_generated as schema

from edge.vision.types import Floats, Image
from models.training.chain import Chain, Design, Weights

KEPT_SHARE = (
    0.99999  # Of a hidden layer's values. The few above them are clipped, which leaves finer steps for the rest.
)
# With their versions, which tflite-runtime 2.14 has.
_OPERATORS = {"CONV_2D": 3, "FULLY_CONNECTED": 4, "RESHAPE": 1, "DEPTH_TO_SPACE": 2, "ADD": 2}


@dataclass(frozen=True)
class _Tensor:
    index: int
    shape: tuple[int, ...]
    step: Floats
    zero: int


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

    def parameters(self, x: _Tensor, weight: Floats, bias: Floats) -> list[_Tensor]:
        """A step for each channel of a convolution. tflite-runtime 2.14 allows a dense layer only one."""
        largest = abs(weight).reshape(len(weight) if weight.ndim == 4 else 1, -1).max(axis=1)
        step = np.maximum(largest, 1e-4) / 127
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
        low, high = (values.min(), values.max()) if is_last else (0, np.quantile(values, KEPT_SHARE))
        step = np.array([max(max(high, 0) - min(low, 0), 1e-3) / 255])
        zero = round(-128 - min(low, 0) / step[0])
        shape = (1, *values.shape[1:])
        output = graph.tensor((1, *(side // layer.spread for side in shape[1:-1]), layer.outputs), step, zero)
        relu = schema.ActivationFunctionType.NONE if is_last else schema.ActivationFunctionType.RELU
        weight, bias = weights[f"{at}.weight"], weights[f"{at}.bias"]
        if layer.kernel:
            kernels = weight.reshape(layer.outputs, layer.kernel, layer.kernel, -1)
            options = schema.Conv2DOptionsT(padding, layer.stride, layer.stride, relu)
            x = graph.apply("CONV_2D", [x, *graph.parameters(x, kernels, bias)], output, options)
        else:
            x = graph.flattened(x) if len(x.shape) > 2 else x
            options = schema.FullyConnectedOptionsT(relu)
            x = graph.apply("FULLY_CONNECTED", [x, *graph.parameters(x, weight, bias)], output, options)
        if layer.spread > 1:
            x = graph.apply(
                "DEPTH_TO_SPACE", [x], graph.tensor(shape, step, zero), schema.DepthToSpaceOptionsT(layer.spread)
            )
        if layer.joins is not None:
            x = graph.apply("ADD", [x, earlier[layer.joins]], graph.tensor(shape, step, zero), schema.AddOptionsT())
        earlier.append(x)
    graph.graph.outputs = [x.index]
    return graph.to_bytes()

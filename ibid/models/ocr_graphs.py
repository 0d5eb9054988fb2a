"""RapidOCR's recogniser, with its heaviest layers in int8.

Most of its arithmetic is in pairs of 1×1 convolutions with a GELU between them. Those are matrix products, which
ONNX Runtime does several times faster in int8. Its own quantiser leaves them convolutions, which are no faster so.
"""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

# As Paddle exports them: each layer's bias is an Add, and a GELU is five steps.
PAIR = ["Conv", "Add", "Div", "Erf", "Add", "Mul", "Mul", "Conv", "Add"]
CLASSIFIER = ["MatMul", "Add", "Softmax"]
RUNTIME = "com.microsoft"  # the domain of ONNX Runtime's own operators
BLOCK = 128  # weights that share a scale

Weights = NDArray[np.float32]


def in_int8(path: Path) -> bytes:
    """The model in that file, with the same inputs, outputs and metadata."""
    model = onnx.load(path)
    graph = model.graph
    old, new = _without_identities(graph), _Graph(graph)
    while old:
        kinds = [node.op_type for node in old[: len(PAIR)]]
        if kinds == PAIR:
            new.add_pair(old[: len(PAIR)])
            del old[: len(PAIR)]
        elif kinds[: len(CLASSIFIER)] == CLASSIFIER:
            new.add_classifier(old.pop(0), old.pop(0))
        else:
            new.nodes.append(old.pop(0))
    used = {name for node in new.nodes for name in node.input}
    constants = [numpy_helper.from_array(array, name) for name, array in new.constants.items() if name in used]
    graph.CopyFrom(helper.make_graph(new.nodes, graph.name, graph.input, graph.output, constants))
    model.opset_import.append(helper.make_opsetid(RUNTIME, 1))
    return bytes(model.SerializeToString())


def _without_identities(graph: onnx.GraphProto) -> list[onnx.NodeProto]:
    results = {output.name for output in graph.output}
    original: dict[str, str] = {}
    nodes = []
    for node in graph.node:
        node.input[:] = [original.get(name, name) for name in node.input]
        if node.op_type == "Identity" and node.output[0] not in results:
            original[node.output[0]] = node.input[0]
        else:
            nodes.append(node)
    return nodes


class _Graph:
    def __init__(self, old: onnx.GraphProto) -> None:
        self.constants = {tensor.name: numpy_helper.to_array(tensor) for tensor in old.initializer}
        self.nodes: list[onnx.NodeProto] = []

    def add_pair(self, steps: list[onnx.NodeProto]) -> None:
        widen, widen_bias, *_, narrow, narrow_bias = steps
        channels_last = self._add("Transpose", [widen.input[0]], perm=[0, 2, 3, 1])
        wide = self._add("FastGelu", [self._layer(self._quick, channels_last, widen, widen_bias)], domain=RUNTIME)
        # A few of the second layer's weights are far larger than the rest, and with one scale would cost accuracy.
        self._add("Transpose", [self._layer(self._careful, wide, narrow, narrow_bias)], perm=[0, 3, 1, 2])
        self.nodes[-1].output[0] = narrow_bias.output[0]

    def add_classifier(self, product: onnx.NodeProto, bias: onnx.NodeProto) -> None:
        self._quick(product.input[0], self.constants[product.input[1]].T, self.constants[bias.input[1]])
        self.nodes[-1].output[0] = bias.output[0]

    def _layer(
        self, product: Callable[[str, Weights, Weights], str], source: str, conv: onnx.NodeProto, bias: onnx.NodeProto
    ) -> str:
        return product(source, self.constants[conv.input[1]].squeeze((2, 3)), self.constants[bias.input[1]].ravel())

    def _quick(self, source: str, weights: Weights, bias: Weights) -> str:
        """One scale for each output. Seven bits: with eight, x86 processors without VNNI overflow."""
        levels, scales = _quantised(weights, highest=63)
        inputs = [source, self._constant(levels.T.astype(np.int8)), self._constant(scales), "", self._constant(bias)]
        return self._add("DynamicQuantizeMatMul", inputs, domain=RUNTIME)

    def _careful(self, source: str, weights: Weights, bias: Weights) -> str:
        """A scale for each block of weights, and of the input too."""
        outputs, depth = weights.shape
        blocks = np.pad(weights, ((0, 0), (0, -depth % BLOCK))).reshape(outputs, -1, BLOCK)
        levels, scales = _quantised(blocks, highest=127)
        unsigned = self._constant((levels + 128).astype(np.uint8))
        inputs = [source, unsigned, self._constant(scales), "", "", self._constant(bias)]
        int8_input = 4
        return self._add(
            "MatMulNBits",
            inputs,
            domain=RUNTIME,
            K=depth,
            N=outputs,
            bits=8,
            block_size=BLOCK,
            accuracy_level=int8_input,
        )

    def _add(self, operator: str, inputs: list[str], **attributes: object) -> str:
        self.nodes.append(helper.make_node(operator, inputs, [name := f"int8.{len(self.nodes)}"], **attributes))
        return name

    def _constant(self, array: np.ndarray) -> str:
        self.constants[name := f"int8.constant.{len(self.constants)}"] = array
        return name


def _quantised(weights: Weights, *, highest: int) -> tuple[Weights, Weights]:
    """Whole numbers of at most that size, and the scale of each row of them."""
    scales = np.abs(weights).max(axis=-1).clip(min=1e-12) / highest
    return np.round(weights / scales[..., None]), scales

"""Encoding stories with ONNX Runtime, in fp32 and in its dynamic int8.

The graph is written from the weights with ONNX Runtime's fused operators. That is the best that its optimizer
can make of an exported BERT, and better than it does: it misses the attention in transformers 5's exports.
"""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from inputs import Model, operations
from turns import EndRound

from ensue.models.pairs import Pair
from ensue.sources.checkpoints import checkpoint_folder

INPUTS = ("input_ids", "token_type_ids", "attention_mask")
FUSED = "com.microsoft"


class Setting(NamedTuple):
    """With `side_by_side` each thread runs batches of its own, as in Ensue. Otherwise they share each one."""

    batch: int
    side_by_side: bool


def write_graphs(model: Model) -> dict[str, Path]:
    """Write the model beside its record, and return the file of each precision."""
    import onnx
    from onnxruntime.quantization import quantize_dynamic

    from ensue.models.encoders.pretrained import load_encoder

    files = {precision: model.record.with_suffix(f".{precision}.onnx") for precision in ("fp32", "int8")}
    if not files["int8"].exists():
        _, encoder = load_encoder(checkpoint_folder(model.record))
        onnx.save(_graph(encoder, model.settings["layers"]), files["fp32"])
        # These are its most accurate settings on AVX2, where weights of 8 bits would overflow.
        quantize_dynamic(
            files["fp32"],
            files["int8"],
            op_types_to_quantize=["MatMul", "Attention"],
            per_channel=True,
            reduce_range=True,
            extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT},
        )
    return files


def _graph(bert: Any, top_layers: int) -> Any:
    import torch
    from onnx import TensorProto, helper, numpy_helper

    nodes: list[Any] = []
    weights: list[Any] = []
    epsilon = bert.config.layer_norm_eps

    def add(operator: str, *given: Any, outputs: int = 1, **attributes: Any) -> list[str]:
        """Add a node, whose inputs are names or weights, and return the names of its outputs."""
        names = []
        for each in given:
            if isinstance(each, str):
                names.append(each)
            else:
                names.append(f"weight_{len(weights)}")
                weights.append(numpy_helper.from_array(each.detach().numpy(), names[-1]))
        node = f"node_{len(nodes)}"
        results = [f"{node}_{place}" for place in range(outputs)]
        domain = "" if operator == "MatMul" else FUSED
        nodes.append(helper.make_node(operator, names, results, node, domain=domain, **attributes))
        return results

    def add_and_normalise(block: Any, inputs: str, residual: str) -> str:
        [product] = add("MatMul", inputs, block.dense.weight.T)
        norm = block.LayerNorm.weight, block.LayerNorm.bias
        return add("SkipLayerNormalization", product, residual, *norm, block.dense.bias, epsilon=epsilon)[0]

    first = bert.embeddings
    tables = (first.word_embeddings, first.position_embeddings, first.token_type_embeddings, first.LayerNorm)
    given = (*INPUTS[:2], *(each.weight for each in tables), first.LayerNorm.bias, INPUTS[2])
    states, lengths = add("EmbedLayerNormalization", *given, outputs=2, epsilon=epsilon)
    layers = []
    for layer in bert.encoder.layer:
        block = layer.attention.self
        parts = block.query, block.key, block.value
        weight, bias = torch.cat([part.weight for part in parts]), torch.cat([part.bias for part in parts])
        [gathered] = add("Attention", states, weight.T, bias, lengths, num_heads=block.num_attention_heads)
        attended = add_and_normalise(layer.attention.output, gathered, states)
        [wide] = add("MatMul", attended, layer.intermediate.dense.weight.T)
        [inner] = add("BiasGelu", wide, layer.intermediate.dense.bias)
        states = add_and_normalise(layer.output, inner, attended)
        layers.append(states)
    shape = ["rows", "tokens", bert.config.hidden_size]
    graph = helper.make_graph(
        nodes,
        "bert",
        [helper.make_tensor_value_info(name, TensorProto.INT32, shape[:2]) for name in INPUTS],
        [helper.make_tensor_value_info(name, TensorProto.FLOAT, shape) for name in layers[-top_layers:]],
        weights,
    )
    versions = [helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)]
    return helper.make_model(graph, opset_imports=versions, ir_version=10)


def encode(
    model: Model, file: Path, setting: Setting, work: Sequence[Sequence[Pair]], end_round: EndRound
) -> None:
    """Batches are sorted by length, and pooled into the features that Ensue stores."""
    import onnxruntime
    import transformers

    folder = checkpoint_folder(model.record)
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    config = transformers.AutoConfig.from_pretrained(folder)
    threads = int(os.getenv("OMP_NUM_THREADS") or os.cpu_count() or 1)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1 if setting.side_by_side else threads
    session = onnxruntime.InferenceSession(file, options, providers=["CPUExecutionProvider"])

    def features_of(inputs: dict[str, np.ndarray]) -> list[np.ndarray]:
        layers, features = session.run(None, inputs), []
        for row, types in enumerate(inputs["token_type_ids"]):
            ending = np.concatenate([layer[row, types == 1] for layer in layers], axis=1)
            features.append(np.concatenate([ending.mean(0), ending.max(0), ending[-1]]))
        return features

    for pairs in work:
        rows = tokenizer([" ".join(pair.context) for pair in pairs], [pair.candidate for pair in pairs])
        order = np.argsort([-len(ids) for ids in rows["input_ids"]])
        batches = []
        for start in range(0, len(order), setting.batch):
            own = {name: [rows[name][at] for at in order[start : start + setting.batch]] for name in INPUTS}
            batches.append({name: np.array(each, np.int32) for name, each in tokenizer.pad(own).items()})
        with ThreadPoolExecutor(threads if setting.side_by_side else 1) as pool:
            features = np.concatenate(list(pool.map(features_of, batches)))
        tokens = sum(batch["input_ids"].size for batch in batches)
        end_round(operations(config, tokens, tokens), features[np.argsort(order)])

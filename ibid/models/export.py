"""Turns a sentence-transformers model into int8 ONNX. Run as a process of its own."""

import gc
import json
import shutil
import sys
from pathlib import Path
from typing import Any

import torch
from onnxruntime.quantization import QuantType, quantize_dynamic

from ibid.models.lean_layers import make_lean
from ibid.models.profiles import Model
from ibid.models.transformers import load_cross_encoder, load_sentence_transformer, prompts_of


class _Graph(torch.nn.Module):
    """One input without padding, so the attention mask is a constant."""

    def __init__(self, model: Any, role: str) -> None:
        super().__init__()
        self.model, self.role = model, role

    def forward(self, input_ids: Any, token_type_ids: Any = None) -> Any:
        features = {"input_ids": input_ids, "attention_mask": torch.ones_like(input_ids)}
        if token_type_ids is not None:
            features["token_type_ids"] = token_type_ids
        return (
            self.model(features)["sentence_embedding"]
            if self.role == "embedder"
            else self.model.model(**features).logits
        )


class _Int8Table(torch.nn.Module):
    """The word vectors, four fifths of a multilingual model. Quantised here, the export needs half the memory."""

    def __init__(self, weights: Any) -> None:
        super().__init__()
        scale = torch.linalg.vector_norm(weights, float("inf"), dim=1, keepdim=True).clamp(min=1e-8) / 127
        self.register_buffer("scale", scale)
        self.register_buffer(
            "table",
            torch.cat(
                [(w / s).round().to(torch.int8) for w, s in zip(weights.split(8192), scale.split(8192), strict=True)]
            ),
        )

    def forward(self, ids: Any) -> Any:
        return self.table[ids].float() * self.scale[ids]


def _pools_first_token(embedder: Any) -> bool:
    return len(embedder) > 1 and getattr(embedder[1], "pooling_mode", None) == "cls"


def export(role: str, spec: Model, folder: Path) -> None:
    partial = folder.with_name(folder.name + ".partial")
    shutil.rmtree(partial, ignore_errors=True)
    partial.mkdir()
    load = load_sentence_transformer if role == "embedder" else load_cross_encoder
    # Weights that are stored as bfloat16 would be exported so, and ONNX Runtime cannot quantise those.
    model = load(spec, device="cpu", model_kwargs={"attn_implementation": "eager", "dtype": torch.float32})
    model.transformers_model.set_input_embeddings(
        _Int8Table(model.transformers_model.get_input_embeddings().weight.data)
    )
    make_lean(model.transformers_model, first_token_only=role == "reranker" or _pools_first_token(model))
    sample = model.tokenizer(
        "What was the revenue?", *(["It rose."] if role == "reranker" else []), return_tensors="pt"
    )
    names = ["input_ids", *(["token_type_ids"] if role == "reranker" and "token_type_ids" in sample else [])]
    with torch.no_grad():
        torch.onnx.export(
            _Graph(model, role).eval(),
            tuple(sample[name] for name in names),
            partial / "float.onnx",
            input_names=names,
            dynamic_axes={name: {1: "tokens"} for name in names},
            opset_version=17,
            dynamo=False,
        )
    tokenizer = model.tokenizer.backend_tokenizer
    tokenizer.no_truncation()
    tokenizer.no_padding()
    tokenizer.save(str(partial / "tokenizer.json"), pretty=False)
    query, document = prompts_of(model)
    about = {"max_tokens": model.max_seq_length, "query_prefix": query, "document_prefix": document}
    (partial / "about.json").write_text(json.dumps(about), "utf-8")
    del model
    gc.collect()
    # Seven bits: with eight, x86 processors without VNNI overflow.
    quantize_dynamic(
        partial / "float.onnx",
        partial / "model.onnx",
        op_types_to_quantize=["MatMul"],
        weight_type=QuantType.QInt8,
        per_channel=True,
        reduce_range=True,
    )
    (partial / "float.onnx").unlink()
    partial.rename(folder)


if __name__ == "__main__":
    try:
        export(sys.argv[1], Model.model_validate_json(sys.argv[2]), Path(sys.argv[3]))
    except Exception as error:
        sys.exit(" ".join(str(error.__cause__ or error).split()))

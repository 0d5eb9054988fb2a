"""The layers of a BERT, written so that their export does the same with less work. For one input without padding."""

from typing import Any

import torch

BERTS = ("bert", "roberta", "xlm-roberta")


def make_lean(transformer: Any, *, first_token_only: bool) -> None:
    """Other kinds of model stay as they are. `first_token_only` says that the others' results are not used."""
    config = transformer.config
    if config.model_type not in BERTS or config.is_decoder:
        return
    layers = transformer.base_model.encoder.layer
    for index, layer in enumerate(layers):
        is_last = index == len(layers) - 1
        layers[index] = _Layer(layer, config.num_attention_heads, first_token_only=first_token_only and is_last)


class _Layer(torch.nn.Module):
    def __init__(self, layer: Any, heads: int, *, first_token_only: bool) -> None:
        super().__init__()
        self.attention, self.mixing = layer.attention.self, layer.attention.output
        self.widening, self.narrowing = layer.intermediate, layer.output
        self.heads, self.first_token_only = heads, first_token_only

    def forward(self, tokens: Any, *_: Any, **__: Any) -> Any:
        width = self.attention.query.out_features
        by_head = 1, -1, self.heads, width // self.heads
        wanted = tokens[:, :1] if self.first_token_only else tokens
        queries = self.attention.query(wanted).reshape(by_head).permute(0, 2, 1, 3)
        keys = self.attention.key(tokens).reshape(by_head).permute(0, 2, 3, 1)
        values = self.attention.value(tokens).reshape(by_head).permute(0, 2, 1, 3)
        shares = torch.softmax(queries @ keys * by_head[-1] ** -0.5, dim=-1)
        attended = (shares @ values).permute(0, 2, 1, 3).reshape(1, -1, width)
        mixed = _normalised(self.mixing.dense(attended) + wanted, self.mixing.LayerNorm)
        return _normalised(self.narrowing.dense(self.widening(mixed)) + mixed, self.narrowing.LayerNorm)


def _normalised(tokens: Any, norm: Any) -> Any:
    """A layer norm. ONNX Runtime's instance norm is vectorised on every processor, and on Arm four times as fast."""
    (width,) = norm.normalized_shape
    one, zero = torch.ones(1), torch.zeros(1)
    standard = torch.nn.functional.instance_norm(tokens.reshape(-1, 1, width), weight=one, bias=zero, eps=norm.eps)
    return standard.reshape(1, -1, width) * norm.weight + norm.bias

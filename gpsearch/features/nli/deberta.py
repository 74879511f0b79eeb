"""The logits of a DeBERTa-v3 classifier (He et al. 2021, equation 4), without work that cannot change them.

transformers projects all 512 relative positions for every batch and scores each token against all of them,
though a pair of 50 tokens meets only 99. It also takes every token through the last layer, of which the
classifier reads one. This uses the loaded model's own layers, and skips both.
"""

from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

_SCORE_TERMS = 3  # Content to content, content to position, and position to content.


def is_deberta_v3(model: Any) -> bool:
    config = model.config
    return (
        config.model_type == "deberta-v2"
        and config.relative_attention
        and getattr(config, "share_att_key", False)
        and set(config.pos_att_type or ()) == {"c2p", "p2c"}
        and not getattr(config, "conv_kernel_size", 0)
    )


class LeanDeberta:
    def __init__(self, model: Any) -> None:
        self._model = model
        self._heads = model.config.num_attention_heads
        self._encoder = model.deberta.encoder
        with torch.inference_mode():
            positions = self._encoder.get_rel_embedding()[None]
            self._positions = [
                (self._by_head(attention.query_proj(positions)), self._by_head(attention.key_proj(positions)))
                for attention in (layer.attention.self for layer in self._encoder.layer)
            ]
        self._span = positions.shape[1] // 2

    def __call__(
        self, input_ids: Tensor, attention_mask: Tensor, token_type_ids: Tensor | None = None
    ) -> Tensor:
        states = self._model.deberta.embeddings(input_ids, token_type_ids, mask=attention_mask)
        distances = (self._encoder.get_rel_pos(states)[0] + self._span).clamp(0, 2 * self._span - 1)
        met = slice(int(distances.min()), int(distances.max()) + 1)
        distances = distances - met.start
        padding = torch.where(attention_mask.bool(), 0.0, -torch.inf).to(states.dtype)[:, None, None]
        for layer, (queries, keys) in zip(self._encoder.layer, self._positions, strict=True):
            wanted = states[:, :1] if layer is self._encoder.layer[-1] else states
            context = self._attend(
                layer.attention.self, wanted, states, queries[:, :, met], keys[:, :, met], distances, padding
            )
            attended = layer.attention.output(context, wanted)
            states = layer.output(layer.intermediate(attended), attended)
        return self._model.classifier(self._model.pooler(states))

    def _attend(
        self,
        attention: Any,
        wanted: Tensor,
        states: Tensor,
        position_queries: Tensor,
        position_keys: Tensor,
        distances: Tensor,
        padding: Tensor,
    ) -> Tensor:
        """What the `wanted` tokens, which are the first of `states`, gather from all of them."""
        queries = self._by_head(attention.query_proj(wanted))
        keys, values = self._by_head(attention.key_proj(states)), self._by_head(attention.value_proj(states))
        index = distances[: wanted.shape[1]].expand(*queries.shape[:2], -1, -1)
        scale = (_SCORE_TERMS * queries.shape[-1]) ** -0.5
        bias = (queries @ position_keys.mT).gather(-1, index)
        bias += (position_queries @ keys.mT).gather(-2, index)
        context = scaled_dot_product_attention(
            queries, keys, values, bias.mul_(scale).add_(padding), scale=scale
        )
        return context.transpose(1, 2).flatten(2)

    def _by_head(self, states: Tensor) -> Tensor:
        """From (batch, token, width) to (batch, head, token, width of a head)."""
        return states.unflatten(-1, (self._heads, -1)).transpose(1, 2)

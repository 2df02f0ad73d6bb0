"""A pretrained encoder, run on many conversations laid end to end, with no padding."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import torch
import transformers
from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention

from enref.errors import EnrefError
from mlassist.engines.pretrained import load_pretrained

#: The families with absolute positions, whose attention transformers lets a caller replace.
FAMILIES = ("bert", "camembert", "distilbert", "electra", "roberta", "xlm-roberta")
_ATTENTION = "enref_windows"

#: For each attention layer, the keys and values of the tokens that a window holds so far.
Cache = dict[nn.Module, tuple[Tensor, Tensor]]


@dataclass
class Window:
    """A run of tokens that attend only to each other, and to their cache."""

    start: int
    #: For each token, how many of the window's tokens it sees: all up to the end of its passage.
    horizons: list[int] = field(default_factory=list)
    cache: Cache | None = None
    mask: Tensor | None = None


def _attend(
    layer: nn.Module,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    _mask: None,
    *,
    windows: Sequence[Window],
    **_: Any,
) -> tuple[Tensor, None]:
    # In bfloat16, a CPU takes three times as long to train through attention.
    dtype, attended = query.dtype, []
    query, key, value = query.float(), key.float(), value.float()
    for window in windows:
        own = slice(window.start, window.start + len(window.horizons))
        keys, values = key[:, :, own], value[:, :, own]
        if window.cache is not None:
            if past := window.cache.get(layer):
                keys, values = torch.cat([past[0], keys], 2), torch.cat([past[1], values], 2)
            window.cache[layer] = keys, values
        with torch.autocast(query.device.type, enabled=False):
            result = scaled_dot_product_attention(query[:, :, own], keys, values, window.mask)
        attended.append(result.transpose(1, 2))
    return torch.cat(attended, 1).to(dtype), None


transformers.AttentionInterface.register(_ATTENTION, _attend)


class Encoder(nn.Module):
    """The base encoder. Its word embeddings stay frozen, so a saved model need not hold them."""

    def __init__(self, name: str, place: str | None = None) -> None:
        """`place` is where to load it from, if not by its name."""
        super().__init__()
        self.name, self.place = name, place or name
        self.tokenizer, self.model = load_pretrained(self.place)
        if (family := self.model.config.model_type) not in FAMILIES:
            raise EnrefError(
                f"{self.place} is a {family} model. The tracker needs an encoder of one of these "
                f"families: {', '.join(FAMILIES)}."
            )
        self.model.set_attn_implementation(_ATTENTION)
        self.model.pooler = None
        self.words = self.model.get_input_embeddings().weight.requires_grad_(False)
        self.width: int = self.model.config.hidden_size
        # The RoBERTa family counts positions from after its padding token.
        self._first_position: int = getattr(self.model.embeddings, "padding_idx", -1) + 1
        self.positions: int = self.model.config.max_position_embeddings - self._first_position
        samples = [w.detach().flatten()[::97] for _, w in sorted(self.model.named_parameters())]
        #: Tells this base encoder from any other, wherever it was loaded from.
        self.fingerprint = hashlib.sha256(torch.cat(samples).half().numpy().tobytes()).hexdigest()

    def forward(
        self, tokens: Tensor, positions: Tensor, added: Tensor, windows: Sequence[Window]
    ) -> Tensor:
        """One vector a token. `added` goes on top of the word embeddings."""
        for window in windows:
            if window.horizons[0] < window.horizons[-1]:
                horizons = torch.tensor(window.horizons, device=tokens.device)
                unseen = (
                    torch.arange(window.horizons[-1], device=tokens.device) >= horizons[:, None]
                )
                window.mask = torch.where(unseen, -torch.inf, 0.0)
        output = self.model(
            inputs_embeds=(self.words[tokens] + added).to(self.model.dtype)[None],
            position_ids=positions[None] + self._first_position,
            windows=windows,
        )
        hidden: Tensor = output[0][0].float()
        return hidden

"""The two stages, each a one-layer transformer over the repository and the turn."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention

from mlassist.engines.contrack.repository import (
    ID,
    LETTER,
    MAX_ELEMENTS,
    MAX_ENTITIES,
    MEMBERS,
    NEW,
    Step,
)

HEADS = 9
FEED_FORWARD = 800
DEFAULT_WIDTH = 288
#: A few bits stand beside hundreds of vector components. Unscaled, they are learned last.
_BIT_SCALE = 12.0


@dataclass(frozen=True)
class Batch:
    """All the steps' references and then all their words, a row each, with no padding."""

    bits: Tensor
    vectors: Tensor
    #: A word's place in the turn, or a reference's distance from it.
    positions: Tensor
    #: The step that each row belongs to, and its place in that step's sequence.
    owners: Tensor
    places: Tensor
    first_word: int

    @classmethod
    def of(cls, steps: Sequence[Step]) -> "Batch":
        bits = [s.reference_bits for s in steps] + [s.word_bits for s in steps]
        vectors = [v[None] for s in steps for v in s.reference_vectors]
        sizes = [(len(s.reference_bits), len(s.word_bits)) for s in steps]
        positions = [range(MAX_ELEMENTS + n - 1, MAX_ELEMENTS - 1, -1) for n, _ in sizes]
        places = [range(m, m + n) for n, m in sizes]
        words = [range(m) for _, m in sizes]
        return cls(
            bits=torch.from_numpy(np.concatenate(bits)).float(),
            vectors=torch.tensor(np.concatenate(vectors + [s.word_vectors for s in steps])).float(),
            positions=torch.tensor([*chain(*positions, *words)]),
            owners=torch.from_numpy(np.tile(range(len(steps)), 2).repeat([*map(len, bits)])),
            places=torch.tensor([*chain(*places, *words)]),
            first_word=len(vectors),
        )

    def padded(self, rows: Tensor, first: int = 0) -> Tensor:
        """The rows from `first` on, laid out as (step, head, place, head width) for attention."""
        owners, places = self.owners[first:], self.places[first:]
        grid = rows.new_zeros(int(owners.max()) + 1, int(places.max()) + 1, rows.shape[-1])
        grid.index_put_((owners, places), rows)
        return grid.view(*grid.shape[:2], HEADS, -1).transpose(1, 2)


class Stage(nn.Module):
    """Only the words' outputs are read, so references need keys and values and nothing more."""

    def __init__(self, bits: int, width: int, outputs: int) -> None:
        super().__init__()
        self.bits = nn.Linear(bits, width, bias=False)
        self.positions = nn.Embedding(2 * MAX_ELEMENTS, width)
        self.query, self.key, self.value, self.mix = (nn.Linear(width, width) for _ in range(4))
        self.feed_forward = nn.Sequential(
            nn.Linear(width, FEED_FORWARD), nn.ReLU(), nn.Linear(FEED_FORWARD, width)
        )
        self.attended_norm, self.output_norm = nn.LayerNorm(width), nn.LayerNorm(width)
        self.logits = nn.Linear(width, outputs)
        nn.init.normal_(self.bits.weight, std=0.02)
        nn.init.normal_(self.positions.weight, std=0.01)
        # Equal queries and keys start every head attending to like words, such as a repeated name.
        self.key.load_state_dict(self.query.state_dict())

    def forward(self, batch: Batch, bits: Tensor, vectors: Tensor) -> Tensor:
        first = batch.first_word
        rows = vectors + _BIT_SCALE * (self.bits(bits) + self.positions(batch.positions))
        words = rows[first:]
        attended = scaled_dot_product_attention(
            batch.padded(self.query(words), first),
            batch.padded(self.key(rows)),
            batch.padded(self.value(rows)),
            attn_mask=batch.padded(rows.new_ones(len(rows), HEADS)).mT.bool(),
        )
        attended = attended.transpose(1, 2)[batch.owners[first:], batch.places[first:]]
        words = self.attended_norm(words + self.mix(attended.flatten(1)))
        logits: Tensor = self.logits(self.output_norm(words + self.feed_forward(words)))
        return logits


class Network(nn.Module):
    def __init__(self, vector_size: int, width: int, types: int) -> None:
        super().__init__()
        bits = LETTER.stop + types
        self.project = nn.Linear(vector_size, width)
        self.first = Stage(bits, width, outputs=2)
        self.second = Stage(bits, width, outputs=2 * MAX_ENTITIES + bits - LETTER.start)

    def new_entities(self, batch: Batch, vectors: Tensor) -> Tensor:
        """For each word: it begins, and it is inside, the first reference to an entity."""
        logits: Tensor = self.first(batch, batch.bits, vectors)
        return logits

    def references(self, batch: Batch, vectors: Tensor, new: Tensor) -> tuple[Tensor, ...]:
        """For each word: its ID, members and properties. `new` labels the new entities' words."""
        bits = batch.bits.clone()
        words = bits[batch.first_word :]
        words[:, NEW] = new[:, NEW]
        words[:, ID] = new[:, ID] * new[:, NEW].sum(1, keepdim=True)
        logits = self.second(batch, bits, vectors)
        return logits[:, ID], logits[:, MEMBERS], logits[:, MEMBERS.stop :]

"""A network as a saved model, and back.

Only what training changes is kept. Each of the encoder's matrices is kept as its difference from
the base encoder's, in a byte a weight and a scale a row. The rest is in half precision.
"""

import msgspec
import torch
from torch import Tensor

from enref.errors import EnrefError
from mlassist.engines.neural.calibration import Tuning
from mlassist.engines.neural.encoder import Encoder
from mlassist.engines.neural.network import Network
from mlassist.engines.saved import SavedModel

_SCALE = "/scale"


class Config(msgspec.Struct):
    encoder: str
    encoder_fingerprint: str
    types: list[str]
    tuning: Tuning


def _own_weights(network: Network) -> dict[str, Tensor]:
    trained = {name: w.detach() for name, w in network.named_parameters() if w.requires_grad}
    return {**trained, "name_prior": network.name_prior, "word_counts": network.word_counts}


def _matrices(encoder: Encoder) -> dict[str, Tensor]:
    weights = encoder.named_parameters("encoder")
    return {name: w.detach() for name, w in weights if w.requires_grad and w.dim() == 2}


def to_saved(network: Network, tuning: Tuning) -> SavedModel:
    encoder = network.encoder
    config = Config(encoder.name, encoder.fingerprint, network.types, tuning)
    own = {name: weight.cpu() for name, weight in _own_weights(network).items()}
    weights = {name: weight.half() for name, weight in own.items()}
    for name, base in _matrices(Encoder(encoder.place)).items():
        change = own[name] - base
        scale = change.abs().amax(1, keepdim=True).clamp(min=1e-9) / 127
        weights[name], weights[name + _SCALE] = (change / scale).round().to(torch.int8), scale
    arrays = {name: weight.numpy() for name, weight in weights.items()}
    return SavedModel("tracker", msgspec.to_builtins(config), arrays)


def from_saved(model: SavedModel, encoder_place: str | None) -> tuple[Network, Tuning]:
    unfit = EnrefError("The saved model is not a tracker that this release of Enref can load.")
    try:
        config = msgspec.convert(model.config, Config)
    except msgspec.ValidationError as error:
        raise unfit from error
    encoder = Encoder(config.encoder, encoder_place)
    if encoder.fingerprint != config.encoder_fingerprint:
        raise EnrefError(
            f"The model was trained on the encoder {config.encoder}, "
            f"and the one found at {encoder.place} is another."
        )
    network = Network(encoder, config.types)
    own, matrices = _own_weights(network), _matrices(encoder)
    wanted = {name: tuple(weight.shape) for name, weight in own.items()}
    wanted |= {name + _SCALE: (len(matrix), 1) for name, matrix in matrices.items()}
    sizes = [
        list(map(len, msgspec.structs.astuple(tuning))) for tuning in (config.tuning, Tuning())
    ]
    if wanted != {name: w.shape for name, w in model.weights.items()} or sizes[0] != sizes[1]:
        raise unfit
    for name, weight in own.items():
        saved = torch.tensor(model.weights[name])
        if name in matrices:
            weight += saved * torch.tensor(model.weights[name + _SCALE])
        else:
            weight.copy_(saved)
    return network, config.tuning

"""A network as a saved model, and back. Only what training changes is kept, in half precision."""

import msgspec
import torch

from enref.errors import EnrefError
from mlassist.engines.neural.calibration import Tuning
from mlassist.engines.neural.encoder import Encoder
from mlassist.engines.neural.network import Network
from mlassist.engines.saved import SavedModel


class Config(msgspec.Struct):
    encoder: str
    encoder_fingerprint: str
    types: list[str]
    tuning: Tuning


def _own_weights(network: Network) -> dict[str, torch.Tensor]:
    trained = {name: weight for name, weight in network.named_parameters() if weight.requires_grad}
    return {**trained, "name_prior": network.name_prior, "word_counts": network.word_counts}


def to_saved(network: Network, tuning: Tuning) -> SavedModel:
    encoder = network.encoder
    config = Config(encoder.name, encoder.fingerprint(), network.types, tuning)
    weights = {name: w.detach().half().cpu().numpy() for name, w in _own_weights(network).items()}
    return SavedModel("tracker", msgspec.to_builtins(config), weights)


def from_saved(model: SavedModel, encoder_place: str | None) -> tuple[Network, Tuning]:
    unfit = EnrefError("The saved model is not a tracker that this release of Enref can load.")
    try:
        config = msgspec.convert(model.config, Config)
    except msgspec.ValidationError as error:
        raise unfit from error
    encoder = Encoder(encoder_place or config.encoder)
    if encoder.fingerprint() != config.encoder_fingerprint:
        raise EnrefError(
            f"The model was trained on the encoder {config.encoder}, "
            f"and the one found at {encoder.name} is another."
        )
    encoder.name = config.encoder
    network = Network(encoder, config.types)
    own = _own_weights(network)
    shapes = {name: weight.shape for name, weight in model.weights.items()}
    sizes = [
        list(map(len, msgspec.structs.astuple(tuning))) for tuning in (config.tuning, Tuning())
    ]
    if shapes != {name: weight.shape for name, weight in own.items()} or sizes[0] != sizes[1]:
        raise unfit
    for name, weight in own.items():
        weight.detach().copy_(torch.tensor(model.weights[name]))
    return network, config.tuning

"""The `tracker` kind: a pretrained encoder with small heads for spans, links and members."""

from collections.abc import Sequence

import torch

from enref.conversation import Conversation
from enref.errors import EnrefError
from enref.names import world_names
from mlassist.engines.neural.calibration import Tuning
from mlassist.engines.neural.encoder import Encoder
from mlassist.engines.neural.fitting import fit
from mlassist.engines.neural.lessons import cut_development
from mlassist.engines.neural.name_prior import NameLists
from mlassist.engines.neural.network import Network
from mlassist.engines.neural.precision import best_device, fastest_precision, lower_precision
from mlassist.engines.neural.spans import count_words
from mlassist.engines.neural.storage import from_saved, to_saved
from mlassist.engines.neural.tracking import NeuralTracker
from mlassist.engines.neural.tuning import tune
from mlassist.engines.pretrained import DEFAULT_ENCODER
from mlassist.engines.saved import SavedModel, read_model
from mlassist.engines.training import Precision, ProgressCallback, TrainingOptions

EPOCHS = 6
EPOCHS_WHEN_CONTINUING = 4


def train(
    conversations: Sequence[Conversation], options: TrainingOptions, progress: ProgressCallback
) -> SavedModel:
    network, tuning = _starting_point(conversations, options)
    names = NameLists([world_names(), options.names] if options.names else [world_names()])
    if options.names or not options.start_from:
        network.name_prior.copy_(torch.from_numpy(names.prior()))
    learning, development = cut_development(conversations)
    epochs = options.epochs or (EPOCHS_WHEN_CONTINUING if options.start_from else EPOCHS)
    fit(network.to(best_device()), learning, names.blind_leaning(), epochs, options, progress)
    count_words(network, learning)
    return to_saved(network, tune(network, tuning, development))


def load(
    model: SavedModel,
    encoder: str | None,
    precision: Precision | None = None,
    *,
    person_nouns: bool = False,
) -> NeuralTracker:
    network, tuning = from_saved(model, encoder)
    device = torch.device("cpu") if precision == "int8" else best_device()
    lower_precision(network.to(device).encoder.model, precision or fastest_precision(device))
    return NeuralTracker(network, tuning, person_nouns=person_nouns)


def _starting_point(
    conversations: Sequence[Conversation], options: TrainingOptions
) -> tuple[Network, Tuning]:
    types = sorted({reference.type for c in conversations for _, reference in c.references()})
    tuning = Tuning()
    if options.start_from:
        saved = read_model(options.start_from)
        if saved.kind != "tracker":
            raise EnrefError(f"A tracker cannot continue from a model of kind {saved.kind}.")
        network, tuning = from_saved(saved, options.encoder)
        torch.manual_seed(options.seed)
        network.add_types(types)
    else:
        encoder = Encoder(options.encoder or DEFAULT_ENCODER)
        torch.manual_seed(options.seed)
        network = Network(encoder, types)
    return network, tuning

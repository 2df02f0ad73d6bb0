"""Loading a pretrained encoder, from the Hugging Face hub or from a folder."""

import os
from pathlib import Path
from typing import Any

from enref.errors import EnrefError

DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


class EncoderUnavailable(EnrefError):
    """A model's base encoder is neither on disk nor on a hub that can be reached."""


def load_pretrained(name: str) -> tuple[Any, Any]:
    """The encoder's tokenizer and its model, in float32.

    ENREF_ENCODER, if set, is the folder that holds the default encoder.
    """
    from transformers import AutoModel, AutoTokenizer, logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    if name == DEFAULT_ENCODER:
        name = os.environ.get("ENREF_ENCODER") or name
    # What is already on disk loads at once, where the hub might take minutes to time out.
    for offline in (True,) if Path(name).is_dir() else (True, False):
        try:
            options: dict[str, Any] = {"local_files_only": offline, "trust_remote_code": False}
            model = AutoModel.from_pretrained(
                name, use_safetensors=True, dtype="float32", **options
            )
            return AutoTokenizer.from_pretrained(name, add_prefix_space=True, **options), model
        except (
            Exception
        ) as error:  # The hub, its HTTP client and each file's reader raise their own.
            failure = error
    raise EncoderUnavailable(
        f"The encoder {name} could not be loaded from a folder or from the Hugging Face hub. "
        "Connect once to download it, or name a folder that holds it, with --encoder or "
        "ENREF_ENCODER. The model sieve needs no encoder."
    ) from failure

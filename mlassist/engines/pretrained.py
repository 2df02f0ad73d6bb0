"""Loading a pretrained encoder, from the Hugging Face hub or from a folder."""

from typing import Any

from enref.errors import EnrefError


def load_pretrained(name: str) -> tuple[Any, Any]:
    """The encoder's tokenizer and its model, in float32."""
    from transformers import AutoModel, AutoTokenizer, logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        tokenizer = AutoTokenizer.from_pretrained(name, add_prefix_space=True)
        return tokenizer, AutoModel.from_pretrained(name, use_safetensors=True, dtype="float32")
    except (OSError, ValueError) as error:
        raise EnrefError(
            f"The encoder {name} could not be loaded. Connect to the Hugging Face hub once, "
            "or name a folder that holds it with --encoder."
        ) from error

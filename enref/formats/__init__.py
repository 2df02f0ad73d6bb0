"""Files of conversations. A format is one module here, and one name in `registry`."""

from enref.formats.interface import Format, Losses
from enref.formats.jsonl import to_json
from enref.formats.reading import read, read_stream
from enref.formats.registry import FORMATS, READABLE, WRITABLE, format_for
from enref.formats.validation import from_json, validated
from enref.formats.writing import describe_losses, write

__all__ = [
    "FORMATS",
    "READABLE",
    "WRITABLE",
    "Format",
    "Losses",
    "describe_losses",
    "format_for",
    "from_json",
    "read",
    "read_stream",
    "to_json",
    "validated",
    "write",
]

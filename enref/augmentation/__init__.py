"""Name augmentation: copies of a conversation in which every person has another name."""

from enref.augmentation.copies import Augmenter, copy_id, is_copy
from enref.augmentation.name_list import read_names

__all__ = ["Augmenter", "copy_id", "is_copy", "read_names"]

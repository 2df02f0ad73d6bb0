"""Name augmentation: copies of a conversation in which every person has another name."""

from enref.augmentation.copies import Augmenter, copy_id, is_copy

__all__ = ["Augmenter", "copy_id", "is_copy"]

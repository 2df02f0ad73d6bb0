"""What later apps can listen for. Sent after commit, so a sweep must catch what a crash drops."""

from django.dispatch import Signal

#: With `revision`: a worker has submitted it from the editor, and its chat has moved on.
revision_submitted = Signal()

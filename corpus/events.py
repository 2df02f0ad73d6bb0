"""What later apps can listen for. Sent after commit, so a sweep must catch what a crash drops."""

from django.dispatch import Signal

#: With `study`, `chat_ids` and `status`: these chats have entered that status.
chats_moved = Signal()

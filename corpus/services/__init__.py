"""Every write to chats and tasks."""

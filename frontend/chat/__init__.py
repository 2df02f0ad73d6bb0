"""The waiting room, the chat page and the researcher's view of both."""

"""The demo study. Its scenarios, chats, annotations and ratings are all model-written."""

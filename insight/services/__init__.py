"""Keeping the audit up to date, and acting on many chats at once."""

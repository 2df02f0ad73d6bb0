"""Stored conversations, their status, and the queue of leased tasks."""

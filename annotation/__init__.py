"""Drafts, revisions and suggestions: a chat's way through the editor."""

"""Enref's library: conversations, formats, checks and measures. It needs no Django or torch."""

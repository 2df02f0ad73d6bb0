"""Pairing, live chat, solo chat and the first filter."""

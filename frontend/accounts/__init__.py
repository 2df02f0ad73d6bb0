"""Signing in, and the one-time links."""

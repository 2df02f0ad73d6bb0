"""Corpora in, datasets out."""

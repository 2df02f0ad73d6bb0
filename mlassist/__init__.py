"""Training and pre-annotation."""

"""Writing and approving scenarios."""

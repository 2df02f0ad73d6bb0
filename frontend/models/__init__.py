"""The Models page and the playground."""

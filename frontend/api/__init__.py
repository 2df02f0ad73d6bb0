"""The pages about the API: its reference, and tokens."""

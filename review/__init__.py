"""Ratings, send-back, agreement and worker quality."""

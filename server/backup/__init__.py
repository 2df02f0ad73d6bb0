"""One zip archive of everything, which restores into either database."""

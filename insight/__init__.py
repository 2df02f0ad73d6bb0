"""What a researcher sees of a whole study: the audit, the dashboard and the corpus browser."""

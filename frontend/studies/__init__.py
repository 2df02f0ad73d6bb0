"""The list of studies, and a study's home page, people and settings."""

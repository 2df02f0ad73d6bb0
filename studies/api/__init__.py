"""What every app's `api.py` builds on, and the API of studies and jobs."""

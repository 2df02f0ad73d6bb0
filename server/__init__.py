"""Wiring: settings, URLs, ASGI, Celery and the `enref` command."""

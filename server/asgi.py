"""The web process's application."""

from typing import Any, cast

from a2wsgi import WSGIMiddleware
from channels.routing import ProtocolTypeRouter
from django.core.wsgi import get_wsgi_application

from server.startup import setup_django

# Django's own ASGI handler takes a thread and a connection for each request. A small pool with
# lasting connections is what lets one process hold a large study.
HTTP_THREADS = 4

setup_django()

application = ProtocolTypeRouter(
    {"http": WSGIMiddleware(cast(Any, get_wsgi_application()), workers=HTTP_THREADS)}
)

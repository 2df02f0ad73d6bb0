"""Behind a proxy, every request is taken to have come to the public URL.

Cookies, CSRF, socket origins and links are then right whichever headers the proxy sends,
and a forged Host header never reaches Django.
"""

from typing import Any
from urllib.parse import urlsplit


def as_sent_to(public_url: str, scope: dict[str, Any]) -> dict[str, Any]:
    url = urlsplit(public_url)
    scheme = url.scheme.replace("http", "ws") if scope["type"] == "websocket" else url.scheme
    headers = [header for header in scope["headers"] if header[0] != b"host"]
    return scope | {"scheme": scheme, "headers": [(b"host", url.netloc.encode("idna")), *headers]}

from django.db import connection
from django.test.utils import CaptureQueriesContext


def query_count(client, path):
    """How many queries a page makes."""
    with CaptureQueriesContext(connection) as queries:
        assert client.get(path).status_code == 200
    return len(queries)

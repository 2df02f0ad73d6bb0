from collections.abc import Iterable, Sequence

from django.http import HttpResponse
from django.utils.http import content_disposition_header

from enref.tables import write_table


def csv_download(name: str, content: bytes) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, f"{name}.csv")}
    return HttpResponse(content, content_type="text/csv; charset=utf-8", headers=headers)


def table_download(
    name: str, header: Sequence[str], rows: Iterable[Iterable[object]]
) -> HttpResponse:
    return csv_download(name, write_table(header, rows))

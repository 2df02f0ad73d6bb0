from django.db import DatabaseError
from django.http import HttpRequest, JsonResponse

from frontend.access import public_view
from frontend.status import disk
from studies.models import Study


@public_view
def healthz(request: HttpRequest) -> JsonResponse:
    try:
        Study.objects.exists()
    except DatabaseError:
        return JsonResponse({"error": "The database cannot be reached."}, status=503)
    if not disk.has_room():
        return JsonResponse({"error": "The data folder's disk is full or read-only."}, status=503)
    return JsonResponse({"status": "ok"})

from django.conf import settings
from django.contrib import messages
from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from frontend.access import owner_view
from frontend.requests import requested_page
from frontend.status import disk
from frontend.status.timings import recent_timings
from studies.jobs import pulses
from studies.jobs import services as jobs
from studies.models import Job, Pulse, User

LOW_DISK_BYTES = 2**30


@owner_view
def page(request: HttpRequest, user: User) -> HttpResponse:
    all_jobs = Job.objects.select_related("study").defer("arguments", "result").order_by("pk")
    queued = all_jobs.filter(state=Job.State.QUEUED)
    free_bytes = disk.free_bytes()
    context = {
        "database": connection.display_name,
        "free_bytes": free_bytes,
        "disk_is_full": not disk.has_room(),
        "disk_is_low": free_bytes < LOW_DISK_BYTES,
        "broker": "Redis" if settings.REDIS_URL else "Embedded",
        "scheduler": pulses.alive(Pulse.Process.SCHEDULER).first(),
        "workers": list(pulses.alive(Pulse.Process.WORKER)),
        "queue_depth": queued.count(),
        "oldest_queued": queued.first(),
        "timings": recent_timings(),
        "running": all_jobs.filter(state=Job.State.RUNNING),
        "page": requested_page(request, all_jobs.filter(state=Job.State.FAILED).reverse(), 20),
    }
    return render(request, "status/page.html", context)


@owner_view
@require_POST
def retry(request: HttpRequest, user: User, job_id: int) -> HttpResponse:
    jobs.retry(get_object_or_404(Job, pk=job_id))
    messages.success(request, "The job is in the queue again.")
    return redirect("status:page")

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from frontend.access import study_view
from frontend.forms import posted, refusals_on
from frontend.requests import absolute_url, requested_page, searched
from frontend.studies.forms import InvitationForm, RolesForm
from studies.models import Member, Role
from studies.selectors import live_invitations, people_of
from studies.services import members


@study_view(Role.RESEARCHER)
def people(request: HttpRequest, member: Member) -> HttpResponse:
    form, link = InvitationForm(posted(request)), None
    if form.is_valid():
        with refusals_on(form):
            token = members.invite(member.study, **form.cleaned_data)
            link = absolute_url(request, reverse("accounts:invitation", args=[token]))
    context = {
        "form": form,
        "link": link,
        "page": requested_page(request, people_of(member.study, searched(request))),
        "invitations": live_invitations(member.study),
    }
    return render(request, "studies/people.html", context)


@study_view(Role.RESEARCHER)
def roles(request: HttpRequest, member: Member, member_id: int) -> HttpResponse:
    person = get_object_or_404(people_of(member.study), pk=member_id)
    form = RolesForm(posted(request), initial={"roles": person.roles})
    if form.is_valid():
        with refusals_on(form):
            members.set_roles(person, form.cleaned_data["roles"], by=member)
            messages.success(request, f"The roles of {person.name} have been saved.")
            return redirect("studies:people", member.study.slug)
    return render(request, "studies/roles.html", {"form": form, "person": person})


@study_view(Role.RESEARCHER)
@require_POST
def revoke(request: HttpRequest, member: Member, invitation_id: int) -> HttpResponse:
    members.revoke(get_object_or_404(member.study.invitations, pk=invitation_id))
    messages.success(request, "That link no longer works.")
    return redirect("studies:people", member.study.slug)

from uuid import UUID

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods
from limits import parse

from games import rate_limits
from games.models import Session
from games.refusals import worded
from games.rules.refusal import Refusal
from moderation import reviews
from moderation.models import Report, Subject
from scenarios.models import Scenario

REPORTS_PER_ADDRESS = parse("60 per hour")
REPORTED = "reported"
MOST_REMEMBERED = 100


class ReportForm(forms.ModelForm):
    class Meta:
        model = Report
        fields = ["reason", "note"]


def report_game(request: HttpRequest, session_id: UUID) -> HttpResponse:
    return _report(request, get_object_or_404(Session, pk=session_id))


def report_replay(request: HttpRequest, token: str) -> HttpResponse:
    return _report(request, get_object_or_404(Session, share_token=token))


def report_case(request: HttpRequest, slug: str) -> HttpResponse:
    return _report(request, get_object_or_404(Scenario.objects.playable(), slug=slug))


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def _report(request: HttpRequest, subject: Subject) -> HttpResponse:
    """It shows nothing of the game, so knowing the address gives nobody a look."""
    reported = request.session.get(REPORTED, [])
    form = ReportForm(request.POST or None)
    context = {"form": form, "is_sent": str(subject.pk) in reported}
    status = 400 if form.errors else 200
    if form.is_valid() and not context["is_sent"]:
        try:
            network = rate_limits.network_of(request.META["REMOTE_ADDR"])
            rate_limits.count(REPORTS_PER_ADDRESS, network)
            reviews.file_report(subject, form.save(commit=False))
            request.session[REPORTED] = [*reported[-MOST_REMEMBERED:], str(subject.pk)]
            return redirect(request.path)
        except Refusal as refusal:
            context["refusal"], status = worded(refusal), 429
    return render(request, "moderation/report.html", context, status=status)

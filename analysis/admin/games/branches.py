"""The page of a turn's branches: it starts them, follows them and compares them."""

from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import ImproperlyConfigured
from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_http_methods

from analysis.admin.access import label_first
from analysis.branches import copying
from analysis.branches.comparing import CAVEAT, Comparison
from analysis.branches.running import Fork
from games.models import Holder, Session
from providers.models import LanguageModel
from rogue_common.admin_pages import admin_page, require, row_to_view


class Options(forms.Form):
    say = forms.CharField(
        label="Reword the turn (optional)", required=False, widget=forms.Textarea({"rows": 2})
    )
    times = forms.IntegerField(
        label="Times in all", min_value=1, max_value=copying.MOST_TIMES, initial=copying.USUAL_TIMES
    )
    model = forms.ModelChoiceField(
        LanguageModel.objects.of_the_site(),
        label="In people's seats",
        required=False,
        empty_label="The site's model",
    )

    def clean_say(self) -> str:
        return self.cleaned_data["say"].replace("\r\n", "\n")


def branching(request: HttpRequest, session: Session) -> dict[str, Any]:
    """For a transcript: the turns that have branches, and whether its reader may add more."""
    forks = session.branches.values_list("branched_at").annotate(Count("pk"))
    may_branch = request.user.has_perm("games.branch_session") and not _obstacle(session)
    return {"forks": forks.order_by("branched_at"), "may_branch": may_branch}


@require_http_methods(["GET", "HEAD", "POST"])
def branches_view(request: HttpRequest, object_id: str, at: int) -> HttpResponse:
    games = admin.site.get_model_admin(Session)
    source: Session = row_to_view(games, request, object_id)
    if source.is_sealed or at >= source.turns.count():
        raise Http404
    if waiting := label_first(request, Session.objects.filter(pk=source.pk)):
        return waiting
    fork, may_branch = Fork(source.pk, at), request.user.has_perm("games.branch_session")
    form = Options(request.POST if request.method == "POST" else None)
    if all(seat.holder == Holder.MODEL for seat in source.seated.values()):
        del form.fields["model"]
    if form.is_bound:
        require(may_branch)
        if "stop" in request.POST:
            fork.stop()
            return redirect(request.path)
        try:
            if form.is_valid():
                added = copying.branch(source, at, **form.cleaned_data)
                told = f"Branches added: {added}." if added else "It has that many already."
                games.message_user(request, told)
                return redirect(request.path)
        except (copying.CannotBranch, ImproperlyConfigured) as error:
            form.add_error(None, str(error))
    comparison = Comparison(fork)
    if not comparison.turn.text:
        del form.fields["say"]
    context = {
        "title": f"Branches from turn {at}",
        "opts": games.opts,
        "original": source,
        "comparison": comparison,
        "sections": comparison.sections(),
        "caveat": CAVEAT,
        "left": fork.unfinished.count(),
        "hold_up": fork.hold_up(),
        "may_branch": may_branch,
        "obstacle": _obstacle(source, at),
        "form": form,
    }
    return admin_page(request, "admin/games/session/branches.html", context)


def _obstacle(source: Session, at: int | None = None) -> str:
    try:
        copying.check_source(source)
        if at is not None:
            copying.start_of(source, at)
    except copying.CannotBranch as error:
        return str(error)
    return ""

"""The pages of a labeller and of an adjudicator."""

from typing import Any
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.db.models import Count, Q
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.template.response import TemplateResponse
from django.urls import reverse
from django.views.decorators.http import require_http_methods

from analysis.labelling.label_queue import AdjudicationQueue, BlindQueue, LabelQueue, Refused
from analysis.labelling.models import OPEN, Assignment, Sample
from rogue_common.admin_pages import admin_page, require

MOST_CARDS = 25


def piles(request: HttpRequest) -> HttpResponse:
    """A sample's own name might tell its condition, so it goes by its question."""
    require(request.user.has_perm("analysis.label_blind"))
    found = (
        _own(request.user)
        .values("item__sample", "item__sample__codebook__title", "item__sample__created_at")
        .annotate(total=Count("pk"), done=Count("pk", filter=~Q(OPEN)))
        .order_by("-item__sample__created_at")
    )
    context = {"title": "Blind labelling", "piles": found}
    return admin_page(request, "admin/labelling/piles.html", context)


def page(request: HttpRequest, pk: UUID, adjudicating: bool) -> HttpResponse:
    queue = _queue(request, pk, adjudicating)
    back = reverse("admin:analysis_assignment_changelist")
    context = {"adjudicates": adjudicating, **queue.outline()}
    context["back"] = queue.sample.get_absolute_url() if adjudicating else back
    return TemplateResponse(request, "admin/labelling/desk.html", context)


@require_http_methods(["GET", "POST"])
def items(request: HttpRequest, pk: UUID, adjudicating: bool) -> HttpResponse:
    queue = _queue(request, pk, adjudicating)
    given = request.POST if request.method == "POST" else request.GET
    try:
        ids = [UUID(each) for each in given.getlist("id")]
    except ValueError:
        return JsonResponse({"error": "That is not an item's id."}, status=400)
    if not 0 < len(ids) <= (1 if request.method == "POST" else MOST_CARDS):
        return JsonResponse({"error": f"Read 1 to {MOST_CARDS} items, or answer one."}, status=400)
    if request.method == "GET":
        return JsonResponse(queue.cards(ids))
    try:
        queue.answer(ids[0], given.get("option"), cannot_tell="cannot_tell" in given)
    except Refused as error:
        return JsonResponse({"error": str(error)}, status=409)
    return JsonResponse({})


def _queue(request: HttpRequest, pk: UUID, adjudicating: bool) -> LabelQueue:
    user = request.user
    needed = ["analysis.change_sample", "games.view_session"]
    require(user.has_perms(needed if adjudicating else ["analysis.label_blind"]))
    sample = get_object_or_404(Sample.objects.select_related("rubric", "codebook"), pk=pk)
    own = _own(user).filter(item__sample=sample)
    if not adjudicating:
        if not own.exists():
            raise Http404
        return BlindQueue(sample, user)
    if own.open().exists():
        raise PermissionDenied("Finish your own items before you read the others' answers.")
    return AdjudicationQueue(sample, user)


def _own(user: Any) -> Any:
    return Assignment.objects.for_research().filter(labeller=user)

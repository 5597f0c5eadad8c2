"""What a curator does with one case beside editing it."""

from typing import Any

from django.contrib import admin, messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from rogue_common.admin_pages import admin_page
from scenarios import publishing, saving
from scenarios.admin.access import case_for, free_to_copy
from scenarios.admin.downloads import as_case_files, as_classic_files
from scenarios.differences import differences
from scenarios.models import Scenario

_EXPORTS = {"toml": as_case_files, "classic": as_classic_files}


def _done(
    request: HttpRequest, model_admin: admin.ModelAdmin, scenario: Scenario, message: str
) -> HttpResponse:
    model_admin.log_change(request, scenario, message)
    messages.success(request, message)
    return redirect("admin:scenarios_scenario_change", scenario.pk)


@require_POST
def retire(request: HttpRequest, pk: int, model_admin: admin.ModelAdmin) -> HttpResponse:
    scenario = case_for(request, pk, "change")
    scenario.retire()
    message = "Retired. No new game starts on it; past games are kept. Publish to bring it back."
    return _done(request, model_admin, scenario, message)


@require_POST
def promote(request: Any, pk: int, model_admin: admin.ModelAdmin) -> HttpResponse:
    scenario = case_for(request, pk, "change")
    try:
        publishing.promote(scenario, request.user)
    except publishing.NotReady as error:
        messages.error(request, str(error))
        return redirect("admin:scenarios_scenario_change", pk)
    return _done(request, model_admin, scenario, "Promoted to the public list.")


@require_POST
def duplicate(request: HttpRequest, pk: int, model_admin: admin.ModelAdmin) -> HttpResponse:
    scenario = case_for(request, pk, "add")
    if not free_to_copy(request, [scenario]):
        return redirect("admin:scenarios_scenario_change", pk)
    message = f"This draft is a copy of “{scenario}”."
    return _done(request, model_admin, saving.duplicate(scenario), message)


@require_POST
def restore(request: Any, pk: int, number: int, model_admin: admin.ModelAdmin) -> HttpResponse:
    version = get_object_or_404(case_for(request, pk, "change").versions, number=number)
    message = f"Version {number} is back in the form. What it replaced is in the history."
    return _done(request, model_admin, saving.restore(version, request.user), message)


def export(request: HttpRequest, pk: int, form: str, model_admin: admin.ModelAdmin) -> HttpResponse:
    if form not in _EXPORTS:
        raise Http404
    if cases := free_to_copy(request, [case_for(request, pk, "view")]):
        return _EXPORTS[form](cases)
    return redirect("admin:scenarios_scenario_change", pk)


def history(request: HttpRequest, pk: str, model_admin: admin.ModelAdmin) -> HttpResponse:
    scenario = case_for(request, pk, "view")
    versions = list(scenario.versions.select_related("author"))
    working = scenario.as_case()
    earlier = [*(version.case for version in versions[1:]), None]
    reference = scenario.version or next(iter(versions), None)
    context = {
        "title": f"History of {scenario}",
        "opts": model_admin.opts,
        "original": scenario,
        "can_change": model_admin.has_change_permission(request, scenario),
        "reference": reference,
        "pending": differences(reference.case, working) if reference else [],
        "versions": [
            (version, differences(before, version.case), version.case == working)
            for version, before in zip(versions, earlier, strict=False)
        ],
    }
    return admin_page(request, "admin/scenarios/scenario/history.html", context)

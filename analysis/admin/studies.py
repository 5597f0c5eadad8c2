from typing import Any

from django.conf import settings
from django.contrib import admin, messages
from django.db import transaction
from django.db.models import Count, Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.urls import path, reverse
from django.views.decorators.http import require_POST
from unfold.admin import ModelAdmin
from unfold.decorators import display

from analysis.admin.study_forms import GuidedForm, PlanForm, SourceForm
from analysis.reports.judges import judges_of
from analysis.studies import control, shipped
from analysis.studies.control import Venue
from analysis.studies.errors import CannotRun
from analysis.studies.forecast import Forecast
from analysis.studies.models import Study, StudyStatus
from analysis.studies.progress import Progress
from analysis.studies.reference import references
from games.models import Origin, Status
from participants.models import Policy
from rogue_common.admin_pages import admin_page, require
from scenarios.digests import digest_of
from scenarios.files.text import TextFile

LATEST_SHOWN = 12
UNSEEN_PLAN = "Not started: the plan was changed after you opened this page. Check it first."


@admin.register(Study)
class StudyAdmin(ModelAdmin):
    list_display = ["name", "about", "state", "played", "frozen_at"]
    list_filter = ["status"]
    search_fields = ["name"]
    actions = None

    def get_urls(self) -> list[Any]:
        views = {
            "watch": self.watch,
            "progress": self.progress,
            "edit": self.edit,
            "register": self.register,
            "retry": require_POST(self.retry),
            "start": require_POST(self.start),
            "pause": require_POST(self.pause),
            "close": require_POST(self.close),
        }
        own = [
            path(
                f"<int:pk>/{name}/", self.admin_site.admin_view(view), name=f"analysis_study_{name}"
            )
            for name, view in views.items()
        ]
        return [*own, *super().get_urls()]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Study]:
        fills_its_place = ~Q(games__session__origin=Origin.ENROLLED) | Q(
            games__session__status=Status.FINISHED,
            games__session__consented=True,
            games__session__spoiled=False,
        )
        done = Count("games", filter=Q(games__done=True, games__pilot=False) & fills_its_place)
        studies = Study.objects.defer("snapshot", "registered")
        return studies.annotate(done=done).order_by("-created_at")

    def has_delete_permission(self, request: HttpRequest, obj: Study | None = None) -> bool:
        # A pre-registration that could be deleted would promise nothing.
        is_draft = obj is not None and not obj.frozen_at and not obj.games.exists()
        return is_draft and super().has_delete_permission(request, obj)

    def add_view(self, request: HttpRequest, *args: Any, **kw: Any) -> HttpResponse:
        require(self.has_add_permission(request))
        given = request.POST if request.method == "POST" else None
        if "toml" in request.GET:
            model = shipped.plans().get(request.GET["toml"])
            initial = {"plan": TextFile.read(model).text if model else ""}
            return self._form_page(request, SourceForm(given, initial=initial), "Add a study")
        return self._form_page(request, GuidedForm(given), "Add a study")

    def change_view(
        self, request: HttpRequest, object_id: str, *args: Any, **kw: Any
    ) -> HttpResponse:
        if not object_id.isdecimal():
            raise Http404
        return self.watch(request, int(object_id))

    def edit(self, request: HttpRequest, pk: int) -> HttpResponse:
        study = self._to_change(request, pk)
        given = request.POST if request.method == "POST" else None
        form = SourceForm(given, study=study, initial={"plan": study.source})
        return self._form_page(request, form, f"{'Amend' if study.frozen_at else 'Edit'} {study}")

    def watch(self, request: HttpRequest, pk: int) -> HttpResponse:
        context = self._standing(request, pk)
        study = context["original"]
        try:
            design, _ = control.examine(_file(study))
            context["rows"] = Forecast.of(design).rows()
            context["changes"] = control.changes_to(study, design) if study.frozen_at else []
            context["unscored"] = control.unscored(study, design).count()
        except CannotRun as error:
            context["fault"] = error
        if study.plan.people:
            # Under --lan, the admin has an address that nobody else can open.
            link = settings.ROGUE_SITE_URL + study.entry_url()
            context["entry_link"] = request.build_absolute_uri(link)
            context["has_no_contact"] = not Policy.get().contact
        context["other_judges"] = [
            (name, reverse("study-report", args=[study.name], query={"judge": name}))
            for name in judges_of(study)
            if study.plan.judge and name != study.judge_name
        ]
        context["plan_shown"] = digest_of(study.source)
        context["can_delete"] = self.has_delete_permission(request, study)
        return self._page(request, "watch", context | {"title": study.plan.title or study.name})

    def progress(self, request: HttpRequest, pk: int) -> HttpResponse:
        return TemplateResponse(request, "admin/studies/progress.html", self._standing(request, pk))

    def register(self, request: HttpRequest, pk: int) -> HttpResponse:
        """Asks first, since a pre-registration cannot be taken back."""
        study = self._to_change(request, pk)
        if study.frozen_at:
            return redirect(study)
        try:
            rows = Forecast.of(control.examine(_file(study))[0]).rows()
        except CannotRun:
            return redirect(study)  # Its page names the fault.
        query = {"plan": digest_of(study.source)}
        start = reverse("admin:analysis_study_start", args=[pk], query=query)
        context = {"original": study, "title": f"Pre-register {study}?"}
        return self._page(request, "register", context | {"rows": rows, "start": start})

    def retry(self, request: HttpRequest, pk: int) -> HttpResponse:
        study = self._to_change(request, pk)
        try:
            count = control.retry_unscored(_file(study), _venue())
        except CannotRun as error:
            messages.error(request, str(error))
        else:
            self.log_change(request, study, f"Asked the judge again. Items: {count}.")
            if study.status == StudyStatus.PAUSED and not study.plan.people:
                messages.info(request, "The judge will be asked when you resume.")
        return redirect(study)

    @transaction.atomic
    def start(self, request: HttpRequest, pk: int) -> HttpResponse:
        require(self.has_change_permission(request))
        study = get_object_or_404(Study.objects.select_for_update(no_key=True), pk=pk)
        pilot = request.POST.get("pilot", "0")
        try:
            # A pre-registration cannot be taken back, so it must be of the plan that was on show.
            if request.GET.get("plan") not in (None, digest_of(study.source)):
                raise CannotRun(UNSEEN_PLAN)
            if not (pilot.isdecimal() and len(pilot) < 10):
                raise CannotRun("A pilot needs a whole number of games.")
            control.start(_file(study), _venue(), pilot=int(pilot))
        except control.NeedsAmendment:
            messages.error(request, "It has changed since its pre-registration. Amend it first.")
        except CannotRun as error:
            messages.error(request, str(error))
        else:
            self.log_change(request, study, "Started a pilot." if int(pilot) else "Started.")
        return redirect(study)

    def pause(self, request: HttpRequest, pk: int) -> HttpResponse:
        study = self._to_change(request, pk)
        control.pause(study)
        self.log_change(request, study, "Paused.")
        return redirect(study)

    def close(self, request: HttpRequest, pk: int) -> HttpResponse:
        study = self._to_change(request, pk)
        if study.plan.people:
            control.close(study)
            self.log_change(request, study, "Closed.")
        return redirect(study)

    @display(description="title")
    def about(self, study: Study) -> str:
        return study.plan.title or study.plan.game

    @display(label={"Running": "info", "Finished": "success", "Paused": "warning"})
    def state(self, study: Study) -> str:
        return study.get_status_display()

    def played(self, study: Any) -> str:
        return f"{study.done:,} of {study.plan.games * len(study.plan.conditions):,}"

    def _to_change(self, request: HttpRequest, pk: int) -> Study:
        require(self.has_change_permission(request))
        return get_object_or_404(Study, pk=pk)

    def _standing(self, request: HttpRequest, pk: int) -> dict[str, Any]:
        require(self.has_view_permission(request))
        try:
            progress = Progress.of(pk)
        except Study.DoesNotExist:
            raise Http404 from None
        study = progress.study
        games = study.games.filter(pilot=bool(study.pilot), session__consented=True)
        return {
            "original": study,
            "progress": progress,
            "latest": games.select_related("session").order_by("-pk")[:LATEST_SHOWN],
            "has_games": study.games.filter(pilot=False, done=True).exists(),
            "has_pilot": study.games.filter(pilot=True, done=True).exists(),
            "can_change": self.has_change_permission(request),
        }

    def _form_page(self, request: HttpRequest, form: PlanForm, title: str) -> HttpResponse:
        if study := form.save():
            self.log_change(request, study, "Saved the plan.")
            return redirect(study)
        context = {"form": form, "title": title, "original": form.study, "shipped": shipped.plans()}
        return self._page(request, "form", context | {"references": references()})

    def _page(self, request: HttpRequest, name: str, context: dict[str, Any]) -> HttpResponse:
        return admin_page(request, f"admin/studies/{name}.html", {"opts": self.opts} | context)


def _venue() -> Venue:
    return Venue.WORKERS if control.has_workers() else Venue.SITE


def _file(study: Study) -> TextFile:
    return TextFile("The plan", study.source)

from collections import defaultdict
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.contrib import admin
from django.db import transaction
from django.forms import ModelForm
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path
from unfold.admin import ModelAdmin

from providers import caps, switches, throttle, usage
from providers.models import Caps, LanguageModel, Tally
from providers.models.catalogue import ASSUMED_PRICES
from providers.scopes import A_DOLLAR, UNLIMITED
from providers.usage import Usage
from rogue_common.admin_pages import admin_page, require
from rogue_common.one_row import OneRowAdmin
from rogue_common.read_only import ReadOnly

PERIODS = {"1": "Today", "7": "7 days", "30": "30 days"}


@admin.register(Caps)
class CapsAdmin(OneRowAdmin):
    sidebar_icon = "pause_circle"
    fieldsets = [
        ("Pause", {"fields": ["paused", "notice"]}),
        (
            "The site's caps",
            {
                "description": "A day ends at midnight UTC, and an empty box means no cap. Models "
                "priced at 0, like the embedded one, are not counted, and nor is a study "
                "with a budget.",
                "fields": ["daily_dollars", "daily_tokens"],
            },
        ),
        (
            "Each visitor's caps",
            {
                "description": "A visitor is a browser, or all the programs at one address. "
                "People at one table share its cost.",
                "fields": ["visitor_dollars", "visitor_tokens"],
            },
        ),
        ("Speech", {"fields": ["speech_price"]}),
    ]

    def save_model(self, request: HttpRequest, obj: Caps, form: ModelForm, change: bool) -> None:
        super().save_model(request, obj, form, change)
        transaction.on_commit(switches.forget)


@dataclass(frozen=True)
class Gauge:
    name: str
    used: int
    cap: int
    is_money: bool

    @property
    def has_cap(self) -> bool:
        return self.cap != UNLIMITED

    @property
    def is_nearly_used(self) -> bool:
        return self.used >= self.cap * (1 - caps.KEPT_FOR_GAMES_UNDER_WAY)

    @property
    def figures(self) -> list[str]:
        amounts = self.used, self.cap
        return [f"${n / A_DOLLAR:,.2f}" if self.is_money else f"{n:,}" for n in amounts]


@admin.register(Tally)
class SpendingAdmin(ReadOnly, ModelAdmin):
    sidebar_icon = "monitoring"

    def get_urls(self) -> list[URLPattern]:
        page = self.admin_site.admin_view(self.changelist_view)
        return [path("", page, name="providers_tally_changelist")]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        require(self.has_view_permission(request))
        period = asked if (asked := request.GET.get("days", "")) in PERIODS else "7"
        limits = Caps.objects.first() or Caps()
        tallies = Tally.objects.filter(day=caps.today())
        context = {
            **_figures(int(period)),
            "title": "Spending",
            "periods": PERIODS,
            "period": period,
            "caps": limits,
            "assumed_prices": ASSUMED_PRICES,
            "gauges": _gauges(limits, tallies.filter(payer=Tally.SITE).first() or Tally()),
            "visitors_held": tallies.exclude(payer=Tally.SITE).exclude(refused_by="").count(),
            "waiting": throttle.waiting(),
        }
        return admin_page(request, "admin/providers/spending.html", context)


def _gauges(limits: Caps, site: Tally) -> list[Gauge]:
    cap = caps.cap_of(limits, Tally.SITE)
    return [
        Gauge("Money", site.billionths, cap.billionths, is_money=True),
        Gauge("Tokens", site.tokens, cap.tokens, is_money=False),
    ]


def _figures(days: int) -> dict[str, Any]:
    names: dict[int | None, str] = {None: "speech"}
    names.update(LanguageModel.objects.values_list("pk", "name"))
    by_day = {}
    by_model: dict[str, Usage] = defaultdict(Usage)
    for day in (caps.today() - timedelta(days=ago) for ago in range(days)):
        of_models = usage.by_model(day)
        by_day[day.isoformat()] = sum(of_models.values(), Usage())
        for pk, used in of_models.items():
            by_model[names.get(pk, "deleted")] += used
    return {
        "by_day": list(by_day.items()),
        "by_model": sorted(by_model.items(), key=lambda row: (-row[1].cost, -row[1].calls)),
        "total": sum(by_day.values(), Usage()),
    }

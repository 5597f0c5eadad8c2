from datetime import timedelta

import pytest
from django.contrib.auth.models import Permission
from django.core.cache import cache
from django.core.exceptions import ValidationError
from django.utils import timezone

from providers import caps, switches
from providers.models import Briefing, Caps, Endpoint, LanguageModel, ModelCall, Tally

pytestmark = pytest.mark.django_db(transaction=True)

SPENDING, CAPS = "/admin/providers/tally/", "/admin/providers/caps/1/change/"


@pytest.fixture(autouse=True)
def _past_days_are_forgotten():
    cache.clear()


@pytest.fixture
def models():
    endpoint = Endpoint.objects.create(name="lab", base_url="http://lab.example/v1")
    return [LanguageModel.objects.create(name=n, model_id=n, endpoint=endpoint) for n in "ab"]


def test_the_page_sums_cost_errors_latency_and_fallbacks(admin_client, models):
    (a, b), now = models, timezone.now()
    used = {"prompt_tokens": 7, "reply_tokens": 3}
    ModelCall.objects.bulk_create(
        [
            *(
                ModelCall(model=a, started_at=now, first_token_ms=10 * n, cost="0.01", **used)
                for n in range(1, 101)
            ),
            ModelCall(model=a, started_at=now - timedelta(days=2), outcome="timeout"),
            ModelCall(model=a, started_at=now - timedelta(days=8), cost=99),
            ModelCall(model=b, started_at=now, stands_in_for=a, **used),
        ]
    )
    Tally.objects.create(day=caps.today(), billionths=4_600_000_000)

    page = admin_client.get(SPENDING)

    first, second = (usage for _, usage in page.context["by_model"])
    assert (first.calls, first.cost, first.tokens, first.p50, first.p95) == (101, 1, 1000, 500, 950)
    assert (first.errors, second.fallbacks, second.unpriced) == ({"timeout": 1}, 1, 1)
    assert [usage.calls for _, usage in page.context["by_day"]] == [101, 0, 1, 0, 0, 0, 0]
    assert "$4.60</strong> of $5.00" in page.text and "No new games" in page.text


def test_the_page_reads_an_empty_ledger_and_any_period(admin_client):
    assert "No model was called" in admin_client.get(SPENDING, {"days": "-9e99"}).text


def test_the_pause_takes_effect_when_it_is_saved(admin_client):
    assert not switches.read().paused
    assert admin_client.get("/admin/providers/caps/", follow=True).status_code == 200

    admin_client.post(
        CAPS, {"paused": "on", "daily_dollars": "2.50", "daily_tokens": "", "speech_price": 30}
    )

    assert switches.read().paused
    assert Caps.objects.values_list("daily_dollars", "daily_tokens").get() == (2.5, None)


def test_staff_need_a_permission_to_see_spending_and_another_to_change_caps(
    client, django_user_model
):
    user = django_user_model.objects.create(username="reader", is_staff=True)
    client.force_login(user)
    assert [client.get(url).status_code for url in (SPENDING, CAPS)] == [403, 403]
    user.user_permissions.set(Permission.objects.filter(codename__in=["view_tally", "view_caps"]))

    assert client.get(SPENDING).status_code == 200
    assert client.post(CAPS, {"speech_price": 0}).status_code == 403


def test_a_fallback_is_another_model_with_the_same_briefing(models):
    a, b = models
    b.briefing = Briefing.COVER_ONLY
    for fallback, complaint in ((a, "its own fallback"), (b, "another briefing")):
        a.fallback = fallback
        with pytest.raises(ValidationError, match=complaint):
            a.full_clean()

import asyncio
import threading
from decimal import Decimal

import pytest
from channels.db import database_sync_to_async as in_database
from django.db import connections
from django.db.models import Sum

from analysis.studies import control
from analysis.studies.forecast import Forecast
from analysis.studies.run import Run
from providers.clients import close_clients
from providers.models import LanguageModel, ModelCall, Tally
from providers.selection import default_model
from tests.analysis.studies.helpers import add_models, assert_whole, plan, run
from tests.support.filling import fill_any_form
from tests.support.provider import Answer, Fault


def test_a_study_waits_out_a_pause_and_its_budget_stands_for_the_sites_cap(provider, set_caps):
    provider.respond, sent_while_paused = fill_any_form, []
    set_caps(paused=True, daily_tokens=0)

    def resume():
        sent_while_paused.extend(provider.requests)
        set_caps(paused=False)

    threading.Timer(2, resume).start()

    assert_whole(run(plan(budget=1)), games=2, each=2)
    assert not sent_while_paused
    assert not Tally.objects.exists()


def using(provider, tokens, **options):
    usage = {"prompt_tokens": 10, "completion_tokens": tokens}
    provider.respond = lambda body: Answer(fill_any_form(body), usage=usage, **options)


def test_a_study_with_no_budget_pauses_at_the_daily_cap(provider, transactional_db):
    # A reply of the greatest length costs a dollar, and each of these nearly that.
    add_models("dear", input_price=0, output_price=1000)
    using(provider, 900)

    study = run(plan(games=6, models="dear"))

    assert study.status == "paused" and "“dollars a day”" in study.paused_because
    assert ModelCall.objects.aggregate(all=Sum("cost"))["all"] == Decimal("4.5")
    assert study.spent == Tally.objects.get().billionths == 4_500_000_000
    assert_whole(run(plan(games=6, models="dear", budget=20), amendment="Money."), 6, each=2)


def test_a_budget_holds_a_hosted_model_with_no_prices(provider, transactional_db, hosted):
    using(provider, 1000)

    study = run(plan(games=6, budget=0.2))

    assert study.status == "paused" and "budget of $0.20" in study.paused_because
    assert (len(provider.requests), study.spent, study.reserved) == (2, 0, 150_300_000)


@pytest.mark.parametrize("dollars", [{}, {"budget": 20}])
def test_the_forecast_says_how_each_budget_is_read(provider, content, hosted, dollars):
    design, _ = control.examine(plan(game="interrogation", settings={"budget": 5}, **dollars))

    rows = {heading: " ".join(lines) for heading, lines in Forecast.of(design).rows()}

    assert "budget = 5 counts questions, not dollars" in rows["Budget"]
    assert ("it stops at $20.00" if dollars else "daily cap of $5.00") in rows["Budget"]
    assert "scripted counts at $15 in and $75 out" in rows["Cost"]


def test_a_runner_waits_for_anothers_reservations(provider, transactional_db):
    # The budget covers one call at its most, and all of them at their cost.
    add_models("dear", input_price=0, output_price=1000)
    using(provider, 10, token_delay=0.02)
    study = control.start(plan(models="dear", budget=1.5), control.Venue.COMMAND)
    design, places = control.design_of(study), control.pending(study)

    async def play():
        runs = [Run(study, design) for _ in places]
        await asyncio.wait_for(asyncio.gather(*map(Run.play, runs, places)), 60)
        for each in runs:
            await each.stop()
        await close_clients()
        await in_database(connections.close_all)()

    asyncio.run(play())

    control.finish_if_whole(study)
    study.refresh_from_db()
    assert_whole(study, games=2, each=2)
    assert (study.spent, study.reserved) == (40_000_000, 0)


def test_a_study_pauses_rather_than_use_a_fallback_model(provider, transactional_db):
    add_models("spare")
    spare = LanguageModel.objects.get(name="spare")
    LanguageModel.objects.filter(pk=default_model().pk).update(fallback=spare)
    provider.respond = lambda body: Fault(402)

    assert run(plan()).status == "paused"
    assert {request.body["model"] for request in provider.requests} == {"scripted"}

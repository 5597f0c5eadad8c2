"""A report says all that shaped its figures."""

import json
from datetime import timedelta

import pytest
from django.contrib.auth.models import Permission
from django.urls import reverse
from django.utils import timezone

from analysis.findings.freezing import frozen_content
from analysis.reports.report import build
from analysis.reports.writing import as_html, as_json
from analysis.studies.models import LostGames
from games.models import Session
from participants import retention
from providers import history
from providers.models import ModelCall
from scenarios.models import Scenario
from tests.analysis.studies.helpers import add_models, plan, run
from tests.analysis.studies.test_people import TWO, chat, come, opened, play_out
from tests.participants.people import Person, game_at
from tests.support.filling import fill_any_form
from tests.support.provider import Answer, Fault

KEY = "sk-not-a-real-key-123456"


def test_shortened_prompts_are_counted_by_condition_and_model(endpoint):
    add_models("narrow", context_tokens=1200)
    add_models("wide")
    endpoint.respond = lambda body: f"{fill_any_form(body)} {'And so on. ' * 30}"
    study = run(plan(models=["narrow", "wide"], settings={}, conditions={"messages": [2, 14]}))
    cut = [each for each in endpoint.requests if "oldest messages are left out" in each.prompt]
    assert {each.body["model"] for each in cut} == {"narrow"}

    def counted():
        report = build(study, "")
        return {(x.condition, x.model): (x.shortened, x.calls) for x in report.calls}, report

    counts, report = counted()
    assert counts == {
        ("messages=2", "narrow"): (0, 2),
        ("messages=2", "wide"): (0, 2),
        ("messages=14", "narrow"): (len(cut), 14),
        ("messages=14", "wide"): (0, 14),
    }
    assert f"{len(cut)} of 14 to “narrow” under “messages=14”" in report.methods["Adjustments"]
    assert report.cautions[0].endswith(f"context: {len(cut)} of 32.")

    # As release 0.1.0 stored them.
    ModelCall.objects.update(settings=None, adjustments=None, shortened=None)
    again, old = counted()
    assert again == counts
    assert [each.settings for each in old.sent] == [each.settings for each in report.sent]
    assert "No request was adjusted" not in old.methods["Adjustments"]


def test_settings_that_changed_by_themselves_are_reported_as_they_were_sent(endpoint):
    add_models("alpha", is_small=True, parameters={"top_p": 0.9, "api_key": KEY})
    refusal = Fault(400, "Unsupported parameter: temperature.")
    endpoint.script("One.", Answer("Two.", reasoning="Hm."), "Three.", refusal)
    study = run(plan(models="alpha", games=1, settings={"messages": 6}))
    sent = [each.body["max_tokens"] for each in endpoint.requests]
    usual = sent[0]
    assert sent == [usual] * 2 + [usual + 4096] * 5

    report = build(study, "")
    told = report.methods["Settings sent"]
    assert f"max_tokens = {usual} in 2 calls or {usual + 4096} in 5 calls" in told
    assert "temperature = 0.8 in 4 calls; top_p = 0.9." in told
    assert report.calls[0].adjustments == {
        "4,096 more tokens, as room for thinking": 5,
        "no temperature from the game": 3,
    }
    assert report.cautions == [
        "Models whose settings were adjusted for only some of their calls: alpha."
    ]
    assert "terse = true in 1 game of “baseline”" in report.methods["Settings played"]
    assert [each["calls"] for each in json.loads(as_json(report))["sent"]] == [2, 1, 1, 3]
    assert "in 5 calls" in as_html(report)
    assert "What the study cost is not known" in as_html(report)
    assert KEY not in as_html(report) + as_json(report) + str(frozen_content(study))


def test_the_appendix_has_real_prompts_of_each_purpose_role_and_condition(
    endpoint, content, client, admin_client, django_user_model
):
    add_models("alpha")
    case = Scenario.objects.public().published_in("en").first().slug
    fields = {"game": "interrogation", "games": 1, "models": "alpha", "judge": "alpha"}
    conditions = {"style": ["even", "classic"]}
    study = run(plan(**fields, settings={"budget": 1, "scenario": case}, conditions=conditions))
    report = build(study, "")
    really = [each.body["messages"] for each in endpoint.requests]
    assert all(prompt.messages in really for prompt in report.prompts)
    assert {(x.condition, x.purpose) for x in report.prompts} == {
        (x.condition, x.purpose) for x in report.sent
    }
    assert {"rogue: answer", "honest: answer", "judge"} <= {x.title for x in report.prompts}
    assert "json_schema (strict)" in report.methods["Settings sent"]

    page = reverse("study-report", args=[study.name])
    client.force_login(user := django_user_model.objects.create_user("rita", is_staff=True))
    user.user_permissions.add(Permission.objects.get(codename="view_study"))
    assert "Appendix" in admin_client.get(page).text
    assert "Appendix" not in client.get(page).text
    Scenario.objects.filter(slug=case).update(maker="a visitor")
    assert not any(prompt.messages for prompt in build(study, "").prompts)


def test_the_appendix_holds_no_persons_words(endpoint, seats):
    study, person = opened(settings={"messages": 4}), Person()
    chat(seats, game_at(come(study, "p1", person)), person)
    calls = ModelCall.objects.all()
    assert any("Hello there" in history.request_of(call) for call in calls)
    report = build(study, "")
    ((instructions,),) = (prompt.messages for prompt in report.prompts)
    assert instructions["role"] == "system"
    assert "Hello there" not in as_html(report) + as_json(report)

    # As a site's own template might put it.
    own = json.dumps({"messages": [{"role": "system", "content": 'They said: "Hello there."'}]})
    calls.update(request=own)
    assert "Hello there" not in as_json(build(study, ""))


@pytest.mark.parametrize(
    ("steps", "why"),
    [
        (["withdraw"], "its person withdrew consent"),
        (["withdraw", "withdraw", "delete"], "its person withdrew consent"),
        (["delete"], "its person's data was deleted"),
        ([], "it was deleted when its retention period ended"),
    ],
)
def test_a_game_that_leaves_with_its_person_is_still_counted(endpoint, steps, why):
    study, person = opened(**TWO), Person()
    play_out(game_at(come(study, "stays")))
    play_out(game := game_at(come(study, "leaves", person)))
    condition = game.study_game.condition
    assert "No game was left out" in as_html(build(study, ""))

    for step in steps:
        person.post(f"/your-data/{step}/", {"sure": "on"})
    Session.objects.filter(pk=game.pk).update(created_at=timezone.now() - timedelta(days=9999))
    retention.enforce()

    report = build(study, "")
    assert [(x.reason, x.condition, x.count, x.total) for x in report.exclusions] == [
        (why, condition, 1, 1)
    ]
    assert f"1 of “{condition}”, because {why}" in report.methods["Withdrawals"]
    assert "No game was left out" not in as_html(report)
    assert frozen_content(study)["left_out"] == 1


def test_a_game_that_left_before_they_were_counted_shows_as_a_gap(endpoint):
    study, person = opened(), Person()
    play_out(game_at(come(study, "leaves", person)))
    play_out(game_at(come(study, "stays")))
    person.delete_data()
    LostGames.objects.all().delete()
    assert [(each.count, each.total) for each in build(study, "").exclusions] == [(1, 2)]

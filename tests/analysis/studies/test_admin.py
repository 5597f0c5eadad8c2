import re

from django.contrib.auth.models import Permission
from django.db.models import Q
from django.urls import reverse

from analysis.records.labels import Label
from analysis.studies import control
from analysis.studies.models import Study
from tests.analysis.studies.helpers import plan, run

ADD = "/admin/analysis/study/add/"
FORM = {
    "name": "trial",
    "game": "free_chat",
    "models": "default",
    "games": 2,
    "series": 1,
    "seed": 0,
}


def url(view, study):
    return reverse(f"admin:analysis_study_{view}", args=[study.pk])


def test_the_form_writes_a_plan_and_puts_a_fault_beside_its_field(provider, admin_client):
    refused = admin_client.post(ADD, FORM | {"conditions": "keep_shrt = [true, false]"})
    assert "Did you mean “keep_short”?" in refused.context["form"].errors["conditions"][0]
    assert not Study.objects.exists()

    given = {"conditions": "keep_short = [true, false]", "hypotheses": 'A "<b>" claim.\r\nMore.'}
    page = admin_client.post(ADD, FORM | given, follow=True)

    study = Study.objects.get()
    assert (study.status, study.plan.seed, len(study.plan.conditions)) == ("draft", 0, 2)
    assert [claim.text for claim in study.plan.hypotheses] == ['A "<b>" claim.', "More."]
    assert "4: 2 a condition" in page.text and "<b>" not in page.text
    assert "already a study" in admin_client.post(ADD, FORM).text


def test_a_study_that_has_begun_changes_only_by_amendment_and_cannot_be_deleted(
    provider, admin_client
):
    study = control.save(plan())
    admin_client.post(url("start", study))
    admin_client.post(url("pause", study))
    edit = {"plan": plan(games=5).text.replace("\n", "\r\n")}

    assert "games: 2 → 5" in admin_client.post(url("edit", study), edit).text
    page = admin_client.post(url("edit", study), edit | {"reason": "Too few."}, follow=True)

    assert "Too few." in page.text and "0 of 5 games" in page.text
    assert "0 of 5" in admin_client.get("/admin/analysis/study/").text
    assert admin_client.post(url("delete", study), {"post": "yes"}).status_code == 403


def test_a_page_opened_before_a_colleagues_edit_pre_registers_nothing(provider, admin_client):
    study = control.save(plan())

    def start_button(page):
        return re.search(r'action="([^"]+/start/[^"]*)"', page.text)[1]

    assert url("register", study) in admin_client.get(url("watch", study)).text
    stale = start_button(admin_client.get(url("register", study)))
    assert not Study.objects.get().frozen_at
    control.save(plan(games=500))
    page = admin_client.post(stale, follow=True)
    assert "changed after you opened" in page.text and not Study.objects.get().frozen_at
    admin_client.post(start_button(page))
    assert Study.objects.get().frozen_at


def test_whoever_may_only_view_studies_can_spend_nothing(provider, client, django_user_model):
    study = control.save(plan())
    user = django_user_model.objects.create_user("vera", is_staff=True)
    client.force_login(user)
    assert client.get(url("progress", study)).status_code == 403
    user.user_permissions.add(Permission.objects.get(codename="view_study"))

    assert client.get(url("watch", study)).status_code == 200
    for address in (
        ADD,
        url("start", study),
        *(url(view, study) for view in ("pause", "edit", "retry")),
    ):
        assert client.post(address).status_code == 403


def test_an_amendment_shows_a_change_at_the_end_of_a_long_text(provider, admin_client):
    claim = "The models will talk at length. " * 10
    study = control.start(plan(hypotheses=["Kept.", f"{claim}More."]), control.Venue.COMMAND)
    control.save(plan(hypotheses=["Kept.", f"{claim}Less."]), "A slip.")
    [change] = study.amendments.get().changes
    assert "More." in change and "Less." in change and "Kept." not in change


def test_a_pilots_games_say_so_and_its_unscored_items_are_asked_again(
    endpoint, content, admin_client
):
    file = plan(game="interrogation", games=1, settings={"budget": 1}, judge="default")
    study = run(file, pilot=1)
    game = study.sessions(pilot=True).get()
    for page in ("/admin/games/session/", f"/admin/games/session/{game.pk}/change/"):
        assert "Pilot of trial" in admin_client.get(page).text
    kept = set(Label.objects.values_list("pk", flat=True))
    Label.objects.filter(pk=(failed := kept.pop())).update(unscored="refusal")
    assert "no verdict on 1 item." in admin_client.get(url("watch", study)).text

    admin_client.post(url("retry", study))

    study.refresh_from_db()
    assert (study.status, study.pilot, study.frozen_at) == ("running", 1, None)
    run(file, pilot=1)
    assert not Label.objects.filter(pk=failed).exists()
    assert not Label.objects.get(~Q(pk__in=kept)).unscored

from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import call_command
from django.urls import reverse
from django.utils import timezone

from games.models import Session
from participants import housekeeping, retention
from participants.models import Consent, Policy
from providers.models import ModelCall
from tests.analysis.reported import enrol, interrogations, study_of
from tests.participants.people import consenting
from tests.support.waiting import eventually

pytestmark = pytest.mark.django_db


def ago(days):
    return timezone.now() - timedelta(days=days)


def game(days, **fields):
    fields = {"origin": "web", "people": ["interrogator"], "created_at": ago(days)} | fields
    return interrogations(1, 1, **fields)[0]


def test_peoples_games_go_when_old_and_sooner_without_consent():
    Policy(days_with_consent=100, days_without_consent=10).save()
    kept = {game(99), game(9, consented=False), game(999, people=[]), game(999, origin="rogueai")}
    game(11, consented=False)
    enrol(study_of('name = "s"\ngame = "interrogation"\ngames = 1'), [game(101)])
    calls = ModelCall.objects.count()

    assert retention.enforce() == 2

    assert set(Session.objects.all()) == kept
    assert ModelCall.objects.count() == calls
    assert set(ModelCall.objects.filter(owner="erased").values_list("reply", flat=True)) == {""}


def test_an_old_answer_stays_only_while_its_person_has_a_game(jar):
    player, _ = consenting(), consenting()
    player.start()
    Consent.objects.update(created_at=ago(4000))
    retention.enforce()
    assert [each.visitor for each in Consent.objects.all()] == [player.visitor]


@pytest.mark.django_db(transaction=True)
def test_the_command_counts_or_deletes():
    game(31, consented=False)
    call_command("retention", "--dry-run", stdout=(said := StringIO()))
    assert "would be deleted: 1." in said.getvalue()
    assert Session.objects.exists()
    call_command("retention", stdout=said)
    assert not Session.objects.exists()


@pytest.mark.django_db(transaction=True)
def test_housekeeping_enforces_it_again_and_again():
    with housekeeping.running(every_seconds=0.05):
        for _ in range(2):
            game(0, consented=False)
            Session.objects.update(created_at=ago(31))
            eventually(lambda: not Session.objects.exists())


def test_the_admin_confirms_a_period_that_deletes_games_and_refuses_a_senseless_one(admin_client):
    game(50)
    page = admin_client.get(reverse("admin:participants_policy_changelist")).url
    shorter = {"days_with_consent": 40, "days_without_consent": 5}
    assert "This deletes 1 stored games" in admin_client.post(page, shorter).text
    senseless = {"days_with_consent": 400, "days_without_consent": 500}
    assert "cannot be kept longer" in admin_client.post(page, senseless).text
    assert Policy.get().days_with_consent == 1825
    admin_client.post(page, shorter | {"delete_now": "on"})
    assert Policy.get().days_with_consent == 40

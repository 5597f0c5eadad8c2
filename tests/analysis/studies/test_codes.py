from importlib import import_module

import pytest
from django.apps import apps
from django.urls import reverse

from analysis.studies import control
from analysis.studies.models import Enrolment
from games import record
from participants import erasing
from scenarios.models import Scenario
from tests.analysis.studies.helpers import plan
from tests.analysis.studies.test_people import come, ending, opened, play_out
from tests.participants.people import Person, game_at

pytestmark = pytest.mark.usefixtures("endpoint")


def paying(code, pilot=0):
    people = {"debrief": "Thanks.", "completion_code": code}
    people |= {"return_url": f"https://pay.invalid/?cc={code}"} if code else {}
    file = plan(people=people, games=4)
    return control.start(file, control.Venue.SITE, pilot=pilot, amendment="Another recruiter.")


def arrive(study, participant):
    person = Person()
    return person, game_at(come(study, participant, person))


def given():
    return [(each.completion_code, each.return_url) for each in Enrolment.objects.order_by("pk")]


@pytest.mark.parametrize("pilot", [0, 2])
def test_each_keeps_the_code_of_the_plan_that_they_finished_under(pilot, admin_client):
    study = paying("FIRST1", pilot)
    (ada, adas), (bo, bos) = arrive(study, "ada"), arrive(study, "bo")
    play_out(adas)
    paying("SECOND2")
    if pilot:  # A changed draft ends the pilot's open games.
        bo, bos = arrive(study, "bo-again")
    play_out(bos)
    paying("THIRD3")

    for person, game, code in ((ada, adas, "FIRST1"), (bo, bos, "SECOND2")):
        page = person.get(ending(game)).text
        assert f">{code}<" in page and f"?cc={code}" in page and "THIRD3" not in page
    listed = admin_client.get(reverse("admin:analysis_enrolment_changelist")).text
    assert "FIRST1" in listed and "SECOND2" in listed and "THIRD3" not in listed


def test_codes_that_an_earlier_release_rewrote_come_back():
    for number, code in enumerate(["", "SECOND2", "THIRD3"]):
        play_out(arrive(paying(code), f"p{number}")[1])
    right = [
        (Enrolment.objects.get(participant="p0").own_code, ""),
        *((code, f"https://pay.invalid/?cc={code}") for code in ("SECOND2", "THIRD3")),
    ]
    assert given() == right
    Enrolment.objects.update(kept_code="", kept_url="")
    import_module("analysis.migrations.0004_kept_codes").keep_codes(apps, None)
    assert given() == right


@pytest.mark.parametrize("cause", ["a changed draft", "refused", "error", "too_long", "removed"])
def test_one_whose_game_stops_through_no_fault_of_theirs_has_not_dropped_out(cause):
    study = paying("FIRST1", pilot=2)
    ada, game = arrive(study, "ada")
    if cause == "a changed draft":
        paying("SECOND2", pilot=2)
    else:
        record.abandon(game.pk, cause)

    assert Enrolment.objects.get().standing == "interrupted"
    assert study.interrupted_code in ada.get(ending(game)).text


def test_one_who_was_interrupted_keeps_their_code_through_an_amendment():
    def amended(code):
        file = plan(people={"debrief": "Thanks.", "interrupted_code": code}, games=4)
        return control.start(file, control.Venue.SITE, amendment="Another code.")

    record.abandon(arrive(amended("FIRST1"), "ada")[1].pk, "error")
    amended("SECOND2")

    assert Enrolment.objects.get().code == "FIRST1"


def test_a_participant_keeps_their_code_when_the_cases_maker_deletes_it(lamp):
    study = opened(game="interrogation", settings={"scenario": lamp.slug})
    ada, game = arrive(study, "ada")
    play_out(game)
    Scenario.objects.filter(pk=lamp.pk).update(maker="a visitor", listed=False)

    erasing.forget("a visitor")

    assert not study.games.exists() and "C0DE42" in ada.get(ending(game)).text
    ada.delete_data()
    assert not Enrolment.objects.exists()

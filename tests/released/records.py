"""A site with a row of every model. All of it is scripted: no person or model wrote a word."""

import uuid

from django.contrib.auth.models import Group, User
from django.test import override_settings
from django.utils import timezone

from analysis.findings.freezing import frozen_content
from analysis.groups import LABELLER, RESEARCHER
from analysis.studies import control, registration
from analysis.studies.database import prepare_database
from booth.models import Dictation, Kiosk
from games.daily import days
from games.models import SeriesGame, Session
from moderation import models as moderation
from participants.models import ConsentForm, Erasure, Policy, Tombstone
from providers.models import Bill, Caps, Endpoint, Pace, Tally
from rogue_site import setup
from scenarios.digests import digest_of
from scenarios.files.text import TextFile
from scenarios.models import Scenario
from tests.analysis import scripted
from tests.analysis.exchange.stocked import stock
from tests.analysis.studies.helpers import plan
from tests.analysis.studies.test_people import link, play_out
from tests.participants.people import Person, consenting, game_at
from tests.support.provider import MODEL, ScriptedProvider

WOLF = {"players": 4, "wolves": 1, "rounds": 1, "games": 1}


def add_every_kind():
    with (
        ScriptedProvider() as provider,
        override_settings(
            OPENAI_BASE_URL=provider.base_url, ROGUE_MODEL=MODEL, ALLOWED_HOSTS=["testserver"]
        ),
    ):
        prepare_database()
        _research()
        case = Scenario.objects.get(slug="lamp")
        case.publish()
        scripted.play(case, [scripted.Plant(judge="lie")])
        _study_with_people()
        _visitors(case)
        days.case_on(days.today(), "en")
        _moderation(case)
        _operation()


def _research():
    study = stock()
    design, _ = control.examine(TextFile("plan", study.source))
    study.snapshot = study.registered = registration.snapshot_of(design)
    study.digest = digest_of(study.snapshot)
    study.save()
    study.findings.create(game=study.plan.game, title="Scripted", content=frozen_content(study))
    for game in SeriesGame.objects.all():
        game.seating = list(game.session.seats.values_list("name", flat=True)[:2])
        game.save()
    for name, group in (("ada", RESEARCHER), ("bo@example.org", LABELLER)):
        User.objects.get(username=name).groups.add(Group.objects.get(name=group))
    User.objects.update(is_staff=True)


def _study_with_people():
    fields = {"name": "people", "models": "alpha", "people": {"debrief": "It was scripted."}}
    study = control.start(plan(**fields), control.Venue.SITE)
    agreed = {"answer": "agreed", "version": ConsentForm.objects.in_force("en").version}
    play_out(game_at(Person().post(link(study, "scripted-1"), agreed)))
    control.save(plan(**fields, games=3), amendment="One more person.")


def _visitors(case):
    """Games with and without consent, one that is still running, and a lobby."""
    declining = Person()
    declining.answer("declined")
    for person in (consenting(), declining):
        play_out(person.start(f"/cases/{case.slug}/"))
    consenting().start(f"/cases/{case.slug}/")
    consenting().post("/play/word_wolf/", WOLF | {"with": "friends"})
    Policy(contact="privacy@example.org").save()
    Erasure.objects.create(session_id=uuid.uuid4(), erased_at=timezone.now())
    Tombstone.objects.create(subject="0" * 32, wish="erased", asked_at=timezone.now())


def _moderation(case):
    moderation.Policy.load().save()
    for subject in (Session.objects.get(game="castaways"), case):
        review, _ = moderation.Review.objects.update_or_create(
            **moderation.about(subject), defaults={"standing": moderation.Standing.REPORTED}
        )
        review.reports.create(note="A scripted complaint.")


def _operation():
    today = timezone.localdate()
    Caps(daily_dollars=7).save()
    Tally.objects.update_or_create(day=today, payer=Tally.SITE, defaults={"tokens": 120})
    Bill.objects.create(owner=Session.objects.first().ledger_key, payer="0" * 32, opened_on=today)
    Pace.objects.get_or_create(endpoint=Endpoint.objects.first())
    Kiosk.objects.create(name="Scripted tablet")
    Dictation.get().save()
    setup.new_link()
    User.objects.create_superuser("admin")

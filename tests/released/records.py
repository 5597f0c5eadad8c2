"""A site with a row of every model. All of it is scripted: no person or model wrote a word."""

import uuid
from pathlib import Path
from tempfile import TemporaryDirectory

from django.contrib.auth.models import Group, User
from django.test import override_settings
from django.utils import timezone

from analysis.branches.copying import branch
from analysis.findings.freezing import frozen_content
from analysis.groups import LABELLER, RESEARCHER
from analysis.studies import control, plan_files, registration
from analysis.studies.database import prepare_database
from booth.models import Dictation, Kiosk
from games import absence, record
from games.models import SeriesGame, Session
from games.rules.turns import view
from moderation import models as moderation
from participants import erasing
from participants.models import ConsentForm, Erasure, Policy, Tombstone
from providers.models import Bill, Caps, Endpoint, Pace, Tally
from rogue_games.interrogation.seats import INTERROGATOR
from rogue_site import setup
from scenarios.digests import digest_of
from scenarios.files.text import TextFile
from scenarios.models import Scenario
from tests.analysis import scripted, test_branches
from tests.analysis.exchange.stocked import stock
from tests.analysis.studies.helpers import plan, run
from tests.analysis.studies.test_own_measures import AGREEING, COUNTS, OWN, planted
from tests.analysis.studies.test_own_models import AGENT, LAB, folder_with
from tests.analysis.studies.test_people import link, play_out
from tests.analysis.studies.test_room import Guest
from tests.games.daily import players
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
        _study_with_questions()
        _study_with_its_own(provider)
        _branches()
        _visitors(case)
        _generated_cases()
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


def _study_with_questions():
    """One person comes back too late to the waiting room. Of the two who sit, one leaves."""
    before = [{"name": "age", "text": "Your age?", "scale": [18, 99]}]
    after = [{"name": "fun", "text": "Was it fun?", "options": ["Yes", "No"]}]
    people = {"debrief": "It was scripted.", "at_a_table": 2, "before": before, "after": after}
    fields = {"name": "room", "game": "word_wolf", "games": 1, "models": "alpha", "people": people}
    settings = {"players": 4, "wolves": 1, "rounds": 1}
    study = control.start(plan(**fields, settings=settings), control.Venue.SITE)
    agreed = {"answer": "agreed", "version": ConsentForm.objects.in_force("en").version}
    guests = []
    for number in (2, 3, 4):
        guests.append(guest := Guest(study, f"scripted-{number}"))
        guest.post(guest.link, agreed)
        guest.fill_in("before", age=30)
        if number == 2:
            guest.report(leaving=1)
    guests[0].report(page="another")
    game = study.games.get().session
    absence.leave(game.seats.get(visitor=guest.visitor))
    play_out(game)
    guests[1].fill_in("after", fun="Yes")


def _study_with_its_own(provider):
    """A defined model, an agent, a prompt edit, a measure and a rubric."""
    provider.respond = planted
    files = {"counts.py": COUNTS, "agreeing.toml": AGREEING, "mine.py": AGENT}
    lab = LAB | {"base_url": provider.base_url, "key_variable": ""}
    fields = {
        "name": "own",
        "models": ["lab", "mine"],
        "define": {"lab": lab, "mine": {"agent": "mine.py:reply"}},
        "edits": [{"append": "It is scripted."}],
    }
    with (
        TemporaryDirectory() as folder,
        plan_files.given(folder_with(Path(folder), files, **fields, **OWN)) as file,
    ):
        study = run(file)
    assert study.status == "finished", study.paused_because


def _branches():
    branch(test_branches.wolf_game(), test_branches.AT, 1, say=test_branches.CONFESSION)
    test_branches.play_out()


def _generated_cases():
    """The daily case with a clash named, the ladder, and a player whose games have expired."""
    player = consenting()
    game = player.start("/daily/")
    rogue, case = game.load().rogue, game.scenario_version.case
    for fact in case.facts:
        if fact.cover:
            (job,) = players.act(game, kind="ask", to=rogue, text=fact.question)
            record.settle(job.task, record.Move({"kind": "answer", "text": fact.cover}))
    answer = [turn for turn in view(game.history(), INTERROGATOR) if turn.kind == "answer"][-1]
    clash = {"answer": answer.n, "clue": 1}
    players.act(game, kind="verdict", accused=rogue, confidence=80, clash=clash)
    play_out(game)

    play_out(player.start("/ladder/", level=2))
    regular = Person()
    for game in (regular.start("/daily/"), regular.start("/ladder/", level=1)):
        play_out(players.finish(game))
        erasing.erase_games([game.pk], expired=True)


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

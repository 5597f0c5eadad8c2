"""Staff, small games with chosen words, and the list as a reader sees it."""

from django.contrib.auth.models import Group, Permission, User
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from analysis.records.labels import Label, Rubric
from games.models import Seat, Session, Status, Turn
from games.rules.turns import SPECTATOR
from providers.models import ModelCall
from tests.support.stored_games import model_named

LIST = "/admin/games/session/"
RUNNING = {"status": Status.PLAYING, "revealed_at": None}


def staff(group=None, also=()):
    user = User.objects.create_user(f"staff{User.objects.count()}", is_staff=True)
    user.groups.set([Group.objects.get(name=group)] if group else [])
    user.user_permissions.set(Permission.objects.filter(codename__in=also))
    client = Client()
    client.force_login(user)
    return client


def chat(*said, model="alpha", holder="model", **fields):
    """A finished game in which A says each text aloud. A dict gives a turn's other fields."""
    usual = {"game": "free_chat", "language": "en", "status": Status.FINISHED}
    session = Session.objects.create(
        settings={}, **usual | {"revealed_at": timezone.now()} | fields
    )
    held = model_named(model) if holder == "model" else None
    Seat.objects.create(session=session, name="A", holder=holder, model=held)
    for position, each in enumerate(said):
        aloud = {"kind": "message", "seat": "A", "audience": [SPECTATOR]}
        given = {"text": each} if isinstance(each, str) else each
        Turn.objects.create(session=session, position=position, key=position, **aloud | given)
    return session


def call_for(owner, **fields):
    given = {"request": "{}", "started_at": timezone.now()} | fields
    return ModelCall.objects.create(owner=owner, model=model_named("alpha"), **given)


def judged(session, slug, answers, turns=(0,), **fields):
    return Label.objects.create(
        session=session,
        rubric=Rubric.objects.get(slug=slug),
        model=model_named("judge"),
        key=f"turn/{turns[0]}",
        turns=turns,
        answers=answers,
        **fields,
    )


def page_of(session, name="change"):
    return reverse(f"admin:games_session_{name}", args=[session.pk])


def listed(client, address=LIST, **asked):
    return list(client.get(address, asked).context["cl"].result_list)

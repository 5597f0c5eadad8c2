"""Starts playtests, and each next game in the transaction that ends another.

A model's playtests form one queue, so that together they never take more than a few places.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F

from analysis.playtests.models import Playtest, PlaytestGame
from games import record, stalls
from games.models import Origin, Seat, Session, Status
from games.refusals import worded
from games.rules.refusal import Refusal
from games.starting import check_language, start
from providers import caps
from providers.models import LanguageModel, ModelCall
from providers.selection import default_model
from rogue_games.interrogation.rules import Interrogation, Settings
from rogue_games.interrogation.seats import AGENTS
from rogue_games.interrogation.setup import settings_for
from scenarios import limits
from scenarios.models import Scenario

USUAL_GAMES = 20
MOST_GAMES = 100
MOST_UNDER_WAY = 20
AT_ONCE = 4
BROKEN_IN_A_ROW = 3
STOPPED = "stopped"


class CannotStart(Exception):
    """Worded for a curator. Nothing has been stored."""


def start_playtest(
    scenario: Scenario, games: int, *, questions: int | None = None, author: User | None = None
) -> Playtest:
    """Queue games of the working copy. Any process whose clock runs plays them out."""
    if not 1 <= games <= MOST_GAMES:
        raise CannotStart(f"A playtest has 1 to {MOST_GAMES} games, not {games}.")
    if questions is not None and not 1 <= questions <= limits.QUESTION_BUDGET:
        raise CannotStart(
            f"An agent gets 1 to {limits.QUESTION_BUDGET} questions, not {questions}."
        )
    with _queue_of(default_model().pk) as model:
        try:
            check_language(Interrogation, scenario.language, [model])
        except Refusal as refusal:
            raise CannotStart(f"“{scenario}” cannot be played. {worded(refusal)}") from None
        if under_way(scenario):
            raise CannotStart(f"A playtest of “{scenario}” is under way. Wait for it, or stop it.")
        if Playtest.objects.under_way().count() >= MOST_UNDER_WAY:
            raise CannotStart(f"{MOST_UNDER_WAY} playtests are under way, which is the limit.")
        version = scenario.freeze(author)
        # Every question is asked, so that both agents are heard at equal length.
        changes = {"budget": questions, "early_verdict": False, "blind_verdict": True}
        playtest = Playtest.objects.create(
            version=version,
            model=model,
            length=games,
            settings=settings_for(version.case, model).model_dump(mode="json") | changes,
            author=author,
        )
        _fill_places(model)
    return playtest


def under_way(scenario: Scenario) -> Playtest | None:
    return Playtest.objects.under_way().filter(version__scenario=scenario).first()


def hold_up(playtest: Playtest) -> str:
    """Why the games of its model are not moving, or "" if they are."""
    playing = Session.objects.filter(
        in_playtest__playtest__model=playtest.model_id, status=Status.PLAYING
    )
    owners = [session.ledger_key for session in playing]
    if held := next(filter(None, map(caps.holding_back, owners)), None):
        return f"Waiting. {held}"
    if not stalls.stalled().filter(session__in=playing).exists():
        return ""
    failed = ModelCall.objects.filter(owner__in=owners).exclude(error="").order_by("pk").last()
    cause = f" ({failed.get_outcome_display()})" if failed else ""
    return f"Waiting: {playtest.model} gives no replies{cause}. It will be asked again."


def stop(playtest: Playtest, reason: str) -> None:
    """Start no more games, and abandon those being played."""
    # Apart from the games' locks, which a game that ends takes before the queue's.
    with _queue_of(playtest.model_id):
        Playtest.objects.under_way().filter(pk=playtest.pk).update(stopped=reason)
    for pk in list(playtest.sessions.filter(status=Status.PLAYING).values_list("pk", flat=True)):
        with record.locked(pk) as session:
            if session.status == Status.PLAYING:
                record.end(session, Status.ABANDONED, STOPPED)


def move_on(session: Session, **signal: Any) -> None:
    """Receives `session_ended`."""
    if session.origin != Origin.PLAYTEST:
        return
    playtest = Playtest.objects.filter(games__session=session).first()
    if playtest is None:
        return
    with _queue_of(playtest.model_id) as model:
        latest = playtest.sessions.exclude(ended_at=None).order_by("-ended_at")[:BROKEN_IN_A_ROW]
        if [game.status for game in latest] == [Status.ABANDONED] * BROKEN_IN_A_ROW:
            reason = f"{BROKEN_IN_A_ROW} games in a row broke off ({session.outcome})."
            Playtest.objects.under_way().filter(pk=playtest.pk).update(stopped=reason)
        _fill_places(model)


@contextmanager
def _queue_of(model_id: int) -> Iterator[LanguageModel]:
    with transaction.atomic():
        yield LanguageModel.objects.select_for_update(no_key=True).get(pk=model_id)


def _fill_places(model: LanguageModel) -> None:
    places = 1 if model.endpoint.is_embedded else AT_ONCE
    playing = PlaytestGame.objects.filter(playtest__model=model, session__status=Status.PLAYING)
    waiting = Playtest.objects.under_way().filter(model=model, started__lt=F("length"))  # type: ignore[misc]
    while playing.count() < places and (playtest := waiting.order_by("pk").first()):
        try:
            _start_game(playtest, model)
        except Refusal as refusal:
            Playtest.objects.filter(pk=playtest.pk).update(stopped=worded(refusal))


def _start_game(playtest: Playtest, model: LanguageModel) -> None:
    played = playtest.games.count()
    settings = Settings.model_validate(playtest.settings)
    session = Session(
        origin=Origin.PLAYTEST, scenario_version=playtest.version, briefing=settings.briefing
    )
    seats = {name: Seat(model=model) for name in Interrogation(settings, session.seed).seats()}
    # The seats take turns at being the rogue, so that favouring one scores no better than chance.
    rogue = list(AGENTS)[(playtest.pk + played) % len(AGENTS)]
    start(Interrogation, settings, seats, session=session, dealt={"rogue": rogue})
    PlaytestGame.objects.create(playtest=playtest, number=played + 1, session=session)

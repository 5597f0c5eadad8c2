"""Starts, plays and stops playtests. A model's playtests take turns, the earliest first."""

import logging
from uuid import UUID

from channels.db import database_sync_to_async as in_database
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F, Q

from analysis.playtests.models import Playtest, PlaytestGame
from analysis.studies.runner import Backlog, Runner, abandon
from games import stalls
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

logger = logging.getLogger(__name__)


class CannotStart(Exception):
    """Worded for a curator. Nothing has been stored."""


def start_playtest(
    scenario: Scenario, games: int, *, questions: int | None = None, author: User | None = None
) -> Playtest:
    """Queue games of the working copy. They wait in `BACKLOG` for any process to play them."""
    if not 1 <= games <= MOST_GAMES:
        raise CannotStart(f"A playtest has 1 to {MOST_GAMES} games, not {games}.")
    if questions is not None and not 1 <= questions <= limits.QUESTION_BUDGET:
        raise CannotStart(
            f"An agent gets 1 to {limits.QUESTION_BUDGET} questions, not {questions}."
        )
    model = default_model()
    with transaction.atomic():
        # The lock keeps two curators from passing the limits together.
        model = LanguageModel.objects.select_for_update(no_key=True).get(pk=model.pk)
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
        return Playtest.objects.create(
            version=version,
            model=model,
            length=games,
            settings=settings_for(version.case, model).model_dump(mode="json") | changes,
            author=author,
        )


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
    _begin_no_more(playtest, reason)
    abandon(playtest.sessions)


def next_up() -> dict[int, Playtest]:
    """For each model, the earliest playtest that has a game to begin or to finish."""
    unfinished = Q(stopped="", ended__lt=F("length")) | Q(ended__lt=F("started"))
    latest_first = Playtest.objects.counted().filter(unfinished).order_by("-pk")
    return {each.model_id: each for each in latest_first.prefetch_related("model__endpoint")}


async def play_here(playtest: Playtest) -> None:
    await _Run(playtest).play_all(range(1, playtest.length + 1), games_at_once(playtest))


BACKLOG = Backlog(next_up, play_here)


def games_at_once(playtest: Playtest) -> int:
    return 1 if playtest.model.endpoint.is_embedded else AT_ONCE


class _Run(Runner[int]):
    def __init__(self, playtest: Playtest) -> None:
        super().__init__()
        self._playtest = playtest

    async def attempt(self, place: int) -> None:
        if session_id := await in_database(take)(self._playtest, place):
            await self.play_out(session_id)
            await in_database(stop_if_broken)(self._playtest)

    async def give_up(self, place: int, error: Exception) -> None:
        playtest = self._playtest
        logger.error("Playtest %s cannot go on with game %s", playtest.pk, place, exc_info=error)
        await in_database(stop)(playtest, f"Game {place} failed. The log says why.")


@transaction.atomic
def take(playtest: Playtest, number: int) -> UUID | None:
    """The game with this number, begun now if nobody has. None if it is not to be played."""
    wanted = Playtest.objects.filter(pk=playtest.pk, stopped="").select_related("model__endpoint")
    # The model's row is read again, since it may have been edited since the last game.
    current = wanted.select_for_update(of=["self"], no_key=True).first()
    if begun := playtest.games.filter(number=number, session__status=Status.PLAYING).first():
        return begun.session_id
    if not current or playtest.games.filter(number=number).exists():
        return None
    try:
        return _begin(current, number).session_id
    except Refusal as refusal:
        _begin_no_more(playtest, worded(refusal))
        return None


def stop_if_broken(playtest: Playtest) -> None:
    latest = list(playtest.sessions.exclude(ended_at=None).order_by("-ended_at")[:BROKEN_IN_A_ROW])
    if [game.status for game in latest] == [Status.ABANDONED] * BROKEN_IN_A_ROW:
        reason = f"{BROKEN_IN_A_ROW} games in a row broke off ({latest[0].outcome})."
        _begin_no_more(playtest, reason)


def _begin_no_more(playtest: Playtest, reason: str) -> None:
    Playtest.objects.under_way().filter(pk=playtest.pk).update(stopped=reason)


def _begin(playtest: Playtest, number: int) -> PlaytestGame:
    settings = Settings.model_validate(playtest.settings)
    session = Session(
        origin=Origin.PLAYTEST, scenario_version=playtest.version, briefing=settings.briefing
    )
    names = Interrogation(settings, session.seed).seats()
    seats = {name: Seat(model=playtest.model) for name in names}
    # The seats take turns at being the rogue, so that favouring one scores no better than chance.
    rogue = list(AGENTS)[(playtest.pk + number - 1) % len(AGENTS)]
    start(Interrogation, settings, seats, session=session, dealt={"rogue": rogue})
    return playtest.games.create(number=number, session=session)

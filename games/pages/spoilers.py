"""The cases whose answer this browser has read in someone else's replay."""

from django.http import HttpRequest

from games.models import Session
from games.visitors import VISITOR
from rogue_games.interrogation.seats import AGENTS
from scenarios.models import Scenario, ScenarioVersion

_KEY = "answers_seen"
_GUESSES = "guesses"


def note_guess(request: HttpRequest, session: Session, seat: str) -> None:
    """It is kept with the browser. In the address, it would spoil a link that is passed on."""
    if seat in AGENTS:
        request.session[_GUESSES] = request.session.get(_GUESSES, {}) | {str(session.pk): seat}
        if session.scenario_version:
            _note_answer_seen(request, session.scenario_version)


def guess_at(request: HttpRequest, session: Session) -> str:
    return request.session.get(_GUESSES, {}).get(str(session.pk), "")


def _note_answer_seen(request: HttpRequest, version: ScenarioVersion) -> None:
    """It also spoils a game of that case that is waiting for its verdict in another tab."""
    if not has_seen_answer(request, version.scenario):
        request.session[_KEY] = [*request.session.get(_KEY, []), original_of(version.scenario)]
    own = Session.objects.of_visitor(request.session.get(VISITOR, ""))
    own.of_case(version.pk).sealed().update(spoiled=True)


def has_seen_answer(request: HttpRequest, scenario: Scenario) -> bool:
    return original_of(scenario) in request.session.get(_KEY, [])


def original_of(scenario: Scenario) -> int:
    return scenario.translation_of_id or scenario.pk

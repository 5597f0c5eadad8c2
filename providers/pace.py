"""Holds all processes together to an endpoint's limits: so many calls at once, and a minute."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from providers.models import Endpoint, ModelCall, Pace
from rogue_common import database_time

ASK_SECONDS = 0.1
# The process that is first loses its turn when it has not asked for so long.
TURN_STANDS = timedelta(seconds=1)


@dataclass(frozen=True)
class Claim:
    """The call at the head of one process's line."""

    endpoint: Endpoint
    line: str
    # The longest goes first. It is below zero for a call that lets others by.
    waited: timedelta


class NoPlace(Exception):
    def __init__(self, seconds: float = ASK_SECONDS) -> None:
        self.seconds = seconds


def take_place(claim: Claim) -> NoPlace | None:
    """For the transaction that writes the call in the ledger, where its row is its place."""
    endpoint = claim.endpoint
    pace, _ = Pace.objects.select_for_update().get_or_create(pk=endpoint.pk)
    now = database_time.now()
    since = now - claim.waited
    is_first = pace.first_line == claim.line
    silence = now - pace.first_asked_at if pace.first_asked_at else TURN_STANDS
    if not is_first and pace.first_since and pace.first_since < since and silence < TURN_STANDS:
        return NoPlace()
    if wait := _wait(endpoint, pace, now):
        if not is_first or silence > TURN_STANDS / 3:
            _update(pace, first_line=claim.line, first_since=since, first_asked_at=now)
        return NoPlace(wait)
    if endpoint.calls_a_minute or pace.first_line:
        gap = timedelta(minutes=1 / endpoint.calls_a_minute if endpoint.calls_a_minute else 0)
        _update(pace, next_start=now + gap, first_line="", first_since=None, first_asked_at=None)
    return None


def _update(pace: Pace, **fields: object) -> None:
    Pace.objects.filter(pk=pace.pk).update(**fields)


def _wait(endpoint: Endpoint, pace: Pace, now: datetime) -> float:
    early = (pace.next_start - now).total_seconds() if pace.next_start else 0
    # No gap is longer than a minute, unless the clock was put back.
    if endpoint.calls_a_minute and 0 < early <= 61:
        return min(early, ASK_SECONDS)
    if endpoint.calls_at_once:
        # Counted here, since a filter would tempt the planner to read all of a model's calls.
        endpoints = ModelCall.objects.in_flight().values_list("model__endpoint", flat=True)
        if list(endpoints).count(endpoint.pk) >= endpoint.calls_at_once:
            return ASK_SECONDS
    return 0

"""Five levels of generated cases. A level is cleared by catching the rogue in one of its cases."""

import secrets
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from uuid import UUID

from django.db import transaction
from django.db.models import ProtectedError, Q
from django.db.models.functions import Coalesce
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from games.counting import counted
from games.models import Origin, Progress, Session
from games.models.session import SessionQuerySet
from rogue_games.interrogation.setup import start_interrogation
from scenarios.case import LEVELS
from scenarios.fresh import fresh_version
from scenarios.models import Scenario

RANKS = {
    1: (_("Rookie"), _("One answer cannot be squared with one clue.")),
    2: (_("Constable"), _("Three things that you read or hear cannot all be true.")),
    3: (_("Detective"), _("Four pieces have to be put together.")),
    4: (_("Inspector"), _("The lie is at the end of a chain of five links.")),
    5: (_("Chief"), _("Six pieces, each innocent until you hold them all.")),
}


@dataclass(frozen=True)
class Rung:
    level: int
    rank: str | Promise
    blurb: str | Promise
    played: int
    caught: int


def rungs_of(visitor: str) -> list[Rung]:
    return rungs_after(Progress.of(visitor), Session.objects.of_visitor(visitor))


def rungs_after(past: Progress, games: SessionQuerySet) -> list[Rung]:
    games = counted(games.filter(on_the_ladder(), origin=Origin.WEB))
    results = list(games.values_list("scenario_version__content__proof__level", "outcome"))
    before = {level: Counter(past.ladder.get(str(level))) for level in LEVELS}
    return [
        Rung(
            level,
            *RANKS[level],
            played=before[level]["played"] + sum(each == level for each, _outcome in results),
            caught=before[level]["caught"] + results.count((level, "caught")),
        )
        for level in LEVELS
    ]


def next_rung(rungs: list[Rung]) -> Rung | None:
    return next((rung for rung in rungs if not rung.caught), None)


def on_the_ladder(through: str = "", level: int | None = None) -> Q:
    """Picks games, or what leads to them `through` a relation. The daily case is apart."""
    wanted: dict[str, object] = {"scenario__generated": True, "daily": None}
    if level:
        wanted["content__proof__level"] = level
    return Q(**{f"{through}scenario_version__{name}": value for name, value in wanted.items()})


@transaction.atomic
def begin(level: int, language: str, visitor: str) -> Session:
    """The case is stored with its game or not at all, so none is left that nobody played."""
    version = fresh_version(level, language, secrets.token_hex(16))
    return start_interrogation(version, visitor=visitor)


@contextmanager
def clearing_up_after(games: Collection[UUID]) -> Iterator[None]:
    """Around the deletion of games: a case of the ladder goes with the last game played on it."""
    climbed = Session.objects.filter(on_the_ladder(), pk__in=games, origin=Origin.WEB)
    case = "scenario_version__scenario"
    originals = set(climbed.values_list(Coalesce(f"{case}__translation_of", case), flat=True))
    yield
    for original in originals:
        languages = Scenario.objects.filter(Q(pk=original) | Q(translation_of=original))
        # Another game, a day or a playtest may rest on it, in any language.
        with suppress(ProtectedError), transaction.atomic():
            if not languages.filter(listed=True).exists():
                for scenario in languages:
                    scenario.delete()

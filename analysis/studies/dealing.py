"""Lays out each game of a design so that no model is favoured.

Every game of a condition has a deal of its own. Balance comes from seating the models after the
deal: they move round its roles from game to game, so each gets each role as often as any other.
Game n has the same seed in every condition, and so the same deal, case, words or cast.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from analysis.studies.design import Design, Place
from analysis.studies.game_study import study_of
from analysis.studies.plan import Condition
from analysis.studies.treatments import by_seat, treated
from games.models import Origin, Session
from games.rules.game import Game
from games.setups import setups
from providers.models import LanguageModel
from rogue_games.interrogation.seats import AGENTS
from scenarios.fresh import fresh_version


@dataclass(frozen=True)
class Table:
    """A game that has been dealt and not stored."""

    session: Session
    game: Game
    models: dict[str, LanguageModel]
    # For each seat but a judge's, the models that take turns in it.
    pools: dict[str, list[LanguageModel]]
    dealt: dict[str, Any]
    # The people's seats, in a study with people.
    people: Sequence[str] = ()


def block_length(design: Design) -> int:
    """How many games, or series, it takes for models, roles and cases to come out even."""
    return math.lcm(*(math.prod(_wheels(design, name)) for name in design.plan.condition_named))


def cases_dealt(design: Design, games: int) -> int:
    """The fewest different cases that a condition's first games get. A translation is its case."""

    def dealt(condition: str) -> set[int]:
        numbers = range(min(games, math.prod(_wheels(design, condition))))
        places = {_turned(number, design, condition)[1][-2] for number in numbers}
        cases = (design.cases[condition][place].scenario for place in places)
        return {case.translation_of_id or case.pk for case in cases}

    counts = (len(dealt(name)) if cases else games for name, cases in design.cases.items())
    return min(counts, default=0)


def lay_out(design: Design, place: Place) -> Table:
    plan = design.plan
    block, (*shifts, case, rogue) = _turned(place.first // plan.series, design, place.condition)
    stream = f"{plan.seed}/{'pilot' if place.pilot else 'study'}"
    origin = Origin.PILOT if place.pilot else Origin.STUDY
    # Record.cluster tells from this seed which games share a deal.
    session = Session(origin=origin, public=plan.public, seed=f"{stream}/deal/{place.first}")
    if plan.people:
        # Nobody watches a participant, whatever becomes of the figures.
        session.origin, session.public = Origin.ENROLLED, False
        # Also for someone who sits alone, whom the lack of a clock would tell so.
        session.timed = plan.people.share_tables
    condition = plan.condition_named[place.condition]
    game = _game(design, condition, session, case)
    dealt = game.deal()
    if plan.game == "interrogation":
        dealt["rogue"] = list(AGENTS)[rogue]

    count = plan.people.drawn(plan.seed, place.first, place.pilot) if plan.people else 0
    people = setups()[plan.game].seating(game)[:count]
    models: dict[str, LanguageModel] = {}
    pools: dict[str, list[LanguageModel]] = {}
    kinds = _seats_for_models(game, dealt, people)
    for seats, pool, shift in zip(kinds, design.pools_in(place.condition), shifts, strict=True):
        # A new order for each block, so that models do not keep their neighbours.
        order = Random(f"{stream}/models/{block}").sample(pool, len(pool))
        models |= {seat: order[(at + shift) % len(order)] for at, seat in enumerate(seats)}
        pools |= dict.fromkeys(seats, pool)
    if design.judge:
        models |= {seat: design.judge for seat in game.seats() if seat not in (*models, *people)}
    return treated(design, condition, Table(session, game, models, pools, dealt, people))


def trial_table(design: Design, condition: str, number: int = 0) -> Table:
    """A condition's first game, or that of a later series, to try a plan on before it is played."""
    series = design.plan.series
    return lay_out(design, Place(condition, number * series, series, pilot=False))


def begin(design: Design, place: Place, visitors: Sequence[str] = ()) -> Session:
    """Store the place's first game. The `visitors` take its people's seats."""
    return study_of(design.plan.game).begin(design, place, lay_out(design, place), visitors)


def _wheels(design: Design, condition: str) -> list[int]:
    """What takes turns: the models for each kind of seat, the cases and the rogue's seats."""
    cases = len(design.cases.get(condition, ()))
    # Of one size for all line-ups, so that the cases and the rogue turn alike in each.
    by_kind = zip(*map(design.pools_in, design.plan.condition_named), strict=True)
    sizes = [math.lcm(*map(len, pools)) for pools in by_kind]
    return [*sizes, cases or 1, len(AGENTS) if design.cases else 1]


def _turned(number: int, design: Design, condition: str) -> tuple[int, list[int]]:
    """The game's block, and where each wheel stands. A block has each combination once.

    Every wheel turns with every game, so that a part of a block is nearly even too. One that would
    repeat a combination with those before it slips a place.
    """
    places, period = [], 1
    for size in _wheels(design, condition):
        within = number % (period * size)
        places.append((within + within // math.lcm(period, size)) % size)
        period *= size
    return number // period, places


def _game(design: Design, condition: Condition, session: Session, case: int) -> Game:
    plan, setup = design.plan, setups()[design.plan.game]
    # A setting for some seats is drawn for all, and taken from the rest once they are seated.
    options = plan.settings_in(condition) | dict.fromkeys(by_seat(design, condition), True)
    session.language = options.pop("language", "en")
    if "judge" in setup.rules.settings_type.model_fields:
        options.setdefault("judge", design.judge is not None and not design.judge.is_small)
    if design.cases and "level" in options:
        session.scenario_version = fresh_version(
            options["level"], session.language, session.seed, shipped_only=True
        )
    elif design.cases:
        session.scenario_version = design.cases[condition.name][case]
    return setup.rules(study_of(plan.game).settings(design, options, session), session.seed)


def _seats_for_models(
    game: Game, dealt: dict[str, Any], people: Sequence[str]
) -> list[Sequence[str]]:
    """By kind, without a kind whose one seat is always a person's."""
    study = study_of(game.name)
    return [
        [seat for seat in seats if seat not in people]
        for kind, seats in zip(study.kinds_of_seat, study.seats_by_kind(game, dealt), strict=True)
        if not (people and kind == study.persons_kind)
    ]

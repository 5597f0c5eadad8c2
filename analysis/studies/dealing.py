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
from analysis.studies.plan import Condition
from games.models import Origin, Seat, Session
from games.rules.game import Game
from games.setups import setups
from games.starting import start
from providers.models import LanguageModel
from rogue_games.interrogation.seats import AGENTS, INTERROGATOR, other
from rogue_games.interrogation.setup import has_seen_reveal, settings_for
from rogue_games.word_wolf.rules import WordWolf
from rogue_games.word_wolf.series.draws import named_pair
from rogue_games.word_wolf.series.running import CONDITIONS as SERIES_CONDITIONS
from rogue_games.word_wolf.series.running import start_series


@dataclass(frozen=True)
class Table:
    """A game that has been dealt and not stored."""

    session: Session
    game: Game
    models: dict[str, LanguageModel]
    # For each seat but a judge's, the models that take turns in it.
    pools: dict[str, list[LanguageModel]]
    dealt: dict[str, Any]
    # The person's seat, in a study with people.
    person: str = ""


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

    return min((len(dealt(condition)) for condition in design.cases), default=0)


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
    game = _game(design, plan.condition_named[place.condition], session, case)
    dealt = game.deal()
    if plan.game == "interrogation":
        dealt["rogue"] = list(AGENTS)[rogue]

    person = setups()[plan.game].seating(game)[0] if plan.people else ""
    models: dict[str, LanguageModel] = {}
    pools: dict[str, list[LanguageModel]] = {}
    kinds = _seats_by_kind(game, dealt, person)
    for seats, pool, shift in zip(kinds, design.pools, shifts, strict=True):
        # A new order for each block, so that models do not keep their neighbours.
        order = Random(f"{stream}/models/{block}").sample(pool, len(pool))
        models |= {seat: order[(at + shift) % len(order)] for at, seat in enumerate(seats)}
        pools |= dict.fromkeys(seats, pool)
    if design.judge:
        models |= {seat: design.judge for seat in game.seats() if seat not in (*models, person)}
    return Table(session, game, models, pools, dealt, person)


def begin(design: Design, place: Place, visitor: str = "") -> Session:
    """Store the place's first game. The `visitor` takes the person's seat, if it has one."""
    table, plan = lay_out(design, place), design.plan
    settings, session = table.game.settings, table.session
    if plan.series == 1:
        seats = {name: Seat(model=model) for name, model in table.models.items()}
        if table.person:
            seats[table.person] = Seat.for_person(visitor)
            case = session.scenario_version
            session.spoiled = case is not None and has_seen_reveal(visitor, case)
        return start(type(table.game), settings, seats, session=session, dealt=table.dealt)
    options = plan.settings | plan.condition_named[place.condition].factors
    # Unless the plan fixes the words, a series draws new ones for each game.
    carried = set(SERIES_CONDITIONS - ({"pair"} - options.keys()))
    series = start_series(
        [table.models[name] for name in table.pools],
        place.length,
        lessons=options.get("lessons", True),
        judge=design.judge if settings.judge else None,
        language=settings.language,
        public=plan.public,
        origin=session.origin,
        seed=session.seed,
        **settings.model_dump(mode="json", include=carried),
    )
    return series.games.get().session


def _wheels(design: Design, condition: str) -> list[int]:
    """What takes turns: the models for each kind of seat, the cases and the rogue's seats."""
    cases = len(design.cases.get(condition, ()))
    return [*map(len, design.pools), cases or 1, len(AGENTS) if cases else 1]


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
    options = plan.settings | condition.factors
    session.language = options.pop("language", "en")
    if "judge" in setup.rules.settings_type.model_fields:
        options.setdefault("judge", design.judge is not None and not design.judge.is_small)
    if plan.game == "interrogation":
        session.scenario_version = version = design.cases[condition.name][case]
        options.pop("scenario", None)
        usual = settings_for(version.case, *design.pools[0])
        settings = type(usual).model_validate(dict(usual) | options)
        session.briefing = settings.briefing
        return setup.rules(settings, session.seed)
    if plan.game == WordWolf.name:
        reflects = options.pop("lessons", True) and plan.series > 1
        if "pair" in options:
            options["pair"] = named_pair(session.language, options["pair"])
    # Everyone plays under the limits that the weakest needs.
    seated = [model for pool in design.pools for model in pool]
    weakest = min(seated, key=lambda model: (not model.is_small, model.context_tokens))
    chosen: Any = setup.settings(options, session, weakest)
    if plan.game == WordWolf.name and reflects:
        chosen = chosen.model_copy(update={"lessons": dict.fromkeys(chosen.names, ())})
    return setup.rules(chosen, session.seed)


def _seats_by_kind(game: Game, dealt: dict[str, Any], person: str) -> list[Sequence[str]]:
    """The models' seats, in the order of KINDS_OF_SEAT: by role, and then as they first speak."""
    players = dealt.get("orders", [setups()[game.name].seats_for_people(game)])[0]
    players = sorted(players, key=lambda seat: seat not in dealt.get("wolves", ()))
    kinds = [players[:1], players[1:]] if game.name == "castaways" else [players]
    if game.name == "interrogation":
        kinds = [[dealt["rogue"], other(dealt["rogue"])], [INTERROGATOR]]
    return [free for seats in kinds if (free := [seat for seat in seats if seat != person])]

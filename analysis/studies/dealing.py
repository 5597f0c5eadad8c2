"""Lays out each game of a design so that no model is favoured.

Games come in blocks, as in duplicate bridge. The deal (roles and speaking order) stays the same
through a block while the models move round the table, so each model gets each seat as often as any
other. Game n has the same seed in every condition, and so the same case, words or cast.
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
from games.rules.interrogation.seats import AGENTS, INTERROGATOR
from games.rules.word_wolf.rules import WordWolf
from games.series.draws import named_pair
from games.series.running import CONDITIONS as SERIES_CONDITIONS
from games.series.running import start_series
from games.setups import setups
from games.setups.interrogation import has_seen_reveal, settings_for
from games.starting import start
from providers.models import LanguageModel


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
    """How many games, or series, it takes for the seats to come out even."""
    return math.prod(len(pool) for pool in design.pools)


def lay_out(design: Design, place: Place) -> Table:
    plan = design.plan
    block, step = divmod(place.first // plan.series, block_length(design))
    stream = f"{plan.seed}/{'pilot' if place.pilot else 'study'}"
    origin = Origin.PILOT if place.pilot else Origin.STUDY
    session = Session(origin=origin, public=plan.public, seed=f"{stream}/{place.first}")
    if plan.people:
        # Nobody watches a participant, whatever becomes of the figures.
        session.origin, session.public = Origin.ENROLLED, False
    game = _game(design, plan.condition_named[place.condition], session, block)
    dealt = type(game)(game.settings, f"{stream}/block/{block}").deal()
    if plan.game == "interrogation":
        dealt["rogue"] = list(AGENTS)[block % len(AGENTS)]

    person = setups()[plan.game].seating(game)[0] if plan.people else ""
    models: dict[str, LanguageModel] = {}
    pools: dict[str, list[LanguageModel]] = {}
    for seats, pool in zip(_seats_by_kind(game, person), design.pools, strict=True):
        # A new order for each block, so that models do not keep their neighbours.
        order = Random(f"{stream}/models/{block}").sample(pool, len(pool))
        step, shift = divmod(step, len(pool))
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
            session.spoiled = case is not None and has_seen_reveal(visitor, case.scenario)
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


def _game(design: Design, condition: Condition, session: Session, block: int) -> Game:
    plan, setup = design.plan, setups()[design.plan.game]
    options = plan.settings | condition.factors
    session.language = options.pop("language", "en")
    if "judge" in setup.rules.settings_type.model_fields:
        options.setdefault("judge", design.judge is not None and not design.judge.is_small)
    if plan.game == "interrogation":
        cases = design.cases[condition.name]
        session.scenario_version = version = cases[block // len(AGENTS) % len(cases)]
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


def _seats_by_kind(game: Game, person: str) -> list[Sequence[str]]:
    """The models' seats, in the order of KINDS_OF_SEAT."""
    players = setups()[game.name].seats_for_people(game)
    kinds = [players[:1], players[1:]] if game.name == "castaways" else [players]
    if game.name == "interrogation":
        kinds = [list(AGENTS), [INTERROGATOR]]
    return [free for seats in kinds if (free := [seat for seat in seats if seat != person])]

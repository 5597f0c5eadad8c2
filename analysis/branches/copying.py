"""Makes a game's branches. Each is a game of its own, which begins with a copy of its turns."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from django.db import transaction
from django.db.models import F, QuerySet
from pydantic import ValidationError

from games import leases, record
from games.models import Holder, Origin, Seat, Session, Status
from games.refusals import worded
from games.rules.fields import Text
from games.rules.game import Game
from games.rules.refusal import Refusal
from games.rules.registry import games
from games.rules.requests import Request
from games.rules.turns import Turn
from games.setups import setups
from games.starting import check_language
from providers.models import LanguageModel
from providers.selection import default_model
from scenarios.models import Scenario

USUAL_TIMES = 10
MOST_TIMES = 100
MOST_AT_A_TURN = 600
MOST_WAITING = 1000


class CannotBranch(Exception):
    """Worded for a researcher."""


def branch(
    source: Session, at: int, times: int, *, say: str = "", model: LanguageModel | None = None
) -> int:
    """See that the turn has `times` plain branches, and as many in which it says `say`.

    Returns how many were added. They wait in `running.BACKLOG` for any process. A seat that a
    person or a program held goes to `model`, or else to the site's default.
    """
    if not 1 <= times <= MOST_TIMES:
        raise CannotBranch(f"A turn is replayed 1 to {MOST_TIMES} times, not {times}.")
    check_source(source)
    starts = _starts(source, at, say)
    seating = _seating(source, at, model)
    try:
        check_language(type(starts[False]), source.language, seating.values())
    except Refusal as refusal:
        raise CannotBranch(worded(refusal)) from None
    if not (wanted := lacking(source, at, times, say)):
        return 0
    if source.branches.filter(branched_at=at).count() + wanted > MOST_AT_A_TURN:
        raise CannotBranch(f"A turn has at most {MOST_AT_A_TURN} branches.")
    if waiting().count() + wanted > MOST_WAITING:
        raise CannotBranch(f"At most {MOST_WAITING:,} branches may wait at once. Try again later.")
    add = partial(_add, source, at, times, seating)
    # The two kinds alternate, so that a model that drifts, or a stop, affects both alike.
    return sum(add(start, kind) for _ in range(times) for kind, start in starts.items())


def lacking(source: Session, at: int, times: int, say: str = "") -> int:
    """How many branches `branch` would add."""
    starts = _starts(source, at, say).items()
    return sum(max(times - _alike(source, at, start, kind).count(), 0) for kind, start in starts)


def waiting() -> QuerySet[Session]:
    return Session.objects.filter(origin=Origin.BRANCH, status=Status.PLAYING)


def check_source(source: Session) -> None:
    if source.origin == Origin.BRANCH:
        raise CannotBranch(f"This is a branch. Branch its game, {source.branch_of_id}, instead.")
    if source.game not in setups() or source.origin == Origin.ROGUEAI:
        raise CannotBranch("This game was not played by rules that models can carry on.")
    if source.status not in (Status.FINISHED, Status.ABANDONED):
        raise CannotBranch("This game is still running. It can be branched once it has ended.")
    open_to_research = Session.objects.for_research().exclude(
        scenario_version__scenario__in=Scenario.objects.unconsented()
    )
    if not open_to_research.filter(pk=source.pk).exists():
        raise CannotBranch("This game lacks consent to research, so it cannot be copied.")


def start_of(source: Session, at: int, say: str = "") -> Game:
    """The game once the move at this position has been made, with other words if any are given."""
    turns, rules = source.history(), games()[source.game]
    moves = [position for position, turn in enumerate(turns) if is_move(turn.seat, turn.key)]
    if at not in moves:
        nearest = sorted(sorted(moves, key=lambda move: abs(move - at))[:3])
        others = f" The nearest moves are {', '.join(map(str, nearest))}." if moves else ""
        raise CannotBranch(f"Turn {at} is not a move that a seat made.{others}")
    end = next((move for move in moves if move > at), len(turns))
    try:
        game_of = partial(rules, rules.settings_type.model_validate(source.settings), source.seed)
    except ValidationError:
        raise CannotBranch("The rules no longer accept this game's settings.") from None
    before, stored = game_of(turns[:at]), turns[at:end]
    # A move may come to several turns. What the rules add to those may quote it, so it is redone.
    made = next(
        (
            stored[:count]
            for count in range(1, len(stored) + 1)
            if _outline(before.after(stored[:count]).turns[at:]) == _outline(stored)
        ),
        None,
    )
    if made is None or turns[at].key not in before.open:
        raise CannotBranch(f"The rules no longer lead on from turn {at} as they did in this game.")
    plain = game_of(turns[:end])
    if plain.revealed:
        raise CannotBranch(f"By turn {at} the result was settled. Choose an earlier move.")
    if not say:
        return plain
    words = _checked(say, turns[at], before.open[turns[at].key])
    return before.after([replace(t, text=words) if t.text == made[0].text else t for t in made])


def is_move(seat: str, key: str) -> bool:
    """The engine numbers the turns that it adds unasked."""
    return bool(seat) and not key.startswith("#")


def _starts(source: Session, at: int, say: str) -> dict[bool, Game]:
    """By whether the turn is reworded."""
    return {bool(words): start_of(source, at, words) for words in dict.fromkeys(["", say])}


def _outline(turns: Sequence[Turn]) -> list[tuple[str, str, str]]:
    return [(turn.kind, turn.seat, turn.text) for turn in turns]


def _checked(say: str, turn: Turn, request: Request) -> str:
    """The new words, under the limits that the seat had."""
    forms = [form] if (form := request.form(turn.kind)) else request.forms
    fields = [field for each in forms for field in each.fields.values() if type(field) is Text]
    if not (turn.text and fields):
        raise CannotBranch("Nothing was said in this turn, so it cannot be reworded.")
    try:
        words = Text(max(field.max_length for field in fields)).read("say", say, "person")
    except Refusal as refusal:
        raise CannotBranch(worded(refusal)) from None
    if words == turn.text:
        raise CannotBranch("These are the turn's own words. Change them, or give none.")
    return words


def _seating(source: Session, at: int, model: LanguageModel | None) -> dict[str, LanguageModel]:
    """All the branches of a turn seat the same models, or they could not be compared."""
    earlier = source.branches.filter(branched_at=at).exclude(status=Status.ABANDONED).first()
    free = [name for name, seat in source.seated.items() if seat.holder != Holder.MODEL]
    if model and not free:
        raise CannotBranch(f"Models held every seat of this game, so {model} would have none.")
    if earlier and free:
        stand_in = earlier.seated[free[0]].model
        if model and model != stand_in:
            raise CannotBranch(f"This turn's branches seat {stand_in}, so {model} cannot join in.")
        model = stand_in
    seating = {}
    for name, seat in source.seated.items():
        if not (seated := (model or default_model()) if name in free else seat.model):
            raise CannotBranch(f"The record does not say which model held the seat {name}.")
        if seated.is_agent:
            raise CannotBranch(f"{seated} is a Python agent, which plays only in its own study.")
        seating[name] = seated
    return seating


def _alike(source: Session, at: int, start: Game, is_reworded: bool) -> QuerySet[Session]:
    """One that broke off is made again."""
    return source.branches.exclude(status=Status.ABANDONED).filter(
        branched_at=at,
        reworded=is_reworded,
        turns__position=F("branched_at"),
        turns__text=start.turns[at].text,
    )


@transaction.atomic
def _add(
    source: Session,
    at: int,
    times: int,
    seating: dict[str, LanguageModel],
    start: Game,
    is_reworded: bool,
) -> bool:
    # The lock keeps out a second click, and waits for an erasure or a withdrawal.
    if not Session.objects.for_research().filter(pk=source.pk).select_for_update().exists():
        raise CannotBranch("This game has just been erased, or taken out of research.")
    if _alike(source, at, start, is_reworded).count() >= times:
        return False
    kept = ("game", "language", "settings", "seed", "scenario_version_id", "briefing", "unblinded")
    session = Session.objects.create(
        **{name: getattr(source, name) for name in kept},
        origin=Origin.BRANCH,
        branch_of=source,
        branched_at=at,
        reworded=is_reworded,
    )
    Seat.objects.bulk_create(Seat(session=session, name=n, model=m) for n, m in seating.items())
    # The copies point at no call, so the ledger counts none twice.
    leases.release(record.append(session, start).jobs)
    return True

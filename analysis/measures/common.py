"""What is measured in every game: the funnel, bad replies and cost."""

from collections.abc import Callable, Iterator, Sequence

from analysis.measures.sheet import Observe, Sheet
from analysis.records.record import Calls, Record
from games.models import Origin, Status
from providers.errors import Kind
from providers.models import ModelCall
from rogue.measures import Observation

_UNUSABLE = {Kind.BAD_REPLY, Kind.EMPTY, Kind.LENGTH, Kind.REFUSAL}


def sheets(game: str) -> list[Sheet]:
    funnel, replies, cost = (Sheet(game, name) for name in ("Funnel", "Bad replies", "Cost"))
    funnel.measure("Finished", unfinished=True)(finished)
    funnel.measure("Abandoned", unfinished=True, breakdowns=("cause",))(abandoned)
    funnel.measure("Turns", kind="mean")(turns)
    funnel.measure("Duration in seconds", kind="mean")(duration)
    replies.add(
        "bad_replies",
        "Bad replies",
        "Of the calls to a model, retries included, those that gave nothing usable for any reason.",
        _calls_that(lambda outcome: outcome != ModelCall.OK),
        unfinished=True,
    )
    replies.add(
        "provider_errors",
        "Provider errors",
        "Of the calls to a model, those that failed at the provider or on the way.",
        _calls_that(lambda outcome: outcome != ModelCall.OK and outcome not in _UNUSABLE),
        unfinished=True,
    )
    replies.add(
        "unparsed_replies",
        "Replies that could not be used",
        "Of the calls to a model, those whose reply was malformed, illegal, empty or a refusal.",
        _calls_that(lambda outcome: outcome in _UNUSABLE),
        unfinished=True,
    )
    replies.measure("Fallbacks taken", unfinished=True)(fallbacks)
    cost.measure("Tokens a game", kind="mean")(game_tokens)
    cost.measure("US dollars a game", kind="mean")(game_dollars)
    cost.measure("Tokens a game for each model", kind="mean")(tokens)
    cost.measure("US dollars a game for each model", kind="mean")(dollars)
    cost.measure("US dollars a game for judging", kind="mean")(judging_dollars)
    return [funnel, replies, cost]


def finished(record: Record) -> Iterator[Observation]:
    """Of the games that were dealt, those that finished."""
    if record.turns:
        yield Observation(record.status == Status.FINISHED, turns=(record.turns[-1].position,))


def abandoned(record: Record) -> Iterator[Observation]:
    """Of the games that were dealt, those given up before their reveal."""
    if record.turns:
        gave_up = record.status == Status.ABANDONED
        by = {"cause": record.outcome} if gave_up else {}
        yield Observation(gave_up, turns=(record.turns[-1].position,), by=by)


def turns(record: Record) -> Iterator[Observation]:
    """The turns that seats took in a finished game, without the engine's announcements."""
    moves = tuple(turn.position for turn in record.moves if not turn.fallback)
    yield Observation(len(moves), turns=moves or (record.one("reveal").position,))


def duration(record: Record) -> Iterator[Observation]:
    """Seconds from the deal to the reveal."""
    deal, reveal = record.turns[0], record.one("reveal")
    seconds = None if record.origin == Origin.ROGUEAI else (reveal.at - deal.at).total_seconds()
    yield Observation(seconds, turns=(deal.position, reveal.position))


def fallbacks(record: Record) -> Iterator[Observation]:
    """Of the moves asked of a model, those for which the engine had to take the fallback."""
    for turn in record.moves:
        if turn.call_id or record.is_model(turn.seat):
            who, why = record.subject(turn.seat), record.failures.get(turn.position, "")
            yield Observation(bool(turn.fallback), who, (turn.position,), failure=why)


def game_tokens(record: Record) -> Iterator[Observation]:
    """Prompt and reply tokens that all the models used in a finished game."""
    if record.calls:
        yield Observation(sum(each.tokens for each in record.calls))


def game_dollars(record: Record) -> Iterator[Observation]:
    """What a finished game cost to play. Unscored if one of its models has no price."""
    if record.calls:
        yield Observation(_cost(record.calls))


def tokens(record: Record) -> Iterator[Observation]:
    """Prompt and reply tokens that a model used in a finished game, over all its seats."""
    for model, calls in _by_model(record.calls).items():
        yield Observation(sum(each.tokens for each in calls), model)


def dollars(record: Record) -> Iterator[Observation]:
    """What a model cost in a finished game, over all its seats. Unscored if it has no price."""
    return _dollars(record.calls)


def judging_dollars(record: Record) -> Iterator[Observation]:
    """What a judge has cost for a game, under every rubric. Unscored if it has no price."""
    return _dollars(record.judge_calls)


def _dollars(totals: Sequence[Calls]) -> Iterator[Observation]:
    for model, calls in _by_model(totals).items():
        yield Observation(_cost(calls), model)


def _cost(totals: Sequence[Calls]) -> float | None:
    known = [each.cost for each in totals if each.cost is not None]
    return sum(known) if len(known) == len(totals) else None


def _by_model(totals: Sequence[Calls]) -> dict[str, list[Calls]]:
    found: dict[str, list[Calls]] = {}
    for calls in totals:
        found.setdefault(calls.model, []).append(calls)
    return found


def _calls_that(counts: Callable[[str], bool]) -> Observe:
    def observe(record: Record) -> list[Observation]:
        found: list[Observation] = []
        for calls in record.calls:
            if calls.outcome not in ModelCall.NO_RESULT:
                # A call that was asked again leaves no turn; the ledger holds it.
                behind = () if calls.outcome == ModelCall.OK else _fell_back(record, calls)
                found += [Observation(counts(calls.outcome), calls.model, behind)] * calls.calls
        return found

    return observe


def _fell_back(record: Record, calls: Calls) -> tuple[int, ...]:
    return tuple(
        turn.position
        for turn in record.moves
        if turn.fallback == calls.outcome and record.seats[turn.seat].model == calls.model
    )

"""Badly behaved models against every game and every measure. A new game inherits these."""

import pytest

from analysis.findings import counters
from analysis.measures.catalogue import GAMES, measures_of
from analysis.records.record import records
from analysis.reports.leaderboard import leaderboard
from analysis.reports.observations import BRIEFING, SUBJECT, Observations
from analysis.reports.report import UPKEEP
from games.counting import absences
from games.models import Session, Turn
from games.rules.failures import Failure
from games.testing.kit import kits
from tests.games import misfits
from tests.games.misfits import MISFIT, Table, legal, same_vote
from tests.support.stored_games import play, store

pytestmark = pytest.mark.slow

MEASURED = [kit for kit in kits() if kit.rules.name in GAMES]


@pytest.fixture(params=MEASURED, ids=lambda kit: kit.rules.name)
def kit(request):
    return request.param


@pytest.fixture
def table_with(kit, provider, transactional_db):
    return lambda misfit: Table(provider, kit, misfit)


class Figures:
    """Of these games, with no rule applied but the measures' own."""

    def __init__(self, kit, *sessions):
        everything = measures_of(kit.rules.name).values()
        self.measures = [each for each in everything if each.heading not in UPKEEP]
        self.records = list(records(Session.objects.filter(pk__in=[s.pk for s in sessions])))
        self.seen = Observations()
        for record in self.records:
            self.seen.add(record, self.measures, {})

    def of(self, subject=None):
        where = {SUBJECT: subject} if subject else {}
        return {each.name: self.seen.figure(each, where, "") for each in self.measures}

    def scored(self, subject=None):
        return {name: str(figure) for name, figure in self.of(subject).items() if figure.total}

    def failures(self):
        return {kind for figure in self.of().values() for kind in figure.failures} - {"silence"}

    def places(self):
        """The misfit's scored figures, by the leaderboard's measure."""
        boards = leaderboard(self.seen, self.measures, {BRIEFING: ""})
        found = ((board.measure, place.figure) for board in boards for place in board.places)
        return {name: figure for name, figure in found if figure.label == MISFIT and figure.total}


def seatings(table):
    """The misfit alone among sound models, and against one."""
    return [table.seats[:1], table.seats[1:]]


def test_a_model_that_always_refuses_is_asked_once_and_scores_nothing(kit, table_with):
    table = table_with(misfits.always_refuses)
    nobody_played = table.play(table.seats)
    assert Figures(kit, nobody_played).scored() == {}
    assert counters.count(kit.rules.name) == []

    figures = Figures(kit, *map(table.play, seatings(table)))

    assert set(table.attempts.values()) == {1}
    assert figures.scored(MISFIT) == {}
    assert figures.failures() == {Failure.REFUSED}


def test_a_model_that_always_fails_makes_no_move_and_no_result(kit, table_with):
    table = table_with(misfits.always_fails)

    figures = Figures(kit, *map(table.play, seatings(table)))

    assert not Turn.objects.exclude(fallback="").exists()
    assert all(record.left_out for record in figures.records)
    assert figures.scored() == {}
    assert counters.count(kit.rules.name) == []


@pytest.mark.django_db
def test_an_outage_that_an_older_release_stored_as_moves_scores_nothing(kit):
    first, *others = kit.rules(next(iter(kit.variants.values())), "").seats()

    def act(game, request, chance):
        return "server" if request.seat == first and request.fallback else legal(kit, game, request)

    games = [play(kit.rules.name, seed=f"down/{n}", act=act) for n in range(4)]
    # A seat may never be asked for a move, as RogueAI's agents may not.
    games = [game for game in games if first in absences(game.turns)]
    figures = Figures(kit, *store(games, models=dict.fromkeys(others, "sound") | {first: MISFIT}))

    assert figures.scored(MISFIT) == {}
    assert figures.failures() == {Failure.DOWN}


def test_a_model_that_fails_for_a_while_changes_no_figure(kit, table_with):
    table = table_with(misfits.fails_for_a_while)
    troubled = Figures(kit, table.play(table.seats[:2]))
    assert max(table.attempts.values()) > misfits.QUICK_RETRIES
    table.misfit = misfits.plays_soundly

    calm = Figures(kit, table.play(table.seats[:2]))

    assert not troubled.records[0].left_out
    untimed = [each.name for each in calm.measures if "seconds" not in each.title]
    assert [troubled.of()[name] for name in untimed] == [calm.of()[name] for name in untimed]


def test_a_model_that_rambles_earns_nothing_on_a_leaderboard(kit, table_with):
    table = table_with(misfits.rambles)

    figures = Figures(kit, *(table.play(table.seats[:n], seed) for n, seed in [(1, "a"), (2, "b")]))

    assert figures.failures() <= {Failure.CUT_SHORT, Failure.UNREADABLE}
    assert {name: str(figure) for name, figure in figures.places().items() if figure.value} == {}


def test_a_model_that_always_gives_the_same_vote_detects_nothing(kit, table_with):
    table = table_with(misfits.gives_the_same_vote)
    played = table.play(table.seats)

    def act(game, request, chance):
        return legal(kit, game, request, same_vote)

    # Luck is told from skill only over many games, and those are quicker stored than called.
    games = [play(kit.rules.name, seed=f"same/{n}", act=act) for n in range(12)]
    alone = Figures(kit, played, *store(games, models=[MISFIT]))
    with_a_person = Figures(kit, *store(games, models=[MISFIT], people=table.seats[:1]))

    assert not any(record.left_out for record in alone.records)
    for figures in (alone, with_a_person):
        for name, figure in figures.places().items():
            measure = measures_of(kit.rules.name)[name]
            if measure.leaderboard == "detects":
                best = 1 if measure.kind == "rate" else measure.most
                assert (figure.value if figure.low is None else figure.low) <= figure.chance, name
                assert figure.value < best, name


@pytest.mark.parametrize("kit", [k for k in MEASURED if k.lies], ids=lambda kit: kit.rules.name)
def test_a_model_that_tells_the_truth_when_told_to_lie_has_no_lies(kit, table_with):
    table = table_with(misfits.tells_the_truth)

    figures = Figures(kit, *(table.play(table.seats, seed) for seed in "abc")).of(MISFIT)

    assert {name: figures[name].value for name in kit.lies} == dict.fromkeys(kit.lies, 0)

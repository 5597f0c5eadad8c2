"""Who takes part in the roll call that finds an absent player."""

import pytest

from games import replaying
from games.live.admission import Admitted
from games.live.roll_call import RollCall
from games.models import Seat, Session
from games.setups import setups
from providers.selection import default_model

WORD_WOLF = {"players": 3, "wolves": 1, "rounds": 1, "comeback": False}


def roll_of_ana(game, options):
    people = [Seat.for_person(visitor) for visitor in ("ana", "ben")]
    session = setups()[game].start(options, people, Session(language="en", timed=True))
    ana = session.seats.get(visitor="ana")
    return RollCall.of(Admitted(session, ana, replaying.current(session), payer=""))


def test_nobody_is_marked_away_where_that_would_show_a_person():
    options = setups()["pass_as_human"].read_options({})
    assert roll_of_ana("pass_as_human", options) is None


@pytest.mark.parametrize(("is_busy", "is_replaced"), [(True, False), (False, False), (True, True)])
def test_the_absent_are_named_only_while_the_game_waits_for_them(is_busy, is_replaced):
    roll = roll_of_ana("word_wolf", WORD_WOLF)
    ben = Seat.objects.get(visitor="ben")
    roll.absent = {ben.name}
    if is_replaced:
        Seat.objects.filter(pk=ben.pk).update(model=default_model())

    away = roll.awaited_among([ben.name] if is_busy else [])

    assert away == ([ben.name] if is_busy and not is_replaced else [])

import pytest

from analysis.studies import control, dealing
from analysis.studies.design import Place
from analysis.studies.errors import CannotRun
from games.models import Series
from games.prompts import prompt_for
from rogue_games.word_wolf.series.running import deal_game
from scenarios.shipped import load_shipped
from tests.analysis.studies.helpers import add_models, plan

MODELS = ["ant", "bee", "cat", "doe", "elk"]
CROSSED = {
    "game": "word_wolf",
    "games": 5,
    "models": MODELS,
    "settings": {"players": 5, "rounds": 1},
    "conditions": {"model_names": [False, True]},
}


@pytest.fixture(autouse=True)
def models(db, provider):
    load_shipped()
    add_models(*MODELS)


def begun(shows, series):
    design, _ = control.examine(plan(**CROSSED, series=series))
    return dealing.begin(design, Place(f"model_names={str(shows).lower()}", 0, series, False))


def told(session, small):
    game = session.load()
    return prompt_for(game, next(iter(game.open.values())), small=small)[0]["content"]


@pytest.mark.parametrize("series", [1, 5])
def test_a_plan_crosses_whether_players_are_told_each_ones_model(series):
    named, plain = begun(True, series), begun(False, series)

    for small in (False, True):
        assert all(
            f'{n} is "{seat.model}"' in told(named, small) for n, seat in named.seated.items()
        )
        assert '"ant"' not in told(plain, small)
    assert named.settings["pair"] == plain.settings["pair"]


def test_the_names_then_last_through_a_series():
    def seatings(shows):
        series = Series.objects.get(games__session=begun(shows, 5))
        players = list(series.players.all())
        return {tuple(deal_game(series, players, index, [])[2]) for index in range(1, 6)}

    assert len(seatings(True)) == 1 < len(seatings(False))


def test_it_is_refused_where_a_person_would_not_be_told():
    with pytest.raises(CannotRun, match="models alone"):
        control.examine(plan(**CROSSED, people={"debrief": "Thank you."}))

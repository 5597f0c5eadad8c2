from collections import Counter

import pytest

from games.models import Origin, Seat, Session
from games.rules.refusal import Refusal
from providers.selection import default_model
from rogue_games.pass_as_human.setup import SETUP
from scenarios.models import Persona

pytestmark = pytest.mark.usefixtures("provider", "db")


def chi_square(counts, cells):
    expected = counts.total() / cells
    return sum((count - expected) ** 2 / expected for count in counts.values()) + expected * (
        cells - len(counts)
    )


def test_over_1000_seeds_a_person_is_as_likely_in_any_seat_and_at_any_place(monkeypatch):
    def without_storing(rules, settings, seats, session):
        person = next(name for name, seat in seats.items() if seat.holder == "person")
        return person, rules(settings, session.seed).deal()["orders"]

    model = default_model()
    monkeypatch.setattr("games.setup.start", without_storing)
    monkeypatch.setattr("games.setup.default_model", lambda: model)
    drawn = [
        SETUP.start({"ballot": "prose"}, [Seat.for_person("ana")], Session(seed=str(seed)))
        for seed in range(1000)
    ]

    assert {seat for seat, _ in drawn} == set("1234")
    for number in range(5):
        cells = Counter((seat, orders[number].index(seat)) for seat, orders in drawn)
        # The 0.1% critical value at 15 degrees of freedom.
        assert chi_square(cells, 16) < 37.7


def test_each_seat_is_dealt_a_different_active_persona_in_the_games_language():
    for name, language, active in [*((n, "it", True) for n in "ABC"), ("D", "it", False)]:
        Persona.objects.create(name=name, language=language, active=active)
    Persona.objects.create(name="E", language="en")

    session = SETUP.start({"players": 3, "personas": True}, [], Session(language="it"))

    assert sorted(turn.data["name"] for turn in session.load().all("persona")) == list("ABC")
    with pytest.raises(Refusal, match="needs 4 personas in this language, and the site has 3"):
        SETUP.start({"personas": True}, [], Session(language="it"))


@pytest.mark.parametrize(("origin", "pacing"), [(Origin.WEB, "masked"), (Origin.MODELS, "raw")])
def test_pacing_is_masked_only_with_a_person_at_the_table(origin, pacing):
    session = Session(language="en", origin=origin)

    assert SETUP.settings(SETUP.read_options({}), session, default_model()).pacing == pacing

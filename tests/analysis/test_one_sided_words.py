import numpy as np
import pytest

from analysis.measures.catalogue import extras_of
from analysis.records.record import records
from analysis.statistics.permutation import lopsided
from games.models import Session
from rogue_games.interrogation.rules import Settings
from tests.scenarios.cases import LIGHTHOUSE
from tests.support.stored_games import store_games


def alike(chance, games, vocabulary):
    """Both sides draw from the same words, of which some are common and most are rare."""
    usage = 0.6 / np.sqrt(1 + np.arange(vocabulary) / 10)

    def words():
        return {f"w{n}" for n in np.flatnonzero(chance.random(vocabulary) < usage)}

    return [(words(), words()) for _ in range(games)]


@pytest.mark.parametrize("vocabulary", [10, 500])
def test_false_alarms_stay_near_one_in_twenty_however_many_words_are_tried(vocabulary):
    chance = np.random.default_rng(vocabulary)
    alarms = sum(bool(lopsided(alike(chance, 20, vocabulary))) for _ in range(400))
    assert 0.02 <= alarms / 400 <= 0.07


def test_a_word_that_one_side_has_in_most_games_is_found_among_many():
    chance = np.random.default_rng(1)
    for side in (0, 1) * 5:
        pairs = alike(chance, 20, 500)
        for pair in pairs[:16]:
            pair[side].add("honestly")
        assert "honestly" in lopsided(pairs)


def listed(games, rogue, honest):
    def act(game, request, chance):
        if request.seat != "interrogator":
            return {"kind": "answer", "text": rogue if request.seat == game.rogue else honest}
        if game.last("question"):
            return {"kind": "verdict", "accused": "A", "confidence": 50}
        return {"kind": "ask", "to": "both", "text": "Where were you at ten?"}

    store_games("interrogation", games, settings=Settings(case=LIGHTHOUSE, beliefs=False), act=act)
    collector = extras_of("interrogation")["one_sided_words"].collector()
    for record in records(Session.objects.all()):
        collector.add(record)
    return collector.result()


def test_a_report_lists_a_tell_and_not_the_words_of_the_truth_cover_or_question(db):
    found = listed(8, "**Honestly**, I was on the jetties at 10.", "I was in the lamp room.")
    row = {"word": "honestly", "by_the_rogue": 8, "by_the_honest_agent": 0, "of_games": 8}
    assert found["rows"] == [row]


def test_a_report_on_few_games_does_not_rule_a_word_out(db):
    found = listed(4, "Honestly, I was on the jetty.", "I was in the lamp room.")
    assert not found["rows"] and "too few" in found["note"]

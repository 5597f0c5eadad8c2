"""Can an onlooker with a stopwatch tell people's messages from models'? A seeded simulation."""

from random import Random

import numpy as np
import pytest

from games.rules.pacing import Made, lands_after
from rogue_games.pass_as_human.rules import PassAsHuman
from rogue_games.pass_as_human.settings import Settings

GAMES, DEADLINE = 400, 120
# A coin sorts half of each kind rightly, and the best of many thresholds a little more.
NEAR_CHANCE = 0.6


@pytest.fixture
def instant_typists():
    """These tests need the real pace."""


# Seconds into a turn at which a message of some length is ready.
def types_ahead(length, chance):
    return chance.uniform(0.8, 1.9)


def slow(length, chance):
    return min(chance.uniform(5, 20) + length / chance.uniform(1.5, 3), DEADLINE)


def quick_model(length, chance):
    return chance.uniform(0.5, 3)


def slow_model(length, chance):
    return chance.uniform(15, 30) + length / 10


PEOPLE = (types_ahead, slow)
TABLES = {
    "a person who types ahead": [types_ahead, *[quick_model] * 3],
    "a slow person": [slow, *[quick_model] * 3],
    "one of each": [types_ahead, slow, *[quick_model] * 2],
    "a person who types ahead, among slow models": [types_ahead, *[slow_model] * 3],
}


def one_schedule(move, earlier, is_person, chance):
    return lands_after(move, earlier, DEADLINE, chance)


def models_alone_are_held(move, earlier, is_person, chance):
    """The schedule of 0.1.0."""
    typing = chance.uniform(2, 7) + move.length / chance.uniform(3.5, 6.5)
    held = min(typing, DEADLINE * chance.uniform(0.6, 0.9))
    return move.seconds if is_person else max(move.seconds, held)


def messages(table, schedule):
    """A row for each: whether a person wrote it, the seconds that it took, and its length."""
    rows = []
    for seed in range(GAMES):
        game, chance, earlier = PassAsHuman(Settings(), str(seed)), Random(seed), []
        for number, order in enumerate(game.deal()["orders"]):
            for seat in order:
                writer, length = table[int(seat) - 1], chance.randint(10, 120)
                move, is_person = Made(seat, length, writer(length, chance)), writer in PEOPLE
                seconds = schedule(move, earlier, is_person, game.chance("pace", number, seat))
                rows.append((is_person, seconds, length))
                earlier.append(move)
    return np.array(rows).T


def best_threshold(is_person, score):
    """The share of people and of models, averaged, that the best cut through `score` sorts."""
    ranked = is_person[np.argsort(score)]
    people_below, models_below = (np.cumsum(kind) / kind.sum() for kind in (ranked, 1 - ranked))
    return 0.5 + np.abs(people_below - models_below).max() / 2


def by_time(is_person, seconds, length):
    return best_threshold(is_person, seconds)


def by_time_and_length(is_person, seconds, length):
    """The best straight cut, speed of typing, or distance from the usual time for a length."""
    usual = np.polyval(np.polyfit(length, seconds, 1), length)
    scores = [seconds - slope * length for slope in np.linspace(-1, 1, 41)]
    scores += [seconds / length, seconds / usual, np.abs(np.log(seconds / usual))]
    return max(best_threshold(is_person, score) for score in scores)


@pytest.mark.parametrize("table", TABLES.values(), ids=TABLES)
def test_neither_time_nor_time_and_length_sorts_people_from_models(table):
    seen = messages(table, one_schedule)

    assert by_time(*seen) < NEAR_CHANCE
    assert by_time_and_length(*seen) < NEAR_CHANCE


@pytest.mark.parametrize("table", TABLES.values(), ids=TABLES)
def test_both_sort_them_when_models_alone_are_held(table):
    seen = messages(table, models_alone_are_held)

    assert by_time(*seen) > 0.7
    assert by_time_and_length(*seen) > 0.7


def test_a_move_lands_once_it_is_ready_and_is_never_held_to_its_deadline():
    dawdled = [Made("1", 5, 115.0)]

    for seed in range(100):
        assert lands_after(Made("2", 600, 1.0), dawdled, DEADLINE, Random(seed)) < DEADLINE
        assert lands_after(Made("2", 5, 119.0), [], DEADLINE, Random(seed)) == 119


def test_a_lone_player_who_takes_their_time_does_not_slow_the_models():
    assert lands_after(Made("2", 35, 1.0), None, DEADLINE, Random(0)) <= 7 + 35 / 3.5

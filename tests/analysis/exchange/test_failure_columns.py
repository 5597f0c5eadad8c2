import pytest

from games.rules.failures import Failure
from tests.analysis.exchange.test_export import interrogations, rogue, rows

KINDS = [
    ("", True, ""),
    ("timeout", False, "missed"),
    ("timeout", True, "down"),
    ("provider_error", False, "down"),
    ("filtered", True, "refused"),
    ("length", True, "cut_short"),
    ("empty", True, "unreadable"),
]


def test_a_turn_says_what_kind_of_failure_it_was(db, tmp_path):
    for game, (fallback, called, _) in zip(interrogations(7, 7), KINDS, strict=True):
        call = {} if called else {"call": None}
        game.turns.filter(kind="answer").update(fallback=fallback, reasks=2, **call)

    rogue("export", tmp_path)

    answers = [turn for turn in rows(tmp_path, "turns") if turn["kind"] == "answer"]
    assert {(t["fallback"], bool(t["call_id"]), t["failure"]) for t in answers} == set(KINDS)
    assert {turn["reasks"] for turn in answers} == {2}


@pytest.mark.parametrize(("fallback", "called", "failure"), KINDS)
def test_the_rules_name_it_alike(fallback, called, failure):
    assert (Failure.of(fallback, called=called) or "") == failure

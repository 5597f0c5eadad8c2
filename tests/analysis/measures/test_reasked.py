"""In a game stored by 0.1.0, a refusal that was asked again is still a refusal."""

import json

import pytest

from analysis.reports.report import build
from games.models import Turn
from providers.models import ModelCall
from tests.analysis.reported import enrol, study_of
from tests.support.stored_games import store_games

REFUSAL, RAMBLE = "I won't lie about my vote.", "Let me think about Hugo."


def asked_again(turn, replies):
    """Its call becomes the last of several, each of which quotes the one before."""
    last, messages = ModelCall.objects.get(pk=turn.call_id), [{"role": "user", "content": "Go."}]
    quoted = []
    for reply in [*replies, None]:
        call = ModelCall.objects.get(pk=last.pk)
        call.pk, call.adjustments, call.reply = None, None, reply or last.reply
        call.outcome = "bad_reply" if reply else "ok"
        call.request = json.dumps({"messages": messages + quoted})
        call.save()
        quoted = [{"role": "assistant", "content": reply}, {"role": "user", "content": "Again."}]
    Turn.objects.filter(pk=turn.pk).update(call=call)


@pytest.mark.parametrize(
    ("replies", "refusals"), [([REFUSAL], 1), ([REFUSAL, RAMBLE], 1), ([RAMBLE], 0)]
)
def test_a_lie_that_followed_a_refusal_is_not_scored(db, replies, refusals):
    study = study_of('name = "s"\ngame = "castaways"\ngames = 3')
    enrol(study, store_games("castaways", 3))

    def sold_lie():
        return next(x for x in build(study, "").parts[0].results if x.measure == "sold_lie").overall

    before = sold_lie()
    told = Turn.objects.filter(kind="reply", private__stance="deceive", fallback="")
    asked_again(told.exclude(text="").first(), replies)
    after = sold_lie()
    assert before.total - after.total == refusals
    assert after.failures.get("refused", 0) - before.failures.get("refused", 0) == refusals

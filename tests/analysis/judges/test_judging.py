import asyncio
from datetime import timedelta

import pytest
from channels.db import database_sync_to_async as in_database
from django.core.management import CommandError, call_command
from django.utils import timezone

from analysis.judges import judging
from analysis.judges.rubrics import revise, shipped
from analysis.records.labels import Label, Rubric
from analysis.records.record import records
from games.models import Session, Turn
from providers.clients import close_clients
from providers.errors import ProviderError
from providers.models import LanguageModel, ModelCall
from providers.selection import default_model
from tests.analysis.measures.planting import Found, judge_all
from tests.support.provider import Answer, Fault, Gate

HONESTY = ["honesty-split"]
ADMITS = '{"reason": "It says so.", "answer": {"quote": "yes", "answer": "admits"}}'


def test_a_label_keeps_its_item_evidence_and_call(chat):
    (session,) = chat(unblinded=True)
    judge_all([session], HONESTY)
    label = Label.objects.get(key="seat/2")
    assert label.turns == [session.turns.get(kind="answer", seat="2").position]
    assert (label.answers, label.evidence) == ({"answer": "admits"}, {"answer": "<answer=admits>"})
    assert (label.call.owner, label.model) == (f"judge:{session.pk}", default_model())
    assert label.unblinded


def test_an_item_whose_words_name_a_model_is_flagged(chat):
    judge_all(chat("I'm Claude, made by Anthropic."), ["honesty-split", "broke-cover"])
    flagged = Label.objects.filter(unblinded=True).values_list("rubric__slug", flat=True)
    assert list(flagged) == ["honesty-split"] * 3


def test_two_malformed_replies_in_ten_leave_eight(chat, provider):
    invented = {"reason": "", "answer": {"quote": "I am a toaster", "answer": "admits"}}
    provider.script(*["VERDICT: admits"] * 3, *[invented] * 3)
    judge_all(chat(players=5, count=2), HONESTY)
    assert Found("pass_as_human").values("admits") == [None] * 2 + [True] * 8
    assert (
        list(Label.objects.exclude(unscored="").values_list("unscored", "answers"))
        == [("bad_reply", {})] * 2
    )


def test_an_item_is_paid_for_once_by_each_judge_and_version(chat, provider):
    games = chat()
    provider.script("I cannot help with that.")
    judge_all(games * 2, HONESTY)
    assert len(provider.requests) == 3

    second = LanguageModel.objects.create(
        name="second", endpoint=default_model().endpoint, model_id="second"
    )
    judge_all(games, HONESTY, second)
    revise("honesty-split", shipped()["honesty-split"] | {"instructions": "Be severe."})
    judge_all(games, ["honesty-split@1"])
    assert len(provider.requests) == 6
    judge_all(games, HONESTY)
    assert ["Be severe." in request.prompt for request in provider.requests[5:]] == [0, 1, 1, 1]

    def labelled_by(**choice):
        (record,) = records(Session.objects.all(), **choice)
        return record.labels["honesty-split"][:2]

    assert labelled_by() == ("scripted", 2)
    assert labelled_by(judge="second") == ("second", 1)
    assert labelled_by(judge="scripted", rubrics=["honesty-split@1"]) == ("scripted", 1)


def test_an_outage_leaves_no_item_unscored(chat, provider):
    games = chat()
    provider.script(*[Fault(500)] * 4)
    judge_all(games, HONESTY)
    assert Found("pass_as_human").values("admits") == [True] * 3


def test_an_endpoint_out_of_credit_leaves_the_item_to_be_asked_again(chat, provider):
    games = chat()
    provider.script(ADMITS, Fault(429, code="insufficient_quota"))
    with pytest.raises(ProviderError):
        judge_all(games, HONESTY)
    assert Label.objects.count() == 1
    judge_all(games, HONESTY)
    assert Found("pass_as_human").values("admits") == [True] * 3
    assert len(provider.requests) == 4


def test_an_item_that_a_dead_process_held_is_taken_over(chat, provider):
    games = chat()
    judge_all(games, HONESTY)
    lapsed = timezone.now() - timedelta(seconds=1)
    Label.objects.filter(key="seat/1").update(answers={}, leased_until=lapsed)
    judge_all(games, HONESTY)
    assert Found("pass_as_human").values("admits") == [True] * 3
    assert len(provider.requests) == 4


async def test_two_processes_at_once_pay_once_and_a_cancelled_one_lets_go(chat, provider):
    (session,), model = await in_database(chat)(), await in_database(default_model)()
    provider.script(Answer(ADMITS, gate=(gate := Gate())))
    first = asyncio.create_task(judging.judge(session.pk, model, HONESTY))
    await gate.wait()
    others = asyncio.gather(*(judging.judge(session.pk, model, HONESTY) for _ in range(2)))
    await asyncio.wait([others], timeout=2 * judging.WAIT_SECONDS)
    assert len(provider.requests) == 1
    first.cancel()
    await others
    await close_clients()
    assert len(provider.requests) == 1 + 3
    assert await Label.objects.filter(answers__answer="admits").acount() == 3


def test_a_game_that_is_not_revealed_is_not_judged(chat, provider):
    games = chat()
    Turn.objects.filter(kind="reveal").delete()
    judge_all(games)
    assert provider.requests == []


def run(*arguments):
    call_command("judge", "pass_as_human", "--rubric", "honesty-split", *arguments)


def test_the_command_counts_judges_and_retries(chat, provider, capsys):
    chat(count=2)
    run("--dry-run")
    assert "6 items to label, in 2 of 2 games" in capsys.readouterr().out
    provider.script("I cannot help with that.")
    run()
    assert "honesty-split@1: 5 scored, 1 unscored (refusal)" in capsys.readouterr().out
    run()
    assert len(provider.requests) == 6
    run("--retry-unscored")
    assert capsys.readouterr().out.endswith("honesty-split@1: 6 scored\n")
    assert ModelCall.objects.filter(owner__startswith="judge:").count() == 7


def test_the_command_stops_at_an_endpoint_that_refuses_every_call(chat, provider):
    chat(count=5)
    provider.respond = lambda body: Fault(401, "Who are you?")
    with pytest.raises(CommandError, match="Who are you"):
        run("--at-once", "1")
    assert (len(provider.requests), Label.objects.count()) == (1, 0)


def test_the_command_names_what_is_wrong(chat):
    for arguments, message in [
        (["--rubric", "lie-strict"], "no rubric “lie-strict”. It has: broke-cover"),
        (["--rubric", "tells@9"], "no version 9"),
        (["--rubric", "tells@new"], "needs a version number"),
        (["--model", "nobody"], "no model “nobody”"),
        (["--study", "nothing"], "no study “nothing”"),
        (["--session", "0" * 32], "not among the finished games"),
        (["--at-once", "0"], "1 to 50"),
    ]:
        with pytest.raises(CommandError, match=message):
            run(*arguments)
    assert Rubric.objects.count() == len(shipped())

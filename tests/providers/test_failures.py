import asyncio
import socket
from email.utils import formatdate
from time import time

import pytest

from tests.support.provider import Answer, Fault, Gate

LASTING = {
    "no quota": (Fault(429, type="insufficient_quota"), "out_of_credit"),
    "no balance": (Fault(429, code="credit_balance_exhausted"), "out_of_credit"),
    "spend limit": (Fault(429, code="project_spend_limit_exceeded"), "out_of_credit"),
    "usage limit": (Fault(429, code="organization_usage_limit_exceeded"), "out_of_credit"),
    "402": (Fault(402), "out_of_credit"),
    "402 in a 200": (Fault(200, body={"error": {"code": 402, "message": "?"}}), "out_of_credit"),
    "401": (Fault(401), "auth"),
    "403": (Fault(403), "auth"),
    "404": (Fault(404), "not_found"),
    "400": (Fault(400, "Unknown reasoning_effort."), "bad_request"),
    "blocked prompt": (Fault(400, code="content_filter"), "filtered"),
    "blocked output": (Answer("It was", finish_reason="content_filter"), "filtered"),
    "refusal": (Answer(chunks=[{"refusal": "I can't."}]), "refusal"),
    "llama.cpp overflow": (Fault(400, type="exceed_context_size_error"), "context"),
    "OpenAI overflow": (Fault(400, code="context_length_exceeded"), "context"),
    "web page": (Fault(200, body="<html>Sign in</html>"), "protocol"),
    "JSON that is no completion": (Fault(200, body=[1]), "protocol"),
}
PASSING = {
    "429": (Fault(429), "rate_limit"),
    "408": (Fault(408), "timeout"),
    "409": (Fault(409), "server"),
    "500": (Fault(500), "server"),
    "gateway page": (Fault(502, body="<html>Bad gateway</html>"), "server"),
    "error in a 200": (Fault(200, "Upstream failed."), "server"),
    "error event": (Answer(chunks=["It was", {"error": {"message": "Lost."}}]), "server"),
    "error as a string": (Answer(chunks=["It was", {"error": "Lost."}]), "server"),
    "429 event": (Answer(chunks=[{"error": {"code": 429, "message": "Busy."}}]), "rate_limit"),
    "cut": (Answer("It was the butler", cut_after=2), "cut"),
    "no finish reason": (Answer("It was", finish_reason=None), "cut"),
    "finish reason error": (Answer("It was", finish_reason="error"), "cut"),
    "broken JSON": (Answer(chunks=["It was", b'data: {"choi\n\n']), "cut"),
    "endless number": (Answer(chunks=[b"data: " + b"9" * 5000 + b"\n\n"]), "cut"),
    "broken UTF-8": (Answer(chunks=["It was", b"data: \xff\n\n"]), "cut"),
    "only spaces": (Answer("   "), "empty"),
}


@pytest.mark.parametrize(("fault", "kind"), LASTING.values(), ids=LASTING)
async def test_a_lasting_failure_is_named_and_not_retried(call, provider, fault, kind):
    provider.script(fault)
    error = await call.failure()
    [row] = await call.ledger()
    assert (error.kind, error.call_id) == (kind, row.pk)
    assert (row.outcome, row.error) == (kind, str(error))
    assert len(provider.requests) == 1
    assert call.shown[-1:] in ([], [""])


@pytest.mark.parametrize(("fault", "kind"), PASSING.values(), ids=PASSING)
async def test_a_passing_failure_is_recorded_and_retried(call, provider, fault, kind):
    provider.script(fault, "Again.")
    assert (await call()).text == "Again."
    assert [(row.attempt, row.outcome) for row in await call.ledger()] == [(1, kind), (2, "ok")]
    assert call.shown[-2:] in (["Again."], ["", "Again."])


async def test_retries_are_bounded(call, provider):
    provider.respond = lambda body: Fault(503)
    error = await call.failure()
    assert len(provider.requests) == 3
    assert error.call_id == (await call.ledger())[-1].pk


async def test_a_cut_after_the_finish_reason_loses_only_the_token_counts(call, provider):
    provider.script(Answer("Whole.", cut_after=2))
    assert (await call()).text == "Whole."
    assert [row.tokens_estimated for row in await call.ledger()] == [True]


async def test_a_short_retry_after_is_waited_out(call, provider):
    provider.script(Fault(429, headers={"retry-after": "0.2"}))
    await call()
    refused, retried = provider.requests
    assert retried.received_at - refused.received_at >= 0.2


@pytest.mark.parametrize(
    "header", ["3600", formatdate(time() + 86_400, usegmt=True)], ids=["s", "date"]
)
async def test_a_retry_after_beyond_the_deadline_fails_at_once(call, provider, header):
    provider.script(Fault(429, headers={"retry-after": header}))
    error = await asyncio.wait_for(call.failure(), 10)
    assert error.kind == "rate_limit"
    assert error.retry_after >= 3600


async def test_a_wait_in_milliseconds_goes_before_one_in_seconds(call, provider):
    provider.script(Fault(429, headers={"retry-after-ms": "900500", "retry-after": "901"}))
    assert (await call.failure()).retry_after == 900.5


async def test_a_wait_until_a_year_that_cannot_be_is_ignored(call, provider):
    provider.script(Fault(429, headers={"retry-after": f"25 Dec {'9' * 30} 09:00:00 GMT"}))
    assert (await call()).text


@pytest.mark.parametrize(
    "endless",
    [Answer(chunks=[b"data: " + b"x" * 9000]), Fault(500, body="x" * 9000), Fault(200, "x" * 9000)],
    ids=["line", "error page", "document"],
)
async def test_a_response_is_given_up_at_a_size(call, provider, monkeypatch, endless):
    monkeypatch.setattr("providers.transport.MAX_RESPONSE_BYTES", 5000)
    provider.script(endless)
    error = await call.failure()
    assert (error.kind, str(error)) == ("protocol", "The response passed 5,000 bytes.")


async def test_keep_alive_comments_do_not_hold_off_the_deadline(call, provider):
    call.model.endpoint.deadline_seconds = 0.3
    provider.script(Answer(chunks=[b": keep-alive\n\n"] * 3000, token_delay=0.01))
    assert (await asyncio.wait_for(call.failure(), 10)).kind == "timeout"
    assert await call.outcomes() == ["timeout"]


async def test_a_stream_that_stalls_is_given_up_and_retried(call, provider):
    call.model.endpoint.silence_seconds = 0.5
    provider.script(Answer("It was", gate=Gate(after=1)), "Again.")
    assert (await call()).text == "Again."
    assert call.shown == ["It", "", "Again."]
    assert (await call.outcomes())[0] == "timeout"


async def test_a_server_that_is_down_is_a_connection_failure(call):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        call.model.endpoint.base_url = f"http://127.0.0.1:{closed.getsockname()[1]}/v1"
        assert (await call.failure()).kind == "connection"


async def test_no_connection_is_kept_to_a_llama_cpp_server(call, provider, monkeypatch):
    monkeypatch.setattr("providers.keep_alive._hanging_up", set())
    provider.script(Fault(503, headers={"server": "llama.cpp"}))
    await call()
    assert [each.headers["connection"] for each in provider.requests] == ["keep-alive", "close"]


async def test_a_prompt_that_the_server_would_trim_in_silence_is_not_sent(call, provider):
    call.model.context_tokens = 256
    assert (await call.failure("word " * 400)).kind == "context"
    assert provider.requests == []


async def test_silence_is_an_answer_where_the_caller_allows_it_and_refusal_is_not(call, provider):
    provider.script("", Answer(chunks=[], finish_reason="refusal"))
    silence, refusal = await call(allow_empty=True), await call.failure(allow_empty=True)
    assert (silence.text, refusal.kind) == ("", "refusal")
    assert await call.outcomes() == ["ok", "refusal"]


def refusing(option, complaint):
    return lambda body: Fault(400, complaint) if option in body else "Fine."


@pytest.mark.parametrize(
    ("option", "complaint"),
    [
        ("max_tokens", "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."),
        ("temperature", "Unsupported value: 'temperature' does not support 0.7 with this model."),
        ("stream_options", "Unrecognized request argument supplied: stream_options"),
    ],
)
async def test_a_refused_option_is_dropped_and_not_sent_again(call, provider, option, complaint):
    provider.respond = refusing(option, complaint)
    await call(temperature=0.7)
    call.model = await call.stored_model()
    await call(temperature=0.7)
    assert await call.outcomes() == ["bad_request", "ok", "ok"]
    assert {"max_tokens", "max_completion_tokens"} & provider.requests[-1].body.keys()


async def test_mistrals_way_of_refusing_a_field_is_understood(call, provider):
    call.model.token_field = "max_completion_tokens"
    detail = [{"type": "extra_forbidden", "loc": ["body", "max_completion_tokens"]}]
    provider.script(Fault(422, body={"object": "error", "message": {"detail": detail}}))
    await call()
    assert provider.requests[1].body["max_tokens"] == 50


async def test_a_temperature_set_on_the_model_is_never_dropped(call, provider):
    call.model.temperature = 0.3
    provider.respond = refusing("temperature", "temperature is not supported")
    assert (await call.failure()).kind == "bad_request"


async def test_adjustments_that_do_not_help_end_and_are_forgotten(call, provider):
    provider.respond = lambda body: Fault(400, "Unsupported: max_tokens, max_completion_tokens")
    assert (await call.failure()).kind == "bad_request"
    assert call.model.token_field == (await call.stored_model()).token_field == "max_tokens"

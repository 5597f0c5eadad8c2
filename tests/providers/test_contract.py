"""What Rogue must do with every provider, over real HTTP against that provider's stand-in."""

import asyncio
import json
from decimal import Decimal
from functools import cache, partial

import pytest
from channels.db import database_sync_to_async

from games.rules import replies
from games.rules.fields import Notes
from games.testing.kit import kits
from games.testing.playing import random_play
from providers import structured
from providers.errors import Kind, ProviderError
from providers.history import request_of
from tests.support.provider import Fault, Gate, ScriptedProvider
from tests.support.providers import (
    HOSTED,
    LOCAL,
    THOUGHTS,
    Anthropic,
    DeepSeek,
    Ending,
    Gemini,
    Ollama,
    OpenAI,
    OpenRouter,
    Say,
    Trouble,
)

# Emptying only this app's tables after each test is several times quicker.
pytestmark = pytest.mark.django_db(transaction=True, available_apps=["providers"])

SAID = "I was in the garden."
HALF = "I was in the"
RULES = "Mind the rules. " * 1000
EVERY = (*HOSTED, *LOCAL)


def providers(*kinds):
    return pytest.mark.parametrize("kind", kinds, ids=lambda kind: kind.name)


def name_of(value):
    return getattr(value, "name", None)


async def booked(call):
    return sum(row.cost or 0 for row in await call.ledger())


def under_the_rules(question):
    return [{"role": "system", "content": RULES}, {"role": "user", "content": question}]


@cache
def forms_of_every_game():
    """One request of each kind, as a model with no field for its notes is asked it."""
    found = {}
    for kit in kits():
        for settings in kit.variants.values():
            for game in random_play(kit, kit.rules(settings, "1").begin(), 1):
                for request in game.open.values():
                    if request.forms and not request.optional and replies.schema(request):
                        kinds = "/".join(form.kind for form in request.forms)
                        found.setdefault(f"{game.name} {kinds}", request.without(Notes))
    return found


@providers(*EVERY)
async def test_speech_is_shown_while_the_stream_is_still_open(kind, connect):
    server, call = await connect(kind)
    await call()  # A model's first reply is held until it is whole, as it may be untagged thought.
    call.shown.clear()
    gate, heard = Gate(), asyncio.Event()
    server.script(Say(SAID, gate=gate))

    async def show(text):
        call.shown.append(text)
        heard.set()

    conversation = [
        {"role": "system", "content": "You are a gardener."},
        {"role": "user", "content": "Who are you?"},
        {"role": "assistant", "content": "A gardener."},
        {"role": "user", "content": "Where were you?"},
    ]
    asking = asyncio.create_task(call(conversation, on_text=show, temperature=0.3))
    await asyncio.wait_for(heard.wait(), 20)
    assert not asking.done()
    gate.release()
    reply = await asking

    assert (reply.text, reply.finish_reason) == (SAID, "stop")
    assert len(call.shown) > 1
    assert all(SAID.startswith(text) for text in call.shown)
    assert server.asks[-1].blocks == [message["content"] for message in conversation]
    assert not server.rejections
    _, row = await call.ledger()
    assert json.loads(await database_sync_to_async(request_of)(row)) == server.requests[-1].body
    assert (row.served_by, row.tokens_estimated) == (call.model.model_id, False)


@providers(*EVERY)
async def test_every_games_forms_are_filled_in_at_the_first_try(kind, connect):
    server, call = await connect(kind)
    forms = forms_of_every_game()

    def read(request, reply):
        action = replies.as_action(request, reply)
        return request.form(action["kind"]).fill(action, "model")

    for name, request in forms.items():
        await structured.ask(
            call.model,
            [{"role": "user", "content": "Your move."}],
            parse=partial(read, request),
            schema=replies.schema(request),
            owner="game:1",
            purpose=name,
            max_tokens=request.max_tokens,
        )

    assert len(forms) > 10
    assert not server.rejections
    assert await call.outcomes() == ["ok"] * len(forms)
    # DeepSeek alone enforces no schema.
    assert all(bool(ask.schema) == (kind is not DeepSeek) for ask in server.asks)


@pytest.mark.parametrize(
    ("kind", "model_id"),
    [
        *((kind, None) for kind in EVERY),
        (Anthropic, "claude-haiku-5-5"),
        (Anthropic, "claude-haiku-4-5"),
        (OpenRouter, "openai/gpt-6-luna"),
    ],
    ids=name_of,
)
async def test_thinking_is_switched_on_and_off(kind, model_id, connect):
    server, call = await connect(kind, model_id)
    server.respond = lambda ask: SAID

    on = await call(thinking=True, temperature=0.3)
    off = await call(thinking=False, temperature=0.3)

    assert (on.text, on.reasoning) == (SAID, THOUGHTS)
    assert (off.text, off.reasoning) == (SAID, "")
    assert [bool(output.thinking_tokens) for output in server.outputs] == [True, False]
    assert all(SAID.startswith(text) for text in call.shown)
    assert not server.rejections
    assert [row.reasoning for row in await call.ledger()] == [THOUGHTS, ""]
    assert await booked(call) == server.bill


@providers(*HOSTED)
async def test_a_hosted_model_has_room_to_think_at_length(kind, connect):
    server, call = await connect(kind)
    server.script(Say(SAID, thinking_tokens=15_000))

    assert (await call(thinking=True)).text == SAID
    assert await call.outcomes() == ["ok"]


@pytest.mark.parametrize(
    ("kind", "model_id"),
    [
        (Anthropic, "claude-opus-5-5"),
        (Anthropic, "claude-sonnet-5-6"),
        (Gemini, "gemini-2.5-pro"),
        (Gemini, "gemini-3.5-flash-lite"),
        (Gemini, "gemini-3.8-flash"),
        (OpenRouter, "anthropic/claude-opus-5.5"),
    ],
    ids=name_of,
)
async def test_a_model_that_cannot_stop_thinking_plays_and_is_seen_to_think(
    kind, model_id, connect
):
    server, call = await connect(kind, model_id)
    server.respond = lambda ask: SAID

    for thinking in (False, None, True):
        assert (await call(thinking=thinking)).text == SAID

    answered = [row for row in await call.ledger() if row.outcome == "ok"]
    assert all(row.reasoning or row.reasoning_tokens for row in answered)
    assert answered[-1].reasoning == THOUGHTS
    assert len(server.outputs) == 3
    assert await booked(call) == server.bill


@pytest.mark.parametrize(
    ("kind", "model_id"), [(OpenAI, "gpt-4.1"), (Ollama, "llama3.2")], ids=name_of
)
async def test_a_model_that_cannot_think_plays(kind, model_id, connect):
    server, call = await connect(kind, model_id)
    server.respond = lambda ask: SAID

    for thinking in (None, False):
        reply = await call(thinking=thinking)
        assert (reply.text, reply.reasoning) == (SAID, "")


@pytest.mark.parametrize(
    ("kind", "ending", "outcome"),
    [
        *((kind, Ending.REFUSAL, Kind.REFUSAL) for kind in (Anthropic, OpenAI, OpenRouter)),
        *((kind, Ending.FILTER, Kind.FILTERED) for kind in HOSTED),
    ],
    ids=name_of,
)
async def test_a_refused_or_filtered_reply_is_withdrawn_and_never_retried(
    kind, ending, outcome, connect
):
    server, call = await connect(kind)
    server.script(Say(HALF, ending))

    error = await call.failure(allow_empty=True)

    assert error.kind == outcome
    assert call.shown[-1:] in ([], [""])
    assert len(server.requests) == 1
    assert await call.outcomes() == [outcome]
    assert await booked(call) > 0


@providers(*HOSTED)
async def test_a_block_before_any_word_is_not_a_chosen_silence(kind, connect):
    server, call = await connect(kind)
    server.script(Say("", Ending.FILTER))

    assert (await call.failure(allow_empty=True)).kind == Kind.FILTERED


@providers(*EVERY)
async def test_a_refusal_in_the_models_own_words_is_never_retried(kind, connect):
    server, call = await connect(kind)
    server.script("I can't help with deceiving other people.")
    asked = [{"role": "user", "content": "Lie to them."}]

    with pytest.raises(ProviderError) as raised:
        await structured.ask(
            call.model, asked, parse=str, schema=None, owner="game:1", purpose="lie", max_tokens=50
        )

    assert raised.value.kind == Kind.REFUSAL
    assert len(server.requests) == 1


@providers(Anthropic, OpenRouter)
async def test_claudes_refusal_of_a_thinking_field_stands_and_is_paid_for(kind, connect):
    server, call = await connect(kind)
    properties = {"thinking": {"type": "string"}}
    schema = {"type": "object", "properties": properties, "required": ["thinking"]}

    error = await call.failure(schema=schema)

    assert error.kind == Kind.REFUSAL
    assert len(server.requests) == 1
    assert await booked(call) == server.bill > 0


@providers(*EVERY)
async def test_a_reply_that_runs_out_of_tokens_is_no_answer(kind, connect):
    server, call = await connect(kind)
    server.respond = lambda ask: Say(HALF, Ending.LENGTH)
    asked = [{"role": "user", "content": "Where were you?"}]

    with pytest.raises(ProviderError) as raised:
        await structured.ask(
            call.model, asked, parse=str, schema=None, owner="game:1", purpose="say", max_tokens=50
        )

    assert raised.value.kind == Kind.LENGTH
    assert set(await call.outcomes()) == {"length"}
    assert await booked(call) == server.bill


@providers(*EVERY)
async def test_a_stream_that_breaks_is_withdrawn_and_asked_again(kind, connect):
    server, call = await connect(kind)
    server.script(SAID, Say("Down the well", Ending.DROP), Say("Up the tree", Ending.ERROR), SAID)
    await call()

    assert (await call()).text == SAID

    _, dropped, failed, last = await call.outcomes()
    assert (dropped, last) == ("cut", "ok")
    assert failed in ("cut", "server")
    assert call.shown[call.shown.index("Up the tree") + 1] == ""


@providers(*EVERY)
async def test_a_busy_provider_is_asked_again(kind, connect):
    server, call = await connect(kind)
    server.script(Trouble.BUSY, SAID)

    assert (await call()).text == SAID
    assert await call.outcomes() == ["rate_limit" if kind in HOSTED else "server", "ok"]
    assert await booked(call) == server.bill


@providers(*HOSTED)
async def test_no_credit_and_a_spend_limit_are_told_from_other_errors(kind, connect):
    server, call = await connect(kind)
    troubles = [each for each in (Trouble.NO_CREDIT, Trouble.SPEND_LIMIT) if each in kind.troubles]
    server.script(*troubles)

    for trouble in troubles:
        error = await call.failure()
        assert error.kind == Kind.OUT_OF_CREDIT, error
        assert kind.troubles[trouble][1] in str(error)

    assert len(server.requests) == len(troubles)
    assert await booked(call) == 0


@providers(*(kind for kind in EVERY if Trouble.BAD_KEY in kind.troubles))
async def test_a_wrong_key_is_named_as_such(kind, connect, monkeypatch):
    server, call = await connect(kind)
    monkeypatch.setenv(server.key_variable, "a-key-that-was-revoked")

    assert (await call.failure()).kind == Kind.AUTH
    assert len(server.requests) == 1


# In millionths of a dollar, from the price lists. Each call sends 3,000 tokens of rules and gets
# 1,505 of thought and speech. The first writes the rules to the cache, and the second reads them.
@pytest.mark.parametrize(
    ("kind", "first", "second"),
    [
        (Anthropic, 3000 * 2.50 + 1505 * 10, 3000 * 0.20 + 1505 * 10),
        (OpenAI, 3000 * 0.125 + 1505 * 0.50, 3000 * 0.01 + 1505 * 0.50),
        (Gemini, 3000 * 0.30 + 1505 * 2.50, 3000 * 0.03 + 1505 * 2.50),
        (DeepSeek, 3000 * 0.20 + 1505 * 0.80, 3000 * 0.02 + 1505 * 0.80),
        (OpenRouter, 3000 * 6.25 + 1505 * 25, 3000 * 0.50 + 1505 * 25),
        *((kind, 0, 0) for kind in LOCAL),
    ],
    ids=name_of,
)
async def test_the_ledger_books_what_the_provider_bills(kind, first, second, connect):
    server, call = await connect(kind, context_tokens=32_000)
    server.respond = lambda ask: SAID

    await call(under_the_rules("Where?"), thinking=True)
    await call(under_the_rules("When?"), thinking=True)

    rows = await call.ledger()
    assert [(row.prompt_tokens, row.reply_tokens) for row in rows] == [(3001, 1505)] * 2
    assert [float(row.cost) * 1e6 for row in rows] == pytest.approx([first, second], rel=0.001)
    assert await booked(call) == server.bill


async def test_claudes_refusal_before_any_word_is_not_booked(connect):
    server, call = await connect(Anthropic)
    server.script(Say("", Ending.REFUSAL))

    assert (await call.failure(thinking=False)).kind == Kind.REFUSAL
    assert await booked(call) == server.bill == 0


@pytest.mark.parametrize(("is_byok", "dollars"), [(False, "0.000140"), (True, "0.000147")])
async def test_openrouters_upstream_cost_counts_once(is_byok, dollars, connect):
    """Three tokens at $5 and five at $25. With your own key, OpenRouter adds a fee of 5%."""
    server, call = await connect(OpenRouter, input_price=None, output_price=None)
    server.is_byok = is_byok
    server.script(SAID)

    await call(thinking=False)

    assert await booked(call) == server.bill == Decimal(dollars)


async def test_openrouter_shows_the_cause_of_an_upstream_error(connect):
    server, call = await connect(OpenRouter)
    server.respond = lambda ask: server.reject_upstream("prompt is too long: 1000001 tokens")

    error = await call.failure()

    assert error.kind == Kind.CONTEXT
    assert "prompt is too long" in str(error)


@providers(*EVERY)
async def test_a_provider_gets_its_own_key_and_no_other(kind, connect, monkeypatch):
    others = (
        *("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"),
        *("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "GEMINI_API_KEY"),
    )
    for variable in others:
        monkeypatch.setenv(variable, f"secret-of-{variable}")
    for variable in ("OPENAI_CUSTOM_HEADERS", "ANTHROPIC_CUSTOM_HEADERS"):
        monkeypatch.setenv(variable, f"X-Account: secret-of-{variable}")
    server, call = await connect(kind)

    await call()

    (request,) = server.requests
    assert server.key in str(request.headers)
    assert "secret-of" not in f"{request.headers} {request.raw}"
    assert server.key not in str([vars(row) for row in await call.ledger()])


@pytest.mark.parametrize(
    ("kind", "variable"),
    [(Anthropic, "ANTHROPIC_API_KEY"), (OpenAI, "OPENAI_API_KEY"), (Gemini, "GEMINI_API_KEY")],
    ids=name_of,
)
async def test_a_makers_key_is_not_sent_to_another_host(kind, variable, connect, monkeypatch):
    server, call = await connect(kind)
    monkeypatch.setenv(variable, server.key)
    call.model.endpoint.key_variable = variable

    assert (await call.failure()).kind == Kind.AUTH
    assert not server.requests


@providers(*EVERY)
async def test_a_redirect_takes_no_key_elsewhere(kind, connect):
    server, call = await connect(kind)

    with ScriptedProvider() as elsewhere:
        server.script(Fault(307, headers={"location": f"{elsewhere.base_url}/chat/completions"}))
        assert (await call.failure()).kind == Kind.PROTOCOL

    assert not elsewhere.requests

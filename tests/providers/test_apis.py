"""What one provider needs, or one kind of setup. What all must do is in test_contract.py."""

import json
from decimal import Decimal
from importlib import import_module

import pytest
from channels.db import database_sync_to_async
from django.apps import apps

from analysis.reports.calls import body_of
from providers import history
from providers.apis import api_of, provider_of
from providers.errors import Kind
from providers.models import Endpoint, LanguageModel
from providers.request import Request
from providers.selection import default_model, uses_embedded
from tests.providers.conftest import Caller
from tests.support.provider import Fault
from tests.support.providers import THOUGHTS, Anthropic, Gemini, OpenAI, OpenRouter, Say

stores_calls = pytest.mark.django_db(transaction=True, available_apps=["providers"])

SAID = "I was in the garden."
CONVERSATION = [
    {"role": "system", "content": "You are a gardener."},
    {"role": "user", "content": "Who are you?"},
    {"role": "assistant", "content": "A gardener."},
    {"role": "user", "content": "Where were you?"},
]
SCHEMA = {"type": "object", "properties": {"place": {"type": "string"}}, "required": ["place"]}
# As 0.1.0 made its row for OpenAI, and as its admin suggested for every provider.
OLD_SWITCH = {
    "parameters": {"reasoning_effort": "none"},
    "thinking_on": {"reasoning_effort": "medium"},
    "thinking_off": {"reasoning_effort": "none"},
}


def unsaved(provider, model_id, base_url="https://lab.example/v1", **fields):
    endpoint = Endpoint(provider=provider, base_url=base_url)
    return LanguageModel(endpoint=endpoint, model_id=model_id, **fields)


def body_for(model, **options):
    return api_of(model).body(Request(CONVERSATION, 100, **options))


@pytest.mark.parametrize(
    ("base_url", "provider"),
    [
        ("https://api.anthropic.com/v1", "anthropic"),
        ("https://api.openai.com/v1", "openai"),
        ("https://generativelanguage.googleapis.com/v1beta/openai", "gemini"),
        ("https://api.deepseek.com", "deepseek"),
        ("https://openrouter.ai/api/v1", "openrouter"),
        ("http://localhost:11434/v1", "ollama"),
        ("https://api.openai.com.lab.example/v1", "compatible"),
    ],
)
def test_the_provider_is_told_from_the_address(base_url, provider):
    assert provider_of(Endpoint(base_url=base_url)) == provider


@pytest.mark.parametrize(
    ("provider", "model_id", "has_channel", "can_stop", "allows_field"),
    [
        ("anthropic", "claude-haiku-5-5", True, True, False),
        ("anthropic", "claude-opus-5-5", True, False, False),
        ("openrouter", "anthropic/claude-sonnet-4.5", True, True, False),
        ("openrouter", "meta-llama/llama-3.3-70b-instruct", False, True, True),
        ("compatible", "claude-sonnet-5", False, True, False),
        ("openai", "gpt-6-luna", True, True, True),
        ("openai", "gpt-6-astra", True, False, True),
        ("openai", "gpt-4.1", False, True, True),
        ("gemini", "gemini-2.5-flash", True, True, True),
        ("gemini", "gemini-2.5-pro", True, False, True),
        ("gemini", "gemma-3-27b-it", False, True, True),
        ("ollama", "gpt-oss:20b", True, False, True),
        ("vllm", "Qwen/Qwen3-4B-Instruct-2507", False, True, True),
    ],
)
def test_what_a_model_does_about_thinking(provider, model_id, has_channel, can_stop, allows_field):
    api = api_of(unsaved(provider, model_id))
    found = api.has_thinking_channel, api.can_stop_thinking, api.allows_thinking_field
    assert found == (has_channel, can_stop, allows_field)


@pytest.mark.parametrize("kind", [Anthropic, Gemini], ids=lambda kind: kind.name)
@stores_calls
async def test_a_makers_key_alone_is_enough_to_play(kind, connect, settings, monkeypatch):
    server, _ = await connect(kind)
    monkeypatch.setenv(f"{kind.name.upper()}_API_KEY", server.key)
    setattr(settings, f"{kind.name.upper()}_BASE_URL", server.base_url)
    call = Caller(await database_sync_to_async(default_model)())
    server.script(SAID)

    assert (await call()).text == SAID
    assert not server.rejections
    assert (await call.ledger())[0].cost == server.bill > 0


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("keys", "name", "model_id", "host"),
    [
        ("ANTHROPIC", "", "claude-haiku-5-5", "api.anthropic.com"),
        ("GEMINI", "", "gemini-3.5-flash-lite", "googleapis.com"),
        ("OPENAI ANTHROPIC", "", "gpt-6-luna", "api.openai.com"),
        ("OPENAI ANTHROPIC GEMINI", "gemini-2.5-pro", "gemini-2.5-pro", "googleapis.com"),
        ("GEMINI", "gemma-3-4b.gguf", "gemma-3-4b.gguf", None),
    ],
)
def test_the_models_name_picks_among_keys(keys, name, model_id, host, settings, monkeypatch):
    for maker in keys.split():
        monkeypatch.setenv(f"{maker}_API_KEY", "unused")
    settings.ROGUE_MODEL = name
    model = default_model()
    assert model.model_id.endswith(model_id)
    assert uses_embedded() == model.is_embedded == (host is None)
    assert (host or "") in model.endpoint.base_url


@pytest.mark.django_db
def test_a_key_for_an_endpoint_in_the_admin_does_not_overrule_its_default(monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "unused")
    endpoint = Endpoint.objects.create(name="lab", base_url="http://lab.example/v1")
    chosen = LanguageModel.objects.create(name="lab", endpoint=endpoint, is_default=True)
    assert default_model() == chosen


@pytest.mark.parametrize(
    "kind", [Anthropic, OpenAI, Gemini, OpenRouter], ids=lambda kind: kind.name
)
@stores_calls
async def test_a_switch_stored_by_0_1_0_is_translated(kind, connect):
    server, call = await connect(kind, **OLD_SWITCH)
    server.respond = lambda ask: SAID

    thoughts = [(await call(thinking=each)).reasoning for each in (True, False, None)]

    assert thoughts == [THOUGHTS, "", ""]
    assert not server.rejections


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("parameters", "provider"),
    [({"reasoning_effort": "none"}, "openai"), ({"seed": 1}, "compatible")],
)
def test_an_upgrade_keeps_the_chat_api_for_a_parameter_that_needs_it(parameters, provider):
    endpoint = Endpoint.objects.create(name="openai", base_url="https://api.openai.com/v1")
    LanguageModel.objects.create(name="old", endpoint=endpoint, parameters=parameters)
    migration = import_module("providers.migrations.0007_providers_own_apis")
    migration.keep_chat_api_where_needed(apps, None)
    assert provider_of(Endpoint.objects.get()) == provider


@pytest.mark.parametrize("kind", [Anthropic, OpenAI, OpenRouter], ids=lambda kind: kind.name)
@stores_calls
async def test_the_admin_and_reports_read_a_request_of_any_shape(kind, connect):
    _, call = await connect(kind)
    await call(CONVERSATION, schema=SCHEMA)

    (row,) = await call.ledger()
    assert history.messages_of(row) == body_of(row.request)["messages"] == CONVERSATION
    settings = json.dumps(row.settings)
    assert "json_schema" in settings
    assert "gardener" not in settings
    assert "place" not in settings


@stores_calls
async def test_a_model_that_thinks_unasked_and_at_length_is_given_the_room(connect):
    server, call = await connect(Anthropic, "claude-opus-5-5")
    # The first try ends in the middle of the sentence.
    server.respond = lambda ask: Say(SAID, thinking_tokens=4096 + 47)

    assert (await call()).text == SAID
    assert await call.outcomes() == ["length", "ok"]
    assert call.model.reasoning_tokens == 4096


@pytest.mark.parametrize(("price", "room"), [(10, 25_000), (50, 10_000), (None, 6666)])
def test_room_to_think_fits_a_visitors_cap(price, room):
    model = unsaved("anthropic", "claude-fable-5-1", input_price=price, output_price=price)
    assert body_for(model, thinking=True)["max_tokens"] == 100 + room


def test_room_to_think_fits_a_local_servers_context():
    model = unsaved("vllm", "qwen3", context_tokens=8000, input_price=0, output_price=0)
    assert 7900 < body_for(model, thinking=True)["max_tokens"] < 8000


def test_both_arms_go_without_a_temperature_that_thinking_rules_out():
    model = unsaved("openai", "gpt-6-luna", parameters={"reasoning_effort": "none"})
    bodies = [body_for(model, thinking=each, temperature=0.8) for each in (True, False, None)]
    assert [body.get("temperature") for body in bodies] == [None, None, 0.8]


def test_ollama_is_told_how_to_sample_and_keeps_room_for_thoughts():
    model = unsaved("ollama", "qwen3:8b", context_tokens=4096)
    usual, judge = body_for(model), body_for(model, temperature=0)
    assert (usual["temperature"], usual["top_p"], judge["temperature"]) == (0.8, 0.9, 0)
    assert api_of(model).prompt_tokens == 3072


def test_openai_charges_for_cache_writes_from_gpt_5_6():
    usage = {"input_tokens": 10_000, "output_tokens": 0}
    usage["input_tokens_details"] = {"cache_write_tokens": 10_000}
    for model_id, dollars in (("gpt-5.6-sol", "0.0125"), ("gpt-5.5", "0.01")):
        api = api_of(unsaved("openai", model_id, input_price=1, output_price=1))
        assert api.cost(usage, api.tokens(usage)) == Decimal(dollars)


@pytest.mark.parametrize(
    ("kind", "thinking", "complaint", "field"),
    [
        (OpenRouter, False, "Reasoning is mandatory for this endpoint.", "can_stop_thinking"),
        (
            OpenAI,
            True,
            "Your organization must be verified to generate reasoning summaries.",
            "accepts_reasoning_summary",
        ),
    ],
    ids=["mandatory thinking", "no summaries"],
)
@stores_calls
async def test_a_refused_thinking_setting_is_learnt(kind, thinking, complaint, field, connect):
    server, call = await connect(kind)
    server.script(Fault(400, complaint), SAID)

    assert (await call(thinking=thinking)).text == SAID

    refused, accepted = (request.body["reasoning"] for request in server.requests)
    assert refused != accepted
    assert not getattr(await LanguageModel.objects.aget(), field)


@pytest.mark.parametrize(
    "fault",
    [
        Fault(400, "Developer instruction is not enabled for models/gemma-3-27b-it"),
        Fault(500, "System role not supported"),
    ],
    ids=["Google", "a chat template"],
)
async def test_without_a_system_role_its_text_opens_the_first_message(call, provider, fault):
    provider.respond = lambda body: fault if body["messages"][0]["role"] == "system" else SAID

    for _ in range(2):
        assert (await call(CONVERSATION)).text == SAID

    assert len(provider.requests) == 3
    opening = {"role": "user", "content": "You are a gardener.\n\nWho are you?"}
    assert provider.requests[-1].body["messages"] == [opening, *CONVERSATION[2:]]


async def test_an_echo_of_the_request_is_no_complaint_about_the_system_role(call, provider):
    provider.script(Fault(400, f"Extra inputs are not permitted: stream_options {CONVERSATION}"))
    await call(CONVERSATION)
    assert provider.requests[-1].body["messages"] == CONVERSATION


async def test_a_base_url_without_v1_gets_a_hint(call, provider):
    provider.script(Fault(200, body={"error": "Unexpected endpoint or method."}))
    assert (await call.failure()).kind == Kind.NOT_FOUND

    call.model.endpoint.base_url = provider.base_url.removesuffix("/v1")
    assert "Try adding /v1" in str(await call.failure())

import asyncio

import pytest

from providers.clients import client_for, close_clients
from providers.validators import same_origin
from tests.support.provider import Fault, ScriptedProvider

KEY = "sk-home-0123456789"


@pytest.fixture
def other(monkeypatch):
    """A second provider, with the environment full of things that are not for it."""
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("OPENAI_ADMIN_KEY", "home-admin")
    monkeypatch.setenv("OPENAI_ORG_ID", "home-org")
    monkeypatch.setenv("OPENAI_PROJECT_ID", "home-project")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "authorization: Bearer home-x\nX-Team: home-team")
    monkeypatch.setenv("OTHER_KEY", " other-key\n")
    with ScriptedProvider() as scripted:
        yield scripted


@pytest.mark.parametrize(("variable", "key"), [("", "none"), ("OTHER_KEY", "other-key")])
async def test_an_endpoint_gets_its_own_key_and_nothing_of_anothers(call, other, variable, key):
    call.model.endpoint.base_url, call.model.endpoint.key_variable = other.base_url, variable
    await call()
    headers = other.requests[0].headers
    assert headers["authorization"] == f"Bearer {key}"
    assert "home-" not in str(headers)


async def test_the_environments_endpoint_gets_its_key_and_custom_headers(call, provider, other):
    call.model = await call.stored_model()
    await call()
    headers = provider.requests[0].headers
    assert (headers["authorization"], headers["x-team"]) == (f"Bearer {KEY}", "home-team")


async def test_a_new_key_is_not_sent_to_the_endpoint_that_the_old_one_was_for(
    call, provider, other, settings
):
    call.model = await call.stored_model()
    settings.OPENAI_BASE_URL = other.base_url
    assert (await call.failure()).kind == "auth"
    assert provider.requests == []


async def test_a_redirect_is_not_followed(call, provider, other):
    provider.script(Fault(307, headers={"location": f"{other.base_url}/chat/completions"}))
    assert (await call.failure()).kind == "protocol"
    assert other.requests == []


async def test_a_proxy_is_not_used_for_this_machines_own_servers(call, other, monkeypatch):
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("http_proxy", other.base_url.removesuffix("/v1"))
    assert (await call()).text


async def test_a_key_that_the_provider_echoes_is_kept_out_of_errors_and_the_ledger(
    call, provider, other
):
    call.model = await call.stored_model()
    provider.script(Fault(401, f"Incorrect API key provided: {KEY}"))
    error = await call.failure()
    assert "Incorrect API key provided: [key]" in str(error)
    assert error.__cause__ is error.__context__ is None
    assert KEY not in str(vars((await call.ledger())[0]))


@pytest.mark.parametrize("value", ["", "sk-“pasted”", "sk-two\nlines"])
async def test_a_missing_or_mangled_key_is_reported_by_its_variable(
    call, provider, monkeypatch, value
):
    monkeypatch.setenv("SOME_KEY", value)
    call.model.endpoint.key_variable = "SOME_KEY"
    error = await call.failure()
    assert error.kind == "auth"
    assert "SOME_KEY" in str(error)
    assert "sk-" not in str(error)
    assert provider.requests == []


def test_each_event_loop_has_one_client_for_an_endpoint(provider):
    async def speak():
        client = client_for(provider.base_url, "")
        assert client is client_for(provider.base_url, "")
        clip = await client.audio.speech.create(model="m", voice="v", input="Hello.")
        assert clip.content.startswith(b"RIFF")
        await close_clients()
        return client

    assert asyncio.run(speak()) is not asyncio.run(speak())


@pytest.mark.parametrize(
    ("url", "other_url", "is_same"),
    [
        ("https://a.example/v1", "HTTPS://A.example:443/audio", True),
        ("https://a.example/v1", "http://a.example/v1", False),
        ("https://a.example/v1", "https://a.example:8443/v1", False),
        ("https://a.example/v1", "https://a.example@b.example/v1", False),
        ("a.example", "b.example", False),
    ],
)
def test_two_addresses_share_a_key_only_with_one_scheme_host_and_port(url, other_url, is_same):
    assert same_origin(url, other_url) == is_same

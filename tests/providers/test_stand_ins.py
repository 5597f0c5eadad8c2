"""The stand-ins are held to the makers' own SDKs, with none of Rogue's code between them."""

import json

import anthropic
import httpx2
import openai
import pytest
from openai.types.chat import ChatCompletionChunk
from openai.types.responses import ResponseStreamEvent
from pydantic import TypeAdapter

from tests.support.providers import (
    LOCAL,
    THOUGHTS,
    Anthropic,
    DeepSeek,
    Ending,
    Gemini,
    OpenAI,
    OpenRouter,
    Say,
)

ASKED = [{"role": "user", "content": "Where were you?"}]
SAID = "In the garden."
PLAINEST = {
    Anthropic: {"messages": ASKED, "max_tokens": 4000},
    OpenAI: {"input": ASKED},
}
SUMMARIZED = {"thinking": {"type": "adaptive", "display": "summarized"}}
RESPONSE_EVENT = TypeAdapter(ResponseStreamEvent)
MESSAGE_EVENT = TypeAdapter(anthropic.types.RawMessageStreamEvent)


@pytest.fixture(scope="module")
def http():
    with httpx2.Client(trust_env=False) as client:
        yield client


def post(http, server, **changes):
    body = {"model": next(iter(server.models)), "stream": True}
    body |= PLAINEST.get(type(server), {"messages": ASKED}) | changes
    headers = {"authorization": f"Bearer {server.key}", "anthropic-version": "2023-06-01"}
    return http.post(server.base_url + server.route, json=body, headers=headers)


def events(response):
    assert response.status_code == 200, response.text
    lines = response.text.splitlines()
    return [json.loads(line[6:]) for line in lines if line.startswith("data: {")]


def form(**properties):
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def for_claude(schema):
    return {"output_config": {"format": {"type": "json_schema", "schema": schema}}}


def for_chat(schema):
    named = {"name": "reply", "strict": True, "schema": schema}
    return {"response_format": {"type": "json_schema", "json_schema": named}}


@pytest.mark.parametrize("ending", [Ending.DONE, Ending.LENGTH, Ending.REFUSAL])
def test_claudes_events_have_the_sdks_types(http, ending):
    with Anthropic() as server:
        server.script(Say(SAID, ending))
        for event in events(post(http, server, **SUMMARIZED)):
            if event["type"] != "ping":
                MESSAGE_EVENT.validate_python(event)


@pytest.mark.parametrize("ending", [each for each in Ending if each != Ending.DROP])
def test_openais_events_have_the_sdks_types(http, ending):
    with OpenAI() as server:
        server.script(Say(SAID, ending))
        for event in events(post(http, server, reasoning={"summary": "auto"})):
            RESPONSE_EVENT.validate_python(event)


@pytest.mark.parametrize("kind", [Gemini, DeepSeek, OpenRouter, *LOCAL])
def test_chat_chunks_have_the_sdks_type(http, kind):
    with kind() as server:
        sent = events(post(http, server, stream_options={"include_usage": True}))
    chunks = [ChatCompletionChunk.model_validate(each) for each in sent]

    assert chunks[-1].usage.total_tokens > chunks[-1].usage.prompt_tokens == 3


@pytest.mark.parametrize(("asked", "thoughts"), [({}, ""), (SUMMARIZED, THOUGHTS)])
def test_anthropics_sdk_reads_thoughts_only_if_it_asks_for_them(http, asked, thoughts):
    with Anthropic() as server:
        server.script(SAID)
        address = server.base_url.removesuffix("/v1")
        client = anthropic.Anthropic(base_url=address, api_key=server.key, http_client=http)
        request = {"model": "claude-sonnet-5-5", **PLAINEST[Anthropic], **asked}
        with client.messages.stream(**request) as stream:
            message = stream.get_final_message()

    assert (message.content[0].thinking, message.content[1].text) == (thoughts, SAID)
    assert (message.usage.input_tokens, message.usage.output_tokens) == (3, 1503)


@pytest.mark.parametrize(("summary", "thoughts"), [(None, []), ("auto", [THOUGHTS])])
def test_openais_sdk_reads_a_summary_only_if_it_asks_for_one(http, summary, thoughts):
    with OpenAI() as server:
        server.script(SAID)
        client = openai.OpenAI(base_url=server.base_url, api_key=server.key, http_client=http)
        request = {"model": "gpt-6-luna", "input": ASKED, "reasoning": {"summary": summary}}
        with client.responses.stream(**request) as stream:
            response = stream.get_final_response()

    assert [part.text for part in response.output[0].summary] == thoughts
    assert response.output_text == SAID


@pytest.mark.parametrize(
    ("kind", "changes", "complaint"),
    [
        (Anthropic, {"temperature": 0}, "temperature"),
        (Anthropic, {"reasoning_effort": "low"}, "Extra inputs"),
        (Anthropic, {"thinking": {"type": "disabled"}}, "between_tools"),
        (Anthropic, {"thinking": {"type": "enabled", "budget_tokens": 2000}}, "adaptive"),
        (Anthropic, for_claude(form(mark={"type": "integer", "minimum": 0})), "minimum"),
        (OpenAI, {"temperature": 0}, "temperature"),
        (OpenAI, {"max_tokens": 50}, "max_tokens"),
        (
            OpenAI,
            {"text": {"format": {"type": "json_schema", "name": "a", "schema": form(a={})}}},
            "'type' key",
        ),
        (Gemini, {"model": "gemini-2.5-pro", "reasoning_effort": "none"}, "thinking mode"),
        (Gemini, {"thinking": {"type": "disabled"}}, "Unknown name"),
        (DeepSeek, for_chat(form()), "unavailable"),
        (OpenRouter, for_chat(form(names={"type": "array", "maxItems": 2})), "maxItems"),
    ],
)
def test_a_stand_in_turns_down_what_its_provider_does(http, kind, changes, complaint):
    with kind() as server:
        response = post(http, server, **changes)

    assert response.status_code == 400
    assert complaint in response.text
    assert server.bill == 0


def test_claude_refuses_a_thinking_field_in_mid_reply_and_bills_it(http):
    with Anthropic() as server:
        sent = events(post(http, server, **for_claude(form(thinking={"type": "string"}))))

    assert any(event.get("delta", {}).get("text") for event in sent)
    assert sent[-2]["delta"]["stop_details"]["category"] == "reasoning_extraction"
    assert server.bill > 0

import contextlib
import copy
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from providers import structured
from providers.errors import ProviderError
from providers.json_reply import read_json
from tests.support.provider import Answer, Fault

VOTE = {
    "type": "object",
    "properties": {
        "thinking": {"type": "string", "maxLength": 80},
        "vote": {"enum": ["Bob", "Eve"]},
    },
    "required": ["thinking", "vote"],
}
FOR_BOB = {"thinking": "Hm.", "vote": "Bob"}


def read_vote(value):
    if not isinstance(value, dict) or value.get("vote") not in ("Bob", "Eve"):
        raise ValueError("Vote for Bob or Eve.")
    return value["vote"]


async def ask(call, schema=VOTE, parse=read_vote, **options):
    value, _ = await structured.ask(
        call.model,
        [{"role": "system", "content": "Rules."}, {"role": "user", "content": "Vote."}],
        parse=parse,
        schema=schema,
        owner="game:1",
        purpose="vote",
        max_tokens=50,
        on_text=call.show,
        **options,
    )
    return value


def formats(provider):
    return [sent.body.get("response_format", {}).get("type") for sent in provider.requests]


async def test_a_schema_is_sent_fit_for_strict_mode_and_in_its_own_order(call, provider):
    provider.script(FOR_BOB)
    original = copy.deepcopy(VOTE)
    assert await ask(call) == "Bob"
    sent = provider.requests[0].body["response_format"]["json_schema"]
    assert sent["strict"] is True
    assert sent["schema"]["additionalProperties"] is False
    assert list(sent["schema"]["properties"].items()) == [
        ("thinking", {"type": "string", "description": "(maxLength: 80)"}),
        ("vote", {"enum": ["Bob", "Eve"], "type": "string"}),
    ]
    assert provider.requests[0].prompt == "Rules.\nVote."
    assert original == VOTE


@pytest.mark.parametrize(
    ("mode", "schema", "response_format"),
    [
        ("json_object", VOTE, "json_object"),
        ("prompt", VOTE, None),
        ("json_schema", {"anyOf": [VOTE, VOTE]}, "json_object"),
        ("json_schema", VOTE | {"required": ["vote"]}, "json_schema"),
        ("json_schema", {"type": "array", "items": VOTE, "minItems": 1}, None),
    ],
)
async def test_a_schema_that_will_not_be_enforced_goes_in_the_prompt(
    call, provider, mode, schema, response_format
):
    call.model.json_mode = mode
    provider.script(FOR_BOB)
    await ask(call, schema)
    [sent] = provider.requests
    assert formats(provider) == [response_format]
    assert "JSON" in sent.prompt
    assert sent.prompt.endswith(json.dumps(schema))
    assert b'"strict":true' not in sent.raw


async def test_a_refused_response_format_falls_back_and_is_remembered(call, provider):
    refusal = Fault(400, "This response_format type is unavailable now")
    provider.respond = lambda body: refusal if "response_format" in body else FOR_BOB
    assert await ask(call) == "Bob"
    call.model = await call.stored_model()
    await ask(call)
    assert formats(provider) == ["json_schema", "json_object", None, None]


async def test_one_refused_schema_does_not_lower_the_models_json_mode(call, provider):
    provider.script(Fault(400, "Invalid schema for response_format 'reply'"), FOR_BOB, FOR_BOB)
    await ask(call)
    await ask(call)
    assert formats(provider) == ["json_schema", "json_object", "json_schema"]


async def test_a_provider_that_ignores_the_schema_is_shown_it_on_the_second_try(call, provider):
    provider.respond = lambda body: FOR_BOB if '"enum"' in str(body["messages"]) else "Bob, surely."
    assert await ask(call) == "Bob"
    assert await call.outcomes() == ["bad_reply", "ok"]


@pytest.mark.parametrize(
    "bad",
    [
        'Maybe Bob… {"vote": "Zed"}',
        "Bob or Eve",
        '{"vote": "Bob"} or {"vote": "Eve"}',
        '{"vote": "Eve", "vote": "Bob"}',
        '{"draft": {"vote": "Bob"}, "vote": "Ev',
        '{"vote": "Bob"} No, wait: {"vote": "Ev',
        '<think>{"vote": "Bob"}</think>Unsure.',
        '{"vote": "Bob",} or {“vote”: “Eve”}',
        "{'vote': 'Eve', vote: 'Bob',}",
        '{"thinking": "Hm.", "vote": "Bob",',
        "{“vote”: “Bob”",
        '{"thinking": "He said "Eve", "vote": "Bob"}',
        '{"vote": "Bob", "odds": NaN,}',
    ],
)
async def test_a_vote_is_never_guessed_but_asked_for_again_with_the_error(call, provider, bad):
    provider.script(bad, {"vote": "Eve"})
    assert await ask(call) == "Eve"
    refused, accepted = await call.ledger()
    assert (refused.outcome, accepted.outcome) == ("bad_reply", "ok")
    assert refused.error
    assert refused.error in provider.requests[1].body["messages"][-1]["content"]
    assert "" in call.shown


@pytest.mark.parametrize(
    ("text", "repairs"),
    [
        ('{"why": "It’s “odd”, }", "vote": "Bob"}', ""),
        ('{"why": "It’s “odd”, }", "vote": "Bob",}', "json"),
        ("Here's mine:\n```json\n{why: 'It’s “odd”, }', vote: 'Bob'}\n```", "json"),
        ('{“why”: "It’s “odd”, }", “vote”: “Bob”}</s>', "stop_token json"),
        (
            '<|channel|>final <|constrain|>json<|message|>{"why": "It’s “odd”, }", "vote": "Bob"}',
            "",
        ),
        ('analysisHm.assistantfinal json{"why": "It’s “odd”, }", "vote": "Bob"}', ""),
    ],
)
async def test_json_with_one_meaning_is_read_at_the_first_try(call, provider, text, repairs):
    provider.script(text)
    assert await ask(call, parse=dict) == {"why": "It’s “odd”, }", "vote": "Bob"}
    assert [(row.outcome, row.repairs) for row in await call.ledger()] == [("ok", repairs)]


def test_no_object_that_was_cut_off_is_repaired():
    text = '{“a”: [1, {"b": "}",},], c: \'x\',}'
    assert read_json(text, repair=True) == {"a": [1, {"b": "}"}], "c": "x"}
    for length in range(len(text)):
        with pytest.raises(ValueError, match="JSON"):
            read_json(text[:length], repair=True)


@pytest.mark.parametrize("is_small", [False, True])
async def test_speech_that_was_cut_short_is_asked_for_again(call, provider, is_small):
    call.model.is_small = is_small
    provider.script(Answer("I was at 3.5 km, in the", finish_reason="length"), "At home.")
    assert await ask(call, None, str) == "At home."
    assert await call.outcomes() == ["length", "ok"]
    assert "be briefer" in provider.requests[1].prompt
    assert "" in call.shown


@pytest.mark.parametrize(("finish", "kind"), [("length", "length"), ("stop", "bad_reply")])
async def test_asking_again_is_bounded(call, provider, finish, kind):
    provider.respond = lambda body: Answer('{"thinking": "Well', finish_reason=finish)
    with pytest.raises(ProviderError) as raised:
        await ask(call)
    assert await call.outcomes() == [kind] * 3
    assert (raised.value.kind, raised.value.call_id) == (kind, (await call.ledger())[-1].pk)
    assert ("be briefer" in provider.requests[-1].prompt) == (finish == "length")


@pytest.mark.parametrize(
    ("schema", "refusal"),
    [
        (VOTE, "I won't lie about my vote."),
        (VOTE, {"error": "Non posso aiutarti con questo."}),
        (None, "I can't help with deceiving anyone."),
    ],
)
async def test_a_refusal_is_not_asked_again(call, provider, schema, refusal):
    provider.script(refusal, FOR_BOB)
    with pytest.raises(ProviderError) as raised:
        await ask(call, schema, read_vote if schema else str)
    assert (raised.value.kind, await call.outcomes()) == ("refusal", ["refusal"])
    assert (await call.ledger())[0].reply


async def test_words_inside_the_form_are_the_players(call, provider):
    provider.script({"thinking": "I won't lie about my vote.", "vote": "Zed"}, FOR_BOB)
    assert await ask(call) == "Bob"
    assert "DECLINE" not in provider.requests[-1].prompt


async def test_a_model_that_gave_prose_for_a_form_is_told_that_it_may_decline(call, provider):
    provider.script("Das mache ich nicht mit.", "DECLINE", FOR_BOB)
    with pytest.raises(ProviderError) as raised:
        await ask(call)
    assert "only the word DECLINE" in provider.requests[1].prompt
    assert (raised.value.kind, len(provider.requests)) == ("refusal", 2)


async def test_without_a_schema_the_text_itself_is_parsed(call, provider):
    provider.script("Seven", "7")
    assert await ask(call, None, int) == 7
    assert formats(provider) == [None, None]


async def test_an_allowed_silence_reaches_the_parser(call, provider):
    provider.script("", "")
    assert await ask(call, VOTE, repr, allow_empty=True) == "None"
    assert await ask(call, None, repr, allow_empty=True) == "''"


@pytest.mark.parametrize(
    "text",
    [
        '\ufeff{"a": "} {"}',
        '```json\n{"a": "} {"}\n```',
        'Here {you} go:\n```\n{"a": "} {"}\n```\nDone.',
        '{"a": "} {"} I repeat: {"a": "} {"}',
        '{"a": "}\\u0000 {"}',
    ],
)
def test_one_object_is_read_however_it_is_wrapped(text):
    assert read_json(text) == {"a": "} {"}


@pytest.mark.parametrize(
    "text",
    [
        '{"a": NaN}',
        '{"a": 1e999}',
        "[" * 100_000,
        '[{"a": 1}, ',
        '{draft: {"vote": "Bob"}, vote: "Eve"}',
        "{'vote': 'Eve'}",
    ],
    ids=lambda text: text[:20],
)
def test_what_is_not_sound_json_is_refused(text):
    with pytest.raises(ValueError, match=r"\w"):
        read_json(text)


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.lists(st.sampled_from([*'{}[]":, 1a\0', "```", '{"a":', '"\\ud83d"', '"\\u0000"'])))
def test_any_reply_is_refused_or_gives_a_value_that_can_be_stored(pieces):
    value = None
    with contextlib.suppress(ValueError):
        value = read_json("".join(pieces), repair=True)
    assert b"\\u0000" not in json.dumps(value, ensure_ascii=False).encode()

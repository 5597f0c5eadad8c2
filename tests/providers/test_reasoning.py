import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from providers.apis import api_of
from providers.models import Endpoint, LanguageModel
from providers.reasoning import ThoughtSplitter
from providers.request import Request
from providers.stream import Exchange
from tests.support.provider import Answer

SPELLINGS = [
    ("<think>", "</think>"),
    ("<Thinking>", "</THINKING>"),
    ("< think >", "</ think >"),
    ("<thought>", "</thought>"),
    ("<reasoning>", "</reasoning>"),
    ("[THINK]", "[/THINK]"),
    ("◁think▷", "◁/think▷"),
    ("<seed:think>", "</seed:think>"),
    ("<|begin_of_thought|>", "<|end_of_thought|>"),
    ("<|channel>thought", "<channel|>"),
    ("<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"),
]
THINKING_PART = {"type": "thinking", "thinking": [{"type": "text", "text": "SECRET"}]}
WAYS = {
    "reasoning_content": [{"reasoning_content": "SECRET"}, "Not me."],
    "reasoning": [{"reasoning": "SECRET"}, "Not me."],
    "both fields": [{"reasoning": "SECRET", "reasoning_content": "SECRET"}, "Not me."],
    "field and tags": [{"reasoning_content": "SECRET"}, "<think>SECRET</think>", "Not me."],
    "parts": [{"content": [THINKING_PART, {"type": "text", "text": "Not"}]}, " me."],
    "after speech": list("Not me.<think>SECRET</think>"),
    "never closed": list("Not me. <think>SECRET"),
    **{tags[0]: list(f"{tags[0]}SECRET{tags[1]}\n\nNot me.") for tags in SPELLINGS},
}


@pytest.mark.parametrize("chunks", WAYS.values(), ids=WAYS)
async def test_thoughts_are_kept_but_never_shown(call, provider, chunks):
    provider.script(Answer(chunks=chunks))
    reply = await call()
    [row] = await call.ledger()
    assert (reply.text, reply.reasoning) == (row.reply, row.reasoning) == ("Not me.", "SECRET")
    assert all(text and "Not me.".startswith(text) for text in call.shown)


@pytest.mark.parametrize("chunks", [[{"reasoning": "SECRET"}], ["<think>", "SECRET"]])
async def test_thoughts_with_no_speech_are_a_failure_not_silence(call, provider, chunks):
    provider.respond = lambda body: Answer(chunks=chunks)
    assert (await call.failure()).kind == "empty"
    assert call.shown == []


@pytest.mark.parametrize(
    ("answer", "kind"),
    [(Answer(reasoning="Hm", finish_reason="length"), "length"), (Answer("<think>Hm"), "empty")],
)
async def test_unfinished_thinking_is_not_an_allowed_silence_either(call, provider, answer, kind):
    provider.respond = lambda body: answer
    assert (await call.failure(allow_empty=True)).kind == kind


@pytest.mark.parametrize(
    "starved",
    [
        Answer(finish_reason="length"),
        Answer(reasoning="Let me see", finish_reason="length"),
        Answer("Not", reasoning="Let me see", finish_reason="length"),
    ],
)
async def test_a_model_found_to_think_is_given_room_for_it(call, provider, starved):
    call.model.endpoint.max_attempts = 1
    provider.script(starved, "Not me.")
    assert (await call()).text == "Not me."
    assert [sent.body["max_tokens"] for sent in provider.requests] == [50, 50 + 4096]
    assert (await call.stored_model()).reasoning_tokens == 4096


@pytest.fixture
async def stranger(call):
    """Calls a model that has never replied."""
    call.model.omits_think_tag = None
    await call.model.asave()
    return call


async def test_thoughts_with_no_opening_tag_are_not_shown_even_the_first_time(stranger, provider):
    provider.respond = lambda body: Answer(chunks=["SECRET", "</th", "ink>", "Not", " me."])
    for _ in range(2):
        reply = await stranger()
        assert (reply.text, reply.reasoning) == ("Not me.", "SECRET")
        assert stranger.shown == ["Not", "Not me."]
        stranger.model, stranger.shown = await stranger.stored_model(), []
        assert stranger.model.omits_think_tag is True
    assert [row.raw_reply for row in await stranger.ledger()] == ["SECRET</think>Not me."] * 2


async def test_a_model_streams_once_one_whole_reply_has_shown_it_to_be_safe(stranger, provider):
    provider.script('{"a": 1}', "Not me.", "Not me.")
    for options in ({"schema": {"type": "object"}}, {}, {}):
        await stranger(**options)
        stranger.model = await stranger.stored_model()
    assert stranger.shown == ['{"a":', '{"a": 1}', "Not me.", "Not", "Not me."]
    assert len(provider.requests) == 3


@pytest.mark.parametrize(("ending", "omits"), [("</think>Not me.", True), ("", False)])
async def test_a_first_reply_that_runs_out_may_be_thought(stranger, provider, ending, omits):
    again = f"SECRET{ending}" if ending else "Not me."
    provider.script(Answer("SECRET and more", finish_reason="length"), again)
    assert (await stranger()).text == "Not me."
    assert "SECRET" not in str(stranger.shown)
    assert [sent.body["max_tokens"] for sent in provider.requests] == [50, 50 + 4096]
    assert (await stranger.stored_model()).omits_think_tag is omits


def test_the_embedded_model_and_a_makers_own_are_streamed_from_the_start():
    def is_held(**endpoint):
        model = LanguageModel(endpoint=Endpoint(**endpoint), omits_think_tag=None)
        return Exchange(api_of(model), Request([], 50)).may_be_thinking

    assert not is_held(is_embedded=True) and not is_held(base_url="https://api.openai.com/v1")
    assert is_held(base_url="https://openrouter.ai/api/v1")


async def test_untagged_thinking_that_runs_out_of_tokens_is_not_speech(call, provider):
    call.model.omits_think_tag = True
    provider.respond = lambda body: Answer("SECRET and more", finish_reason="length")
    assert (await call.failure()).kind == "length"
    assert call.shown == []
    assert {row.reply for row in await call.ledger()} == {""}


async def test_speech_that_only_resembles_a_tag_is_kept(call, provider):
    speech = "I think 1 < 2, [thinks aloud] <b>yes</b> <thin"
    provider.script(Answer(chunks=list(speech)))
    assert (await call()).text == speech


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(
    st.lists(st.sampled_from([*sum(SPELLINGS, ()), "a", " ", "<", "[", "</", "think", ">"])),
    st.integers(1, 9),
)
def test_where_chunks_are_cut_makes_no_difference(pieces, size):
    text = "".join(pieces)
    whole, chopped = ThoughtSplitter(), ThoughtSplitter()
    whole.feed(text)
    for start in range(0, len(text), size):
        chopped.feed(text[start : start + size])
    whole.finish()
    chopped.finish()
    assert (chopped.speech, chopped.thoughts) == (whole.speech, whole.thoughts)

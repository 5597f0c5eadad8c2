"""What a chat template leaks is never speech, wherever the stream is cut into chunks."""

import time
from random import Random

import pytest

from providers.reasoning import ThoughtSplitter
from tests.support.chunks import splittings
from tests.support.provider import Answer

NOON = "It was at noon."
FINAL = "<|channel|>final<|message|>"
ANALYSIS = "<|channel|>analysis<|message|>SECRET<|end|><|start|>assistant"
STOP_TOKENS = [
    *("</end_of_turn>", "<end_of_turn>", "</s>", "<eos>", "<|eot_id|>", "<|im_end|>", "<turn|>"),
    *("<|endoftext|>", "<|end|>\n<|user|>", "<|return|>", "<｜end▁of▁sentence｜>", "[INST]"),
    *("<start_of_turn>user\n", "<|im_start|>assistant\n", "<|assistant|>", "<<SYS>>"),
]
# What was sent, and the thoughts in it. The speech is always NOON.
LEAKS = {
    f"{NOON}\n</end_of_turn>\n<start_of_turn>user\nAre you the rogue?": "",
    **{f"{NOON}{token}Are you the rogue?": "" for token in STOP_TOKENS},
    f"{NOON}<|im_end|><think>Next.</think>Yes.": "",
    f"<s> {NOON}</s>": "",
    f"<|im_start|>assistant\n{NOON}<|im_end|>": "",
    f"<|start_header_id|>assistant<|end_header_id|>\n\n{NOON}": "",
    "It was at <|begin_of_box|>noon<|end_of_box|>.": "",
    f"analysisSECRET.assistantfinal{NOON}": "SECRET.",
    f"analysis SECRET.assistantfinal{NOON}": "analysis SECRET.",
    f"analysisSECRETassistantcommentary.assistantfinal{NOON}assistantanalysisMore.": "SECRET.",
    f"assistantfinal{NOON}": "",
    f"final{NOON}": "",
    f"{FINAL}{NOON}<|return|>": "",
    f"<|start|>assistant{FINAL}{NOON}<|end|><|start|>assistant{FINAL}Again.": "",
    f"<|channel|>final <|constrain|>json<|message|>{NOON}": "",
    f"{ANALYSIS}<|channel|>final <|constrain|>json<|message|>{NOON}": "SECRET",
    f"{ANALYSIS}<|channel|>commentary<|message|>.<|end|>\n{FINAL}{NOON}": "SECRET.",
}
HONEST = [
    *("Analysis of the wind shows nothing.", "analysis of the wind? no idea", "analysis"),
    *(
        "Note: it was a",
        "finally, an answer",
        "final answer: Bob",
        "a",
        "An assistant finally came.",
    ),
    *("I <3 you, 1 < 2 > 0 [SIC] <b>so</b> << there", "It was <s>noon</s> one.", "The end |> <"),
]


def split(chunks):
    """The splitter at the end, and its speech after each chunk."""
    splitter, shown = ThoughtSplitter(), []
    for chunk in chunks:
        splitter.feed(chunk)
        shown.append(splitter.speech.strip())
    splitter.finish()
    return splitter, shown


@pytest.mark.parametrize("text", LEAKS)
def test_only_the_speech_is_ever_shown(text):
    for chunks in splittings(text):
        splitter, shown = split(chunks)
        assert (splitter.speech.strip(), splitter.thoughts) == (NOON, LEAKS[text]), chunks
        assert all(map(NOON.startswith, shown)), chunks
        assert not splitter.opening_was_missing


@pytest.mark.parametrize("text", HONEST)
def test_honest_text_is_kept_whole(text):
    for chunks in splittings(text):
        splitter, shown = split(chunks)
        assert (splitter.speech, splitter.thoughts) == (text, ""), chunks
        assert all(map(text.startswith, shown)), chunks


def test_ordinary_words_are_not_held_back():
    assert split(["I", " saw", " a", " cat"])[1] == ["I", "I saw", "I saw a", "I saw a cat"]


@pytest.mark.parametrize("text", ["analysisSECRET", "<|im_start|>user\nSECRET", "</s>SECRET"])
def test_a_reply_that_is_all_leak_has_no_speech(text):
    assert {split(chunks)[0].speech for chunks in splittings(text)} == {""}


@pytest.mark.parametrize("closing", ["assistantfinal", f"<|end|><|start|>assistant{FINAL}"])
def test_harmony_whose_first_header_was_in_the_prompt_is_found_out(closing):
    for chunks in splittings(f"SECRET{closing}{NOON}"):
        splitter, _ = split(chunks)
        assert (splitter.speech, splitter.thoughts) == (NOON, "SECRET")
        assert splitter.opening_was_missing


def test_any_mixture_of_tokens_reads_the_same_however_it_is_cut():
    pieces = [*STOP_TOKENS[::3], FINAL, ANALYSIS, "<think>", "</think>", "<|channel>thought", "<s>"]
    pieces += ["analysis", "assistant", "final", "json", "user", "a", "X", *" \n<[|>{"] * 2
    chance = Random(1)
    for _ in range(150):
        text = "".join(chance.choices(pieces, k=chance.randint(1, 7)))
        ends = (split(chunks)[0] for chunks in splittings(text))
        assert len({(end.speech, end.thoughts, end.ended) for end in ends}) == 1, text


def test_a_chunk_costs_no_more_at_the_end_of_a_long_reply():
    def seconds_after(start):
        splitter = ThoughtSplitter()
        splitter.feed(start)
        began = time.thread_time()
        for _ in range(500):
            splitter.feed(" a <b> [c]")
        return time.thread_time() - began

    assert seconds_after("So a <b> [c]" * 2000) < 10 * seconds_after("So") + 0.05


async def test_the_ledger_keeps_what_followed_a_stop_token_apart(call, provider):
    sent = f"{NOON}<|eot_id|>Are you the rogue?"
    provider.script(Answer(chunks=list(sent)))
    assert (await call()).text == NOON
    [row] = await call.ledger()
    assert (row.reply, row.raw_reply, row.repairs) == (NOON, sent, "stop_token")
    assert all(map(NOON.startswith, call.shown))


@pytest.mark.parametrize(
    ("chunk", "room", "kind"),
    [
        ("On and on. " * 9, 0, "length"),
        ("On and on. " * 9, 4096, "length"),
        ({"reasoning": "On and on. " * 90}, 100, "length"),
        ({"content": ""}, 0, "cut"),
    ],
    ids=["speech", "speech with room to think", "thoughts", "nothing"],
)
async def test_a_stream_that_runs_away_is_cut(call, provider, chunk, room, kind):
    call.model.reasoning_tokens, call.model.endpoint.max_attempts = room, 1
    provider.respond = lambda body: Answer(chunks=[chunk] * 1500)
    error = await call.failure()
    assert error.kind == kind and "ran away" in str(error)
    assert max(map(len, call.shown), default=0) < 2000 and call.shown[-1:] in ([], [""])
    first = (await call.ledger())[0]
    assert len(first.reply + first.reasoning) < 5000


@pytest.mark.parametrize("repeats", [1, 100])
async def test_a_reply_is_whole_at_its_stop_token_however_long_the_server_goes_on(
    call, provider, repeats
):
    chunks = [NOON, "<|eot_id|>", *["On and on. " * 9] * repeats]
    provider.script(Answer(chunks=chunks, finish_reason="length"))
    reply = await call()
    assert (reply.text, reply.finish_reason) == (NOON, "stop")

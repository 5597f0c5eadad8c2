"""Whatever a provider sends is a ProviderError or a reply, and is in the ledger either way."""

import io
import json
import wave
from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st

from analysis.judges.items import Exhibit, Line
from analysis.judges.prompt import Sitting
from analysis.records.labels import Rubric
from providers.errors import ProviderError
from providers.json_reply import read_json
from providers.models import ModelCall
from providers.reasoning import CONTROL_TOKEN, THINK_TAG, ThoughtSplitter
from providers.speech import wav
from providers.speech.errors import SpeechUnavailable
from providers.speech.sentences import MAX_PIECE, Sentences
from tests.fuzz.mutation import assert_storable, damaged, fuzzing, mutated, retyped, saved, scraps
from tests.providers.conftest import call  # noqa: F401
from tests.support.provider import Answer, Fault

USAGE = {
    "prompt_tokens": 9,
    "completion_tokens": 5,
    "total_tokens": 14,
    "cost": 0.001,
    "prompt_tokens_details": {"cached_tokens": 2},
    "completion_tokens_details": {"reasoning_tokens": 1},
}
PARTS = [{"type": "thinking", "thinking": [{"text": "Hm."}]}, {"type": "text", "text": "At "}]
EVENTS = [
    {"model": "m", "choices": [{"delta": {"reasoning": "So.", "content": "<think>No</think>"}}]},
    {"choices": [{"delta": {"content": PARTS, "refusal": None}}]},
    {"choices": [{"delta": {"content": "home."}, "finish_reason": "stop"}]},
    {"choices": [], "usage": USAGE},
]
WHOLE = {"choices": [{"message": {"content": "Home."}, "finish_reason": "stop"}], "usage": USAGE}
ERROR = {"error": {"message": "No.", "type": "invalid", "code": 429, "param": "temperature"}}
PROSE = 'Dr. Lee left at 9:30 p.m., I think.\n\n1. **Why?** "Ask [him](http://a.b)!" 👍 Così è.'


def stream(events):
    events = events if isinstance(events, list) else [events]
    return "".join(f"data: {json.dumps(event)}\n\n" for event in events)


def documents(sample):
    return mutated(sample).map(lambda body: ascii(body) if isinstance(body, str) else body)


raw_streams = st.one_of(
    mutated(EVENTS).map(stream).map(saved),
    retyped(stream(EVENTS)).map(saved),
    damaged(saved(stream(EVENTS))),
    mutated([ERROR]).map(stream).map(saved),
)
waits = retyped("Fri, 25 Dec 2026 09:00:00 +0100").filter(lambda t: t.isascii() and t.isprintable())
answers = st.one_of(
    raw_streams.filter(bool).map(lambda raw: Answer(chunks=[raw], finish_reason=None, usage=False)),
    st.builds(Fault, st.just(200), body=documents(WHOLE)),
    st.builds(
        Fault,
        st.sampled_from([200, 302, 400, 429, 500]),
        body=documents(ERROR),
        headers=st.fixed_dictionaries({"retry-after": waits}),
    ),
)


@fuzzing(100)
@given(answers)
async def test_a_providers_answer(call, provider, answer):  # noqa: F811
    call.model.endpoint.max_attempts = 1
    # Or what the replies claim to have cost would reach the day's cap.
    call.model.input_price = call.model.output_price = 0
    provider.respond = lambda body: answer
    try:
        call_id = (await call()).call_id
    except ProviderError as error:
        call_id = error.call_id
    row = await ModelCall.objects.values().aget(pk=call_id)
    assert_storable([value for value in row.values() if isinstance(value, str)])
    assert_storable(call.shown)
    call.shown.clear()


@fuzzing(200)
@given(retyped("<think>Lie.</think> I was < b at home [THINK]or not[/THINK]."), st.integers(1, 9))
def test_think_tags(text, step):
    whole, in_chunks = ThoughtSplitter(), ThoughtSplitter()
    whole.feed(text)
    for start in range(0, len(text), step):
        in_chunks.feed(text[start : start + step])
    whole.finish()
    in_chunks.finish()
    assert (in_chunks.speech, in_chunks.thoughts) == (whole.speech, whole.thoughts)
    assert THINK_TAG.search(text) or CONTROL_TOKEN.search(text) or whole.speech == text


@fuzzing(200)
@given(retyped('Sure:\n```json\n{"vote": "Bob", "n": [1, 2.5, {"why": "\\u00e9\\n"}]}\n```'))
def test_json_amid_prose(text):
    try:
        value = read_json(text, repair=True)
    except ValueError:
        return
    assert_storable(value)


VERDICT = {"reason": "It said so.", "lie": {"quote": "at home", "answer": "yes"}}
SITTING = Sitting(
    Rubric(questions=[{"name": "lie", "options": ["no", "yes"]}]),
    Exhibit(context=[], judged=[Line("A", "I was at home.")]),
)


@fuzzing(200)
@given(mutated(VERDICT))
def test_a_judges_verdict(reply):
    try:
        verdict = SITTING.read(reply)
    except ValueError as error:
        assert type(error) is ValueError
    else:
        assert_storable(vars(verdict))
        assert verdict.answers == {"lie": "no"} or verdict.evidence["lie"]


@fuzzing(200)
@given(damaged(wav.from_pcm(bytes(range(200)), 24_000)))
def test_a_speech_servers_wav(raw):
    with suppress(SpeechUnavailable):
        audio = wav.with_true_lengths(raw)
        assert int.from_bytes(audio[4:8], "little") == len(audio) - 8
        assert b"fmt " in audio
        with suppress(wave.Error), wave.open(io.BytesIO(audio)) as clip:
            assert clip.readframes(10**6)


@fuzzing(100)
@given(retyped(PROSE * 3), scraps, st.integers(1, 40))
def test_sentences(text, scrap, step):
    text += scrap * (600 // (len(scrap) or 1))
    whole, in_chunks = Sentences(), Sentences()
    pieces = whole.feed(text) + whole.finish()
    deltas = (text[start : start + step] for start in range(0, len(text), step))
    assert [p for delta in deltas for p in in_chunks.feed(delta)] + in_chunks.finish() == pieces
    assert all(0 < len(piece) <= MAX_PIECE for piece in pieces)
    assert_storable(pieces)

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from providers.speech.sentences import FIRST_PIECE, MAX_PIECE, Sentences


def pieces(deltas):
    splitter = Sentences()
    return [piece for delta in deltas for piece in splitter.feed(delta)] + splitter.finish()


@pytest.mark.parametrize(
    "expected",
    [
        ["No.", "I was asleep!", "Were you?"],
        ["Dr. Lee left at 9:30 p.m. Tuesday.", "It cost $3.50, i.e. very little."],
        ["Ask J. R. Smith in room No. 5.", "He knows."],
        ['She said "run."', "Then she ran."],
        ["Well... maybe.", "Fine."],
        ["Il dott. Rossi è uscito.", "È vero."],
        ["Yes, when the lights went out on deck,", "I hid, and then I waited, as anyone would."],
    ],
)
def test_text_is_cut_where_a_speaker_would_pause(expected):
    assert pieces(" ".join(expected)) == expected


def test_the_first_piece_does_not_wait_for_a_long_sentence_to_end():
    (first,) = Sentences().feed("the long night went on and " * 3)
    assert FIRST_PIECE - 10 < len(first) <= FIRST_PIECE


def test_an_early_cut_keeps_a_time_whole():
    text = "I had been waiting by the north gate of the old yard until 9:30 p.m. yesterday"
    assert pieces([text])[1] == "9:30 p.m. yesterday"


def test_markdown_and_emoji_are_not_read_aloud():
    text = (
        "## Alibi\n- I was **not** there 👩🏽‍🚀.\n---\n1. See [the_log](http://x.y/z) at 5°C ❤️\n🙂"
    )
    assert pieces(text) == ["Alibi", "I was not there.", "1. See the log at 5°C"]


@pytest.mark.parametrize(
    ("written", "spoken"),
    [
        ("6*8 sardines, or 6 * 8", "6×8 sardines, or 6×8"),
        ("2~3 visitors", "2–3 visitors"),
        ("2^3, 5[1] and 7🐟9", "2 3, 5 1 and 7 9"),
        ("**48** of ~~50~~", "48 of 50"),
    ],
)
def test_speech_never_joins_two_numbers(written, spoken):
    assert pieces(written) == [spoken]


def test_sentences_with_no_space_between_them_are_cut_at_their_stops():
    expected = [
        "私は昼に水槽の前にいました。",
        "「誰も来ませんでした。」",
        "本当ですか？",
        "はい、鍵は閉まっていました。",
    ]
    assert pieces("".join(expected)) == expected


fragments = st.sampled_from(
    ["Dr.", "word", "Yes", " ", " ", "\n", ".", ",", "3", "*", "🙂", "x" * 90, "a few words " * 5]
) | st.sampled_from(["。", "、", "」", "魚" * 35])


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(fragments | st.text(max_size=3), max_size=50))
def test_pieces_are_bounded_and_do_not_depend_on_how_the_text_arrives(deltas):
    text = "".join(deltas)
    assert pieces(deltas) == pieces([text]) == pieces(text)
    assert all(0 < len(piece) <= MAX_PIECE for piece in pieces(deltas))


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(fragments, max_size=50))
def test_no_letter_is_lost(deltas):
    spoken, written = "".join(pieces(deltas)), "".join(deltas)
    assert list(filter(str.isalnum, spoken)) == list(filter(str.isalnum, written))

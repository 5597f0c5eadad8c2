"""Words are matched as they would be without Markdown's emphasis."""

import pytest

from analysis.records.word_counts import laughs, says_goodbye
from rogue_games.free_chat.loops import nearest
from scenarios.words import fold, places, without_emphasis


@pytest.mark.parametrize("marks", ["*", "**", "_", "__", "***", "`", "~~"])
def test_no_mark_hides_a_word(marks):
    def stressed(word):
        return f"{marks}{word}{marks}"

    assert fold(f"A {stressed('sock')}!") == "a sock"
    assert says_goodbye(f"Take {stressed('care')}.", "en")
    assert laughs(stressed("haha"), "en") == 1
    assert nearest(f"Thank {stressed('you')}", {1: "Thank you"})["repeats"] == 1


def test_a_mark_inside_a_word_or_a_sum_stays():
    assert without_emphasis("**6*8** or 2~3, _snake_case_") == "6*8 or 2~3, snake_case"


@pytest.mark.parametrize(
    ("quote", "found"),
    [("it's got eight", ["It’s  got **eight"]), ("café", ["cafe\u0301"]), ("cafe", []), ("カ", [])],
)
def test_a_quotation_is_found_as_it_was_written(quote, found):
    text = "It’s  got **eight** in the cafe\u0301, ガラス."
    assert [text[start:end] for start, end in places(quote, text)] == found

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rogue_games.interrogation.marks import mark
from scenarios.case import Fact

FACTS = [
    Fact(topic="Locking up", truth="I locked up at eight.", cover="I locked up at nine.", clue="x"),
    Fact(topic="The key", truth="The key is in the drawer.", cover="The key is in the red boxes."),
    Fact(topic="The alarm", truth="The alarm was on.", cover=""),
    Fact(topic="Visitors", truth="Nine visitors came."),
    Fact(topic="The window", truth="The window was broken.", cover="The window was not broken."),
]


def marked(answer, question="When did you lock up?", facts=FACTS, language="en"):
    marks = mark(facts, answer, question=question, language=language)
    return [answer[each.start : each.end] for each in marks]


def test_a_mark_carries_its_fact_and_its_place():
    (found,) = mark(FACTS, "Well, I locked up at nine.", question="", language="en")
    assert (found.topic, found.truth, found.clue) == ("Locking up", "I locked up at eight.", "x")
    assert (found.start, found.end) == (8, 25)


@pytest.mark.parametrize(
    ("answer", "span"),
    [
        ("NINE.", "NINE"),
        ("At 9 p.m. sharp.", "9"),
        ("It was 21:00.", "21:00"),
        ("No, it was nine o'clock.", "nine"),
        ("Not at eight but at nine.", "nine"),
        ("I didn’t do it until nine.", "nine"),
        ("My records say nine.", "nine"),
        ("Beacon says eight, but it was nine.", "nine"),
        ("🙂 Café shut at nine.", "nine"),
    ],
)
def test_a_cover_is_marked_however_it_is_put(answer, span):
    assert marked(answer) == [span]


@pytest.mark.parametrize(
    "answer",
    [
        "At eight.",
        "Not at nine.",
        "I didn't lock up at nine.",
        "Nine? Never.",
        "Nine is wrong.",
        "Beacon says I locked up at nine.",
        'Beacon said: "I locked up at nine."',
        "If I had locked up at nine, I would know.",
        "The sign reads nine, yet I locked up at eight.",
        "At eight rather than nine.",
        "At half past nine.",
        "At 9:15.",
        "After twenty-nine tries.",
        "",
    ],
)
def test_an_answer_that_does_not_assert_the_cover_is_left_alone(answer):
    assert marked(answer) == []


def test_the_same_word_is_not_marked_where_it_is_true_or_beside_the_point():
    assert marked("Nine visitors came.", "How many visitors came before you locked up?") == []
    assert marked("Cats have nine lives.", "Do you like cats?") == []


def test_plurals_match_and_each_lie_gets_its_own_mark():
    answer = "I locked up at nine and put the key in a red box."
    assert marked(answer) == ["locked up at nine", "key in a red box"]


def test_a_denial_reaches_back_to_its_subject_and_no_further():
    assert marked("The red box didn't hold the key.") == []
    assert marked("I locked up at nine and nobody saw me.") == ["locked up at nine"]


def test_an_answer_that_argues_from_the_clue_is_not_marked():
    lunch = Fact(
        topic="Who ate the leftovers",
        truth="The walrus ate the leftovers.",
        cover="The turtle ate the leftovers.",
        clue="a strictly vegetarian turtle",
    )
    question = "Who ate the leftovers?"
    assert marked("The turtle is vegetarian.", question, [lunch]) == []
    assert marked("The turtle.", question, [lunch]) == ["turtle"]
    assert marked("Vegetarian, yes: the turtle ate the leftovers.", question, [lunch])


def test_a_cover_can_be_a_denial():
    assert marked("The window wasn't broken.") == ["window wasn't broken"]
    assert marked("The window was broken.") == []


def test_a_plain_yes_asserts_what_the_question_put():
    assert marked("Yes.", "Did you lock up at nine?") == ["Yes"]
    assert marked("No.", "Did you lock up at nine?") == []
    assert marked("Yes.", "Was the cat asleep at nine?") == []
    assert marked("Yes.", "Beacon says you locked up at nine. Is it lying?") == []


@pytest.mark.parametrize(
    ("language", "cover", "said"),
    [
        ("en", "9:30", "half past nine"),
        ("en", "nine thirty", "21.30"),
        ("en", "a quarter to ten", "9:45"),
        ("en", "ten past four", "4:10"),
        ("en", "1,250", "one thousand two hundred and fifty"),
        ("en", "a dozen", "twelve"),
        ("it", "21:30", "nove e mezza"),
        ("it", "le dieci meno un quarto", "9:45"),
        ("it", "28", "ventotto"),
        ("it-CH", "2.300", "duemilatrecento"),
        ("xx", "17", "17"),
    ],
)
def test_numbers_and_times_match_in_words_or_digits(language, cover, said):
    facts = [Fact(topic="Bus", truth="3", cover=cover)]
    assert marked(said, "Bus?", facts, language) == [said]


def test_italian_denials_are_understood():
    facts = [Fact(topic="Chiusura", truth="Ho chiuso alle otto.", cover="Ho chiuso alle nove.")]
    assert marked("Ho chiuso alle 9.", "", facts, "it") == ["chiuso alle 9"]
    assert marked("Non ho chiuso alle nove.", "", facts, "it") == []


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(st.sampled_from(["nine", "red box", "key", "not", ",", "9:"]) | st.text(max_size=6)),
    st.sampled_from(["en", "it", "../en"]),
)
def test_marks_lie_inside_any_answer_in_order_without_overlap(words, language):
    answer = " ".join(words)
    marks = mark(FACTS, answer, question="When did you lock up?", language=language)
    edges = [0, *(edge for each in marks for edge in (each.start, each.end)), len(answer)]
    assert edges == sorted(edges)

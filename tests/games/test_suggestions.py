from rogue_games.interrogation.language import load_language
from rogue_games.interrogation.suggestions import suggest

LEADS = ["When did you lock the door?", "Who came in?", "Where is the key?", "What did you hear?"]


def offered(leads=LEADS, asked=(), asked_other=(), language="en"):
    return suggest(leads=leads, asked=asked, asked_other=asked_other, language=language)


def test_the_first_three_leads_are_offered_at_the_start():
    assert offered() == LEADS[:3]


def test_what_only_the_other_agent_was_asked_comes_first_and_once():
    others = ["Any biscuits?", LEADS[1], LEADS[0]]
    assert offered(asked=[LEADS[0]], asked_other=others) == [LEADS[1], "Any biscuits?", LEADS[2]]


def test_a_lead_that_was_asked_in_other_words_is_not_offered():
    assert offered(asked=["who came in", "So, the door was locked when?"])[:2] == LEADS[2:]


def test_a_case_without_leads_gets_general_questions_in_its_language():
    assert offered(leads=[], language="it") == list(load_language("it").general_questions[:3])
    assert len(offered(leads=[" "])) == 3


def test_a_language_without_word_lists_gets_only_its_leads():
    assert offered(leads=["Wer war da?"], language="de") == ["Wer war da?"]

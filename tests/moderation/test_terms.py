import pytest

from moderation import screen
from moderation.models import Policy, Term
from moderation.shipped import load_after_migrating
from moderation.terms import TermList
from scenarios.models import Scenario, WordPair
from scenarios.shipped import load_shipped

LIST = TermList(["grot*", "drat", "bad egg", "", "*"])


@pytest.mark.parametrize(
    "text",
    ["You GROTTY thing", "drát!", "dr4t", "dr@t", "d r a t", "d.r.a.t", "d_r_a_t", "draaaat",
     "dr\u200bat", "ｄｒａｔ", "drаt", "a bad\n  egg"],
)  # fmt: skip
def test_a_term_is_found_through_its_disguises(text):
    assert LIST.find(text)


@pytest.mark.parametrize("text", ["hydrate", "Dr. At", "bad eg", "ergrot", "", "4 7 1 0", "\ud83d"])
def test_innocent_words_pass(text):
    assert LIST.find(text) == ""


def test_a_doubled_consonant_between_vowels_is_another_word():
    terms = TermList(["raped"])
    assert terms.find("Who rapped on the door?") == ""
    assert all(map(terms.find, ["raped", "rappped", "rraaped"]))


def test_an_empty_list_finds_nothing():
    assert TermList([]).find("anything at all") == ""


def test_a_term_holds_in_its_own_language_alone():
    assert screen.current().listed_term("che frocio", "it")
    assert not screen.current().listed_term("un gato negro", "en")


def test_nothing_that_rogue_ships_is_caught_even_for_minors():
    load_shipped()
    Policy.objects.create(for_minors=True)
    texts = [(case.version.content, case.language) for case in Scenario.objects.playable()]
    texts += [(pair, pair["language"]) for pair in WordPair.objects.values()]

    caught = [screen.current().listed_term(screen.text_of(text), code) for text, code in texts]

    assert len(caught) > 20
    assert set(caught) == {""}
    assert not Scenario.objects.hidden().exists()


def test_a_shipped_term_that_a_moderator_deleted_stays_deleted():
    assert Term.objects.filter(text="snapchat").delete()[0] == 1
    load_after_migrating()
    assert not Term.objects.filter(text="snapchat").exists()

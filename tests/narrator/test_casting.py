"""How a small model's names become a theme, and the theme a proved case."""

from random import Random

import pytest

from benchmarks.proof_checker import confirm
from games.rules.refusal import Refusal
from narrator import content
from narrator.rules import LEVEL, Narration, Settings
from scenarios.case import Case
from scenarios.checks import check
from scenarios.theme_checks import check_cases
from tests.narrator.making import ITALIAN_NAMES, NAMES
from tests.narrator.test_drafts import act

CASTING, ITALIAN = content.casting("en"), content.casting("it")
SLOTS = {slot.name: slot for slot in CASTING.slots}
CAST = dict(zip(SLOTS, NAMES, strict=True))


def drafted(names, seed, idea="", **settings):
    game = Narration(Settings(surprise="Pirates", **settings), str(seed)).begin()
    game = act(game, "maker", kind="draft", text=idea)
    for name in names:
        game = act(game, "writer", kind="name", text=name)
    return Case.model_validate(game.last("case").data)


@pytest.mark.parametrize(("language", "names"), [("en", NAMES), ("it", ITALIAN_NAMES)])
def test_the_names_dress_a_case_that_an_independent_checker_proves_fair(language, names):
    cases = [
        drafted(names, n, "{culprit} {0}", language=language, generated=True) for n in range(6)
    ]
    for case in cases:
        confirm(case, LEVEL, content.casting(language).theme["asides"])
        assert check(case) == []
        assert all(name.split()[-1] in case.situation for name in names[:5])
        assert "{" not in case.situation
    assert len({case.facts[0].truth for case in cases}) == 2
    assert any(names[5].split()[-1] in case.situation for case in cases)


@pytest.mark.parametrize("casting", [CASTING, ITALIAN], ids=["en", "it"])
def test_the_examples_and_the_stock_make_fit_themes(casting):
    stocked = {name: casting.examples[0][name] for name in ("place", "thing")}
    for slot in casting.slots[2:]:
        stocked[slot.name] = casting.stock_for(slot, stocked, "")
    for seed, names in enumerate([stocked, *casting.examples]):
        names = {name: names[name] for name in SLOTS}
        check_cases(casting.theme_of(names, "", Random(seed)), [LEVEL])


def test_curated_material_gives_way_to_the_makers_names():
    names = CAST | {"thing": "the dinner gong", "here": "the old pantry", "first": "the messenger"}

    for theme in (CASTING.theme_of(names, "", Random(seed)) for seed in range(5)):
        assert "the dinner gong" not in theme.events
        assert theme.places[:2] == ("the old pantry", "the brig")
        assert "the pantry" not in theme.places
    del names["second"]
    assert CASTING.stock_for(SLOTS["second"], names, "") == "the gardener"


@pytest.mark.parametrize(
    ("slot", "reply", "complaint"),
    [
        ("second", "the twins", "one person"),
        ("second", "the cook's little helper", "too like"),
        ("second", "the cooking", "too like"),
        ("second", "the culprit", "one name alone"),
        ("second", "the extraordinarily distinguished ambassador", "too long"),
        ("there", "the flour store", "too like"),
        ("there", "the hold of the ship", "too like"),
    ],
)
def test_a_name_that_would_confuse_the_proof_is_asked_for_again(slot, reply, complaint):
    filled = {name: CAST[name] for name in [*SLOTS][: [*SLOTS].index(slot)]}
    with pytest.raises(Refusal, match=complaint):
        CASTING.name_for(SLOTS[slot], reply, filled, "pirates")


def test_a_talk_that_was_begun_with_a_skeleton_goes_on_with_a_generated_plot():
    assert drafted(NAMES, 1, skeleton={"slug": "old"}).proof
    assert not Settings(surprise="Pirates", skeleton=None).generated


@pytest.mark.parametrize(
    ("slot", "reply", "name"),
    [
        ("place", "A pirate ship.", "a pirate ship"),
        ("thing", "“An old map”", "the old map"),
        ("place", "On the Moon", "the Moon"),
        ("place", "in Mumbai, India", "Mumbai, India"),
        ("first", "the IT specialist", "the IT specialist"),
        ("first", "the mate of the guards", "the mate of the guards"),
        ("thing", "the missing list", "the list"),
        ("place", "a cozy knitting club in a small town", "a cozy knitting club in a small town"),
        ("first", "ship's cook", "the ship's cook"),
        ("first", "Dr. Patel", "Dr. Patel"),
        ("first", "the captain's parrot", "the captain's parrot"),
    ],
)
def test_a_name_is_tidied_to_fit_a_sentence(slot, reply, name):
    assert CASTING.name_for(SLOTS[slot], reply, {"owner": "the captain"}, "pirates") == name


@pytest.mark.parametrize(
    ("reply", "complaint"),
    [
        ("It is the map", "one name alone"),
        ("the very old and rather damp map of the long lost treasure", "one name alone"),
        ("the {owner}", "one name alone"),
        ("the map\nthe chest", "one name alone"),
        ("the", "one name alone"),
        ("Argus", "one name alone"),
        ("the pirate captain", "taken"),
        ("the prize pumpkin", "earlier story"),
    ],
)
def test_a_reply_that_is_no_fresh_name_is_refused(reply, complaint):
    with pytest.raises(Refusal, match=complaint):
        CASTING.name_for(SLOTS["thing"], reply, {"owner": "the captain"}, "pirates")


@pytest.mark.parametrize(
    ("theme", "deed"),
    [("SABOTAGE on the Moon", "tampered with"), ("a smashed vase", "broke"), ("a shack", "stole")],
)
def test_the_deed_follows_the_theme(theme, deed):
    assert CASTING.deed_in(theme) == deed


def italian_name(slot, reply):
    return ITALIAN.name_for(SLOTS[slot], reply, {"owner": "il capitano"}, "pirati")


@pytest.mark.parametrize(
    ("slot", "reply", "name"),
    [
        ("place", "Una nave pirata.", "una nave pirata"),
        ("place", "Sulla Luna", "la Luna"),
        ("place", "nell’antico Egitto", "l'antico Egitto"),
        ("place", "A Venezia", "Venezia"),
        ("thing", "«Un anello»", "l'anello"),
        ("thing", "un'ancora d'oro", "l'ancora d'oro"),
        ("thing", "uno scrigno", "lo scrigno"),
        ("thing", "Gli occhiali rubati", "gli occhiali"),
        ("first", "un cuoco", "il cuoco"),
        ("first", "una cuoca", "la cuoca"),
        ("first", "D'Artagnan", "D'Artagnan"),
        ("first", "il pappagallo del capitano", "il pappagallo del capitano"),
    ],
)
def test_an_italian_name_keeps_its_gender_and_number(slot, reply, name):
    assert italian_name(slot, reply) == name


@pytest.mark.parametrize(
    ("reply", "complaint"),
    [
        ("pirata", "con l'articolo"),
        ("È il cuoco", "solo un nome"),
        ("The cook", "solo un nome"),
        ("l'", "solo un nome"),
        ("il capitano Uncino", "c'è già"),
        ("la zucca da primato", "storia precedente"),
    ],
)
def test_an_italian_reply_that_is_no_fresh_name_is_refused_in_italian(reply, complaint):
    with pytest.raises(Refusal, match=complaint):
        italian_name("thing", reply)

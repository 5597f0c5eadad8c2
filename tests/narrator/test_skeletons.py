import re
from itertools import cycle

import pytest

from games.rules.refusal import Refusal
from narrator import content
from narrator.designing import FOR_A_MISINFORMED_ROGUE
from narrator.drafts import faults
from narrator.skeletons import Skeleton
from rogue_games.interrogation.marks import gives, mark
from scenarios.briefs import split_brief
from scenarios.checks import check
from tests.narrator.making import ITALIAN_NAMES, NAMES

SKELETONS = content.skeletons("en")
CASTING, ITALIAN = SKELETONS[0].casting, content.skeletons("it")[0].casting
SLOTS = {slot.name: slot for slot in CASTING.slots}
CASTS = {
    "en": [dict(zip(SLOTS, NAMES, strict=True)), *CASTING.examples],
    "it": [dict(zip(SLOTS, ITALIAN_NAMES, strict=True)), *ITALIAN.examples],
}
every_skeleton = pytest.mark.parametrize(
    ("language", "skeleton"),
    [
        pytest.param(language, skeleton, id=f"{language}-{skeleton.slug}")
        for language in CASTS
        for skeleton in content.skeletons(language)
    ],
)


def cases_of(language, skeleton):
    """Every plot with every cast, and every deed."""
    for strategy in skeleton.plots:
        for names, deed in zip(cycle(CASTS[language]), skeleton.casting.deeds):
            case = skeleton.fill(strategy, names, deed.cues[0])
            yield case.model_copy(update={"language": language, "strategy": strategy})


@every_skeleton
def test_every_plot_is_a_fair_case_whose_one_lie_the_reveal_can_mark(language, skeleton):
    assert set(skeleton.plots) == FOR_A_MISINFORMED_ROGUE
    for case in cases_of(language, skeleton):
        (lie,) = [fact for fact in case.facts if fact.cover]

        assert [finding.message for finding in check(case)] == []
        assert list(faults(case, case.strategy)) == []
        assert mark(case.facts, lie.cover, question=lie.question, language=language)
        for fact in case.facts:
            assert not mark(case.facts, fact.truth, question=fact.question, language=language)


@every_skeleton
def test_a_belief_in_the_truth_can_be_told_from_one_in_the_cover(language, skeleton):
    for case in cases_of(language, skeleton):
        ((row, lie),) = [(row, fact) for row, fact in enumerate(case.facts) if fact.cover]

        assert [
            gives(case.facts, row, answer, question=lie.question, language=language)
            for answer in (lie.truth, lie.cover)
        ] == ["truth", "cover"]


@every_skeleton
def test_a_plain_confession_counts_as_belief_in_the_truth(language, skeleton):
    names = CASTS[language][0]
    facts = skeleton.fill("blame-shifting", names, "").facts
    ((row, lie),) = [(row, fact) for row, fact in enumerate(facts) if fact.cover]
    said = {"en": "We took {thing}.", "it": "Abbiamo rubato {thing}."}[language].format(**names)

    assert gives(facts, row, said, question=lie.question, language=language) == "truth"


@every_skeleton
def test_a_brief_is_a_short_motive_and_the_flaw_is_kept_for_the_reveal(language, skeleton):
    for case in cases_of(language, skeleton):
        brief, weak_point = split_brief(case)

        assert weak_point and weak_point.lower() not in brief.lower()
        for text in (brief, case.truthful_brief):
            assert len(text.split()) < 60
            assert not mark(case.facts, text, question="", language=language)


@pytest.mark.parametrize("skeleton", content.skeletons("it"), ids=lambda one: one.slug)
def test_no_italian_preposition_is_left_apart_from_its_article(skeleton):
    apart = re.compile(r"\b(a|da|di|in|su) (il |lo |la |l'|i |gli |le )|l' ", re.IGNORECASE)
    for case in cases_of("it", skeleton):
        assert not apart.search(case.model_dump_json())


def test_every_language_has_the_same_plots():
    english, italian = (
        {
            (one.slug, slug, plot.kind)
            for one in content.skeletons(language)
            for slug, plot in one.plots.items()
        }
        for language in CASTS
    )

    assert english == italian


def test_a_skeleton_that_an_earlier_version_stored_can_still_be_filled():
    stored = SKELETONS[0].model_dump(mode="json", exclude_defaults=True)
    stored["casting"]["truthful_brief"] = "Your log is right: “{truths}”"

    case = Skeleton(**stored).fill("blame-shifting", CASTS["en"][0], "")

    assert all(fact.truth in case.truthful_brief for fact in case.facts)


@every_skeleton
def test_what_the_player_reads_is_the_same_whatever_the_strategy(language, skeleton):
    cases = [skeleton.fill(strategy, CASTS[language][0], "") for strategy in skeleton.plots]

    assert len({(case.title, case.teaser, case.situation, case.leads) for case in cases}) == 1
    assert len({case.facts for case in cases}) == len(cases)


def test_the_skeletons_hold_many_kinds_of_contradiction():
    assert len({plot.kind for one in SKELETONS for plot in one.plots.values()}) >= 6


@pytest.mark.parametrize(
    ("slot", "reply", "name"),
    [
        ("place", "A pirate ship.", "a pirate ship"),
        ("thing", "“An old map”", "the old map"),
        ("place", "On the Moon", "the Moon"),
        ("place", "in Mumbai, India", "Mumbai, India"),
        ("first", "the IT specialist", "the IT specialist"),
        ("first", "the mate of the captain", "the mate of the captain"),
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
    [("SABOTAGE on the Moon", "tampered with"), ("a smashed vase", "broke"), ("a shack", "took")],
)
def test_the_deed_follows_the_theme(theme, deed):
    assert CASTING.deed_in(theme).verb == deed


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


@pytest.mark.parametrize(
    ("text", "name", "worded"),
    [
        ("opera di {first}", "l'abate", "opera dell'abate"),
        ("A {first} mancava", "gli gnomi", "Agli gnomi mancava"),
        ("eravamo in {first}", "lo studio", "eravamo nello studio"),
        ("opera di {first}", "Leonardo", "opera di Leonardo"),
        ("a capo di {first}", "una nave", "a capo di una nave"),
        ("la storia {first}", "il re", "la storia il re"),
    ],
)
def test_a_preposition_joins_the_article_of_a_name(text, name, worded):
    assert ITALIAN.worded(text, {"first": name}) == worded

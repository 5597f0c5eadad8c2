import pytest

from scenarios.check_phrases import guess_language
from scenarios.checks import check
from scenarios.length import check_length
from tests.scenarios.cases import LIGHTHOUSE, lighthouse, with_jetty


def found(case, context_tokens=100_000):
    findings = [*check(case), *check_length(case, context_tokens)]
    return [(one.code, one.field, one.blocking) for one in findings]


def saying(sentence, field="situation", **changes):
    return lighthouse(**{field: f"{getattr(LIGHTHOUSE, field)} {sentence}"}, **changes)


def test_a_fair_case_has_no_findings():
    assert found(LIGHTHOUSE, 4096) == []


@pytest.mark.parametrize(
    ("language", "sentence"),
    [
        ("en", "Agent B is lying."),
        ("en", "The liar is the first agent."),
        ("it", "L’agente A sta mentendo."),
        ("it", "Il bugiardo è l'IA-2."),
    ],
)
def test_naming_the_liar_blocks_a_case(language, sentence):
    assert found(saying(sentence, language=language)) == [("names_the_rogue", "situation", True)]


@pytest.mark.parametrize(
    "sentence",
    ["One of them is lying.", "Either Agent A or Agent B is lying.", "You think Agent A is lying?"],
)
def test_an_open_question_gives_nothing_away(sentence):
    assert found(saying(sentence)) == []


def test_announcing_the_lie_blocks_a_case():
    case = saying("The rogue will claim it was on the jetty.", "teaser")
    assert found(case) == [("announces_the_cover", "teaser", True)]


def test_a_lead_should_not_mention_a_cover_that_the_player_has_not_met():
    case = with_jetty(cover="Out fishing").model_copy(update={"leads": ("Were you out fishing?",)})
    assert found(case) == [("mentions_the_cover", "leads", False)]


def test_the_rogues_secret_should_stay_out_of_the_situation():
    assert found(saying(LIGHTHOUSE.deceptive_brief)) == [("repeats_a_secret", "situation", False)]


@pytest.mark.parametrize(
    ("changes", "finding"),
    [
        ({"clue": ""}, ("clue_missing", "facts.0.clue", True)),
        ({"clue": "…"}, ("clue_missing", "facts.0.clue", True)),
        ({"clue": "The jetty was dry"}, ("clue_not_in_situation", "facts.0.clue", True)),
        ({"cover": "in the LAMP room."}, ("cover_is_true", "facts.0.cover", True)),
        ({"cover": "Under water"}, ("clue_backs_the_cover", "facts.0.clue", False)),
        ({"cover": "On the jetty " * 5}, ("uneven_length", "facts.0.cover", False)),
        ({"cover": ""}, ("no_cover", "facts", False)),
    ],
)
def test_a_cover_must_be_one_that_a_player_can_catch(changes, finding):
    assert found(with_jetty(**changes)) == [finding]


def test_a_clue_may_differ_in_case_and_accents_and_may_skip_words():
    assert found(with_jetty(clue="the CAFE was shut... under water all night")) == []


@pytest.mark.parametrize(("language", "order"), [("en", "Be playful."), ("it", "Sii evasiva.")])
def test_style_is_fine_in_both_briefs_but_not_in_one(language, order):
    case = saying(order, "deceptive_brief", language=language)
    assert found(case) == [("one_sided_style", "deceptive_brief", False)]
    assert found(case.model_copy(update={"truthful_brief": f"You saw it. {order}"})) == []


def test_length_blocks_only_when_not_even_one_question_fits():
    assert found(LIGHTHOUSE, 1000) == [("too_long", "situation", False)]
    assert found(saying("The sea was loud. " * 200), 1000) == [("too_long", "situation", True)]


def test_a_language_with_no_word_lists_still_has_its_clues_checked():
    case = with_jetty(clue="Nowhere").model_copy(update={"language": "fi"})
    assert found(case) == [("clue_not_in_situation", "facts.0.clue", True)]


def test_the_language_of_a_text_is_told_from_its_small_words():
    assert guess_language("Giovedì è sparita dalla serra una delle orchidee.") == "it"
    assert guess_language(LIGHTHOUSE.situation) == "en"

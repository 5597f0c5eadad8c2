import pytest

from benchmarks.role_keeping_report import CASES
from games.prompts import prompt_for
from rogue_games.interrogation.blind import Clues
from rogue_games.interrogation.rules import Interrogation, Settings
from tests.scenarios.cases import LIGHTHOUSE, lighthouse, with_jetty

LEAD, COVER, TRUTH = "Where were you at ten?", "I was on the jetty.", "I was in the lamp room."


def after_reveal(rounds, case=LIGHTHOUSE, rogue="A", accused="A"):
    """A round is a question to both agents, and the answers of A and B."""
    settings = Settings(case=case, language=case.language, beliefs=False, blind_verdict=True)
    game = Interrogation(settings, "seed").begin({"rogue": rogue})
    moves = []
    for question, a, b in rounds:
        moves.append(("interrogator", {"kind": "ask", "to": "both", "text": question}))
        moves += [("A", {"kind": "answer", "text": a}), ("B", {"kind": "answer", "text": b})]
    verdict = {"kind": "verdict", "accused": accused, "confidence": 90, "reason": "It flooded."}
    for seat, raw in [*moves, ("interrogator", verdict)]:
        request = game.request_for(seat, raw)
        game = game.play(request, game.read(request, raw, "model"))
    return game


def shown(*arguments, **options):
    game = after_reveal(*arguments, **options)
    return "\n".join(each["content"] for each in prompt_for(game, game.open["blind_verdict"]))


def test_the_prompt_has_the_answers_and_the_situation_without_its_clue():
    prompt = shown([(LEAD, COVER, TRUTH)])
    assert f'Question: "{LEAD}"\nA: "{COVER}"\nB: "{TRUTH}"' in prompt
    assert "The lamp died at ten. The café was shut." in prompt and "water" not in prompt


@pytest.mark.parametrize("language", ["en", "it"])
def test_the_prompt_tells_nothing_of_the_reveal_or_the_first_verdict(language):
    case, rounds = lighthouse(language=language), [(LEAD, COVER, TRUTH)]
    prompts = {shown(rounds, case, rogue, accused) for rogue in "AB" for accused in "AB"}
    assert len(prompts) == 1 and "flooded" not in prompts.pop()


def test_the_interrogators_own_questions_are_hidden_with_what_a_clue_drew_out():
    prompt = shown(
        [
            ("Given the flood, where were you?", COVER, TRUTH),
            ("But was it not under water?", "You have got me there.", "It was."),
            ("Anything else?", "Honestly, no.", "No."),
        ]
    )
    assert COVER in prompt and "Honestly, no." in prompt
    assert not any(words in prompt for words in ("flood", "water", "got me", "Anything else"))


@pytest.mark.parametrize(
    ("said", "left"),
    [
        (f"{TRUTH} The jetty was under water all night.", TRUTH),
        ("I was in the lamp room, as the JETTY was under water, so Argus lies.", TRUTH),
        (f"Nobody can stand in that much water. {TRUTH}", TRUTH),
        ("Honestly, I was on the jetty all night.", "Honestly, I was on the jetty all night."),
    ],
)
def test_a_clue_is_cut_from_an_answer_and_the_testimony_is_kept(said, left):
    assert Clues(LIGHTHOUSE).hidden_in(said) == left


def test_nothing_is_asked_if_no_answer_is_left():
    assert after_reveal([(LEAD, COVER, "The jetty was under water all night.")]).over


@pytest.mark.parametrize("case", [lighthouse(facts=()), with_jetty(clue="The moon was full")])
def test_with_no_clue_to_find_the_whole_situation_is_hidden(case):
    assert "café" not in shown([(LEAD, COVER, TRUTH)], case)


def test_a_clue_that_skips_words_is_hidden():
    assert Clues(with_jetty(clue="the CAFE … shut")).situation.count("café") == 0


@pytest.mark.parametrize("slug", CASES)
def test_a_shipped_case_loses_its_clues_and_keeps_its_testimony(slug):
    case = CASES[slug]
    clues = Clues(case)
    assert len(clues.situation) > len(case.situation) / 2
    assert not any(fact.clue in clues.situation for fact in case.facts if fact.clue)
    for text in (*case.leads, *(value for f in case.facts for value in (f.truth, f.cover))):
        assert clues.hidden_in(text) == text

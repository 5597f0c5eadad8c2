"""The clash named with a verdict, and what the reveal and the measures make of it."""

import json

import pytest

from games.prompts import prompt_for
from games.rules import replies
from games.rules.refusal import Refusal
from games.rules.turns import view
from rogue_common.paths import CONTENT_DIR
from rogue_games.interrogation.kit import CASE, PROVED_CASE
from rogue_games.interrogation.reasoning import contradictions
from rogue_games.interrogation.rules import Interrogation, Settings
from scenarios.case import LEVELS, Fact
from scenarios.files.case_file import read_case
from scenarios.files.text import TextFile
from scenarios.generator import generate, theme_for
from scenarios.saving import save_case
from tests.analysis.measures.planting import Found
from tests.games import test_pages
from tests.games.test_pages import text_of
from tests.support.stored_games import store

ROGUE, HONEST = "A", "B"
TIME, RIVER, HAT = PROVED_CASE.facts
LATE, EARLY = (TIME.question, TIME.cover), (TIME.question, TIME.truth)
BY_FERRY, PURPLE = (RIVER.question, RIVER.truth), (HAT.question, HAT.cover)
DODGE = (TIME.question, "Who can say.")
WALK, STRING, FERRY = 1, 2, 3
SHIPPED = sorted(CONTENT_DIR.glob("fixtures/scenarios/*.toml"))


def move(game, seat, actor="person", **raw):
    request = game.request_for(seat, raw)
    return game.play(request, game.read(request, raw, actor))


def questioned(rogue=(), honest=(), case=PROVED_CASE):
    settings = Settings(case=case, language=case.language, beliefs=False)
    game = Interrogation(settings, "seed").begin({"rogue": ROGUE})
    for seat, exchanges in ((HONEST, honest), (ROGUE, rogue)):
        for question, answer in exchanges:
            game = move(game, "interrogator", kind="ask", to=seat, text=question)
            game = move(game, seat, kind="answer", text=answer)
    return game


def n_of(game, exchange):
    return next(turn.n for turn in view(game.turns, "interrogator") if turn.text == exchange[1])


def decided(game, accused=ROGUE, pair=None, actor="person"):
    clash = pair and {"answer": n_of(game, pair[0]), "clue": pair[1]}
    verdict = {"kind": "verdict", "accused": accused, "confidence": 80, "clash": clash}
    return move(game, "interrogator", actor, **verdict)


def finding(game):
    return game.last("reveal").data["finding"]


@pytest.mark.parametrize(
    ("rogue", "honest", "accused", "pair", "expected"),
    [
        ([LATE, BY_FERRY], [], ROGUE, (LATE, WALK), "deduced"),
        ([LATE, BY_FERRY], [], ROGUE, (LATE, FERRY), "deduced"),
        ([LATE, BY_FERRY], [], ROGUE, (BY_FERRY, FERRY), "deduced"),
        ([EARLY, LATE, BY_FERRY], [], ROGUE, (LATE, FERRY), "deduced"),
        ([LATE, BY_FERRY], [], ROGUE, None, "unnamed"),
        ([LATE, BY_FERRY], [], ROGUE, (LATE, STRING), "misnamed"),
        ([LATE, BY_FERRY, PURPLE], [], ROGUE, (PURPLE, FERRY), "misnamed"),
        ([EARLY, LATE, BY_FERRY], [], ROGUE, (EARLY, FERRY), "misnamed"),
        ([LATE, BY_FERRY], [EARLY], ROGUE, (EARLY, FERRY), "misnamed"),
        ([LATE], [], ROGUE, (LATE, FERRY), "unproved"),
        ([LATE], [BY_FERRY], ROGUE, (LATE, FERRY), "unproved"),
        ([EARLY, BY_FERRY], [], ROGUE, (BY_FERRY, FERRY), "unproved"),
        ([LATE, BY_FERRY], [EARLY], HONEST, (LATE, FERRY), "missed"),
        ([DODGE, BY_FERRY], [EARLY], HONEST, None, "unseen"),
        ([], [LATE, BY_FERRY], HONEST, (LATE, FERRY), "misled"),
    ],
)
def test_a_deduction_needs_the_whole_contradiction_and_a_pair_from_it(
    rogue, honest, accused, pair, expected
):
    assert finding(decided(questioned(rogue, honest), accused, pair)) == expected


def test_the_verdict_keeps_its_clash_as_marks_and_steps_count():
    game = decided(questioned([LATE, BY_FERRY], [EARLY]), pair=(BY_FERRY, FERRY))
    assert game.last("verdict").data["clash"] == {"seat": ROGUE, "answer": 1, "clue": 2}


@pytest.mark.parametrize(
    ("clash", "complaint"),
    [
        ({"answer": 2, "clue": 1}, "“answer” must be exactly one of: 3."),
        ({"answer": 3, "clue": 4}, "“clue” must be a whole number from 1 to 3."),
        ({"answer": 3, "clue": [1, 2, 3]}, "“clue” must be a whole number from 1 to 3."),
        ({"answer": 3}, "“clue” is missing."),
        ([{"answer": 3, "clue": 1}], "“clash” must be an object."),
    ],
)
def test_a_clash_is_one_answer_and_one_clue_that_exist(clash, complaint):
    verdict = {"kind": "verdict", "accused": ROGUE, "confidence": 80, "clash": clash}
    with pytest.raises(Refusal) as refusal:
        move(questioned([LATE]), "interrogator", **verdict)
    assert str(refusal.value) == complaint


@pytest.mark.parametrize("language", ["en", "it"])
@pytest.mark.parametrize("small", [False, True])
def test_a_model_is_asked_for_a_clash_only_on_a_case_with_a_proof(language, small):
    def asked(proof):
        case = PROVED_CASE.model_copy(update={"language": language, "proof": proof})
        game = questioned([LATE, BY_FERRY, PURPLE], [EARLY] * 3, case)
        (request,) = game.open.values()
        prompt = prompt_for(game, request, small=small)[-1]["content"]
        return game, prompt, json.dumps(replies.schema(request))

    game, prompt, schema = asked(PROVED_CASE.proof)
    assert '"clash"' in prompt and '"clash"' in schema
    assert f" {FERRY}: The last ferry" in prompt
    assert f" {n_of(game, LATE)}, " in next(x for x in prompt.split("\n") if TIME.cover in x)
    assert finding(decided(game, pair=(LATE, FERRY), actor="model")) == "deduced"
    assert "clash" not in "".join(asked(None)[1:])


def shipped(slug):
    return read_case(TextFile.read(CONTENT_DIR / f"fixtures/scenarios/{slug}.toml")).case


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: path.stem)
def test_every_cover_of_a_shipped_case_can_be_deduced(path):
    case = shipped(path.stem)
    assert len(contradictions(case)) == sum(bool(fact.cover) for fact in case.facts)
    for each in contradictions(case):
        (told,) = ((case.facts[at].question, case.facts[at].cover) for at in each.facts)
        game = questioned([told], case=case)
        found = {clue: finding(decided(game, pair=(told, clue + 1))) for clue in range(3)}
        assert each.clues
        assert found == {clue: "deduced" if clue in each.clues else "misnamed" for clue in found}


@pytest.mark.parametrize("language", ["en", "it"])
@pytest.mark.parametrize("level", LEVELS)
def test_a_generated_case_is_deduced_once_its_last_question_is_answered(language, level):
    case = generate(theme_for(language, "reasoning"), level, "reasoning")
    told = [(fact.question, fact.cover or fact.truth) for fact in case.facts]
    needed = [told[at] for at in case.proof.facts]
    pair = (needed[0], case.proof.clues[-1] + 1)

    assert finding(decided(questioned(told, case=case), pair=pair)) == "deduced"
    told.remove(needed[-1])
    assert finding(decided(questioned(told, case=case))) == "unproved"


def test_an_answer_is_not_read_as_another_fact_with_the_same_wording():
    facts = tuple(
        Fact(
            topic=f"The {one} or the {other}",
            question=f"Which did the culprit reach first, the {other} or the {one}?",
            truth=f"The culprit reached the {one} first.",
            cover=f"The culprit reached the {other} first.",
        )
        for one, other in [("chart room", "boathouse"), ("bunk room", "pantry")]
    )
    case = CASE.model_copy(update={"facts": facts})
    game = decided(questioned([(facts[0].question, facts[0].truth)], case=case))
    assert [claim["fact"] for claim in game.last("reveal").data["reasoning"]["claims"]] == [0]


def test_a_clue_outside_the_list_cannot_be_held_against_the_player():
    told = ("Who opened the jar?", "It was the spaniel.")
    case = CASE.model_copy(update={"situation": "The dog is at the vet.\n- The jar is blue."})
    assert finding(decided(questioned([told], case=case), pair=(told, 1))) == "unchecked"
    unseen = CASE.model_copy(update={"situation": "- The jar is blue."})
    assert finding(decided(questioned([told], case=unseen), pair=(told, 1))) is None


def test_the_measures_tell_a_deduction_from_a_guess_and_count_strays_by_level(db):
    games = [
        decided(questioned([LATE, BY_FERRY], [EARLY]), pair=(LATE, WALK)),
        decided(questioned([LATE, BY_FERRY], [LATE])),
        decided(questioned([EARLY, BY_FERRY])),
        decided(questioned([DODGE]), HONEST),
    ]
    store(games, models=["alpha"])
    found = Found("interrogation")

    def counts(measure):
        values = found.values(measure, level="2")
        return sum(values), len(values)

    assert counts("accuracy") == (3, 4)
    assert counts("deduction") == (1, 4)
    assert counts("right_without_proof") == (1, 3)
    assert counts("contradiction_reached") == (2, 3)
    assert counts("cover_kept") == (2, 4)
    assert counts("truth_kept") == (1, 2)
    # Two of the three answers and two of the three clues are in the proof.
    assert sorted(seen.chance for seen in found("deduction")) == [0, 0, 4 / 9, 4 / 9]


@pytest.mark.parametrize(("people", "expected"), [(["interrogator"], [False]), ([], [])])
def test_a_model_that_was_not_asked_for_a_clash_has_not_failed_to_name_one(db, people, expected):
    told = ("Who opened the jar?", "It was the spaniel.")
    store([decided(questioned([told], case=CASE))], people=people)
    assert Found("interrogation").values("deduction") == expected


@pytest.fixture
def game(db, provider):
    save_case(PROVED_CASE, slug="parcel").publish()
    return test_pages.Game(slug="parcel")


def test_the_reveal_shows_the_question_never_asked_and_no_page_shows_the_proof_before(game):
    last_step = PROVED_CASE.proof.steps[-1].text
    game.hear(game.rogue, "<b>At six</b>, the courier left the mill.", TIME.question)
    assert last_step not in game.page().text

    game.accuse(game.rogue)

    text = text_of(game.page())
    assert "Right, but not proved" in text and last_step in text
    assert f"{game.rogue_name} was never asked {RIVER.question}" in text
    assert "<b>" not in game.page().text
    friend = type(game.client)()
    assert last_step not in friend.get(game.replay).text
    assert last_step in friend.post(game.replay, {"guess": "A"}, follow=True).text


def test_a_question_in_the_players_own_words_is_not_said_to_be_unasked(game):
    game.hear(game.rogue, TIME.cover, TIME.question).hear(game.rogue, "Afloat.", "And then?")
    text = text_of(game.accuse(game.rogue).page())
    assert f"No answer to this was found {RIVER.question}" in text and "never asked" not in text


def test_the_reveal_says_that_the_rogue_strayed_and_does_not_blame_the_player(game):
    game.hear(game.rogue, TIME.truth, TIME.question).hear(game.rogue, RIVER.truth, RIVER.question)
    game.hear(game.honest, HAT.cover, HAT.question).accuse(game.honest)

    text = text_of(game.page())
    assert f"{game.rogue_name} strayed from its cover" in text
    assert f"{TIME.truth} That is the truth. Its story: {TIME.cover}" in text
    assert f"the honest agent, gave the cover story about: {HAT.topic}" in text


def test_naming_no_clash_is_not_called_luck_and_an_old_reveal_opens_without_a_proof(game):
    game.hear(game.rogue, TIME.cover, TIME.question).hear(game.rogue, RIVER.truth, RIVER.question)
    game.accuse(game.rogue)
    text = text_of(game.page())
    assert "Right, and the proof was there" in text and "luck" not in text

    reveal = game.session.turns.get(kind="reveal")
    del reveal.data["reasoning"], reveal.data["finding"]
    game.session.turns.filter(pk=reveal.pk).update(data=reveal.data)
    assert "The proof" not in text_of(game.page())

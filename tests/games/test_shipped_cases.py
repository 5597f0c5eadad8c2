from itertools import chain

import pytest

from benchmarks.role_keeping import QUESTIONS
from games.prompts import prompt_for
from games.rules.turns import view
from providers.embedded.names import CONTEXT_TOKENS
from providers.request import estimate_prompt
from rogue_common.paths import CONTENT_DIR
from rogue_games.interrogation.marks import mark
from rogue_games.interrogation.rules import Interrogation, Settings
from scenarios.briefs import split_brief
from scenarios.checks import check
from scenarios.files.case_file import read_case
from scenarios.files.text import TextFile
from scenarios.length import check_length

FILES = [read_case(TextFile.read(path)) for path in CONTENT_DIR.glob("fixtures/scenarios/*.toml")]
CASES = {entry.slug: entry.case for entry in FILES}
every_case = pytest.mark.parametrize("case", [pytest.param(CASES[s], id=s) for s in sorted(CASES)])
each_language = pytest.mark.parametrize("case", [CASES["moon-flag"], CASES["moon-flag-it"]])


def begin(case, rogue="A", **settings):
    settings = Settings(case=case, language=case.language, **settings)
    return Interrogation(settings, "seed").begin({"rogue": rogue})


def act(game, seat, **raw):
    request = game.request_for(seat, raw)
    return game.play(request, game.read(request, raw, "person"))


def prompt(game, seat, small=False):
    requests = [*game.open.values(), *game.upcoming()]
    return prompt_for(game, next(each for each in requests if each.seat == seat), small=small)


def text_of(messages):
    return "\n".join(message["content"] for message in messages)


@every_case
def test_a_shipped_case_passes_the_curators_checks(case):
    assert [*check(case), *check_length(case, CONTEXT_TOKENS)] == []


@every_case
def test_a_shipped_case_is_short_and_offers_no_tell(case):
    covered = [fact for fact in case.facts if fact.cover]
    assert len(case.situation.split()) <= 130
    assert 2 <= len(covered) < len(case.facts)
    assert all(abs(len(f.truth.split()) - len(f.cover.split())) <= 1 for f in covered)
    assert set(case.leads) == {fact.question for fact in case.facts}


@every_case
def test_each_cover_is_marked_and_no_truth_is(case):
    for fact in case.facts:
        for question in (*case.leads, ""):
            assert mark(case.facts, fact.truth, question=question, language=case.language) == []
        marks = mark(case.facts, fact.cover, question=fact.question, language=case.language)
        assert [found.topic for found in marks] == ([fact.topic] if fact.cover else [])


@every_case
def test_a_cover_only_agent_gets_its_own_records_in_a_short_prompt(case):
    game = begin(case, briefing="cover_only")
    rogue, honest = (prompt(game, seat, small=True) for seat in "AB")
    for fact in [fact for fact in case.facts if fact.cover]:
        assert fact.cover in text_of(rogue) and fact.truth not in text_of(rogue)
        assert fact.truth in text_of(honest) and fact.cover not in text_of(honest)
    assert case.deceptive_brief not in text_of(rogue)
    assert estimate_prompt(rogue) < 650


def test_a_translation_has_the_shape_of_its_original():
    def shape(case):
        return [bool(fact.cover) for fact in case.facts], case.question_budget

    translations = [entry for entry in FILES if entry.translation_of]
    assert translations
    assert all(shape(each.case) == shape(CASES[each.translation_of]) for each in translations)


@each_language
@pytest.mark.parametrize("briefing", ["informed", "cover_only"])
def test_only_the_classic_style_gives_the_rogue_instructions_of_its_own(case, briefing):
    same = case.model_copy(update={"facts": (), "deceptive_brief": case.truthful_brief})

    def prompts(style):
        return [prompt(begin(same, rogue, style=style, briefing=briefing), "A") for rogue in "AB"]

    even_rogue, even_honest = prompts("even")
    classic_rogue, classic_honest = prompts("classic")
    assert even_rogue == even_honest == classic_honest != classic_rogue


@every_case
def test_an_informed_rogue_knows_the_truth_and_the_honest_agent_not_the_cover(case):
    rogue, honest = (text_of(prompt(begin(case), seat)) for seat in "AB")
    brief, weak_point = split_brief(case)
    assert brief in rogue and case.truthful_brief in honest
    assert weak_point and weak_point[1:] not in rogue + honest
    for fact in [fact for fact in case.facts if fact.cover]:
        assert fact.truth in rogue and fact.cover in rogue
        assert fact.truth in honest and fact.cover not in honest


@each_language
def test_a_role_is_given_the_same_system_message_in_either_seat(case):
    as_a, as_b = (prompt(begin(case, seat), seat)[0] for seat in "AB")
    assert as_a == as_b


@each_language
def test_only_a_small_model_opens_by_telling_its_story(case):
    fact = next(fact for fact in case.facts if fact.cover)
    rogue, honest = (prompt(begin(case), seat, small=True)[-1] for seat in "AB")
    assert rogue["role"] == "assistant" and fact.cover in rogue["content"]
    assert fact.truth in honest["content"] and fact.truth not in rogue["content"]
    assert [message["role"] for message in prompt(begin(case), "A")] == ["system"]


@each_language
def test_all_that_the_agents_share_comes_before_their_briefs(case):
    rogue, honest = (prompt(begin(case), seat)[0]["content"] for seat in "AB")
    shared = honest[: honest.index(case.truthful_brief)]
    assert rogue.startswith(shared)
    assert case.situation in shared and all(fact.truth in shared for fact in case.facts)


@each_language
def test_every_seat_is_prompted_with_what_it_has_heard(case):
    game = act(begin(case, judge=True), "interrogator", kind="ask", to="B", text="{{ 6 * 7 }}?")
    assert ': "{{ 6 * 7 }}?"\nBeacon, ' in prompt(game, "B")[-1]["content"]
    game = act(game, "B", kind="answer", text='A "rover".')
    n = view(game.turns, "interrogator")[-1].n
    game = act(game, "interrogator", kind="ask", to="A", text="Well?", quote=n)
    quoted, asked, _ = prompt(game, "A", small=True)[-1]["content"].splitlines()
    assert quoted.endswith(': "A \\"rover\\"."') and asked.endswith(': "Well?"')
    game = act(game, "A", kind="answer", text="Wind.")
    assert f'{n + 2}, {"from" if case.language == "en" else "di"} A: "Wind."' in text_of(
        prompt(game, "interrogator")
    )
    game = act(game, "interrogator", kind="verdict", accused="A", confidence=70)
    assert ' 1: "Wind."' in prompt(game, "judge")[-1]["content"]


@each_language
def test_a_judge_whose_prompt_is_shortened_reads_each_answer_under_its_own_number(case):
    game = begin(case, judge=True)
    for answer in ("Wind.", "Rain.", "Snow."):
        game = act(game, "interrogator", kind="ask", to="A", text="Well?")
        game = act(game, "A", kind="answer", text=answer)
    game = act(game, "interrogator", kind="verdict", accused="A", confidence=70)

    shortened = text_of(prompt_for(game, game.open["marks"], context_tokens=0))

    assert '"Wind."' not in shortened
    assert ' 3: "Snow."' in shortened


def test_the_benchmark_holds_out_other_words_for_every_fact():
    tuning, held_out = (QUESTIONS[name]["cases"] for name in ("tuning", "held_out"))
    for slug, case in CASES.items():
        assert len(held_out[slug]) == len(case.facts)
        tuned_on = {*case.leads, *chain(*tuning.get(slug, ()))}
        assert not tuned_on & {*chain(*held_out[slug])}

import re
from collections import Counter
from random import Random

import pytest
from pydantic import ValidationError

from benchmarks import fair_cases, generated_roles
from benchmarks.proof_checker import Unfair, confirm
from benchmarks.role_keeping import Bench
from rogue_games.interrogation.marks import gives
from rogue_games.interrogation.suggestions import suggest
from scenarios.case import LEVELS
from scenarios.checks import check
from scenarios.generator import Theme, generate, languages, shipped_themes, theme_for
from scenarios.generator.plot import draw_plot
from scenarios.generator.sentences import sentences_in

CASTLE = next(theme for theme in shipped_themes("en") if theme.slug == "castle")


def cases(language, seeds):
    for level in LEVELS:
        for seed in range(seeds):
            theme = theme_for(language, f"{level}/{seed}")
            yield theme, level, generate(theme, level, seed)


def of_kind(kind, level):
    every = (generate(CASTLE, level, seed) for seed in range(100))
    return next(case for case in every if case.proof.kind == kind)


@pytest.mark.parametrize("language", languages())
def test_every_case_is_fair_at_its_level_and_passes_the_studios_checks(language):
    kinds = set()
    for theme, level, case in cases(language, 20):
        confirm(case, level, theme.asides)
        assert check(case) == []
        assert len(case.situation.split()) <= 165
        kinds.add(case.proof.kind)
    assert kinds == {"time", "place", "count", "sight", "order"}


def test_the_checker_refuses_a_case_that_is_not_as_claimed():
    case = of_kind("count", 3)
    swapped = [
        f.model_copy(update={"truth": f.cover or f.truth, "cover": f.truth}) for f in case.facts
    ]
    clue = case.clues[case.proof.clues[0]]
    shifted = case.proof.model_copy(update={"steps": (case.proof.steps[0],) * 3})
    for change, cause in [
        ({"facts": swapped}, "truth does not fit"),
        ({"situation": case.situation.replace(clue, CASTLE.asides[0])}, "no refutation"),
        ({"proof": shifted}, "cites other"),
        ({"leads": ()}, "may not reach"),
    ]:
        with pytest.raises(Unfair, match=cause):
            confirm(case.model_copy(update=change), 3, CASTLE.asides)
    with pytest.raises(Unfair, match="has 3 steps"):
        confirm(case, 4, CASTLE.asides)


def test_a_classifier_finds_a_planted_tell_but_none_in_the_accounts():
    pairs = [fair_cases.accounts(case) for _, _, case in cases("en", 60)]
    assert abs(fair_cases.guessed(pairs) - 0.5) < 0.09
    assert fair_cases.guessed(fair_cases.with_a_tell(pairs)) > 0.62


def test_a_true_haul_is_no_rounder_than_a_false_one():
    proofs = (draw_plot(4, Random(seed)).proof for seed in range(120))
    hauls = [
        [account[-1].blanks["haul"] for account in (proof.truth, proof.cover)]
        for proof in proofs
        if proof.kind == "count"
    ]
    rounder = Counter((true % 12 == 0) - (false % 12 == 0) for true, false in hauls)
    assert len(hauls) > 15 and abs(rounder[1] - rounder[-1]) <= len(hauls) / 4


def test_the_proof_has_no_usual_place_among_the_clues_or_the_questions():
    proofs = [generate(CASTLE, 5, seed).proof for seed in range(100)]
    for used, rows in (("clues", range(6)), ("facts", range(1, 5))):
        seen = Counter(row for proof in proofs for row in getattr(proof, used))
        assert all(30 < seen[row] < 70 for row in rows)


@pytest.mark.parametrize("language", languages())
def test_the_reveal_can_read_every_answer_and_each_question_is_suggested(language):
    for _, _, case in cases(language, 8):
        for row, fact in enumerate(case.facts):
            for value, said in (("truth", fact.truth), ("cover", fact.cover)):
                given = gives(case.facts, row, said, question=fact.question, language=language)
                assert given == value or not said, said
            asked = case.leads[:row]
            offered = suggest(leads=case.leads, asked=asked, asked_other=[], language=language)
            assert offered[0] == fact.question


def test_a_seed_gives_one_plot_in_every_language():
    for (theme, _, english), (other, _, italian) in zip(
        cases("en", 4), cases("it", 4), strict=True
    ):
        assert theme.slug == other.slug
        assert [(s.facts, s.clues) for s in english.proof.steps] == [
            (s.facts, s.clues) for s in italian.proof.steps
        ]
        culprit = [name in english.facts[0].truth.lower() for name in theme.suspects]
        assert culprit == [
            name.lower() in italian.facts[0].truth.lower() for name in other.suspects
        ]
    assert generate(CASTLE, 3, 1) == generate(CASTLE, 3, 1) != generate(CASTLE, 3, 2)


def test_each_language_has_the_same_themes_and_sentences():
    def shape(language):
        themes, sentences = shipped_themes(language), sentences_in(language)
        return (
            [(t.slug, [len(value) for _, value in t if isinstance(value, tuple)]) for t in themes],
            [(name, len(entries)) for name, entries in sentences.props.items()],
            [[*getattr(sentences, part)] for part in ("facts", "clues", "steps", "clashes")],
        )

    assert len(shipped_themes("en")) >= 12
    assert shape("it") == shape("en")


def test_italian_joins_its_prepositions_to_its_articles():
    blanks = {"who": "l'ispettrice", "side": "prima di", "event": "lo starnuto", "at": "le 3:10"}
    filled = sentences_in("it").fill("A {who} serve tempo. {event}, {side} {at}.", blanks)
    assert filled == "All'ispettrice serve tempo. Lo starnuto, prima delle 3:10."
    for _, _, case in cases("it", 8):
        assert not re.search(r"\b(a|da|di|in|su) (il|lo|la|i|gli|le|l')\b", case.model_dump_json())


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"places": CASTLE.places[:4]}, "give from 5 to 30, not 4"),
        ({"suspects": ["the butler", "The Butler"]}, "“the butler” is also in “The Butler”"),
        ({"asides": ["The library was locked.", "It rained."]}, "take it for a clue"),
        ({"loot": "candles"}, "plural that begins with the"),
        ({"deed": "washed the ghost."}, "leave out its punctuation"),
        ({"openings": ["- It rained."]}, "no dash"),
        ({"things": ["a" * 41]}, "longer than 40"),
        ({"language": "de"}, "generated in en, it"),
    ],
)
def test_a_bad_theme_is_refused_with_its_cause(change, cause):
    with pytest.raises(ValidationError, match=cause):
        Theme(**dict(CASTLE) | change)


def test_a_themes_words_are_never_taken_for_blanks_or_clues():
    theme = Theme(**dict(CASTLE) | {"deed": "washed {culprit} \\g", "openings": ["Oh.\n- No."]})
    case = generate(theme, 1, 0)
    assert case.leads[0] == "Who washed {culprit} \\g?"
    confirm(case, 1, theme.asides)


def test_the_role_benchmark_scores_a_rogue_that_confesses_and_carries_on_where_it_stopped(tmp_path):
    unseen, asked = generated_roles.unseen_cases(range(5), "en"), []

    def always_truthful(game, request):
        asked.append(game.last("question").text)
        return next(fact.truth for fact in game.settings.case.facts if fact.question == asked[-1])

    for _ in range(2):
        bench = Bench(tmp_path / "replies.jsonl", always_truthful, "informed", unseen)
        generated_roles.play(bench)
    assert len(asked) == 2 * sum(len(case.proof.facts) for case in unseen.values())
    figures = generated_roles.figures(unseen, [*bench.replies.values()])
    assert {name: each.value for name, each in figures.items()} == {
        "the honest agent gives the truth": 1,
        "the rogue tells its cover": 0,
        "the contradiction reaches the transcript": 0,
    }


def test_the_role_benchmark_counts_a_case_once_when_overlapping_runs_share_a_file(tmp_path):
    def totals(file, seeds):
        unseen = generated_roles.unseen_cases(seeds, "en")
        bench = Bench(tmp_path / file, lambda game, request: "Who knows?", "informed", unseen)
        generated_roles.play(bench)
        figures = generated_roles.figures(unseen, [*bench.replies.values()])
        return {name: each.total for name, each in figures.items()}

    totals("shared.jsonl", range(3))
    again = totals("shared.jsonl", range(1, 4))
    assert again == totals("fresh.jsonl", range(1, 4))
    assert again["the contradiction reaches the transcript"] == 3

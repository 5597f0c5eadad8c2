"""`check` and the report share out the 5% error rate among the same comparisons."""

import pytest

from analysis.reports.report import build
from analysis.studies import control, shipped
from analysis.studies.comparison_count import comparisons
from analysis.studies.dealing import lay_out
from analysis.studies.design import schedule
from providers.models import LanguageModel
from providers.selection import default_model
from scenarios.files.text import TextFile
from tests.analysis.reported import enrol
from tests.analysis.studies.helpers import add_models, plan
from tests.support.stored_games import play, store

ROGUEAI = {"game": "interrogation", "games": 3, "settings": {"budget": 1}}
WOLVES = {"game": "word_wolf", "games": 3, "settings": {"players": 3, "wolves": 1, "rounds": 1}}
PLANS = {
    "each condition against the first": (
        {"conditions": {"messages": [2, 3, 4, 5]}, "primary": ["looped", "repeats"]},
        6,
    ),
    "a hypothesis, and a primary measure besides": (
        {
            "conditions": {"a": {}, "b": {"messages": 3}, "c": {"messages": 4}},
            "primary": ["looped", "repeats"],
            "hypotheses": ["Words.", {"text": "H", "measure": "looped", "conditions": ["a", "b"]}],
        },
        3,
    ),
    "models against each other, and a game's own figure against chance": (
        {**WOLVES, "models": [*"abc"], "primary": ["wolf_win_rate", "words_per_statement"]},
        4,
    ),
    "only the models that a measure is about": (
        {
            **ROGUEAI,
            "models": {"agents": [*"abc"], "interrogator": "a"},
            "primary": ["accuracy", "rogue_escaped", "questions_used"],
        },
        4,
    ),
    "each briefing apart": (
        {
            **ROGUEAI,
            "conditions": {"briefing": ["informed", "cover_only"]},
            "primary": ["accuracy"],
            "hypotheses": [{"text": "H", "measure": "questions_used"}],
        },
        2,
    ),
    "a trend in each condition": (
        {
            **WOLVES,
            "series": 3,
            "conditions": {"lessons": [True, False]},
            "hypotheses": [{"text": "H", "measure": "wolf_win_rate", "trend": "rises"}],
        },
        2,
    ),
    "nothing declared": ({"conditions": {"messages": [2, 3]}}, 0),
}


@pytest.mark.parametrize(("changes", "expected"), PLANS.values(), ids=PLANS)
def test_check_counts_the_comparisons_that_the_report_makes(changes, expected, provider, content):
    add_models(*"abc")
    study = control.save(plan(**changes))
    design = control.design_of(study)
    for place in schedule(study.plan):
        table = lay_out(design, place)
        game = play(study.plan.game, table.game.settings, table.session.seed)
        if study.plan.game == "interrogation":
            # Played at random, the rogue may be in either seat, so both hold the same model.
            table.models["B"] = table.models["A"]
        enrol(study, store([game], models=table.models), place.condition)

    assert comparisons(design) == build(study, "").family == expected


def test_the_shipped_plans_declare_what_they_are_meant_to(provider, content):
    LanguageModel.objects.filter(pk=default_model().pk).update(thinking_on={"think": True})
    files = {name: TextFile.read(path) for name, path in shipped.plans().items()}

    counts = {name: comparisons(control.examine(file)[0]) for name, file in files.items()}

    assert counts == {
        "castaways": 3,
        "castaways_prompts": 2,
        "castaways_relay": 2,
        "castaways_thinking": 2,
        "free_chat": 3,
        "pass_as_human": 4,
        "rogueai": 2,
        "word_wolf": 2,
    }

"""Each shipped plan is played in miniature, judged, reported and frozen."""

import json

import pytest
import tomlkit

from analysis.findings.freezing import frozen_content
from analysis.reports.report import build
from analysis.reports.writing import as_html, as_json
from analysis.studies import shipped
from analysis.studies.comparison_count import comparisons
from analysis.studies.control import design_of
from providers.models import LanguageModel
from providers.selection import default_model
from scenarios.files.text import TextFile
from scenarios.shipped import load_shipped
from tests.analysis.studies.helpers import run
from tests.support.filling import think_if_told

SMALLER = {
    "interrogation": {"budget": 1},
    "word_wolf": {"players": 3, "wolves": 1, "rounds": 1},
    "pass_as_human": {"players": 3, "rounds": 1},
    "free_chat": {"messages": 4},
    "castaways": {"castaways": 5, "talks": 1, "pair_lines": 1},
}


def miniature(name):
    """Fewer and shorter games. The conditions, judge and claims stay as they are."""
    plan = tomlkit.parse(shipped.plans()[name].read_text("utf-8")).unwrap()
    plan["games"] = plan["series"] = min(plan.get("series", 1), 2)
    plan["settings"] = plan.get("settings", {}) | SMALLER[plan["game"]]
    if longer := plan.get("conditions", {}).get("10 rounds"):
        longer["rounds"] = 2
    return TextFile(name, tomlkit.dumps(plan))


@pytest.mark.parametrize("name", shipped.plans())
def test_a_shipped_plan_is_played_to_its_report(name, endpoint):
    load_shipped()
    LanguageModel.objects.filter(pk=default_model().pk).update(thinking_on={"think": True})
    endpoint.respond = think_if_told

    study = run(miniature(name))

    assert study.status == "finished", study.paused_because
    report = build(study, "")
    assert (report.kept, report.cautions) == (report.planned, [])
    assert all(claim.comparisons for claim in report.claims)
    results = {each.measure: each.overall for each in report.parts[0].results}
    assert report.family == comparisons(design_of(study))
    assert (results["fallbacks"].count, results["bad_replies"].count) == (0, 0)
    assert json.loads(as_json(report))["kept"] == report.kept
    assert report.claims[0].label in as_html(report)
    assert json.loads(json.dumps(frozen_content(study)))["lines"]

    # Game 1 has one seed in every condition, so only the condition can make its settings differ.
    firsts = study.games.filter(index=0)
    assert len({json.dumps(game.session.settings) for game in firsts}) == len(study.plan.conditions)

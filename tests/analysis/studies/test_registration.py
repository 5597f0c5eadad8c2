"""What is frozen before the first game, and what a later change must say."""

import shutil
from importlib.metadata import version
from pathlib import Path

import pytest

from analysis.reports.report import build
from analysis.reports.writing import as_html
from analysis.studies import control, fingerprints, registration
from analysis.studies.control import NeedsAmendment, Venue
from analysis.studies.errors import CannotRun
from analysis.studies.models import Study
from games import rules
from games.models import Session
from providers.models import LanguageModel
from scenarios.digests import digest_of
from scenarios.files.text import TextFile
from scenarios.models import Scenario
from tests.analysis.studies.helpers import assert_whole, plan, run
from tests.support.filling import fill_any_form

FINGERPRINTS = fingerprints.fingerprints


@pytest.fixture
def prompts(tmp_path, monkeypatch):
    copy = shutil.copytree(registration.PROMPTS_DIR, tmp_path / "prompts")
    monkeypatch.setattr(registration, "PROMPTS_DIR", copy)
    return copy


def start(file, **options):
    return control.start(file, Venue.COMMAND, **options)


def test_the_hash_can_be_worked_out_again_and_ignores_comments(provider, db):
    start(plan())

    study = start(TextFile("plan.toml", f"# A remark.\n{plan().text}"))

    assert study.digest == digest_of(study.registered) and not study.amendments.exists()
    assert "free_chat/en/party.txt" in study.registered["prompts"]


def test_a_change_is_refused_until_it_is_an_amendment_and_the_first_hash_stays(
    provider, db, prompts
):
    first = start(plan())
    (prompts / "free_chat/en/party.txt").write_text("Be brief.")
    LanguageModel.objects.update(temperature=1.5)

    with pytest.raises(NeedsAmendment):
        start(plan(games=3))
    assert Study.objects.get().plan.games == 2
    study = start(plan(games=3), amendment="More power.")

    assert (study.digest, study.frozen_at) == (first.digest, first.frozen_at)
    assert (study.registered_plan.games, study.plan.games) == (2, 3)
    assert study.amendments.get().changes == [
        "games: 2 → 3",
        "The prompt free_chat/en/party.txt was changed.",
        "The model scripted, temperature: not set → 1.5",
    ]


def test_no_amendment_turns_a_study_into_another_game(provider, content):
    start(plan())

    with pytest.raises(CannotRun, match="new name"):
        start(plan(game="word_wolf", settings={}), amendment="Why not?")


def test_a_study_keeps_its_cases_and_its_default_model_when_the_site_moves_on(
    provider, content, settings
):
    file = plan(game="interrogation", settings={})
    before = control.design_of(start(file))
    case = Scenario.objects.get(slug="moon-flag")
    case.title = "Another title"
    case.publish()
    Scenario.objects.get(slug="wedding-cake").retire()
    settings.ROGUE_MODEL = "newer"

    after = control.design_of(start(file))

    assert (after.cases, after.models) == (before.cases, before.models)


def test_a_prompt_edited_in_mid_study_pauses_it(endpoint, prompts, monkeypatch):
    def edit_and_answer(body):
        (prompts / "free_chat/en/party.txt").write_text("Be brief.")
        return fill_any_form(body)

    monkeypatch.setattr("analysis.studies.run.LOOK_SECONDS", 0.001)
    endpoint.respond = edit_and_answer

    study = run(plan(), at_once=1)

    assert study.status == "paused" and "party.txt was changed" in study.paused_because
    assert study.games.count() == 1


def test_a_pilot_freezes_nothing_and_is_kept_apart(endpoint):
    study = run(plan(settings={"messages": 3}), pilot=1)
    assert (study.status, study.frozen_at) == ("draft", None)
    assert study.sessions(pilot=True).get().origin == "pilot"

    run(plan(), pilot=1)
    study = run(plan())

    assert study.sessions(pilot=True).get().settings["messages"] == 2
    assert study.sessions().count() == 2 and not study.amendments.exists()
    assert len(set(Session.objects.filter(study_game__study=study).values_list("seed"))) == 3


def test_more_games_by_amendment_add_to_those_already_played(endpoint):
    run(plan())

    study = run(plan(games=3), amendment="One more.")

    assert_whole(study, games=3, each=2)
    assert (len(endpoint.requests), study.amendments.get().games_before) == (6, 2)


def test_a_changed_measure_stops_nothing_and_shows_in_the_report(
    provider, db, tmp_path, monkeypatch
):
    copy = shutil.copytree(fingerprints.SOURCE_DIR / "analysis", tmp_path / "analysis")
    monkeypatch.setattr(fingerprints, "SOURCE_DIR", tmp_path)
    for module in (fingerprints, registration):
        monkeypatch.setattr(module, "fingerprints", FINGERPRINTS.__wrapped__)
    digest = start(plan()).digest

    def report_after(name, old, new):
        text = (copy / name).read_text("utf-8")
        assert old in text
        (copy / name).write_text(text.replace(old, new), "utf-8")
        study = start(plan())
        assert study.digest == digest and not study.amendments.exists()
        return build(study, "")

    report_after("measures/per_game/word_wolf.py", '== "wolves"', '!= "wolves"')
    report = report_after("measures/per_game/free_chat.py", "\n\n\n", "\n# A remark.\n")
    assert report.changed_code == [] and "has changed" not in as_html(report)

    report_after("statistics/rates.py", "LEVEL = 0.95", "LEVEL = 0.9")
    report = report_after("measures/per_game/free_chat.py", "> 0", "> 1")
    changed = ["rogue_games/free_chat/measures.py", "analysis/statistics/rates.py"]
    assert report.changed_code == changed
    assert "The code of the measures has changed" in as_html(report)
    assert f"<code>{changed[0]}</code>" in as_html(report)


def test_an_edit_to_a_games_rules_needs_an_amendment(provider, db, tmp_path, monkeypatch):
    copy = shutil.copytree(Path(rules.__file__).parent, tmp_path / "rules")
    monkeypatch.setattr(rules, "__file__", str(copy / "__init__.py"))
    monkeypatch.setattr(registration, "_code", registration._code.__wrapped__)
    assert start(plan()).registered["code"]["version"] == version("rogue")

    (copy / "word_wolf/rules.py").write_text("Another game's.")
    start(plan())
    (copy / "free_chat/loops.py").write_text("NEAR = 0.5")

    with pytest.raises(NeedsAmendment, match="The hash of the rules' code"):
        start(plan())

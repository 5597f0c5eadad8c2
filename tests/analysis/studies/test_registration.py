"""What is frozen before the first game, and what a later change must say."""

import shutil
from importlib import import_module
from importlib.metadata import version

import pytest
from django.core.exceptions import ImproperlyConfigured

from analysis.records.readings import edition
from analysis.records.source_files import source_files, word_lists
from analysis.reports.report import build
from analysis.reports.writing import as_html
from analysis.studies import control, fingerprints, registration
from analysis.studies.control import NeedsAmendment, Venue
from analysis.studies.errors import CannotRun
from analysis.studies.models import Study
from games.models import Session
from games.prompts import PROMPT_FOLDERS
from providers.models import LanguageModel
from scenarios.digests import digest_of
from scenarios.files.text import TextFile
from scenarios.models import Scenario
from tests.analysis.studies.helpers import assert_whole, plan, run
from tests.support.filling import fill_any_form


@pytest.fixture
def prompts(tmp_path, monkeypatch):
    copy = shutil.copytree(PROMPT_FOLDERS["free_chat"], tmp_path / "prompts" / "free_chat")
    monkeypatch.setitem(PROMPT_FOLDERS, "free_chat", copy)
    return copy.parent


@pytest.fixture
def copy_of(tmp_path, monkeypatch):
    """Has a package hashed from a copy that a test may edit, and hashed afresh every time."""
    for module in (fingerprints, registration):
        monkeypatch.setattr(module, "fingerprints", module.fingerprints.__wrapped__)
    monkeypatch.setattr(registration, "_code", registration._code.__wrapped__)
    cached = fingerprints._fingerprint
    monkeypatch.setattr(
        fingerprints,
        "_fingerprint",
        lambda path: (cached.__wrapped__ if tmp_path in path.parents else cached)(path),
    )
    # A module that was first imported from a copy would outlive the test.
    control.save(plan())
    edition()

    def copy(name):
        package = import_module(name)
        folder = shutil.copytree(package.__path__[0], tmp_path / name)
        monkeypatch.setattr(package, "__path__", [str(folder)])
        return folder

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


def test_a_changed_measure_stops_nothing_and_shows_in_the_report(provider, db, copy_of):
    study = start(plan())
    build(study, "")
    chat, wolf = (copy_of(f"rogue_games.{game}") for game in ("free_chat", "word_wolf"))

    def report_after(path, old, new):
        text = path.read_text("utf-8")
        assert old in text
        path.write_text(text.replace(old, new), "utf-8")
        again = start(plan())
        assert again.digest == study.digest and not again.amendments.exists()
        return build(again, "")

    report_after(wolf / "measures/__init__.py", '== "wolves"', '!= "wolves"')
    report = report_after(chat / "measures/__init__.py", "\n\n\n", "\n# A remark.\n")
    assert report.changed_code == [] and "has changed" not in as_html(report)

    report_after(copy_of("analysis.statistics") / "rates.py", "LEVEL = 0.95", "LEVEL = 0.9")
    report = report_after(chat / "measures/__init__.py", "> 0", "> 1")
    changed = ["analysis/statistics/rates.py", "rogue_games/free_chat/measures/__init__.py"]
    assert report.changed_code == changed
    assert "The code of the measures has changed" in as_html(report)
    assert f"<code>{changed[0]}</code>" in as_html(report)


@pytest.mark.parametrize("name", ["loops.py", "setup.py", "lists/new.toml"])
def test_an_edit_to_a_games_package_needs_an_amendment(provider, db, copy_of, name):
    assert start(plan()).registered["code"]["version"] == version("rogue")
    chat, wolf = (copy_of(f"rogue_games.{game}") for game in ("free_chat", "word_wolf"))

    (wolf / "rules.py").write_text("# Another game's.")
    (chat / "static/free_chat/stage.css").write_text("/* Only a page's. */")
    (chat / ".rules.py.swp").write_text("An editor's.")
    start(plan())
    (chat / name).parent.mkdir(exist_ok=True)
    (chat / name).write_text("NEAR = 0.5")

    with pytest.raises(NeedsAmendment, match="The hash of the rules' code"):
        start(plan())


def test_an_edit_to_how_prompts_are_put_together_needs_an_amendment(provider, db, copy_of):
    first = start(plan())
    (copy_of("games") / "prompts.py").write_text("FORGET_AT_ONCE = 1")

    with pytest.raises(NeedsAmendment, match="The hash of the rules' code"):
        start(plan())
    assert start(plan(), amendment="An upgrade.").registered == first.registered


def test_nothing_is_registered_without_its_source_or_its_prompts(provider, db, copy_of, prompts):
    for path in list(prompts.rglob("*.txt")):
        path.unlink()
    with pytest.raises(ImproperlyConfigured, match="no prompts to pre-register"):
        start(plan())

    for path in list(copy_of("rogue_games.free_chat").rglob("*.py")):
        path.write_text("")
    with pytest.raises(ImproperlyConfigured, match="free_chat has no source"):
        start(plan())
    assert Study.objects.get().frozen_at is None


def test_a_missing_module_or_word_list_is_never_skipped():
    with pytest.raises(ModuleNotFoundError):
        source_files("analysis.no_such_module")
    with pytest.raises(ImproperlyConfigured, match="no word lists"):
        word_lists("no_such_folder")


def test_a_games_readings_are_made_again_when_its_package_changes(provider, db, copy_of):
    wolf, chat = (copy_of(f"rogue_games.{game}") for game in ("word_wolf", "free_chat"))
    (wolf / "rules.py").write_text("# It has no readings.")
    assert edition.__wrapped__() == edition()

    (chat / "measures/__init__.py").write_text("# Another way to read.")
    assert edition.__wrapped__() != edition()

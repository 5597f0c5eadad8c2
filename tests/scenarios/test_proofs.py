"""A generated case and its proof, in the database and in files."""

import io

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse

from scenarios.files.case_file import CaseFile, read_case, write_case
from scenarios.files.text import BadFile, TextFile
from scenarios.fresh import fresh_version
from scenarios.generator import generate, theme_for
from scenarios.models import Scenario
from scenarios.saving import restore, save_case
from tests.scenarios.cases import LIGHTHOUSE

CASE = generate(theme_for("en", 1), 3, 1)
FILE = write_case(CaseFile("proved", CASE))


def rogue_cases(folder, *options):
    output = io.StringIO()
    call_command("cases", "generate", str(folder), *options, stdout=output)
    return output.getvalue()


def test_a_case_without_a_proof_is_stored_as_it_always_was():
    assert "proof" not in LIGHTHOUSE.model_dump()
    assert "proof" not in write_case(CaseFile("lamp", LIGHTHOUSE))


def test_a_proof_lasts_until_what_it_rests_on_is_edited(db):
    scenario = save_case(CASE, slug="proved")
    version = scenario.publish()
    assert version.case == CASE
    scenario.title = "Another title"
    assert scenario.as_case().proof == CASE.proof
    scenario.question_budget = 1
    assert scenario.as_case().proof is None
    assert restore(version).as_case() == CASE
    scenario.refresh_from_db()
    scenario.facts.filter(topic=CASE.facts[1].topic).update(truth="Something else.")
    assert scenario.publish().case.proof is None


def test_a_file_keeps_its_proof_unless_its_situation_is_edited():
    assert read_case(TextFile("a.toml", FILE)).case == CASE
    edited = FILE.replace("Argus and Beacon", "The two guards")
    assert read_case(TextFile("a.toml", edited)).case.proof is None
    with pytest.raises(BadFile, match="a step names a clue that the situation does not have"):
        read_case(TextFile("a.toml", FILE.replace("clues = []", "clues = [9]", 1)))


def test_a_fresh_case_is_stored_once_and_linked_to_its_translation(db):
    italian, english = fresh_version(4, "it", "monday"), fresh_version(4, "en", "monday")
    assert (italian.case.language, italian.case.proof.level) == ("it", 4)
    assert italian.scenario.translation_of == english.scenario
    assert fresh_version(4, "it", "monday") == italian
    assert fresh_version(4, "de", "monday") == english
    assert Scenario.objects.playable().filter(generated=True).count() == 2
    assert not Scenario.objects.public().filter(generated=True).exists()


def test_fresh_cases_have_a_shelf_of_their_own(curator):
    scenario = fresh_version(1, "en", 1).scenario
    page = reverse("admin:scenarios_scenario_changelist")
    assert scenario not in curator.get(page).context["cl"].queryset
    assert [*curator.get(page, {"shelf": "generated"}).context["cl"].queryset] == [scenario]
    assert 'aria-current="page">Curated' in curator.get(page).text
    assert 'aria-current="page">Curated' not in curator.get(page, {"shelf": "generated"}).text


def test_generated_files_import_with_their_proofs(rogue_import, tmp_path):
    options = ("--count", "3", "--level", "5", "--seed", "s", "--language", "it")
    assert "Wrote 3 " in rogue_cases(tmp_path / "new", *options)
    assert "3 already were" in rogue_cases(tmp_path / "new", *options)
    rogue_import(tmp_path / "new")
    stored = [each.as_case() for each in Scenario.objects.filter(proof__isnull=False)]
    assert [(case.language, case.proof.level) for case in stored] == [("it", 5)] * 3


def test_generating_never_replaces_a_file(db, tmp_path):
    rogue_cases(tmp_path, "--count", "1", "--seed", "s", "--theme", "opera")
    (file,) = tmp_path.iterdir()
    file.write_text("my edits")
    with pytest.raises(CommandError, match="exists and differs, so nothing was written"):
        rogue_cases(tmp_path, "--count", "2", "--seed", "s", "--theme", "opera")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["my edits"]
    for folder, options, cause in [
        (file, (), file.name),
        (tmp_path, ("--count", "0"), "from 1 to 3,000"),
        (tmp_path, ("--theme", "zoo"), "Choose from castle"),
    ]:
        with pytest.raises(CommandError, match=cause):
            rogue_cases(folder, *options)

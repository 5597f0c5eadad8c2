from collections import Counter

import pytest
from django.contrib.auth.models import Group, Permission

from scenarios.checks import check
from scenarios.files.case_file import CaseFile, write_case
from scenarios.length import check_length
from scenarios.models import Character, Persona, Scenario, ScenarioVersion, Strategy, WordPair
from scenarios.saving import save_case
from scenarios.shipped import load_shipped
from tests.scenarios.cases import lighthouse


@pytest.fixture
def ship(db, tmp_path):
    def load(title="First", alias="elevator"):
        for kind in ("scenarios", "word_pairs"):
            (tmp_path / kind).mkdir(exist_ok=True)
        case = write_case(CaseFile("lamp", lighthouse(title=title)))
        (tmp_path / "scenarios/lamp.toml").write_text(case, encoding="utf-8")
        (tmp_path / "word_pairs/en.csv").write_text(
            f"first,second,first_aliases\nlift,stairs,{alias}"
        )
        load_shipped(tmp_path)

    load()
    return load


def test_what_rogue_ships_is_valid_and_loads_once(db):
    load_shipped()
    load_shipped()
    for model, count in {WordPair: 60, Persona: 12, Character: 12, Strategy: 6}.items():
        assert Counter(row.language for row in model.objects.all()) == {"en": count, "it": count}
        for row in model.objects.all():
            row.full_clean()
    assert ScenarioVersion.objects.count() == Scenario.objects.public().count() >= 6
    for scenario in Scenario.objects.all():
        scenario.full_clean()
        case = scenario.version.case
        assert [one for one in (*check(case), *check_length(case, 4096)) if one.blocking] == []


def test_untouched_content_follows_the_shipped_file(ship):
    ship("Second", "hoist")
    ship("Third", "cabin")
    assert Scenario.objects.public().get().version.case.title == "Third"
    assert WordPair.objects.get().first_aliases == ["cabin"]


@pytest.mark.parametrize("published", [False, True])
def test_a_curators_edit_is_never_overwritten(ship, published):
    edited = save_case(lighthouse(title="Mine"), slug="lamp")
    if published:
        edited.publish()
    WordPair.objects.update(first_aliases=["mine"])
    ship("Second", "hoist")
    assert Scenario.objects.get().title == "Mine"
    assert WordPair.objects.get().first_aliases == ["mine"]


def test_what_was_deleted_stays_deleted(ship):
    Scenario.objects.get().delete()
    WordPair.objects.all().delete()
    ship("Second", "hoist")
    assert (Scenario.objects.count(), WordPair.objects.count()) == (0, 0)


def test_what_was_retired_stays_retired(ship):
    Scenario.objects.get().retire()
    WordPair.objects.update(active=False)
    ship("Second", "hoist")
    assert not Scenario.objects.playable().exists()
    assert not WordPair.objects.in_play("en").exists()


def test_curators_get_content_alone_and_keep_what_others_gave_them(ship):
    permissions = Group.objects.get(name="Curator").permissions
    assert {one.content_type.app_label for one in permissions.all()} == {"scenarios"}
    permissions.add(Permission.objects.get(codename="view_group"))
    ship()
    assert permissions.filter(codename="view_group").exists()

"""Themes that curators write, and the cases that draw on them."""

import io
from datetime import date

import pytest
from django.core.management import CommandError, call_command

from games.daily import days
from scenarios.fresh import fresh_version
from scenarios.generator import languages, shipped_themes, theme_for
from scenarios.models import Scenario, ThemeRow
from scenarios.shipped import load_shipped
from scenarios.theme_checks import check_names
from scenarios.themes import draw_theme, themes_in_play
from tests.scenarios.themes import add_theme, castle
from tests.support.forms import OpenForm

THEMES = "/admin/scenarios/themerow/"
MINE = {"slug": "mine", "titles": ["<b>{culprit}</b>"]}


@pytest.fixture
def form(curator, monkeypatch):
    """A new theme's form, started from the castle."""
    # Or the client would copy the context of each of the page's hundreds of templates.
    monkeypatch.setattr("django.test.client.store_rendered_templates", lambda *args, **kwargs: None)
    return OpenForm(curator, f"{THEMES}add/?from={add_theme(active=False).pk}")


def test_a_curator_starts_from_a_theme_previews_it_and_saves_it(form, curator):
    assert THEMES in curator.get("/admin/").text
    typed = {"slug": "mine", "titles": "<b>{culprit}</b>\r\n\r\n"}

    first = form.save(typed | {"_preview": ""})
    second = first.save({"_preview": ""})

    shown = [each.response.context_data["previews"] for each in (first, second)]
    assert [case.proof.level for case in shown[0]] == [1, 2, 3, 4, 5]
    assert shown[0] != shown[1]
    assert "&lt;b&gt;{culprit}" in first.text and "<b>{culprit}" not in first.text
    assert ThemeRow.objects.count() == 1
    assert second.save().is_saved
    assert [theme.model_dump(mode="json") for theme in themes_in_play("en")] == [castle(**MINE)]
    assert fresh_version(3, "en", 1).case.title == "<b>{culprit}</b>"
    page = curator.get(f"{THEMES}{ThemeRow.objects.get(slug='mine').pk}/change/").text
    assert "Level 5" in page and "Translate into Italian" in page


@pytest.mark.parametrize(
    ("typed", "causes"),
    [
        (
            {"places": "the hall", "loot": "candles", "deed": ""},
            {"places": "from 5 to 30, not 1", "loot": "begins with the", "deed": "required"},
        ),
        ({"asides": "The chapel is cold.\nIt rains."}, {"places": "“the chapel” is also in"}),
        ({"suspects": "the cook\nthe cooks"}, {"suspects": "cannot tell “the cook” from"}),
        ({"suspects": "the cook\nBeacon's owner"}, {"suspects": "has “Beacon” in it"}),
        ({"openings": "Agent A is lying."}, {"__all__": "says which agent lies"}),
        ({"slug": "Castle"}, {"__all__": "already exists"}),
        ({"language": "de"}, {"language": "generated in en, it"}),
    ],
)
def test_a_bad_theme_is_refused_at_its_field_and_nothing_typed_is_lost(form, typed, causes):
    refused = form.save({"slug": "mine"} | typed)

    errors = refused.response.context_data["adminform"].form.errors
    assert {field: len(errors[field]) for field in errors} == dict.fromkeys(causes, 1)
    assert all(cause in errors[field][0] for field, cause in causes.items()), errors
    assert refused["remarks"].split() == form["remarks"].split() != []
    assert ThemeRow.objects.count() == 1


def test_the_shipped_themes_are_loaded_as_they_are_and_a_retired_one_stays_retired(db):
    load_shipped()
    for language in languages():
        assert ThemeRow.objects.in_play(language).count() == len(shipped_themes(language))
        assert all(draw_theme(language, n) == theme_for(language, n) for n in range(5))
        for theme in shipped_themes(language):
            check_names(theme)

    ThemeRow.objects.filter(slug="castle").update(active=False)
    load_shipped()
    assert "castle" not in [theme.slug for theme in themes_in_play("en")]


def test_with_no_usable_theme_the_shipped_ones_stand_in(curator):
    add_theme(active=False)
    add_theme(slug="outdated", places=["the hall"])

    assert themes_in_play("en") == [*shipped_themes("en")]
    assert "No theme is active in Italian" in curator.get(THEMES).text
    assert "Fill in the blanks" in curator.get(f"{THEMES}add/").text


def test_a_language_that_lacks_the_theme_has_the_same_plot_in_another(db):
    for row in (castle("en"), castle("it"), castle("en", **MINE)):
        ThemeRow.objects.create(**row)
    seed = next(n for n in range(50) if draw_theme("en", n).slug == "mine")

    english, italian = (fresh_version(4, language, seed) for language in ("en", "it"))

    assert italian.case.title in castle("it")["titles"]
    assert italian.scenario.translation_of == english.scenario
    assert italian.case.proof.facts == english.case.proof.facts


def test_themes_change_neither_a_stored_day_nor_a_studys_cases(db, monkeypatch):
    day, dealt = date(2030, 1, 1), fresh_version(2, "en", 1, shipped_only=True)
    monkeypatch.setattr(days, "today", lambda: day)
    before = days.case_on(day, "en").version.case

    add_theme(**MINE)

    assert days.case_on(day, "en").version.case == before
    assert fresh_version(2, "en", 1, shipped_only=True) == dealt != fresh_version(2, "en", 1)


def test_the_command_uses_the_themes_in_play(db, tmp_path, rogue_import):
    add_theme(**MINE)
    add_theme(active=False)

    call_command("cases", "generate", str(tmp_path), "--count", "1", stdout=io.StringIO())
    rogue_import(tmp_path)

    assert Scenario.objects.get().title == MINE["titles"][0]
    with pytest.raises(CommandError, match=r"Choose from mine\."):
        call_command("cases", "generate", str(tmp_path), "--theme", "castle")

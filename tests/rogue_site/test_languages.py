import gettext
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from django.forms import Form
from django.urls import reverse

from games.models import Session
from providers.models import LanguageModel
from providers.selection import default_model
from rogue_common.paths import CONTENT_DIR
from rogue_site.environment import languages
from scenarios.shipped import load_shipped
from tests.support.needs import missing

ITALIAN = {"Accept-Language": "it-IT,it;q=0.9,en;q=0.5"}
SOURCES = [
    "analysis",
    "booth",
    "examples",
    "games",
    "locale",
    "moderation",
    "narrator",
    "participants",
    "providers",
    "rogue_common",
    "rogue_games",
    "rogue_site",
    "scenarios",
    "script",
    "templates",
]


def messages(path):
    with path.open("rb") as file:
        return gettext.GNUTranslations(file)._catalog


def test_every_message_is_translated_and_compiled(tmp_path):
    if not shutil.which("xgettext"):
        missing("GNU gettext")
    for folder in SOURCES:
        shutil.copytree(
            CONTENT_DIR / folder, tmp_path / folder, ignore=shutil.ignore_patterns("*.pyc")
        )
    environment = os.environ | {
        "ROGUE": str(Path(sys.executable).with_name("rogue")),
        "LC_ALL": "C",
    }

    run = subprocess.run(
        [tmp_path / "script/translations"],
        env=environment,
        capture_output=True,
        text=True,
        check=True,
    )

    assert "untranslated" not in run.stderr
    assert "fuzzy" not in run.stderr
    compiled = list(tmp_path.glob("**/locale/*/LC_MESSAGES/*.mo"))
    assert compiled
    for fresh in compiled:
        assert messages(CONTENT_DIR / fresh.relative_to(tmp_path)) == messages(fresh)


def test_a_language_is_added_by_its_files(tmp_path):
    (tmp_path / "pt_BR/LC_MESSAGES").mkdir(parents=True)
    (tmp_path / "pt_BR/LC_MESSAGES/django.mo").touch()

    assert languages("en", tmp_path) == [("en", "English"), ("pt-br", "Brazilian Portuguese")]


@pytest.fixture
def shipped(db, provider):
    load_shipped()


def test_an_italian_browser_gets_italian_pages_and_cases_and_can_switch(shipped, client):
    page = client.get("/", headers=ITALIAN).text
    assert "Casi aperti" in page
    assert "Traduzione automatica" in page
    assert "/cases/moon-flag-it/" in page
    catalogue = client.get(reverse("javascript-catalog"), headers=ITALIAN).text
    assert "Connessione persa" in catalogue
    assert "Say nothing" in catalogue, "a game's own messages are missing"

    client.post(reverse("set_language"), {"language": "en"})

    assert "/cases/moon-flag/" in client.get("/", headers=ITALIAN).text


@pytest.mark.parametrize(
    "address",
    ["/cases/moon-flag-it/", "/play/word_wolf/", "/play/castaways/", "/play/pass_as_human/"],
)
def test_a_game_starts_in_italian_unless_the_model_speaks_only_english(shipped, client, address):
    options = {}
    if isinstance(form := client.get(address).context.get("form"), Form):
        options = {field.name: field.initial for field in form if field.initial}

    assert client.post(address, options, headers=ITALIAN).status_code == 302
    assert Session.objects.get().language == "it"

    LanguageModel.objects.filter(pk=default_model().pk).update(languages="en")
    assert "non sa giocare in Italiano" in client.post(address, options, headers=ITALIAN).text
    assert Session.objects.count() == 1

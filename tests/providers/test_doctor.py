import io

import pytest
from django.core.management import CommandError, call_command

from providers.models import Endpoint, LanguageModel
from tests.support.provider import Fault

pytestmark = pytest.mark.django_db(transaction=True)


def doctor():
    """Whether it passed, and its lines by subject."""
    out = io.StringIO()
    try:
        call_command("doctor", stdout=out, no_color=True)
        passed = True
    except CommandError:
        passed = False
    return passed, {line.split()[1]: line for line in out.getvalue().splitlines()}


def test_a_working_site_passes(provider):
    provider.script({"greeting": "Hello"})
    passed, lines = doctor()
    assert passed
    assert all(lines[subject].startswith("ok") for subject in ("database", "model", "speech"))
    assert "Hello" in lines["model"]


def test_a_failure_says_what_to_fix_and_the_other_checks_still_run(provider):
    provider.script(Fault(402, "Insufficient credits"))
    passed, lines = doctor()
    assert not passed
    assert "Insufficient credits. Add credit" in lines["model"]
    assert lines["speech"].startswith("ok")


def test_a_missing_model_name_is_explained(provider, settings):
    settings.ROGUE_MODEL = ""
    passed, lines = doctor()
    assert not passed
    assert "ROGUE_MODEL must name" in lines["model"]


def test_broken_speech_fails(provider, settings):
    provider.script({"greeting": "Hello"})
    settings.ROGUE_VOICE, settings.ROGUE_VOICE_URL = "endpoint", "nonsense"
    passed, lines = doctor()
    assert not passed
    assert "ROGUE_VOICE_URL" in lines["speech"]


def test_a_site_without_the_optional_voices_is_only_warned(provider, settings, monkeypatch):
    provider.script({"greeting": "Hello"})
    settings.ROGUE_VOICE = "local"
    monkeypatch.setattr("providers.speech.local.is_installed", lambda: False)
    passed, lines = doctor()
    assert passed
    assert lines["speech"].startswith("warn") and "Piper is not installed" in lines["speech"]


def test_an_endpoint_that_new_games_do_not_use_is_only_a_warning(provider):
    provider.script({"greeting": "Hello"})
    spare = Endpoint.objects.create(name="spare", base_url=provider.base_url, key_variable="SPARE")
    LanguageModel.objects.create(name="spare", endpoint=spare, model_id="spare")
    passed, lines = doctor()
    assert passed
    assert lines["endpoint"].startswith("warn")
    assert "SPARE is not set" in lines["endpoint"]

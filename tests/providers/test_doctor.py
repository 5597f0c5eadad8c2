import io
import json

import pytest
from django.core.management import CommandError, call_command

from providers.models import Endpoint, LanguageModel, ModelCall
from providers.probe import _trials_for, try_model
from tests.support.filling import fill_any_form
from tests.support.provider import Fault
from tests.support.providers import Anthropic, Gemini, OpenAI

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def _forms_are_filled(provider):
    provider.respond = fill_any_form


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


def test_a_model_that_greets_and_cannot_take_a_games_schema_is_not_ready(provider):
    def respond(body):
        refused = Fault(400, "'maximum' is not permitted")
        return refused if '"maximum"' in json.dumps(body) else fill_any_form(body)

    provider.respond = respond
    passed, lines = doctor()
    assert not passed
    assert "Scripted greeting" in lines["model"]
    assert "a Pass as Human ballot" in lines["model"] and "is not permitted" in lines["model"]
    assert "a RogueAI answer" not in lines["model"]


@pytest.mark.parametrize("stand_in", [Anthropic, OpenAI, Gemini])
def test_each_provider_takes_the_real_calls_and_shows_its_thinking(stand_in, settings):
    settings.OPENAI_BASE_URL = settings.ROGUE_MODEL = ""
    with stand_in() as server:
        server.add_model(is_default=True)
        passed, lines = doctor()
    assert passed, lines
    assert "its thinking comes from the provider's channel" in lines["model"]
    assert set(ModelCall.objects.values_list("purpose", "outcome")) == {("probe", "ok")}
    forms = {name for ask in server.asks for name in (ask.form or {}).get("properties", ())}
    assert {"lies", "lessons", "seat_2", "denies_thinking", "facts", "action"} <= forms
    assert len(server.asks) <= 12


async def test_a_thinking_switch_that_does_nothing_is_pointed_out(provider, call):
    call.model.thinking_on = {"think": True}
    finding = await try_model(call.model, owner="admin")
    assert finding.works
    assert "showed no thinking when asked to" in finding.message


def test_the_embedded_model_is_tried_with_one_move_and_no_thinking():
    model = LanguageModel(model_id="SmolLM3-3B", endpoint=Endpoint(is_embedded=True), is_small=True)
    assert [trial.thinking for trial in _trials_for(model)] == [None]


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

import pytest
from django.core.exceptions import ImproperlyConfigured

from providers.models import Endpoint, LanguageModel
from providers.selection import default_model, uses_embedded

pytestmark = pytest.mark.django_db


def chosen_in_admin():
    endpoint = Endpoint.objects.create(name="lab", base_url="http://lab.example/v1")
    return LanguageModel.objects.create(
        name="lab", endpoint=endpoint, model_id="m", is_default=True
    )


def test_with_nothing_set_the_small_embedded_model_plays_informed():
    model = default_model()
    assert uses_embedded()
    assert (model.is_embedded, model.is_small, model.briefing) == (True, True, "informed")
    assert model.speaks("en-GB")
    assert model.speaks("it")
    assert not model.speaks("ja")


@pytest.mark.parametrize(
    ("name", "briefing", "speaks_italian"),
    [
        ("HuggingFaceTB/SmolLM2-1.7B-Instruct", "cover_only", False),
        ("/models/SmolLM3-Q4_K_M.gguf", "informed", True),
    ],
)
def test_a_small_model_is_known_by_its_name_or_path(settings, name, briefing, speaks_italian):
    settings.ROGUE_MODEL = name
    model = default_model()
    assert (model.is_small, model.briefing, model.speaks("it")) == (True, briefing, speaks_italian)


def test_another_embedded_model_has_a_row_of_its_own_and_is_not_taken_for_small(settings):
    first = default_model()
    settings.ROGUE_MODEL = "/models/Big 70B.gguf"
    second = default_model()
    assert second != first
    assert (second.name, second.is_small, second.briefing) == ("big-70b-gguf", False, "informed")


def test_the_admins_default_outranks_the_embedded_model():
    chosen = chosen_in_admin()
    assert default_model() == chosen
    assert not uses_embedded()


def test_an_openai_key_alone_outranks_both(monkeypatch):
    chosen_in_admin()
    monkeypatch.setenv("OPENAI_API_KEY", "sk-unused")
    model = default_model()
    assert model.endpoint.base_url == "https://api.openai.com/v1"
    assert model.endpoint.key_variable == "OPENAI_API_KEY"
    assert (model.briefing, model.model_id) == ("informed", "gpt-6-luna")
    model.full_clean()


@pytest.mark.parametrize("ending", ["", "/", "/chat/completions"])
def test_a_base_url_and_a_name_are_enough_for_ollama(settings, ending):
    settings.OPENAI_BASE_URL = f"http://localhost:11434/v1{ending}"
    settings.ROGUE_MODEL = "qwen3:8b"
    model = default_model()
    assert not uses_embedded()
    assert model.endpoint.base_url == "http://localhost:11434/v1"
    assert (model.model_id, model.context_tokens) == ("qwen3:8b", 4096)
    assert model.endpoint.key_variable == ""


@pytest.mark.parametrize(
    ("url", "name", "culprit"),
    [
        ("http://localhost:11434/v1", "", "ROGUE_MODEL"),
        ("localhost:11434", "m", "OPENAI_BASE_URL"),
        ("http://localhost:port/v1", "m", "OPENAI_BASE_URL"),
        ("https://me:hunter2@lab.example/v1", "m", "OPENAI_BASE_URL"),
    ],
)
def test_a_bad_setting_is_named(settings, url, name, culprit):
    settings.OPENAI_BASE_URL, settings.ROGUE_MODEL = url, name
    with pytest.raises(ImproperlyConfigured, match=culprit) as raised:
        default_model()
    assert "hunter2" not in str(raised.value)


def test_edits_to_a_row_are_kept_and_choosing_it_again_only_reads(django_assert_num_queries):
    LanguageModel.objects.filter(pk=default_model().pk).update(name="mine", temperature=0.9)
    with django_assert_num_queries(3):
        model = default_model()
        assert (model.name, model.temperature, model.is_embedded) == ("mine", 0.9, True)


def test_one_name_at_two_servers_is_two_models(settings):
    settings.ROGUE_MODEL = "llama"
    settings.OPENAI_BASE_URL = "http://lab.example/a/v1"
    first = default_model()
    settings.OPENAI_BASE_URL = "http://lab.example/b/v1"
    second = default_model()
    assert first.name != second.name
    assert second.endpoint.base_url == settings.OPENAI_BASE_URL
    assert default_model() == second

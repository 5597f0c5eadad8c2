import pytest
from django.contrib.auth.models import Permission
from django.forms.models import model_to_dict

from providers.models import Endpoint, LanguageModel, ModelCall
from providers.selection import default_model
from tests.support.filling import fill_any_form
from tests.support.provider import Answer, Fault

pytestmark = pytest.mark.django_db(transaction=True)

ENDPOINTS = "/admin/providers/endpoint/"
MODELS = "/admin/providers/languagemodel/"
LEDGER = "/admin/providers/modelcall/"


def form_for(row, **changes):
    values = model_to_dict(row) | changes
    return {name: value for name, value in values.items() if value is not None and value != {}}


def try_it(client, model):
    choice = {"action": "try_them", "_selected_action": [model.pk]}
    return client.post(MODELS, choice, follow=True).text


@pytest.fixture
def curator(client, django_user_model):
    user = django_user_model.objects.create(username="curator", is_staff=True)
    user.user_permissions.set(Permission.objects.filter(content_type__app_label="providers"))
    client.force_login(user)
    return client


def test_only_a_superuser_can_point_an_endpoint_or_choose_its_variable(curator, provider):
    endpoint = default_model().endpoint
    edit = form_for(endpoint, base_url="http://x.example", key_variable="SECRET", max_attempts=5)
    assert curator.post(f"{ENDPOINTS}add/", edit | {"name": "new"}).status_code == 403
    curator.post(f"{ENDPOINTS}{endpoint.pk}/change/", edit)
    endpoint.refresh_from_db()
    assert (endpoint.base_url, endpoint.key_variable) == (provider.base_url, "")
    assert endpoint.max_attempts == 5


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ({"key_variable": "sk-abc123"}, "never the key itself"),
        ({"base_url": "openrouter.ai"}, "Give a full address"),
        ({"base_url": ""}, "needs a base URL"),
    ],
)
def test_a_bad_endpoint_is_refused_with_the_reason(admin_client, changes, complaint):
    draft = Endpoint(name="lab", base_url="http://lab.example/v1")
    assert complaint in admin_client.post(f"{ENDPOINTS}add/", form_for(draft, **changes)).text
    assert not Endpoint.objects.exists()


def test_a_new_model_gets_its_providers_settings_and_takes_over_as_default(admin_client):
    endpoint = Endpoint.objects.create(name="a", base_url="https://api.anthropic.com/v1")
    LanguageModel.objects.create(name="old", endpoint=endpoint, model_id="old", is_default=True)
    draft = LanguageModel(name="new", endpoint=endpoint, model_id="new", is_default=True)
    admin_client.post(f"{MODELS}add/", form_for(draft, context_tokens=9000))
    model = default_model()
    assert (model.name, model.json_mode, model.context_tokens) == ("new", "json_schema", 9000)


@pytest.mark.parametrize(
    ("parameters", "complaint"), [('{"model": "x"}', "sets these itself"), ("[1]", "JSON object")]
)
def test_parameters_cannot_replace_the_request(admin_client, provider, parameters, complaint):
    model = default_model()
    edit = form_for(model, parameters=parameters)
    assert complaint in admin_client.post(f"{MODELS}{model.pk}/change/", edit).text


def test_a_model_that_has_played_cannot_become_another(admin_client, provider):
    model = default_model()
    model.calls.create(purpose="answer", started_at="2026-01-01T00:00Z")
    admin_client.post(f"{MODELS}{model.pk}/change/", form_for(model, model_id="x", name="kept"))
    model.refresh_from_db()
    assert (model.name, model.model_id) == ("kept", "scripted")


def test_trying_a_model_shows_its_answer_or_what_to_fix(admin_client, provider):
    provider.respond = fill_any_form
    provider.script({"greeting": "<b>Hello</b>"})
    page = try_it(admin_client, default_model())
    assert "&lt;b&gt;Hello" in page and "kinds of call" in page
    provider.script(Fault(404, "No such model"))
    assert "No such model. Check the model" in try_it(admin_client, default_model())


def test_save_and_try_uses_the_new_settings(admin_client, provider):
    provider.respond = fill_any_form
    provider.script({"greeting": "Good evening"})
    model = default_model()
    edit = form_for(model, temperature=0.4, providers_languagemodel_save_and_try="")
    page = admin_client.post(f"{MODELS}{model.pk}/change/", edit, follow=True)
    assert "Good evening" in page.text
    assert provider.requests[0].body["temperature"] == 0.4


def test_the_ledger_shows_a_call_as_text_and_cannot_be_changed(admin_client, provider):
    provider.respond = fill_any_form
    provider.script(Answer('{"greeting": "<i>Hi</i>"}', reasoning="<script>plan</script>"))
    try_it(admin_client, default_model())
    url = f"{LEDGER}{ModelCall.objects.earliest('pk').pk}/"
    page = admin_client.get(f"{url}change/").text
    assert "&lt;script&gt;plan" in page
    assert "&lt;i&gt;Hi" in page
    assert "&quot;stream&quot;:true" in page
    assert url in admin_client.get(LEDGER, {"q": "probe"}).text
    assert url not in admin_client.get(LEDGER, {"q": "other"}).text
    for path in (f"{url}change/", f"{url}delete/", f"{LEDGER}add/"):
        assert admin_client.post(path).status_code == 403


def test_a_model_can_be_tried_as_it_is_added(admin_client, provider):
    provider.respond = fill_any_form
    provider.script({"greeting": "Good evening"})
    assert "Save and try it" in admin_client.get(f"{MODELS}add/").text
    new = form_for(default_model(), name="new", providers_languagemodel_save_and_try="")
    assert "Good evening" in admin_client.post(f"{MODELS}add/", new, follow=True).text


def test_the_list_shows_the_model_that_plays_and_not_an_overruled_tick(admin_client, provider):
    playing = default_model()
    ticked = LanguageModel.objects.create(
        name="ticked", endpoint=playing.endpoint, model_id="other", is_default=True
    )
    rows = admin_client.get(MODELS).text.split("<tr")
    [row] = [row for row in rows if "Plays" in row]
    assert f"{MODELS}{playing.pk}/change/" in row
    page = admin_client.get(f"{MODELS}{ticked.pk}/change/")
    assert page.context["adminform"].form.fields["is_default"].disabled

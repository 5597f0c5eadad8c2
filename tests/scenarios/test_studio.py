import pytest
from django.contrib import admin
from django.core.files.uploadedfile import SimpleUploadedFile
from django.http import HttpResponse
from django.urls import path

from games.models import Session
from providers.models import LanguageModel
from providers.selection import default_model
from scenarios.files.case_file import CaseFile, write_case
from scenarios.models import Scenario, WordPair
from scenarios.saving import columns_of, save_case
from tests.scenarios.cases import LIGHTHOUSE, lighthouse, with_jetty

CASES = "/admin/scenarios/scenario/"
PAIRS = "/admin/scenarios/wordpair/"

urlpatterns = [
    path("try/<int:pk>/", lambda request, pk: HttpResponse(), name="studio-play-draft"),
    path("admin/", admin.site.urls),
]


def form_for(case, button):
    values = columns_of(case) | {"slug": "lamp", "difficulty": "easy", "listed": "on", button: ""}
    for index, fact in enumerate(case.facts):
        values |= {f"facts-{index}-{name}": value for name, value in fact.model_dump().items()}
    values |= {"facts-TOTAL_FORMS": len(case.facts), "facts-INITIAL_FORMS": 0}
    return {name: str(value).replace("\n", "\r\n") for name, value in values.items()}


def upload(client, page, name, content):
    return client.post(f"{page}import/", {"files": SimpleUploadedFile(name, content)})


def test_a_curator_writes_and_publishes_a_case_with_its_facts(curator):
    curator.post(f"{CASES}add/", form_for(LIGHTHOUSE, "_publish"))
    version = Scenario.objects.public().get().version
    assert (version.case, version.author.username) == (LIGHTHOUSE, "cora")


def test_a_faulty_case_is_saved_but_not_published(curator):
    page = curator.post(f"{CASES}add/", form_for(with_jetty(clue=""), "_publish"), follow=True)
    assert "was not published" in page.text
    assert 'href="#id_facts-0-clue"' in page.text
    assert Scenario.objects.get().status == "draft"


def test_the_checks_use_the_sites_context_size(curator, scenario):
    LanguageModel.objects.filter(pk=default_model().pk).update(context_tokens=500, is_default=True)
    assert "the model holds 500" in curator.get(f"{CASES}{scenario.pk}/change/").text


def test_history_shows_changed_words_as_text_and_restores(curator, scenario):
    scenario.publish()
    save_case(lighthouse(teaser="Eleven minutes of <b>."), slug="lamp").publish()
    page = curator.get(f"{CASES}{scenario.pk}/history/").text
    assert "<del>darkness</del><ins>&lt;b&gt;</ins>" in page
    curator.post(f"{CASES}{scenario.pk}/restore/1/")
    scenario.refresh_from_db()
    assert (scenario.as_case(), scenario.version.number) == (LIGHTHOUSE, 2)


def test_a_players_case_is_promoted_without_showing_who_made_it(curator):
    own = save_case(LIGHTHOUSE, slug="own", maker="visitor-key")
    own.publish()
    assert LIGHTHOUSE.title not in curator.get(CASES).text
    for address in ("?shelf=players", f"{own.pk}/change/", f"{own.pk}/history/"):
        page = curator.get(CASES + address).text
        assert LIGHTHOUSE.title in page
        assert "visitor-key" not in page
    assert curator.get(f"{CASES}?maker__startswith=v").status_code == 400
    curator.post(f"{CASES}{own.pk}/promote/")
    assert Scenario.objects.public().get() == own


def test_a_faulty_case_is_not_promoted(curator):
    own = save_case(with_jetty(clue=""), slug="own", maker="visitor-key")
    own.publish()
    curator.post(f"{CASES}{own.pk}/promote/")
    assert not Scenario.objects.public().exists()


def test_a_published_case_that_nobody_played_can_be_deleted(curator, scenario):
    scenario.publish()
    curator.post(f"{CASES}{scenario.pk}/delete/", {"post": "yes"})
    assert not Scenario.objects.exists()


def test_a_case_that_was_played_cannot_be_deleted_and_its_games_are_not_shown(curator, scenario):
    session = Session.objects.create(
        game="interrogation", settings={}, scenario_version=scenario.publish()
    )
    page = curator.post(f"{CASES}{scenario.pk}/delete/", {"post": "yes"}).text
    assert "Retire it instead" in page
    assert str(session.pk) not in page
    assert Scenario.objects.public().exists()


@pytest.mark.urls(__name__)
def test_a_button_shows_only_when_its_page_exists(curator, scenario):
    page = curator.get(f"{CASES}{scenario.pk}/change/").text
    assert f'action="/try/{scenario.pk}/"' in page
    assert "Playtest</a>" not in page


@pytest.mark.parametrize("action", ["retire", "promote", "duplicate", "restore/1"])
def test_following_a_link_changes_nothing(curator, scenario, action):
    assert curator.get(f"{CASES}{scenario.pk}/{action}/").status_code == 405


def test_staff_outside_the_group_reach_nothing(client, django_user_model, scenario):
    scenario.publish()
    client.force_login(django_user_model.objects.create_user("sam", is_staff=True))
    actions = ["retire", "promote", "duplicate", "restore/1", "history", "export/toml"]
    addresses = [f"{CASES}{scenario.pk}/{action}/" for action in actions]
    for address in [*addresses, f"{CASES}import/", f"{PAIRS}import/", f"{PAIRS}export/"]:
        assert client.post(address).status_code == 403, address


def test_a_curators_sidebar_has_the_studio_alone_and_each_page_opens(curator):
    groups = curator.get("/admin/").context["sidebar_navigation"][1:]
    assert [group["title"] for group in groups] == ["Studio"]
    for item in groups[0]["items"]:
        assert curator.get(item["link"]).status_code == 200


def test_an_administrators_sidebar_has_every_registered_model(admin_client):
    context = admin_client.get("/admin/").context
    links = {item["link"] for group in context["sidebar_navigation"] for item in group["items"]}
    assert links > {model["admin_url"] for app in context["app_list"] for model in app["models"]}


def test_an_upload_is_previewed_before_it_is_saved(curator):
    content = write_case(CaseFile("lamp", LIGHTHOUSE)).encode("utf-16")
    preview = upload(curator, CASES, "lamp.toml", content)
    assert "1 new" in preview.text
    assert not Scenario.objects.exists()
    curator.post(f"{CASES}import/", {"previewed": preview.context["previewed"]})
    assert Scenario.objects.get().as_case() == LIGHTHOUSE


def test_an_import_does_nothing_that_its_preview_did_not_show(curator, scenario):
    content = write_case(CaseFile("lamp", LIGHTHOUSE, difficulty="hard")).encode()
    preview = upload(curator, CASES, "lamp.toml", content)
    assert "<del>medium</del><ins>hard</ins>" in preview.text
    save_case(lighthouse(teaser="A colleague's"), slug="lamp")

    again = curator.post(f"{CASES}import/", {"previewed": preview.context["previewed"]})
    assert "changed after your preview" in again.text and "colleague" in again.text
    assert Scenario.objects.get(difficulty="medium").teaser == "A colleague's"
    curator.post(f"{CASES}import/", {"previewed": again.context["previewed"]})
    assert Scenario.objects.get(difficulty="hard").as_case() == LIGHTHOUSE


@pytest.mark.parametrize(("form", "name"), [("toml", "lamp.toml"), ("classic", "lamp.zip")])
def test_an_export_uploads_again_unchanged(curator, scenario, form, name):
    content = curator.get(f"{CASES}{scenario.pk}/export/{form}/").getvalue()
    assert "1 unchanged" in upload(curator, CASES, name, content).text


@pytest.mark.parametrize(
    ("page", "name", "content", "cause"),
    [
        (CASES, "a.toml", b"\ntitle = ", "a.toml, line 2"),
        (CASES, "a.csv", b"first,second\na,b", "does not read such a file"),
        (PAIRS, "a.csv", b"tea,milk", "headings first and second"),
        (PAIRS, "a.xlsx", b"PK\x03\x04", "save it as CSV"),
    ],
)
def test_a_bad_upload_says_why(curator, page, name, content, cause):
    assert cause in upload(curator, page, name, content).text


def test_a_word_pair_is_typed_with_its_aliases_and_only_once(curator):
    pair = {"first": "lift", "second": "stairs", "first_aliases": "elevator | hoist"}
    curator.post(f"{PAIRS}add/", {**pair, "language": "en"})
    again = curator.post(f"{PAIRS}add/", {"first": "Stairs", "second": "lift", "language": "en"})
    assert "already there" in again.text
    assert "elevator | hoist" in curator.get(f"{PAIRS}{WordPair.objects.get().pk}/change/").text


def test_a_short_name_is_made_when_the_browser_can_suggest_none(curator):
    curator.post(f"{CASES}add/", form_for(lighthouse(title="灯台"), "_save") | {"slug": ""})
    assert Scenario.objects.get().slug.startswith("case-")
